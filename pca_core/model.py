"""A fitted PCA."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import centred_product
from pca_core.base import DataError, Floats, Scaling, as_table


@dataclass(frozen=True, eq=False)
class Model:
    """
    mean, scale: (variables,), subtracted and divided by before projecting.
    eigenvalues: (components,), largest first.
    weights: (variables, components), unit columns.
    rows: how many were fitted.
    variances: (variables,), after centring and scaling; 0 for a constant.
    complete: whether every component that the data has is here.
    """

    mean: Floats
    scale: Floats
    eigenvalues: Floats
    weights: Floats
    rows: int
    variances: Floats
    complete: bool
    scaling: Scaling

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
    def deviations(self) -> Floats:
        """(variables,): standard deviations in the original units."""
        return np.sqrt(self.variances) * self.scale

    def leading(self, k: int) -> "Model":
        """The model of the first k components."""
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
        """(rows, variables), centred and scaled."""
        prepared: Floats = as_table(X, len(self.mean)) - self.mean
        prepared /= self.scale
        return prepared

    def project(self, X: ArrayLike, k: int | None = None) -> Floats:
        """(rows, k): the scores on the first k components, or on all."""
        kept = self if k is None else self.leading(k)
        return self.scores(X, range(len(kept.eigenvalues)))

    def scores(self, X: ArrayLike, components: Sequence[int]) -> Floats:
        """(rows, len(components)), column-major. Components count from 0."""
        directions = self.weights[:, list(components)] / self.scale[:, None]
        return centred_product(as_table(X, len(self.mean)), self.mean, directions)

    def reconstruct(self, scores: ArrayLike) -> Floats:
        """(rows, variables) in the original units, from (rows, k) leading scores."""
        table = as_table(scores)
        rebuilt: Floats = table @ (self.leading(table.shape[1]).weights.T * self.scale)
        rebuilt += self.mean
        return rebuilt

    def flipped(self, components: Iterable[int]) -> "Model":
        """The same model with these components pointing the other way."""
        signs = np.ones(len(self.eigenvalues))
        signs[list(components)] = -1
        return self if signs.min() > 0 else replace(self, weights=self.weights * signs)

    def k_for_share(self, share: float) -> int:
        """The fewest components that keep this fraction; all that there are if none do."""
        if share >= 1:
            return len(self.eigenvalues)
        too_few = np.count_nonzero(np.cumsum(self.shares) < share - 1e-12)
        return min(int(too_few) + 1, len(self.eigenvalues))
