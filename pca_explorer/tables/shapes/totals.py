"""Statistics offices list a total beside its parts: all people, and then men and women."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.table import Table

_WHOLE = (
    r"(?i)^\W*(?:_t|tot|(?:grand )?tota[al]?l[e]?|all|both|btsx|overall|persons|alle|(?:ins)?gesamt"
    r"|zusammen|ensemble|tous|todos|ambos|всего|итого|合計|总计)(?:[ ,:(].*)?$"
)
_MOST_PARTS = 25
_FEWEST_ROWS = 3


def with_total_groups(table: Table, keys: Sequence[str]) -> Table:
    """With a warning if one of the few values in a column that identifies rows is their total."""
    totals, parts, whole = {}, {}, np.ones(table.rows, bool)
    for key in keys:
        text = table.texts.get(key)
        if text is None or not 1 < len(text.values) <= _MOST_PARTS:
            continue
        if total := _total(text.values):
            totals[key], parts[key] = (total,), tuple(each for each in text.values if each != total)
            whole &= text.rows_of([total])
    if not totals or any(each.code == "total-groups" for each in table.notices):
        return table
    named = [f"{reading.quote(total)} in {key}" for key, (total,) in totals.items()]
    first = next(iter(totals))
    remedies = []
    if whole.sum() >= _FEWEST_ROWS:
        only = reading.quote(totals[first][0]) if len(totals) == 1 else "the totals"
        remedies.append(Remedy(f"Keep only {only}", {"excluded_groups": parts}))
    if all(len(each) > 1 for each in parts.values()):
        remedies.append(Remedy("Keep only the parts", {"excluded_groups": totals}))
    message = (
        f"Totals are analysed together with their parts, so the same cases count twice: "
        f"{listing(named)}. Its parts are {reading.quoted(parts[first])}."
    )
    notice = Notice("total-groups", "warning", message, tuple(remedies))
    return replace(table, notices=(*table.notices, notice)) if remedies else table


def _total(values: Sequence[str]) -> str | None:
    if set(values) == {"T", "M", "F"}:
        return "T"
    text = pl.Series(values, dtype=pl.String)
    found = text.filter(text.str.contains(_WHOLE)).to_list()
    # "Total" beside "Total, under 25" is the total, but "Total N" beside "Total P" is none.
    found = found if len(found) < 2 else [each for each in found if each.isalpha()]
    return found[0] if len(found) == 1 else None
