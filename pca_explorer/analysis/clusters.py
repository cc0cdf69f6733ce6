"""The rows cut into clusters on the kept components, and whether they are more than segments."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pca_core.clusters import Cut, means, ward
from pca_core.valleys import Separation, blurred, separation
from pca_explorer.analysis.cache import cached, state
from pca_explorer.analysis.k_means import k_means, natural_cut, settled
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.row_sets import unpacked
from pca_explorer.arrays import Floats, Indices, spread_out

SEARCHED_ROWS, SETTLED_ROWS, WARD_ROWS = 5000, 30_000, 3000
_CUT = ("k", "view.cluster_count", "view.cluster_method")
DEPENDS = (*_CUT, "view.cluster_names", "view.cluster_places")
_ALIKE = 0.75  # of the named rows that are in the cluster, and of its rows that were named
_BLURRED_VARIABLES = 500  # a sum of more leaves no trace of their rounding
_SILHOUETTE_ROWS = 1500
_DEEPEST = 10  # components


@dataclass(frozen=True, eq=False)
class Clusters:
    codes: Indices  # (analysed rows,), from the largest cluster, unless a name holds the place
    cut: Cut  # of scores before any flip
    natural: int  # how many the data have by themselves
    apart: Separation
    given: dict[int, str] = field(default_factory=dict)  # the user's names

    @cached_property
    def sizes(self) -> list[int]:
        return [*np.bincount(self.codes).tolist()]

    @property
    def count(self) -> int:
        return len(self.cut)

    @property
    def noun(self) -> str:
        return "segment" if self.count > 1 and not self.apart else "cluster"

    def ordered(self, order: Indices) -> "Clusters":
        """With the clusters in this order, which has all that have rows."""
        codes = np.zeros(self.count, np.intp)
        codes[order] = np.arange(len(order))
        cut = replace(self.cut, centres=self.cut.centres[order])
        return replace(self, codes=codes[self.codes], cut=cut)


def depth(result: Result) -> int:
    """The components that are clustered. Of two variables one is kept, but the plot shows both."""
    return result.components if len(result.variables) == 2 else result.k


def clustered_scores(result: Result, values: Floats) -> Floats:
    return result.fitted.model.project(values, depth(result))


def clusters(result: Result) -> Clusters:
    memo = result.fitted.derived
    found = memo.get(("clusters", state(result, _CUT)), lambda: _find(result))
    if not result.view.cluster_names:
        return found
    return memo.get(("named", state(result, DEPENDS)), lambda: _named(result, found))


def _named(result: Result, found: Clusters) -> Clusters:
    """A name belongs to the rows that were named, so it cannot slip to another cluster.

    It keeps its place in the order too, and with that its colour.
    """
    given, places = {}, {}
    for name, rows in result.view.cluster_names.items():
        named = found.codes[unpacked(rows, result.table.rows)[result.data.rows]]
        shared = np.bincount(named, minlength=found.count)
        code = int(shared.argmax())
        if shared[code] >= _ALIKE * max(len(named), found.sizes[code]):
            given[code] = name
    for code, name in given.items():
        if (place := result.view.cluster_places.get(name, code)) < found.count:
            places[place] = code
    rest = (code for code in range(found.count) if code not in places.values())
    order = [places[place] if place in places else next(rest) for place in range(found.count)]
    given = {order.index(code): name for code, name in given.items()}
    return replace(found.ordered(np.array(order)), given=given)


def _find(result: Result) -> Clusters:
    scores = clustered_scores(result, result.data.values)
    natural, smooth = _natural(result, depth(result)), _smooth(result, depth(result))
    count = wanted if isinstance(wanted := result.view.cluster_count, int) else len(natural)
    if result.view.cluster_method == "ward" and count > 1:
        points = _usual(result, WARD_ROWS)
        parts = ward(scores[points], count)
        start = cut = Cut(means(scores[points], parts))
        codes = cut.parts(scores)
        codes[points] = parts
    else:
        start = natural
        if count != len(natural):
            start = k_means(scores[_usual(result, SEARCHED_ROWS)], count)
        cut = settled(start, scores[_usual(result, SETTLED_ROWS)])
        codes = cut.parts(scores)
    sizes = np.bincount(codes)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    apart = separation(smooth, start.parts(smooth)) if len(order) <= len(natural) else None
    return Clusters(codes, cut, len(natural), apart).ordered(order)


@cached(*_CUT)
def mean_silhouette(result: Result) -> float:
    from sklearn.metrics import silhouette_score  # slow to import

    points = spread_out(result.rows, _SILHOUETTE_ROWS)
    scores = clustered_scores(result, result.data.values[points])
    codes = clusters(result).codes[points]
    return float(silhouette_score(scores, codes)) if 1 < len({*codes}) < len(codes) else 0.0


def clearer_k(result: Result) -> tuple[int, int] | None:
    """The fewest components that show more clusters than the kept ones do, and how many."""
    kept, deepest = depth(result), min(result.components, _DEEPEST)
    if kept >= deepest or (most := len(_natural(result, deepest))) <= len(_natural(result, kept)):
        return None
    counts = ((k, len(_natural(result, k))) for k in range(kept + 1, deepest + 1))
    return next((k, count) for k, count in counts if count >= most)


def set_aside(result: Result) -> Indices:
    """A row with a typing error would be a cluster by itself. It joins the nearest afterwards."""
    wild = result.fitted.extremes.points
    return wild if result.rows - len(wild) > 2 else wild[:0]


def strays(result: Result) -> Indices:
    """The points of clusters that have under five rows, and a tenth of an even share at most."""
    found = clusters(result)
    tiny = np.array(found.sizes) <= min(4, result.rows / found.count / 10)
    return np.flatnonzero(tiny[found.codes])


def _usual(result: Result, most: int) -> Indices:
    """In the order of PC1, so that sorting the file gives no other clusters."""
    points = np.setdiff1d(spread_out(result.rows, most), set_aside(result), assume_unique=True)
    return points[np.argsort(result.fitted.model.project(result.data.values[points], 1)[:, 0])]


@cached()
def _natural(result: Result, k: int) -> Cut:
    return natural_cut(_smooth(result, k))


def _smooth(result: Result, k: int) -> Floats:
    """The scores of a sample, without the gaps that come only from rounding."""
    points, data = _usual(result, SEARCHED_ROWS), result.data
    if len(data.variables) > _BLURRED_VARIABLES:
        return np.take(result.fitted.model.project(data.values, k), points, axis=0)
    filled = None if data.filled is None else data.filled[points]
    return result.fitted.model.project(blurred(data.values[points], filled), k)
