"""When each row of a table was taken, and how such a time is written."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.choices import BY_ROW, Settings
from pca_explorer.notice import InputError, Remedy, count, shorten
from pca_explorer.tables.guesses.dates import DAY, Dates, Doubt, dates, has_month_names
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Table, Text

NO_PERIOD = {"reference_from": None, "reference_to": None}
ALL_ROWS = Remedy("Use all rows again", NO_PERIOD)

_EPOCH = datetime(1970, 1, 1)
_MOSTLY = 0.9
_TICKS = {"s": "%H:%M:%S", "m": "%d %b %H:%M", "D": "%d %b %Y", "M": "%b %Y", "Y": "%Y"}
_STEPS = [  # of a legend: the unit, how many of them, and that in milliseconds
    *(("s", n, 1000 * n) for n in (1, 5, 15)),
    *(("m", n, 60_000 * n) for n in (1, 2, 5, 15, 30, 60, 180, 360, 720)),
    *(("D", n, DAY * n) for n in (1, 2, 4, 7, 14)),
    *(("M", n, 30 * DAY * n) for n in (1, 3, 6)),
    *(("Y", n, 365 * DAY * n) for n in (1, 2, 5, 10, 20)),
]
_UNITS = [
    ("year", 365.25 * DAY),
    ("month", 30.44 * DAY),
    ("day", DAY),
    ("hour", DAY / 24),
    ("minute", 60_000),
    ("second", 1000),
]
_MOST_COLUMNS = 200
_NAMED = re.compile(r"(?i)(.*[ _])?(date|datum|fecha|time ?stamp|datetime)([ _].*)?|time")
# Dates as counts: the range that shows it, the milliseconds in each, and the count in 1970.
_COUNTS = ((5e8, 4e9, 1000, 0), (5e11, 4e12, 1, 0), (3e4, 6e4, DAY, 25_569))


@dataclass(frozen=True, eq=False)
class Times:
    column: str  # or BY_ROW
    values: Floats  # (rows,): milliseconds since 1970, unless numbers or rows. NaN is a gap
    kind: Literal["date", "clock", "number", "row"]
    day_first: bool | None = None
    doubt: Doubt | None = None
    strays: Mapping[int, float] = field(default_factory=dict)  # rows whose time is not believed

    @property
    def on_calendar(self) -> bool:
        return self.kind in ("date", "clock")

    @cached_property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def backwards(self) -> bool:
        """Whether the newest rows come first."""
        steps = np.diff(self.known)
        return bool(np.count_nonzero(steps < 0) > _MOSTLY * np.count_nonzero(steps))

    @cached_property
    def like_a_log(self) -> bool:
        """In order, or else at regular steps. A date of birth is neither."""
        steps = np.diff(self.known)
        if not steps.any():
            return False
        if self.backwards or np.count_nonzero(steps > 0) > _MOSTLY * np.count_nonzero(steps):
            return True
        steps = np.diff(np.sort(self.known))
        return bool(np.mean(steps == np.median(steps)) > _MOSTLY and np.median(steps))

    @cached_property
    def regular(self) -> bool:
        """Whether most rows are a like step apart, as months or working days are."""
        steps = np.diff(np.sort(self.known))
        usual = np.median(steps)
        return bool(np.mean(np.abs(steps - usual) < usual / 8) > 0.7)

    @cached_property
    def _clock(self) -> str:
        if (self.known % 60_000).any():
            return "%H:%M:%S"
        return "%H:%M" if (self.known % DAY).any() or self.kind == "clock" else ""

    @cached_property
    def _monthly(self) -> bool:
        if self.kind != "date" or self._clock or self.doubt:
            return False
        days = self.known.astype("datetime64[ms]")
        return bool((days == days.astype("datetime64[M]")).all() and np.ptp(self.known))

    def said(self, time: float) -> str:
        """For a sentence: "09:48 on 3 March 2026"."""
        if not self.on_calendar:
            return (
                f"row {time:,.0f}"
                if self.kind == "row"
                else f"{shorten(self.column)} = {time:.10g}"
            )
        when = _EPOCH + timedelta(milliseconds=time)
        day = (f"{when.day} " * (not self._monthly) + f"{when:%B %Y}") * (self.kind == "date")
        return " on ".join(filter(None, [when.strftime(self._clock), day]))

    def at(self, time: float) -> str:
        daily = self.kind == "date" and not self._clock
        return f"{'in' if self._monthly else 'on' if daily else 'at'} {self.said(time)}"

    def lasting(self, length: float) -> str:
        """Such as "38 hours". Empty for numbers, whose unit is not known."""
        fitting = (count(round(length / size), unit) for unit, size in _UNITS if length >= 3 * size)
        return next(fitting, "") if self.on_calendar else ""

    def typed(self, time: float) -> str:
        """For an option, which `meant` reads back."""
        if not self.on_calendar:
            return repr(float(time)).removesuffix(".0")
        return str(np.datetime64(round(time), "ms")).removesuffix(".000")

    def meant(self, typed: str, last: bool) -> float:
        """A day without a time lasts until its end."""
        with suppress(ValueError):
            if not self.on_calendar:
                return float(typed)
            if self.kind == "clock" and "-" not in typed:
                typed = f"1970-01-01 {typed}"
            when = datetime.fromisoformat(typed).replace(tzinfo=None)
            whole_day = last and ":" not in typed
            return round((when - _EPOCH) / timedelta(milliseconds=1)) + whole_day * (DAY - 1)
        example = self.typed(self.known[0])
        message = f"“{shorten(typed)}” is not a time that can be read. Write it like {example}."
        raise InputError("unreadable-time", message, ALL_ROWS)

    def ticks(self, low: float, high: float) -> dict[float, str]:
        """A few times across a range, worded for a legend."""
        if not high > low:
            return {} if np.isnan(low) else {low: self.said(low)}
        unit, size = next((each for each in _STEPS if 7 * each[2] > high - low), _STEPS[-1])[:2]
        ends = np.array([low, high]).astype(np.int64).astype("datetime64[ms]")
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        size = max(size, (last - first) // 7)
        places = np.arange(first - first % size, last + 1, size).astype(f"datetime64[{unit}]")
        times = places.astype("datetime64[ms]").astype(np.int64).tolist()
        spelling = _TICKS[unit] if self.kind == "date" or unit == "s" else "%H:%M"
        inside = [each for each in times if low <= each <= high] or [int(low), int(high)]
        return {t: (_EPOCH + timedelta(milliseconds=t)).strftime(spelling) for t in inside}


def times_of(labels: Labels, settings: Settings) -> Times | None:
    """By the user's choice, or else the column of dates: of several, the first like a log's."""
    table, chosen = labels.table, settings.time
    if chosen and chosen in table.roles:
        return column_times(table, chosen, settings.day_first)
    if chosen == BY_ROW:
        return by_row(table)
    if chosen:
        return None
    found = [*date_columns(table, settings.day_first)]
    found = [each for each in found if each.kind == "date"] or [
        each
        for each in found
        if labels.roles[each.column] != "variable"  # such as a lap's time
    ]
    return next((each for each in found if each.like_a_log), found[0] if found else None)


def by_row(table: Table) -> Times:
    return Times(BY_ROW, np.arange(1.0, table.rows + 1), "row")


def date_columns(table: Table, day_first: bool | None) -> Iterator[Times]:
    for name in islice(table.roles, _MOST_COLUMNS):
        if found := column_dates(table, name, day_first):
            yield found


def column_times(table: Table, name: str, day_first: bool | None) -> Times | None:
    """Any column of numbers can be a time too, such as minutes or years."""
    if found := column_dates(table, name, day_first):
        return found
    if not table.can_be_variable(name) or np.isnan(values := table.column(name)).all():
        return None
    return Times(name, values, "number")


def column_dates(table: Table, name: str, day_first: bool | None) -> Times | None:
    if (text := table.texts.get(name)) is None:
        found = _as_numbers(table, name)
    else:
        found = dates(text, day_first) if len(text.values) else None
    if found is None:
        return None
    times = Times(
        name, found.times, "date" if found.dated else "clock", found.day_first, found.doubt
    )
    if not len(times.known):
        return None
    if not found.dated:  # a log that runs past midnight
        known, values = ~np.isnan(found.times), found.times.copy()
        unwrapped = replace(times, values=values)
        values[known] = np.unwrap(times.known, period=DAY)
        return unwrapped if times.like_a_log and not times.backwards else times
    # The time of day may stand in the next column.
    names = [*table.roles]
    beside = next((table.texts.get(each) for each in names[names.index(name) + 1 :][:1]), None)
    if beside and len(beside.values) and not (times.known % DAY).any():
        clock = dates(beside, day_first) or _dotted_clock(beside)
        if clock and not clock.dated and table.roles[names[names.index(name) + 1]] != "variable":
            times = replace(times, values=found.times + np.nan_to_num(clock.times))
    return _without_strays(times)


def _dotted_clock(text: Text) -> Dates | None:
    """18.00.00, which only its place after a date tells from a version's number."""
    if not text.packed.str.contains(r"^(?:[01]?\d|2[0-4])(?:\.[0-5]\d){2}$").all():
        return None
    return dates(Text(text.codes, [each.replace(".", ":") for each in text.values]))


def _without_strays(times: Times) -> Times:
    """A mistyped year would stretch every axis, and be named as the log's end."""
    if len(times.known) < 30 or not times.like_a_log:
        return times
    low, high = np.quantile(times.known, [0.05, 0.95])
    rows = np.flatnonzero(np.abs(times.values - (low + high) / 2) > 5 * (high - low))
    if not (high > low and 0 < len(rows) <= min(3, len(times.known) // 30)):
        return times
    values = times.values.copy()
    values[rows] = np.nan
    return replace(times, values=values, strays={int(r): times.values[r] for r in rows})


def _as_numbers(table: Table, name: str) -> Dates | None:
    """20260303; or, under a name that says so, Unix time or a spreadsheet's count of days."""
    if table.roles[name] == "variable":
        return None
    top = table.column(name)[:30]
    if not len(top := top[~np.isnan(top)]):
        return None
    if top.min() > 19000100 and top.max() < 21001232:
        text = table.text(name)
        return dates(Text(text.codes, [f"{e[:4]}-{e[4:6]}-{e[6:]}" for e in text.values]))
    for low, high, unit, start in _COUNTS if _NAMED.fullmatch(name) else ():
        # A bare "time" may well be 30,000 seconds.
        if low < top.min() and top.max() < high and (unit < DAY or name.lower() != "time"):
            counts = table.column(name)
            counts = np.where((counts > low / 2) & (counts < 2 * high), counts, np.nan)
            return Dates(np.round((counts - start) * unit, -3 if unit == DAY else 0))
    return None


def times_like(ours: Times, labels: Labels, day_first: bool | None) -> Times | None:
    """A second table's times, from its column of the same name."""
    if ours.kind == "row" or not (column := labels.spelling(ours.column)):
        return None
    order = day_first if ours.day_first is None else ours.day_first
    times = column_times(labels.table, column, order)
    if times is None or times.kind != ours.kind:
        return None
    return times if ours.day_first is None else replace(times, doubt=None)  # the table settles it


def unread_dates(table: Table) -> str | None:
    """A column that has all the looks of dates, but not in a spelling that is known."""
    for name, text in islice(table.texts.items(), _MOST_COLUMNS):
        if table.roles.get(name) in ("label", "ignored") and len(text.values) > 2:
            named = _NAMED.fullmatch(name) and re.search(r"\d", text.values[0])
            if (named or has_month_names(text)) and not dates(text):
                return name
    return None
