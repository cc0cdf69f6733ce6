"""What to say of the cells that were not plain numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from pca_explorer.arrays import Indices, Mask
from pca_explorer.notice import Notice, Remedy, count, listing, shorten
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import UNSTATED, Kind
from pca_explorer.tables.censored import TAKE_WORDS, limit_notices
from pca_explorer.tables.columns import Columns
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.table import Limits


def unread_cells(
    columns: Columns,
    kept: Mask,
    names: Mapping[int, str],
    infinite: Mapping[str, Indices],
) -> dict[str, Indices]:
    """The rows with a word or infinity in each numeric column."""
    found = dict(infinite)
    words = columns.words.filter(kept[columns.words["row"].to_numpy()])
    if len(words):
        table_row = np.cumsum(kept) - 1
        for column, rows in words.group_by("column").agg("row").sort("column").iter_rows():
            name = names[column]
            found[name] = np.union1d(table_row[rows], found.get(name, table_row[:0]))
    return found


def limit_cells(columns: Columns, kept: Mask, names: Mapping[int, str]) -> dict[str, Limits]:
    """The cells such as "<1.3" in each numeric column."""
    if not len(columns.limits):
        return {}
    limits = columns.limits.filter(kept[columns.limits["row"].to_numpy()]).sort("column", "row")
    table_row = np.cumsum(kept) - 1
    return {
        names[column]: Limits(table_row[cells["row"].to_numpy()], cells["text"])
        for (column,), cells in limits.partition_by("column", as_dict=True).items()
        if column in names
    }


def _about_limits(
    grid: Grid, columns: Columns, kept: Mask, names: Mapping[int, str]
) -> list[Notice]:
    limits = limit_cells(columns, kept, names)
    if not limits:
        return []
    places = {names[column]: place for place, column in enumerate(columns.numeric.tolist())}
    shares = {}
    for name, (rows, _) in limits.items():
        measured = np.count_nonzero(~np.isnan(np.delete(columns.numbers[:, places[name]], rows)))
        shares[name] = len(rows) / (len(rows) + int(measured))
    return limit_notices(pl.concat(each.written for each in limits.values()), shares, grid.options)


def cell_notices(
    grid: Grid, columns: Columns, kept: Mask, names: Mapping[int, str]
) -> list[Notice]:
    def cells(noted: pl.DataFrame) -> _Findings:
        noted = noted.filter(kept[noted["row"].to_numpy()], pl.col("column").is_in(list(names)))
        first = [
            (text, names[column], grid.places.sample(row))
            for row, column, _, text in noted.sort("row", "column").head(3).iter_rows()
        ]
        found_in = [names[column] for column in noted["column"].unique().sort()]
        return _Findings(len(noted), found_in, first)

    notices, decimal = [], grid.decimal
    if not decimal.sure and decimal.doubt:
        notices.append(_decimal_in_doubt(decimal.doubt, decimal.mark))
    elif decimal.mark == ",":
        notices.append(_decimal_comma(surprising=grid.options.delimiter == ","))
    low = not grid.options.word_limits and columns.words["text"].str.contains(UNSTATED).any()
    foreign = pl.col("kind") == Kind.FOREIGN.value
    kinds: list[tuple[pl.DataFrame, Callable[[_Findings], Notice]]] = [
        (columns.words, partial(_stray_words, low=low)),
        (columns.examples.filter(foreign), _other_decimal_mark),
        (columns.examples.filter(~foreign), _dressed_numbers),
    ]
    for noted, notice in kinds:
        if len(noted) and (findings := cells(noted)).count:
            notices.append(notice(findings))
    notices += _about_limits(grid, columns, kept, names)
    if mixed := [names[column] for column in columns.mixed_symbols() if column in names]:
        notices.append(_mixed_symbols(mixed))
    if columns.gaps:
        notices.append(_gap_spellings(sorted(columns.gaps)))
    return notices


@dataclass(frozen=True)
class _Findings:
    """Cells of one kind: how many, in which columns, and the first few as (text, column, row)."""

    count: int
    columns: Sequence[str]
    first: Sequence[tuple[str, str, str]]

    def __str__(self) -> str:
        cells = [
            f"{reading.quote(text)} in {row} of {shorten(name)}" for text, name, row in self.first
        ]
        return "; ".join(cells)


def _decimal_comma(surprising: bool) -> Notice:
    remedy = Remedy("The decimal mark is a point", {"decimal": "."})
    message = "A comma was read as the decimal mark: 1,5 is one and a half."
    return Notice("decimal-comma", reading.severity(surprising), message, (remedy,))


def _decimal_in_doubt(cell: str, mark: str) -> Notice:
    sign = "comma" if "," in cell else "point"
    meanings = ["a decimal mark", "a thousands separator"]
    taken, other = meanings if mark in cell else meanings[::-1]
    return Notice(
        "decimal-in-doubt",
        "warning",
        f"Nothing in the file says whether the {sign} in {reading.quote(cell)} is {taken} or "
        f"{other}. It was read as {taken}.",
        (Remedy(f"It is {other}", {"decimal": "," if mark == "." else "."}),),
    )


def _other_decimal_mark(cells: _Findings) -> Notice:
    message = "Some numbers use the other decimal mark, and were read with it. Check them: "
    return Notice("mixed-decimal-marks", "warning", f"{message}{cells}.")


def _dressed_numbers(cells: _Findings) -> Notice:
    return Notice(
        "dressed-numbers",
        "routine",
        f"Numbers with symbols, separators or brackets were read as plain numbers in "
        f"{listing(cells.columns)}. For example: {cells}.",
    )


def _mixed_symbols(names: Sequence[str]) -> Notice:
    return Notice(
        "mixed-units",
        "warning",
        f"Different currencies, or percentages and other numbers, are mixed in {listing(names)}. "
        "Each was read as written, so 50% is 50. Put them in one unit if they are not already.",
    )


def _stray_words(cells: _Findings, low: bool) -> Notice:
    unlisted = cells.count - len(cells.first)
    more = f"; and {unlisted:,} more" if unlisted > 0 else ""
    message = f"Text among numbers was read as a gap in {count(cells.count, 'cell')}: "
    message += f"{cells}{more}."
    if not low:
        return Notice("stray-words", "warning", message)
    message += " Where that means too little to detect, an estimate for the gap will be too high."
    return Notice("stray-words", "warning", message, (TAKE_WORDS,))


def _gap_spellings(spellings: Sequence[str]) -> Notice:
    message = f"In columns of numbers, these were read as gaps: {reading.quoted(spellings)}."
    return Notice("gap-spellings", "routine", message)
