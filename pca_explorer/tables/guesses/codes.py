"""Which values are codes for "missing", judged on the values alone. See docs/files.md.

A usual code at one end of a column is a suspect. It counts when it stands apart from the column's
other values, and a table of this many ordinary columns would hardly ever hold it by chance.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from pca_explorer.arrays import Floats, Mask, spread_out
from pca_explorer.tables.guesses.suspects import (
    TOP,
    Suspect,
    are_codes,
    on_scale,
    open_ends,
    suspects,
)

# How often a table may hold such a value by chance, for it to be blanked, or asked about.
_SURE, _DOUBTFUL = 0.01, 0.05
_WILD = 0.1  # the most that a column's chance of holding one value far from its others can be
_MANY_FEATURES = 30


class _Verdict(IntEnum):
    ORDINARY = 0
    DOUBTFUL = 1
    SURE = 2


@dataclass(frozen=True)
class Codes:
    """Each code with its columns."""

    sure: dict[float, list[int]] = field(default_factory=dict)
    doubtful: dict[float, list[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Peers:
    """What is ordinary in the table."""

    ends: Floats  # the columns' least and greatest values, sorted, unless they are codes
    columns: int
    mostly_scales: bool

    def chance(self, suspect: Suspect) -> float:
        """About how many columns of such a table would end in just this way without any code."""
        wild = _WILD * self._as_far(suspect)
        reaching = self.columns * self.tail(suspect)
        if suspect.lone_negative:
            reaching = min(reaching, _WILD + int(self.ends.searchsorted(0)))
        exactly = min(1, suspect.step / (2 * abs(suspect.code)))
        # A repeat is less telling than chance would make it, because real values have caps.
        repeated = (0.4 if suspect.digit else 0.1) ** min(suspect.cells - 1, 8)
        return float(max(reaching, wild) * exactly * repeated * (1 if suspect.common else 5))

    def tail(self, suspect: Suspect) -> float:
        """In a short column, the other columns say more about it than its own values."""
        if suspect.digit:
            return suspect.tail
        if suspect.on_scale and self.mostly_scales:
            return 0
        return min(suspect.tail, self._as_far(suspect) / self.columns if suspect.common else 1)

    def _as_far(self, suspect: Suspect) -> int:
        """How many columns reach at least halfway to the code, with its own."""
        below = int(self.ends.searchsorted(suspect.code / 2))
        return 1 + (below if suspect.code < 0 else len(self.ends) - below)


def find_codes(numbers: Floats, low: Floats, high: Floats, searched: Mask) -> Codes:
    """`low` and `high` are each column's least and greatest value."""
    found, searched = Codes(), searched & (low < high)
    sides = {
        -1: open_ends(numbers, low, searched & (low < 0)),  # first, or -999 makes 999 look near
        1: open_ends(numbers, high, searched & (high > 0)),
    }
    if not any(sides.values()):
        return found
    ends, every = np.append(low[searched], high[searched]), np.flatnonzero(searched)
    top = numbers[:TOP, every[spread_out(len(every), TOP)]]
    scales = on_scale(np.where(are_codes(top), 0, top))
    peers = _Peers(np.sort(ends[~are_codes(ends)]), len(every), scales.mean() >= 0.5)

    blanked: dict[int, list[float]] = {}
    for side, columns in sides.items():
        each = [[*suspects(numbers[:, at], at, side, blanked.get(at, []))] for at in columns]
        for verdict, suspect in _judge(each, peers):
            if verdict == _Verdict.SURE:
                blanked[suspect.column] = suspect.codes
            part = found.sure if verdict == _Verdict.SURE else found.doubtful
            for code in suspect.codes:
                part.setdefault(code, []).append(suspect.column)
    return found


def beyond_the_table(found: Codes, numbers: Floats) -> Codes:
    """Genes or peaks share a scale, so 999 is no code where other features reach as far."""
    if numbers.shape[1] < _MANY_FEATURES or not (found.sure or found.doubtful):
        return found
    some = numbers[:, spread_out(numbers.shape[1], 2000)]
    some = np.where(are_codes(some), 0, some)

    def rare(part: dict[float, list[int]]) -> dict[float, list[int]]:
        return {code: at for code, at in part.items() if (some / code > 0.5).any(axis=0).sum() < 2}

    return Codes(rare(found.sure), rare(found.doubtful))


def _judge(columns: list[list[Suspect]], peers: _Peers) -> Iterator[tuple[_Verdict, Suspect]]:
    """Each column's most certain suspect. A code that is sure in one column helps the others."""
    alone = [[_verdict(suspect, peers) for suspect in column] for column in columns]
    established = {
        code
        for column, verdicts in zip(columns, alone, strict=True)
        if _Verdict.SURE in verdicts
        for code in column[verdicts.index(_Verdict.SURE)].codes
    }
    for column, verdicts in zip(columns, alone, strict=True):
        for place, suspect in enumerate(column):
            plain = suspect.on_scale or suspect.lone_negative or suspect.tail < _WILD
            if suspect.far and plain and established.issuperset(suspect.codes):
                verdicts[place] = _Verdict.SURE
        if best := max(verdicts, default=_Verdict.ORDINARY):
            yield best, column[verdicts.index(best)]


def _verdict(suspect: Suspect, peers: _Peers) -> _Verdict:
    code, single, repeated = suspect.code, suspect.cells == 1, suspect.cells >= 3
    if code in (8, 9, -1):  # ordinary on many scales, so never more than a question
        fits = suspect.on_scale if code > 0 else suspect.lone_negative
        possible, sure = fits and repeated and suspect.distance > max(1, suspect.step), False
    else:
        # Off a scale, these are also ages, counts, temperatures or a slip of the decimal point.
        modest = -10 < code < 100 and not suspect.on_scale
        long_tailed = peers.tail(suspect) > _DOUBTFUL or (suspect.sparse and single)
        if (code > 0 and long_tailed) or (modest and not suspect.common):
            return _Verdict.ORDINARY
        spike = repeated and suspect.distance > max(suspect.spread / 5, 2 * suspect.step)
        # One -100 among gains is a loss.
        telling = not modest and (suspect.common or suspect.distance > suspect.spread)
        possible, sure = suspect.far or spike, suspect.far and (repeated or telling)
    chance = peers.chance(suspect)
    if sure and chance < _SURE:
        return _Verdict.SURE
    asked = possible and suspect.common and suspect.matters and chance < _DOUBTFUL
    return _Verdict.DOUBTFUL if asked else _Verdict.ORDINARY
