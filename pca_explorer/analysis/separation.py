"""Where groups lie on the components, and which components tell them apart."""

from dataclasses import dataclass

import numpy as np

from pca_core import DataError
from pca_core.comparison import VariableTests, holm, variable_tests
from pca_core.design import Design
from pca_core.groups import eta_squared
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.comparison import LEVEL, MOST_COMPONENTS, setup
from pca_explorer.analysis.grouping import Grouping, codes_of, grouping
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, largest, spread_out

_SAMPLED_CELLS, _SAMPLED_ROWS = 400_000, 1000  # whichever is more
_WORTH_A_LOOK = 0.15  # more of a component's variation than on one that is shown
_DRAWN = 1500
_FEWEST_IN_A_BOX = 5


@dataclass(frozen=True, eq=False)
class Boxes:
    groups: Grouping
    edges: dict[int, Floats]  # by group: the low whisker, the quartiles and the high whisker
    points: Indices  # the ones to draw
    scores: Floats


def separating(tests: VariableTests, tested: bool = True) -> list[int]:
    """The best two components, of those that do better than chance."""
    shares = np.where(holm(tests.p) < LEVEL, tests.share, 0) if tested else tests.share
    return [index for index in largest(shares, 2).tolist() if shares[index] > 0]


def axes_for(result: Result, best: list[int]) -> tuple[int, ...] | None:
    """A score plot that has these components. None if the present one has."""
    if {*best} <= {*result.axes}:
        return None
    return tuple(sorted([*dict.fromkeys([*best, *result.axes])][: len(result.axes)]))


def better_components(result: Result) -> list[int]:
    """For the groups that colour the score plot, if its own axes clearly miss something."""
    if result.labels.roles.get(column := result.colour) != "group":
        return []
    # The first screen should not wait for a test that it will not need.
    if (shares := _shares(result, column)) is None or not _beats(
        result, shares, largest(shares, 2)
    ):
        return []
    if (tests := _tests(result, column)) is None:
        return []
    best = separating(tests)
    return best if _beats(result, tests.share, np.array(best, np.intp)) else []


def _beats(result: Result, shares: Floats, best: Indices) -> bool:
    shown = [shares[index] if index < len(shares) else 0 for index in result.axes]
    hidden = [shares[index] for index in best.tolist() if index not in result.axes]
    return bool(max(hidden, default=0) >= max(min(shown) + _WORTH_A_LOOK, max(shown) / 2))


def _scores(result: Result, points: Indices) -> tuple[Indices, Floats]:
    """Of a sample of these points, with its places among them."""
    most = max(_SAMPLED_ROWS, _SAMPLED_CELLS // len(result.variables))
    places, model = spread_out(len(points), most), result.fitted.model
    values = result.data.values
    sample = values if len(places) == len(values) else values[points[places]]
    return places, model.project(sample, min(result.components, MOST_COMPONENTS))


@cached()
def _shares(result: Result, column: str) -> Floats | None:
    places, scores = _scores(result, np.arange(result.rows))
    return eta_squared(scores, codes_of(result, column)[places])


@cached("view.within")
def _tests(result: Result, column: str) -> VariableTests | None:
    try:
        chosen = setup(result, column)
    except DataError:
        return None
    if chosen.subjects:
        scores = result.scores(min(result.components, MOST_COMPONENTS))[chosen.points]
        return variable_tests(chosen.by_subject(scores), chosen.design)
    places, scores = _scores(result, chosen.points)
    design = Design(chosen.design.groups[places], chosen.design.blocks[places])
    return variable_tests(scores, design)


@cached("flips", "derived_from")
def _placed(result: Result, column: str, component: int) -> tuple[dict[int, Floats], Indices]:
    groups, scores, edges, drawn = grouping(result, column), result.score(component), {}, []
    most = _DRAWN // len(groups.names) if result.rows > _DRAWN else _DRAWN
    for code in range(len(groups.names)):
        own = scores[points := np.flatnonzero(groups.codes == code)]
        drawn.append(points[np.union1d(spread_out(len(own), most), [own.argmin(), own.argmax()])])
        if len(own) >= _FEWEST_IN_A_BOX:
            low, middle, high = np.quantile(own, [0.25, 0.5, 0.75])
            near = own[(own >= low - 1.5 * (high - low)) & (own <= high + 1.5 * (high - low))]
            edges[code] = np.array([near.min(), low, middle, high, near.max()])
    return edges, np.concatenate(drawn)


def boxes(result: Result, column: str, component: int) -> Boxes:
    edges, points = _placed(result, column, component)
    return Boxes(grouping(result, column), edges, points, result.score(component)[points])
