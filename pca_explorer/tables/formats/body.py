"""The rows of a text file, a block at a time.

Each block takes the quickest parser that accepts it, so an oddity far down the file slows only
its own block, and the numbers are never held twice.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl

from pca_explorer.notice import InputError, count
from pca_explorer.tables import notices
from pca_explorer.tables.formats.records import BLOCK_BYTES, cut, occurrences, records
from pca_explorer.tables.grid import Block, Shortcut

_BYTES_PER_COLUMN = 2000  # each block has a cost for every column, which wide files must spread
_BLOCKS_AHEAD = 4
_HIDDEN_POINT = "\x1f"
_REMARK = re.compile(r"[#*]\D|\w+: ")
_FIGURES = re.compile(r"\W*\d[\d\W]*")

Task = TypeVar("Task")
Done = TypeVar("Done")


def _lines(data: bytes, start: int) -> int:
    return occurrences(data, "\n", start) + (not data.endswith(b"\n"))


def _ahead(work: Callable[[Task], Done], tasks: Iterable[Task]) -> Iterator[Done]:
    """As map, but working on the next results while the caller uses this one."""
    with ThreadPoolExecutor(_BLOCKS_AHEAD) as pool:
        pending: deque[Future[Done]] = deque()
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > _BLOCKS_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@dataclass(frozen=True)
class Body:
    data: bytes
    start: int  # just after a line end, unless the file starts here
    first_row: int
    delimiter: str
    width: int

    def count_lines(self) -> int:
        return _lines(self.data, self.start)

    def blocks(self, shortcut: Shortcut) -> Iterator[Block]:
        row = self.first_row
        size = max(BLOCK_BYTES, self.width * _BYTES_PER_COLUMN)

        def parse(ends: tuple[int, int]) -> tuple[bytes, Block | None]:
            # An empty first line keeps Polars from taking text such as "x^2" for a compressed file.
            piece = b"\n" + memoryview(self.data)[slice(*ends)]
            return piece, self._parse_quickly(piece, shortcut)

        for piece, parsed in _ahead(parse, cut(self.data, self.start, size)):
            block = parsed or self._parse_forgivingly(piece, row)
            row += len(block.frame)
            yield block

    def _parse_quickly(self, piece: bytes, shortcut: Shortcut) -> Block | None:
        """Regular rows, each on its own line."""
        quoted = b'"' in piece
        if quoted and (occurrences(piece, '"') % 2 or f'{self.delimiter} "'.encode() in piece):
            return None
        for attempt in (shortcut, Shortcut(np.zeros(self.width, bool))):
            with suppress(pl.exceptions.PolarsError, pl.exceptions.PanicException):
                frame = self._polars(piece, attempt)
                if quoted and len(frame) != _lines(piece, 1):
                    return None
                # Polars fills out short rows without a word, and they end in a gap.
                may_be_short = frame.to_series(-1).has_nulls()
                return Block(frame, self._lengths(piece, len(frame)) if may_be_short else None)
        return None

    def _polars(self, piece: bytes, shortcut: Shortcut) -> pl.DataFrame:
        # Told of decimal commas, Polars still takes the point in "1.234" for a decimal mark.
        hide = shortcut.mark == "," and b"." in piece
        gap = shortcut.gap and (shortcut.gap.replace(".", _HIDDEN_POINT) if hide else shortcut.gap)
        plain = {str(column): each for column, each in enumerate(shortcut.plain.tolist())}
        number, text = pl.Float64(), pl.String()
        frame = pl.read_csv(
            piece.replace(b".", _HIDDEN_POINT.encode()) if hide else piece,
            has_header=False,
            skip_lines=1,
            separator=self.delimiter,
            schema={name: number if each else text for name, each in plain.items()},
            null_values={name: gap for name, each in plain.items() if each} if gap else None,
            decimal_comma=shortcut.mark == ",",
            missing_columns="insert",
        )
        if hide:
            return frame.with_columns(
                pl.col(text).str.replace_all(_HIDDEN_POINT, ".", literal=True)
            )
        return frame

    def _lengths(self, piece: bytes, rows: int) -> np.ndarray:
        array = np.frombuffer(piece, np.uint8)
        separates = array == ord(self.delimiter)
        if b'"' in piece:
            separates &= ~np.logical_xor.accumulate(array == ord('"'))
        starts = np.flatnonzero(array == ord("\n"))[:rows]
        return np.add.reduceat(separates, starts, dtype=np.intp) + 1

    def _parse_forgivingly(self, piece: bytes, first_row: int) -> Block:
        """Stray quotes, cells of several lines, and rows that are too long."""
        rows: list[list[str]] = []
        lengths = []
        stream = io.BytesIO(piece)
        start = stream.seek(1)
        try:
            for row in records(stream, self.delimiter):
                if self._swallowed_rows(piece[start : stream.tell()]):
                    raise csv.Error
                start = stream.tell()
                cells, length = self._fit(row, first_row + len(rows))
                rows.append(cells)
                lengths.append(length)
        except csv.Error as error:
            raise notices.open_quote(first_row + len(rows)) from error
        schema = {str(column): pl.String for column in range(self.width)}
        return Block(pl.DataFrame(rows, schema, orient="row"), np.array(lengths, np.intp))

    def _swallowed_rows(self, record: bytes) -> bool:
        """Whether a record of several lines comes from a stray quote, not from a long cell."""
        lines = record.splitlines()
        if len(lines) < 2:
            return False
        list(records(io.BytesIO(record), self.delimiter, strict=True))
        return all(line.count(self.delimiter.encode()) == self.width - 1 for line in lines)

    def _fit(self, row: list[str], number: int) -> tuple[list[str], int]:
        """The row with one cell for each column, and how many cells it really had."""
        if not "".join(row[self.width :]).strip():
            return row[: self.width] + [""] * (self.width - len(row)), min(len(row), self.width)
        filled = [cell for cell in row if cell.strip()]
        if self.delimiter == "\t" and len(filled) == self.width:  # tabs doubled to line things up
            return filled, self.width
        if _REMARK.match(row[0]) or not any(map(_FIGURES.fullmatch, row)):  # prose, with commas
            return [self.delimiter.join(row)] + [""] * (self.width - 1), len(row)
        raise _long_row(number, len(row), self.width, self.delimiter)


def _long_row(row: int, cells: int, width: int, delimiter: str) -> InputError:
    return InputError(
        "long-row",
        f"Row {row} has {count(cells, 'cell')}, but the table has {count(width, 'column')}, so "
        "its values cannot be matched to them. Look in that row for an extra separator, such as "
        "a comma inside a name or number. Remove it, or put double quotes around that cell.",
        *notices.other_delimiters(delimiter),
    )
