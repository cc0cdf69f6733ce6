"""A small table that was typed in, as a file like any other."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from pca_explorer.notices import lessons as notices
from pca_explorer.tables.table import ReadOptions, Source
from pca_explorer.tables.writing import csv_bytes

NAME = "Typed table"
# The layout is known, so the reader has nothing to guess: a row of sums is still a row.
OPTIONS = ReadOptions(
    delimiter=",", decimal=".", header_row=1, keep_units=True, keep_notes=True, keep_totals=True
)


def typed_source(cells: Mapping[str, Sequence[str]]) -> tuple[Source, list[str]]:
    """The file and its columns' names. Rows and columns that are wholly empty are skipped."""
    used = {name: column for name, column in cells.items() if any(map(str.strip, column))}
    rows = [i for i, row in enumerate(zip(*used.values(), strict=True)) if "".join(row).strip()]
    columns = [
        (name, np.array([_number(column[row].strip(), row, name) for row in rows]))
        for name, column in used.items()
    ]
    if len(used) < 2 or len(rows) < 2:
        raise notices.too_little_typed()
    return Source(NAME, csv_bytes(columns)), [*used]


def _number(text: str, row: int, column: str) -> float:
    try:
        number = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise notices.bad_cell(row + 1, column, text)
    return number
