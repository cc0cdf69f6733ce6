"""Spectra: the standard normal variate (SNV), derivatives, and the regions that weigh most.

Barnes, Dhanoa and Lister (1989). Applied Spectroscopy 43, 772–777. NaN marks a gap, and stays one.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices, Mask

WINDOW, ORDER = 11, 2  # of the Savitzky–Golay filter

_STRONG = 0.55  # of the largest weight
_NEAR = 0.02  # of the spectrum's length


@dataclass(frozen=True, eq=False)
class Corrector:
    derivative: int

    def apply(self, X: Floats) -> Floats:
        gaps = np.isnan(X)
        values, usable = X.copy(), ~(flat(X) | gaps.all(axis=1))
        # A gap is bridged meanwhile, or it would shift its whole row and spread to its neighbours.
        for row in np.flatnonzero(gaps.any(axis=1) & usable):
            known = np.flatnonzero(~gaps[row])
            values[row] = np.interp(np.arange(X.shape[1]), known, X[row, known])
        values[~usable] = np.arange(X.shape[1])
        values -= values.mean(axis=1, keepdims=True)
        values /= np.abs(values).max(axis=1, keepdims=True)  # so that no square overflows
        values /= values.std(axis=1, ddof=1, keepdims=True)
        if self.derivative:
            from scipy.signal import savgol_filter  # slow to import

            values = savgol_filter(values, WINDOW, ORDER, deriv=self.derivative)
        values[gaps | ~usable[:, None]] = np.nan
        return values

    def undo(self, values: Floats, _: Indices) -> Floats:
        """A row's own level and spread are gone for good."""
        return values


def flat(X: Floats) -> Mask:
    """The rows whose values all agree, within rounding."""
    low, high = np.fmin.reduce(X, axis=1), np.fmax.reduce(X, axis=1)
    return np.asarray(high - low <= 1e-12 * np.abs(high))


def regions(weights: Floats, places: Indices) -> list[tuple[int, int]]:
    """The first and last variable of each stretch with large weights of one sign, heaviest first.

    `places` are where the variables stand in the whole spectrum, of which some may be left out.
    """
    strong = np.flatnonzero(np.abs(weights) >= _STRONG * np.abs(weights).max())
    turns = np.cumsum(np.diff(weights > 0, prepend=False))[strong]
    apart = np.diff(places[strong]) > max(1, _NEAR * np.ptp(places))
    runs = np.split(strong, np.flatnonzero(apart | (np.diff(turns) > 0)) + 1)
    runs.sort(key=lambda run: -np.square(weights[run]).sum())
    return [(int(run[0]), int(run[-1])) for run in runs]


def peaks(heights: Floats, near: float = _NEAR) -> Mask:
    """The variables that are the highest of their neighbourhood."""
    reach = max(1, int(near * len(heights)))
    around = np.lib.stride_tricks.sliding_window_view(np.pad(heights, reach), 2 * reach + 1)
    return np.asarray(around.argmax(axis=1) == reach)
