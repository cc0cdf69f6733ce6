"""Fill the gaps (NaN) of a table. Every function returns a new array."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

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
from pca_core.blocks import row_blocks
from pca_core.columns import constant_columns, present_moments
from pca_core.fitting import fit
from pca_core.model import Model
from pca_core.prediction import predict_gaps, shrinkage

MAX_ROUNDS = 200
# Of the estimates' root mean square change in a round, in standard deviations.
TOLERANCE = 1e-3
LEARNING_ROWS = 20_000
TRIAL_ROWS, TRIAL_VARIABLES, TRIAL_ROUNDS = 2_000, 300, 4
TRIAL_RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30)
TRIAL_CELLS = 1_000


@dataclass(frozen=True)
class Estimate:
    """filled: (rows, variables). rank: the components used for estimating."""

    filled: Floats
    rank: int
    converged: bool


def fill_with_means(X: ArrayLike) -> Floats:
    """(rows, variables), with each gap set to its column's mean."""
    table = as_table(X)
    return np.where(np.isnan(table), _means(table), table)


def complete_rows(model: Model, X: ArrayLike, k: int) -> Floats:
    """(rows, variables), with the gaps of new rows predicted from k components."""
    return _complete(model, as_table(X, len(model.mean)), shrinkage(model, k))


def estimate(
    X: ArrayLike,
    rank: int | None = None,
    scaling: Scaling = "standard",
    progress: Progress | None = None,
) -> Estimate:
    """Fill the gaps by regularized iterative PCA.

    A very tall table's components are learned on a seeded sample of its rows. Without a `rank`,
    the one that best predicts some hidden cells is used.
    """
    if rank is not None and rank < 0:
        raise DataError("The rank for estimating cannot be negative.")
    table = as_table(X)
    means = _means(table)
    random = np.random.default_rng(0)
    chosen = _choose(len(table), LEARNING_ROWS, random)
    sample = np.asfortranarray(table if len(chosen) == len(table) else table[chosen], np.float64)
    start = np.where(np.isnan(sample), means, sample)
    if rank == 0 or constant_columns(start).all():
        return Estimate(fill_with_means(table), 0, True)
    if rank is None:
        rank = _best_rank(sample, scaling, random, stage(progress, 0, 0.2))
    filled, model, converged = _iterate(
        sample, start, rank, scaling, MAX_ROUNDS, stage(progress, 0.2, 0.7)
    )
    if len(sample) < len(table):
        filled = _complete(model, table, _fitted_shrinkage(model), stage(progress, 0.7, 1))
    elif progress is not None:
        progress(1.0)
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


def _complete(model: Model, X: Reals, signal: Floats, progress: Progress | None = None) -> Floats:
    basis = model.weights[:, : len(signal)] * np.sqrt(signal)
    filled = np.empty(X.shape, order="F")
    blocks = row_blocks(X)
    for index in steps(len(blocks), progress):
        rows = np.asfortranarray(X[blocks[index]])
        gaps = np.isnan(rows)
        rebuilt = predict_gaps(np.where(gaps, 0.0, model.prepare(rows)), gaps, basis)
        rebuilt *= model.scale
        rebuilt += model.mean
        filled[blocks[index]] = np.where(gaps, rebuilt, rows)
    return filled


def _iterate(
    X: Floats,
    filled: Floats,
    rank: int,
    scaling: Scaling,
    rounds: int,
    progress: Progress | None = None,
) -> tuple[Floats, Model, bool]:
    """Fit and fill in turn, starting from `filled`, until the estimates settle."""
    gap_count = np.count_nonzero(np.isnan(X))
    rank = max(1, min(rank, _dimensions(len(X), ~constant_columns(X)) - 1))
    for _ in steps(rounds, progress):
        model = fit(filled, scaling, rank)
        previous, filled = filled, _complete(model, X, _fitted_shrinkage(model))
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
        return 1
    # A small table has few cells to hide at a time, so it gets several trials.
    tenth = random.integers(10, size=truth.shape)
    trials = []
    for part in range(min(5, 1 + 10 * TRIAL_CELLS // truth.size)):
        hidden = (tenth == part) & ~np.isnan(truth)
        hidden[:, constant_columns(np.where(hidden, np.nan, truth))] = False
        trials.append(np.asfortranarray(np.where(hidden, np.nan, truth)))
    states = [fill_with_means(trial) for trial in trials]
    best, least = 0, np.inf
    for index in steps(len(ranks), progress):
        error = 0.0
        for part, trial in enumerate(trials):
            states[part], model, _ = _iterate(
                trial, states[part], ranks[index], scaling, TRIAL_ROUNDS
            )
            error += _distance(model, states[part], np.where(np.isnan(truth), states[part], truth))
        if error < 0.99 * least:
            best, least = index, error
        elif index - best >= 3:
            break
    return ranks[best]
