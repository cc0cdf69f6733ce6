"""`fit` as a scikit-learn transformer."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pca_core.base import DataError, Floats, Scaling
from pca_core.fitting import fit


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps `n_components`, or every component there is if the data has fewer or it is None."""

    def __init__(self, n_components: int | None = None, scaling: Scaling = "standard") -> None:
        self.n_components = n_components
        self.scaling = scaling

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.n_components is not None and not isinstance(self.n_components, Integral):
            raise DataError("n_components must be a whole number or None.")
        table = validate_data(self, X, ensure_min_samples=2, ensure_all_finite=False)
        self.model_ = model = fit(table, self.scaling, self.n_components)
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
        return self.model_.project(validate_data(self, X, reset=False))

    def inverse_transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.model_.reconstruct(check_array(X))
