"""Parts of a whole: centred log-ratios, with zeros replaced. NaN marks a gap, and stays one.

Aitchison (1983). Biometrika 70, 57–65.
Martín-Fernández, Barceló-Vidal and Pawlowsky-Glahn (2003). Mathematical Geology 35, 253–278.
"""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.base import Floats, Indices
from pca_core.rows import row_sums

OF_SMALLEST = 0.65  # what a zero becomes, as a part of the smallest share that was seen


@dataclass(frozen=True, eq=False)
class LogRatios:
    """In a row with gaps, the missing parts are taken to be as large as they usually are."""

    usual: Floats  # (parts,) shares
    floors: Floats  # (parts,) shares in place of zeros
    centre: Floats  # (parts,) log-ratios
    whole: float | None = None  # what `undo` makes each row add up to; None for no undoing

    def shares(self, X: Floats) -> Floats:
        return np.asarray(X * (~np.isnan(X) @ self.usual / row_sums(X))[:, None])

    def apply(self, X: Floats) -> Floats:
        shares = self.shares(X)
        zeros = shares == 0
        shares *= (1 - zeros @ self.floors)[:, None]
        logs = np.log(np.where(zeros, self.floors, shares))
        present = np.maximum(np.count_nonzero(~np.isnan(logs), axis=1), 1)
        return np.asarray(logs - (np.nansum(logs - self.centre, axis=1) / present)[:, None])

    def undo(self, values: Floats, parts: Indices) -> Floats:
        """Each part depends on all the others, so this is only exact for whole rows."""
        if self.whole is None:
            return values
        sizes = np.exp(np.clip(values, -600, 600))
        others = np.exp(np.delete(self.centre, parts)).sum()
        return np.asarray(self.whole * sizes / (sizes.sum(axis=-1, keepdims=True) + others))


def log_ratios(X: Floats, whole: float | None = None) -> LogRatios:
    """From (rows, parts) amounts, in which every part is above zero somewhere."""
    parts = X.shape[1]
    usual = np.nanmean(X / row_sums(X)[:, None], axis=0)
    found = LogRatios(usual / usual.sum(), np.zeros(parts), np.zeros(parts), whole)
    shares = found.shares(X)
    # A row whose total is far too large has tiny shares, but its amounts are as ever.
    amounts = X / np.nanmedian(row_sums(X))
    # With this ceiling, a row's replaced zeros always leave room for its other parts.
    smallest = np.min(np.fmax(shares, amounts), axis=0, where=shares > 0, initial=1 / parts)
    found = replace(found, floors=OF_SMALLEST * smallest)
    centre = np.nanmean(np.log(np.where(shares == 0, found.floors, shares)), axis=0)
    return replace(found, centre=centre - centre.mean())
