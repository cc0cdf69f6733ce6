"""A table that describes samples, read as text. No guess meant for measurements touches it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from pca_core import Progress
from pca_explorer import limits
from pca_explorer.arrays import Indices
from pca_explorer.choices import ROW_GUESSES, ReadOptions, Role, Source
from pca_explorer.notice import InputError, Notice, Remedy, count
from pca_explorer.tables import notices as reading
from pca_explorer.tables.columns import Columns
from pca_explorer.tables.formats.delimited import EVERY_ROW
from pca_explorer.tables.formats.opening import open_grid
from pca_explorer.tables.grid import Grid, sample_of
from pca_explorer.tables.groups.header import Top
from pca_explorer.tables.guesses.merged_cells import fill_down
from pca_explorer.tables.guesses.names import tell_apart, tidy
from pca_explorer.tables.read import GUESS_EVERYTHING, read_table
from pca_explorer.tables.table import Table, Text
from pca_explorer.tables.texts import encode

_MOST_COLUMNS = 2000


def read_groups(
    source: Source,
    options: ReadOptions,
    labels: Sequence[Text] = (),
    progress: Progress | None = None,
) -> Table:
    """Every cell as it is written. `labels` are the data's: a row that has one is no header."""
    limits.FILE_MB.check(len(source.data) / limits.MEGABYTE, "This file")
    grid = _open(source.data, replace(options, header_row=EVERY_ROW), progress)
    if any(grid.names):
        return _stored(source, options, progress)
    cells, lengths = _cells(grid)
    places, chosen = np.asarray(grid.places.numbers)[: len(cells)], options.header_row
    if chosen is not None and not 0 <= chosen <= len(cells):
        raise _no_such_row(chosen, len(cells))
    top = Top(cells, lengths, labels)
    header = top.header() if chosen is None else chosen - 1 if chosen else None
    start = top.start() if header is None else header
    above = int(np.count_nonzero(top.filled[:start]))

    if options.samples_in == "columns":
        start = start if chosen else top.start()
        cells, places = _turned(cells[start:]), np.arange(1, cells.width + 1)
        top = Top(cells, np.full(len(cells), cells.width), labels)
        header = 0 if chosen or (chosen is None and not top.is_data(0)) else None
        first = 0 if header is None else 1
    else:
        first = start if header is None else header + 1
    header_row = 0 if header is None else start + 1
    names = [""] * cells.width if header is None else top.names(header)
    body, filled = _filled_down(cells[first:], names, grid)
    table = _table(body, names, places[first:], options.missing_codes, header_row or 1)

    told = [_rows_above(above)] if above else []
    if header is None and chosen is None:
        told.append(_no_header(start + 1))
    used = replace(
        grid.options,
        header_row=header_row,
        samples_in=options.samples_in or "rows",
        decimal=grid.decimal.mark,
    )
    notices = (*grid.notices, *told, *filled, *table.notices)
    return replace(table, notices=notices, options=used, sheets=grid.sheets)


def _stored(source: Source, options: ReadOptions, progress: Progress | None) -> Table:
    """Parquet, SPSS and the like have no layout to guess, and may have words for their codes."""
    unguessed: dict[str, Any] = dict.fromkeys(ROW_GUESSES, True)
    plain = replace(options, samples_in="rows", spread=False, keep_blanks=True, **unguessed)
    table = read_table(source, plain, progress)
    texts = {name: replace(table.text(name), numbers=None) for name in table.roles}
    used = replace(options, samples_in="rows", decimal=table.options.decimal)
    return _of_text(texts, table.places, used=used)


def _of_text(
    texts: Mapping[str, Text],
    places: range | Indices,
    notices: Sequence[Notice] = (),
    used: ReadOptions = GUESS_EVERYTHING,
) -> Table:
    roles: dict[str, Role] = dict.fromkeys(texts, "group")
    return Table(roles, np.empty((len(places), 0)), (), texts, places, (*notices,), used)


def _open(data: bytes, options: ReadOptions, progress: Progress | None) -> Grid:
    """The usual guess of the delimiter looks for numbers, and finds them in "Plot 7,Dose 10"."""
    grid = open_grid(data, options, progress)
    guessed = grid.options.delimiter
    if options.delimiter or not guessed or (guessed != " " and len(grid.names) > 1):
        return grid
    for delimiter in "\t;,| ":
        other = open_grid(data, replace(options, delimiter=delimiter), progress)
        filled = np.count_nonzero(other.sample.kinds, axis=1)
        if np.mean(filled[filled > 0] > 1) > 0.5:
            return other
    return grid


def _cells(grid: Grid) -> tuple[pl.DataFrame, Indices]:
    """Trimmed text, with "" for an empty cell, and how many cells each row had."""
    if len(grid.names) > _MOST_COLUMNS:
        raise _too_wide(len(grid.names))
    frames, lengths = [], []
    for block in grid.unparsed():
        frames.append(frame := block.frame)
        lengths.append(np.full(len(frame), frame.width) if block.lengths is None else block.lengths)
    cells = pl.concat(frames).select(pl.all().str.strip_chars().fill_null(""))
    return cells, np.concatenate(lengths)


def _filled_down(
    cells: pl.DataFrame, names: Sequence[str], grid: Grid
) -> tuple[pl.DataFrame, list[Notice]]:
    """Merged cells are found as in the data."""
    kept = cells.select(pl.any_horizontal(pl.all() != "")).to_series().to_numpy()
    if not kept.any():
        return cells, []
    texts = dict(enumerate(cells.get_columns()))
    columns = Columns(np.empty(0, np.intp), np.empty((len(cells), 0)), texts)
    grid = replace(grid, sample=sample_of(cells, grid.decimal.mark, ()))
    # Among words, a blank may as well mean "none".
    notices = [replace(n, severity="warning") for n in fill_down(grid, columns, kept, names)[1]]
    return pl.DataFrame([*columns.texts.values()]), notices


def _turned(cells: pl.DataFrame) -> pl.DataFrame:
    if len(cells) > _MOST_COLUMNS:
        raise _too_wide(len(cells))
    return cells.transpose()


def _table(
    cells: pl.DataFrame, names: Sequence[str], places: Indices, codes: Sequence[str], header: int
) -> Table:
    filled = cells.select(pl.all() != "").to_numpy().astype(bool)
    rows, columns = np.asarray(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0)).tolist()
    if not columns:
        raise reading.no_rows(header)
    unique, notices = tell_apart(
        [tidy(names[column]) for column in columns], lambda at: f"Column {columns[at] + 1}"
    )
    texts = {
        name: encode(cells.to_series(column).filter(rows), codes)
        for name, column in zip(unique, columns, strict=True)
    }
    return _of_text(texts, places[rows], notices)


def _rows_above(rows: int) -> Notice:
    message = f"Left out {count(rows, 'row')} above the table: titles or comments."
    remedy = Remedy("Take row 1 as the header", {"header_row": 1})
    return Notice("rows-above", "routine", message, (remedy,))


def _no_header(row: int) -> Notice:
    message = f"Row {row} describes a sample, so the columns have no names and were numbered."
    remedy = Remedy(f"Take row {row} as the header", {"header_row": row})
    return Notice("no-header", "routine", message, (remedy,))


def _no_such_row(row: int, rows: int) -> InputError:
    return InputError(
        "bad-option",
        f"Row {row} cannot be the header, because the file has {count(rows, 'row')}.",
        Remedy("Guess the header row", {"header_row": None}),
    )


def _too_wide(columns: int) -> InputError:
    return InputError(
        "too-wide",
        f"A table of groups may have {_MOST_COLUMNS:,} columns, and this one has {columns:,}. "
        "Keep only the labels and what describes the samples.",
    )
