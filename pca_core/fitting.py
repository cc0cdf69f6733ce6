"""Fit a PCA: choose a route by the table's shape, then fix the signs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Rows, row_blocks
from pca_core._solver.moments import RangeError, varying_columns
from pca_core._solver.tall import fit_tall
from pca_core._solver.threads import share_out
from pca_core._solver.wide import fit_wide
from pca_core.base import DataError, Floats, Progress, Scaling, safe_units
from pca_core.checks import as_table, check_progress, check_scaling, check_whole, column_names
from pca_core.model import Model

TIE = 1 - 1e-9


def fit(
    X: ArrayLike,
    scaling: Scaling = "standard",
    max_components: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """The principal components of a table.

    Parameters
    ----------
    X : (rows, variables) array_like
        A DataFrame's column names are kept, to match new rows by.
    scaling : {"standard", "none", "pareto"}
    max_components : int, optional
        Compute only so many leading components.
    progress : callable, optional
        Is given the fraction done while a few are sought among many. If it raises, the fit ends.

    Returns
    -------
    Model

    References
    ----------
    Jolliffe (2002). Principal Component Analysis, 2nd edition. Springer.

    Examples
    --------
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> fit(X, "none").eigenvalues.round(4)  # the roots of λ² − 37λ + 201
    array([30.3849,  6.6151])
    """
    check_scaling(scaling)
    check_progress(progress)
    if max_components is not None:
        check_whole(max_components, "max_components")
        if max_components < 1:
            raise DataError("At least one component must be computed.")
    return replace(fit_rows(as_table(X), scaling, max_components, progress), names=column_names(X))


def fit_rows(
    X: Rows, scaling: Scaling, max_components: int | None, progress: Progress | None = None
) -> Model:
    varying = varying_columns(X)
    count = min(len(X) - 1, int(np.count_nonzero(varying)), max_components or len(X))
    route = fit_tall if len(X) > X.shape[1] else fit_wide
    try:
        model = route(X, varying, scaling, count, progress)
    except RangeError:
        if scaling != "standard":
            raise
        # Standardizing removes the units, so ones that can be squared give the same answer.
        units = safe_units(X[:])
        model = route(X[:] / units, varying, scaling, count, progress)
        scale = np.where(varying, model.scale * units, 1)
        model = replace(model, mean=model.mean * units, scale=scale)
    _fix_signs(model.weights)
    return model


def _fix_signs(weights: Floats) -> None:
    def fix(run: Sequence[slice]) -> None:
        for columns in run:  # so few that they are still in the cache when they are turned
            weights[:, columns] *= signs(weights[:, columns])

    share_out(fix, row_blocks(weights.T, least=1), weights.size)


def signs(columns: Floats) -> Floats:
    """±1 for each column, to make its largest entry positive. A tie goes to the first."""
    high, low = columns.max(axis=0), -columns.min(axis=0)
    bar = np.maximum(high, low) * TIE
    result = np.where(high >= bar, 1.0, -1.0)
    for tied in (np.minimum(high, low) >= bar).nonzero()[0]:
        column = columns[:, tied]
        result[tied] = np.copysign(1, column[np.argmax(np.abs(column) >= bar[tied])])
    return result
