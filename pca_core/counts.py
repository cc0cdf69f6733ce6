"""Sequencing counts: size factors, and a transform that evens out the variance.

Anders and Huber (2010). Genome Biology 11, R106. NaN marks a gap, and stays one.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices, Mask, divide
from pca_core.rows import row_medians

_FEWEST_COMMON = 10  # features that no sample lacks, for their median to mean something
_LOW_MEAN = 5  # below it, a feature says little about its dispersion
_TREND_FEATURES = 5000
_LEAST_DISPERSION = 1e-4


@dataclass(frozen=True, eq=False)
class Depths:
    """The typical sample, against which any sample's depth is measured."""

    common: Mask  # the features that are compared; none if totals are compared instead
    log_means: Floats  # of those
    means: Floats  # of all

    def factors(self, X: Floats) -> Floats:
        """(rows,): each one's size factor; NaN if it has no count above zero."""
        found = np.full(len(X), np.nan)
        if self.common.any():
            ratios = X[:, self.common] / np.exp(self.log_means)
            ratios[ratios == 0] = np.nan
            found = np.exp(row_medians(np.log(ratios, out=ratios)))
        if (unknown := np.isnan(found)).any():
            rows = X[unknown]
            found[unknown] = divide(np.nansum(rows, axis=1), ~np.isnan(rows) @ self.means)
        return np.where(found > 0, found, np.nan)


@dataclass(frozen=True, eq=False)
class Stabilizer:
    """For counts whose dispersion is a + b / mean. Large counts become their log2."""

    depths: Depths
    a: float
    b: float

    def apply(self, X: Floats) -> Floats:
        # log2((1 + b + 2aq + 2 sqrt(aq (1 + b + aq))) / 4a), in fewer passes
        values = X * (self.a / (1 + self.b) / self.depths.factors(X))[:, None]
        np.arcsinh(np.sqrt(values, out=values), out=values)
        values *= 2 / np.log(2)
        values += self._of_zero
        return values

    def undo(self, values: Floats, _: Indices) -> Floats:
        """Counts at the typical depth."""
        angles = np.clip((values - self._of_zero) * np.log(2) / 2, 0, 300)
        return np.asarray(np.sinh(angles) ** 2 * (1 + self.b) / self.a)

    @property
    def _of_zero(self) -> float:
        return float(np.log2((1 + self.b) / (4 * self.a)))


def stabilizer(X: Floats) -> Stabilizer:
    """From (samples, features) counts, in which every feature has a count above zero."""
    mean = np.nanmean if np.isnan(X.max()) else np.mean
    common = np.fmin.reduce(X) > 0
    if common.sum() < min(_FEWEST_COMMON, len(common)):
        common[:] = False
    depths = Depths(common, mean(np.log(X[:, common]), axis=0), mean(X, axis=0))
    factors = depths.factors(X)
    # Evenly by rank, so that the order of the features in the file does not matter.
    ranked = np.argsort(-depths.means, kind="stable")
    ranked = ranked[: max(np.count_nonzero(depths.means > _LOW_MEAN), 100)]
    counts = X[:, ranked[:: -(-len(ranked) // _TREND_FEATURES)]] / factors[:, None]
    means = np.nanmean(counts, axis=0)
    freedom = np.count_nonzero(~np.isnan(counts), axis=0) - 1.0
    spread = divide(np.nansum((counts / means - 1) ** 2, axis=0), freedom)
    return Stabilizer(depths, *_trend(means, spread - np.nanmean(1 / factors) / means))


def _trend(means: Floats, dispersions: Floats) -> tuple[float, float]:
    """a and b, by a gamma regression that sets aside the features far from it, as DESeq2's."""
    design, found = np.column_stack([np.ones(len(means)), 1 / means]), np.array([0.1, 1.0])
    for _ in range(30):
        expected = design @ found
        ratios = dispersions / expected
        near = (ratios > 1e-4) & (ratios < 15)
        found = np.linalg.lstsq(design[near] / expected[near, None], ratios[near], rcond=None)[0]
        found = np.maximum(found, [_LEAST_DISPERSION, 0])
    return float(found[0]), float(found[1])
