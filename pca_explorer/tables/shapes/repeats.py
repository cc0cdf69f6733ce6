"""One value for each sample and variable of a long table, where the file has several."""

from dataclasses import replace

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices
from pca_explorer.choices import ReadOptions
from pca_explorer.notice import Notice, Remedy, count
from pca_explorer.tables.cells import LIMIT, UNSTATED, read_cells
from pca_explorer.tables.censored import BELOW, TAKE_WORDS, counted, limit_notices
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.suspects import are_codes
from pca_explorer.tables.shapes.whole import spelled


def combine(
    grid: Grid, text: pl.Series, values: Floats, names: Indices, cells: Indices
) -> tuple[pl.Series, list[Notice]]:
    """One text for each cell. A value that stands alone stays as written, as "<0.5" must."""
    if cells.max() + 1 == len(cells):
        return text, []
    options, mark = grid.options, grid.decimal.mark
    how = "first" if np.isnan(values).all() and options.repeats != "last" else options.repeats
    limits = read_cells(text.str.extract(LIMIT), mark).values
    rows = pl.DataFrame(
        {"cell": cells, "name": names, "text": text, "limit": limits}, nan_to_null=True
    ).with_columns(
        value=pl.Series(_without_codes(grid, values, names), nan_to_null=True),
        below=text.str.contains(BELOW),
        unstated=text.str.contains(UNSTATED),
    )
    value, written, limit = pl.col("value"), pl.col("text"), pl.col("limit")
    if options.word_limits:
        rows = _with_unstated(rows, options.censored)
    limited = limit.is_not_null() | (pl.col("unstated") & options.word_limits)
    pick = "last" if how == "last" else "first"
    found = rows.group_by("cell", maintain_order=True).agg(
        getattr(value.drop_nulls(), how)(),
        getattr(limit.drop_nulls(), how)(),
        getattr(written.filter(value.is_not_null()), pick)(),
        any=getattr(written, pick)(),
        numbers=value.count(),
        size=pl.len(),
        same=written.n_unique() == 1,
        all_below=(limit.is_not_null() & pl.col("below")).all(),
        all_above=(limit.is_not_null() & ~pl.col("below")).all(),
    )
    as_written = (found["numbers"] < 2) | (found["same"] & (how != "sum"))
    as_written |= how in ("first", "last")
    worked_out, bound = (
        spelled(found[each].round_sig_figs(15).to_numpy(), mark) for each in ("value", "limit")
    )
    # What was never detected stays a limit, to be counted and told like any other.
    worked_out = ("<" + bound).zip_with(found["all_below"], worked_out)
    worked_out = (">" + bound).zip_with(found["all_above"], worked_out)
    result = found["text"].fill_null(found["any"]).zip_with(as_written, worked_out)

    skipped = int((found["size"] - found["numbers"]).filter(found["numbers"] > 0).sum())
    notices = [_repeats(int((found["size"] > 1).sum()), skipped, how, found["numbers"].sum() > 0)]
    beside_measured = rows.filter((value.is_not_null() & ~limited).any().over("cell"))
    if len(mixed := beside_measured.filter(limited)["text"]) and how not in ("first", "last"):
        notices += _mixed_limits(mixed, options)
    if not options.word_limits and beside_measured["unstated"].any():
        notices[0] = replace(notices[0], remedies=(*notices[0].remedies, TAKE_WORDS))
    return result, notices


def _with_unstated(rows: pl.DataFrame, rule: str) -> pl.DataFrame:
    """As in a column of its own, "ND" lies below the least measured value of its variable."""
    value = pl.col("value")
    least = rows.select(value.filter(pl.col("limit").is_null(), value > 0).min().over("name"))
    low = pl.Series(counted(least["value"].to_numpy(), np.ones(1, bool), rule), nan_to_null=True)
    # Cells of such words alone stay as written.
    mixed = pl.col("unstated") & value.is_not_null().any().over("cell")
    return rows.with_columns(value=pl.when(mixed).then(low).otherwise(value))


def _without_codes(grid: Grid, values: Floats, names: Indices) -> Floats:
    """A code for "missing" must not go into a mean, where nothing could find it again."""
    options = grid.options
    chosen = read_cells(pl.Series(options.missing_codes, dtype=pl.String), grid.decimal.mark).values
    usual = (values <= -99) & are_codes(values) & (not any(options.kept_codes.values()))
    negative = np.bincount(names, (values < 0) & ~usual) > 0
    return np.where(np.isin(values, chosen) | (usual & ~negative[names]), np.nan, values)


def _mixed_limits(written: pl.Series, options: ReadOptions) -> list[Notice]:
    told = limit_notices(written, {"repeats that were also measured": 0}, options)
    return [replace(each, code=f"repeated-{each.code}") for each in told]


def _repeats(cells: int, skipped: int, how: str, numbers: bool) -> Notice:
    message = f"A sample has the same variable more than once in {count(cells, 'case')}. "
    message += f"The {how} {'value ' * (how in ('first', 'last'))}was taken"
    message += f", without {count(skipped, 'word or code', 'words or codes')}." if skipped else "."
    ways = ("mean", "median", "sum") if numbers else ("first", "last")
    remedies = tuple(Remedy(f"Take the {each}", {"repeats": each}) for each in ways if each != how)
    return Notice("repeats", "warning", message, remedies)
