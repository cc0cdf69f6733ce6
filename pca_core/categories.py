"""Columns of categories among the variables, each as one indicator a category (Pagès, 2014).

`owners` gives each variable the number of its column. A column's indicators stand side by side.
"""

import numpy as np

from pca_core.base import Floats, Indices, Reals, Scaling
from pca_core.columns import scale_for


def write_indicators(codes: Reals, out: Floats) -> None:
    """Into (rows, categories): 1 for each row's own, else 0. A code of -1 is a gap throughout."""
    np.equal(codes, np.arange(out.shape[1])[:, None], out=out.T)
    out[codes < 0] = np.nan


def indicator_scales(shares: Floats, rows: int) -> Floats:
    """Divided by these, c categories hold the variance of c − 1 standardized numbers."""
    return np.sqrt(shares * rows / (rows - 1))


def reweighted(drawn: Reals, variances: Floats, shares: Floats, scaling: Scaling) -> Floats:
    """Rows drawn from a weighted table, with the scales that they would get by themselves.

    `variances` are the whole table's, and `shares` those of the indicators, which come last.
    """
    rows, numbers = len(drawn), len(variances) - len(shares)
    own = drawn[:, :numbers].var(axis=0, ddof=1)
    own = np.where(own > 1e-12 * variances[:numbers], own, variances[:numbers])
    new_shares = shares + drawn[:, numbers:].mean(axis=0) * indicator_scales(shares, rows)
    factors = (
        scale_for(variances[:numbers] / own, scaling),
        np.sqrt(shares / np.maximum(new_shares, 1 / rows)),
    )
    return np.asarray(drawn * np.concatenate(factors))


def by_column(values: Reals, owners: Indices) -> Floats:
    """(variables, ...) summed over each column's indicators."""
    return np.add.reduceat(values, np.flatnonzero(np.diff(owners, prepend=-1)), axis=0, dtype=float)


def dimensions(owners: Indices) -> Indices:
    """(columns,): 1 for a number. Indicators add up to one, so span one less than their count."""
    return np.maximum(np.bincount(owners) - 1, 1)


def centres(scores: list[Floats], codes: Reals, count: int) -> tuple[Floats, Indices]:
    """(groups, components) mean scores, and each group's size. A code of -1 is in none."""
    shifted = codes.astype(np.intp) + 1
    sizes = np.bincount(shifted, minlength=count + 1)[1:]
    sums = [np.bincount(shifted, score, count + 1)[1:] for score in scores]
    return (np.array(sums) / np.maximum(sizes, 1)).T, sizes


def associations(correlations: Floats, shares: Floats, owners: Indices) -> Floats:
    """(columns, columns), from 0 to 1: the size of the correlation for two numbers, the
    correlation ratio for a number and categories, and Cramér's V for categories and categories.

    `shares` is each category's part of the rows, and 0 for a number.
    """
    squares = correlations**2 * np.outer(1 - shares, 1 - shares)
    summed, sides = by_column(by_column(squares, owners).T, owners), dimensions(owners)
    found: Floats = np.sqrt(np.minimum(summed / np.minimum.outer(sides, sides), 1))
    return found
