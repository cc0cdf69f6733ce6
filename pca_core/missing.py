"""Fill the gaps (NaN) of a table. Every function returns a new array."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Rows, Subset, row_blocks
from pca_core.base import (
    DataError,
    Floats,
    Indices,
    Mask,
    Progress,
    Reals,
    Scaling,
    as_table,
    stage,
    steps,
)
from pca_core.columns import constant_columns, present_moments
from pca_core.extremes import tamed, without_slips
from pca_core.fitting import fit
from pca_core.model import Model
from pca_core.prediction import predict_gaps, shrinkage
from pca_core.variables import variances

MAX_ROUNDS = 200
# Of the estimates' root mean square change in a round, in standard deviations.
TOLERANCE = 1e-3
LEARNING_ROWS = 20_000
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
    """(rows, variables), with each gap set to its column's mean."""
    table = as_table(X)
    return np.where(np.isnan(table), _means(table), table)


def observed_range(X: ArrayLike) -> Floats:
    """(2, variables): each one's lowest and highest value."""
    table = as_table(X)
    return np.array([np.fmin.reduce(table), np.fmax.reduce(table)], np.float64)


def complete_rows(model: Model, X: ArrayLike, k: int, bounds: Floats | None = None) -> Floats:
    """(rows, variables), with the gaps of new rows predicted from k components, and kept within
    the (2, variables) bounds."""
    return _complete(model, as_table(X, len(model.mean)), shrinkage(model, k), bounds)


def estimate(
    X: ArrayLike,
    rank: int | None = None,
    scaling: Scaling = "standard",
    progress: Progress | None = None,
) -> Estimate:
    """Fill the gaps by regularized iterative PCA, within the range of each variable's values.

    Lone extreme values are drawn in while estimating, so that a typing error spoils no other cell.
    A very tall table's components are learned on a seeded sample of its rows. Without a `rank`,
    the one that best predicts some hidden cells is used.
    """
    if rank is not None and rank < 0:
        raise DataError("The rank for estimating cannot be negative.")
    table = as_table(X)
    _means(table)  # refuses what cannot be filled
    found = _estimate(without_slips(table), rank, scaling, progress)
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
    if rank == 0 or constant_columns(tame).all():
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


def _estimate(X: Floats, rank: int | None, scaling: Scaling, progress: Progress | None) -> Estimate:
    random, bounds = np.random.default_rng(0), observed_range(X)
    chosen = _choose(len(X), LEARNING_ROWS, random)
    sample = X if len(chosen) == len(X) else np.asfortranarray(X[chosen])
    start = np.where(np.isnan(sample), _means(X), sample)
    if constant_columns(start).all():
        rank = 0
    elif rank is None:
        rank = _best_rank(tamed(sample), scaling, random, stage(progress, 0, 0.2))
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
        raise DataError("The data holds infinite values.")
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
    blocks = row_blocks(X)
    for index in steps(len(blocks), progress):
        rows = np.asfortranarray(X[blocks[index]])
        gaps = np.isnan(rows)
        rebuilt = predict_gaps(np.where(gaps, 0.0, model.prepare(rows)), gaps, basis)
        rebuilt *= model.scale
        rebuilt += model.mean
        if bounds is not None:
            np.clip(rebuilt, *bounds, out=rebuilt)
        filled[blocks[index]] = np.where(gaps, rebuilt, rows)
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
    rank = max(1, min(rank, _dimensions(len(X), ~constant_columns(X)) - 1))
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
) -> int:
    """Hide a tenth of the known cells of a corner of X, and raise the rank while that helps."""
    rows = _choose(len(X), TRIAL_ROWS, random)
    varying = np.flatnonzero(~constant_columns(X[rows]))
    corner = np.ix_(rows, varying[_choose(len(varying), TRIAL_VARIABLES, random)])
    truth = X[corner]
    ranks = [rank for rank in TRIAL_RANKS if rank < min(len(truth) - 1, truth.shape[1])]
    if len(ranks) < 2:
        return 0
    # A small table has few cells to hide at a time, so it gets several trials.
    tenth = random.integers(10, size=truth.shape)
    trials = []
    for part in range(min(10, 1 + 10 * TRIAL_CELLS // truth.size)):
        hidden = (tenth == part) & ~np.isnan(truth)
        hidden[:, constant_columns(np.where(hidden, np.nan, truth))] = False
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
