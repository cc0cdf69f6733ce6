"""Too many rows to draw: count them all on a grid, and choose the ones that must stay visible."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pca_explorer.arrays import Floats, Indices, largest, spread_out
from pca_explorer.memo import Memo

_GRID = {2: (16, 8), 3: (8, 4)}  # by dimensions: regions along an axis, cells along a region
_SAMPLE = 400
_LONELY = 250
_EACH_GROUP = 12
_BLOCK = 32_768


@dataclass(frozen=True, eq=False)
class Density:
    bounds: Floats  # (dimensions, 2)
    counts: Floats  # (groups, cells along x, cells along y)
    means: Floats | None  # of the colouring values, in each cell
    pictures: Memo = field(default_factory=lambda: Memo(2), init=False, repr=False)


def thin(
    columns: Sequence[Floats], bounds: Floats, groups: Indices | None, values: Floats | None
) -> tuple[Indices, Density]:
    """A sample, the loneliest rows and some of every group; and the density of all rows."""
    regions, cells = _GRID[len(columns)]
    shape = (1 if groups is None else int(groups.max()) + 1, *[regions * cells] * len(columns))
    cell_of_row = _cells(columns, bounds, groups, regions * cells)
    counts = np.bincount(cell_of_row, minlength=np.prod(shape)).reshape(shape)

    a_row_in_cell = np.empty(counts.size, np.intp)
    a_row_in_cell[cell_of_row] = np.arange(len(cell_of_row))
    chosen = a_row_in_cell[_lonely_cells(counts, cells)]

    means = None
    if values is not None:
        known = ~np.isnan(values)
        totals = np.bincount(cell_of_row, np.where(known, values, 0.0), counts.size)
        sizes = counts.ravel() if known.all() else np.bincount(cell_of_row, known, counts.size)
        means = np.divide(totals, sizes, out=np.full(counts.size, np.nan), where=sizes > 0)
        means = means.reshape(shape[1:])
    drawn = np.union1d(chosen, spread_out(len(cell_of_row), _SAMPLE))
    return drawn, Density(bounds, counts.astype(float), means)


def _cells(columns: Sequence[Floats], bounds: Floats, groups: Indices | None, side: int) -> Indices:
    found = np.zeros(len(columns[0]), np.intp) if groups is None else groups.copy()
    for start in range(0, len(found), _BLOCK):  # a block's temporaries stay in the cache
        block = found[start : start + _BLOCK]
        for column, (low, high) in zip(columns, bounds, strict=True):
            position = column[start : start + _BLOCK] - low
            position *= side * (1 - 1e-9) / (high - low or 1.0)
            block *= side
            block += position.astype(np.intp)
    return found


def _lonely_cells(counts: Indices, cells: int) -> Indices:
    """Occupied cells whose surrounding region holds the fewest rows of their own group."""
    occupied = np.flatnonzero(counts)
    group, *places = np.unravel_index(occupied, counts.shape)
    region = np.ravel_multi_index((group, *(place // cells for place in places)), counts.shape)
    loneliness = -np.bincount(region, counts.ravel()[occupied])[region]
    chosen = [occupied[largest(loneliness, _LONELY)]]
    for of_group in np.split(occupied, np.flatnonzero(np.diff(group)) + 1):
        chosen.append(of_group[spread_out(len(of_group), _EACH_GROUP)])
    return np.concatenate(chosen)


def peaks(values: Floats, most: int) -> Indices:
    """The ends of a series, and each stretch's lowest and highest, so that no spike is lost."""
    if len(values) <= most:
        return np.arange(len(values))
    width = -(-2 * len(values) // most)
    stretches = np.pad(values, (0, -len(values) % width), "edge").reshape(-1, width)
    starts = width * np.arange(len(stretches))
    found = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)]
    return np.unique(np.concatenate([*found, [0, len(values) - 1]]))
