"""Means, variances and covariances of complete data, in one pass that also checks it."""

import numpy as np

from pca_core._solver.blocks import Rows, block_sum, spaced_sample
from pca_core.base import DataError, Floats, Mask
from pca_core.checks import check_finite
from pca_core.columns import find_constants

SMALLEST_VARIANCE, LARGEST_VARIANCE = 1e-280, 1e280


class RangeError(DataError):
    """A variable's squares do not fit in a float."""


def product_rows(variables: int) -> int:
    """A block of fewer rows spends its time moving a square matrix, not multiplying by it."""
    return min(3 * variables, 2560)


def varying_columns(X: Rows) -> Mask:
    """(variables,): the columns that are not constant, of a table that can be analysed."""
    if len(X) < 2:
        raise DataError("At least two rows are needed.")
    varying = ~find_constants(X)
    if not varying.any():
        check_finite(X)
        raise DataError("No variable varies: every row is the same.")
    return varying


def covariance(X: Rows, varying: Mask) -> tuple[Floats, Floats]:
    """The means, (variables,), and the covariance, (variables, variables), 0 for a constant."""
    return _moments(X, varying, crossed=True)


def mean_and_variances(X: Rows, varying: Mask) -> tuple[Floats, Floats]:
    """Each (variables,); the variance of a constant is 0."""
    return _moments(X, varying, crossed=False)


def check_variances(X: Rows, variances: Floats, varying: Mask) -> None:
    """NaN and infinity always reach the variances, so the data needs no pass of its own."""
    sound = (variances < LARGEST_VARIANCE) & ((variances > SMALLEST_VARIANCE) | ~varying)
    if not sound.all():
        check_finite(X)
        raise RangeError(
            f"The values of variable {np.argmin(sound) + 1} are too large or too small to square."
        )


def _moments(X: Rows, varying: Mask, crossed: bool) -> tuple[Floats, Floats]:
    """Sums about a guess at the mean, corrected afterwards; a poor guess gets a second pass."""
    n, p = X.shape
    least = product_rows(p) if crossed else 64

    def sums_below_squares(block: Floats) -> Floats:
        # np.dot lets other threads run however small its result is; @ does not.
        both = np.empty((p + 1 if crossed else 2, p))
        if crossed:
            np.dot(block.T, block, out=both[:-1])
        else:
            np.einsum("ij,ij->j", block, block, out=both[0])
        np.dot(np.ones(len(block)), block, out=both[-1])
        return both

    with np.errstate(all="ignore"):
        sample = spaced_sample(X, 32)
        mean = np.where(varying, sample.sum(axis=0, dtype=np.float64) / len(sample), sample[0])
        for _ in range(2):
            both = block_sum(sums_below_squares, X, mean, least)
            miss = both[-1] / n
            mean = mean + miss
            spread = both[:-1] if crossed else both[0]
            spread -= (n * miss[:, None] if crossed else n * miss) * miss
            spread /= n - 1
            variances = spread.diagonal() if crossed else spread
            if not (varying & (miss * miss > variances)).any():
                break
    check_variances(X, variances, varying)
    if not varying.all():
        spread[~varying] = spread[..., ~varying] = 0
    return mean, spread
