"""What sets some picked rows apart from the others."""

from dataclasses import dataclass

import numpy as np

from pca_core.groups import contrast
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.portraits import Feature, categories, clearest_categories
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices, largest


@dataclass(frozen=True)
class Difference:
    variable: str
    selected: float  # the mean in original units, taken on the log scale where one is in use
    others: float
    deviations: float


@cached()
def differences(result: Result, points: Indices, most: int = 8) -> list[Difference]:
    """The variables in which these rows differ most from the rest."""
    if not 0 < len(points) < result.rows:
        return []
    found = contrast(result.data.values, result.model, points, result.data.filled)
    inside, outside = map(result.data.undo, (found.inside, found.outside))
    return [
        Difference(result.short_names([i])[0], inside[i], outside[i], found.difference[i])
        for i in largest(np.abs(found.difference[: result.data.numbers]), most)
        if found.difference[i]
    ]


@cached()
def common_categories(result: Result, points: Indices) -> list[Feature]:
    """Those that these rows have clearly more often than the rest: the clearest of each column."""
    if not 0 < len(points) < result.rows:
        return []
    codes = np.ones(result.rows, np.intp)
    codes[points] = 0
    return clearest_categories(categories(result, codes), 0)
