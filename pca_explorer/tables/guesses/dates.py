"""Columns of dates and times of day as numbers, to put rows in order of time."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats
from pca_explorer.tables.guesses.roles import is_date, mostly
from pca_explorer.tables.table import Text

DAY = 86_400_000  # milliseconds

_WEEKDAY = r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_ALSO_DATES = re.compile(
    rf"{_WEEKDAY}.*\d|\d\d?(?:st|nd|rd|th)?\W{{0,2}}[a-z]{{3,9}}\W{{0,2}}\d{{4}}"
)
_CLOCK = (
    r"(?i)^(?:(?<day>.*?\d)[ T,_:]+)??(?<h>\d\d?)[:.](?<m>\d\d)(?:[:.](?<s>\d\d(?:[.,]\d+)?))?"
    r" ?(?:(?<half>[ap])\.?m\.?)? ?(?:[a-z]{1,4})?(?:(?<zh>[+-]\d\d):?(?<zm>\d\d)?)?$"
)
_HAS_CLOCK = r"\d:\d\d|\d[ T]\d\d?\.\d\d(?:\.\d\d)?$"
_ISO = "%Y-%m-%d %H:%M:%S%.f"
_DAY_FIRST, _MONTH_FIRST = ("%d %m %y", "%d %m %Y"), ("%m %d %y", "%m %d %Y")
_SPELLINGS = (
    *("%Y %m %d", *_DAY_FIRST, *_MONTH_FIRST, "%d %b %y", "%d %b %Y", "%b %d %y", "%b %d %Y"),
    *("%Y %b %d", "%Y %m", "%b %Y", "%b %y", "%y %m %d"),
)
_TRIED = 500


@dataclass(frozen=True, eq=False)
class Dates:
    times: Floats  # (rows,) milliseconds since 1970; NaN is a gap
    dated: bool = True  # or else they are only times of day
    day_first: bool | None = None  # None if the spelling has no such order
    doubt: str = ""  # a cell, if all can be read in the other order too


_read: WeakKeyDictionary[Text, dict[bool | None, Dates | None]] = WeakKeyDictionary()


def dates(text: Text, day_first: bool | None = None) -> Dates | None:
    """None if the column holds no dates. It is read when first asked for, and only once.

    Of the spellings that fit, the one is taken that agrees with `day_first`, or else the one that
    keeps the dates closest together.
    """
    known = _read.setdefault(text, {})
    if day_first not in known:
        likely = is_date(text) or mostly(_ALSO_DATES, text)
        known[day_first] = _dates(text, day_first) if likely else None
    return known[day_first]


def days(text: Text) -> Floats | None:
    """(rows,): each row's time in days since 1970."""
    return None if (found := dates(text)) is None else found.times / DAY


def _dates(text: Text, day_first: bool | None) -> Dates | None:
    def by_row(values: Floats) -> Floats:
        return np.append(values, np.nan)[text.codes]

    if text.values[0][4:5] == "-":  # what loggers and workbooks give, by a quicker way
        plain = text.packed.str.replace("T", " ", literal=True)
        if not (found := plain.str.to_datetime(_ISO, time_unit="ms", strict=False)).null_count():
            return Dates(by_row(found.cast(pl.Float64).to_numpy()))
    written, clock = _parted(text.packed)
    if 5 * written.count() < len(written):
        return Dates(by_row(clock), dated=False)
    distinct = written.drop_nulls().unique(maintain_order=True)
    sample = _tidied(distinct.gather_every(-(-len(distinct) // _TRIED)))
    tried = {spelling: _parsed(sample, spelling) for spelling in _SPELLINGS}
    missed = {spelling: np.count_nonzero(np.isnan(each)) for spelling, each in tried.items()}
    if 5 * (fewest := min(missed.values())) > len(sample):
        return None
    fitting = [spelling for spelling in _SPELLINGS if missed[spelling] == fewest]
    fitting = [each for each in fitting if each != _SPELLINGS[-1]] or fitting  # the last resort
    orders = dict.fromkeys(_DAY_FIRST, True) | dict.fromkeys(_MONTH_FIRST, False)
    wanted = [each for each in fitting if orders.get(each, "") == day_first]
    best = min(wanted or fitting, key=lambda each: np.nanmax(tried[each]) - np.nanmin(tried[each]))
    differ = [np.flatnonzero(np.abs(tried[each] - tried[best]) > 0) for each in fitting]
    doubts = np.concatenate(differ) * -(-len(distinct) // _TRIED)
    parsed = pl.Series(_parsed(_tidied(distinct), best))
    day = written.replace_strict(distinct, parsed, default=None).to_numpy()
    doubt = distinct[int(doubts[0])] if best in orders and len(doubts) else ""
    return Dates(by_row(day * DAY + np.nan_to_num(clock)), True, orders.get(best), doubt)


def _parted(cells: pl.Series) -> tuple[pl.Series, Floats]:
    """Each cell's date as written, and its time of day in the first cell's zone."""
    timed = cells.str.contains(_HAS_CLOCK)
    parts = cells.set(~timed, None).str.extract_groups(_CLOCK).struct.unnest()
    hour, minute, second, zone, zone_minutes = (
        pl.col(name).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        for name in ("h", "m", "s", "zh", "zm")
    )
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    ahead = 60 * zone + zone.sign() * zone_minutes.fill_null(0)
    minutes = 60 * hour + minute - (ahead - ahead.drop_nulls().first()).fill_null(0)
    clock = parts.select((1000 * (60 * minutes + second.fill_null(0))).round()).to_series()
    return parts["day"].zip_with(timed, cells), clock.to_numpy()


def _tidied(written: pl.Series) -> pl.Series:
    """ "Tue, 3rd March 2026" as "3 Mar 2026"."""
    bare = written.str.replace(_WEEKDAY, "").str.replace(r"(\d)(?:st|nd|rd|th)\b", "$1")
    short = bare.str.replace(r"([A-Za-z]{3})[A-Za-z]*", " $1 ")
    return short.str.replace_all(r"[-/., ]+", " ").str.strip_chars()


def _parsed(written: pl.Series, spelling: str) -> Floats:
    """In days. A year has the digits that its spelling says, or "1.2.3" would be a date."""
    shapes = {"%Y": r"[12]\d{3}", "%y": r"\d\d", "%b": "[A-Za-z]{3}"}
    shape = " ".join(shapes.get(part, r"\d\d?") for part in spelling.split())
    fits = written.str.contains(f"^{shape}$").to_numpy()
    if "%d" not in spelling:
        written, spelling = written + " 1", spelling + " %d"
    found = written.str.to_date(spelling, strict=False).cast(pl.Float64).to_numpy()
    return np.where(fits, found, np.nan)
