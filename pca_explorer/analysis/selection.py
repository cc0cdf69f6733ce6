"""Rows picked with the lasso, and what sets them apart."""

from dataclasses import dataclass

import numpy as np

from pca_core.groups import contrast
from pca_explorer.analysis.arrays import Floats, Indices, largest
from pca_explorer.analysis.cloud import Space, within
from pca_explorer.analysis.result import Result


@dataclass(frozen=True)
class Difference:
    variable: str
    selected: float  # the mean in original units, taken on the log scale where one is in use
    others: float
    deviations: float


def rows_inside(result: Result, space: Space, polygon: Floats) -> Indices:
    """Every table row inside the polygon (corners, 2), drawn or not."""
    near = within(space.columns, np.array([polygon.min(axis=0), polygon.max(axis=0)]).T)
    # Sorted by height, each edge only meets the rows in its own band.
    near = near[np.argsort(space.columns[1][near])]
    x, y = (column[near] for column in space.columns)
    inside = np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            band = slice(*np.searchsorted(y, sorted([y0, y1])))
            inside[band] ^= x[band] < x0 + (y[band] - y0) / (y1 - y0) * (x1 - x0)
    return result.data.rows[np.sort(near[inside])]


def differences(result: Result, points: Indices, most: int = 8) -> list[Difference]:
    """The variables in which these rows differ most from the rest."""
    if not 0 < len(points) < result.rows:
        return []
    found = result.fitted.short_results.get(
        ("contrast", hash(points.tobytes())),
        lambda: contrast(result.data.values, result.model, points),
    )
    inside, outside = map(result.data.logarithm.undo, (found.inside, found.outside))
    return [
        Difference(result.variables[i], inside[i], outside[i], found.difference[i])
        for i in largest(np.abs(found.difference), most)
    ]
