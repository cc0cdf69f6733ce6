"""Rows that come in batches. Codes are ints from 0, and NaN marks a gap."""

import numpy as np

from pca_core.base import Floats, Indices, divide

INSEPARABLE = 0.9  # an overlap that leaves a few rows, perhaps mislabelled, to tell the two apart


def sums_by(values: Floats, codes: Indices, count: int) -> tuple[Floats, Floats]:
    """Each (count, variables): the sum of a code's measured cells, and how many those are."""
    from scipy.sparse import csc_array

    rows = len(codes)
    members = csc_array((np.ones(rows), codes, np.arange(rows + 1)), (count, rows))
    if (gaps := np.isnan(values)).any():
        return members @ np.where(gaps, 0.0, values), members @ (~gaps).astype(float)
    sizes = np.bincount(codes, minlength=count).astype(float)
    return members @ values, np.broadcast_to(sizes[:, None], (count, values.shape[1]))


def offsets(values: Floats, codes: Indices, count: int) -> Floats:
    """(count, variables): each batch's mean less the overall one; 0 where it has no value."""
    sums, sizes = sums_by(values, codes, count)
    overall = divide(sums.sum(axis=0), sizes.sum(axis=0))
    return divide(sums - sizes * overall, sizes)


def overlap(groups: Indices, batches: Indices) -> float:
    """How much of the grouping goes when the batches' means do, less what chance would take.

    This is Goodman and Kruskal's tau, adjusted as R² is. It is 1 when no batch holds two groups.
    Rows with a code of −1 do not count.
    """
    if not (known := (groups >= 0) & (batches >= 0)).any():
        return 0.0
    groups, batches = groups[known], batches[known]
    cells, counts = np.unique(batches * (groups.max() + 1) + groups, return_counts=True)
    sizes, rows = np.bincount(batches), len(groups)
    within = rows - (counts**2 / sizes[cells // (groups.max() + 1)]).sum()
    total = rows - (np.bincount(groups) ** 2).sum() / rows
    if len(cells) == np.count_nonzero(sizes):
        return float(total > 0)
    return float(max(0, 1 - within / (rows - np.count_nonzero(sizes)) / (total / (rows - 1))))


def lie_within(batches: Indices, groups: Indices) -> bool:
    """Whether all the rows of each batch are in one group."""
    one = np.empty(batches.max() + 1, groups.dtype)
    one[batches] = groups
    return bool((one[batches] == groups).all())
