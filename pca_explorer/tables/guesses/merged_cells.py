"""A group's name that stands only in its first row, as merged cells are saved."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pca_explorer.arrays import Indices, Mask
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import Kind
from pca_explorer.tables.columns import Columns
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.vocabulary import REMARK_WORD

_REMARKS = re.compile(rf"(?i){REMARK_WORD}|notas?\b|coment|remarq|merk|observa[ct]")
_LONGEST_NAME = 60
_MOST_COLUMNS = 50


def fill_down(
    grid: Grid, columns: Columns, kept: Mask, names: Sequence[str]
) -> tuple[list[int], list[Notice]]:
    """Fill such columns in place, unless the user keeps the blanks, and say which they are."""
    if grid.options.first_guesses and grid.options.keep_blanks:  # nothing to tell
        return [], []
    if grid.options.header_row is None:  # SPSS, Parquet and the like have no cells to merge
        return [], []
    kinds = grid.sample.kinds[:, :_MOST_COLUMNS]
    gappy = ((kinds == Kind.EMPTY).mean(axis=0) > 0.25) & ~(kinds == Kind.GAP).any(axis=0)
    if gappy.all():  # no rows of measurements for a name to span
        return [], []
    sources: dict[int, Indices] = {}
    doubt = False
    for column in np.flatnonzero(gappy).tolist():
        cells = _cells(columns, column)
        source = _sources(cells, kept)
        if source is None or _REMARKS.search(names[column]):
            continue
        starts, lengths = np.unique(source, return_counts=True)
        before = [each for each in range(column) if each not in sources and kinds[:, each].any()]
        # Groups stand to the left of the measurements, and perhaps of everything.
        leading = sum(each not in columns.texts for each in before) <= (0 in before)
        outer = [*sources.values()][-1] if sources else None
        nested = outer is not None and not np.diff(outer)[np.diff(source) == 0].any()
        even = len(starts) > 1 and np.ptp(lengths) == 0
        if not _are_groups(cells.gather(starts), lengths, may_repeat=nested or (even and leading)):
            continue
        if cells.dtype == pl.String:
            likely = even or (leading and (nested or not before or lengths.min() > 1))
        else:  # or else it is a measurement that was taken once for each group
            values = cells.gather(starts).to_numpy()
            orderly = (np.diff(values) > 0).all() or lengths.min() > 1
            listed = even or nested or (orderly and not before)
            likely = leading and listed and not (values % 1).any()
        if likely:
            sources[column] = source
            doubt |= not (even or nested) and bool(before)
    if not sources:
        return [], []
    found = [names[column] or grid.column_places.title(column) for column in sources]
    if grid.options.keep_blanks:
        return [], [_blanks_kept(found)]
    for column, source in sources.items():
        _fill(columns, column, kept, source)
    return list(sources), [_filled_down(found, doubt)]


def _cells(columns: Columns, column: int) -> pl.Series:
    if column in columns.texts:
        return columns.texts[column].str.strip_chars().replace("", None)
    return pl.Series(columns.numbers[:, columns.numeric.searchsorted(column)], nan_to_null=True)


def _sources(cells: pl.Series, kept: Mask) -> Indices | None:
    """For each kept row, the row with its group's name. None if the first has none."""
    written = cells.is_not_null().to_numpy()
    if (written & kept).any():  # or else the names are on headings or subtotals above the groups
        written = written & kept
    source = np.maximum.accumulate(np.where(written, np.arange(len(kept)), -1))[kept]
    return source if source[0] >= 0 else None


def _are_groups(values: pl.Series, lengths: Indices, may_repeat: bool) -> bool:
    """Remarks, and groups with gaps, come at random: side by side, or the same one again."""
    if len(values) < 2 or np.mean(lengths > 1) < 0.6:
        return False
    if values.cast(pl.String).str.len_chars().to_numpy().mean() > _LONGEST_NAME:
        return False
    return values.is_unique().all() or (may_repeat and values.n_unique() > 1)


def _fill(columns: Columns, column: int, kept: Mask, source: Indices) -> None:
    rows = np.arange(len(kept))
    rows[kept] = source
    if column in columns.texts:
        columns.texts[column] = columns.texts[column].gather(rows)
    else:
        place = columns.numeric.searchsorted(column)
        columns.numbers[:, place] = columns.numbers[rows, place]


def _filled_down(names: Sequence[str], doubt: bool) -> Notice:
    return Notice(
        "filled-down",
        reading.severity(doubt),
        f"In {listing(names)}, each group is named only in its first row, as in merged cells. "
        "The blanks below were given the same name.",
        (Remedy("Leave them blank", {"keep_blanks": True}),),
    )


def _blanks_kept(names: Sequence[str]) -> Notice:
    return Notice(
        "blanks-kept",
        "routine",
        f"What look like merged cells in {listing(names)} are left blank under their first row.",
        (Remedy("Fill them down", {"keep_blanks": False}),),
    )
