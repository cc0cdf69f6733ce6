"""Which groups lie apart in the score plot, judged by how far they overlap there."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pca_core.groups import link
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.grouping import MOST_GROUPS, codes_of
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Mask, spread_out

# The part of either group that may lie on the other's side of a straight line.
CLEARLY, MOSTLY = 0.025, 0.15
_FEWEST, _MOST_ROWS = 3, 2000  # in a group
_FALSE_ALARMS = 0.02  # of tables, over every column, pair of groups and axis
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
class Verdict:
    apart: Apart | None = None
    overlap: bool = False  # every two groups do. With neither, chance could have parted them


@cached("flips", "axes")
def groups_apart(result: Result, column: str) -> Verdict:
    """Only for the file's own groups: any that the scores made, or that made them, are apart."""
    if result.labels.roles.get(column) != "group":
        return Verdict()
    codes, values = codes_of(result, column), result.labels.text(column).values
    sizes = np.bincount(codes + 1)[1:]
    judged = np.flatnonzero(sizes >= _FEWEST).tolist()
    if len(judged) < 2 or np.count_nonzero(sizes) > MOST_GROUPS:
        return Verdict()
    members = [np.flatnonzero(codes == c)[spread_out(sizes[c], _MOST_ROWS)] for c in judged]
    clouds = [np.column_stack([result.score(a)[each] for a in result.axes]) for each in members]
    views = _views(result.axes, np.concatenate(clouds).std(axis=0))
    parted = {
        (clearly, axes): _parted(clouds, directions, CLEARLY if clearly else MOSTLY)
        for clearly in (True, False)
        for axes, directions in views.items()
    }
    seeming = np.logical_or.reduce([*parted.values()])
    real = _beyond_chance(result, clouds, seeming)
    names, whole = np.array([values[c] for c in judged]), len(judged) == np.count_nonzero(sizes)
    # The strongest that can be said: a group against all others before a pair, then clear before
    # nearly so, and one axis before two.
    alone = {key: (each & real).sum(axis=1) == len(names) - 1 for key, each in parted.items()}
    (clearly, axes), own = max(alone.items(), key=lambda e: (e[1].any(), e[0][0], e[1].sum()))
    if own.any():
        return Verdict(Apart(names[own].tolist(), names[~own].tolist(), axes, clearly, whole))
    for (clearly, axes), each in parted.items():
        if (pairs := each & real).any():
            first = pairs.sum(axis=1).argmax()
            return Verdict(
                Apart([str(names[first])], names[pairs[first]].tolist(), axes, clearly, False)
            )
    return Verdict(overlap=not seeming.any())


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
    """Those of the pairs that few rows, or the choice among many columns, cannot account for."""
    tries = len(result.labels.with_role("group")) * len(clouds) * (len(clouds) - 1) / 2
    real = np.zeros_like(pairs)
    for one, other in np.argwhere(np.triu(pairs)).tolist():
        scores = np.concatenate([clouds[one], clouds[other]])
        codes = np.repeat([0, 1], [len(clouds[one]), len(clouds[other])])
        found = link(scores, codes, result.data.spent(len(codes)))
        real[one, other] = found and found.p.min() < _FALSE_ALARMS / (tries * len(result.axes))
    return real | real.T
