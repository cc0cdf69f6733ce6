"""Which rows lie inside an outline drawn on a plot."""

from collections.abc import Sequence

import numpy as np

from pca_explorer.analysis.cloud import Space, within
from pca_explorer.analysis.grouping import grouping, is_continuous
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices


def rows_inside(
    result: Result, space: Space, polygon: Floats, hidden: Sequence[int] = ()
) -> Indices:
    """Every table row inside the polygon (corners, 2), drawn or not.

    `hidden` are the codes of colour groups that are switched off in the legend.
    """
    near = within(space.columns, np.array([polygon.min(axis=0), polygon.max(axis=0)]).T)
    if hidden and result.colour and not is_continuous(result, result.colour):
        near = near[~np.isin(grouping(result, result.colour).codes[near], hidden)]
    # Sorted by height, each edge only meets the rows in its own band.
    near = near[np.argsort(space.columns[1][near])]
    x, y = (column[near] for column in space.columns)
    inside = np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            band = slice(*np.searchsorted(y, sorted([y0, y1])))
            inside[band] ^= x[band] < x0 + (y[band] - y0) / (y1 - y0) * (x1 - x0)
    return result.data.rows[np.sort(near[inside])]
