"""`fit` as a scikit-learn transformer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pca_core.base import DataError, Floats, Scaling
from pca_core.checks import check_whole, column_names, places_of
from pca_core.fitting import fit

__all__ = ["PCA"]


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns (rows, variables) into (rows, n_components) scores. It standardizes by default.

    Parameters
    ----------
    n_components : int, optional
        Every component is kept if this is None, or if the data has fewer.
    scaling : {"standard", "none", "pareto"}

    Examples
    --------
    >>> PCA(1, "none").fit_transform([[4, 11], [8, 4], [13, 5], [7, 14]]).round(4).ravel()
    array([ 4.3052, -3.7361, -5.6928,  5.1238])
    """

    def __init__(self, n_components: int | None = None, scaling: Scaling = "standard") -> None:
        self.n_components = n_components
        self.scaling = scaling

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.n_components is not None:
            check_whole(self.n_components, "n_components")
        with _data_errors():
            table = validate_data(self, X, ensure_min_samples=2, ensure_all_finite=False)
        model = fit(table, self.scaling, self.n_components)
        self.model_ = replace(model, names=column_names(X))
        self.mean_, self.scale_ = model.mean, model.scale
        self.components_ = model.weights.T
        self.explained_variance_ = model.eigenvalues
        self.explained_variance_ratio_ = model.shares
        self.singular_values_ = np.sqrt(model.eigenvalues * (model.rows - 1))
        self.n_components_ = self._n_features_out = len(model.eigenvalues)
        self.n_samples_ = model.rows
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        with _data_errors():
            table = validate_data(self, X, reset=False, ensure_all_finite=False)
        # scikit-learn refuses other names, but only looks at those that are strings.
        places = places_of(self.model_.names, X)
        return self.model_.project(table if places is None else table[:, places])

    def inverse_transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        with _data_errors():
            scores = check_array(X, ensure_all_finite=False)
        return self.model_.reconstruct(scores)


@contextmanager
def _data_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise DataError(str(error)) from error
