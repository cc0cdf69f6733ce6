"""From columns that have been read to the finished Table: names, roles and their notices."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from pca_explorer.arrays import Indices, Mask
from pca_explorer.choices import Role
from pca_explorer.notice import Notice, Remedy, count, listing, shorten
from pca_explorer.tables import gaps
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import Kind
from pca_explorer.tables.columns import Columns
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.codes import find_codes
from pca_explorer.tables.guesses.names import tell_apart, tidy
from pca_explorer.tables.guesses.orientation import suggest_turning
from pca_explorer.tables.guesses.roles import Reason, numeric_roles
from pca_explorer.tables.guesses.text_columns import type_texts, unread_rows
from pca_explorer.tables.table import Table
from pca_explorer.tables.texts import encode


def assemble(grid: Grid, columns: Columns, kept: Mask) -> Table:
    options, written = grid.options, [tidy(name) for name in grid.names]
    # Spreadsheets leave columns with neither name nor content around a table.
    blank = [
        place
        for place, column in enumerate(columns.numeric.tolist())
        if not written[column] and np.isnan(columns.numbers[:, place][kept]).all()
    ]
    columns.keep(kept, ~np.isin(np.arange(len(columns.numeric)), blank))
    numeric = columns.numeric.tolist()
    present = sorted([*numeric, *columns.texts])
    if not present:
        raise reading.empty_file()
    unique, notices = tell_apart(
        [written[column] for column in present],
        lambda place: grid.column_places.title(present[place]),
    )
    names = dict(zip(present, unique, strict=True))
    number_names = [names[column] for column in numeric]
    if blank:
        notices.append(_blank_columns(len(blank)))
    notices += _cell_notices(grid, columns, kept, names)

    places = grid.places if kept.all() else grid.places.only(np.flatnonzero(kept))
    span = gaps.extent(columns.numbers)
    more = gaps.blank_codes(
        columns.numbers, span, number_names, options.missing_codes, grid.decimal.mark
    )
    if infinite := gaps.blank_infinite(columns.numbers, span, number_names):
        first = places.of(next(iter(infinite.values()))[:1])
        more.append(_infinite(sum(map(len, infinite.values())), [*infinite], first))
    if more:
        span = gaps.extent(columns.numbers)
    notices += more
    guess_roles = partial(
        numeric_roles,
        columns.numbers,
        [written[column] for column in numeric],
        edges=(present[0] not in columns.texts, present[-1] not in columns.texts),
        transposed=options.samples_in == "columns",
    )
    guesses = guess_roles(filled=span.filled)
    # An identifier or a group called 999 is a name, not a gap.
    not_measured = [place for place, (_, reason) in guesses.items() if reason != "sparse"]
    measured = ~np.isin(np.arange(len(numeric)), not_measured)
    found = find_codes(columns.numbers, span.low, span.high, measured)
    code_columns, more = gaps.blank_found(columns.numbers, number_names, found, options)
    notices += more
    if code_columns:
        guesses = guess_roles(filled=gaps.extent(columns.numbers).filled)
    roles: dict[str, Role] = dict.fromkeys(unique, "variable")
    roles.update({number_names[place]: role for place, (role, _) in guesses.items()})
    notices += _role_notices({number_names[place]: guesses[place] for place in sorted(guesses)})

    texts = {names[at]: encode(cells, options.missing_codes) for at, cells in columns.texts.items()}
    texts, text_roles, more = type_texts(texts, options)
    roles.update(text_roles)
    notices += more

    if options.samples_in == "rows" and all(each.code != reading.TURN for each in grid.notices):
        chosen = np.delete(np.arange(len(numeric)), list(guesses))[:200]
        top = columns.numbers[:200, chosen]
        notices += suggest_turning(unique[0], [number_names[place] for place in chosen], top)
    return Table(
        roles,
        columns.numbers,
        tuple(number_names),
        texts,
        places.numbers,
        (*grid.notices, *notices),
        replace(options, code_columns={**options.code_columns, **code_columns}),
        grid.sheets,
        _unread(columns, kept, names, infinite)
        | {name: rows for name in texts if len(rows := unread_rows(texts[name], roles[name]))},
    )


def _unread(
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


def _cell_notices(
    grid: Grid, columns: Columns, kept: Mask, names: Mapping[int, str]
) -> list[Notice]:
    def cells(noted: pl.DataFrame) -> _Findings:
        noted = noted.filter(kept[noted["row"].to_numpy()], pl.col("column").is_in(list(names)))
        first = [
            (text, names[column], grid.places.of([row]))
            for row, column, _, text in noted.sort("row", "column").head(3).iter_rows()
        ]
        found_in = [names[column] for column in noted["column"].unique().sort()]
        return _Findings(len(noted), found_in, first)

    notices, decimal = [], grid.decimal
    if not decimal.sure and decimal.doubt:
        notices.append(_decimal_in_doubt(decimal.doubt, decimal.mark))
    elif decimal.mark == ",":
        notices.append(_decimal_comma(surprising=grid.options.delimiter == ","))
    foreign = pl.col("kind") == Kind.FOREIGN.value
    for noted, notice in (
        (columns.words, _stray_words),
        (columns.examples.filter(foreign), _other_decimal_mark),
        (columns.examples.filter(~foreign), _dressed_numbers),
    ):
        if len(noted) and (findings := cells(noted)).count:
            notices.append(notice(findings))
    if mixed := [names[column] for column in columns.mixed_symbols() if column in names]:
        notices.append(_mixed_symbols(mixed))
    if columns.gaps:
        notices.append(_gap_spellings(sorted(columns.gaps)))
    return notices


def _role_notices(guesses: Mapping[str, tuple[Role, Reason]]) -> list[Notice]:
    by_reason: dict[Reason, list[str]] = defaultdict(list)
    for name, (_, reason) in guesses.items():
        by_reason[reason].append(name)
    return [_not_measurements(reason, names) for reason, names in by_reason.items()]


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


def _blank_columns(number: int) -> Notice:
    message = f"Left out {count(number, 'column')} with no name and no values."
    return Notice("blank-columns", "routine", message)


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


def _stray_words(cells: _Findings) -> Notice:
    unlisted = cells.count - len(cells.first)
    more = f"; and {unlisted:,} more" if unlisted > 0 else ""
    message = f"Text among numbers was read as a gap in {count(cells.count, 'cell')}: "
    return Notice("stray-words", "warning", f"{message}{cells}{more}.")


def _gap_spellings(spellings: Sequence[str]) -> Notice:
    message = f"In columns of numbers, these were read as gaps: {reading.quoted(spellings)}."
    return Notice("gap-spellings", "routine", message)


def _infinite(cells: int, names: Sequence[str], first_row: str) -> Notice:
    message = f"Infinity was read as a gap in {count(cells, 'cell')} of {listing(names)}, "
    return Notice("infinity", "warning", f"{message}such as in {first_row}.")


def _not_measurements(reason: str, names: Sequence[str]) -> Notice:
    what = {
        "identifier": "an identifier",
        "counter": "a count of the rows",
        "date": "a date, a year or a time",
        "class": "codes for groups",
        "total": "a summary of the others",
        "survey": "a survey tool's record of the response",
        "sparse": "more than half empty",
        "empty": "empty",
    }[reason]
    verb = "is" if reason in ("sparse", "empty") else "looks like"
    message = f"Not analysed, because {'it' if len(names) == 1 else 'each'} {verb} {what}: "
    remedies = () if reason == "empty" else (reading.as_variables(names),)
    return Notice(f"{reason}-columns", "routine", f"{message}{listing(names)}.", remedies)
