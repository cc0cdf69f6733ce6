"""Columns to CSV bytes, with text that a spreadsheet will not run as a formula."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_explorer.tables.table import Text

Cells = NDArray[np.float64] | NDArray[np.intp] | Text


def csv_bytes(columns: Sequence[tuple[str, Cells]]) -> bytes:
    """UTF-8 with the mark that Excel needs to see accents. Gaps are empty cells."""
    names = _defused(pl.Series([name for name, _ in columns], dtype=pl.String))
    series = map(_series, (cells for _, cells in columns))
    frame = pl.DataFrame(dict(zip(distinct(names), series, strict=True)))
    buffer = io.BytesIO()
    frame.write_csv(buffer, include_bom=True)
    return buffer.getvalue()


def distinct(names: Iterable[str]) -> list[str]:
    """Repeats get a number. The last keeps its name, so that PC1 is always the score."""
    taken: dict[str, None] = {}
    for name in reversed(list(names)):
        unique, repeat = name, 1
        while unique in taken:
            repeat += 1
            unique = f"{name} ({repeat})"
        taken[unique] = None
    return list(reversed(taken))


def _series(cells: Cells) -> pl.Series:
    if not isinstance(cells, Text):
        return pl.Series(cells, nan_to_null=True)
    values = _defused(pl.Series(list(cells.values), dtype=pl.String))
    return values.extend_constant(None, 1).gather(cells.codes)


def _defused(texts: pl.Series) -> pl.Series:
    text = pl.col("text")
    formula = text.str.contains(r"^\s*[=+\-@]") & text.cast(pl.Float64, strict=False).is_null()
    return (
        texts.to_frame("text").select(pl.when(formula).then("'" + text).otherwise(text)).to_series()
    )
