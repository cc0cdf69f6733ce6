r"""Eurostat packs what identifies a row into its first cell, under a title like "sex,geo\time"."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from pca_explorer.notice import Notice, listing
from pca_explorer.tables.grid import Block, Grid, Shortcut, frame_of, sample_of
from pca_explorer.tables.shapes.totals import with_total_groups

_PACKED = re.compile(r"(\w+(?:,\w+)+)\\\w+")


def unpacked(grid: Grid) -> Grid:
    """Each part gets a column, after the packed one, which still names the rows."""
    title = _PACKED.fullmatch(grid.names[0].strip())
    if not title or grid.options.first_guesses:
        return grid
    parts = title[1].split(",")

    def split(frame: pl.DataFrame) -> pl.DataFrame:
        first, *others = frame.get_columns()
        cells = first.cast(pl.String).str.splitn(",", len(parts)).struct.unnest()
        columns = [first, *cells.get_columns(), *others]
        return pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])

    def blocks(shortcut: Shortcut) -> list[Block]:
        plain = np.append(False, shortcut.plain[1 + len(parts) :])
        return [
            Block(split(each.frame), None if each.lengths is None else each.lengths + len(parts))
            for each in grid.blocks(replace(shortcut, plain=plain))
        ]

    sample = sample_of(split(frame_of(grid.sample)), grid.decimal.mark, grid.options.missing_codes)
    message = f"The first column was split at its commas into {listing(parts)}."
    return replace(
        grid,
        names=[grid.names[0], *parts, *grid.names[1:]],
        sample=sample,
        blocks=blocks,
        notices=[*grid.notices, Notice("packed-keys", "routine", message)],
        finish=lambda table: with_total_groups(grid.finish(table), parts),
    )
