"""The column of clusters. A name belongs to the rows that were named, not to a number.

So it cannot slip to another cluster, and it comes back with its own after a detour.
"""

import numpy as np

from pca_core import Progress
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.clusters import DEPENDS, clusters
from pca_explorer.analysis.derived.column import Derived
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.row_sets import packed, unpacked
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.table import Text

_ALIKE = 0.75  # of the named rows that are in the cluster, and of its rows that were named
_NAMED = (*DEPENDS, "view.cluster_names")


@cached(*_NAMED)
def _owners(result: Result) -> dict[str, int]:
    """The cluster of each name that has one now."""
    found, owners = clusters(result), {}
    for name, rows in result.view.cluster_names.items():
        named = found.codes[unpacked(rows, result.table.rows)[result.data.rows]]
        shared = np.bincount(named, minlength=found.count)
        if shared.max() >= _ALIKE * max(len(named), found.sizes[shared.argmax()]):
            owners[name] = int(shared.argmax())
    return owners


def given_names(result: Result) -> dict[int, str]:
    return {code: name for name, code in _owners(result).items()}


def names(result: Result) -> list[str]:
    found, given = clusters(result), given_names(result)
    return [
        given.get(code) or unused(f"{found.noun.title()} {code + 1}", given.values())
        for code in range(found.count)
    ]


def naming(result: Result, code: int, name: str) -> dict[str, str | None]:
    """The change to `cluster_names` that gives a cluster this name, or none if it is empty."""
    old = {each: None for each, owner in _owners(result).items() if owner == code}
    if not (name := name.strip()):
        return {**old}
    taken = [each for other, each in given_names(result).items() if other != code]
    return {**old, unused(name, taken): packed(result.data.rows[clusters(result).codes == code])}


def _column(result: Result, _: Progress | None) -> Text | None:
    if result.view.cluster_count is None:
        return None
    return Text(clusters(result).codes.astype(np.int32), names(result))


def of_new_rows(result: Result, new: Screening) -> Text:
    """A row that is mostly estimates would land in the middle, whatever it is like."""
    codes = clusters(result).cut.parts(result.fitted.model.project(new.values, result.k))
    codes[2 * new.estimates > len(result.data.columns)] = -1
    return Text(codes.astype(np.int32), names(result))


def _names_waiting(result: Result) -> list[Notice]:
    if not (lost := [name for name in result.view.cluster_names if name not in _owners(result)]):
        return []
    message = (
        f"No cluster now has the rows that you named {listing(lost)}. A name comes back when its "
        "cluster does."
    )
    forget = Remedy("Forget", {"cluster_names": dict.fromkeys(lost)})
    return [Notice("cluster-names-waiting", "warning", message, (forget,))]


CLUSTER = Derived("Cluster", _column, _NAMED, of_new_rows, _names_waiting)
