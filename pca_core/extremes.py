"""Values and rows so extreme that they would decide a result by themselves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import fair_sample
from pca_core.base import DataError, Floats, Indices, Mask, Reals
from pca_core.checks import as_table, check_finite
from pca_core.model import Model, check_model
from pca_core.quantiles import beta_quantile

# A fence stands this many times the middle 80% of a column beyond it: 6.4 normal deviations.
FENCE = 2
SAMPLED_ROWS = 2000
MOST = 0.5
FALSE_ALARMS = 0.001
FEW, FEWEST_ROWS, ROWS_PER_LONE = 3, 6, 10
# How many times further from the median than any other value a lone one is.
APART = 5
SQUASHED = 1.8  # times smaller than it need be
WIDE = 1.6  # a plot's width over its height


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
    ordered = np.sort(fair_sample(X, SAMPLED_ROWS), axis=0)
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=0) - 1, 0)
    tenth = -(-last // 10)
    low, high = np.take_along_axis(ordered, np.array([tenth, last - tenth]), axis=0)
    # A few values, or values that are mostly one number, say nothing about how far is far.
    room = np.where((high > low) & (last + 1 >= FEWEST_ROWS), FENCE * (high - low), np.inf)
    return np.array([np.fmax(low - room, -np.inf), np.fmin(high + room, np.inf)])


def tamed(X: Reals) -> Floats:
    """X with its extreme values drawn in to their variable's fences."""
    table: Floats = np.clip(X, *fences(X))
    return table


def without_slips(X: Reals) -> Floats:
    """As `tamed`, but an extreme value stays if its row bears it out: if it comes with another
    extreme value, as it does in other rows too. Those rows are a group or a long tail."""
    table = np.asfortranarray(tamed(X), np.float64)
    beyond = np.abs(table - X) > 0
    rows = np.flatnonzero(np.count_nonzero(beyond, axis=1) > 1)
    marks = beyond[rows].astype(np.float64)
    # For each cell, how often another row is extreme both there and somewhere else that it is.
    echoes = (marks @ marks.T) @ marks if len(marks) < X.shape[1] else marks @ (marks.T @ marks)
    echoes -= marks.sum(axis=0) + marks.sum(axis=1, keepdims=True) - 1
    table[rows] = np.where(echoes >= FEW, X[rows], table[rows])
    return table


def reaches(X: Reals, model: Model) -> Floats:
    """(variables,): how far each one's furthest value is from its mean, once scaled."""
    furthest: Floats = np.maximum(X.max(axis=0) - model.mean, model.mean - X.min(axis=0))
    return furthest / model.scale


def lone_cells(
    X: Reals, model: Model, reach: Floats, estimated: Mask | None = None
) -> list[LoneCells]:
    """Wherever a few measured values lie far from all others and make up most of a variable's
    variance. There are none when many rows have such values: that is then what the data are like.
    """
    n, p = X.shape
    if n < FEWEST_ROWS:
        return []
    # Among many variables with long tails, some gap is wide by chance.
    tailed = np.count_nonzero(reach**2 > MOST / 2 * (n - 1) * model.variances)
    apart, found = APART * float(np.cbrt(max(1, tailed / 3))), []
    for variable in _suspects(X, reach * model.scale, estimated).tolist():
        rows = np.arange(n) if estimated is None else np.flatnonzero(~estimated[:, variable])
        column = X[rows, variable]
        offsets = np.abs(column - np.median(column))
        top = -np.sort(np.partition(-offsets, _most(column))[: _most(column) + 1])
        gaps = np.flatnonzero((top[:-1] > apart * top[1:]) & (top[1:] > 0))
        if not len(gaps) or np.count_nonzero(offsets) < len(column) / 4:
            continue
        far = np.flatnonzero(offsets >= top[gaps[-1]])
        far, others = far[np.argsort(-offsets[far], kind="stable")], np.delete(column, far)
        fraction = 1 - np.var(others / top[0]) * len(others) / np.var(column / top[0]) / len(column)
        if len(column) >= FEWEST_ROWS and beyond_chance(fraction, len(column), p):
            span = float(others.min()), float(others.max())
            found.append(LoneCells(variable, rows[far], float(fraction), span))
    # Several rows that are far out together in several variables are a group, not a slip.
    sets = Counter(frozenset(each.rows.tolist()) for each in found)
    found = [e for e in found if len(e.rows) <= FEW or sets[frozenset(e.rows.tolist())] == 1]
    return (
        sorted(found, key=lambda each: -each.fraction)
        if len(sets) <= max(FEW, n / ROWS_PER_LONE)
        else []
    )


def _most(rows: Reals) -> int:
    return max(1, min(FEW, len(rows) // 5), len(rows) // ROWS_PER_LONE) if len(rows) > 1 else 0


def _suspects(X: Reals, furthest: Floats, estimated: Mask | None) -> Indices:
    """The variables that may have lone values, judged on a sample to spare the others."""
    sample = fair_sample(X, SAMPLED_ROWS)
    centre = np.median(sample, axis=0)
    if estimated is not None:
        sample = np.where(fair_sample(estimated, SAMPLED_ROWS), centre, sample)
    top = np.sort(np.abs(sample - centre), axis=0)[-2 * _most(sample) - 1 :]
    suspect = (top[1:] > APART * top[:-1]).any(axis=0)
    if len(sample) < len(X):
        suspect |= furthest > APART * top[-1]
    return np.flatnonzero(suspect & (top[0] > 0))


def could_be_driven(model: Model, reach: Floats) -> bool:
    """Whether any row might hold most of a component: a bound that spares the scores."""
    longest = reach @ np.abs(model.weights)
    return bool((longest**2 > MOST * (model.rows - 1) * model.eigenvalues).any())


def driving_rows(model: Model, scores: ArrayLike) -> tuple[tuple[int, int, float], ...]:
    """Find each row that holds most of a component's variance.

    Parameters
    ----------
    model : Model
    scores : (rows, k) array_like
        The fitted rows' leading scores.

    Returns
    -------
    tuple of (component, row, fraction)

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[0]] * 9 + [[10]]  # the last row holds 81 of 90
    >>> ((component, row, fraction),) = driving_rows(fit(X), fit(X).project(X))
    >>> component, row, round(fraction, 4)
    (0, 9, 0.9)
    """
    check_model(model)
    scores = as_table(scores, "The scores")
    n, k = model.rows, len(model.leading(scores.shape[1]).eigenvalues)
    if len(scores) != n:
        raise DataError(f"The model was fitted on {n} rows, and the scores have {len(scores)}.")
    found = []
    for component, column in enumerate(scores.T):
        row = max(int(column.argmax()), int(column.argmin()), key=lambda at: abs(column[at]))
        fraction = float(column[row] ** 2 / ((n - 1) * model.eigenvalues[component]))
        check_finite(scores, column[[row]], "Score")  # argmax stops at NaN
        if n >= 4 and beyond_chance(fraction, n, k):
            found.append((component, row, fraction))
    return tuple(found)


def beyond_chance(fraction: float, rows: int, columns: int) -> bool:
    """In a short table some row always holds much, so "most" must be more than normal data give."""
    return fraction > MOST and fraction > (rows - 1) / rows * beta_quantile(
        1 - FALSE_ALARMS / (rows * columns), 0.5, (rows - 2) / 2
    )


def squashing_rows(columns: Sequence[Reals] | Reals) -> Indices:
    """The few rows, furthest first, without which a plot at equal scales would be far larger.

    `columns` are its axes. The first has more room than the others, as on a screen.
    """
    places = np.array(columns, float)
    places[0] /= WIDE
    rows = places.shape[1]
    if rows < ROWS_PER_LONE:
        return np.empty(0, np.intp)
    ordered = np.sort(fair_sample(places.T, 10 * SAMPLED_ROWS), axis=0)
    trimmed = -(-len(ordered) // 20)
    low, high = ordered[trimmed, :, None], ordered[-1 - trimmed, :, None]
    # The more rows, the further an ordinary one lies.
    reach = (high - low).max() * max(2, np.log10(rows)) / 4
    far = np.flatnonzero(((places < low - reach) | (places > high + reach)).any(axis=0))
    if not 0 < len(far) <= rows // 10:
        return far[:0]
    rest = np.ptp(np.delete(places, far, axis=1), axis=1).max()
    if np.ptp(places, axis=1).max() <= SQUASHED * rest:
        return far[:0]
    beyond = np.maximum(low - places[:, far], places[:, far] - high).max(axis=0)
    return far[np.argsort(-beyond, kind="stable")]
