"""The column of clusters, and their names."""

from typing import Any

import numpy as np

from pca_core import Progress
from pca_explorer.analysis.clusters import DEPENDS, clustered_scores, clusters
from pca_explorer.analysis.derived.column import Derived
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.row_sets import packed
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.table import Text


def names(result: Result) -> list[str]:
    found = clusters(result)
    return [
        found.given.get(code) or unused(f"{found.noun.title()} {code + 1}", found.given.values())
        for code in range(found.count)
    ]


def naming(result: Result, code: int, name: str) -> dict[str, Any]:
    """The changes that give a cluster this name, or none if it is empty."""
    found = clusters(result)
    others = dict(found.given)
    changes = _forgetting([others.pop(code)] if code in others else [])
    if name := name.strip():
        name = unused(name, others.values())
        changes["cluster_names"][name] = packed(result.data.rows[found.codes == code])
        changes["cluster_places"][name] = code
    return changes


def _forgetting(names: list[str]) -> dict[str, Any]:
    return {choice: dict.fromkeys(names) for choice in ("cluster_names", "cluster_places")}


def _column(result: Result, _: Progress | None) -> Text | None:
    if result.view.cluster_count is None:
        return None
    return Text(clusters(result).codes.astype(np.int32), names(result))


def of_new_rows(result: Result, new: Screening) -> Text:
    """A row that is mostly estimates would land in the middle, whatever it is like."""
    codes = clusters(result).cut.parts(clustered_scores(result, new.values))
    codes[2 * new.estimates > len(result.data.columns)] = -1
    return Text(codes.astype(np.int32), names(result))


def _names_waiting(result: Result) -> list[Notice]:
    given = clusters(result).given.values()
    if not (lost := [name for name in result.view.cluster_names if name not in given]):
        return []
    message = (
        f"No cluster now has the rows that you named {listing(lost)}. A name comes back when its "
        "cluster does."
    )
    forget = Remedy("Forget", _forgetting(lost))
    return [Notice("cluster-names-waiting", "warning", message, (forget,))]


CLUSTER = Derived("Cluster", _column, DEPENDS, of_new_rows, _names_waiting)
