"""Which groups lie apart in the score plot, judged by how far they overlap there."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pca_core.groups import link
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.grouping import MOST_GROUPS, codes_of
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.telling import FEWEST
from pca_explorer.arrays import Floats, Indices, Mask, spread_out, tally

# The part of either group that may lie on the other's side of a straight line.
CLEARLY, MOSTLY = 0.025, 0.15
_MOST_ROWS = 2000  # in a group
_FALSE_ALARMS = 0.02  # of tables, over every column, pair of groups and axis
_MANY_OTHERS = 0.45  # of the other rows, which a group must part from to be worth the headline
_LEANS = 0.15  # of an axis's variance
_FLAT = 0.02  # of the widest axis: on one so thin, nothing can be seen
_SPECKS = 0.2  # of its deviation: groups whose middles are nearer look like one
_NEIGHBOURS = 400
_MOST_BLOCKINGS, _MOST_PAIRS = 10, 100  # columns, and the groups of each
_ANGLES = np.radians(np.arange(7.5, 180, 7.5))


@dataclass(frozen=True)
class Apart:
    """Each of `groups` lies apart from each of `others`, or with none of those, from each other."""

    groups: list[str]
    others: list[str]
    axes: tuple[int, ...]  # that it takes
    clearly: bool
    whole: bool  # no group of the column is left unnamed


@dataclass(frozen=True)
class Lean:
    """One group lies higher than another: mostly, or in every group of the column `within`."""

    low: str
    high: str
    axis: int
    within: str = ""


@dataclass(frozen=True)
class Verdict:
    apart: Apart | None = None
    lean: Lean | None = None  # where none lie apart
    overlap: bool = False  # every two groups do. Without it, chance may have parted some

    @property
    def axes(self) -> tuple[int, ...]:
        """Along which the groups differ."""
        return self.apart.axes if self.apart else (self.lean.axis,) if self.lean else ()


@cached("flips", "axes")
def groups_apart(result: Result, column: str) -> Verdict:
    """Only for the file's own groups: any that the scores made, or that made them, are apart."""
    if result.labels.roles.get(column) != "group":
        return Verdict()
    codes, values = codes_of(result, column), result.labels.text(column).values
    sizes = tally(codes)
    judged = np.flatnonzero(sizes >= FEWEST).tolist()
    if len(judged) < 2 or np.count_nonzero(sizes) > MOST_GROUPS:
        return Verdict()
    members = [np.flatnonzero(codes == c)[spread_out(sizes[c], _MOST_ROWS)] for c in judged]
    clouds = [np.column_stack([result.score(a)[each] for a in result.axes]) for each in members]
    usual = ~np.isin(np.concatenate(members), result.fitted.extremes.points)
    spreads = np.concatenate(clouds)[usual].std(axis=0)
    clouds = [each * (spreads > _FLAT * spreads.max()) for each in clouds]
    views = _views(result.axes, spreads)
    parted = {
        (clearly, axes): _parted(clouds, directions, CLEARLY if clearly else MOSTLY)
        for clearly in (True, False)
        for axes, directions in views.items()
    }
    seeming = np.logical_or.reduce([*parted.values()])
    middles = np.array([np.median(each, axis=0) for each in clouds])
    distances = np.linalg.norm(middles[:, None] - middles, axis=2)
    real = _beyond_chance(result, clouds, seeming & (distances > _SPECKS * spreads.max()))
    names, whole = [values[c] for c in judged], len(judged) == int(np.count_nonzero(sizes))
    parted = {view: each & real for view, each in parted.items()}
    if apart := _strongest(parted, np.array(names), sizes[judged], distances, whole):
        return Verdict(apart)
    if whole and (paired := _paired(result, members, clouds, names)):
        return Verdict(lean=paired)
    overlap = whole and not seeming.any() and _mingled(clouds)
    return Verdict(lean=_lean(result, clouds, names), overlap=overlap)


def _strongest(
    parted: dict[tuple[bool, tuple[int, ...]], Mask],
    names: np.ndarray,
    sizes: Indices,
    distances: Floats,
    whole: bool,
) -> Apart | None:
    """A group against all others before one against some, clear before nearly so, and one axis
    before two."""
    alone = {view: each.sum(axis=1) == len(names) - 1 for view, each in parted.items()}
    (clearly, axes), own = max(alone.items(), key=lambda e: (e[1].any(), e[0][0], e[1].sum()))
    if own.any():
        return Apart(names[own].tolist(), names[~own].tolist(), axes, clearly, whole)
    # The eye sees most what parts the most rows furthest, not a handful clear of another handful.
    enough = _MANY_OTHERS * (sizes.sum() - sizes)
    seen = {v: sizes * (e * distances @ sizes) * (e @ sizes >= enough) for v, e in parted.items()}
    (clearly, axes), pairs = max(seen.items(), key=lambda each: each[1].max())
    if not pairs[first := pairs.argmax()]:
        return None
    others = names[parted[clearly, axes][first]].tolist()
    return Apart([str(names[first])], others, axes, clearly, False)


def _lean(result: Result, clouds: list[Floats], names: list[str]) -> Lean | None:
    scores, codes = _stacked(clouds)
    if not (found := link(scores, codes, result.data.spent(len(codes)))):
        return None
    at = int(found.share.argmax())
    medians = np.array([np.median(each[:, at]) for each in clouds])
    weighed = (medians - np.median(scores[:, at])) * np.sqrt(np.bincount(codes))
    low, high = weighed.argmin(), weighed.argmax()
    if found.share[at] < _LEANS or found.p[at] >= _level(result) or low == high:
        return None
    return Lean(names[low], names[high], result.axes[at])


def _paired(
    result: Result, members: list[Indices], clouds: list[Floats], names: list[str]
) -> Lean | None:
    """A treatment that moves each subject one way, though the subjects differ by more than that."""
    scores, codes = _stacked(clouds)
    columns = result.labels.with_role("group")[:_MOST_BLOCKINGS] if len(names) == 2 else []
    for column in columns:
        blocks = codes_of(result, column)[np.concatenate(members)]
        found = np.unique(blocks)
        if found[0] < 0 or not FEWEST <= len(found) <= _MOST_PAIRS:
            continue
        pairs = [[scores[(blocks == each) & (codes == side)] for side in (0, 1)] for each in found]
        if not all(len(side) for pair in pairs for side in pair):
            continue
        centred = [side - np.concatenate(pair).mean(axis=0) for pair in pairs for side in pair]
        within, sides = _stacked(centred)
        test = link(within, sides % 2, len(found) - 1)
        sure = test is not None and test.p < _level(result) / len(columns)
        for low, high in ((0, 1), (1, 0)):
            above = np.all([p[high].min(axis=0) > p[low].max(axis=0) for p in pairs], axis=0)
            if (above := above & sure).any():
                return Lean(names[low], names[high], result.axes[above.argmax()], column)
    return None


def _mingled(clouds: list[Floats]) -> bool:
    """No straight line parts a ring from its centre, yet a row's neighbour is then of its group."""
    most = _NEIGHBOURS // len(clouds)
    places, codes = _stacked([each[spread_out(len(each), most)] for each in clouds])
    order = np.random.default_rng(0).permutation(len(codes))  # or ties would favour one group
    places, codes = places[order], codes[order]
    distances = sum((column[:, None] - column) ** 2 for column in places.T)
    nearest = np.argmin(distances + np.diag(np.full(len(codes), np.inf)), axis=1)
    sizes = np.bincount(codes)
    own, by_chance = np.bincount(codes, codes[nearest] == codes) / sizes, sizes / sizes.sum()
    return bool((own - by_chance < (1 - 2 * MOSTLY) * (1 - by_chance)).all())


def _stacked(clouds: list[Floats]) -> tuple[Floats, Indices]:
    return np.concatenate(clouds), np.repeat(np.arange(len(clouds)), [*map(len, clouds)])


def _level(result: Result) -> float:
    """The p that one test needs, since any column and axis might have passed it."""
    return _FALSE_ALARMS / (len(result.labels.with_role("group")) * len(result.axes))


def _views(axes: tuple[int, ...], spreads: Floats) -> dict[tuple[int, ...], Floats]:
    """The (axes, directions) to look along: each axis, and then any slant between two."""
    unit = np.diag(1 / np.where(spreads > 0, spreads, 1))
    views: dict[tuple[int, ...], Floats] = {(axis,): unit[:, [at]] for at, axis in enumerate(axes)}
    for one, other in combinations(range(len(axes)), 2):
        slants = unit[:, [one, other]] @ [np.cos(_ANGLES), np.sin(_ANGLES)]
        views[axes[one], axes[other]] = np.column_stack([unit[:, one], slants])
    return views


def _parted(clouds: list[Floats], directions: Floats, strays: float) -> Mask:
    """(groups, groups): whether, in some direction, one ends before the other begins."""
    ranked = [np.sort(each @ directions, axis=0) for each in clouds]
    low = np.array([each[int(strays * len(each))] for each in ranked])
    high = np.array([each[-1 - int(strays * len(each))] for each in ranked])
    before = (high[:, None] + 1e-9 < low[None]).any(axis=2)
    return np.asarray(before | before.T)


def _beyond_chance(result: Result, clouds: list[Floats], pairs: Mask) -> Mask:
    """Those of the pairs that few rows, or the choice among many groups, cannot account for."""
    level = _level(result) / (len(clouds) * (len(clouds) - 1) / 2)
    real = np.zeros_like(pairs)
    for one, other in np.argwhere(np.triu(pairs)).tolist():
        scores, codes = _stacked([clouds[one], clouds[other]])
        found = link(scores, codes, result.data.spent(len(codes)))
        real[one, other] = found and found.p.min() < level
    return real | real.T
