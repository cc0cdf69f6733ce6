"""Limits for a distance, learned from rows that may include the very ones to be found."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_core.base import Floats
from pca_core.quantiles import binomial_below, normal_quantile, t_quantile

MOST_SET_ASIDE = 0.25
# Rows past this quantile of a lognormal through the bulk have no say in a limit.
ORDINARY_REACH = 0.998
# With fewer rows past a quantile than this, it is extrapolated from a lower one.
FEWEST_BEYOND = 4
# A formula is kept unless so few, or so many, rows past it are less likely than this.
TOO_FEW, TOO_MANY = 0.01, 0.05
# Of tables with a bell-shaped spread, the part that may have any row called far out.
FALSE_ALARMS = 0.002
# Rows that tie with a limit stay within it, however they were rounded.
MARGIN = 1 + 1e-9


@dataclass(frozen=True, eq=False)
class Tail:
    """distances: of every row, ascending. ordinary: the same without the wild ones."""

    distances: Floats
    ordinary: Floats

    @classmethod
    def of(cls, distances: Floats) -> Self:
        """Start from the nearest rows, and admit others for as long as they follow on."""
        ordered = np.sort(distances)
        count = int(np.ceil((1 - MOST_SET_ASIDE) * len(ordered)))
        reach = normal_quantile(ORDINARY_REACH) / normal_quantile(0.8)
        while count < len(ordered):
            lower, middle, upper = (_quantile(ordered[:count], at) for at in (0.2, 0.5, 0.8))
            # Where distances tie, as with ratings, two quantiles can be close by accident.
            upper = max(upper, middle + (middle - lower))
            if not 0 < middle * MARGIN < upper:  # so many rows are alike that they show no spread
                return cls(ordered, ordered)
            bar = middle * min(upper / middle, 1e6) ** (reach * (1 + 6 / count))
            if (admitted := int(np.searchsorted(ordered, bar, "right"))) <= count:
                break
            count = admitted
        return cls(ordered, ordered[:count])

    def limit(self, confidence: float) -> float | None:
        """What this part of the ordinary rows stays within. None if all rows are alike."""
        largest = self.distances[-1]
        if largest <= self.distances[0] * MARGIN:
            return None
        seen = max(0.75, min(confidence, 1 - FEWEST_BEYOND / len(self.ordinary)))
        # The cube root of a sum of squares is nearly normal (Wilson and Hilferty).
        middle, upper = (np.cbrt(_quantile(self.ordinary, level)) for level in (0.5, seen))
        further, known = (t_quantile(level, len(self.ordinary) / 2) for level in (confidence, seen))
        root = middle + (upper - middle) * further / known
        return float(max(root**3 * MARGIN, 1e-12 * largest))

    def refutes(self, limit: float, confidence: float) -> bool:
        """Whether far too few rows, or far too many ordinary ones, are past a formula's limit."""
        rate, rows, ordinary = 1 - confidence, len(self.distances), len(self.ordinary)
        past = rows - int(np.searchsorted(self.distances, limit, "right"))
        if past < rate / 2 * rows:
            return binomial_below(past, rows, rate) < TOO_FEW
        past -= rows - ordinary
        return past > 1.4 * rate * ordinary and (
            1 - binomial_below(past - 1, ordinary, rate) < TOO_MANY
        )

    def far(self, limit: float, rows: int) -> float:
        """What none of this many rows would reach, if their tail fell off exponentially."""
        upper, evidence = self.limit(0.95) or limit, max(1, (len(self.ordinary) - 4) / 3)
        # How much further out rows are e times rarer, judged from two lower quantiles.
        step = max(
            (upper - _quantile(self.ordinary, level)) / np.log((1 - level) / 0.05)
            for level in (0.5, 0.8)
        )
        # The step is only an estimate, which lengthens the tail: more so in a short table.
        steps = evidence * ((0.05 * rows / FALSE_ALARMS) ** (1 / evidence) - 1)
        return float(max(limit, upper + step * steps))


def _quantile(ordered: Floats, level: float) -> float:
    """The value that one more draw stays below with this chance."""
    place = min(max(level * (len(ordered) + 1) - 1, 0), len(ordered) - 1)
    below, above = ordered[int(place)], ordered[int(np.ceil(place))]
    return float(below + (above - below) * (place % 1))
