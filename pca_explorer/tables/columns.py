"""Sort a Grid's columns into numbers and text, and read every row of them."""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import Mark
from pca_explorer.tables.amounts import AMOUNT, DURATION
from pca_explorer.tables.cells import (
    PERCENT,
    UNSTATED,
    Cells,
    Kind,
    TopRows,
    mostly_numbers,
    read_cells,
    stack,
)
from pca_explorer.tables.censored import BELOW, counted, reads_limits, with_limits
from pca_explorer.tables.grid import Grid, Shortcut
from pca_explorer.tables.guesses.suspects import on_scale

# What a float would spoil: leading zeros, a survey's list of choices, and too many digits.
_SURE_CODE = r"^(?:0[0-9]+|[0-9]{1,2}(?:,[0-9]{1,2}){2,})$"
_VERY_LONG = r"^[0-9]{16,}$"
CODE = f"{_SURE_CODE}|{_VERY_LONG}"

# "7 - very much" among the plain numbers 2 to 6.
_LABELLED = r"^\(?[0-9]{1,2}(?:\)|\s?[-–=:.]|\s)\s*\(?\pL['’ ]?\pL|^\pL.*\([0-9]{1,2}\)$"

_NOTED = {"row": pl.Int64, "column": pl.Int64, "kind": pl.Int8, "text": pl.String}
_CELLS_AT_ONCE = 1_000_000


def numeric_columns(sample: TopRows) -> Mask:
    """Which columns hold numbers. One that is empty so far counts as such, until it has words."""
    per_row = sample.numbers.sum(axis=1)
    # Rows without numbers are notes or headings, and say nothing about a column that has some.
    rows = per_row > 0 if per_row.max(initial=0) > 1 else np.ones(len(per_row), bool)
    numbers, words = sample.numbers.sum(axis=0), sample.words[rows].sum(axis=0)
    numeric = mostly_numbers(numbers, words) & ((numbers > 0) | ~sample.words.any(axis=0))
    digits = sample.matches(r"^[0-9]+(?:,[0-9]{1,2})*$").sum(axis=0) >= numbers
    if not (digits & (numbers > 0)).any():
        return np.asarray(numeric)
    codes = sample.matches(_SURE_CODE).any(axis=0) | (
        sample.matches(_VERY_LONG).sum(axis=0) > numbers / 2
    )
    return np.asarray(numeric & ~(digits & codes))


@dataclass
class Columns:
    """Every cell of a Grid. Columns are known by their position in it."""

    numeric: Indices  # the columns of `numbers`
    numbers: Floats
    texts: dict[int, pl.Series]
    lengths: Indices | None = None  # how many cells each row had, if some were short
    words: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_NOTED))
    limits: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_NOTED))
    # For each column and each Kind of number that is not plain, its first such cell.
    examples: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_NOTED))
    symbols: dict[int, set[int]] = field(default_factory=dict)
    gaps: set[str] = field(default_factory=set)  # the spellings met

    def mixed_symbols(self) -> list[int]:
        """Columns with two currencies, or with percentages beside other numbers."""
        return [
            column
            for column, symbols in sorted(self.symbols.items())
            if len(symbols - {0}) > 1 or symbols == {0, PERCENT}
        ]

    def keep(self, rows: Mask, numeric: Mask) -> None:
        """Drop the other rows and numeric columns, within the memory already held."""
        memory = self.numbers.base if self.numbers.base is not None else self.numbers
        count, whole = int(rows.sum()), bool(rows.all())
        if not (whole and numeric.all() and self.numbers.flags.f_contiguous):
            flat = memory.reshape(-1, order="F")
            for place, column in enumerate(np.flatnonzero(numeric)):
                flat[place * count : (place + 1) * count] = self.numbers[:, column][rows]
            self.numeric = self.numeric[numeric]
            self.numbers = flat[: count * len(self.numeric)].reshape(len(self.numeric), count).T
        if not whole:
            self.texts = {column: text.filter(rows) for column, text in self.texts.items()}


def read_columns(grid: Grid, numeric: Mask, mark: Mark) -> Columns:
    most_rows, at = len(grid.places.numbers), np.flatnonzero(numeric)
    columns = Columns(at, np.empty((most_rows, len(at)), order="F"), {})
    shortcut = _shortcut(grid, numeric, mark)
    columns.gaps.update(filter(None, [shortcut.gap]))
    text_at = np.flatnonzero(~numeric).tolist()
    pieces, row, options = [], 0, replace(grid.options, decimal=mark)
    for block in grid.each_block(shortcut):
        rows, unread = slice(row, row + block.height), block.is_text()[at]
        if not unread.all():
            parsed = ~unread if unread.any() else slice(None)  # a slice is twice as quick
            columns.numbers[rows, parsed] = block.numbers(at[parsed])
        for places in _batches(unread, block.height):
            cells = read_cells(
                stack(block.columns(at[places].tolist())), mark, options.missing_codes
            )
            cells = with_limits(cells, options) if reads_limits(options) else cells
            columns.numbers[rows, places] = _values(cells, len(places)).T
            _note(columns, cells, at[places], row)
            grid.report(row + block.height * places[-1] / len(at))
        if block.lengths is not None:
            if columns.lengths is None:
                columns.lengths = np.full(most_rows, len(numeric))
            columns.lengths[rows] = block.lengths
        if text_at:
            pieces.append(block.columns(text_at).cast(pl.String))
        row = rows.stop
    columns.numbers = columns.numbers[:row]
    if columns.lengths is not None:
        columns.lengths = columns.lengths[:row]
    if pieces:
        columns.texts = dict(zip(text_at, pl.concat(pieces).get_columns(), strict=True))
    if len(columns.limits):
        _bands_as_words(columns)
    if options.word_limits:
        _words_as_limits(columns, options.censored)
    return columns


def _bands_as_words(columns: Columns) -> None:
    """With no measurement among them, "<30", ">30" and "never" are the names of groups."""
    below = pl.col("text").str.contains(BELOW)
    found = columns.limits.group_by("column").agg("row", both=below.any() & ~below.all())
    bands = []
    for column, rows, both in found.iter_rows():
        numbers = columns.numbers[:, np.searchsorted(columns.numeric, column)]
        if not np.isnan(np.delete(numbers, rows)).all():
            continue
        named = columns.words.filter(column=column)["text"].is_duplicated().any()
        if both or named or len(numbers) - len(rows) > max(2, len(rows) / 5):
            numbers[:] = np.nan
            bands.append(column)
    chosen = pl.col("column").is_in(bands)
    columns.words.vstack(columns.limits.filter(chosen), in_place=True)
    columns.limits = columns.limits.filter(~chosen)


def _words_as_limits(columns: Columns, rule: str) -> None:
    """A limit that is not stated can be no higher than the least value that was measured."""
    unstated, done = pl.col("text").str.contains(UNSTATED), []
    for column, rows in columns.words.filter(unstated).group_by("column").agg("row").iter_rows():
        numbers = columns.numbers[:, np.searchsorted(columns.numeric, column)]
        measured = np.delete(numbers, columns.limits.filter(column=column)["row"].to_numpy())
        if len(positive := measured[measured > 0]):
            numbers[rows] = counted(positive.min(keepdims=True), np.ones(1, bool), rule)
            done.append(column)
    chosen = unstated & pl.col("column").is_in(done)
    columns.limits.vstack(columns.words.filter(chosen), in_place=True)
    columns.words = columns.words.filter(~chosen)


def needing_conversion(columns: Columns, kept: Mask) -> Indices:
    """Columns of numbers whose words are numbers too, such as "1.2K" or "1:02.4" after 58.3."""
    words = columns.words.filter(kept[columns.words["row"].to_numpy()])
    if not len(words):
        return np.empty(0, np.intp)
    fits = pl.col("text").str.contains(f"{AMOUNT}|{DURATION}")
    labelled = pl.col("text").str.contains(_LABELLED).all() & (pl.col("text").n_unique() <= 3)
    found = words.group_by("column").agg(fits=(fits.sum() > 1) & (fits.mean() > 0.5), ends=labelled)
    ends = found.filter("ends")["column"].to_numpy()
    # Among such labels, "(5)" is no accountant's minus five.
    rated = on_scale(np.abs(columns.numbers[:, np.searchsorted(columns.numeric, ends)]))
    return np.union1d(found.filter("fits")["column"].to_numpy(), ends[rated])


def _shortcut(grid: Grid, numeric: Mask, mark: Mark) -> Shortcut:
    kinds = grid.sample.kinds
    gaps = grid.sample.text.filter(((kinds == Kind.GAP) & numeric).ravel())
    gap = min(gaps.mode()) if len(gaps) else None
    plain = (kinds == Kind.EMPTY) | (kinds == Kind.PLAIN)
    if gap:
        plain |= (grid.sample.text == gap).to_numpy().reshape(kinds.shape)
    return Shortcut(numeric & plain.all(axis=0), mark, gap)


def _batches(chosen: Mask, rows: int) -> list[Indices]:
    """The chosen columns in batches: few enough calls for wide files, and little memory."""
    places, step = np.flatnonzero(chosen), max(1, _CELLS_AT_ONCE // max(1, rows))
    return [places[first : first + step] for first in range(0, len(places) if rows else 0, step)]


def _values(cells: Cells, width: int) -> Floats:
    """(columns, rows). Where a column has its own decimal mark, "1,234" follows the column."""
    values, kinds = cells.values.reshape(width, -1), cells.kinds.reshape(width, -1)
    doubtful = kinds == Kind.DOUBTFUL
    if doubtful.any():
        own_mark = (kinds == Kind.FOREIGN).sum(axis=1) > doubtful.sum(axis=1)
        values[doubtful & own_mark[:, None]] /= 1000
    return values


def _note(columns: Columns, cells: Cells, at: Indices, first_row: int) -> None:
    """Keep what the notices will need about the cells that were not plain numbers."""
    kinds, symbols = cells.kinds.reshape(len(at), -1), cells.symbols.reshape(len(at), -1)

    def noted(places: Indices, rows: Indices) -> pl.DataFrame:
        text = cells.text.gather(places * kinds.shape[1] + rows)
        return pl.DataFrame([first_row + rows, at[places], kinds[places, rows], text], _NOTED)

    columns.words.vstack(noted(*np.nonzero(kinds == Kind.WORD)), in_place=True)
    if cells.limits is not None:
        columns.limits.vstack(noted(*np.nonzero(cells.limits.reshape(kinds.shape))), in_place=True)
    for kind in (Kind.DRESSED, Kind.DOUBTFUL, Kind.FOREIGN):
        places = np.flatnonzero((found := kinds == kind).any(axis=1))
        columns.examples.vstack(noted(places, found[places].argmax(axis=1)), in_place=True)
    columns.gaps.update(cells.text.filter(cells.kinds == Kind.GAP).unique())
    sized = np.abs(cells.values.reshape(kinds.shape)) > 0  # zero needs no unit
    for place in np.flatnonzero(symbols.any(axis=1)):
        found = np.unique(symbols[place, sized[place]])
        columns.symbols.setdefault(int(at[place]), set()).update(found.tolist())
