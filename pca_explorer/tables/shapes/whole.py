"""All the cells of a Grid at once, with its plain numbers as numbers."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import Mark
from pca_explorer.tables.cells import Kind, read_cells, stack
from pca_explorer.tables.columns import CODE
from pca_explorer.tables.grid import Block, Grid, Shortcut, frame_of, sample_of

_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Whole:
    values: Floats  # (rows, columns); NaN where there is no number, or none was looked for
    texts: dict[int, pl.Series]  # the columns that were asked for as text
    odd: Indices  # the rows with more than plain numbers and gaps in the columns of numbers
    odd_cells: pl.DataFrame  # those rows, as written


def read_whole(grid: Grid, numeric: Mask, as_text: Mask) -> Whole:
    """A column may be wanted both as numbers and as text."""
    mark, sample = grid.decimal.mark, grid.sample
    # Until the decimal mark is settled, no number is plain.
    open_mark = bool(grid.decimal.doubt) and not grid.decimal.sure
    usual = np.isin(sample.kinds, (Kind.EMPTY, Kind.PLAIN)) & ~sample.matches(CODE)
    plain = numeric & ~as_text & (usual[:, numeric & ~as_text].all() and not open_mark)
    values = np.full((len(grid.places.numbers), len(numeric)), np.nan)
    odd = np.full(len(values), open_mark)
    texts, odd_cells, row = [], [], 0
    for block in grid.each_block(Shortcut(plain, mark)):
        frame, rows = block.frame, slice(row, row + len(block.frame))
        parsed = ~block.is_text() & numeric
        if parsed.any():
            values[rows, parsed] = block.numbers(np.flatnonzero(parsed))
        unread, step = np.flatnonzero(numeric & ~parsed), 1 + _CELLS_AT_ONCE // (len(frame) + 1)
        for at in (unread[start : start + step] for start in range(0, len(unread), step)):
            cells = read_cells(
                stack(frame[:, at].cast(pl.String)), mark, grid.options.missing_codes
            )
            values[rows, at] = cells.values.reshape(len(at), -1).T
            unusual = ~np.isin(cells.kinds, (Kind.EMPTY, Kind.GAP, Kind.PLAIN))
            unusual |= cells.text.str.contains(CODE).to_numpy()
            unusual[np.flatnonzero(cells.kinds == Kind.GAP)[:1]] = True  # to tell of its spelling
            odd[rows] |= unusual.reshape(len(at), -1)[~as_text[at]].any(axis=0)
        texts.append(written(frame[:, np.flatnonzero(as_text)], mark))
        if odd[rows].any():
            odd_cells.append(written(frame.filter(odd[rows]), mark))
        row = rows.stop
    columns = pl.concat(texts).get_columns() if texts else []
    return Whole(
        values[:row],
        dict(zip(np.flatnonzero(as_text).tolist(), columns, strict=False)),
        np.flatnonzero(odd[:row]),
        pl.concat(odd_cells) if odd_cells else pl.DataFrame(),
    )


def text_columns(grid: Grid, columns: Collection[int]) -> dict[int, pl.Series]:
    at = sorted(columns)
    if not at:
        return {}
    frame = pl.concat(written(block.frame[:, at], grid.decimal.mark) for block in grid.unparsed())
    return dict(zip(at, map(trimmed, frame.get_columns()), strict=True))


def rewritten(
    grid: Grid, columns: list[int], change: Callable[[pl.DataFrame], pl.DataFrame]
) -> Grid:
    """With a change to its cells, for which these columns are given as text."""
    mark, at = grid.decimal.mark, sorted(set(columns))
    if not at:
        return grid

    def blocks(shortcut: Shortcut) -> Iterator[Block]:
        plain = shortcut.plain & ~np.isin(np.arange(len(grid.names)), at)
        for block in grid.blocks(replace(shortcut, plain=plain)):
            frame = block.frame.with_columns(written(block.frame[:, at], mark))
            yield Block(change(frame), block.lengths)

    sample = sample_of(change(frame_of(grid.sample)), mark, grid.options.missing_codes)
    return replace(grid, sample=sample.with_limits(), blocks=blocks)


def without_columns(grid: Grid, columns: Collection[int]) -> Grid:
    if not columns:
        return grid
    width = len(grid.names)
    kept = np.setdiff1d(np.arange(width), [*columns])

    def blocks(shortcut: Shortcut) -> Iterator[Block]:
        plain = np.zeros(width, bool)
        plain[kept] = shortcut.plain
        for block in grid.blocks(replace(shortcut, plain=plain)):
            lengths = None if block.lengths is None else kept.searchsorted(block.lengths)
            yield Block(block.frame[:, kept], lengths)

    sample = sample_of(
        frame_of(grid.sample)[:, kept], grid.decimal.mark, grid.options.missing_codes
    )
    return replace(
        grid,
        names=[grid.names[at] for at in kept],
        sample=sample.with_limits(),
        blocks=blocks,
        column_places=grid.column_places.only(kept),
    )


def written(frame: pl.DataFrame, mark: Mark) -> pl.DataFrame:
    """Every column as text, with true numbers in the file's own spelling."""
    if mark != ".":
        frame = frame.with_columns(pl.selectors.float().cast(pl.String).str.replace(r"\.", mark))
    return frame.cast(pl.String)


def spelled(values: Floats, mark: Mark) -> pl.Series:
    text = pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")
    return text if mark == "." else text.str.replace(".", mark, literal=True)


def trimmed(text: pl.Series) -> pl.Series:
    """Without spaces at either end, and with null for an empty cell."""
    return text.str.strip_chars().replace("", None)
