"""Facts about single columns."""

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import EPSILON, Floats, Mask, Reals, Scaling, as_table, divide
from pca_core.blocks import Rows, row_blocks, spaced_sample

# 0.1 + 0.2 beside 0.3 is rounding, not variation.
ROUNDING = 4 * EPSILON


def constant_columns(X: ArrayLike) -> Mask:
    """(variables,): true where a column's values agree within rounding. NaN is passed over."""
    return find_constants(as_table(X))


def find_constants(X: Rows) -> Mask:
    if len(X) == 0:
        return np.ones(X.shape[1], dtype=np.bool_)
    low, high = _extremes(spaced_sample(X, 8))
    suspects = np.flatnonzero(_agree(low, high))
    for block in row_blocks(X, least=16_384):
        if suspects.size == 0:
            break
        block_low, block_high = _extremes(X[block][:, suspects])
        low[suspects] = np.fmin(low[suspects], block_low)
        high[suspects] = np.fmax(high[suspects], block_high)
        suspects = suspects[_agree(low[suspects], high[suspects])]
    constant = np.zeros(X.shape[1], dtype=np.bool_)
    constant[suspects] = True
    return constant


def _extremes(X: Reals) -> tuple[Floats, Floats]:
    return np.fmin.reduce(X).astype(np.float64), np.fmax.reduce(X).astype(np.float64)


def _agree(low: Floats, high: Floats) -> Mask:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.isnan(low) | (high - low < ROUNDING * np.abs(low)) | (high == low)


def scale_for(variances: Floats, scaling: Scaling) -> Floats:
    """(variables,): what each centred variable is divided by; 1 for a constant."""
    power = {"standard": 0.5, "pareto": 0.25, "none": 0.0}[scaling]
    return np.where(variances > 0, variances, 1.0) ** power


def present_means(X: Reals) -> tuple[Floats, Floats]:
    """Each column's mean over the cells that are not NaN (0 if there is none), and their count."""
    sums, counts = np.zeros((2, X.shape[1]))
    for block in row_blocks(X):
        present = ~np.isnan(X[block])
        sums += np.where(present, X[block], 0).sum(axis=0, dtype=np.float64)
        counts += present.sum(axis=0)
    return divide(sums, counts), counts


def centred_with_zeros(X: Reals, means: Floats) -> Floats:
    """X − means, with 0 in place of NaN."""
    centred: Floats = X - means
    return np.where(np.isnan(centred), 0.0, centred)
