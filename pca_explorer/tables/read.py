"""Bytes in, typed table out. docs/files.md gives the rule behind each guess."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pca_core import Progress
from pca_core.base import stage
from pca_explorer import limits
from pca_explorer.arrays import Indices, Mask
from pca_explorer.choices import ReadOptions, Source
from pca_explorer.notice import InputError, Notice
from pca_explorer.tables import notices as reading
from pca_explorer.tables.assemble import assemble
from pca_explorer.tables.cells import Kind, mostly_numbers, stack
from pca_explorer.tables.columns import Columns, needing_conversion, numeric_columns, read_columns
from pca_explorer.tables.formats.opening import open_grid
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.decimal_mark import Decimal, vote
from pca_explorer.tables.guesses.roles import named_like_codes
from pca_explorer.tables.guesses.rows import data_rows, uneven_rows
from pca_explorer.tables.shapes.reshaping import reshape
from pca_explorer.tables.table import Table

GUESS_EVERYTHING = ReadOptions()


def read_table(
    source: Source,
    options: ReadOptions = GUESS_EVERYTHING,
    progress: Progress | None = None,
    not_samples: Sequence[str] = (),
) -> Table:
    """Read a file of any accepted format, going by its content. Raises only InputError."""
    limits.FILE_MB.check(len(source.data) / limits.MEGABYTE, "This file")
    _check(options)

    def opened(options: ReadOptions) -> Grid:
        grid = open_grid(source.data, options, stage(progress, 0, 0.9))
        return replace(grid, progress=progress, not_samples=not_samples)

    try:
        # Arithmetic on the file's values only informs guesses, so it may overflow quietly.
        with np.errstate(all="ignore"):
            # Opened again with the user's own options, so that each guess is still told.
            turned = replace(options, samples_in="columns")
            grid = reshape(opened(options), lambda: opened(turned))
            return grid.finish(_read(grid))
    except MemoryError as error:
        raise _out_of_memory() from error


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise _bad_option("The decimal mark", "a point or a comma")
    if (options.header_row or 0) < 0:
        raise _bad_option("The header row", "a row's number, or 0 for no header")
    if not all(code.isprintable() for code in options.missing_codes):
        raise _bad_option("A code for missing values", "ordinary text")


def _read(grid: Grid) -> Table:
    """Parse once, or again if the rest of the file contradicts its first rows."""
    first = grid.options.first_guesses
    numeric = numeric_columns(grid.sample if first else grid.sample.with_limits())
    grid.report(0)
    columns = read_columns(grid, numeric, grid.decimal.mark)
    decimal = _settle_decimal(grid, columns)
    if decimal.mark != grid.decimal.mark:
        columns = read_columns(grid, numeric, decimal.mark)
    kept, notices = data_rows(columns, grid)
    texts = np.union1d(_text_after_all(columns, kept), _codes_after_all(grid, columns))
    if len(texts := texts if first else np.union1d(texts, needing_conversion(columns, kept))):
        numeric[texts] = False
        columns = read_columns(grid, numeric, decimal.mark)
        kept, notices = data_rows(columns, grid)
    if not kept.any():
        raise reading.no_rows(grid.options.header_row or 1)
    all_notices: list[Notice] = [*grid.notices, *notices, *uneven_rows(columns, kept, grid)]
    options = replace(grid.options, decimal=decimal.mark)
    return assemble(
        replace(grid, decimal=decimal, options=options, notices=all_notices), columns, kept
    )


def _settle_decimal(grid: Grid, columns: Columns) -> Decimal:
    """If the first rows left the decimal mark open and it matters, ask the rest of the file."""
    hinges = columns.examples.filter(pl.col("kind") >= Kind.DOUBTFUL.value)["text"]
    if grid.decimal.sure or not (grid.decimal.doubt or len(hinges)):
        return grid.decimal
    # A workbook's true numbers were written out with the guess, and would only confirm it.
    for block in [] if grid.marks_added else grid.unparsed():
        if mark := vote(stack(block.frame[:, columns.numeric].select(pl.col(pl.String)))):
            return Decimal(mark, sure=True)
    return replace(grid.decimal, doubt=grid.decimal.doubt or hinges[0])


def _text_after_all(columns: Columns, kept: Mask) -> Indices:
    """Columns that began with numbers or gaps, and went on with words."""
    words = columns.words.filter(kept[columns.words["row"].to_numpy()])["column"].to_numpy()
    at, counts = np.unique(words, return_counts=True)
    places = np.searchsorted(columns.numeric, at)
    numbers = [np.count_nonzero(~np.isnan(columns.numbers[:, place])) for place in places]
    return at[~mostly_numbers(np.array(numbers, np.intp), counts)]


def _codes_after_all(grid: Grid, columns: Columns) -> Indices:
    """Columns of equally long codes, such as postcodes, whose leading zeros come further down."""
    top = grid.sample.values[:, columns.numeric]
    low, high = np.fmin.reduce(top, initial=np.inf), np.fmax.reduce(top, initial=-np.inf)
    least = 10 ** np.floor(np.log10(high))  # the least number with that many digits
    places = np.flatnonzero((low >= least) & (least >= 100))
    short = {}  # the first row of each column with a number too short for it
    named = named_like_codes([grid.names[column] for column in columns.numeric[places]])
    for place in places[named]:  # only these, since the second look takes time
        if len(rows := np.flatnonzero(columns.numbers[:, place] < least[place])):
            short[int(columns.numeric[place])] = int(rows[0])
    codes, end, blocks = [], 0, iter(grid.unparsed() if short else [])
    # The zeros went in parsing, so those cells are looked up again.
    for column in sorted(short, key=short.__getitem__):
        while short[column] >= end:
            frame = next(blocks).frame
            end += len(frame)
        if re.fullmatch(r"\s*0[0-9]+\s*", str(frame[short[column] - end, column])):
            codes.append(column)
    return np.array(codes, np.intp)


def _out_of_memory() -> InputError:
    return InputError(
        "too-large", "There is not enough memory to read this file. Use fewer rows or columns."
    )


def _bad_option(option: str, allowed: str) -> InputError:
    return InputError("bad-option", f"{option} must be {allowed}.")
