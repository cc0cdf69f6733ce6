"""Where groups lie on the components, and which components tell them apart."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from pca_core import DataError
from pca_core.comparison import VariableTests, holm, variable_tests
from pca_core.design import Design
from pca_core.groups import eta_squared
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.comparison import LEVEL, Setup, setup
from pca_explorer.analysis.grouping import Grouping, codes_of, grouping
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, largest, spread_out, tally

_MOST_COMPONENTS, _SAMPLED_ROWS = 10, 20_000
_WORTH_A_LOOK = 0.15  # more of a component's variation than on one that is shown
_DRAWN = 600
_FEWEST_IN_A_BOX = 5


@dataclass(frozen=True, eq=False)
class Boxes:
    groups: Grouping
    edges: dict[int, Floats]  # by group: the low whisker, the quartiles and the high whisker
    points: Indices  # the ones to draw
    scores: Floats


def separating(result: Result, chosen: Setup, differ: bool = False) -> dict[int, float]:
    """The best two components, of those that do better than chance, with the groups' shares.

    Groups that are known to `differ` do so somewhere, even if no one component proves it.
    """
    tests = _tests(result, chosen)
    clear = holm(tests.p) < LEVEL
    shares = tests.share * (clear if chosen.testable and (clear.any() or not differ) else 1)
    best = [index for index in largest(shares, 2).tolist() if shares[index] > shares.max() / 20]
    return {index: shares[index] for index in best}


def axes_for(result: Result, best: Collection[int]) -> tuple[int, ...] | None:
    """A score plot that has these components. None if the present one has."""
    if {*best} <= {*result.axes}:
        return None
    return tuple(sorted([*dict.fromkeys([*best, *result.axes])][: len(result.axes)]))


def better_components(result: Result) -> list[int]:
    """For the groups that colour the score plot, if its own axes clearly miss something."""
    if result.labels.roles.get(column := result.colour) != "group":
        return []
    # The first screen should not wait for a test that it will not need.
    shares = _shares(result, column)
    if shares is None or not _beats(result, shares, largest(shares, 2).tolist()):
        return []
    try:
        chosen = setup(result, column)
    except DataError:
        return []
    best = [*separating(result, chosen)]
    return best if _beats(result, _tests(result, chosen).share, best) else []


def _beats(result: Result, shares: Floats, best: list[int]) -> bool:
    shown = [shares[index] if index < len(shares) else 0 for index in result.axes]
    hidden = [shares[index] for index in best if index not in result.axes]
    return bool(max(hidden, default=0) >= max(min(shown) + _WORTH_A_LOOK, max(shown) / 2))


def _scores(result: Result, points: Indices) -> Floats:
    values = result.data.values if len(points) == result.rows else result.data.values[points]
    return result.solution.project(values, min(result.components, _MOST_COMPONENTS))


@cached("flips")
def _shares(result: Result, column: str) -> Floats | None:
    points = spread_out(result.rows, _SAMPLED_ROWS)
    return eta_squared(_scores(result, points), codes_of(result, column)[points])


@cached("flips")
def _tests(result: Result, chosen: Setup) -> VariableTests:
    design = chosen.design
    if chosen.subjects or design.blocked:  # a sample would part the rows of a pair
        return variable_tests(chosen.by_subject(_scores(result, chosen.points)), design)
    places = spread_out(len(chosen.points), _SAMPLED_ROWS)
    return variable_tests(_scores(result, chosen.points[places]), Design(design.groups[places]))


def boxes(result: Result, column: str, component: int, within: str = "") -> Boxes:
    """Within a column, each score is less its block's mean, as the test sees it."""
    return Boxes(grouping(result, column), *_placed(result, column, component, within))


@cached("flips", "derived_from")
def _placed(
    result: Result, column: str, component: int, within: str
) -> tuple[dict[int, Floats], Indices, Floats]:
    groups, scores = grouping(result, column), result.score(component)
    codes, edges, drawn = groups.codes, {}, []
    if within:
        blocks = codes_of(result, within)
        scores = Design(codes, blocks + 1).centred(scores[:, None])[:, 0]
        codes = np.where(blocks < 0, -1, codes)
    most = _DRAWN // len(groups.names) if result.rows > _DRAWN else _DRAWN
    for code in np.flatnonzero(tally(codes)).tolist():
        own = scores[points := np.flatnonzero(codes == code)]
        drawn.append(points[np.union1d(spread_out(len(own), most), [own.argmin(), own.argmax()])])
        if len(own) >= _FEWEST_IN_A_BOX:
            low, middle, high = np.quantile(own, [0.25, 0.5, 0.75])
            near = own[(own >= low - 1.5 * (high - low)) & (own <= high + 1.5 * (high - low))]
            edges[code] = np.array([near.min(), low, middle, high, near.max()])
    points = np.concatenate(drawn)
    return edges, points, scores[points]
