"""A fitted PCA."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import centred_product
from pca_core.base import DataError, Floats, Indices, Mask, Reals, Scaling
from pca_core.checks import (
    Names,
    as_indices,
    as_table,
    check_finite,
    check_number,
    check_type,
    check_whole,
    column_names,
    places_of,
)


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` returns.

    Whatever takes a model and rows matches a DataFrame's columns to `names`: their order is free,
    others are passed over, and an absent one is refused. Without names, columns go by place.

    Attributes
    ----------
    mean, scale : (variables,) ndarray
        Subtracted and divided by before projecting.
    eigenvalues : (components,) ndarray, largest first
    weights : (variables, components) ndarray of unit columns
    rows : int
        How many were fitted.
    variances : (variables,) ndarray
        After centring and scaling; 0 for a constant.
    complete : bool
        Whether every component that the data has is here.
    scaling : {"standard", "none", "pareto"}
    names : tuple or None
        The columns of the DataFrame that was fitted.
    """

    mean: Floats
    scale: Floats
    eigenvalues: Floats
    weights: Floats
    rows: int
    variances: Floats
    complete: bool
    scaling: Scaling
    names: Names | None = None

    @property
    def total_variance(self) -> float:
        return float(self.variances.sum())

    @property
    def varying_count(self) -> int:
        """How many variables are not constant."""
        return int(np.count_nonzero(self.variances))

    @property
    def shares(self) -> Floats:
        """(components,): fractions of the total variance."""
        return self.eigenvalues / self.total_variance

    @property
    def loadings(self) -> Floats:
        """(variables, components): weights × sqrt(eigenvalue)."""
        return self.weights * np.sqrt(self.eigenvalues)

    @property
    def structure(self) -> Floats:
        """(variables, components): covariances with the standardized scores. These are the
        loadings, unless a rotation has let the components correlate."""
        return self.loadings

    @property
    def deviations(self) -> Floats:
        """(variables,): standard deviations in the original units."""
        return np.sqrt(self.variances) * self.scale

    def loadings_on(self, components: Iterable[int]) -> Floats:
        """Some columns of `loadings`, without working out the others.

        Parameters
        ----------
        components : iterable of int, counted from 0

        Returns
        -------
        (variables, len(components)) ndarray

        Examples
        --------
        >>> from pca_core import fit
        >>> fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none").loadings_on([0]).round(3)
        array([[-3.072],
               [ 4.577]])
        """
        chosen = self._places(components)
        loadings: Floats = self.weights[:, chosen] * np.sqrt(self.eigenvalues[chosen])
        return loadings

    def leading(self, k: int) -> "Model":
        """The model of the first k components.

        Parameters
        ----------
        k : int

        Returns
        -------
        Model

        Examples
        --------
        >>> from pca_core import fit
        >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
        >>> model.leading(1).shares.round(4)
        array([0.8212])
        """
        check_whole(k, "k")
        count = len(self.eigenvalues)
        if not 0 <= k <= count:
            raise DataError(f"There are {count} components, so {k} cannot be kept.")
        return replace(
            self,
            eigenvalues=self.eigenvalues[:k],
            weights=self.weights[:, :k],
            complete=self.complete and k == count,
        )

    def prepare(self, X: ArrayLike) -> Floats:
        """Centre and scale rows as the fit did. A gap (NaN) stays one.

        Parameters
        ----------
        X : (rows, variables) array_like

        Returns
        -------
        (rows, variables) ndarray

        Examples
        --------
        >>> from pca_core import fit
        >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
        >>> model.prepare([[4, 11]])
        array([[-4. ,  2.5]])
        """
        table = matched(self, X)
        check_finite(table, gaps=True)
        prepared: Floats = table - self.mean
        prepared /= self.scale
        return prepared

    def project(self, X: ArrayLike, k: int | None = None) -> Floats:
        """The scores on the first k components, or on all.

        Parameters
        ----------
        X : (rows, variables) array_like
        k : int, optional

        Returns
        -------
        (rows, k) ndarray

        Examples
        --------
        >>> from pca_core import fit
        >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
        >>> model.project([[4, 11]], k=1).round(4)
        array([[4.3052]])
        """
        kept = self if k is None else self.leading(k)
        return self.scores(X, range(len(kept.eigenvalues)))

    def scores(self, X: ArrayLike, components: Sequence[int]) -> Floats:
        """The scores on chosen components, which count from 0.

        Parameters
        ----------
        X : (rows, variables) array_like
        components : sequence of int

        Returns
        -------
        (rows, len(components)) ndarray, column-major

        Examples
        --------
        >>> from pca_core import fit
        >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
        >>> model.scores([[4, 11]], [1, 0]).round(4)
        array([[-1.9275,  4.3052]])
        """
        table, chosen = matched(self, X), self._places(components)
        with np.errstate(invalid="ignore"):
            scores = centred_product(
                table, self.mean, self.weights[:, chosen] / self.scale[:, None]
            )
        check_finite(table, scores[:, :1])
        return scores

    def reconstruct(self, scores: ArrayLike) -> Floats:
        """Rows in the original units, from their leading scores.

        Parameters
        ----------
        scores : (rows, k) array_like

        Returns
        -------
        (rows, variables) ndarray

        Examples
        --------
        >>> from pca_core import fit
        >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
        >>> model.reconstruct([[4.305187]]).round(4)
        array([[ 5.6003, 12.0744]])
        """
        table = as_table(scores, "The scores")
        check_finite(table, column="Score")
        rebuilt: Floats = table @ (self.leading(table.shape[1]).weights.T * self.scale)
        rebuilt += self.mean
        return rebuilt

    def flipped(self, components: Iterable[int]) -> "Model":
        """The same model with some components, which count from 0, pointing the other way.

        Parameters
        ----------
        components : iterable of int

        Returns
        -------
        Model

        Examples
        --------
        >>> from pca_core import fit
        >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
        >>> model.flipped([0]).weights[:, 0].round(4)
        array([ 0.5574, -0.8303])
        """
        signs = np.ones(len(self.eigenvalues))
        signs[self._places(components)] = -1
        return self if (signs > 0).all() else replace(self, weights=self.weights * signs)

    def k_for_share(self, share: float) -> int:
        """The fewest components that keep a share of the variance; all that there are if none do.

        Parameters
        ----------
        share : float, from 0 to 1

        Returns
        -------
        int

        Examples
        --------
        >>> from pca_core import fit
        >>> fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none").k_for_share(0.8)
        1
        """
        check_number(share, "The share")
        if not 0 <= share <= 1:
            raise DataError(f"The share must lie between 0 and 1, not {share}.")
        if share == 1:
            return len(self.eigenvalues)
        too_few = np.count_nonzero(np.cumsum(self.shares) < share - 1e-12)
        return min(int(too_few) + 1, len(self.eigenvalues))

    def _places(self, components: Iterable[int]) -> Indices:
        return as_indices(components, "The components", len(self.eigenvalues))


def check_model(model: Model) -> None:
    check_type(model, "model", Model)


def kept_components(model: Model, k: int) -> Model:
    """The first k, for a method that needs at least one."""
    check_model(model)
    kept = model.leading(k)
    if k < 1:
        raise DataError("At least one component is needed, but k is 0.")
    return kept


def matched(model: Model, X: ArrayLike, what: str = "The data") -> Reals:
    """X as (rows, variables) in the model's order: by name if both have names, else by place."""
    check_model(model)
    table = as_table(X, what, names=model.names)
    if table.shape[1] != len(model.mean):
        raise DataError(f"{what} has {table.shape[1]} variables, and the model {len(model.mean)}.")
    return table


def with_mask(model: Model, X: ArrayLike, estimated: Mask | None) -> tuple[Reals, Mask | None]:
    """X and its mask, both matched. A mask without names is laid out as X is."""
    table = matched(model, X)
    if estimated is None:
        return table, None
    mask = as_table(estimated, "estimated", names=model.names)
    places = None if column_names(estimated) else places_of(model.names, X)
    shape = table.shape if places is None else np.shape(X)
    if mask.dtype != np.bool_ or mask.shape != shape:
        raise DataError(
            f"estimated must be a {shape} mask of booleans, not {mask.shape} of {mask.dtype}."
        )
    return table, mask if places is None else mask[:, places]


def check_fitted_rows(model: Model, table: Reals, witness: Reals | None = None) -> None:
    """Refuse a table that cannot be the one that was fitted."""
    if len(table) != model.rows:
        raise DataError(f"The model was fitted on {model.rows} rows, and these are {len(table)}.")
    check_finite(table, witness)
