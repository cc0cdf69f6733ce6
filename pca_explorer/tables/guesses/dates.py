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

LANGUAGES = {
    "English": "january february march april may june july august september october november "
    "december",
    "German": "januar/jänner februar märz/maerz/mrz april mai juni juli august september oktober "
    "november dezember",
    "French": "janvier février/fevrier mars avril mai juin juillet août/aout septembre octobre "
    "novembre décembre/decembre",
    "Spanish": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre",
    "Italian": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre "
    "novembre dicembre",
    "Portuguese": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro "
    "dezembro",
    "Dutch": "januari februari maart/mrt april mei juni juli augustus september oktober november "
    "december",
}
# A name may be cut short, but not go on: "Marker 12" is no date.
_MONTHS = {
    name[:end]: english[:3]
    for names in LANGUAGES.values()
    for spellings, english in zip(names.split(), LANGUAGES["English"].split(), strict=True)
    for name in spellings.split("/")
    for end in range(3, len(name) + 1)
    if name[:end] != "jui"  # juin or juillet
}
_WEEKDAY = r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?|[^\d ]+,) "
_WORD = r"[^\W\d]{3,12}"
_WITH_A_MONTH = re.compile(rf"(?:\D+ )?\d\d?\D{{0,4}}{_WORD}\D{{0,4}}(?:19|20)\d\d\b")
_ALSO_DATES = re.compile(
    rf"{_WEEKDAY}.*\d|{_WITH_A_MONTH.pattern}|(?:\d\d?\W{{1,2}})?{_WORD}\W{{1,2}}(?:de )?\d\d"
    r"|\d{4}[- ]?Q[1-4]$|Q[1-4][- /]\d{4}$"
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
    *("%Y %b %d", "%Y %m", "%Y %b", "%b %Y", "%b %y", "%y %m %d"),
)
_TRIED = 500


@dataclass(frozen=True)
class Doubt:
    """A cell that shows what it would mean to read all with day and month the other way round."""

    cell: str
    taken: float
    other: float


@dataclass(frozen=True, eq=False)
class Dates:
    times: Floats  # (rows,) milliseconds since 1970; NaN is a gap
    dated: bool = True  # or else they are only times of day
    day_first: bool | None = None  # None if the spelling has no such order
    doubt: Doubt | None = None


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


def has_month_names(text: Text) -> bool:
    """A day, a word and a year, in whatever language."""
    return mostly(_WITH_A_MONTH, text)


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
    sample = distinct.gather_every(-(-len(distinct) // _TRIED))
    tidy = _tidied(sample)
    tried = {spelling: _parsed(tidy, spelling) for spelling in _SPELLINGS}
    missed = {spelling: np.count_nonzero(np.isnan(each)) for spelling, each in tried.items()}
    if 5 * (fewest := min(missed.values())) > len(sample):
        return None
    fitting = [spelling for spelling in _SPELLINGS if missed[spelling] == fewest]
    fitting = [each for each in fitting if each != _SPELLINGS[-1]] or fitting  # the last resort
    orders = dict.fromkeys(_DAY_FIRST, True) | dict.fromkeys(_MONTH_FIRST, False)
    wanted = [each for each in fitting if orders.get(each, "") == day_first]
    best = min(wanted or fitting, key=lambda each: np.nanmax(tried[each]) - np.nanmin(tried[each]))
    words = sample.str.to_lowercase().str.extract(r"\p{L}{3}", 0).drop_nulls().unique()
    if "%d" not in best and len(words) == 1 and _MONTHS.get(words[0]) != words[0]:
        return None  # "Set 12" and "Gen 10" are months only among other months
    doubts = (
        Doubt(sample[at], tried[best][at] * DAY, tried[each][at] * DAY)
        for each in fitting
        if best in orders and each in orders
        for at in np.flatnonzero(np.abs(tried[each] - tried[best]) > 0).tolist()
    )
    parsed = pl.Series(_parsed(_tidied(distinct), best))
    day = written.replace_strict(distinct, parsed, default=None).to_numpy()
    times = by_row(day * DAY + np.nan_to_num(clock))
    return Dates(times, True, orders.get(best), next(doubts, None))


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
    """ "Tue, 3rd March 2026" as "3 mar 2026", and a quarter as its first month."""
    bare = written.str.replace(_WEEKDAY, "").str.to_lowercase()
    bare = bare.str.replace(r"(\d)(?:st|nd|rd|th|er)\b", "$1").str.replace_all(" de ", " ")
    word = r"\p{L}{3,}|q[1-4]"
    quarters = {"q1": "jan", "q2": "apr", "q3": "jul", "q4": "oct"}
    month = pl.first().str.extract(word, 0).replace_strict(_MONTHS | quarters, default="?")
    short = bare.to_frame().select(pl.first().str.replace(word, " " + month + " ")).to_series()
    return short.str.replace_all(r"[-/., ]+", " ").str.strip_chars()


def _parsed(written: pl.Series, spelling: str) -> Floats:
    """In days. A year has the digits that its spelling says, or "1.2.3" would be a date."""
    shapes = {"%Y": r"[12]\d{3}", "%y": r"\d\d", "%b": "[a-z]{3}"}
    shape = " ".join(shapes.get(part, r"\d\d?") for part in spelling.split())
    fits = written.str.contains(f"^{shape}$").to_numpy()
    if "%d" not in spelling:
        written, spelling = written + " 1", spelling + " %d"
    found = written.str.to_date(spelling, strict=False).cast(pl.Float64).to_numpy()
    return np.where(fits, found, np.nan)
