"""Columns that are the sum, the mean or the range of others, and would make those count twice."""

import re
from collections.abc import Sequence

import numpy as np

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.guesses.arithmetic import slack_of_sum, usual_digit
from pca_explorer.tables.guesses.roles import Guess, as_words
from pca_explorer.tables.guesses.rows import TOTAL_WORD
from pca_explorer.tables.guesses.suspects import on_scale

_TOP = 100
_NARROW = 60  # up to here, any column may sum up any stretch of the others
_ENDS = 4  # beyond, one this near to an end may sum up all between the ends
_SCORE = re.compile(r"(?i)points|p[ou]ntos|punkte|score|[ií]nd(ex|ice)|total|overall|gesamt")
_SUM = re.compile(r"(?i)(totale?|sum|summe|suma|somme)(?![a-z])")
_CERTAIN = 16.0  # the logarithm of the odds against chance


def total_columns(numbers: Floats, names: Sequence[str], columns: Indices) -> dict[int, Guess]:
    if len(columns) < 3 or len(numbers) < 4:
        return {}
    top = numbers[: max(8, min(_TOP, 100_000 // len(columns))), columns]
    top = np.where(np.isfinite(top), top, np.nan)
    parts = _parts(top)
    found = {int(columns[at]): Guess("ignored", "range", False) for at in _ranges(top)}
    # Percentages are often added up before rounding, or with a part that is listed elsewhere.
    for at in columns[np.mean(np.abs(top - 100) < 3, axis=0) > 0.8].tolist():
        if len(columns) > 5 and _SUM.match(names[at]):
            found[at] = Guess("ignored", "total", False)
    for total, stretch in parts.items():
        named = re.search(TOTAL_WORD, as_words([names[columns[total]]])[0])
        # One of three may as well be what was measured, and another worked out as the difference.
        of_all = len(stretch) > 2 and len(stretch) + len(parts) >= len(columns)
        found[int(columns[total])] = Guess("ignored", "sum", bool(named or of_all))
    return found


def overall_scores(numbers: Floats, names: Sequence[str], columns: Indices) -> dict[int, Guess]:
    """A decathlete's points are no plain sum, but follow from the events and from no single one."""
    if not 4 < len(columns) <= _NARROW:
        return {}
    named = [at for at, column in enumerate(columns) if _SCORE.search(names[column])]
    top = numbers[: 3 * _TOP, columns]
    top = top[np.isfinite(top).all(axis=1)]
    if not 0 < len(named) < 3 or len(top) < 2 * len(columns):
        return {}
    top = np.nan_to_num((top - top.mean(axis=0)) / top.std(axis=0))
    for at in named:
        score, others = top[:, at], np.delete(top, at, axis=1)
        misses = score - others @ np.linalg.lstsq(others, score)[0]
        if misses.var() < 0.005 * score.var() and np.abs(score @ others).max() < 0.95 * len(top):
            return {int(columns[at]): Guess("ignored", "score", False)}
    return {}


def _parts(top: Floats) -> dict[int, list[int]]:
    """For each column that sums up a stretch of others, the longest. A sum may stand inside it."""
    sums = np.pad(np.nancumsum(top, axis=1), ((0, 0), (1, 0)))
    terms = np.pad(np.cumsum(~np.isnan(top), axis=1), ((0, 0), (1, 0)))
    digit = usual_digit(top[:30])
    hidden = np.where(digit < 1, digit, 0)  # whole numbers add up exactly
    found: dict[int, list[int]] = {}
    for is_sum in (True, False):
        total, start, stop = _trials(top.shape[1], is_sum)
        misses = np.zeros(len(total), int)
        for row, values in enumerate(top):
            inside = (start < total) & (total < stop)
            count = terms[row, stop] - terms[row, start] - inside
            expected = sums[row, stop] - sums[row, start] - np.where(inside, values[total], 0)
            expected /= 1 if is_sum else count
            slack = np.maximum(hidden[total], hidden[start]) + 1e-9 * np.abs(expected)
            slack = slack_of_sum(slack, count) if is_sum else 0.51 * (slack + digit[total])
            wrong = np.abs(values[total] - expected) > slack + 1e-9 * np.abs(expected)
            misses += wrong & (count > 0)  # a total may be known without its parts
            left = misses <= (row + 20) // 25  # a slip of the hand
            total, start, stop, misses = total[left], start[left], stop[left], misses[left]
            if not len(total):
                break
        for at in np.argsort(stop - start)[-200:]:
            column = int(total[at])
            stretch = [each for each in range(start[at], stop[at]) if each != column]
            if _telling(top[:, column], top[:, stretch], digit[column], is_sum):
                found[column] = stretch
    return found


def _ranges(top: Floats) -> set[int]:
    """Columns that are the greatest less the least of three or more adjacent others."""
    top = top[~np.isnan(top).any(axis=1)][:30]
    if top.shape[1] > _NARROW or len(top) < 6 or on_scale(top).mean() > 0.5:
        return set()
    digit = usual_digit(top)
    slack, found = 1.01 * np.where(digit < 1, digit, 0), set()
    for start in range(top.shape[1] - 2):
        onward = top[:, start:]
        spans = (np.maximum.accumulate(onward, 1) - np.minimum.accumulate(onward, 1))[:, 2:]
        first_rows = np.abs(spans[:3, :, None] - top[:3, None]) <= slack
        for extra, at in np.argwhere(first_rows.sum(axis=0) > 1).tolist():
            if np.mean(np.abs(spans[:, extra] - top[:, at]) <= slack[at]) < 0.9:
                continue
            parts = onward[:, : extra + 3]
            outside = not start <= at < start + extra + 3
            # Where the least is mostly zero, as among counts, the range is just one of the parts.
            if (
                outside
                and _telling(top[:, at], parts, digit[at], True)
                and parts.all(1).mean() > 0.5
            ):
                found.add(at)
    return found


def _trials(width: int, inside: bool) -> tuple[Indices, Indices, Indices]:
    """Each column with each stretch of two or more others, or `inside` one of five or more."""
    edges = np.arange(width + 1)
    if width > _NARROW:
        edges = np.append(edges[: _ENDS + 1], edges[-_ENDS - 1 :])
    total, start, stop = np.meshgrid(edges[:-1], edges, edges, indexing="ij")
    apart = (stop - start > 1) & ((total < start) | (total >= stop))
    apart |= inside & (stop - start > 5) & (start < total) & (total < stop - 1)
    return total[apart], start[apart], stop[apart]


def _telling(total: Floats, parts: Floats, digit: float, is_sum: bool) -> bool:
    """Not so if the total hardly varies, or is much like one part, as in a smooth spectrum."""
    rows = ~np.isnan(total) & (np.count_nonzero(np.abs(parts) > 0, axis=1) > 1)
    total, parts = total[rows], parts[rows]
    if len(total) < 4 or np.ptp(total) <= 3 * digit:
        return False
    apart = np.nan_to_num(np.abs(parts - total[:, None]) / digit)
    if not is_sum and np.median(apart.max(axis=1)) < 10:
        return False
    evidence = np.log1p(np.minimum(apart, np.std(total) / digit)).sum(axis=0)
    return bool(evidence[~np.isnan(parts).all(axis=0)].min() > min(_CERTAIN, 2.5 * len(total)))
