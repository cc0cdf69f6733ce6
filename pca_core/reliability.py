"""How well the items of a scale agree: Cronbach's alpha."""

import numpy as np

from pca_core.base import Floats


@np.errstate(invalid="ignore", divide="ignore")
def alphas(covariances: Floats) -> tuple[float, Floats]:
    """Of all the items, and of the rest without each. NaN for fewer than two, or a constant sum."""
    count, own = len(covariances), covariances.diagonal()

    def alpha(items: int, parts: Floats, whole: Floats) -> Floats:
        found = np.float64(items) / (items - 1) * (1 - parts / whole)
        return np.where((whole > 1e-12 * parts) & (items > 1), found, np.nan)

    rest = covariances.sum() - 2 * covariances.sum(axis=0) + own
    return float(alpha(count, own.sum(), covariances.sum())), alpha(
        count - 1, own.sum() - own, rest
    )
