"""What the reader says about a file: its guesses, its repairs, and why it gave up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import TYPE_CHECKING, Literal

from pca_explorer.notices import InputError, Notice, Remedy, Severity, count, listing, shorten

if TYPE_CHECKING:  # the workbook process imports this module, and has no memory to spare for NumPy
    import numpy as np
    from numpy.typing import NDArray

    Positions = Sequence[int] | NDArray[np.intp]

Remark = Literal[
    "units", "doses", "strays", "codes", "numbers", "amounts", "dates", "constant", "unused"
]

TURN = "samples-in-columns"

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "utf-16-le": "UTF-16",
}
_ACCEPTED = "Save the table as CSV or as an Excel workbook, and use that file."


@dataclass(frozen=True)
class Places:
    """Where the user finds each row in the file. In a turned table, rows were columns."""

    noun: str
    numbers: range | NDArray[np.intp]

    def of(self, rows: Positions) -> str:
        """'row 7', or 'rows 7, 9 and 12 more'."""
        shown = [str(self.numbers[row]) for row in rows[:5]]
        return f"{self.noun}{'s' * (len(rows) > 1)} {listing(shown, total=len(rows))}"

    def title(self, row: int) -> str:
        return self.of([row]).capitalize()

    def only(self, rows: NDArray[np.intp]) -> Places:
        if isinstance(self.numbers, range):
            return Places(self.noun, self.numbers.start + rows)
        return Places(self.noun, self.numbers[rows])


@dataclass(frozen=True)
class Findings:
    """Cells of one kind: how many, in which columns, and the first few as (text, column, row)."""

    count: int
    columns: Sequence[str]
    first: Sequence[tuple[str, str, str]]

    def __str__(self) -> str:
        cells = [f"{_quote(text)} in {row} of {shorten(name)}" for text, name, row in self.first]
        return "; ".join(cells)


def _quote(text: str) -> str:
    return f"“{shorten(' '.join(text.split()))}”"


def _quoted(texts: Sequence[str], total: int | None = None) -> str:
    return listing([f"“{shorten(text, 38)}”" for text in texts[:5]], total=total or len(texts))


def _severity(needs_a_look: bool) -> Severity:
    return "warning" if needs_a_look else "routine"


def _as_variables(names: Sequence[str], label: str = "") -> Remedy:
    label = label or ("Use it as a variable" if len(names) == 1 else "Use them as variables")
    return Remedy(label, {"roles": dict.fromkeys(names, "variable")})


def _keep_rows(option: str) -> tuple[Remedy]:
    return (Remedy("Keep such rows as data", {option: True}),)


def _other_encodings(current: str = "") -> tuple[Remedy, ...]:
    return tuple(
        Remedy(f"Read as {name}", {"encoding": encoding})
        for encoding, name in _ENCODINGS.items()
        if encoding != current
    )


def _other_delimiters(current: str) -> tuple[Remedy, ...]:
    return tuple(
        Remedy(f"Split at {name}", {"delimiter": delimiter, "header_row": None})
        for delimiter, name in _DELIMITERS.items()
        if delimiter != current
    )


def _other_sheets(current: str | None, sheets: Sequence[str]) -> tuple[Remedy, ...]:
    others = [sheet for sheet in sheets if sheet != current][:4]
    return tuple(
        Remedy(f"Read {_quote(sheet)}", {"sheet": sheet, "header_row": None}) for sheet in others
    )


# Files that cannot be read


def empty_file() -> InputError:
    return InputError("empty-file", "This file is empty. Check that the table was saved into it.")


def blank_header(row: int) -> InputError:
    return InputError(
        "blank-header",
        f"Row {row} is empty, so it cannot hold the column names. Choose another header row.",
        Remedy("Find the names", {"header_row": None}),
    )


def no_rows(header_row: int) -> InputError:
    return InputError(
        "no-rows",
        f"There are column names in row {header_row}, but no data under them. "
        "Check that the whole table was saved, or choose another header row.",
        Remedy("Read it without a header", {"header_row": 0}),
    )


def not_a_table(delimiter: str) -> InputError:
    return InputError(
        "not-a-table",
        "This does not look like a table: it is one column of text, with no numbers. "
        "Put each sample on a line of its own, with commas, semicolons or tabs between its values.",
        *_other_delimiters(delimiter),
    )


def other_format(kind: str) -> InputError:
    advice = "Unpack it, and use the table inside." if "archive" in kind else _ACCEPTED
    return InputError("other-format", f"This file is {kind}, which cannot be read. {advice}")


def damaged(kind: str) -> InputError:
    return InputError(
        "damaged-file",
        f"This {kind} cannot be opened. It may be damaged or only partly copied. "
        "Save it again, or save the table as CSV.",
    )


def slow_workbook(seconds: float) -> InputError:
    return InputError(
        "slow-workbook",
        f"Reading this workbook was given up after {seconds:.0f} seconds. It may be very large, or "
        "the computer busy. Try again, or save the table as CSV, which is far quicker to read.",
    )


def locked_workbook() -> InputError:
    return InputError(
        "locked-workbook", "This workbook has a password. Save a copy without one, and use that."
    )


def out_of_memory() -> InputError:
    return InputError(
        "too-large", "There is not enough memory to read this file. Use fewer rows or columns."
    )


def unknown_encoding() -> InputError:
    return InputError(
        "unknown-encoding",
        "This file is not a table, or its text is in an encoding that was not recognized. "
        "Choose its encoding, or save it as “CSV UTF-8” or as an Excel workbook.",
        *_other_encodings(),
    )


def wrong_encoding(encoding: str, line: int) -> InputError:
    return InputError(
        "wrong-encoding",
        f"Line {line} is not text in the encoding {_quote(encoding)}. Choose another encoding.",
        Remedy("Guess the encoding", {"encoding": None}),
    )


def no_such_encoding(encoding: str) -> InputError:
    return InputError(
        "bad-option",
        f"There is no text encoding called {encoding[:40]!r}. Common ones are utf-8 and cp1252.",
        Remedy("Guess the encoding", {"encoding": None}),
    )


def bad_delimiter(delimiter: str) -> InputError:
    return InputError(
        "bad-option",
        f"Cells cannot be split at {delimiter[:40]!r}. "
        "Choose one character, such as a comma, a semicolon or a tab.",
        Remedy("Guess the delimiter", {"delimiter": None}),
    )


def bad_option(option: str, allowed: str) -> InputError:
    return InputError("bad-option", f"{option} must be {allowed}.")


def no_such_row(row: int, rows: int) -> InputError:
    return InputError(
        "bad-option",
        f"Row {row} cannot be the header, because the file has only {count(rows, 'row')}.",
        Remedy("Guess the header row", {"header_row": None}),
    )


def long_row(row: int, cells: int, width: int, delimiter: str) -> InputError:
    return InputError(
        "long-row",
        f"Row {row} has {count(cells, 'cell')}, but the table has {count(width, 'column')}, so "
        "its values cannot be matched to them. Look in that row for an extra separator, such as "
        "a comma inside a name or number. Remove it, or put double quotes around that cell.",
        *_other_delimiters(delimiter),
    )


def open_quote(row: int) -> InputError:
    return InputError(
        "open-quote",
        f'A cell in row {row} opens a double quote (") and does not close it, or is far too '
        "long, so the rows after it cannot be told apart. Remove or close that quote.",
    )


def no_such_sheet(sheet: str, sheets: Sequence[str]) -> InputError:
    message = f"This workbook has no sheet called {sheet[:40]!r}. It has {_quoted(sheets)}."
    return InputError("no-such-sheet", message, *_other_sheets(None, sheets))


def empty_sheet(sheet: str | None, sheets: Sequence[str]) -> InputError:
    if sheet is None:
        return empty_file()
    message = f"The sheet {_quote(sheet)} is empty. Choose the sheet that holds the table."
    return InputError("empty-file", message, *_other_sheets(sheet, sheets))


def sheet_too_large(sheet: str | None, sheets: Sequence[str]) -> InputError:
    return InputError(
        "too-large",
        f"{'A sheet' if sheet is None else f'The sheet {_quote(sheet)}'} spans too many cells to "
        "read. The usual cause is a stray cell far below or to the right of the table: Ctrl+End "
        "goes to it. Delete it, or copy the table into a new workbook.",
        *_other_sheets(sheet, sheets),
    )


def in_sheet(notice: Notice, sheet: str, sheets: Sequence[str]) -> InputError:
    """An error about a sheet's cells, with remedies that suit a workbook."""
    remedies = [remedy for remedy in notice.remedies if "delimiter" not in remedy.changes]
    message = f"Sheet {_quote(sheet)}: {notice.message}"
    return InputError(notice.code, message, *remedies, *_other_sheets(sheet, sheets))


def nothing_to_turn() -> InputError:
    return InputError(
        "nothing-to-turn",
        "No column holds numbers, so the samples cannot be in columns.",
        Remedy("Samples are in rows", {"samples_in": "rows"}),
    )


# The file and its layout


def encoding(name: str, garbled: bool) -> Notice:
    western = name == "cp1252"
    message = f"The text was read as {_ENCODINGS.get(name, name.upper())}."
    message += " If letters look wrong, choose another encoding." * western
    return Notice(
        "encoding",
        _severity(western and garbled),
        message,
        _other_encodings(name)[:4] if western else (),
    )


def delimiter(chosen: str) -> Notice:
    message = f"Cells were split at {_DELIMITERS.get(chosen, repr(chosen))}."
    return Notice("delimiter", "routine", message, _other_delimiters(chosen)[:1])


def sheet_chosen(sheet: str, sheets: Sequence[str], rivals: Sequence[str]) -> Notice:
    others = list(rivals) or [each for each in sheets if each != sheet]
    message = f"The sheet {_quote(sheet)} was read, as it holds the most numbers. "
    message += f"Not read: {_quoted(others)}."
    return Notice("sheet", _severity(bool(rivals)), message, _other_sheets(sheet, others))


def rows_above(rows: int, worrying: bool) -> Notice:
    message = f"Left out {count(rows, 'row')} above the table"
    message += ", including numbers that may be data." if worrying else ": titles or comments."
    remedy = Remedy("Take row 1 as the header", {"header_row": 1})
    return Notice("rows-above", _severity(worrying), message, (remedy,))


def no_header(row: int, sure: bool) -> Notice:
    message = f"Row {row} looks like data, not names, so the columns were numbered instead."
    remedy = Remedy(f"Take row {row} as the header", {"header_row": row})
    return Notice("no-header", _severity(not sure), message, (remedy,))


def guessed_header(row: int, cells: Sequence[str], sure: bool) -> Notice:
    message = f"Row {row} was taken as the column names: {listing([c for c in cells if c])}."
    remedy = Remedy("It is data, not a header", {"header_row": 0})
    return Notice("header", _severity(not sure), message, (remedy,))


def short_header() -> Notice:
    return Notice(
        "short-header",
        "routine",
        "The header is one cell short, so the first column was taken as the rows' names.",
    )


def extra_header_rows(rows: str, cells: Sequence[str]) -> Notice:
    message = f"Left out {rows}, as units or descriptions under the names: {_quoted(cells)}."
    return Notice("extra-header", "routine", message, _keep_rows("keep_units"))


def samples_may_be_in_columns(likely: bool) -> Notice:
    return Notice(
        TURN,
        _severity(likely),
        "Each row was taken as a sample, but it looks as if each column may be one.",
        (Remedy("Samples are in columns", {"samples_in": "columns"}),),
    )


def turned(samples: int, left_out: Sequence[str]) -> Notice:
    message = f"Each of {count(samples, 'column')} was taken as a sample, and each row as a column."
    if left_out:
        message += f" Left out, as columns without numbers: {listing(left_out)}."
    return Notice(
        "turned", "routine", message, (Remedy("Samples are in rows", {"samples_in": "rows"}),)
    )


def empty_rows(rows: str) -> Notice:
    return Notice("empty-rows", "routine", f"Left out {rows}, with no values.")


def note_rows(rows: str, example: str, inside: bool, many: bool) -> Notice:
    message = f"Left out {rows}, with text in place of data, such as {_quote(example)}."
    message += " If a second table starts among the data, move it to a file of its own." * inside
    return Notice("note-rows", _severity(inside or many), message, _keep_rows("keep_notes"))


def total_rows(rows: str, labels: Sequence[str]) -> Notice:
    named = [label for label in labels if label]
    message = f"Left out {rows}{f' ({listing(named)})' * bool(named)}, as a summary of the others."
    return Notice("total-rows", "warning", message, _keep_rows("keep_totals"))


def rows_kept(option: str, rows: str) -> Notice:
    like = {
        "keep_units": "units or descriptions",
        "keep_notes": "notes or headings",
        "keep_totals": "a summary of the others",
    }[option]
    return Notice(
        f"{option.removeprefix('keep_')}-kept",
        "warning",
        f"By choice, what looks like {like} in {rows} is kept as data.",
        (Remedy("Leave such rows out", {option: False}),),
    )


def possible_totals(rows: str) -> Notice:
    message = f"A name like “Total” or “Mean” stands in {rows}, which was kept as data. "
    return Notice("possible-totals", "warning", message + "Leave it out if it sums up other rows.")


def uneven_rows(rows: str) -> Notice:
    return Notice(
        "uneven-rows",
        "warning",
        f"There is not one cell for each column in {rows}, so the last columns were left as gaps. "
        "Values there may be in the wrong columns: check the file.",
    )


def blank_columns(number: int) -> Notice:
    message = f"Left out {count(number, 'column')} with no name and no values."
    return Notice("blank-columns", "routine", message)


def nested_columns(names: Sequence[str]) -> Notice:
    message = f"Left out, as their cells are not single numbers or text: {listing(names)}."
    return Notice("nested-columns", "warning", message)


def repeated_names(names: Sequence[str]) -> Notice:
    message = f"Repeated column names were numbered to tell them apart: {listing(names)}."
    return Notice("repeated-names", "routine", message)


def unnamed_columns(names: Sequence[str]) -> Notice:
    message = f"Columns without a name are called by their place: {listing(names)}."
    return Notice("unnamed-columns", "routine", message)


# Cells


def decimal_comma(surprising: bool) -> Notice:
    remedy = Remedy("The decimal mark is a point", {"decimal": "."})
    message = "A comma was read as the decimal mark: 1,5 is one and a half."
    return Notice("decimal-comma", _severity(surprising), message, (remedy,))


def decimal_in_doubt(cell: str, mark: str) -> Notice:
    sign = "comma" if "," in cell else "point"
    meanings = ["a decimal mark", "a thousands separator"]
    taken, other = meanings if mark in cell else meanings[::-1]
    return Notice(
        "decimal-in-doubt",
        "warning",
        f"Nothing in the file says whether the {sign} in {_quote(cell)} is {taken} or {other}. "
        f"It was read as {taken}.",
        (Remedy(f"It is {other}", {"decimal": "," if mark == "." else "."}),),
    )


def other_decimal_mark(cells: Findings) -> Notice:
    message = "Some numbers use the other decimal mark, and were read with it. Check them: "
    return Notice("mixed-decimal-marks", "warning", f"{message}{cells}.")


def dressed_numbers(cells: Findings) -> Notice:
    return Notice(
        "dressed-numbers",
        "routine",
        f"Numbers with symbols, separators or brackets were read as plain numbers in "
        f"{listing(cells.columns)}. For example: {cells}.",
    )


def mixed_symbols(names: Sequence[str]) -> Notice:
    return Notice(
        "mixed-units",
        "warning",
        f"Different currencies, or percentages and other numbers, are mixed in {listing(names)}. "
        "Each was read as written, so 50% is 50. Put them in one unit if they are not already.",
    )


def stray_words(cells: Findings) -> Notice:
    more = f"; and {cells.count - len(cells.first):,} more" * (cells.count > len(cells.first))
    message = f"Text among numbers was read as a gap in {count(cells.count, 'cell')}: "
    return Notice("stray-words", "warning", f"{message}{cells}{more}.")


def gap_spellings(spellings: Sequence[str]) -> Notice:
    message = f"In columns of numbers, these were read as gaps: {_quoted(spellings)}."
    return Notice("gap-spellings", "routine", message)


def infinite(cells: int, names: Sequence[str], first_row: str) -> Notice:
    message = f"Infinity was read as a gap in {count(cells, 'cell')} of {listing(names)}, "
    return Notice("infinity", "warning", f"{message}such as in {first_row}.")


def code_found(code: str, cells: int, names: Sequence[str]) -> Notice:
    return Notice(
        "missing-code-found",
        "warning",
        f"{code} was taken as a code for “missing”, and read as a gap in {count(cells, 'cell')} "
        f"of {listing(names)}.",
        (Remedy(f"Treat {code} as a number", {"kept_codes": {code: True}}),),
    )


def code_kept(code: str, names: Sequence[str]) -> Notice:
    return Notice(
        "missing-code-kept",
        "warning",
        f"By choice, {code} is a number in {listing(names)}, though it looks like a code for "
        "“missing”.",
        (Remedy(f"Treat {code} as missing", {"kept_codes": {code: False}}),),
    )


def likely_code(code: str, names: Sequence[str], accepted: Sequence[str], kept: bool) -> Notice:
    changes: dict[str, object] = {"code_columns": {code: (*accepted, *names)}}
    if kept:
        changes["kept_codes"] = {code: False}
    return Notice(
        "likely-missing-code",
        "warning",
        f"{code} lies apart from the other values in {listing(names)}. It was read as a number, "
        "but it may be a code for “missing”.",
        (Remedy(f"Treat {code} as missing there", changes),),
    )


def code_applied(
    code: str, value: str, cells: int, names: Sequence[str], codes: Sequence[str]
) -> Notice:
    """`code` is as the user typed it, and `value` as the reader would guess it."""
    others = tuple(each for each in codes if each != code)
    changes = {"missing_codes": others, "kept_codes": {value: True}}
    return Notice(
        "missing-code",
        "routine",
        f"{code} was read as a gap in {count(cells, 'cell')} of {listing(names)}.",
        (Remedy(f"Treat {code} as a number", changes),),
    )


def gap_lookalikes(values: Sequence[str], names: Sequence[str], codes: Sequence[str]) -> Notice:
    return Notice(
        "gap-lookalikes",
        "routine",
        f"In {listing(names)}, {_quoted(values)} was kept as a group, though it may mean a gap.",
        (Remedy("Treat it as missing", {"missing_codes": (*codes, *values)}),),
    )


def alike_spellings(alike: Mapping[str, Sequence[tuple[str, str]]], merged: bool) -> Notice:
    odd, usual = next(iter(alike.values()))[0]
    done = "were made one group" if merged else "are kept apart by choice"
    label = "Keep them apart" if merged else "Make them one group"
    return Notice(
        "merged-spellings" if merged else "spellings-kept",
        "routine",
        f"In {listing(list(alike))}, values that differ only by capitals, spaces or the like "
        f"{done}, such as {_quote(odd)} and {_quote(usual)}.",
        (Remedy(label, {"merge_spellings": not merged}),),
    )


# Roles


def not_measurements(reason: str, names: Sequence[str]) -> Notice:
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
    remedies = () if reason == "empty" else (_as_variables(names),)
    return Notice(f"{reason}-columns", "routine", f"{message}{listing(names)}.", remedies)


def text_columns(remark: Remark, names: Sequence[str]) -> Notice:
    message = {
        "units": "The unit after each number was dropped in",
        "doses": "Kept as groups, as a few amounts with a unit:",
        "strays": "Text among the numbers was read as gaps in",
        "codes": "Kept as text, because zeros, commas or many digits suggest codes:",
        "numbers": "Not analysed, because numbers are mixed with text, which would become gaps:",
        "amounts": "Not analysed, because the numbers need converting to one unit first:",
        "dates": "Ignored, as dates or times:",
        "constant": "Ignored, as the same text in every row:",
        "unused": "Ignored, as text that is mostly empty, very long, or of too many kinds:",
    }[remark]
    remedies = (_as_variables(names),) if remark in ("doses", "codes", "numbers") else ()
    severity = _severity(remark in ("numbers", "strays", "amounts"))
    return Notice(f"text-{remark}", severity, f"{message} {listing(names)}.", remedies)


def answer_scales(names: Sequence[str], steps: Mapping[str, float]) -> Notice:
    known = sorted((number, answer) for answer, number in steps.items() if not isnan(number))
    example = ", ".join(f"{shorten(answer)} = {number:g}" for number, answer in known)
    return Notice(
        "answer-scales",
        _severity(len(names) > 2),
        f"The answers in {listing(names)} are words, and were kept as groups. "
        f"They can be analysed as numbers: {example}.",
        (_as_variables(names, "Turn the answers into numbers"),),
    )


# Groups from a second table


def joined(names: Sequence[str], key: str, other_key: str) -> Notice:
    message = f"Added {listing(names)} from the second table, by matching its {_quote(other_key)}"
    return Notice("joined", "routine", f"{message} with {_quote(key)}.")


def unmatched_rows(labels: Sequence[str], total: int) -> Notice:
    message = f"The second table has nothing for {count(total, 'row')}, left without its groups: "
    return Notice("unmatched-rows", "warning", f"{message}{_quoted(labels, total)}.")


def spare_labels(labels: Sequence[str], total: int) -> Notice:
    message = f"The data have no row for {count(total, 'label')} of the second table: "
    return Notice("spare-labels", "routine", f"{message}{_quoted(labels, total)}.")


def repeated_labels(labels: Sequence[str], total: int, disagree: bool) -> Notice:
    message = f"The second table repeats {_quoted(labels, total)}"
    message += (
        ". Where the repeats disagree, a gap was left." if disagree else ", with equal values."
    )
    return Notice("repeated-labels", _severity(disagree), message)


def no_match(labels: Sequence[str], others: Sequence[str]) -> InputError:
    return InputError(
        "no-match",
        f"No label of the second table ({_quoted(others)}) matches a row of the data "
        f"({_quoted(labels)}). Rows are matched by label and never by position, so give both "
        "tables a column with the same name and the same labels.",
    )


def no_labels() -> InputError:
    return InputError(
        "no-match",
        "Rows are matched by label and never by position, and one of the tables has no labels. "
        "Give both a column that names each row.",
    )


def nothing_to_join(key: str) -> InputError:
    message = f"The second table has only its labels, {_quote(key)}. Add a column of groups to it."
    return InputError("nothing-to-join", message)
