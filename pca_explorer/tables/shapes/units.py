"""One variable of a long table may come in mg/L from one laboratory and in µg/L from another."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pca_explorer.arrays import Indices
from pca_explorer.notice import Notice, listing
from pca_explorer.tables.cells import LIMIT, read_cells
from pca_explorer.tables.censored import BELOW
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.shapes.titles import UNIT, words
from pca_explorer.tables.shapes.whole import spelled

_POWERS = {"": 0, "m": -3, "u": -6, "µ": -6, "μ": -6, "n": -9, "p": -12}
_PREFIXED = rf"^({'|'.join(_POWERS)})((?:g|mol|eq) ?/.+)$"


def in_usual_units(
    grid: Grid, cells: pl.DataFrame, text: pl.Series, variable: Sequence[str], samples: Indices
) -> tuple[pl.DataFrame, pl.Series, list[Notice]]:
    """Where a variable's units differ only by a prefix, its values in the commonest of them."""
    titles = [each for each in variable[1:] if UNIT.fullmatch(words(each))]
    if len(titles) != 1:
        return cells, text, []
    naming, mark, codes = variable[0], grid.decimal.mark, grid.options.missing_codes
    unit, power = cells[titles[0]], pl.col("power")
    parts = unit.str.to_lowercase().str.extract_groups(_PREFIXED).struct.unnest()
    rows = pl.DataFrame({"name": cells[naming], "unit": unit, "base": parts["2"]})
    rows = rows.with_columns(sample=samples, power=parts["1"].replace_strict(_POWERS, default=None))
    usual = power == power.mode().max()
    rows = rows.with_columns(
        to=pl.col("unit").filter(usual).first().over("name", "base"),
        shift=(power - power.mode().max().over("name", "base")).fill_null(0),
    )
    # If samples usually have both, they are two measurements.
    both = (power.n_unique() > 1).over("name", "base", "sample")
    rows = rows.with_columns(both=both)
    apart = pl.col("both").filter(pl.col("shift") != 0).mean().over("name", "base") < 0.5
    at = np.flatnonzero(rows.select(apart.fill_null(False) & (pl.col("shift") != 0)).to_numpy())
    if not len(at):
        return cells, text, []
    written = text.gather(at)
    limit = written.str.extract(LIMIT)
    values = read_cells(limit.fill_null(written), mark).values
    # Codes for "missing" must stay what they are.
    amounts = ((values > 0) | (values < 0) & (values % 1 > 0)) & ~written.is_in(
        list(codes)
    ).to_numpy()
    scaled = np.where(amounts, values * 10.0 ** rows["shift"].to_numpy()[at], np.nan)
    number = spelled(pl.Series(scaled).round_sig_figs(12).to_numpy(), mark)
    signed = ("<" + number).zip_with(written.str.contains(BELOW), ">" + number)
    converted = number.zip_with(limit.is_null(), signed).fill_null(written)
    changed = rows[at].unique(["name", "shift"], maintain_order=True)
    told = [f"{name} {old} to {new}" for name, old, new in changed["name", "unit", "to"].rows()]
    notice = Notice("units", "routine", f"Converted to the commonest unit: {listing(told)}.")
    cells = cells.with_columns(unit.clone().scatter(at, rows["to"].gather(at)))
    return cells, text.clone().scatter(at, converted), [notice]
