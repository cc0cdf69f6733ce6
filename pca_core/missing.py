"""Fill the gaps (NaN) of a table. Every function returns a new array."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Rows, Subset, row_blocks
from pca_core._solver.threads import share_out
from pca_core.base import (
    DataError,
    Floats,
    Indices,
    Mask,
    Progress,
    Reals,
    Scaling,
    stage,
    steps,
)
from pca_core.checks import as_table, check_finite, check_progress, check_scaling, check_whole
from pca_core.columns import find_constants, present_moments
from pca_core.extremes import tamed, without_slips
from pca_core.fitting import fit
from pca_core.model import Model, matched
from pca_core.permutation import Ties, blocks_of
from pca_core.prediction import predict_gaps, shrinkage
from pca_core.variables import variances

__all__ = ["Estimate", "complete_rows", "estimate", "fill_with_means", "observed_range"]

MAX_ROUNDS = 200
# Of the estimates' root mean square change in a round, in standard deviations.
TOLERANCE = 1e-3
LEARNING_ROWS = 20_000
_CELLS_BETWEEN_REPORTS = 2_000_000
TRIAL_ROWS, TRIAL_VARIABLES, TRIAL_ROUNDS = 2_000, 300, 4
TRIAL_RANKS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30)
TRIAL_CELLS = 1_000
LEAST_GAIN = 0.99


@dataclass(frozen=True)
class Estimate:
    """filled: (rows, variables). rank: the components used for estimating; 0 for none."""

    filled: Floats
    rank: int
    converged: bool


def fill_with_means(X: ArrayLike) -> Floats:
    """Set each gap to its column's mean.

    Parameters
    ----------
    X : (rows, variables) array_like

    Returns
    -------
    (rows, variables) ndarray

    Examples
    --------
    >>> fill_with_means([[1, 2], [3, np.nan], [5, 8]])[1]
    array([3., 5.])
    """
    table = as_table(X)
    return np.where(np.isnan(table), _means(table), table)


def observed_range(X: ArrayLike) -> Floats:
    """Each variable's lowest and highest value.

    Parameters
    ----------
    X : (rows, variables) array_like

    Returns
    -------
    (2, variables) ndarray

    Examples
    --------
    >>> observed_range([[1, 2], [3, np.nan], [5, 8]]).tolist()
    [[1.0, 2.0], [5.0, 8.0]]
    """
    table = as_table(X, rows=1)
    ends = np.array([np.fmin.reduce(table), np.fmax.reduce(table)], np.float64)
    if not np.isfinite(ends).all():
        _means(table)  # names the cause
    return ends


def complete_rows(model: Model, X: ArrayLike, k: int, bounds: Floats | None = None) -> Floats:
    """Predict the gaps of new rows from k components, as probabilistic PCA does.

    Parameters
    ----------
    model : Model
    X : (rows, variables) array_like
    k : int
    bounds : (2, variables) array_like, optional
        The lowest and highest prediction to allow.

    Returns
    -------
    (rows, variables) ndarray
        In the model's order of variables.

    References
    ----------
    Tipping and Bishop (1999). Journal of the Royal Statistical Society B 61, 611–622.

    Examples
    --------
    >>> from pca_core import fit
    >>> complete_rows(fit([[1, 2], [2, 4], [3, 6]]), [[2.5, np.nan]], k=1).round(4)
    array([[2.5, 5. ]])
    """
    table = matched(model, X)
    check_finite(table, gaps=True)
    if bounds is not None:
        bounds = matched(model, bounds, "bounds")
        if len(bounds) != 2 or not (bounds[0] <= bounds[1]).all():
            raise DataError("bounds must be two rows without NaN: the lowest, then the highest.")
    return _complete(model, table, shrinkage(model, k), bounds)


def estimate(
    X: ArrayLike,
    rank: int | None = None,
    scaling: Scaling = "standard",
    progress: Progress | None = None,
    ties: Ties | None = None,
) -> Estimate:
    """Fill the gaps by regularized iterative PCA, within the range of each variable's values.

    Lone extreme values are drawn in while estimating, so that a typing error spoils no other cell.
    A very tall table's components are learned on a seeded sample of its rows.

    Parameters
    ----------
    X : (rows, variables) array_like
    rank : int, optional
        By default, the number of components that best predicts some hidden cells.
    scaling : {"standard", "none", "pareto"}
    progress : callable, optional
    ties : Ties, optional
        In choosing the rank, the variables of a block are hidden together.

    Returns
    -------
    Estimate

    References
    ----------
    Josse and Husson (2012). Journal de la Société Française de Statistique 153(2), 79–99.

    Examples
    --------
    >>> X = [[1, 2], [2, np.nan], [3, 6], [4, 8], [5, 10], [6, 12]]
    >>> estimate(X, rank=1).filled[1].round(1)
    array([2., 4.])
    """
    if rank is not None:
        check_whole(rank, "rank", 0)
    check_scaling(scaling)
    check_progress(progress)
    table = as_table(X)
    _means(table)  # refuses what cannot be filled
    found = _estimate(without_slips(table), rank, scaling, progress, blocks_of(ties, table))
    np.copyto(found.filled, table, where=~np.isnan(table))
    if progress is not None:
        progress(1.0)
    return found


def refill(
    some: Subset, estimated: Mask | None, rank: int, scaling: Scaling, rounds: int = 3
) -> Rows:
    """Some rows of a filled table, with its `estimated` cells estimated from those rows alone.

    The old estimates are the start, and each round forgets most of what is left of them.
    """
    if estimated is None:
        return some
    filled, estimated = some[:], estimated[some.rows]
    gappy = np.where(estimated, np.nan, filled)
    unmeasured = estimated.all(axis=0)
    gappy[:, unmeasured] = filled[:, unmeasured]
    tame = without_slips(gappy)
    if rank == 0 or find_constants(tame).all():
        return np.where(estimated, fill_with_means(tame), filled)
    bounds = observed_range(tame)
    start = np.where(estimated, np.clip(filled, *bounds), tame)
    return np.where(estimated, _iterate(tame, start, rank, scaling, rounds, bounds)[0], filled)


def take_rows(
    X: Reals, rows: Indices, estimated: Mask | None, rank: int, scaling: Scaling
) -> Reals:
    """X[rows], with the `estimated` cells estimated from those rows alone."""
    return refill(Subset(X, rows), estimated, rank, scaling)[:]


def without_estimates(X: Reals, model: Model, estimated: Mask) -> tuple[Floats, Model]:
    """X with its estimated cells at their variable's mean, where they confirm no component, and
    the model of that table."""
    neutral = fill_with_means(np.where(estimated, np.nan, X))
    return neutral, fit(neutral, model.scaling, len(model.eigenvalues))


def _estimate(
    X: Floats, rank: int | None, scaling: Scaling, progress: Progress | None, blocks: Indices | None
) -> Estimate:
    random, bounds = np.random.default_rng(0), observed_range(X)
    chosen = _choose(len(X), LEARNING_ROWS, random)
    sample = X if len(chosen) == len(X) else np.asfortranarray(X[chosen])
    start = np.where(np.isnan(sample), _means(X), sample)
    if find_constants(start).all():
        rank = 0
    elif rank is None:
        rank = _best_rank(tamed(sample), scaling, random, stage(progress, 0, 0.2), blocks)
    if rank == 0:
        return Estimate(fill_with_means(X), 0, True)
    filled, model, converged = _iterate(
        sample, start, rank, scaling, MAX_ROUNDS, bounds, stage(progress, 0.2, 0.7)
    )
    if len(sample) < len(X):
        filled = _complete(model, X, _fitted_shrinkage(model), bounds, stage(progress, 0.7, 1))
    return Estimate(filled, len(model.eigenvalues), converged)


def _means(table: Reals) -> Floats:
    centre, counts, (sums,) = present_moments(table, 1)
    if not counts.all():
        raise DataError(f"Variable {np.argmin(counts) + 1} has no values to estimate from.")
    means: Floats = centre + sums / counts
    if not np.isfinite(means).all():
        check_finite(table, gaps=True)
        raise DataError("The values are too large to add up.")
    return means


def _choose(count: int, most: int, random: np.random.Generator) -> Indices:
    return np.sort(random.choice(count, min(count, most), replace=False))


def _dimensions(rows: int, varying: Mask) -> int:
    return min(rows - 1, int(np.count_nonzero(varying)))


def _fitted_shrinkage(model: Model) -> Floats:
    return shrinkage(model, len(model.eigenvalues), _dimensions(model.rows, model.variances > 0))


def _complete(
    model: Model, X: Reals, signal: Floats, bounds: Floats | None, progress: Progress | None = None
) -> Floats:
    basis = model.weights[:, : len(signal)] * np.sqrt(signal)
    filled = np.empty(X.shape, order="F")

    def fill(run: Sequence[slice]) -> None:
        for block in run:
            rows = np.asfortranarray(X[block])
            gaps = np.isnan(rows)
            prepared = np.where(gaps, 0.0, (rows - model.mean) / model.scale)
            rebuilt = predict_gaps(prepared, gaps, basis)
            rebuilt *= model.scale
            rebuilt += model.mean
            if bounds is not None:
                np.clip(rebuilt, *bounds, out=rebuilt)
            filled[block] = np.where(gaps, rebuilt, rows)

    # Left to BLAS's threads, these many small products take ten times as long on a busy machine.
    blocks, parts = row_blocks(X), 1 + X.size // _CELLS_BETWEEN_REPORTS
    for part in steps(parts, progress):
        share_out(fill, blocks[part::parts], X.size // parts)
    return filled


def _iterate(
    X: Floats,
    filled: Floats,
    rank: int,
    scaling: Scaling,
    rounds: int,
    bounds: Floats,
    progress: Progress | None = None,
) -> tuple[Floats, Model, bool]:
    """Fit and fill in turn, starting from `filled`, until the estimates settle."""
    gap_count = np.count_nonzero(np.isnan(X))
    rank = max(1, min(rank, _dimensions(len(X), ~find_constants(X)) - 1))
    for _ in steps(rounds, progress):
        model = fit(filled, scaling, rank)
        previous, filled = filled, _complete(model, X, _fitted_shrinkage(model), bounds)
        if _distance(model, filled, previous) <= TOLERANCE**2 * gap_count:
            return filled, model, True
    return filled, model, False


def _distance(model: Model, first: Floats, second: Floats) -> float:
    """The sum of squared differences, in standard deviations."""
    difference = first - second
    difference /= np.where(model.variances > 0, model.deviations, np.inf)
    return float(np.einsum("ij,ij->", difference, difference))


def _best_rank(
    X: Floats,
    scaling: Scaling,
    random: np.random.Generator,
    progress: Progress | None,
    blocks: Indices | None,
) -> int:
    """Hide a tenth of the known cells of a corner of X, and raise the rank while that helps."""
    rows = _choose(len(X), TRIAL_ROWS, random)
    varying = np.flatnonzero(~find_constants(X[rows]))
    corner = np.ix_(rows, varying[_choose(len(varying), TRIAL_VARIABLES, random)])
    truth = X[corner]
    ranks = [rank for rank in TRIAL_RANKS if rank < min(len(truth) - 1, truth.shape[1])]
    if len(ranks) < 2:
        return 0
    # A small table has few cells to hide at a time, so it gets several trials.
    tenth = random.integers(10, size=truth.shape)
    if blocks is not None:
        _, first, places = np.unique(blocks[corner[1][0]], return_index=True, return_inverse=True)
        tenth = tenth[:, first[places]]
    trials = []
    for part in range(min(10, 1 + 10 * TRIAL_CELLS // truth.size)):
        hidden = (tenth == part) & ~np.isnan(truth)
        hidden[:, find_constants(np.where(hidden, np.nan, truth))] = False
        trials.append(np.asfortranarray(np.where(hidden, np.nan, truth)))
    states, bounds = [fill_with_means(trial) for trial in trials], observed_range(truth)
    units = np.sqrt(variances(truth))
    best, least = 0, np.inf
    for index in steps(len(ranks), progress):
        squares = np.zeros(len(truth))
        for part, trial in enumerate(trials):
            if ranks[index]:
                states[part] = _iterate(
                    trial, states[part], ranks[index], scaling, TRIAL_ROUNDS, bounds
                )[0]
            squares += np.nansum(((states[part] - truth) / units) ** 2, axis=1)
        # Each row adds its distance, not the square of it, so that no few rows decide.
        if (error := np.sqrt(squares).sum()) < LEAST_GAIN * least:
            best, least = index, error
        elif index - best >= 3:
            break
    return ranks[best]
