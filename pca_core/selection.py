"""How many components to keep.

`estimated` marks the cells of X that were not measured. Their estimates were made from the
components, so they are no evidence for them, and are left out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Subset, block_sum
from pca_core.base import DataError, Floats, Indices, Mask, Progress, Reals
from pca_core.categories import dimensions
from pca_core.checks import check_progress, check_seed, check_whole
from pca_core.columns import constant_columns
from pca_core.extremes import tamed
from pca_core.fitting import fit
from pca_core.folds import held_out, refitted
from pca_core.missing import fill_with_means, without_estimates
from pca_core.model import Model, check_fitted_rows, check_model, with_mask
from pca_core.permutation import (
    Ties,
    blocks_of,
    offset_each_other,
    permuted_eigenvalues,
    permuted_within,
)
from pca_core.prediction import leave_one_out_errors

__all__ = [
    "CrossValidation",
    "ParallelAnalysis",
    "Ties",
    "broken_stick",
    "close_pairs",
    "cross_validation",
    "kaiser",
    "parallel_analysis",
]

MOST_VALIDATED = 30
# Of the least error, and of the gain over guessing the mean.
NEGLIGIBLE = 0.05
# An eigenvalue must clear its bar by more than rounding.
MARGIN = 1 + 1e-9
_HELD = 0.7  # of a component's variance, for others to stand for it


@dataclass(frozen=True)
class ParallelAnalysis:
    """Each (components,): the 95th percentile of the eigenvalues of permuted data, and the data's
    own, less what they owe to estimates or to the rows' levels. The last of the k passes its
    threshold. One before it may not, if the preparation accounts for it."""

    thresholds: Floats
    k: int
    eigenvalues: Floats


@dataclass(frozen=True)
class CrossValidation:
    """errors: squared prediction error at k = 0, 1, ..., as a fraction of that at k = 0."""

    errors: Floats
    k: int


def parallel_analysis(
    X: ArrayLike,
    model: Model,
    permutations: int = 100,
    seed: int = 0,
    progress: Progress | None = None,
    estimated: Mask | None = None,
    ties: Ties | None = None,
) -> ParallelAnalysis:
    """Keep components until one is no larger than chance makes it. k may be 0.

    Parameters
    ----------
    X : (rows, variables) array_like
        The fitted rows.
    model : Model
    permutations, seed : int
    progress : callable, optional
    estimated : (rows, variables) bool array, optional
    ties : Ties, optional
        What the shuffling must keep.

    Returns
    -------
    ParallelAnalysis

    References
    ----------
    Horn (1965). Psychometrika 30, 179–185.
    Buja and Eyuboglu (1992). Multivariate Behavioral Research 27, 509–540.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = np.outer(range(20), [1, 2, 3])  # on one line
    >>> parallel_analysis(X, fit(X)).k
    1
    """
    table, estimated = with_mask(model, X, estimated)
    check_fitted_rows(model, table)
    check_whole(permutations, "permutations", 1)
    check_seed(seed)
    check_progress(progress)
    blocks_of(ties, table)  # which checks them
    compare = partial(_against_shuffles, estimated, ties, permutations, seed, progress)
    if ties is None or ties.closed is None or offset_each_other(table[:, ties.closed]):
        return compare(table, model)
    return _past_levels(compare, table, model, ties.closed)


def _against_shuffles(
    estimated: Mask | None,
    ties: Ties | None,
    permutations: int,
    seed: int,
    progress: Progress | None,
    table: Reals,
    model: Model,
) -> ParallelAnalysis:
    eigenvalues = model.eigenvalues
    if estimated is not None:
        table, model = without_estimates(table, model, estimated)
        # Means in a block of gaps can make a component too, which good estimates do not.
        eigenvalues = np.minimum(model.eigenvalues, eigenvalues[: len(model.eigenvalues)])
    if estimated is None and ties is None:
        draws = permuted_eigenvalues(table, model, permutations, seed, progress)
    else:
        gaps = np.zeros(table.shape, bool) if estimated is None else estimated
        draws = permuted_within(table, gaps, ties or Ties(), model, permutations, seed, progress)
    thresholds = np.quantile(draws, 0.95, axis=0, method="weibull")  # one more draw passes 5%
    passes = eigenvalues > thresholds * MARGIN
    if ties and ties.uneven and passes[1:2].any():  # the noisiest row came before what is real
        passes[0] = True
    return ParallelAnalysis(thresholds, _leading_run(passes), eigenvalues)


def _past_levels(
    compare: Callable[[Reals, Model], ParallelAnalysis], table: Reals, model: Model, closed: Mask
) -> ParallelAnalysis:
    """Test without what is left of the rows' levels. It may still take a component's place."""
    rest = table - np.outer((table - model.mean) @ closed / closed.sum(), closed)
    if constant_columns(rest).all():
        return replace(compare(table, model), k=0)
    own = refitted(rest, model, len(model.eigenvalues))
    found = compare(rest, own)
    left = ((own.deviations / model.scale) ** 2).sum() / own.total_variance  # in the model's units
    found = ParallelAnalysis(left * found.thresholds, found.k, left * found.eigenvalues)
    if not 0 < (k := found.k) < len(model.eigenvalues):
        return found
    real, leading = (
        each.leading(k).project(rows) / np.sqrt(each.eigenvalues[:k] * (len(table) - 1))
        for each, rows in ((own, rest), (model, table))
    )
    if np.square(leading.T @ real).sum(axis=0).min() > _HELD:
        return found
    place = np.abs(closed / model.scale @ model.weights[:, :k]).argmax()
    thresholds, eigenvalues = (
        np.insert(each, place, found.thresholds[place])[: len(model.eigenvalues)]
        for each in (found.thresholds, found.eigenvalues)
    )
    return ParallelAnalysis(thresholds, k + 1, eigenvalues)


def cross_validation(
    X: ArrayLike,
    model: Model,
    seed: int = 0,
    progress: Progress | None = None,
    estimated: Mask | None = None,
    ties: Ties | None = None,
) -> CrossValidation:
    """Predict each cell from the rest of its row, with components fitted on other rows.

    k is the smallest whose error exceeds the least by a standard error or a negligible amount.
    Extreme values are drawn in first, or the error would be that of one cell.

    Parameters
    ----------
    X : (rows, variables) array_like
        The fitted rows.
    model : Model
    seed : int
    progress : callable, optional
    estimated : (rows, variables) bool array, optional
    ties : Ties, optional
        Nothing is predicted from what it is tied to.

    Returns
    -------
    CrossValidation

    References
    ----------
    Bro, Kjeldahl, Smilde and Kiers (2008). Anal. Bioanal. Chem. 390, 1241–1251.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = np.outer(range(20), [1, 2, 3])  # on one line
    >>> cross_validation(X, fit(X)).errors.round(4)
    array([1., 0.])
    """
    table, estimated = with_mask(model, X, estimated)
    check_fitted_rows(model, table)
    check_seed(seed)
    check_progress(progress)
    blocks, ties = blocks_of(ties, table), ties or Ties()
    if len(table) < 4:
        raise DataError("Cross-validation needs at least four rows.")
    size = model.varying_count if blocks is None else int(dimensions(blocks).sum())
    most = min(MOST_VALIDATED, len(model.eigenvalues), size - 1 - (ties.closed is not None))
    if most < 1:
        raise DataError("Cross-validation needs at least two variables that vary freely.")
    measured = tamed(table if estimated is None else np.where(estimated, np.nan, table))
    neutral = measured if estimated is None else fill_with_means(measured)
    model, moved = fit(neutral, model.scaling, 1), ties.batches is not None
    by_fold = [
        block_sum(
            partial(_squared_errors, trained, model.scale, blocks, ties.closed),
            Subset(
                np.where(np.isnan(measured), np.nan, rows.table) if moved else measured, rows.rows
            ),
            trained.mean,
        )
        for trained, rows in held_out(neutral, model, most, seed, progress, batches=ties.batches)
    ]
    shared = min(map(len, by_fold))
    errors = np.array([squares[:shared] for squares in by_fold])
    if not (whole := errors[:, 0].sum()):
        raise DataError("Cross-validation needs more rows that differ from each other.")
    errors /= whole  # or their squares could overflow
    totals = errors.sum(axis=0)
    excess = errors - errors[:, [np.argmin(totals)]]
    standard_error = excess.std(axis=0, ddof=1) * np.sqrt(len(errors))
    negligible = NEGLIGIBLE * min(totals.min(), totals[0] - totals.min())
    as_good = excess.sum(axis=0) <= np.maximum(standard_error, negligible)
    return CrossValidation(totals / totals[0], int(np.argmax(as_good)))


def kaiser(model: Model) -> int:
    """How many components hold more variance than the average variable does.

    Parameters
    ----------
    model : Model

    Returns
    -------
    int

    References
    ----------
    Kaiser (1960). Educational and Psychological Measurement 20, 141–151.

    Examples
    --------
    >>> from pca_core import fit
    >>> kaiser(fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none"))  # 30.4 > 18.5 > 6.6
    1
    """
    check_model(model)
    average = model.total_variance / model.varying_count
    return _leading_run(model.eigenvalues > average * MARGIN)


def broken_stick(model: Model) -> int:
    """How many leading shares exceed the pieces of a stick broken at random.

    Parameters
    ----------
    model : Model

    Returns
    -------
    int

    References
    ----------
    Frontier (1976). Journal of Experimental Marine Biology and Ecology 25, 67–75.

    Examples
    --------
    >>> from pca_core import fit
    >>> broken_stick(fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none"))  # 0.82 > 3/4, 0.18 < 1/4
    1
    """
    check_model(model)
    count = min(model.rows - 1, model.varying_count)
    pieces = np.cumsum(1 / np.arange(count, 0, -1))[::-1] / count
    return _leading_run(model.shares > pieces[: len(model.shares)] * MARGIN)


def close_pairs(model: Model) -> tuple[int, ...]:
    """Each i (from 0) whose gap to component i + 1 is within its sampling error: North's rule.

    Parameters
    ----------
    model : Model

    Returns
    -------
    tuple of int

    References
    ----------
    North, Bell, Cahalan and Moeng (1982). Monthly Weather Review 110, 699–706.

    Examples
    --------
    >>> from pca_core import fit
    >>> close_pairs(fit([[1, 0], [-1, 0], [0, 1], [0, -1]]))  # equal eigenvalues
    (0,)
    """
    check_model(model)
    sampling_error = model.eigenvalues[:-1] * np.sqrt(2 / model.rows)
    return tuple(np.flatnonzero(-np.diff(model.eigenvalues) < sampling_error).tolist())


def _squared_errors(
    trained: Model, scale: Floats, blocks: Indices | None, closed: Mask | None, centred: Floats
) -> Floats:
    """(components + 1,): the sum over held-out cells, in units of `scale`, at k = 0, 1, ..."""
    prepared, units = np.ascontiguousarray(centred / trained.scale), (trained.scale / scale) ** 2
    gaps = np.nonzero(np.isnan(prepared))
    prepared[gaps] = 0
    squares = np.empty(len(trained.eigenvalues) + 1)
    for k in range(len(squares)):
        misses = leave_one_out_errors(trained, prepared, k, blocks, closed)
        misses[gaps] = 0
        squares[k] = np.einsum("ij,ij->j", misses, misses) @ units
    return squares


def _leading_run(passes: Mask) -> int:
    return int(np.logical_and.accumulate(passes).sum())
