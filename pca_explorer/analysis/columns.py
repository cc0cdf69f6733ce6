"""The table's columns at a glance: their distributions and their gaps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Mask, largest, spread_out

_BARS = 12
_SAMPLE = 5000
_BANDS = 100


@dataclass(frozen=True)
class Column:
    name: str
    role: str
    gaps: int
    bars: list[int]  # a histogram, or the sizes of the largest groups, from a sample of the rows
    low: float | None = None
    high: float | None = None
    distinct: int | None = None


@dataclass(frozen=True, eq=False)
class GapMap:
    columns: list[str]
    first_rows: list[int]  # of each band of rows, counted from 1
    missing: Floats  # (columns, bands), the part of each band that is gaps


@cached()
def describe(result: Result, names: Sequence[str]) -> list[Column]:
    sample = spread_out(result.table.rows, _SAMPLE)
    return [_describe(result, name, sample) for name in names]


def _describe(result: Result, name: str, sample: np.ndarray) -> Column:
    role, gaps = result.labels.roles[name], int(np.count_nonzero(_gaps(result, name)))
    if text := result.table.texts.get(name):
        sizes = np.unique_counts(text.codes[sample][text.codes[sample] >= 0]).counts
        return Column(name, role, gaps, sizes[:_BARS].tolist(), distinct=len(text.values))
    values = result.table.column(name)
    if gaps == len(values):
        return Column(name, role, gaps, [])
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    known = values[sample][~np.isnan(values[sample])]
    places = (known / 2 - low / 2) / (high / 2 - low / 2 or 1.0) * (_BARS - 1e-9)
    return Column(
        name, role, gaps, np.bincount(places.astype(int), minlength=_BARS).tolist(), low, high
    )


def _gaps(result: Result, name: str) -> Mask:
    if name in result.table.texts:
        return result.table.texts[name].codes < 0
    return np.isnan(result.table.column(name))


@cached()
def gap_map(result: Result, most: int = 30) -> GapMap | None:
    """Where the gaps are, in the columns of numbers that have the most."""
    table, gaps = result.table, np.isnan(result.table.numbers)
    totals = np.count_nonzero(gaps, axis=0)
    chosen = np.sort(largest(totals, min(most, int(np.count_nonzero(totals)))))
    if not len(chosen):
        return None
    starts = np.unique(np.linspace(0, table.rows, _BANDS, endpoint=False).astype(int))
    sizes = np.diff(starts, append=table.rows)
    missing = [np.add.reduceat(gaps[:, i], starts, dtype=np.int32) / sizes for i in chosen]
    names = [table.number_names[index] for index in chosen]
    return GapMap(names, (starts + 1).tolist(), np.array(missing))
