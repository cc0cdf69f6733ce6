"""Which rows are odd: far out along the components (T²), or far from them (Q)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, Reals, as_table, check_confidence
from pca_core.blocks import Blocks, Rows, over_blocks
from pca_core.folds import held_out
from pca_core.model import Model
from pca_core.quantiles import beta_quantile, chi2_quantile, f_quantile

# With this many rows for each variable, leaving a row out moves its Q by under 1%.
AMPLE_ROWS = 200
DRIVING_FRACTION = 0.5
FALSE_ALARMS = 0.001


@dataclass(frozen=True)
class Distances:
    """Each (rows,). q is None when the k components leave nothing."""

    t2: Floats
    q: Floats | None


@dataclass(frozen=True)
class Limits:
    """None where the statistic has no limit."""

    t2: float | None
    q: float | None


@dataclass(frozen=True)
class Contributions:
    """Each (variables,), summing to the row's T² or Q. A part of T² can be negative."""

    t2: Floats
    q: Floats | None


def distances(model: Model, X: ArrayLike, k: int) -> Distances:
    kept = _kept(model, k)
    t2, q = _distances(kept, as_table(X, len(model.mean)))
    return Distances(t2, None if kept.complete else q)


def limits(model: Model, distances: Distances, k: int, confidence: float = 0.95) -> Limits:
    """The limits for the fitted rows, given their distances."""
    check_confidence(confidence)
    n = _kept(model, k).rows
    t2 = None
    if n - k > 1:
        t2 = (n - 1) ** 2 / n * beta_quantile(confidence, k / 2, (n - k - 1) / 2)
    return Limits(t2, None if distances.q is None else _q_limit(distances.q, confidence))


def new_row_limits(
    X: ArrayLike, model: Model, k: int, confidence: float = 0.95, seed: int = 0
) -> Limits:
    """The limits for rows that the model has not seen. X holds the fitted rows."""
    check_confidence(confidence)
    kept, n = _kept(model, k), model.rows
    t2 = k * (n**2 - 1) / (n * (n - k)) * f_quantile(confidence, k, n - k)
    if kept.complete:
        return Limits(t2, None)
    return Limits(t2, _q_limit(_unseen_q(as_table(X, len(model.mean)), kept, seed), confidence))


def row_contributions(model: Model, row: ArrayLike, k: int) -> Contributions:
    """What each variable adds to the distances of one row, (variables,) in original units."""
    kept = _kept(model, k)
    prepared = model.prepare(np.reshape(row, (1, -1)))[0]
    scores = prepared @ kept.weights
    t2 = prepared * (kept.weights @ (scores / kept.eigenvalues))
    return Contributions(t2, None if kept.complete else (prepared - kept.weights @ scores) ** 2)


def driving_rows(model: Model, scores: Floats) -> tuple[tuple[int, int, float], ...]:
    """(component, row, fraction) wherever one row holds most of a component's variance.

    `scores` are the fitted rows' leading scores. In a short table some row always holds much,
    so the fraction must also be beyond what normal data gives.
    """
    n, k = model.rows, scores.shape[1]
    if n < 4 or k == 0:
        return ()
    by_chance = (n - 1) / n * beta_quantile(1 - FALSE_ALARMS / (n * k), 0.5, (n - 2) / 2)
    found = []
    for component, column in enumerate(scores.T):
        row = max(int(column.argmax()), int(column.argmin()), key=lambda at: abs(column[at]))
        fraction = float(column[row] ** 2 / ((n - 1) * model.eigenvalues[component]))
        if fraction > max(DRIVING_FRACTION, by_chance):
            found.append((component, row, fraction))
    return tuple(found)


def _kept(model: Model, k: int) -> Model:
    if k < 1:
        raise DataError("Distances need at least one component.")
    return model.leading(k)


def _distances(kept: Model, X: Rows) -> tuple[Floats, Floats]:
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
            np.einsum("ji,ji->i", residual, residual, out=q[rows])
            np.dot(1 / kept.eigenvalues, np.square(scores, out=scores), out=t2[rows])

    over_blocks(measure, X, kept.mean)
    return t2, q


def _unseen_q(X: Reals, kept: Model, seed: int) -> Floats:
    if len(X) >= AMPLE_ROWS * X.shape[1]:
        return _distances(kept, X)[1]
    folds = held_out(X, kept, len(kept.eigenvalues), seed)
    return np.concatenate([_distances(trained, rows)[1] for trained, rows in folds])


def _q_limit(q: Floats, confidence: float) -> float | None:
    """The quantile of the scaled chi-squared with q's mean and variance; None if all are equal."""
    mean = float(q.mean())
    spread = float((q / mean).var(ddof=1)) if mean > 0 else 0.0
    if spread < 1e-18:
        return None
    return mean * spread / 2 * chi2_quantile(confidence, 2 / spread)
