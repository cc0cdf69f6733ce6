"""A small table that was typed in, as a file like any other."""

import csv
import re
from collections.abc import Mapping, Sequence

import numpy as np

from pca_explorer.choices import ReadOptions, Source
from pca_explorer.notice import InputError, shorten
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.samples import written
from pca_explorer.tables.writing.csv import csv_bytes

Cells = dict[str, list[str]]  # by column

NAME = "Typed table"
COLUMNS = ("x", "y", "z", "w")
# The layout is known, so the reader has nothing to guess: a row of sums is still a row.
OPTIONS = ReadOptions(
    delimiter=",",
    decimal=".",
    header_row=1,
    samples_in="rows",
    spread=False,
    keep_units=True,
    keep_limits=True,
    keep_notes=True,
    keep_totals=True,
)


def typed_source(cells: Mapping[str, Sequence[str]]) -> tuple[Source, list[str]]:
    """The file and its columns' names. Rows and columns that are wholly empty are skipped."""
    used = {name: column for name, column in cells.items() if any(map(str.strip, column))}
    rows = [i for i, row in enumerate(zip(*used.values(), strict=True)) if "".join(row).strip()]
    comma = _has_decimal_comma(used)
    columns = [
        (name, np.array([_number(column[row].strip(), comma, row, name) for row in rows]))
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
    if not rows or len(rows[0]) > len(COLUMNS) or any(None in row for row in rows):
        return None
    spare = [name for name in (*COLUMNS[len(rows[0]) :], *COLUMNS) if name not in rows[0]]
    names = (
        COLUMNS
        if rows[0].keys() <= {*COLUMNS}
        else [*dict.fromkeys([*rows[0], *spare])][: len(COLUMNS)]
    )
    return {name: [row.get(name, "").removesuffix(".0") for row in rows] for name in names}


def renamed(cells: Cells, place: int, text: str) -> Cells:
    """A name is as the reader will give it back, and differs from the others."""
    names = [*cells]
    name = " ".join(text.encode(errors="replace").decode().split()).lstrip("=+-@ ")
    names[place] = unused(name or COLUMNS[place], names[:place] + names[place + 1 :])
    return dict(zip(names, cells.values(), strict=True))


def about_commas(cells: Cells) -> str:
    """How a cell was read that could be either of two numbers."""
    doubtful = (written.EITHER.search(text) for column in cells.values() for text in column)
    if not (found := next(filter(None, doubtful), None)):
        return ""
    whole, decimal = found[0].replace(",", ""), found[0].replace(",", ".")
    if _has_decimal_comma(cells):
        return f"Beside other decimal commas, {found[0]} is read as {decimal}, and not as {whole}."
    return f"{found[0]} is read as {whole}. Type {decimal} if you mean a decimal."


def _has_decimal_comma(cells: Mapping[str, Sequence[str]]) -> bool:
    certain = re.compile(r",(?!\d{3}(?!\d))|(?<!\d)(0|\d{4,}),")
    return any(certain.search(text) for column in cells.values() for text in column)


def _number(text: str, decimal_comma: bool, row: int, column: str) -> float:
    if (number := written.read(text, decimal_comma)) is None:
        raise _bad_cell(row + 1, column, text)
    return number.value


def _bad_cell(row: int, column: str, text: str) -> InputError:
    fault = f"holds “{shorten(text)}”, which is not a number" if text else "is empty"
    return InputError(
        "bad-cell", f"Row {row} of column {column} {fault}. Type a number there, such as 4 or 2.5."
    )


def _too_little_typed() -> InputError:
    return InputError("too-little-typed", "Fill in at least two rows of at least two columns.")
