"""How closely written numbers must agree for one to have been worked out from the others."""

import numpy as np

from pca_explorer.arrays import Floats

_FINEST = 6  # decimals; a workbook's own results have more, and agree to all of them


def last_digit(values: Floats) -> Floats:
    """What the last written digit of each value is worth: 0.01 for 3.25, and 1 for 300."""
    worth = np.full(values.shape, 10.0**-_FINEST)
    for decimals in range(_FINEST - 1, -1, -1):
        worth[np.abs(values - values.round(decimals)) < 1e-9] = 10.0**-decimals
    return np.asarray(np.maximum(worth, np.abs(values) * 1e-12))


def usual_digit(values: Floats) -> Floats:
    """(columns,): the last digit of most values. Zeros, which need no decimals, have no say."""
    written = np.isfinite(values) & (values != 0)
    worth = np.sort(np.where(written, last_digit(values), np.inf), axis=0)
    middle = worth[written.sum(axis=0) // 3, np.arange(values.shape[1])]
    return np.asarray(np.minimum(middle, 1))


def slack_of_sum(digit: Floats, terms: Floats | int) -> Floats:
    """A total is often worked out before its terms are rounded."""
    return np.asarray(digit * 0.51 * (1 + np.sqrt(terms)))
