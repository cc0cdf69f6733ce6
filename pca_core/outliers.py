"""Which rows are odd: far out along the components (T²), or far from them (Q)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Blocks, Rows, over_blocks
from pca_core.base import DataError, Floats, Mask, Progress, as_table, check_confidence
from pca_core.extremes import driving_rows as driving_rows
from pca_core.folds import held_out
from pca_core.missing import refill
from pca_core.model import Model
from pca_core.quantiles import beta_quantile, f_quantile
from pca_core.tails import FALSE_ALARMS, Tail

# With this many rows for each variable, leaving a row out moves its Q by under 1%.
AMPLE_ROWS = 200


@dataclass(frozen=True)
class Distances:
    """Each (rows,). q is None when the k components leave nothing."""

    t2: Floats
    q: Floats | None


@dataclass(frozen=True)
class Limits:
    """None where the statistic has no limit. Chance takes no row past the `far` ones, unless the
    data have long tails. `t2_by_formula` is false when the rows refuted T²'s usual limit."""

    t2: float | None
    q: float | None
    t2_far: float | None = None
    q_far: float | None = None
    t2_by_formula: bool = True


@dataclass(frozen=True)
class Contributions:
    """Each (variables,), summing to the row's T² or Q. A part of T² can be negative."""

    t2: Floats
    q: Floats | None


def distances(model: Model, X: ArrayLike, k: int, estimated: Mask | None = None) -> Distances:
    """`estimated` marks the cells of X that were not measured. They have no residual to speak of,
    so Q is that of the measured cells, scaled up to a whole row."""
    kept = _kept(model, k)
    t2, q = _distances(kept, as_table(X, len(model.mean)), estimated)
    return Distances(t2, None if kept.complete else q)


def limits(model: Model, distances: Distances, k: int, confidence: float = 0.95) -> Limits:
    """The limits for the fitted rows, given their distances."""
    check_confidence(confidence)
    n = _kept(model, k).rows

    def formula(level: float) -> float:
        return (n - 1) ** 2 / n * beta_quantile(level, k / 2, (n - k - 1) / 2)

    return _limits(distances, formula if n - k > 1 else None, confidence, n)


def new_row_limits(
    X: ArrayLike, model: Model, k: int, confidence: float = 0.95, seed: int = 0
) -> Limits:
    """The limits for rows that the model has not seen. X holds the fitted rows."""
    check_confidence(confidence)
    return unseen_limits(model, held_out_distances(X, model, k, seed), k, confidence)


def held_out_distances(
    X: ArrayLike,
    model: Model,
    k: int,
    seed: int = 0,
    progress: Progress | None = None,
    estimated: Mask | None = None,
    rank: int = 0,
) -> Distances:
    """Of the fitted rows X, in any order, each from components that were fitted without it.

    The `estimated` cells came from `rank` components, and are estimated again in each fold.
    """
    table, kept = as_table(X, len(model.mean)), _kept(model, k)
    if len(table) >= AMPLE_ROWS * table.shape[1]:
        return distances(model, table, k, estimated)
    gather = partial(refill, estimated=estimated, rank=rank, scaling=model.scaling, rounds=1)
    parts = [
        _distances(trained, rows, None if estimated is None else estimated[rows.rows])
        for trained, rows in held_out(table, kept, k, seed, progress, gather)
    ]
    t2, q = np.concatenate([np.empty((2, 0)), *parts], axis=1)
    return Distances(t2, None if kept.complete else q)


def unseen_limits(
    model: Model, held_out: Distances, k: int, confidence: float = 0.95, new_rows: int = 1
) -> Limits:
    """As `new_row_limits`, from the fitted rows' held-out distances."""
    check_confidence(confidence)
    n = _kept(model, k).rows

    def formula(level: float) -> float:
        return k * (n**2 - 1) / (n * (n - k)) * f_quantile(level, k, n - k)

    if not len(held_out.t2):
        return Limits(formula(confidence), None)
    return _limits(held_out, formula, confidence, max(new_rows, n))


def row_contributions(model: Model, row: ArrayLike, k: int) -> Contributions:
    """What each variable adds to the distances of one row, (variables,) in original units."""
    kept = _kept(model, k)
    prepared = model.prepare(np.reshape(row, (1, -1)))[0]
    scores = prepared @ kept.weights
    t2 = prepared * (kept.weights @ (scores / kept.eigenvalues))
    return Contributions(t2, None if kept.complete else (prepared - kept.weights @ scores) ** 2)


def _kept(model: Model, k: int) -> Model:
    if k < 1:
        raise DataError("Distances need at least one component.")
    return model.leading(k)


def _distances(kept: Model, X: Rows, estimated: Mask | None) -> tuple[Floats, Floats]:
    t2, q = np.empty((2, len(X)))
    directions = (kept.weights / kept.scale[:, None]).T
    patterns, units = kept.weights * kept.scale[:, None], 1 / kept.scale[:, None]

    def measure(blocks: Blocks) -> None:
        for rows, block in blocks:
            scores = directions @ block.T
            residual = np.empty_like(block).T
            np.matmul(patterns, scores, out=residual)
            residual -= block.T
            residual *= units
            if estimated is not None:
                residual *= ~estimated[rows].T
            np.einsum("ji,ji->i", residual, residual, out=q[rows])
            np.dot(1 / kept.eigenvalues, np.square(scores, out=scores), out=t2[rows])

    over_blocks(measure, X, kept.mean)
    if estimated is not None:  # at most doubled: a few cells cannot speak for a whole row
        q /= np.maximum(1 - estimated.mean(axis=1), 0.5)
    return t2, q


def _limits(
    found: Distances, formula: Callable[[float], float] | None, confidence: float, rows: int
) -> Limits:
    """`formula` gives the quantiles of T² in normal data."""
    result = Limits(None, None)
    if formula is not None:
        tail, usual = Tail.of(found.t2), formula(confidence)
        t2 = (tail.refutes(usual, confidence) and tail.limit(confidence)) or usual
        far = max(tail.far(t2, rows), formula(1 - FALSE_ALARMS / rows))
        result = Limits(t2, None, t2_far=far, t2_by_formula=t2 == usual)
    if found.q is not None and (q := (tail := Tail.of(found.q)).limit(confidence)):
        result = replace(result, q=q, q_far=tail.far(q, rows))
    return result
