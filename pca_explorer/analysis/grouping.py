"""A column's values over the analysed rows, as groups few enough to tell apart."""

from dataclasses import dataclass

import numpy as np

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, largest
from pca_explorer.prepare.categories import category_text
from pca_explorer.tables.times import Times, column_dates

MOST_GROUPS = 24
_LARGEST_OF_MANY = 9


@dataclass(frozen=True, eq=False)
class Grouping:
    """`slots` give each group its colour, which it keeps when other groups are left out."""

    column: str
    codes: Indices  # (analysed rows,) into `names`
    names: tuple[str, ...]
    slots: tuple[int | None, ...]  # None for the catch-alls: gaps, and too many small groups


def codes_of(result: Result, column: str) -> Indices:
    """Each analysed row's position among the column's values; -1 is a gap."""
    codes = category_text(result.labels, column).codes
    return (codes if len(codes) == result.rows else codes[result.data.rows]).astype(np.intp)


def values_of(result: Result, column: str, dated: Times | None = None) -> Floats:
    values = dated.values if dated else result.labels.table_of(column).column(column)
    return values if len(values) == result.rows else values[result.data.rows]


def is_continuous(result: Result, column: str) -> bool:
    """Whether a column is shown on a colour scale rather than as groups."""
    role, table = result.labels.columns[column], result.labels.table_of(column)
    return role == "variable" or (
        role not in ("group", "categories")
        and (column in table.number_index or dates_of(result, column) is not None)
    )


@cached()
def dates_of(result: Result, column: str) -> Times | None:
    """If it is shown as dates. A few days that repeat are better told apart as groups."""
    if result.fitted.labels.roles.get(column) not in ("label", "ignored"):
        return None
    text = result.table.texts.get(column)
    if text and len(text.values) <= min(_LARGEST_OF_MANY, len(text.codes) / 2):
        return None
    return column_dates(result.table, column, result.project.settings.day_first)


def group_sizes(result: Result, column: str) -> dict[str, int]:
    values, codes = result.labels.text(column).values, codes_of(result, column)
    sizes = np.bincount(codes[codes >= 0])
    return {values[code]: int(sizes[code]) for code in np.flatnonzero(sizes).tolist()}


@cached("derived_from", long=True)
def grouping(result: Result, column: str) -> Grouping:
    values = result.labels.text(column).values
    shifted = codes_of(result, column) + 1  # gaps become 0
    sizes = np.bincount(shifted, minlength=len(values) + 1)
    present = np.flatnonzero(sizes[1:])
    shown = present
    if len(present) > MOST_GROUPS:
        shown = np.sort(largest(sizes[1:], _LARGEST_OF_MANY))
    names = [values[code] for code in shown.tolist()]
    slots: list[int | None] = [
        *(shown.tolist() if len(values) <= MOST_GROUPS else range(len(names)))
    ]
    renumbered = np.full(len(sizes), len(names))
    renumbered[shown + 1] = np.arange(len(names))
    if len(shown) < len(present):
        names.append(f"({len(present) - len(shown):,} others)")
    if sizes[0]:
        renumbered[0] = len(names)
        names.append("(no value)")
    slots += [None] * (len(names) - len(slots))
    return Grouping(column, renumbered[shifted], tuple(names), tuple(slots))
