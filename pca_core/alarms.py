"""Rows in order of time: when they stay away from a reference, and in which variables."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_core.base import Floats, Indices, Mask, Progress, steps
from pca_core.columns import constant_columns
from pca_core.folds import refitted
from pca_core.model import Model
from pca_core.outliers import Distances, distances
from pca_core.tails import MARGIN

FEWEST_ROWS = 20  # of a reference
_STRETCHES = 5
_MOST_FITTED = 20_000
_FALSE_ALARMS = 0.01
# These were set by simulation.
_TAIL = 1.6
_WANDER = 6
_FEW = 12  # a reference worth so many independent values has its limit doubled
_WIDEST = 6
_WIDENED = 0.4  # the power of that widening which the level for an alarm's ends gets
_LEAP = 3  # times the 95th percentile of the steps from row to row


@dataclass(frozen=True)
class Rule:
    """An alarm is `rows` rows in a row past `limit`. It lasts while most are past `raised`.

    The limit leaves room for slow wandering. That cannot explain a `leap` from one row to the next,
    so after one it is enough to stay up, and past `after_leap`.
    """

    limit: float
    raised: float
    rows: int
    leap: float = np.inf  # in the root of the distance
    after_leap: float = np.inf

    @classmethod
    def of(cls, calm: Floats, checked: int, room: float = 1.0) -> Self:
        """From a reference's distances in order of time, for this many other rows.

        `room` multiplies the limit.
        """
        high, raised, limit = np.quantile(calm, [0.8, 0.95, 0.99]) * MARGIN
        limit = min(limit, _TAIL * raised or limit)  # or lone spikes would hide a lasting change
        longest = np.diff(runs(calm > limit)).max(initial=0)
        # A short reference has too few rows past the limit to show how long a stay can be. So the
        # chance that a stay goes on is taken from a lower level, which many rows pass.
        stays, past = len(runs(calm > high)), np.count_nonzero(calm > high)
        goes_on = (past - stays + 1) / (past + 2)
        begun = max(1, checked * (0.01 + 2 / (stays + 1)) * (1 - goes_on))
        by_chance = np.log(_FALSE_ALARMS / begun) / np.log(goes_on)
        rows = int(max(2 * longest + 2, np.ceil(by_chance)))
        # A reference that wanders slowly has not shown how far it can go.
        capped = np.minimum(calm, limit)
        levels, memory = [part.mean() for part in np.array_split(capped, 10)], persistence(capped)
        wander = 1 + _WANDER * memory * np.var(levels) / (np.mean(levels) ** 2 or 1)
        wander = min(_WIDEST, wander * (1 + (_FEW / worth(capped)) ** 2))
        moves = np.abs(np.diff(np.sqrt(calm)))
        leap = _LEAP * np.quantile(moves[moves > 0], 0.95) if moves.any() else np.inf
        return cls(limit * room * wander, raised * wander**_WIDENED, rows, leap, limit * room)

    def alarmed(self, values: Floats) -> Mask:
        stays, leaps = runs(values > self.limit), self.leaps(values)
        starts = np.union1d(stays[np.diff(stays)[:, 0] >= self.rows, 0], leaps)
        raised, reach = values > self.raised, self.rows // 2
        for at in leaps:
            raised[at : at + self.rows] = True
        counts = np.cumsum(np.pad(raised, (reach + 1, reach)))
        spells = runs(raised | (counts[2 * reach + 1 :] - counts[: len(values)] > reach))
        hit, first = np.unique(np.searchsorted(spells[:, 0], starts, "right") - 1, True)
        found = np.zeros(len(values), bool)
        for (start, stop), sure in zip(spells[hit], starts[first], strict=True):
            found[sure if sure in leaps else start : stop] = True
        return found

    def leaps(self, values: Floats) -> Indices:
        """Where the values leap up, unlike anything just before, and then stay there."""
        roots = np.sqrt(values)
        at = np.flatnonzero(np.diff(roots[: max(0, len(roots) - self.rows + 1)]) > self.leap) + 1
        before = roots[np.maximum(at[:, None] - np.arange(1, 11), 0)]
        floor = before.max(axis=1) + np.maximum(self.leap / 2, np.ptp(before, axis=1) / 2)
        for ahead in range(self.rows):
            kept = (roots[at + ahead] > floor) & (values[at + ahead] > self.after_leap)
            at, floor = at[kept], floor[kept]
        return at


@dataclass(frozen=True)
class Change:
    """Some rows against a reference. Each (variables,), and NaN where none was measured."""

    mean: Floats
    usual: Floats
    shift: Floats  # of the mean, in the reference's standard deviations
    spread: Floats  # as a multiple of the reference's
    blame: Floats  # the mean square of the value or of its residual, about 1 in the reference
    constant: Mask  # in the reference, so that shift and spread have no real unit


def runs(mask: Mask) -> Indices:
    """(runs, 2): where each run of true values starts, and where it has stopped."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def persistence(values: Floats) -> float:
    """The correlation of each value with the next, or 0 if that is negative."""
    centred = values - values.mean()
    return max(0.0, float(centred[1:] @ centred[:-1] / (centred @ centred or 1)))


def worth(values: Floats) -> float:
    """As how many independent values a series counts."""
    memory = persistence(values)
    return len(values) * (1 - memory) / (1 + memory)


def stuck(usual: Floats, values: Floats) -> Mask:
    """Where a variable keeps one value far longer than it did in the reference. NaN is a gap."""
    stays = runs(values[1:] == values[:-1])
    longest = np.diff(runs(usual[1:] == usual[:-1])).max(initial=0) + 1
    found = np.zeros(len(values), bool)
    if 20 * longest <= len(usual):  # or else it is one that rests, such as a setting
        for start, stop in stays[np.diff(stays)[:, 0] >= max(FEWEST_ROWS, 10 * longest)]:
            found[start : stop + 1] = True
    return found


def fitted_on(X: Floats, rows: Indices, model: Model, k: int) -> Model | None:
    """Up to k components of these rows, or of enough of them. None if they are all alike."""
    some = X[rows[:: -(-len(rows) // _MOST_FITTED)]]
    return None if constant_columns(some).all() else refitted(some, model, k)


def held_out_stretches(
    X: Floats,
    order: Indices,
    model: Model,
    k: int,
    estimated: Mask | None,
    progress: Progress | None,
) -> Distances:
    """The distances of the rows in `order`, each stretch from components fitted without it.

    Rows left out at random would not do: their neighbours in time give them away.
    """
    t2, q = np.zeros((2, len(order)))
    stretches = np.array_split(np.arange(len(order)), _STRETCHES)
    for index in steps(_STRETCHES, progress):
        inside = stretches[index]
        trained, rows = fitted_on(X, np.delete(order, inside), model, k) or model, order[inside]
        gaps = None if estimated is None else estimated[rows]
        found = distances(trained, X[rows], min(k, len(trained.eigenvalues)), gaps)
        t2[inside], q[inside] = found.t2, 0 if found.q is None else found.q
    return Distances(t2, q if q.any() else None)


def change(kept: Model, usual: Floats, some: Floats, estimated: Mask | None = None) -> Change:
    """How `some` rows differ from the `usual` ones. Estimated cells have no say."""
    measured = np.ones(some.shape, bool) if estimated is None else ~estimated
    counts = np.where(measured.any(axis=0), measured.sum(axis=0), np.nan)

    def mean(values: Floats) -> Floats:
        return np.asarray(values.sum(axis=0, where=measured) / counts)

    def residuals(rows: Floats) -> Floats:
        prepared = kept.prepare(rows)
        return np.asarray((prepared - prepared @ kept.weights @ kept.weights.T) * kept.scale)

    centre, own = usual.mean(axis=0), mean(some)
    constant = constant_columns(usual)
    unit = np.where(constant, 1e-3 * kept.scale, usual.std(axis=0, ddof=1))
    shift, spread = (own - centre) / unit, np.sqrt(mean((some - own) ** 2)) / unit
    miss = np.maximum(np.mean(residuals(usual) ** 2, axis=0), 1e-4 * unit**2)
    blame = np.maximum(shift**2 + spread**2, mean(residuals(some) ** 2) / miss)
    return Change(own, centre, shift, spread, blame, constant)
