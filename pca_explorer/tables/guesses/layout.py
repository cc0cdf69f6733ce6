"""Where the header is and where the data start, judged on the first rows of a file."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.tables.cells import Kind, TopRows
from pca_explorer.tables.guesses.vocabulary import LIMIT_WORD

_MOST_HEADER_ROWS = 3
_MOST_SETTINGS_ROWS = 20
_MOST_STRAY_ROWS = 3
_FILLER = re.compile(r"(Open-Ended )?Response")
_NAME_OF_LIMITS = re.compile(rf"(?i)^$|limit|detect|\b({LIMIT_WORD}|[mr]?[dr]l|l[dq])\b")


@dataclass(frozen=True)
class Layout:
    """Positions in the sample."""

    header: int | None
    first: int  # the first row of data; rows between the header and this one are units or the like
    sure: bool = True


def find_layout(
    sample: TopRows, header: int | None, headerless: bool, first_guesses: bool = True
) -> Layout:
    """Guess the layout, or complete it around the user's choice."""
    rows = _Rows(sample if first_guesses else _with_limits(sample, header))
    layout = rows.guess() if header is None else rows.headed(header)
    if headerless:
        return Layout(None, layout.first if layout.header is None else layout.header)
    if first_guesses:
        return layout
    if (named := rows.over_categories()) is not None and header in (None, named):
        return Layout(named, named + 1)
    if header is None and (named := rows.under_descriptions(layout)) is not None:
        return rows.headed(named)
    if header is None and (named := rows.under_stray_numbers(layout)) is not None:
        return rows.headed(named, sure=False)
    if header is None and (upper := rows.over_second_header(layout)) is not None:
        layout = Layout(upper, max(upper + 2, layout.first))
    while layout.header is not None and rows.continues_header(layout.first, layout.header):
        layout = Layout(layout.header, layout.first + 1, layout.sure)
    return layout


def other_headers(sample: TopRows, layout: Layout) -> tuple[list[int], bool]:
    """The rows that might hold the names instead, best first, and whether one names far more."""
    rows = _Rows(sample.with_limits(layout.first))
    near = rows.wordy[rows.wordy < min(layout.first + _MOST_SETTINGS_ROWS, len(rows.filled) - 1)]
    own = [] if layout.header is None else sample.row(layout.header)
    names = {row: rows.names(row) for row in near.tolist() if sample.row(row) != own}
    # Of equals, the one that is nearest to the data.
    ranked = sorted((row for row in names if names[row] > 1), key=lambda row: (-names[row], -row))
    unnamed = (
        np.array([not name for name in own])[rows.numeric].mean() > 0.3
        if own and rows.numeric.any()
        else False
    )
    fuller = [row for row in ranked if row >= layout.first and names[row] > len({*own} - {""})]
    return ranked[:3], bool(unnamed and fuller)


def _with_limits(sample: TopRows, header: int | None) -> TopRows:
    """ "<2" is a value, except as a column's name and in a row that lists the limits."""
    if not sample.limits.any():
        return sample
    filled = np.count_nonzero(sample.kinds, axis=1)
    row = 1 + (int(np.argmax(filled > filled.max() / 2)) if header is None else header)
    while row < len(filled) and not sample.numbers[row].any():
        if sample.limits[row].any() and not _NAME_OF_LIMITS.search(sample.row(row)[0]):
            break
        row += 1
    return sample.with_limits(row)


class _Rows:
    """Rows are told apart by what they hold in the columns that have numbers further down."""

    def __init__(self, sample: TopRows) -> None:
        self.sample = sample
        self.filled = np.count_nonzero(sample.kinds, axis=1)
        # Many short lines of settings must not outvote the table under them.
        ranked, last = np.sort(self.filled), self.filled[sample.numbers.any(axis=1)][-3:]
        by_cells = ranked[np.searchsorted(ranked.cumsum(), ranked.sum() / 2)]
        self.usual = max(by_cells, min(last, default=0))
        self.full = self.filled > self.usual / 2
        counted = np.flatnonzero(self.full & sample.numbers.any(axis=1))
        lower = counted[len(counted) // 2 :]
        self.numeric = sample.numbers[lower].sum(axis=0) > sample.words[lower].sum(axis=0)
        self.numbers = sample.numbers[:, self.numeric].sum(axis=1)
        self.words = sample.words[:, self.numeric].sum(axis=1)
        self.usual_numbers = np.median(self.numbers[lower]) if len(lower) else 0

    @cached_property
    def wordy(self) -> Indices:
        """The rows that could be a header of words."""
        has_words = self.sample.words.any(axis=1)
        return np.flatnonzero(self.full & has_words & (self.words >= self.numbers))

    def guess(self) -> Layout:
        solid = np.flatnonzero(
            (self.filled >= 0.7 * self.usual)
            & (self.numbers >= 0.6 * self.usual_numbers)
            & (self.numbers > self.words)
        )
        if not len(solid):
            full = np.flatnonzero(self.full).tolist()
            return self.headed(next((row for row in full if not self.is_comment(row)), full[0]))
        first = int(solid[0])
        header = self.best_header(above=first)
        if header is not None and self.names_every_column(header):
            return self.headed(
                header, sure=self.words[header] != self.numbers[header] or not self.words[header]
            )
        if evidence := self.names_in_numbers(first):
            return self.headed(first, sure=evidence > 1)
        if header is not None:
            return self.headed(header)
        # Settings such as "Range,400,700" can pass for data above the real header.
        for row in self.wordy[self.wordy < min(first + _MOST_SETTINGS_ROWS, solid[-1])].tolist():
            if self.names_every_column(row) and not self.is_comment(row):
                return self.headed(row, sure=False)
        return self.headerless(first)

    def headed(self, header: int, sure: bool = True) -> Layout:
        return Layout(header, self.data_below(header), sure)

    def headerless(self, first: int) -> Layout:
        while first and self.numbers[first - 1] and not self.words[first - 1]:
            first -= 1
        # A word that comes again below is a group's name, so its row is no header.
        words = {self.sample.row(first)[at] for at in np.flatnonzero(self.sample.words[first])}
        return Layout(None, first, sure=self.sample.text.is_in(list(words)).sum() > len(words))

    def data_below(self, header: int) -> int:
        first = header + 1
        for row in range(header + 1, len(self.filled)):
            if self.words[row] > 3 * self.numbers[row]:
                first = row + 1
            elif self.filled[row]:
                break
        return first

    def over_categories(self) -> int | None:
        """Names straight over rows of categories. Where a few of those are numbers, as in "2" and
        "3+", the rows before the first would pass for more of the header."""
        top = int(np.argmax(self.full))
        if top + 2 >= len(self.filled) or not self.numeric.any() or self.numbers[top + 1]:
            return None
        if (self.sample.kinds[top + 1, self.numeric] == Kind.EMPTY).any():
            return None
        if self.sample.numbers[top].any() or not self.names_every_column(top):
            return None
        again = self.comes_again(top + 1)
        values = again.sum() > 1 and again[self.numeric & self.sample.words[top + 1]].all()
        return top if values and not self.comes_again(top)[self.numeric].any() else None

    def comes_again(self, row: int) -> Mask:
        """For each column, whether this row has a word there that a later row has too."""
        cells, width = self.sample.row(row), len(self.numeric)
        again = np.zeros(width, bool)
        for at in np.flatnonzero(self.sample.words[row])[:100].tolist():
            again[at] = cells[at] in self.sample.text.gather_every(width, (row + 1) * width + at)
        return again

    def under_descriptions(self, layout: Layout) -> int | None:
        """A header under rows that describe only the later columns, and passed for data."""
        row = int(np.argmax(self.sample.kinds[:, 0] != Kind.EMPTY))
        # One of them may be numbers, such as the order of injection, and have passed for names.
        numbered = (
            layout.header is not None and layout.header < row and self.is_numbers(layout.header)
        )
        passed = layout.first < row or (numbered and self.names(row) > 0.7 * self.usual)
        hidden = passed and row < min(_MOST_SETTINGS_ROWS, len(self.filled) - 1)
        whole = self.filled[row] >= self.usual and self.words[row] > 3 * self.numbers[row]
        return row if hidden and whole and not self.sample.kinds[:row, 1].any() else None

    def under_stray_numbers(self, layout: Layout) -> int | None:
        """A row of words alone, with the table under it and only weights or the like above."""
        if layout.header is not None and self.names_every_column(layout.header):
            return None
        named = 0 if layout.header is None else self.names(layout.header)
        data = np.flatnonzero(self.numbers > self.words)
        for row in self.wordy[self.wordy < layout.first + _MOST_SETTINGS_ROWS][::-1].tolist():
            above = np.count_nonzero(data < row)
            stray = row >= layout.first and above <= _MOST_STRAY_ROWS and len(data) > 3 * above
            whole = self.filled[row] >= self.usual and not self.sample.numbers[row].any()
            if stray and whole and self.names(row) > max(named, self.usual / 2):
                return int(row)
        return None

    def names(self, row: int) -> int:
        return len(set(self.sample.row(row)) - {""})

    def is_numbers(self, row: int) -> bool:
        return bool(self.numbers[row] > self.words[row])

    def over_second_header(self, layout: Layout) -> int | None:
        """A first row whose blank cells stand over a second row of names, as merged cells do."""
        top = int(np.argmax(self.filled > 1))
        if top + 2 >= len(self.filled) or (layout.header or 0) > top + 1:
            return None
        # Names that were found in the second row will do, unless they are a survey tool's filler.
        if layout.header == top + 1 and not any(map(_FILLER.fullmatch, self.sample.row(top + 1))):
            return None
        upper, lower = self.sample.kinds[top : top + 2] != Kind.EMPTY
        used = self.sample.kinds[top + 2 :].any(axis=0)
        # Each row names some columns that the other leaves blank, and between them nearly all.
        fit = (lower & ~upper)[upper.argmax() :].any() and (upper & ~lower & used).any()
        named = (upper | lower)[used].sum() >= 0.9 * used.sum()
        worded = not self.sample.numbers[top].any() and not self.is_comment(top)
        second = self.words[top + 1] > 3 * self.numbers[top + 1] or self.is_unlike_answers(top + 1)
        return top if fit and named and worded and second else None

    def continues_header(self, row: int, header: int) -> bool:
        """Questions under their codes, where the answers are words too."""
        near = row < min(header + _MOST_HEADER_ROWS, len(self.filled))
        return near and not self.sample.numbers[row].any() and self.is_unlike_answers(row)

    def is_unlike_answers(self, row: int) -> bool:
        """Whether a row's words come nowhere else, in columns whose words repeat."""
        if self.numbers[row]:
            return False
        cells, width, new = self.sample.row(row), len(self.numeric), []
        for column in np.flatnonzero(self.sample.words[row])[:100].tolist():
            below = Counter(self.sample.text.gather_every(width, (row + 1) * width + column))
            del below[""]
            if below.total() >= max(6, 2 * len(below)):
                new.append(cells[column] not in below)
        return len(new) >= 3 and sum(new) >= 0.9 * len(new) and not self.repeats_answer(row)

    def repeats_answer(self, row: int) -> bool:
        """One person may be alone in giving an answer, but then others give it elsewhere."""
        words = {cell for cell in self.sample.row(row) if cell}
        below = self.sample.text.slice((row + 1) * len(self.numeric))
        return below.filter(below.is_in(words)).n_unique() > len(words) / 2

    def best_header(self, above: int) -> int | None:
        """Of the wordy rows, the one that tells the most columns apart."""
        rows = self.wordy[self.wordy < above].tolist()
        rows = [row for row in rows if not self.is_comment(row)] or rows
        if not rows:
            return None
        reach = {row: np.flatnonzero(self.sample.kinds[row])[-1] for row in rows}
        rows = [row for row in rows if reach[row] >= 0.8 * max(reach.values())]
        names = {
            row: len(set(np.array(self.sample.row(row), object)[self.numeric]) - {""})
            for row in rows
        }
        # Units or questions under the names may differ a little more than the names do.
        enough = 0.8 * max(names.values())
        tied = [row for row in rows if names[row] >= enough]
        adjacent = [row for row in tied if self.filled[row : tied[-1]].all()]
        return int(
            adjacent[0] if len(adjacent) <= min(_MOST_HEADER_ROWS, self.usual) else adjacent[-1]
        )

    def is_comment(self, row: int) -> bool:
        cell = self.sample.row(row)[0]
        return cell.startswith("#") and len(cell) > 1

    def names_every_column(self, row: int) -> bool:
        return bool(self.names(row) >= max(self.usual - 1, self.numeric.sum()))

    def names_in_numbers(self, row: int) -> int:
        """Evidence that a row of numbers is a header: 0 is none, 1 is some, 2 is plenty."""
        columns = self.numeric & self.sample.numbers[row]
        names = self.sample.values[row, columns]
        below = self.sample.values[row + 1 :, columns]
        below = below[np.isfinite(below).any(axis=1)]
        if len(below) == 0 or len(names) < 2 or not np.isfinite(names).all():
            return 0
        if _are_years(names).all() and _are_years(below).mean() < 0.5:
            return 2
        if len(np.unique(names)) < 0.9 * len(names):
            return 0
        corner = self.sample.kinds[row:, 0]
        marked = self.words[row] > 0 or (corner[0] == Kind.EMPTY and corner[1:3].all())
        ordered, even = _ordered(names), _even(names) and len(names) > 2
        stands_out = (ordered and _ordered(below).mean() < 0.5) or (even and not _even(below).any())
        if stands_out and (len(names) >= 8 or marked):
            return 2
        return int(
            (stands_out and (len(names) >= 6 or (even and (names[0] == 0 or len(names) >= 4))))
            or (marked and ordered)
            or (stands_out and len(names) > 2 and _whole(names) > 0.7 and _whole(below) < 0.3)
            or self.words[row] > 1
            or (len(below) >= 4 and _outside(names, below).mean() > 0.7)
        )


def _are_years(values: Floats) -> Mask:
    return np.isin(values, np.arange(1800, 2101))


def _whole(values: Floats) -> float:
    """The share of whole numbers."""
    return float(np.mean(values[np.isfinite(values)] % 1 == 0))


def _ordered(values: Floats) -> Mask:
    steps = np.diff(values)
    return np.asarray((steps > 0).all(axis=-1) | (steps < 0).all(axis=-1))


def _even(values: Floats) -> Mask:
    steps = np.diff(values)
    return np.asarray(
        np.isclose(steps, steps[..., :1], rtol=0.02, atol=0).all(axis=-1) & _ordered(values)
    )


def _outside(values: Floats, below: Floats) -> Mask:
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    return np.asarray((values < low - 2 * (high - low)) | (values > high + 2 * (high - low)))
