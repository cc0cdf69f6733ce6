"""What the score plot shows at a glance, worked out quickly on a table of any size."""

from dataclasses import replace

import numpy as np

from pca_core import DataError, fit
from pca_core.base import divide
from pca_core.selection import parallel_analysis
from pca_core.valleys import blurred, separation, widest_cut
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import driver
from pca_explorer.arrays import Floats, Indices, largest, spread_out
from pca_explorer.stoppable import is_quick

_WHOLE_FITS = 400  # the hundred shuffles of Components, if they take a quarter of a second
_SAMPLED_CELLS, _SAMPLED_ROWS = 300_000, 300
_SHUFFLES = 19  # the fewest that a test at 5% takes
_NARROW = 3  # variables
_SWAYED = 0.25  # of a component's variance
_CLUMPED_ROWS, _CLUMPED_CELLS = 2000, 200_000
_TIED = 0.05  # of an axis's length
_FAR, _CARRIED = 6, 0.25  # deviations, and of the row's score
_CROWD, _CROWD_PART = 12, 0.15  # rows, and of all rows


def is_sampled(result: Result) -> bool:
    return not is_quick(result.data.values.shape, _WHOLE_FITS)


@cached()
def real_components(result: Result) -> int:
    """How many leading components stand out from noise: in a part of the table, if it is large."""
    if not is_sampled(result):
        return parallel_job(result).run().k
    data, width = result.data, len(result.variables)
    rows = spread_out(result.rows, max(_SAMPLED_ROWS, _SAMPLED_CELLS // width))
    rows = np.setdiff1d(rows, result.fitted.extremes.points)
    columns = spread_out(width, _SAMPLED_CELLS // len(rows))
    cells = np.ix_(rows, columns)
    if ties := data.ties and data.ties.of_rows(rows):
        blocks = None if ties.blocks is None else ties.blocks[columns]
        closed = None if ties.closed is None else ties.closed[columns]
        ties = replace(ties, blocks=blocks, closed=closed)
    values, filled = data.values[cells], None if data.filled is None else data.filled[cells]
    try:
        model = fit(values, result.model.scaling)
        found = parallel_analysis(values, model, _SHUFFLES, estimated=filled, ties=ties)
    except DataError:  # nothing varies in this part
        return 0
    return min(found.k, result.components)


def is_noise(result: Result) -> bool:
    """Shuffling keeps each variable's spread, so one that dominates is a pattern it cannot see."""
    dominated = any(each.code == "dominant-variable" for each in result.fitted.notices)
    return not real_components(result) and not dominated


def is_narrow(result: Result) -> bool:
    """So few variables can make clumps or curves that are plain to see, and yet not correlate."""
    return len(result.variables) <= _NARROW


def starting_k(result: Result) -> int:
    """The suggested k, but no less than the plot shows. Two variables keep one component."""
    return (
        1 if len(result.variables) < 3 else min(max(2, real_components(result)), result.components)
    )


@cached("flips")
def swaying(result: Result, axis: int) -> Indices:
    """The wild rows, furthest first, if this component is more about them than about the rest."""
    wild = result.fitted.extremes.points
    if not len(wild):
        return wild
    scores = result.score(axis)
    parts = scores[wild] ** 2 / (scores @ scores)
    if parts.sum() < _SWAYED:
        return wild[:0]
    return wild[largest(parts, int(np.count_nonzero(parts > parts.max() / 10)))]


def distorting(result: Result, axis: int) -> Indices:
    """As `swaying`, or the one row that drives it, wild or not."""
    point = driver(result, axis)
    return swaying(result, axis) if point is None else np.array([point])


@cached("flips")
def gap(result: Result, axis: int) -> int:
    """How many rows lie beyond a clear gap along this axis, on its smaller side. Mostly none."""
    data = result.data
    if data.categories:  # they make clumps of any rows
        return 0
    points = np.setdiff1d(spread_out(result.rows, _CLUMPED_ROWS), result.fitted.extremes.points)
    places = result.score(axis)[points]
    if (cut := widest_cut(places)) is None:
        return 0
    if len(points) * len(data.variables) <= _CLUMPED_CELLS:  # rounding makes gaps too
        filled = None if data.filled is None else data.filled[points]
        places = result.solution.scores(blurred(data.values[points], filled), [axis])[:, 0]
    if separation(places[:, None], 1 * (places > cut)) != "clear":
        return 0
    above = int(np.count_nonzero(result.score(axis) > cut))
    return min(above, result.rows - above)


@cached("flips")
def ends(result: Result, axis: int, most: int = 2) -> tuple[Indices, Indices]:
    """The lowest and the highest points, furthest first, but for any that a crowd ties with."""
    scores, most = result.score(axis), min(most, max(1, result.rows // 4))
    reach, crowd = _TIED * np.ptp(scores), max(_CROWD, _CROWD_PART * result.rows)

    def end(along: Floats) -> Indices:
        points = largest(along, most)
        return points[[np.count_nonzero(along >= each - reach) < crowd for each in along[points]]]

    return end(-scores), end(scores)


def carried(result: Result, axis: int, points: Indices) -> dict[int, int]:
    """Those of the points that one far value has carried along the axis, each with its variable.

    Among several such values none is lone, and yet each may be a slip.
    """
    data, model, values = result.data, result.model, result.data.values[points]
    sizes = np.abs(divide(values - model.mean, model.deviations))[:, : data.numbers]
    if sizes.shape[1] < 2:
        return {}
    if data.filled is not None:
        sizes[data.filled[points, : data.numbers]] = 0
    (second, first), variables = np.partition(sizes, -2, axis=1)[:, -2:].T, sizes.argmax(axis=1)
    without = np.where(np.arange(values.shape[1]) == variables[:, None], model.mean, values)
    left = divide(result.solution.scores(without, [axis])[:, 0], result.score(axis)[points])
    found = (first > np.maximum(_FAR, 2 * second)) & (left < 1 - _CARRIED)
    return dict(zip(points[found].tolist(), variables[found].tolist(), strict=True))
