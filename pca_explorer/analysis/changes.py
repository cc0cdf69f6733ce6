"""What differs from the reference in some rows: an alarm's, a period's, or a group of new ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.alarms import change
from pca_core.quantiles import binomial_below
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.grouping import MOST_GROUPS
from pca_explorer.analysis.outliers import Screening, screen_new
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, largest, spread_out

_MOST_CELLS = 1_000_000
_MOST_CULPRITS = 3
_FAULT = 50  # the least blame for a value that cannot be used
_MOST_COLUMNS = 20
_FALSE_ALARMS = 0.01


@dataclass(frozen=True)
class Moved:
    variable: int
    column: str
    category: str  # if it is one of a column's categories, whose means are then shares
    mean: float  # in original units
    usual: float
    shift: float  # in the reference's standard deviations
    spread: float  # as a multiple of the reference's
    blame: float
    constant: bool = False  # in the reference
    fault: str = ""  # what is wrong with most of its values, which then have no numbers

    @property
    def only_out_of_step(self) -> bool:
        return not (self.fault or self.category) and abs(self.shift) < 1 and self.spread <= 2


@dataclass(frozen=True)
class NewGroup:
    name: str
    rows: int
    past: int  # or with an odd value
    mainly: list[str]  # empty unless more are past a limit than chance explains


def moved(
    result: Result, usual: Indices, parts: Sequence[tuple[Screening, Indices]], most: int = 12
) -> list[Moved]:
    """The screenings' points against the `usual` analysed ones. The most changed comes first."""
    data, enough = result.data, max(50, _MOST_CELLS // len(result.variables))
    total = sum(len(points) for _, points in parts)
    parts = [(each, at[spread_out(len(at), -(-enough * len(at) // total))]) for each, at in parts]
    values = np.concatenate([each.values[at] for each, at in parts])
    gaps = np.concatenate(
        [np.zeros_like(s.values[at], bool) if s.filled is None else s.filled[at] for s, at in parts]
    )
    tame = np.setdiff1d(usual, result.fitted.extremes.points, assume_unique=True)
    usual = tame if len(tame) > 1 else usual
    found = change(
        parts[-1][0].model, data.values[usual[spread_out(len(usual), enough)]], values, gaps
    )
    blame = np.nan_to_num(found.blame, nan=-1)
    mean, centre = data.undo(np.where(blame < 0, found.usual, found.mean)), data.undo(found.usual)
    names = {at: name for c in data.categories for at, name in enumerate(c.names, c.places.start)}
    listed: dict[str, Moved] = {}
    for each, at in parts:
        for fault in each.faults:
            if 2 * np.count_nonzero(fault.points[at]) > len(values):
                name, worst = result.table.short(fault.column), max(blame.max(), _FAULT)
                listed[name] = Moved(-1, name, "", np.nan, np.nan, 0, 0, worst, fault=fault.cause)
    for i in largest(blame, 4 * most).tolist():
        column = result.table.short(data.columns[data.owners[i]])
        numbers = mean[i], centre[i], found.shift[i], found.spread[i], blame[i], found.constant[i]
        if blame[i] >= 0:
            listed.setdefault(column, Moved(i, column, names.get(i, ""), *numbers))
    return [*listed.values()][:most]


def culprits(found: Sequence[Moved]) -> list[Moved]:
    """Those that stand out about as much as the first. One that really moves puts the others out
    of step with it, which is no fault of theirs."""
    some = [each for each in found[:_MOST_CULPRITS] if each.blame >= found[0].blame / 2]
    return [each for each in some if some[0].only_out_of_step or not each.only_out_of_step]


@cached("new", "k", "view.confidence")
def new_groups(result: Result) -> tuple[str, Indices, list[NewGroup]] | None:
    """The column that tells the new rows past a limit from the others best, each point's group in
    it, and those groups. A row with no value is in group -1."""
    new = screen_new(result)
    assert new is not None
    labels = new.labels
    # A column of batches may have too many values in the reference, and only one in the new rows.
    wanted = [*result.fitted.labels.groups, *result.fitted.labels.with_role("categories")]
    columns = [*filter(None, map(labels.spelling, wanted)), *labels.groups][:_MOST_COLUMNS]
    texts = {name: labels.text(name) for name in columns}
    codes = {
        name: text.codes[new.rows].astype(np.intp)
        for name, text in texts.items()
        if 0 < len(text.values) <= MOST_GROUPS
    }
    if not codes:
        return None
    column = max(codes, key=lambda name: _telling(codes[name] + 1, new.flagged.astype(float)))
    chance = max(1 - result.view.confidence**new.tests, 1e-9)
    groups, names = [], texts[column].values
    for code, name in enumerate(names):
        members = np.flatnonzero(codes[column] == code)
        past, mainly = members[new.flagged[members]], []
        # Twice the chance, since the limits are themselves estimates.
        luck = len(past) and 1 - binomial_below(len(past) - 1, len(members), min(0.9, 2 * chance))
        if len(past) and luck < _FALSE_ALARMS / len(names):
            found = culprits(moved(result, np.arange(result.rows), [(new, past)]))
            mainly = [each.column for each in found]
        groups.append(NewGroup(name, len(members), len(past), mainly))
    return column, codes[column], groups


def _telling(codes: Indices, past: Floats) -> float:
    """χ² of the groups against being past a limit, less what their number alone gives."""
    sizes, hits, share = np.bincount(codes), np.bincount(codes, past), past.mean()
    apart = np.sum((hits - share * sizes) ** 2 / np.maximum(sizes, 1))
    return float(apart / (share * (1 - share)) - 2 * np.count_nonzero(sizes)) if apart else -2.0
