"""Delimited text as a Grid: the layout is decided on the first rows, and the rest is left alone."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from pca_explorer import limits
from pca_explorer.choices import ReadOptions
from pca_explorer.notice import InputError, Notice, Remedy, count, listing, shorten
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import Kind, TopRows, pad, read_cells
from pca_explorer.tables.formats.body import Body
from pca_explorer.tables.formats.delimiter import (
    SPACES,
    between_decimal_commas,
    guess_delimiter,
    has_spaces_in_cells,
    rival_delimiters,
)
from pca_explorer.tables.formats.records import records, spaces_to_tabs, unify_line_ends
from pca_explorer.tables.grid import FEWEST_SAMPLE_ROWS, SAMPLE_CELLS, SAMPLE_ROWS, Grid
from pca_explorer.tables.guesses import names
from pca_explorer.tables.guesses.decimal_mark import Decimal, guess_decimal
from pca_explorer.tables.guesses.layout import Layout, find_layout, other_headers

EVERY_ROW = -1  # as the header row: guess no layout, and give all rows from the first, unnamed

_SAMPLE_BYTES = limits.MEGABYTE
_DECLARATION = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=([ -~\t])"?[,;\t]*\r?\n', re.IGNORECASE)
_BLANK = b" \t,;|\r\n"
_COMMENT = rb'"?(?:[#!%@]|//)(?![0-9,;\t|"]|N/A)[^\n]*\n'
_PREAMBLE = re.compile(rb"(?:[%b]*\n|%b)*+" % (_BLANK, _COMMENT))
_WRAPPED = re.compile(rb'(?m)^(?:\xef\xbb\xbf)?"((?:[^"\n]|"")*+)"\r?$')
_ATTRIBUTE = re.compile(rb"""(?im)^@attribute\s+(?:['"]([^'"\n]*)['"]|([^\s{]+))""")


def text_grid(data: bytes, options: ReadOptions) -> Grid:
    """A text file in UTF-8, whose delimiter may be unknown."""
    data = _name_attributes(_unwrap(unify_line_ends(data)))
    declared = _DECLARATION.match(data)
    start, _ = _preamble(data)
    head = _first_lines(data, start)
    delimiter = options.delimiter or (declared[1].decode() if declared else guess_delimiter(head))
    if delimiter == "," and not (options.delimiter or declared or options.first_guesses):
        delimiter = between_decimal_commas(head) or ","
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n\0':
        raise _bad_delimiter(delimiter)
    if delimiter == SPACES:
        data = spaces_to_tabs(data.removeprefix(codecs.BOM_UTF8), has_spaces_in_cells(head))
    grid = delimited_grid(data, "\t" if delimiter == SPACES else delimiter, options)
    notices = [] if options.delimiter or delimiter == "," else [_split_at(delimiter, head)]
    options = replace(grid.options, delimiter=delimiter)
    return replace(grid, options=options, notices=[*notices, *grid.notices])


def delimited_grid(
    data: bytes, delimiter: str, options: ReadOptions, decimal: Decimal | None = None
) -> Grid:
    every_row = options.header_row == EVERY_ROW
    head = _read_head(data, delimiter, 1 if every_row else options.header_row)
    text, width = pad(head.rows)
    decimal = decimal or guess_decimal(text, options.decimal, delimiter)
    sample = TopRows.of(read_cells(text, decimal.mark, options.missing_codes), width)
    if not sample.kinds.any():
        raise reading.empty_file()
    if every_row:
        body = Body(data, head.ends[0], 1, delimiter, width)
        places = reading.Places("file row", range(1, 1 + body.count_lines()))
        limits.CELLS.check(len(places.numbers) * width, "This table")
        return Grid([""] * width, sample, decimal, places, body.blocks, options)
    if width == 1 and not sample.numbers.any():
        raise _not_a_table(delimiter)

    chosen = options.header_row - 1 - head.skipped if options.header_row else None
    layout = find_layout(sample, chosen, options.header_row == 0, options.first_guesses)
    notices = _describe(layout, sample, head.skipped, options)
    unit_rows = 0
    if layout.header is not None and (options.keep_units or options.samples_in == "columns"):
        unit_rows = layout.first - layout.header - 1
        layout = replace(layout, first=layout.header + 1)
    if head.ends[layout.first] == len(data):
        raise reading.no_rows(head.skipped + (layout.header or 0) + 1)
    header, shifted = _header(head, sample, layout, options)

    if not header:
        raise _blank_header(head.skipped + (layout.header or 0) + 1)
    first_row = head.skipped + layout.first + 1
    body = Body(data, head.ends[layout.first], first_row, delimiter, len(header))
    places = reading.Places("file row", range(first_row, first_row + body.count_lines()))
    limits.CELLS.check(len(places.numbers) * len(header), "This table")
    header_row = 0 if layout.header is None else head.skipped + layout.header + 1
    top = sample.part(layout.first, len(header))
    return Grid(
        header,
        top if options.first_guesses else top.with_limits(),
        decimal,
        places,
        body.blocks,
        replace(options, header_row=header_row),
        [*notices, _short_header()] if shifted else notices,
        above=lambda: _rows_over(data, delimiter, header_row),
        unit_rows=unit_rows,
    )


def _rows_over(data: bytes, delimiter: str, header_row: int) -> list[list[str]]:
    """Each line by itself, since comments need not close their quotes."""
    lines = islice(io.BytesIO(data), max(0, header_row - 1 - SAMPLE_ROWS), max(0, header_row - 1))
    try:
        return [row for line in lines for row in records(io.BytesIO(line), delimiter)]
    except csv.Error:
        return []


def _unwrap(data: bytes) -> bytes:
    """A spreadsheet that opened the table as one column saves each line as one quoted cell."""
    lines = [line for line in _first_lines(data, 0).splitlines() if line.strip()]
    wrapped = (_WRAPPED.fullmatch(line) and re.search(rb"[,;\t]", line) for line in lines)
    if not (lines and all(wrapped)):
        return data
    return _WRAPPED.sub(lambda line: line[1].replace(b'""', b'"'), data)


def _name_attributes(data: bytes) -> bytes:
    """ARFF lists its columns above the table. Their names take the place of the "@data" line."""
    comments = data[: _preamble(data)[0]]
    names = [b'"%b"' % b"".join(name) for name in _ATTRIBUTE.findall(comments)]
    line = re.search(rb"(?ims)^@data\b.*", comments)
    if not (names and line):
        return data
    header = b",".join(names) + b"\n" * line[0].count(b"\n")
    return data[: line.start()] + header + data[line.end() :]


@dataclass(frozen=True)
class _Head:
    skipped: int  # rows above these
    rows: list[list[str]]
    ends: list[int]  # where each row starts, and where the last one ends


def _first_lines(data: bytes, start: int) -> bytes:
    stream = io.BytesIO(data[start : start + _SAMPLE_BYTES])
    lines = list(islice(stream, SAMPLE_ROWS))
    if stream.tell() == _SAMPLE_BYTES:  # the last line was cut, perhaps inside a character
        return b"".join(lines[:-1]) or lines[0].decode(errors="ignore").encode()
    return b"".join(lines)


def _preamble(data: bytes) -> tuple[int, int]:
    """Where the leading blank and comment lines end, and where the last comment starts."""
    declared = _DECLARATION.match(data)
    first = declared.end() if declared else len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8)
    preamble = _PREAMBLE.match(data, first)
    end = preamble.end() if preamble else first
    comments = data[first:end].rstrip(_BLANK)
    if comments and end == len(data):  # nothing but comments, so they are the table
        return first, first
    return end, first + comments.rfind(b"\n") + 1 if comments else end


def _read_head(data: bytes, delimiter: str, header_row: int | None) -> _Head:
    # The last comment is kept, since it may be the header: "# x y z".
    _, start = _preamble(data)
    skipped = data.count(b"\n", 0, start)
    stream = io.BytesIO(data)
    if header_row and header_row <= skipped:
        stream.seek(len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8))
        for _ in range(skipped := header_row - 1):
            stream.readline()
    else:
        stream.seek(start)
    reader = records(stream, delimiter)
    rows: list[list[str]] = []
    try:
        # The row above a chosen header stays in view, as it may complete the names.
        for _ in islice(reader, max(0, min((header_row or 0) - 2 - skipped, len(data)))):
            skipped += 1
        ends = [stream.tell()]
        width = cells = 0
        for row in islice(reader, SAMPLE_ROWS):
            rows.append(row)
            ends.append(stream.tell())
            width = max(width, len(row))
            cells += min(width, SAMPLE_CELLS // FEWEST_SAMPLE_ROWS)
            if cells >= SAMPLE_CELLS:
                break
    except csv.Error as error:
        raise reading.open_quote(skipped + len(rows) + 1) from error
    if header_row and header_row > skipped + len(rows):
        raise _no_such_row(header_row, skipped + len(rows))
    return _Head(skipped, rows, ends)


def _header(
    head: _Head, sample: TopRows, layout: Layout, options: ReadOptions
) -> tuple[list[str], bool]:
    """A name for each column, and whether the header had to move one column to the right."""
    data = sample.kinds[layout.first :]
    rows = [row for row, kinds in zip(head.rows[layout.first :], data, strict=True) if kinds.any()]
    lengths = Counter(map(len, rows))
    usual = max(lengths, key=lambda length: length * lengths[length], default=1)
    if layout.header is None:
        return [""] * usual, False

    header = names.combine(
        sample.row(layout.header),
        above=sample.row(layout.header - 1) if layout.header else None,
        below=sample.row(layout.header + 1) if layout.first > layout.header + 1 else None,
        first_guesses=options.first_guesses,
    )
    if layout.first > layout.header + 1 and not options.first_guesses:
        header = names.with_corner(header, sample.row(layout.first - 1), sample.row(layout.header))
    header[0] = re.sub(r"^#\s+(?!of\b)", "", header[0])
    length = len(head.rows[layout.header])
    used = np.flatnonzero(data[:, :usual].any(axis=0)).max(initial=0) + 1
    if used > length + 1:  # the body reports the first row that does not fit
        return header[:length], False
    if used == length + 1 and header[0] and _has_row_names(sample.part(layout.first, 1)):
        return ["", *header[:length]] + [""] * (usual - used), True
    return header[: max(length, usual)], False


def _has_row_names(column: TopRows) -> bool:
    filled = column.text.filter(column.kinds.ravel() != Kind.EMPTY)
    return bool(
        column.words.mean() > 0.5
        or (len(filled) > 5 and (np.diff(column.values.ravel()) > 0).all())
        or (filled.is_unique().all() and not (column.values % 1 > 0).any())
    )


def _describe(layout: Layout, sample: TopRows, skipped: int, options: ReadOptions) -> list[Notice]:
    notices = []
    top = layout.first if layout.header is None else layout.header
    doubted = (
        layout.header is None
        or not layout.sure
        or sample.numbers[top].sum() > sample.words[top].sum()
    )
    rivals: list[int] = []
    fuller = False
    if options.header_row is None and (doubted or top or not all(sample.row(top)[1:])):
        rivals, fuller = other_headers(sample, layout)
    offers = [_take_row(skipped + row + 1, sample.row(row)) for row in rivals]
    if skipped + top:
        lost_numbers = sample.numbers[:top].sum(axis=1).max(initial=0) > max(
            1, 0.7 * sample.numbers.sum(axis=1).max()
        )
        others = offers if lost_numbers and not (doubted or fuller) else []
        notices.append(_rows_above(skipped + top, bool(lost_numbers), others))
    if options.header_row is None:
        if layout.header is None:
            own = _take_row(skipped + top + 1, sample.row(top))
            notices.append(
                _no_header(skipped + top + 1, layout.sure and not offers, [*offers[:2], own])
            )
        elif doubted or fuller:
            sure = layout.sure and not fuller
            notices.append(_guessed_header(skipped + top + 1, sample.row(top), sure, offers))
    extra = [row for row in range(top + 1, layout.first) if sample.kinds[row].any()]
    if extra and options.samples_in != "columns":
        places = reading.Places("file row", range(skipped + 1, skipped + 1 + layout.first))
        cells = [cell for cell in sample.row(extra[0]) if cell]
        if options.keep_units:
            notices.append(reading.rows_kept("keep_units", places.of(extra)))
        else:
            notices.append(_extra_header_rows(places.of(extra), cells))
        if any(_names_classes(sample.row(row)) for row in extra):
            notices.append(reading.samples_may_be_in_columns(likely=True))
    return notices


def _names_classes(row: list[str]) -> bool:
    """Whether a row is like "Class, healthy, healthy, ill, ill", and so not one of units."""
    uses = Counter(cell for cell in row[1:] if cell)
    unit = re.compile(r"\w{1,3}|.*[/%°(\[²³].*")
    words = not all(map(unit.fullmatch, uses)) or re.search("(?i)class|group|label|type", row[0])
    return len(uses) > 1 and min(uses.values()) > 1 and bool(words)


def _blank_header(row: int) -> InputError:
    return InputError(
        "blank-header",
        f"Row {row} is empty, so it cannot hold the column names. Choose another header row.",
        Remedy("Find the names", {"header_row": None}),
    )


def _not_a_table(delimiter: str) -> InputError:
    return InputError(
        "not-a-table",
        "This does not look like a table: it is one column of text, with no numbers. "
        "Put each sample on a line of its own, with commas, semicolons or tabs between its values.",
        *reading.other_delimiters(delimiter),
    )


def _bad_delimiter(delimiter: str) -> InputError:
    return InputError(
        "bad-option",
        f"Cells cannot be split at {delimiter[:40]!r}. "
        "Choose one character, such as a comma, a semicolon or a tab.",
        Remedy("Guess the delimiter", {"delimiter": None}),
    )


def _no_such_row(row: int, rows: int) -> InputError:
    return InputError(
        "bad-option",
        f"Row {row} cannot be the header, because the file has only {count(rows, 'row')}.",
        Remedy("Guess the header row", {"header_row": None}),
    )


def _split_at(chosen: str, head: bytes) -> Notice:
    message = f"Cells were split at {reading.DELIMITERS.get(chosen, repr(chosen))}."
    rivals = rival_delimiters(head, chosen)
    remedies = [
        each for each in reading.other_delimiters(chosen) if each.changes["delimiter"] in rivals
    ]
    return Notice("delimiter", "routine", message, tuple(remedies))


def _take_row(row: int, cells: Sequence[str]) -> Remedy:
    named = [shorten(cell, 16) for cell in cells if cell]
    first = ", ".join(named[:3]) + "…" * (len(named) > 3)
    return Remedy(f"Take row {row} as the header (“{first}”)", {"header_row": row})


def _rows_above(rows: int, worrying: bool, others: Sequence[Remedy]) -> Notice:
    message = f"Left out {count(rows, 'row')} above the table"
    message += ", including numbers that may be data." if worrying else ": titles or comments."
    remedy = Remedy("Take row 1 as the header", {"header_row": 1})
    remedies = (
        others if any(each.changes == remedy.changes for each in others) else [remedy, *others]
    )
    return Notice("rows-above", reading.severity(worrying), message, tuple(remedies))


def _no_header(row: int, sure: bool, remedies: Sequence[Remedy]) -> Notice:
    message = f"Row {row} looks like data, not names, so the columns were numbered instead."
    return Notice("no-header", reading.severity(not sure), message, tuple(remedies))


def _guessed_header(row: int, cells: Sequence[str], sure: bool, others: Sequence[Remedy]) -> Notice:
    message = f"Row {row} was taken as the column names: {listing([c for c in cells if c])}."
    remedy = Remedy("It is data, not a header", {"header_row": 0})
    return Notice("header", reading.severity(not sure), message, (remedy, *others))


def _short_header() -> Notice:
    return Notice(
        "short-header",
        "routine",
        "The header is one cell short, so the first column was taken as the rows' names.",
    )


def _extra_header_rows(rows: str, cells: Sequence[str]) -> Notice:
    message = f"Left out {rows}, as units or descriptions under the names: {reading.quoted(cells)}."
    return Notice("extra-header", "routine", message, reading.keep_rows("keep_units"))
