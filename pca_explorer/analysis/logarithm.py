"""The log transform, safe for zeros, and its way back to the original units."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_core.variables import skewness
from pca_explorer.analysis.arrays import Floats, Indices, Mask, spread_out
from pca_explorer.analysis.choices import Log

_STRONG_SKEW = 2.0
_SAMPLE_CELLS = 100_000


@dataclass(frozen=True)
class Logarithm:
    """log10(x + offset) for each variable that has an offset. NaN leaves a variable alone."""

    offsets: Floats

    @classmethod
    def of(cls, values: Floats, log: Log) -> Self:
        offsets = np.full(values.shape[1], np.nan)
        if log != "none":
            lowest = np.fmin.reduce(values, axis=0)
            chosen = (lowest >= 0) & (skewed(values) if log == "skewed" else True)
            # The smallest positive value is 1 for counts, and follows the unit for the rest.
            step = np.min(values, axis=0, where=values > 0, initial=np.inf)
            offsets[chosen] = np.where(lowest > 0, 0.0, step)[chosen]
        return cls(offsets)

    @property
    def applied(self) -> Mask:
        return ~np.isnan(self.offsets)

    def only(self, variables: Indices) -> Self:
        return type(self)(self.offsets[variables])

    def apply(self, values: Floats) -> Floats:
        """A value too low for a logarithm, which only a new row can have, becomes a gap."""
        if not self.applied.any():
            return values
        shifted = values + self.offsets
        logged = np.where(self.applied, np.nan, values)
        np.log10(shifted, out=logged, where=shifted > 0)
        return logged

    def undo(self, values: Floats) -> Floats:
        if not self.applied.any():
            return values
        powers = 10.0 ** np.minimum(np.where(self.applied, values, 0.0), 300)
        return np.where(self.applied, powers - self.offsets, values)


def skewed(values: Floats) -> Mask:
    """Variables with no negative value and a long tail to the right, judged on a sample."""
    sample = _sample(values)
    return np.asarray((skewness(sample) > _STRONG_SKEW) & (np.fmin.reduce(sample, axis=0) >= 0))


def evened_out(values: Floats) -> Mask:
    """The skewed variables that logarithms would cure: not yes-or-no, nor one wrong value."""
    sample = _sample(values)
    if not (chosen := skewed(sample)).any():
        return chosen
    tails = sample[:, chosen]
    after = skewness(Logarithm.of(tails, "all").apply(tails))
    tails[np.nanargmax(tails, axis=0), np.arange(tails.shape[1])] = np.nan
    chosen[chosen] = (np.abs(after) < _STRONG_SKEW) & (skewness(tails) > _STRONG_SKEW / 2)
    return chosen


def _sample(values: Floats) -> Floats:
    return values[spread_out(len(values), max(200, _SAMPLE_CELLS // values.shape[1]))]
