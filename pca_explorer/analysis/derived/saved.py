"""The column of groups that the user picked in a plot, and named."""

import numpy as np

from pca_core import Progress
from pca_explorer.analysis.derived.column import Derived
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.row_sets import packed, unpacked
from pca_explorer.arrays import Indices
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.table import Text


def saving(result: Result, rows: Indices, name: str) -> dict[str, str | None]:
    """The change to `saved_groups` that puts these rows into this group, and out of any other."""
    groups = {}
    for each, old in {name: "", **result.view.saved_groups}.items():
        members = unpacked(old, result.table.rows)
        members[rows] = each == name
        groups[each] = packed(np.flatnonzero(members)) if members.any() else None
    return groups


def _column(result: Result, _: Progress | None) -> Text | None:
    if not (groups := result.view.saved_groups):
        return None
    codes = np.full(result.table.rows, len(groups), np.int32)
    for code, rows in enumerate(groups.values()):
        codes[unpacked(rows, result.table.rows)] = code
    return Text(codes[result.data.rows], [*groups, unused("Other rows", groups)])


SAVED = Derived("Selection", _column, ("view.saved_groups",))
