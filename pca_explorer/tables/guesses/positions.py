"""Columns that say where a row stands among the others: intervals, depths and ranks."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.guesses.roles import Guess, as_words

_TOP = 300
_FROM_TO = re.compile(r"\b(from|top|start|von|desde)\b.*\|.*\b(to|bottom|base|end|bis|hasta)\b")
_DEPTH = re.compile(r"\bdepth\b|tiefe|profond|profund")


def intervals(numbers: Floats, names: Sequence[str], columns: Indices) -> dict[int, Guess]:
    """Neighbours such as "from" and "to" down a drill hole, and their difference or middle."""
    found = {}
    for pair in pairwise(columns.tolist()):
        start, end = numbers[:_TOP, pair].T
        known = np.isfinite(start + end)
        width = (end - start)[known].round(6)
        if len(width) < max(6, len(start) / 2) or np.mean(width > 0) < 0.95:
            continue
        if _commonest(start[known])[1] > 0.3 or np.median(width) > np.ptp(start[known]) / 2:
            continue
        chained = np.mean(start[known][1:] == end[known][:-1]) > 0.5
        even = _commonest(width)[1] > 0.7
        named = bool(_FROM_TO.search("|".join(as_words([names[at] for at in pair]))))
        # Last year's and this year's size are chained too, but never start again.
        again = (np.diff(start[known]) < 0).any()
        # One reading may be another plus a constant, as Eh is ORP + 200, but those do not meet.
        meet = np.isin(end[known].round(6), start[known].round(6)).mean() > 0.7
        tiled = len(np.unique(start[known])) > 10 and (meet or np.mean(np.diff(start) > 0) > 0.8)
        if chained or (even and (named or tiled)):
            sure = bool(named or (chained and (even or again)))
            top = numbers[:_TOP, columns][known]
            worked_out = [width, (start + end)[known] / 2]
            same = [np.isclose(top, each[:, None]).mean(axis=0) > 0.95 for each in worked_out]
            for column in (*pair, *columns[np.any(same, axis=0)].tolist()):
                found[column] = Guess("ignored", "interval", sure)
    return found


def _commonest(values: Floats) -> tuple[float, float]:
    """That value, and its share."""
    levels, uses = np.unique(values, return_counts=True)
    return levels[uses.argmax()], uses.max() / len(values)


def down_each_group(values: Floats, name: str) -> Guess | None:
    """11 12 13 14 40 41 42: steady steps, with a leap where the next hole or person begins."""
    steps = np.diff(values[:_TOP]).round(6)
    if len(steps) < 11 or len(np.unique(values[:_TOP])) < 8:
        return None
    step, share = _commonest(steps)
    deeper = np.mean(steps > 0) > 0.7 and _DEPTH.search(as_words([name])[0])
    restarts = (steps * (step or 1) < 0).any()
    steady = step and share > 0.8
    return Guess("ignored", "steady", False) if restarts and (steady or deeper) else None


def stages(values: Floats) -> Guess | None:
    """1 1 4 4 4 7 24 1 4 4 7 24: times or distances that rise and begin again, in uneven runs."""
    steps = np.diff(values)
    rises, landings = np.sum(steps > 0), values[1:][steps < 0]
    if len(landings) < 2 or rises < max(10, 2.5 * len(landings)):
        return None
    few = len(np.unique(values)) <= min(30, len(values) / 3)
    return (
        Guess("group", "steady", False) if few and np.mean(landings == values.min()) > 0.6 else None
    )


def ranks(column: Floats) -> Guess | None:
    """Places in a race: down the file, within classes that are mixed, or in any order."""
    top = column[:_TOP][~np.isnan(column[:_TOP])]
    if len(top) < 10 or (top != np.rint(top)).any() or top.min() < 1:
        return None
    if top[0] == 1 and top.max() >= max(8, len(top) / 10) and _counted(top) > 0.85:
        return Guess("ignored", "rank", bool(np.mean(np.diff(top) == 1) > 0.7 or len(top) >= 30))
    if top.max() > len(column) or len(np.unique(top)) < 0.8 * len(top):
        return None
    values = column[~np.isnan(column)]
    in_place = np.sort(values) == np.arange(1, len(values) + 1)  # but for ties
    return Guess("ignored", "rank", False) if in_place.mean() > 0.8 else None


def _counted(values: Floats) -> float:
    """The share of values that carry on a count, if several may run side by side."""
    reached: list[float] = []
    carried = 0
    for value in values.tolist():
        # A count skips a number after a tie, or where a row was removed.
        last = next((each for each in (value - 1, value - 2) if each in reached), None)
        if value > 1 and last is not None:
            reached.remove(last)
        carried += last == value - 1 or (value == 1 and len(reached) < len(values) / 10)
        reached.append(value)
    return carried / len(values)
