"""Are there clusters at all? Only if the rows thin out between them.

A cloud that is skewed, flat or long-tailed is far from normal, and k-means cuts it with a fine
silhouette. But along no line does its density fall and rise again, so that is what is tested.
"""

from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from pca_core.base import Floats, Indices, Mask
from pca_core.clusters import means, rounding

Separation = Literal["clear", "touching"] | None  # None: some border follows no valley

_SHALLOWEST, _CLEAR = 0.5, 0.15
# The p that a valley needs, by the parts' distance over the sum of their deviations (1.73 for the
# halves of an even line). It is low, since the data choose the cut and the stretches compared. But
# a few rows could never reach that, however far away.
_DISTANCES, _CHANCES = (2, 2.6, 6), np.log([0.001, 0.06, 0.2])
LIKELY = 0.04  # enough for the other valleys, once one part is sure to stand alone
_EDGES = 16
# Stretches of a part, in quantiles from its far end. The last is its near side.
_PEAKS = np.array([[0.25, 0.75], [0.1, 0.9], [0, 1], [0.4, 0.8]])
_BLUR, _ESTIMATE_BLUR = 0.4, 0.5


class _Valley(NamedTuple):
    depth: float = 1  # its density, as a part of that of the lower peak
    p: float = 1
    distance: float = 0

    def holds(self, enough: float = 0) -> bool:
        needed = np.exp(np.interp(self.distance, _DISTANCES, _CHANCES))
        return self.depth <= _SHALLOWEST and self.p < max(needed, enough)


# Seen along a straight line, the arms of one horseshoe pile up and its arch looks thin. So a valley
# counts for less there, by these factors from simulated gradients.
_AT_A_BEND = _Valley(depth=2.5, p=10, distance=0.7)


def blurred(values: Floats, estimated: Mask | None) -> Floats:
    """Values with noise that fills the gaps which rounding makes, as between ratings of 3 and 4.

    Estimates pile up where measurements would not, so they are spread out too.
    """
    reach = np.zeros(values.shape)
    for index, column in enumerate(values.T):
        known = slice(None) if estimated is None else ~estimated[:, index]
        distinct, place, ties = np.unique(column[known], return_inverse=True, return_counts=True)
        if len(distinct) > 1:
            gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
            reach[known, index] = _BLUR * (np.minimum(gaps[:-1], gaps[1:]) * (ties > 1))[place]
    if estimated is not None:
        reach += _ESTIMATE_BLUR * estimated * values.std(axis=0)
    # Not a bare 0, from which generated data would have drawn the very same noise.
    return values + reach * np.random.default_rng([*b"blur"]).normal(size=values.shape)


def separation(points: Floats, parts: Indices, enough: float = LIKELY) -> Separation:
    """How far apart the closest two parts are."""
    alone, clear = set(np.unique(parts).tolist()), True
    for pair in combinations(sorted(alone), 2):
        valley = _valley(points, parts == pair[0], parts == pair[1])
        if not valley.holds(enough):
            return None
        alone -= set(() if valley.holds() else pair)
        clear &= valley.depth < _CLEAR and valley.distance > _DISTANCES[1]
    return None if not alone or parts.min() == parts.max() else "clear" if clear else "touching"


def widest_cut(places: Floats) -> float | None:
    """The best cut of a line in two, if the sides lie far enough apart for a clear valley."""
    line = np.sort(places - places.mean())
    left = np.arange(1, len(line))
    if not len(left):
        return None
    at = int((np.cumsum(line)[:-1] ** 2 / (left * left[::-1])).argmax()) + 1
    low, high = line[:at], line[at:]
    if high.mean() - low.mean() <= _DISTANCES[1] * (low.std() + high.std()):
        return None
    return float(places.mean() + (low[-1] + high[0]) / 2)


def joined(points: Floats, parts: Indices, enough: float) -> Indices:
    """The nearest two parts without a valley between them become one, again and again."""
    parts = parts.copy()

    @cache
    def apart(one: int, other: int) -> bool:
        return _valley(points, parts == one, parts == other).holds(enough)

    while True:
        names, centres = np.unique(parts).tolist(), means(points, parts)
        first, second = np.triu_indices(len(names), 1)
        order = ((centres[first] - centres[second]) ** 2).sum(axis=1).argsort()
        pairs = ((names[first[each]], names[second[each]]) for each in order)
        if (pair := next((each for each in pairs if not apart(*each)), None)) is None:
            return parts
        parts[np.isin(parts, pair)] = names[-1] + 1


def _valley(points: Floats, one: Mask, other: Mask) -> _Valley:
    """The surest thinning on the way between two parts."""
    strays = max(min(5, len(points) // 6), 3, len(points) // 200)
    if min(one.sum(), other.sum()) < strays:
        return _Valley()
    shape = rounding(points[one | other], 1 * other[one | other])
    mapped = points if shape is None else points @ shape
    left, right = _along(mapped[one], mapped[other]), -_along(mapped[other], mapped[one])
    valley = _thinning(left, right, _beside(mapped, one, other))
    if valley.holds(LIKELY) and _meet_at_a_bend(points[one], points[other]):
        return _Valley(*np.multiply(valley, _AT_A_BEND))
    return valley


def _meet_at_a_bend(first: Floats, second: Floats) -> bool:
    """Whether the near ends of two parts lean to the same side of the line between their means."""
    line = second.mean(axis=0) - first.mean(axis=0)
    line /= np.linalg.norm(line)
    leans, spread = [], 1.0
    for rows, toward in ((first - first.mean(axis=0), line), (second - second.mean(axis=0), -line)):
        places = rows @ toward
        off = rows - np.outer(places, toward)
        leans.append(off[places >= np.quantile(places, 0.8)].mean(axis=0))
        spread *= np.sqrt((off**2).sum(axis=1).mean())
    by_chance = 2 / np.sqrt(len(first) * len(second))
    return bool(leans[0] @ leans[1] > spread * (0.2 + by_chance))


def _thinning(left: Floats, right: Floats, beside: Floats) -> _Valley:
    """Of two parts' places on a line, and those of other rows.

    With one peak, no stretch of the line is thinner than a stretch on each side of it. So the rows
    of a peak and of the valley would be shared at worst by their widths: a binomial test.
    """
    from scipy.special import bdtr

    line = np.sort(np.concatenate([left, right, beside]))
    peaks = np.array([np.quantile(left, _PEAKS), np.quantile(right, 1 - _PEAKS[:, ::-1])])
    start, end = peaks[..., :1], peaks[..., 1:]  # (side, peak, 1)
    edges = np.unique([*np.linspace(end[0, 0, 0], start[1, 0, 0], _EDGES), left.max(), right.min()])
    low, high = edges[np.array(np.triu_indices(len(edges), 1))]
    inside = np.searchsorted(line, high) - np.searchsorted(line, low, "right")
    # The rows at a peak's two ends only mark it out.
    rows = np.maximum(np.searchsorted(line, end, "right") - np.searchsorted(line, start) - 1, 1)
    p = bdtr(inside, inside + rows, (high - low) / (high - low + end - start))
    p = np.where([end[0] <= low, start[1] >= high], p, 1).min(axis=1).max(axis=0)
    distance = (right.mean() - left.mean()) / (left.std() + right.std() or np.inf)
    if not len(p):
        return _Valley()
    # Against the near sides, since the far ends of one curved band pile up when seen side on.
    depth = (inside / (high - low))[p.argmin()] * ((end - start) / rows)[:, -1].max()
    return _Valley(float(depth), p.min(), distance)


def _beside(points: Floats, one: Mask, other: Mask) -> Floats:
    """The places of other rows near the line. Without them, a narrow border looks like a valley."""
    first, second = points[one].mean(axis=0), points[other].mean(axis=0)
    moved = points - (first + second) / 2
    places = moved @ (second - first) / (np.linalg.norm(second - first) or 1.0)
    off = np.einsum("ij,ij->i", moved, moved) - places**2
    near = off <= min(np.quantile(off[each], 0.9) for each in (one, other))
    return np.asarray(places[near & ~one & ~other])


def _along(own: Floats, other: Floats) -> Floats:
    """Places on the line from their part's mean to the other's, with 0 half way.

    A row is left out of its own mean, or in many dimensions any cut would open a gap.
    """
    here, there = (own.sum(axis=0) - own) / (len(own) - 1), other.mean(axis=0)
    length = np.linalg.norm(there - own.mean(axis=0)) or 1.0
    return np.asarray(((own - (here + there) / 2) * (there - here)).sum(axis=1) / length)
