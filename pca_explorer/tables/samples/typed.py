"""A small table that was typed in, as a file like any other."""

import csv
import math
from collections.abc import Mapping, Sequence

import numpy as np

from pca_explorer.choices import ReadOptions, Source
from pca_explorer.notice import InputError, shorten
from pca_explorer.tables.writing.csv import csv_bytes

Cells = dict[str, list[str]]  # by column

NAME = "Typed table"
COLUMNS = ("x", "y", "z", "w")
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
        raise _too_little_typed()
    return Source(NAME, csv_bytes(columns)), [*used]


def cells_of(source: Source) -> Cells | None:
    """A typed table's cells again. None for a file that only shares its name."""
    try:
        rows = [*csv.DictReader(source.data.decode("utf-8-sig").splitlines(), restval="")]
    except (UnicodeError, csv.Error):
        return None
    if not rows or not all(row.keys() <= {*COLUMNS} for row in rows):
        return None
    return {name: [row.get(name, "").removesuffix(".0") for row in rows] for name in COLUMNS}


def _number(text: str, row: int, column: str) -> float:
    try:
        number = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise _bad_cell(row + 1, column, text)
    return number


def _bad_cell(row: int, column: str, text: str) -> InputError:
    fault = f"holds “{shorten(text)}”, which is not a number" if text else "is empty"
    return InputError(
        "bad-cell", f"Row {row} of column {column} {fault}. Type a number there, such as 4 or 2.5."
    )


def _too_little_typed() -> InputError:
    return InputError("too-little-typed", "Fill in at least two rows of at least two columns.")
