"""Rows that were worked out from the rows next to them, found by arithmetic and not by name.

Evidence is the logarithm of how unlikely an agreement would be by chance, less that of the number
of places where one was looked for.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, takewhile

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.tables.guesses.arithmetic import last_digit, slack_of_sum, usual_digit

Labels = Callable[[Indices], Sequence[pl.Series]]  # the first columns of text, in these rows

_TOP = 300
_COLUMNS = 8
_MOST_MISSES = 10  # searches in a row that find no subtotal
_NEAR = 40  # rows searched for where a group begins
_LONGEST_GROUP = 3000
_GROUPS_TRIED = 8
_EDGE = 4
_LEVELS = 4  # of totals within totals
_PARTS_OF_NAMES = ("^", r"\d+|\s.*", r"\d+|.*\s")
_CERTAIN = 15.0
_LABELLED = 5.0  # what it is worth that a summary's label is unlike those of its group


@dataclass(frozen=True)
class _Group:
    """The rows from `start` to `end`, and those after them that sum them up."""

    start: int
    end: int
    head: int  # their sum or mean
    summaries: list[int]
    evidence: float


@dataclass(frozen=True)
class _Rows:
    """Some rows of the columns that are tried, in the order in which they are searched."""

    numbers: Floats
    rows: Indices
    columns: Indices
    digit: Floats

    def __getitem__(self, some: slice | Indices) -> Floats:
        values = self.numbers[np.ix_(self.rows[some], self.columns)]
        return np.where(np.isfinite(values), values, np.nan)

    @property
    def hidden(self) -> Floats:
        """A sheet may have worked with more decimals than it showed."""
        return np.where(self.digit < 1, self.digit, 0)

    def digits(self, values: Floats) -> Floats:
        """A summary may be rounded further than its column, but 12.00 is not just any 12."""
        return np.minimum(last_digit(values), 10 * self.digit)


def summary_rows(numbers: Floats, rows: Indices, labels: Labels, total: str) -> Indices:
    """Those of `rows` that sum up a group above or below them. `total` is a pattern of names."""
    found = rows[:0]
    columns = _telling_columns(numbers, rows)
    if len(columns) < 2:
        return found
    digit = usual_digit(numbers[np.ix_(rows[:_TOP], columns)])
    for _ in range(_LEVELS):
        both_ways = [_Rows(numbers, order, columns, digit) for order in (rows, rows[::-1])]
        more = rows[:0] if len(found) else _recurring(both_ways[0], labels)
        if not len(more):
            more = max((_summaries(each, labels, total) for each in both_ways), key=len)
        if not len(more):
            break
        found, rows = np.union1d(found, more), np.setdiff1d(rows, more, assume_unique=True)
    return found


def _telling_columns(numbers: Floats, rows: Indices) -> Indices:
    """Not an experiment's factors, whose centre point is their mean, nor copies in other units."""
    tried = np.unique(np.linspace(0, numbers.shape[1] - 1, 4 * _COLUMNS).astype(np.intp))
    shapes: dict[bytes, tuple[int, int]] = {}
    for column in tried if len(rows) > 3 else []:
        values = numbers[rows[:_TOP], column]
        values = values[np.isfinite(values)]
        if (distinct := len(np.unique(values))) > max(2, min(5, len(values) / 2)):
            shape = (values / np.abs(values).max()).round(6).tobytes()
            shapes.setdefault(shape, (-distinct, column))
    return np.array([column for _, column in sorted(shapes.values())[:_COLUMNS]], np.intp)


def _recurring(table: _Rows, labels: Labels) -> Indices:
    """Rows with a label such as "Median" that comes every so often, if their numbers bear it out.

    The labels show where the groups are, so this needs less evidence, and the first rows only.
    """
    for place, text in enumerate(labels(table.rows[:_TOP])):
        for part in _PARTS_OF_NAMES if text.n_unique() > 1 else ():
            names = [re.sub(part, "", cell[:100]) for cell in text]
            adjacent = {name for name, following in pairwise(names) if name == following}
            uses = Counter(name for name in names if name not in adjacent)
            # Two samples may share a name, but not as often as there are groups.
            often = max(1, 0.75 * max(uses.values(), default=0))
            lone = {name for name in uses if uses[name] > often}
            if lone and _borne_out(table, np.array([name in lone for name in names])):
                every = labels(table.rows)[place].str.replace_all(part, "")
                return np.asarray(table.rows[every.is_in(list(lone)).to_numpy()])
    return table.rows[:0]


def _borne_out(table: _Rows, marked: Mask) -> bool:
    """Whether one statistic of each stretch of unmarked rows stands at the same place beside it."""
    edges = np.flatnonzero(np.diff(marked, prepend=True, append=True)).reshape(-1, 2)
    groups = [(start, end) for start, end in edges[:_GROUPS_TRIED].tolist() if end - start > 1]
    if len(groups) < max(2, 0.75 * len(edges[:_GROUPS_TRIED])):
        return False
    for step in (0, 1, -1, -2):
        beside = [(start, end, (start if step < 0 else end) + step) for start, end in groups]
        found = [
            _agreement(table, table[start:end], row)
            for start, end, row in beside
            if 0 <= row < len(marked) and marked[row]
        ]
        if len(found) > 1:
            evidence = np.array(np.broadcast_arrays(*found))
            if ((evidence > 0).mean(axis=0) >= 0.75)[evidence.sum(axis=0) > _CERTAIN / 1.5].any():
                return True
    return False


def _summaries(table: _Rows, labels: Labels, total: str) -> Indices:
    groups = list(_groups(table))
    if not groups:
        return table.rows[:0]
    member, summary = np.zeros((2, len(table.rows)), bool)
    for group in groups:
        member[group.start : group.end] = summary[group.summaries] = True
    summary &= ~member
    heads = np.array([group.head for group in groups])
    evidence = np.array([group.evidence for group in groups])
    # Agreements by chance are few and far between, while subtotals go through a whole table.
    throughout = 2 * np.count_nonzero(member | summary) > len(member)
    if not throughout and evidence.max() < _CERTAIN:
        return table.rows[:0]
    texts = labels(table.rows)
    marked, like_data = _by_labels(texts, member, summary, heads)
    named = np.any([marked, *(text.str.contains(total).to_numpy() for text in texts)], axis=0)
    evidence += _LABELLED * named[heads]
    if not (evidence.sum() > _CERTAIN if throughout else np.median(evidence) > 2 * _CERTAIN):
        return table.rows[:0]
    summary |= marked | _copies(table, ~member & ~summary)
    # Where most groups have two summaries, a row between two groups is the second.
    usual = np.median([len(group.summaries) for group in groups])
    starts = [*(group.start for group in groups), len(member)]
    for group, following in zip(groups, starts[1:], strict=True):
        summary[group.end : following] |= following - group.end <= usual
    # A grand mean may be that of the means, and a grand total may be far from its first row.
    members, edges = table[np.flatnonzero(member)], np.arange(-_EDGE, _EDGE) % len(member)
    for row in edges[~(member | summary)[edges]]:
        summary[row] |= _describes(table, members, row) or _describes(table, table[heads], row)
    return np.asarray(table.rows[summary & ~like_data])


def _groups(table: _Rows) -> Iterator[_Group]:
    first, expected, tries = 0, 0, 0
    while first + 2 < len(table.rows):
        if group := _next_group(table, first, expected):
            yield group
            first, expected = group.head + 1, group.summaries[-1] - group.head
            tries = _MOST_MISSES if group.evidence > _CERTAIN / 2 else tries
        elif tries:  # one total may have been mistyped
            first, expected, tries = first + _NEAR, 0, tries - 1
        else:
            return


def _next_group(table: _Rows, first: int, expected: int) -> _Group | None:
    """It should begin `expected` rows after `first`. There it needs the least evidence."""
    likely = np.union1d([0, 1], expected + np.arange(3))
    near, far = np.arange(2, _NEAR), np.arange(_NEAR, _LONGEST_GROUP)
    for offsets, lengths, skips, needed in (
        (likely, near, 4, 0),  # "n" or "Min" may come before the mean
        (likely, far, 1, 3),
        (np.arange(_NEAR), near, 1, 3),
    ):
        window = table[first : first + offsets[-1] + lengths[-1] + skips]
        tried = np.meshgrid(offsets, lengths[lengths < len(window)], np.arange(skips))
        start, length, skip = (each[sum(tried) < len(window)] for each in tried)
        evidence = _evidence(table, window, start, start + length, start + length + skip)
        astray = np.minimum(start, np.abs(start - expected))
        evidence -= 2 * np.log((1 + astray) * length / 2) + 2 * (skip > 0)
        good = np.flatnonzero(evidence > max(needed, evidence.max(initial=0) / 3))
        # Of those that overlap the earliest to end, lest a group be passed over.
        good = good[start[good] < (start + length + skip)[good].min(initial=len(window))]
        for best in good[np.argsort(-evidence[good])][:3]:
            begin = first + int(start[best])
            end = begin + int(length[best])
            head, describes = end + int(skip[best]), partial(_describes, table, table[begin:end])
            # Another row in between may be a sample that was left out of the mean.
            between = list(filter(describes, range(end, head)))
            if len(between) == head - end or evidence[best] > _CERTAIN / 2:
                after = takewhile(describes, range(head + 1, min(head + 20, len(table.rows))))
                return _Group(begin, end, head, [*between, head, *after], float(evidence[best]))
    return None


def _evidence(table: _Rows, window: Floats, start: Indices, end: Indices, head: Indices) -> Floats:
    """For each trial, that the row `head` is the sum or the mean of those from `start` to `end`."""

    def over(values: Floats | Mask, some: Indices | slice = slice(None)) -> Floats:
        running = np.vstack([np.zeros(values.shape[1]), np.nancumsum(values, axis=0)])
        return np.asarray(running[end[some]] - running[start[some]])

    best = np.full(len(start), -np.inf)
    terms, sums = over(~np.isnan(window)), over(window)
    written, digits = window[head], table.digits(window)[head]
    for expected, slack, is_sum in (
        (sums, np.maximum(slack_of_sum(table.digit, terms), 0.51 * digits), True),
        (sums / terms, 0.51 * (digits + table.hidden), False),
    ):
        error = np.abs(written - expected)
        at = np.flatnonzero(np.count_nonzero(error <= slack, axis=1) > 1)
        if not len(at):
            continue
        mean = sums[at] / terms[at]
        spread = 3 * np.sqrt(np.abs(over(window**2, at) / terms[at] - mean**2))
        spread += np.abs(expected[at] - mean)
        worth = np.log(spread / (2 * error[at] + digits[at])) - 0.5
        agrees = error[at] <= slack[at]
        # One value among zeros is its own sum.
        hits = agrees & (worth > 0) & (over(np.abs(window) > 0, at) > 1)
        # A group's code is the same in its summary, and a row of totals has the mean of a rate.
        misses = (error[at] > slack[at]) & (np.abs(written[at] - mean) > table.digit / 2)
        hit, missed = hits.sum(axis=1), misses.sum(axis=1)
        enough = (hit > 1) & (agrees.sum(axis=1) >= missed * (1 if is_sum else 3))
        evidence = np.where(hits, worth, 0).sum(axis=1) - 2 * missed
        best[at] = np.maximum(best[at], np.where(enough, evidence, -np.inf))
    return best


def _describes(table: _Rows, members: Floats, row: int) -> bool:
    return bool(_agreement(table, members, row).max() > _CERTAIN / 2)


def _agreement(table: _Rows, members: Floats, row: int) -> Floats:
    """For each of the usual statistics of a group, the evidence that a row holds it."""
    written = table[row : row + 1][0]
    terms = np.count_nonzero(~np.isnan(members), axis=0)
    filled = (np.abs(written) > 0) & (terms > 1)
    if filled.sum() < 2:
        return np.zeros(1)
    digits = table.digits(written)[filled]
    written, members, terms = written[filled], members[:, filled], terms[filled]
    sums, low, high = np.nansum(members, axis=0), np.fmin.reduce(members), np.fmax.reduce(members)
    mean, ordered = sums / terms, np.sort(members, axis=0)
    median = np.take_along_axis(ordered, np.array([(terms - 1) // 2, terms // 2]), 0).mean(axis=0)
    squares = np.nansum((members - mean) ** 2, axis=0)
    sd = np.sqrt(squares / (terms - 1))
    spreads = [sd, np.sqrt(squares / terms), sd / np.sqrt(terms), sd**2, sd / mean, 100 * sd / mean]
    statistics = np.array([terms, sums, mean, median, low, high, high - low, *spreads])
    error = np.abs(statistics - written)
    agrees = error <= 0.51 * (digits + table.hidden[filled])
    worth = np.log(np.maximum(high - low, np.abs(written - mean)) / (2 * error + digits))
    evidence = np.where(agrees & (worth > 0), worth, 0).sum(axis=1)
    return np.where(agrees.mean(axis=1) >= 0.75, evidence, 0)


def _by_labels(
    texts: Sequence[pl.Series], member: Mask, summary: Mask, heads: Indices
) -> tuple[Mask, Mask]:
    """The rows that are labelled as summaries are, and those that are labelled as only data is.

    The first have a label, or a blank, that comes again and again among summaries and never in
    data. That takes in statistics which are not known here, and totals which were mistyped.
    """
    marked, like_data = np.zeros(len(member), bool), []
    # "Mean A" and "Mean B" are alike, and so are "A mean" and "B mean".
    for text in (each.str.replace_all(part, "") for each in texts for part in _PARTS_OF_NAMES):
        in_data = text.is_in(text.filter(member).implode()).to_numpy()
        if in_data[heads].mean() < 0.5:
            like_data.append(in_data)
        alone = (text != text.shift(1)).fill_null(True) & (text != text.shift(-1)).fill_null(True)
        apart, near = ~in_data & alone.to_numpy(), summary.copy()
        for _ in range(5):
            near[1:] |= near[:-1] & apart[1:]
            near[:-1] |= near[1:] & apart[:-1]
        seen = text.filter(apart & near)
        marked |= apart & text.is_in(seen.filter(seen.is_duplicated()).implode()).to_numpy()
    numbered = np.any([text.str.contains(r"\d").to_numpy() for text in texts], axis=0)
    return marked, np.any([np.zeros_like(marked), *like_data], axis=0) & numbered & ~marked


def _copies(table: _Rows, left_over: Mask) -> Mask:
    """The total of a group of one."""
    found = np.zeros(len(left_over), bool)
    rows = 1 + np.flatnonzero(left_over[1:] & left_over[:-1])
    own, above = table[rows], table[rows - 1]
    same = ((own == above) | np.isnan(own)).all(axis=1)
    found[rows] = same & ((np.abs(own) > 0).sum(axis=1) > 1)
    return found
