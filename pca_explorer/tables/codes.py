"""Which values are codes for "missing", judged on the values alone. See docs/files.md.

A usual code at one end of a column is a suspect. It counts when it stands apart from the column's
other values, and a table of this many ordinary columns would hardly ever hold it by chance.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NINES = [float("9" * digits + end) for digits in range(2, 10) for end in ("", ".9", ".99")]
_COMMON = {9, -1, -9, -9.99, *_NINES, *(-nines for nines in _NINES)}
_RARER = {8, 77, 88, 97, 98, 777, 888, 997, 998, 7777, 8888, 9997, 9998, 32767, 65535}
_RARER |= {-7, -8, -77, -88, -97, -98, -100, -200, -777, -888, -998, -1000, -32768, -32767}
_CODES = sorted(_COMMON | _RARER)

# How often a table may hold such a value by chance, for it to be blanked, or asked about.
_SURE, _DOUBTFUL = 0.01, 0.05
_WILD = 0.1  # the most that a column's chance of holding one value far from its others can be
_STEPS = (100, 50, 10, 5, 2, 1, 0.5, 0.1, 0.01, 0.001)
_TAIL = 30  # values that show how long a column's tail is
_TOP = 500  # rows that clear most suspects before a whole column is looked at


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
class _Suspect:
    """One or more codes side by side at an end of a column, as 98 and 99 are in surveys."""

    column: int
    codes: list[float]  # from the outermost
    cells: int  # of the innermost code and its twins, since -999 says nothing about -8
    common: bool
    distance: float  # from the nearest other value
    spread: float  # of the other values
    step: float  # to which they and the code are rounded
    tail: float  # the chance that a column like this one reaches so far
    lone_negative: bool
    on_scale: bool  # the others are ratings or the like
    sparse: bool  # the others are mostly zeros
    matters: bool  # it holds a tenth of the column's variance

    @property
    def code(self) -> float:
        return self.codes[-1]

    @property
    def digit(self) -> bool:
        return abs(self.code) < 10

    @property
    def far(self) -> bool:
        if self.lone_negative:
            return self.distance > 1.5 * self.step
        return self.code <= -999 or self.distance > self.spread * (2 if self.cells < 3 else 1)


@dataclass(frozen=True)
class _Peers:
    """What is ordinary in the table."""

    ends: Floats  # the columns' least and greatest values, unless they are codes
    columns: int
    mostly_scales: bool

    def chance(self, suspect: _Suspect) -> float:
        """About how many columns of such a table would end in just this way without any code."""
        wild = _WILD * self._as_far(suspect)
        reaching = self.columns * self.tail(suspect)
        if suspect.lone_negative:
            reaching = min(reaching, _WILD + np.count_nonzero(self.ends < 0))
        exactly = min(1, suspect.step / (2 * abs(suspect.code)))
        # A repeat is less telling than chance would make it, because real values have caps.
        repeated = (0.4 if suspect.digit else 0.1) ** min(suspect.cells - 1, 8)
        return float(max(reaching, wild) * exactly * repeated * (1 if suspect.common else 5))

    def tail(self, suspect: _Suspect) -> float:
        """In a short column, the other columns say more about it than its own values."""
        if suspect.digit:
            return suspect.tail
        if suspect.on_scale and self.mostly_scales:
            return 0
        return min(suspect.tail, self._as_far(suspect) / self.columns if suspect.common else 1)

    def _as_far(self, suspect: _Suspect) -> int:
        """How many columns reach at least halfway to the code, with its own."""
        return 1 + int(np.count_nonzero(self.ends / suspect.code > 0.5))


def find_codes(numbers: Floats, low: Floats, high: Floats, searched: NDArray[np.bool_]) -> Codes:
    """`low` and `high` are each column's least and greatest value."""
    found, searched = Codes(), searched & (low < high)
    ends = [
        _open_ends(numbers, end, searched & (side * end > 0)) for side, end in _sides(low, high)
    ]
    if not any(map(np.any, ends)):
        return found
    known = np.concatenate([low[searched], high[searched]])
    scales = _on_scale(np.where(np.isin(top := numbers[:_TOP, searched], _CODES), 0, top))
    peers = _Peers(known[~np.isin(known, _CODES)], len(scales), 2 * scales.sum() >= len(scales))

    # The low end goes first, or -999 would make 999 look near.
    blanked: dict[int, list[float]] = {}
    for (side, _), columns in zip(_sides(low, high), map(np.flatnonzero, ends), strict=True):
        suspects = [
            [*_suspects(numbers[:, column], column, side, blanked.get(column, []))]
            for column in columns.tolist()
        ]
        for verdict, suspect in _judge(suspects, peers):
            if verdict == _Verdict.SURE:
                blanked[suspect.column] = suspect.codes
            for code in suspect.codes:
                part = found.sure if verdict == _Verdict.SURE else found.doubtful
                part.setdefault(code, []).append(suspect.column)
    return found


def _sides(low: Floats, high: Floats) -> tuple[tuple[int, Floats], ...]:
    return (-1, low), (1, high)


def _open_ends(numbers: Floats, ends: Floats, searched: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The columns that end in a code, with no ordinary value next to it in their first rows."""
    chosen = searched & np.isin(ends, _CODES)
    top = numbers[:_TOP, chosen]
    chosen[chosen] = ~((np.abs(top - ends[chosen]) <= 1) & ~np.isin(top, _CODES)).any(axis=0)
    return chosen


def _on_scale(values: Floats) -> NDArray[np.bool_]:
    """For each column, whether it holds only small whole numbers."""
    return np.asarray(~((values < -5) | (values > 10) | (values % 1 > 0)).any(axis=0))


def _suspects(values: Floats, column: int, side: int, known: list[float]) -> Iterator[_Suspect]:
    """The codes at one end with each other, then fewer and fewer of them."""
    values = values[~np.isnan(values) & ~np.isin(values, known)]
    ordered = np.sort(side * values)
    distinct = side * np.unique(ordered)[::-1]
    run = int(np.logical_and.accumulate(np.isin(distinct, _CODES) & (side * distinct > 0)).sum())
    for depth in range(run, 0, -1):
        codes = distinct[:depth].tolist()
        code = side * codes[-1]
        rest = ordered[: np.searchsorted(ordered, code)]
        if not len(rest):
            continue
        step = _step(code - rest[:: 1 + len(rest) // _TOP])
        twins = [each for each in codes if side * each < 1.5 * code]
        binary = len(distinct) - depth <= 2
        sparse = not binary and bool(np.mean(rest == 0) > 0.5)
        yield _Suspect(
            column,
            codes,
            cells=int(np.isin(values, twins).sum()),
            common=not _COMMON.isdisjoint(twins),
            distance=code - rest[-1],
            spread=rest[-1] - rest[0],
            step=step,
            tail=_tail(rest, code, step),
            lone_negative=side < 0 and rest[-1] <= 0,
            on_scale=bool(_on_scale(distinct[depth:])) and rest[0] < rest[-1] and not sparse,
            sparse=sparse,
            matters=len(rest) * rest.var() < 0.9 * len(ordered) * ordered.var(),
        )


def _step(differences: Floats) -> float:
    """Among prices such as 199 and 499 it is 100, so 999 is no coincidence there."""
    fitting = (s for s in _STEPS if np.allclose(differences / s, np.rint(differences / s), 0, 1e-6))
    return next(fitting, _STEPS[-1])


def _tail(ordered: Floats, value: float, step: float) -> float:
    """The chance of a value so high, if the upper values fall off as slowly as Pareto's law.

    Their logarithms are then exponential, and the test compares the last leap with the others.
    """
    count = min(_TAIL, (len(ordered) + 1) // 2, int(np.sum(ordered > ordered[0])))
    logs = np.log(np.append(ordered[-count - 1 :], value) - ordered[0] + step)
    leaps = (logs[1:-1] - logs[0]).sum() + count * step / (2 * np.exp(logs[-2]))  # ties hide some
    return float((1 + (logs[-1] - logs[-2]) / leaps) ** -count) if count else 1


def _judge(columns: list[list[_Suspect]], peers: _Peers) -> Iterator[tuple[_Verdict, _Suspect]]:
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


def _verdict(suspect: _Suspect, peers: _Peers) -> _Verdict:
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
        possible, sure = suspect.far or spike, suspect.far and (repeated or not modest)
    chance = peers.chance(suspect)
    if sure and chance < _SURE:
        return _Verdict.SURE
    asked = possible and suspect.common and suspect.matters and chance < _DOUBTFUL
    return _Verdict.DOUBTFUL if asked else _Verdict.ORDINARY
