"""Numbers that stand for a gap: infinity, the user's codes, and values that look like codes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_explorer.notices import Notice, reading
from pca_explorer.tables.cells import read_cells
from pca_explorer.tables.table import Mark

_NINES = [float("9" * digits + end) for digits in range(2, 10) for end in ("", ".9", ".99")]
_LOW_CODES = [-1, -7, -8, -9, -9.99, -77, -88, -98, -100, -200, -888, -998, -1000, -32768, -32767]
_LOW_CODES += [-nines for nines in _NINES]
_HIGH_CODES = [9, 77, 88, 97, 98, 777, 888, 998, 8888, 9998, 32767, 65535, *_NINES]
_MOST_CODES = 3


@dataclass(frozen=True)
class Extent:
    """For each column. NaN where a column is empty."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    filled: NDArray[np.intp]


def extent(numbers: NDArray[np.float64]) -> Extent:
    low, high = numbers.min(axis=0), numbers.max(axis=0)
    filled = np.full(len(low), len(numbers))
    for column in np.flatnonzero(np.isnan(low)):
        values = numbers[:, column]
        low[column], high[column] = np.fmin.reduce(values), np.fmax.reduce(values)
        filled[column] -= np.count_nonzero(np.isnan(values))
    return Extent(low, high, filled)


def blank_codes(
    numbers: NDArray[np.float64], span: Extent, names: list[str], codes: Sequence[str], mark: Mark
) -> list[Notice]:
    """Turn the user's codes into gaps, in place."""
    notices = []
    values = read_cells(pl.Series(codes, dtype=pl.String), mark).values if codes else np.empty(0)
    for code, value in zip(codes, values, strict=True):
        columns = np.flatnonzero((span.low <= value) & (value <= span.high))
        hits = {names[column]: _blank(numbers[:, column], [value]) for column in columns}
        if hit := [name for name, cells in hits.items() if cells]:
            notices.append(reading.code_applied(code, sum(hits.values()), hit, codes))
    return notices


def blank_infinite(
    numbers: NDArray[np.float64], span: Extent, names: list[str]
) -> dict[str, NDArray[np.intp]]:
    """Turn infinity into gaps, in place. Gives the rows that held it, by column."""
    found = {}
    for column in np.flatnonzero(np.isinf(span.low) | np.isinf(span.high)):
        if len(rows := np.flatnonzero(np.isinf(numbers[:, column]))):
            numbers[rows, column] = np.nan
            found[names[column]] = rows
    return found


def _blank(values: NDArray[np.float64], codes: Sequence[float]) -> int:
    found = np.isin(values, codes)
    values[found] = np.nan
    return int(np.count_nonzero(found))


def likely_codes(
    numbers: NDArray[np.float64], span: Extent, variables: NDArray[np.bool_]
) -> dict[float, list[int]]:
    """Usual codes for "missing" that lie far from the rest of a column, and those columns."""
    found: dict[float, list[int]] = {}
    for ends, codes in ((span.low, _LOW_CODES), (span.high, _HIGH_CODES)):
        for column in np.flatnonzero(variables & np.isin(ends, codes) & (span.low < span.high)):
            if _stands_apart(numbers[:, column], ends[column], codes):
                found.setdefault(float(ends[column]), []).append(int(column))
    return dict(sorted(found.items(), key=lambda item: -len(item[1]))[:_MOST_CODES])


def _stands_apart(values: NDArray[np.float64], code: float, codes: Sequence[float]) -> bool:
    # Surveys use neighbouring codes side by side: 98 for "refused" and 99 for "missing".
    twins = [each for each in codes if abs(each - code) <= 2 and abs(code) > 9] or [code]
    rest = values[~np.isnan(values) & ~np.isin(values, twins)]
    if len(rest) < 3:
        return False
    low, high = rest.min(), rest.max()
    distance = low - code if code < low else code - high
    if abs(code) == 9 or code == -1:  # ordinary values too, unless the others are a short scale
        scale = len(rest) >= 15 and low >= 0 and (rest == np.rint(rest)).all() and low < high
        return bool(scale and (2 <= high <= 7 if code > 0 else high >= 3))
    return bool(distance > high - low or (code < 0 <= low and len(rest) >= 10))
