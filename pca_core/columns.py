"""Facts about single columns."""

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Rows, block_sum, row_blocks, spaced_sample
from pca_core.base import EPSILON, Floats, Mask, Reals, Scaling
from pca_core.checks import as_table, check_finite

# 0.1 + 0.2 beside 0.3 is rounding, not variation.
ROUNDING = 4 * EPSILON


def constant_columns(X: ArrayLike) -> Mask:
    """Which columns have values that agree within rounding.

    Parameters
    ----------
    X : (rows, variables) array_like
        NaN marks a gap.

    Returns
    -------
    (variables,) bool ndarray

    Examples
    --------
    >>> constant_columns([[0.3, 1], [0.1 + 0.2, 2]])
    array([ True, False])
    """
    table = as_table(X)
    check_finite(table, gaps=True)
    return find_constants(table)


def find_constants(X: Rows) -> Mask:
    """`constant_columns` without its checks, and so mostly without a pass over X."""
    if len(X) == 0:
        return np.ones(X.shape[1], dtype=np.bool_)
    # A few rows clear most columns; only the others are read to the end.
    low, high = _extremes(spaced_sample(X, 8))
    constant = _agree(low, high)
    if not constant.any():
        return constant
    for rows in row_blocks(X):
        block_low, block_high = _extremes(X[rows][:, constant])
        low[constant] = np.fmin(low[constant], block_low)
        high[constant] = np.fmax(high[constant], block_high)
        constant = _agree(low, high)
        if not constant.any():
            break
    return constant


def _extremes(X: Reals) -> tuple[Floats, Floats]:
    X = np.ascontiguousarray(X) if len(X) < 32 else X  # NumPy is slow down short columns
    return np.fmin.reduce(X).astype(np.float64), np.fmax.reduce(X).astype(np.float64)


def _agree(low: Floats, high: Floats) -> Mask:
    with np.errstate(invalid="ignore", over="ignore"):
        differ: Mask = (high > low) & (high - low >= ROUNDING * np.abs(low))
    return ~differ


def scale_for(variances: Floats, scaling: Scaling) -> Floats:
    """(variables,): what each centred variable is divided by; 1 for a constant."""
    power = {"standard": 0.5, "pareto": 0.25, "none": 0.0}[scaling]
    return np.where(variances > 0, variances, 1.0) ** power


def present_moments(X: Reals, highest: int) -> tuple[Floats, Floats, Floats]:
    """Of each column's cells that are not NaN: a centre, which is exact for a constant, their
    count, and (highest, variables) sums of their 1st, 2nd, ... powers about that centre."""
    centre = np.zeros(X.shape[1])
    if len(X) == 0:
        return centre, centre, np.zeros((highest, len(centre)))

    def powers(block: Floats) -> Floats:
        gaps = np.isnan(block)
        sums = np.empty((highest + 1, block.shape[1]))
        sums[0] = len(block)
        if gaps.any():
            sums[0] -= np.count_nonzero(gaps, axis=0)
            zero_gaps(block)
        for power in range(1, highest + 1):
            sums[power] = np.einsum(",".join(["ij"] * power) + "->j", *[block] * power)
        return sums

    with np.errstate(invalid="ignore", over="ignore"):
        centre = _typical_values(X)
        sums = block_sum(powers, X, centre)
    return centre, sums[0], sums[1:]


def zero_gaps(values: Floats) -> None:
    """Set NaN to 0 in place. fmax and fmin pass over NaN, and are far quicker than a mask."""
    negative = np.fmin(values, 0)
    np.fmax(values, 0, out=values)
    values += negative


def _typical_values(X: Reals) -> Floats:
    """(variables,): the middle of the range of a few of each column's values; 0 if it has none."""
    low, high = _extremes(spaced_sample(X, 8))
    unseen = np.isnan(low)
    if unseen.any():
        low[unseen], high[unseen] = _extremes(X[:, unseen])
    return np.nan_to_num(low + (high - low) / 2, posinf=0, neginf=0)
