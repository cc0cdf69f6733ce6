"""Intensities: each sample to a common median, then logarithms. NaN marks a gap, and stays one."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices
from pca_core.rows import row_medians


@dataclass(frozen=True, eq=False)
class Leveller:
    level: float  # the common median, as its log2
    floors: Floats  # (features,): what a zero becomes

    def apply(self, X: Floats) -> Floats:
        logs = detected_logs(X)
        shifts = self.level - row_medians(logs)[:, None]
        return np.where((X == 0) & ~np.isnan(shifts), self.floors, logs + shifts)

    def undo(self, values: Floats, _: Indices) -> Floats:
        """Intensities at the common median."""
        return np.exp2(np.minimum(values, 1000))


def leveller(X: Floats, zeros_as_gaps: bool = False) -> Leveller:
    """A zero is a feature that was not detected: half of its lowest value, or else a gap."""
    logs = detected_logs(X)
    medians = row_medians(logs)
    level = float(np.nanmedian(medians))
    floors = np.fmin.reduce(logs - medians[:, None]) + level - 1
    return Leveller(level, floors * np.nan if zeros_as_gaps else floors)


def detected_logs(X: Floats) -> Floats:
    return np.log2(np.where(X > 0, X, np.nan))
