"""The rows cut into clusters on the kept components, and whether they are more than segments."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pca_core.clusters import Cut, means, ward
from pca_core.valleys import Separation, blurred, separation
from pca_explorer.analysis.cache import cached, state
from pca_explorer.analysis.k_means import k_means, natural_cut, settled
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, spread_out

SEARCHED_ROWS, SETTLED_ROWS, WARD_ROWS = 5000, 30_000, 3000
DEPENDS = ("k", "view.cluster_count", "view.cluster_method")
_BLURRED_VARIABLES = 500  # a sum of more leaves no trace of their rounding
_SILHOUETTE_ROWS = 1500
_DEEPEST = 10  # components


@dataclass(frozen=True, eq=False)
class Clusters:
    codes: Indices  # (analysed rows,), from the largest cluster
    cut: Cut  # of scores before any flip
    natural: int  # how many the data have by themselves
    apart: Separation

    @cached_property
    def sizes(self) -> list[int]:
        return [*np.bincount(self.codes).tolist()]

    @property
    def count(self) -> int:
        return len(self.cut)

    @property
    def noun(self) -> str:
        return "segment" if self.count > 1 and not self.apart else "cluster"


def clusters(result: Result) -> Clusters:
    key = "clusters", state(result, DEPENDS)
    return result.fitted.derived.get(key, lambda: _find(result))


def _find(result: Result) -> Clusters:
    scores = result.fitted.model.project(result.data.values, result.k)
    natural, smooth = _natural(result, result.k), _smooth(result, result.k)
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
    sizes = np.bincount(codes, minlength=len(cut))
    order = np.argsort(-sizes, kind="stable")
    cut = replace(cut, centres=cut.centres[order[: np.count_nonzero(sizes)]])
    apart = separation(smooth, start.parts(smooth)) if len(cut) <= len(natural) else None
    return Clusters(order.argsort()[codes], cut, len(natural), apart)


@cached(*DEPENDS)
def mean_silhouette(result: Result) -> float:
    from sklearn.metrics import silhouette_score  # slow to import

    points = spread_out(result.rows, _SILHOUETTE_ROWS)
    scores = result.fitted.model.project(result.data.values[points], result.k)
    codes = clusters(result).codes[points]
    return float(silhouette_score(scores, codes)) if 1 < len({*codes}) < len(codes) else 0.0


def clearer_k(result: Result) -> tuple[int, int] | None:
    """The fewest components that show more clusters than the kept ones do, and how many."""
    deepest = min(result.components, _DEEPEST)
    if result.k >= deepest:
        return None
    if (most := len(_natural(result, deepest))) <= len(_natural(result, result.k)):
        return None
    counts = ((k, len(_natural(result, k))) for k in range(result.k + 1, deepest + 1))
    return next((k, count) for k, count in counts if count >= most)


def set_aside(result: Result) -> Indices:
    """A row with a typing error would be a cluster by itself. It joins the nearest afterwards."""
    wild = result.fitted.extremes.points
    return wild if result.rows - len(wild) > 2 else wild[:0]


def _usual(result: Result, most: int) -> Indices:
    return np.setdiff1d(spread_out(result.rows, most), set_aside(result), assume_unique=True)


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
