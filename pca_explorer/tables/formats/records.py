"""Lines of UTF-8 text into rows of cells, forgivingly. Polars does the bulk; this does the rest."""

import csv
import io
import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from pca_explorer import limits

BLOCK_BYTES = 4 * limits.MEGABYTE

_LONE_RETURN = re.compile(rb"\r(?!\n)")


def unify_line_ends(data: bytes) -> bytes:
    if b"\r" in data and _LONE_RETURN.search(data):
        return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def records(stream: io.BytesIO, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    """Rows from the stream, which is left just after each one. May raise csv.Error."""
    most = limits.COLUMNS.value

    def lines() -> Iterator[str]:
        for line in stream:
            if len(line) > most:
                limits.COLUMNS.check(line.count(delimiter.encode()) + 1, "This table")
            yield line.decode()

    return csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict)


def occurrences(data: bytes, character: str, start: int = 0, end: int | None = None) -> int:
    """As bytes.count, but several times quicker."""
    array, step = np.frombuffer(data, np.uint8)[start:end], 2**18
    pieces = (array[at : at + step] for at in range(0, len(array), step))
    return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)


def cut(data: bytes, start: int, size: int) -> Iterator[tuple[int, int]]:
    """The ends of pieces of about `size` bytes, which stop at line ends outside quotes."""

    def line_end(position: int) -> int:
        return data.find(b"\n", position) + 1 or len(data)

    while start < len(data):
        end = line_end(start + size)
        quotes = occurrences(data, '"', start, end) if data.find(b'"', start, end) >= 0 else 0
        while quotes % 2 and (closing := data.find(b'"', end, start + 2 * size)) >= 0:
            end = line_end(closing)
            quotes += data.count(b'"', closing, end)
        yield start, end
        start = end


def spaces_to_tabs(data: bytes, spaces_in_cells: bool) -> bytes:
    """Columns aligned with spaces, as tab-separated text."""
    word = r"[^ \t\r]+"
    quoted = r'"[^"]*"(?:"[^"]*"|[^ \t\r])*'  # only a space ends it, so "a","b" is one cell
    cell = rf"{quoted}|(?:^# +)?{word}" + (f"(?: {word})*" if spaces_in_cells else "")

    def convert(piece: bytes) -> bytes:
        lines = pl.Series(piece.decode().split("\n"))
        return str(lines.str.extract_all(cell).list.join("\t").str.join("\n").item()).encode()

    return b"".join(convert(data[start:end]) for start, end in cut(data, 0, BLOCK_BYTES))
