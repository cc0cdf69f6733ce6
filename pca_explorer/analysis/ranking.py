"""One component as an index: 0 for the lowest analysed row, and 100 for the highest."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from pca_core import DataError
from pca_core.ranking import FEWEST_ROWS, rank_ranges, ranks, ranks_among
from pca_explorer.analysis.cache import Job, cached, job
from pca_explorer.analysis.categories import by_column
from pca_explorer.analysis.outliers import Screening, screen_new
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.stoppable import is_quick, stoppable
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import Column

FIFTHS = ("top", "second-highest", "middle", "second-lowest", "bottom")
_DEPENDS = ("ranked", "flips")
_DRAWS = 400  # in fits, with the sorting
_QUICK_TURNS = (10_000, 3500)  # in k² × (variables + 100); the second is for oblimin
_MOST_APART = 3  # rows


@dataclass(frozen=True, eq=False)
class Ranking:
    """Of the analysed rows, or of new ones: each of those as if it alone joined the others."""

    index: Floats
    ranks: Indices
    equals: Indices  # analysed rows with that index, itself included if it is one
    among: int  # analysed rows

    @cached_property
    def order(self) -> Indices:
        """From the top. Tied rows come as they do in the file."""
        return np.argsort(self.ranks, kind="stable")

    @property
    def fifths(self) -> Text:
        """By the middle of tied places, or a crowd at the bottom would be in the top fifth."""
        twice_above = 2 * (self.ranks - 1) + np.maximum(self.equals - 1, 0)
        codes = np.minimum(5 * twice_above // (2 * self.among), 4)
        return Text(np.where(self.among < 5, -1, codes).astype(np.int32), FIFTHS)


def weights(result: Result) -> Floats:
    """(variables,): what turns a centred and scaled row into its score."""
    return result.solution.weights[:, result.ranked]


def share(result: Result) -> float:
    return float(result.solution.shares[result.ranked])


def _as_index(result: Result, scores: Floats) -> Floats:
    own = result.score(result.ranked)
    return np.asarray(100 * ((scores - own.min()) / np.ptp(own)))


@cached(*_DEPENDS, long=True)
def ranking(result: Result) -> Ranking:
    index = _as_index(result, result.score(result.ranked))
    places = ranks(index)
    return Ranking(index, places, np.bincount(places)[places], result.rows)


@cached(*_DEPENDS, "new", "k", long=True)
def of_new_rows(result: Result) -> Ranking:
    new = screen_new(result)
    assert new is not None
    return _placed(result, new)


def _placed(result: Result, unseen: Screening) -> Ranking:
    index = _as_index(result, result.model.prepare(unseen.values) @ weights(result))
    from_top, from_bottom = (ranks_among(n * index, n * ranking(result).index) for n in (1, -1))
    return Ranking(index, from_top, result.rows + 2 - from_top - from_bottom, result.rows)


def columns(result: Result, rows: Screening) -> list[Column]:
    """What stands beside the scores in exports, once a ranking has been asked for."""
    if result.view.rank_by is None:
        return []
    found = ranking(result) if rows.rows is result.data.rows else _placed(result, rows)
    return [("Index", found.index), ("Rank", found.ranks), ("Fifth", found.fifths)]


def points_per_unit(result: Result) -> Floats:
    """(variables,): what one centred and scaled unit adds to the index."""
    return np.asarray(100 * weights(result) / np.ptp(result.score(result.ranked)))


@dataclass(frozen=True, eq=False)
class Row:
    """An analysed row, or a new one."""

    among: Ranking
    point: int
    values: Floats  # (variables,)
    gaps: Mask  # (columns,)
    lifts: Floats  # (columns,): they add up to its index less the analysed rows' mean index


def row_at(result: Result, point: int, new: bool = False) -> Row:
    rows = (new and screen_new(result)) or result.data
    values = rows.values[[point]]
    filled = np.zeros(values.shape, bool) if rows.filled is None else rows.filled[[point]]
    lifts = by_column(result, result.model.prepare(values)[0] * points_per_unit(result))
    among = of_new_rows(result) if new else ranking(result)
    return Row(among, point, values[0], result.data.column_gaps(filled)[0], lifts)


def estimates(result: Result) -> Indices:
    """(rows,): how many of each one's cells were estimated."""
    if (filled := result.data.filled) is None:
        return np.zeros(result.rows, np.intp)
    return np.asarray(np.count_nonzero(result.data.column_gaps(filled), axis=1))


def scale_setters(result: Result) -> tuple[Indices, Floats] | None:
    """The few rows without which less than half of the scale is in use, and the part that is."""
    found = ranking(result)
    for count in range(1, min(_MOST_APART, max(result.rows // 20, result.rows >= FEWEST_ROWS)) + 1):
        tops = np.arange(count + 1)
        spans = found.index[found.order[[tops - count - 1, tops]]].T
        top = int(np.diff(spans).argmin())
        if spans[top, 1] - spans[top, 0] < 50:
            return found.order[np.r_[:top, top - count : 0]], spans[top]
    return None


def ranges_job(result: Result) -> Job[Indices]:
    """As if nothing were flipped, so that to choose the other end does not lose a long job."""
    data, rotation = result.data, result.rotation if result.ranked < result.rotated else None
    k = result.k if rotation else result.ranked + 1
    unflipped = -weights(result) if result.ranked in result.flips else weights(result)
    arguments = data.values, result.fitted.model, unflipped, k, rotation
    work = stoppable(partial(rank_ranges, *arguments, data.filled, data.rank), data.values.shape)
    quick = is_quick(data.values.shape, _DRAWS)
    if rotation:
        quick &= k * k * (len(result.variables) + 100) < _QUICK_TURNS[rotation == "oblimin"]
    depends = ("ranked", "rotation", "k") if rotation else ("ranked",)
    return job("Find how far the ranks could move", result, work, *depends, quick=quick)


def ranges_jobs(result: Result) -> list[Job[Indices]]:
    return [ranges_job(result)] if result.rows >= FEWEST_ROWS else []


def ranges(result: Result) -> Indices | None:
    """(2, rows): the best and worst ranks, unless they wait for a request or have too few rows."""
    try:
        found = next((each.if_ready() for each in ranges_jobs(result)), None)
    except DataError:  # a resample could not be fitted
        return None
    if found is None or result.ranked not in result.flips:
        return found
    return np.asarray(np.maximum(result.rows + 2 - ranking(result).equals - found[::-1], 1))
