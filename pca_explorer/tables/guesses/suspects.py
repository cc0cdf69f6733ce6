"""Usual codes for "missing" at the end of a column, and how they lie among its other values."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from pca_explorer.arrays import Floats, Mask

_NINES = [float("9" * digits + end) for digits in range(2, 10) for end in ("", ".9", ".99")]
_COMMON = {9, -1, -9, -9.99, *_NINES, *(-nines for nines in _NINES)}
_RARER = {8, 77, 88, 97, 98, 777, 888, 997, 998, 7777, 8888, 9997, 9998, 32767, 65535}
_RARER |= {-7, -8, -77, -88, -97, -98, -100, -200, -777, -888, -998, -1000, -32768, -32767}
_CODES = _COMMON | _RARER

_STEPS = np.array([100, 50, 10, 5, 2, 1, 0.5, 0.1, 0.01, 0.001])
_TAIL = 30  # values that show how long a column's tail is
TOP = 500  # rows that clear most columns before a whole one is looked at


@dataclass(frozen=True)
class Suspect:
    """One or more codes side by side at an end of a column, as 98 and 99 are in surveys."""

    column: int
    codes: list[float]  # from the outermost
    cells: int  # of the innermost code and its twins, since -999 says nothing about -8
    common: bool  # one of those is among the commonest codes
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
        ranges = 0.2 if self.code <= -999 else 2 if self.cells < 3 else 1
        return self.distance > ranges * self.spread


def are_codes(values: Floats) -> Mask:
    return np.isin(values, list(_CODES))


def on_scale(values: Floats) -> Mask:
    """For each column, whether it holds only small whole numbers."""
    return np.asarray(~((values < -5) | (values > 10) | (values % 1 > 0)).any(axis=0))


def open_ends(numbers: Floats, ends: Floats, searched: Mask) -> list[int]:
    """The columns that end in a code, unless their first rows show that it is a mere value."""
    columns = np.flatnonzero(searched & are_codes(ends))
    top, ends = numbers[:TOP, columns], ends[columns]
    cleared = ((np.abs(top - ends) <= 1) & ~are_codes(top)).any(axis=0)
    cleared |= np.isin(ends, (77, 88, 97, 98)) & ((top > 10) & (top < 77)).any(axis=0)
    rare = (len(numbers) <= TOP) & ((top >= 8).sum(axis=0) < 3)
    cleared |= np.isin(ends, (8, 9)) & (rare | ((top == 7).any(axis=0) & (top == 8).any(axis=0)))
    return list(columns[~cleared].tolist())


def suspects(values: Floats, column: int, side: int, known: list[float]) -> Iterator[Suspect]:
    """All the codes at the low (-1) or high (1) end together, then fewer and fewer of them."""
    for code in known:
        values = values[values != code]
    ordered = np.sort(side * values[~np.isnan(values)])
    distinct = side * ordered[np.append(ordered[1:] > ordered[:-1], True)][::-1]
    run = [*takewhile(lambda end: end in _CODES and side * end > 0, map(float, distinct))]
    for depth in range(min(len(run), len(distinct) - 1), 0, -1):
        codes, others = run[:depth], distinct[depth:]
        code = side * codes[-1]
        rest = ordered[: ordered.searchsorted(code)]
        step = _step(code - side * others[:: 1 + len(others) // TOP])
        sparse = len(others) > 2 and 2 * int(np.count_nonzero(rest)) < len(rest)
        yield Suspect(
            column,
            codes,
            cells=int(ordered.searchsorted(1.5 * code)) - len(rest),
            common=any(each in _COMMON and side * each < 1.5 * code for each in codes),
            distance=code - rest[-1],
            spread=rest[-1] - rest[0],
            step=step,
            tail=_tail(rest, code, step),
            lone_negative=side < 0 and rest[-1] <= 0,
            on_scale=len(others) > 1 and not sparse and bool(on_scale(others)),
            sparse=sparse,
            matters=len(rest) * rest.var() < 0.9 * len(ordered) * ordered.var(),
        )


def _step(differences: Floats) -> float:
    """Among prices such as 199 and 499 it is 100, so 999 is no coincidence there."""
    multiples = differences / _STEPS[:, None]
    fits = (np.abs(multiples - np.rint(multiples)) < 1e-6).all(axis=1)
    return float(_STEPS[fits].max(initial=_STEPS[-1]))


def _tail(ordered: Floats, value: float, step: float) -> float:
    """The chance of a value so high, if the upper values fall off as slowly as Pareto's law.

    Their logarithms are then exponential, and the test compares the last leap with the others.
    """
    count = min(_TAIL, (len(ordered) + 1) // 2, int(np.count_nonzero(ordered > ordered[0])))
    logs = np.log(np.append(ordered[-count - 1 :], value) - ordered[0] + step)
    leaps = (logs[1:-1] - logs[0]).sum() + count * step / (2 * np.exp(logs[-2]))  # ties hide some
    return float((1 + (logs[-1] - logs[-2]) / leaps) ** -count) if count else 1
