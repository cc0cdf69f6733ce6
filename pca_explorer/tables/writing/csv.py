"""Columns to CSV bytes, with text that a spreadsheet will not run as a formula."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.table import Table, Text

Cells = Floats | Indices | Text
Column = tuple[str, Cells]


def csv_bytes(columns: Sequence[Column]) -> bytes:
    """UTF-8 with the mark that Excel needs to see accents. Gaps are empty cells."""
    names = _defused(pl.Series([name for name, _ in columns], dtype=pl.String))
    words, starts = pooled(cells for _, cells in columns)
    words = _defused(words)
    series = (
        words[places(cells, starts)] if isinstance(cells, Text) else _numbers(cells)
        for _, cells in columns
    )
    frame = pl.DataFrame(dict(zip(distinct(names), series, strict=True)))
    buffer = io.BytesIO()
    frame.write_csv(buffer, include_bom=True)
    return buffer.getvalue()


def distinct(names: Iterable[str]) -> list[str]:
    """Repeats get a number. The last keeps its name, so that PC1 is always the score."""
    taken: dict[str, None] = {}
    for name in reversed(list(names)):
        taken[unused(name, taken)] = None
    return list(reversed(taken))


def cells_of(table: Table, column: str, rows: Indices | slice) -> Cells:
    if text := table.texts.get(column):
        return replace(text, codes=text.codes[rows])
    return table.column(column)[rows]


def spread(cells: Cells, rows: Indices, total: int) -> Cells:
    """The cells of some rows as a whole column, with gaps in the others."""
    if isinstance(cells, Text):
        codes = np.full(total, -1, np.int32)
        codes[rows] = cells.codes
        return replace(cells, codes=codes)
    numbers = np.full(total, np.nan)
    numbers[rows] = cells
    return numbers


def text_cells(texts: Sequence[str]) -> Text:
    return Text(np.arange(len(texts), dtype=np.int32), texts)


def pooled(columns: Iterable[Cells]) -> tuple[pl.Series, dict[Text, int]]:
    """A gap and then the values of every column of text, and where each column's start.

    Each call into Polars has a fixed cost, which thousands of columns cannot afford one by one.
    """
    texts = [each for each in columns if isinstance(each, Text)]
    starts = accumulate((len(each.values) for each in texts), initial=1)
    words = pl.concat([pl.Series([None], dtype=pl.String), *(each.packed for each in texts)])
    return words.rechunk(), dict(zip(texts, starts, strict=False))


def places(text: Text, starts: Mapping[Text, int], rows: slice = slice(None)) -> Indices:
    """Of these rows' cells among the pooled values."""
    return np.where(text.codes[rows] < 0, 0, text.codes[rows] + np.intp(starts[text]))


def _numbers(cells: Floats | Indices) -> pl.Series:
    series = pl.Series(cells, nan_to_null=True)
    # A year or a row's number should not gain a ".0". The first cells settle most columns.
    return series.cast(pl.Int64) if _whole(cells[:20]) and _whole(cells) else series


def _whole(numbers: Floats | Indices) -> bool:
    return bool((((numbers == np.rint(numbers)) & (abs(numbers) < 1e15)) | np.isnan(numbers)).all())


def _defused(texts: pl.Series) -> pl.Series:
    number = texts.cast(pl.Float64, strict=False).is_finite().fill_null(False)
    return ("'" + texts).zip_with(texts.str.contains(r"^\s*[=+\-@]") & ~number, texts)
