"""Facts about single rows, in which NaN marks a gap."""

import numpy as np

from pca_core.base import Floats


def row_medians(X: Floats) -> Floats:
    """(rows,); NaN for an empty row. Several times quicker than `np.nanmedian`, and silent."""
    ordered = np.array(X, order="C")
    ordered.sort(axis=1)  # gaps come last
    present, rows = np.count_nonzero(~np.isnan(ordered), axis=1), np.arange(len(X))
    return np.asarray((ordered[rows, (present - 1) // 2] + ordered[rows, present // 2]) / 2)


def row_sums(X: Floats) -> Floats:
    """(rows,); NaN for a row that has nothing but gaps and zeros, so that it may divide."""
    sums = np.nansum(X, axis=1)
    return np.where(sums != 0, sums, np.nan)
