"""How alike columns of numbers are. Samples share a scale, and agree on which rows are high."""

from dataclasses import dataclass

import numpy as np

from pca_explorer.arrays import Floats, Indices, Mask, spread_out

_MOST_ROWS = 1000
_MOST_COMPARED = 40
_CUTS = np.linspace(0.02, 0.98, 25)
SAME_SCALE = 0.35


@dataclass(frozen=True)
class Likeness:
    """Each column against a few of them. The arrays are (columns, those compared with)."""

    compared: Indices
    agreement: Floats  # rank correlation
    apart: Floats  # the greatest gap between the two distributions, from 0 to 1
    sizes: Floats  # (columns,): the logarithm, to base ten, of a usual value other than zero
    chance: float  # how far apart two columns on one scale may be, with so few rows

    def core(self) -> Mask:
        """The largest set of columns on one scale, with a preference for those that agree."""
        near = self.apart <= max(SAME_SCALE, self.chance)
        support = (near * np.maximum(self.agreement, 0.2)).sum(axis=0)
        return np.asarray(near[:, support.argmax()])

    def usual_agreement(self, among: Mask) -> float:
        pairs = among[:, None] & among[self.compared]
        pairs[self.compared, np.arange(len(self.compared))] = False
        return float(np.median(self.agreement[pairs])) if pairs.any() else 0.0


def telling_rows(values: Floats) -> Floats:
    """Some rows from all over the table, without those of nothing but zeros and gaps."""
    some = values[spread_out(len(values), 3 * _MOST_ROWS)]
    some = some[(np.isfinite(some) & (some != 0)).any(axis=1)]
    return np.asarray(some[spread_out(len(some), _MOST_ROWS)])


def likeness(values: Floats, against: Indices | None = None) -> Likeness:
    """`values` are `telling_rows`. A gap counts as the lowest value, as it does in instruments."""
    low = np.where(np.isfinite(values), values, -np.inf)
    ordered = np.sort(low, axis=0).T
    against = np.arange(values.shape[1]) if against is None else against
    compared = against[spread_out(len(against), _MOST_COMPARED)]
    pooled = np.sort(ordered[compared], axis=None)
    cuts = pooled[(_CUTS * len(pooled)).astype(np.intp)]
    below = np.array([column.searchsorted(cuts, "right") for column in ordered]) / len(values)
    ranks = np.array(
        [each.searchsorted(column) for each, column in zip(ordered, low.T, strict=True)]
    )
    centred = ranks - ranks.mean(axis=1, keepdims=True)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    return Likeness(
        compared,
        centred @ centred[compared].T,
        np.array([np.abs(below - below[each]).max(axis=1) for each in compared]).T,
        log_sizes(values.T),
        1.5 / len(values) ** 0.5,
    )


def log_sizes(values: Floats) -> Floats:
    """For each row, the mean of the logarithms of its numbers other than zero."""
    logs = np.log10(np.abs(values))
    known = np.isfinite(logs)
    return np.asarray(np.where(known, logs, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1))
