"""Values and rows so extreme that they would decide a result by themselves."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices, Reals
from pca_core.blocks import spaced_sample
from pca_core.model import Model
from pca_core.quantiles import beta_quantile

# A fence stands this many times the middle 80% of a column beyond it: 6.4 normal deviations.
FENCE = 2
FENCE_ROWS = 2000
MOST = 0.5
FALSE_ALARMS = 0.001
FEWEST_ROWS, MOST_LONE = 6, 20
# How many times further from the median than any other value a lone one is.
APART = 5


@dataclass(frozen=True, eq=False)
class LoneCells:
    """A variable's few far values: their rows, furthest first; the fraction of its variance that
    they hold; and the lowest and highest of the other values."""

    variable: int
    rows: Indices
    fraction: float
    others: tuple[float, float]


def fences(X: Reals) -> Floats:
    """(2, variables): bounds that leave ordinary values alone. NaN is passed over."""
    ordered = np.sort(spaced_sample(X, FENCE_ROWS), axis=0)
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=0) - 1, 0)
    tenth = -(-last // 10)
    low, high = np.take_along_axis(ordered, np.array([tenth, last - tenth]), axis=0)
    # A few values, or values that are mostly one number, say nothing about how far is far.
    room = np.where((high > low) & (last + 1 >= FEWEST_ROWS), FENCE * (high - low), np.inf)
    return np.nan_to_num([low - room, high + room], nan=np.inf, posinf=np.inf, neginf=-np.inf)


def tamed(X: Reals) -> Floats:
    """X with its extreme values drawn in to their variable's fences."""
    table: Floats = np.clip(X, *fences(X))
    return table


def reaches(X: Reals, model: Model) -> Floats:
    """(variables,): how far each one's furthest value is from its mean, once scaled."""
    furthest: Floats = np.maximum(X.max(axis=0) - model.mean, model.mean - X.min(axis=0))
    return furthest / model.scale


def lone_cells(X: Reals, model: Model, reach: Floats) -> list[LoneCells]:
    """Wherever a few values lie far from all others and make up most of a variable's variance.

    There are none when many rows have such values: then that is what the data are like.
    """
    n, p = X.shape
    if n < FEWEST_ROWS:
        return []
    most = min(MOST_LONE, max(1, n // 20))
    suspects = np.flatnonzero(reach**2 > MOST / most * (n - 1) * model.variances)
    suspects = suspects[model.variances[suspects] > 0]
    offsets = np.abs(X[:, suspects] - np.median(X[:, suspects], axis=0))
    top = -np.sort(np.partition(-offsets, most, axis=0)[: most + 1], axis=0)
    # Among many variables with long tails, some gap is wide by chance.
    tailed = np.count_nonzero(reach**2 > MOST / 2 * (n - 1) * model.variances)
    apart = (top[:-1] > APART * np.cbrt(max(1, tailed / 3)) * top[1:]) & (top[1:] > 0)
    apart &= np.count_nonzero(offsets, axis=0) >= n / 4
    found = []
    for place in np.flatnonzero(apart.any(axis=0)).tolist():
        count, column = 1 + np.flatnonzero(apart[:, place])[-1], X[:, suspects[place]]
        rows = np.argsort(-offsets[:, place], kind="stable")[:count]
        others = np.delete(column, rows)
        unit = model.deviations[suspects[place]]
        fraction = float(1 - np.var(others / unit) * len(others) / (n - 1))
        if _beyond_chance(fraction, n, p):
            span = float(others.min()), float(others.max())
            found.append(LoneCells(int(suspects[place]), rows, fraction, span))
    affected = {row for each in found for row in each.rows.tolist()}
    return sorted(found, key=lambda each: -each.fraction) if len(affected) <= max(3, n / 10) else []


def could_be_driven(model: Model, reach: Floats) -> bool:
    """Whether any row might hold most of a component: a bound that spares the scores."""
    longest = reach @ np.abs(model.weights)
    return bool((longest**2 > MOST * (model.rows - 1) * model.eigenvalues).any())


def driving_rows(model: Model, scores: Floats) -> tuple[tuple[int, int, float], ...]:
    """(component, row, fraction) wherever one row holds most of a component's variance.

    `scores` are the fitted rows' leading scores.
    """
    n, k = model.rows, scores.shape[1]
    found = []
    for component, column in enumerate(scores.T if n >= 4 else []):
        row = max(int(column.argmax()), int(column.argmin()), key=lambda at: abs(column[at]))
        fraction = float(column[row] ** 2 / ((n - 1) * model.eigenvalues[component]))
        if _beyond_chance(fraction, n, k):
            found.append((component, row, fraction))
    return tuple(found)


def _beyond_chance(fraction: float, rows: int, columns: int) -> bool:
    """In a short table some row always holds much, so "most" must be more than normal data give."""
    return fraction > MOST and fraction > (rows - 1) / rows * beta_quantile(
        1 - FALSE_ALARMS / (rows * columns), 0.5, (rows - 2) / 2
    )
