"""Which character separates the cells of a text file."""

import csv
import io
from collections import Counter
from dataclasses import dataclass

import polars as pl

from pca_explorer.tables.cells import Kind, read_cells
from pca_explorer.tables.records import records, spaces_to_tabs

DELIMITERS = ",;\t|"
SPACES = " "

_LINES = 24
_CELLS = 40  # of each line


@dataclass(frozen=True)
class _Trial:
    """How well one way of splitting explains the lines."""

    regularity: float = 0.0  # the share of rows with the usual number of cells
    numbers: float = 0.0  # the share of cells that come out as numbers

    @property
    def score(self) -> float:
        return self.regularity * (0.05 + self.numbers)


def guess_delimiter(head: bytes) -> str:
    """The delimiter that leaves regular rows of numbers. CleverCSV settles what they cannot."""
    lines = _typical_lines(head)
    trials = {each: _try(lines, each) for each in DELIMITERS}
    best = max(trials.values(), key=lambda trial: trial.score)
    if SPACES.encode() in lines or best.regularity < 1:
        spaced = max(_try_spaces(lines).values(), key=lambda trial: trial.score)
        tabs = trials["\t"]
        # Spaces also split at tabs, and find a number in a label such as "Plot 7".
        beats_tabs = not tabs.numbers or (spaced.regularity == 1 and tabs.regularity < 1)
        if spaced.numbers and spaced.score > best.score and beats_tabs:
            return SPACES
    tied = [each for each, trial in trials.items() if trial.score == best.score]
    if len(tied) == 1 or not best.score:
        return tied[0]

    from clevercsv import Detector

    sample = lines[:5000].replace(b"\0", b"").decode(errors="ignore")
    dialect = Detector().detect(sample, delimiters=tied)
    return str(dialect.delimiter) if dialect and dialect.delimiter in tied else tied[0]


def has_spaces_in_cells(head: bytes) -> bool:
    """Whether it takes two spaces to end a cell, as around "New York" in aligned columns."""
    trials = _try_spaces(_typical_lines(head))
    return trials[True].regularity > trials[False].regularity and trials[True].numbers > 0


def _typical_lines(head: bytes) -> bytes:
    """Lines from well inside the table, away from titles and, if possible, footnotes."""
    lines = [line for line in head.splitlines(keepends=True) if line.strip()]
    first = len(lines) // 2 if len(lines) > 2 * _LINES else max(0, len(lines) - _LINES)
    # Starting inside a quoted cell would turn every quote inside out.
    while first and sum(line.count(b'"') for line in lines[:first]) % 2:
        first -= 1
    return b"".join(lines[first : first + _LINES])


def _try_spaces(lines: bytes) -> dict[bool, _Trial]:
    return {inside: _try(spaces_to_tabs(lines, inside), "\t") for inside in (False, True)}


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
    return _Trial(widths[width] / len(rows), float(numbers))
