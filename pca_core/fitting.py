"""Fit a PCA: check the data, choose a route, fix the signs."""

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, Scaling, as_table
from pca_core.blocks import Rows
from pca_core.columns import find_constants, scale_for
from pca_core.model import Model


def fit(X: ArrayLike, scaling: Scaling = "standard", max_components: int | None = None) -> Model:
    """The principal components of X, (rows, variables): all, or the leading `max_components`."""
    return fit_rows(as_table(X), scaling, max_components)


def fit_rows(X: Rows, scaling: Scaling, max_components: int | None) -> Model:
    if scaling not in get_args(Scaling):
        raise DataError(f"The scaling must be standard, none or pareto, not {scaling!r}.")
    if len(X) < 2:
        raise DataError("At least two rows are needed.")
    table = X[:].astype(np.float64)
    if not np.isfinite(table).all():
        raise DataError("The data holds missing (NaN) or infinite values.")
    constant = find_constants(X)
    if constant.all():
        raise DataError("No variable varies.")
    mean = table.mean(axis=0)
    table -= mean
    table[:, constant] = 0
    variances = table.var(axis=0, ddof=1)
    scale = scale_for(variances, scaling)
    _, singular, vectors = np.linalg.svd(table / scale, full_matrices=False)
    rank = min(len(X) - 1, int(np.sum(singular > 1e-13 * singular[0])))
    kept = min(rank, max_components or rank)
    weights = vectors[:kept].T
    weights[constant] = 0
    weights *= signs(weights)
    eigenvalues = singular[:kept] ** 2 / (len(X) - 1)
    return Model(
        mean, scale, eigenvalues, weights, len(X), variances / scale**2, kept == rank, scaling
    )


def signs(columns: Floats) -> Floats:
    """±1 for each column, to make its largest entry positive. A tie goes to the first."""
    sizes = np.abs(columns)
    first = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-9), axis=0)
    return np.where(columns[first, np.arange(columns.shape[1])] < 0, -1.0, 1.0)
