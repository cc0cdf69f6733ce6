"""Intensities: each sample to a common median, then logarithms. NaN marks a gap, and stays one."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.base import Floats, Indices
from pca_core.rows import row_medians


@dataclass(frozen=True, eq=False)
class Leveller:
    """A sample that lacks its weakest features has too high a median. So the common median is
    moved by as much as the typical sample's would be, if it lacked the same ones."""

    level: float  # the common median, as its log2
    typical: Floats  # (features,) logarithms, with a median of 0
    floors: Floats  # (features,): what a zero becomes

    def levelled(self, logs: Floats) -> Floats:
        shifts, lacking = self.level - row_medians(logs), np.isnan(logs)
        partial = lacking.any(axis=1)
        shifts[partial] += row_medians(np.where(lacking[partial], np.nan, self.typical))
        return np.asarray(logs + shifts[:, None])

    def apply(self, X: Floats) -> Floats:
        values = self.levelled(detected_logs(X))
        return np.where((X == 0) & (X > 0).any(axis=1, keepdims=True), self.floors, values)

    def undo(self, values: Floats, _: Indices) -> Floats:
        """Intensities at the common median."""
        return np.exp2(np.minimum(values, 450))


def leveller(X: Floats, zeros_as_gaps: bool = False) -> Leveller:
    """A zero is a feature that was not detected: half of its lowest value, or else a gap."""
    logs, nothing = detected_logs(X), np.zeros(X.shape[1])
    found = Leveller(float(np.nanmedian(row_medians(logs))), nothing, nothing * np.nan)
    for _ in range(3 if np.isnan(logs.max()) else 1):  # the levels and the typical sample in turn
        typical = np.nanmean(found.levelled(logs), axis=0)
        found = replace(found, typical=typical - np.median(typical))
    if zeros_as_gaps:
        return found
    return replace(found, floors=np.fmin.reduce(found.levelled(logs)) - 1)


def detected_logs(X: Floats) -> Floats:
    return np.log2(np.where(X > 0, X, np.nan))
