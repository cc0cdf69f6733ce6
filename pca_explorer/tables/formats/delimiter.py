"""Which character separates the cells of a text file."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, compress

import polars as pl

from pca_explorer.tables.cells import Kind, read_cells
from pca_explorer.tables.formats.records import records, spaces_to_tabs

DELIMITERS = ",;\t|"
SPACES = " "

_LINES = 24
_CELLS = 40  # of each line
_DECIMAL_COMMA = re.compile(rb" *[-+<>]?\d[\d.]*,\d+(?:[eE][-+]?\d+)? *%?")


@dataclass(frozen=True)
class _Trial:
    """How well one way of splitting explains the lines."""

    regularity: float = 0.0  # the share of rows with the usual number of cells
    numbers: float = 0.0  # the share of cells that come out as numbers
    leftovers: str = ""  # the other cells of the last such row

    @property
    def score(self) -> float:
        return self.regularity * (0.05 + self.numbers)


def guess_delimiter(head: bytes) -> str:
    """The delimiter that leaves regular rows of numbers."""
    lines = _typical_lines(head)
    trials = {each: _try(lines, each) for each in DELIMITERS}
    likeliest, best = max(trials.items(), key=lambda item: item[1].score)
    if SPACES.encode() in lines or best.regularity < 1:
        spaced = max(
            (_try(spaces_to_tabs(lines, inside), "\t") for inside in (False, True)),
            key=lambda trial: trial.score,
        )
        # Spaces find a number in any label such as "Plot 7", so they must explain more than that.
        if likeliest == "\t":
            explains_more = spaced.regularity == 1 > best.regularity
        else:
            unquoted = spaces_to_tabs(re.sub(rb'"[^"]*"', b"text", lines), False)
            explains_more = likeliest not in _try(unquoted, "\t").leftovers
        if spaced.numbers and spaced.score > best.score and (explains_more or not best.numbers):
            return SPACES
    # A comma turns up in names and numbers by accident, so it loses a tie.
    return max(reversed(DELIMITERS), key=lambda each: trials[each].score) if best.score else ","


def rival_delimiters(head: bytes, chosen: str) -> list[str]:
    """The others that would leave regular rows too, with a header to match."""
    lines, first = _typical_lines(head), head.partition(b"\n")[0]
    others = [each for each in DELIMITERS if each != chosen and each.encode() in first]
    return [each for each in others if _try(lines, each).regularity > 0.9]


def between_decimal_commas(head: bytes) -> str | None:
    """The delimiter, if the commas that seemed to be it are decimal marks.

    Splitting "35,5" finds one number more, which outweighs the tabs between columns of words.
    """
    lines = _typical_lines(head)
    for each in DELIMITERS.replace(",", ""):
        if not (regularity := _try(lines, each).regularity):
            continue
        rows = [line.split(each.encode()) for line in lines.splitlines() if b"," in line]
        marked = sum(len(row) > 1 and any(map(_DECIMAL_COMMA.fullmatch, row)) for row in rows)
        if 2 * marked > len(rows) and regularity >= _try(lines, ",").regularity:
            return each
    return None


def has_spaces_in_cells(head: bytes) -> bool:
    """Whether it takes two spaces to end a cell, as around "New York" in aligned columns."""
    lines = b"".join(head.splitlines(keepends=True)[: 4 * _LINES])

    def regular_lines(inside: bool) -> int:
        widths = Counter(line.count(b"\t") for line in spaces_to_tabs(lines, inside).splitlines())
        return max((uses for tabs, uses in widths.items() if tabs), default=0)

    return regular_lines(inside=True) > regular_lines(inside=False)


def _typical_lines(head: bytes) -> bytes:
    """Lines from well inside the table, away from titles and, if possible, footnotes."""
    lines = [line for line in head.splitlines(keepends=True) if line.strip()]
    first = len(lines) // 2 if len(lines) > 2 * _LINES else max(0, len(lines) - _LINES)
    # Starting inside a quoted cell would turn every quote inside out.
    quotes = list(accumulate((line.count(b'"') for line in lines[:first]), initial=0))
    while quotes[first] % 2:
        first -= 1
    return b"".join(lines[first : first + _LINES])


def _try(lines: bytes, delimiter: str) -> _Trial:
    if delimiter.encode() not in lines:
        return _Trial()
    try:
        rows = list(records(io.BytesIO(lines), delimiter))
    except csv.Error:
        return _Trial()
    # Rows without a digit are titles and notes, unless there are no others.
    rows = [row for row in rows if any(map(str.isdigit, "".join(row[:_CELLS])))] or rows
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return _Trial()
    width = max(widths, key=lambda each: each * widths[each])
    cells = [cell for row in rows if len(row) == width for cell in row[:_CELLS]]
    kinds = read_cells(pl.Series(cells, dtype=pl.String), ".").kinds
    numbers = (kinds >= Kind.PLAIN).sum() / max(1, (kinds >= Kind.WORD).sum())
    last = slice(-min(width, _CELLS), None)
    leftovers = "".join(compress(cells[last], kinds[last] == Kind.WORD))
    return _Trial(widths[width] / len(rows), float(numbers), leftovers)
