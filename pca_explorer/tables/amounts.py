"""Numbers that need arithmetic: 1.2K and 3.4M, or durations such as 1:23:45 and 2h 5m."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats
from pca_explorer.choices import Mark
from pca_explorer.tables.cells import CURRENCY, Kind, read_cells
from pca_explorer.tables.table import Text
from pca_explorer.tables.texts import MOST_GROUPS

# What `Text.unit` is for such a column. Neither can be a unit that follows a number.
CONVERTED = MULTIPLES, SECONDS = "(ones)", "(seconds)"

_POWERS = {
    "k": 3,
    "m": 6,
    "b": 9,
    "t": 12,
    "mn": 6,
    "mln": 6,
    "mio": 6,
    "bn": 9,
    "mrd": 9,
    "tn": 12,
}
_POWERS |= {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
AMOUNT = (
    rf"^([-−+(]?(?:{CURRENCY} ?)?[-−]?[0-9][0-9.,]*)"
    rf" ?((?i:{'|'.join(_POWERS)}))\.?( ?{CURRENCY}|\))?$"
)

_DECIMAL = r"[0-9]+(?:[.,][0-9]+)?"
_COLONS = (
    r"^\+?(?:(?<d>[0-9]+) days?,? )?(?:(?<h>[0-9]{1,3}):)??(?<m>[0-9]{1,3})"
    r":(?<s>[0-5][0-9](?:[.,][0-9]+)?)$"
)
_WORDED = (
    rf"^(?:PT)?(?:(?<d>{_DECIMAL}) ?(?:d|days?),? ?)?"
    rf"(?:(?<h>{_DECIMAL}) ?(?:[hH]|hrs?|hours?),? ?)?"
    rf"(?:(?<m>{_DECIMAL}) ?(?:[mM]|mins?|minutes?),? ?)?"
    rf"(?:(?<s>{_DECIMAL}) ?(?:[sS]|secs?|seconds?))?$"
)
_SECONDS_IN = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
DURATION = re.sub(r"\?<\w>", "?:", f"{_COLONS}|{_WORDED}")

_MAY_CONVERT = re.compile(r"[-−+(]?(?:[A-Z]{0,3}[^\w\s]? ?)?[0-9][0-9.,]* ?(?i:[:kmbtdh])")
_CLOCK_NAME = re.compile(r"(?i)stamp|clock|of day|\b(start|end|utc|gmt|uhrzeit|hora|heure)")
_DURATION_NAME = re.compile(r"(?i)dura|durée|dauer|length|elapsed|\blap|pace|split|finish|total")


def units_of(columns: Mapping[str, Text], mark: Mark) -> dict[str, str]:
    """For the columns that need converting. The "m" of one is a million if that of another is."""
    tops = {name: text.values[:MOST_GROUPS] for name, text in columns.items()}
    units = {name: unit for name, top in tops.items() if (unit := unit_of(top, mark))}
    known = {each for name in units if units[name] == MULTIPLES for each in _endings(tops[name])}
    for name in tops.keys() - units.keys() if known else ():
        own = _endings(tops[name])
        if own and own <= known | {"k"} and _are_amounts(pl.Series(tops[name]), mark):
            units[name] = MULTIPLES
    return units


def _endings(values: Sequence[str]) -> set[str]:
    return {match[1] for value in values if (match := re.search(r"\d( ?[A-Za-z]+)$", value))}


def _are_amounts(values: pl.Series, mark: Mark) -> bool:
    return _most_words(values.filter(values.str.contains(AMOUNT)), values, mark)


def unit_of(values: Sequence[str], mark: Mark) -> str | None:
    """SECONDS or MULTIPLES, if a column with these distinct values needs converting."""
    if not any(map(_MAY_CONVERT.match, values)):  # Polars is slow on thousands of short columns
        return None
    packed = pl.Series(values, dtype=pl.String)
    return (
        MULTIPLES if _are_multiples(packed, mark) else SECONDS if _are_times(packed, mark) else None
    )


def converted(values: pl.Series, unit: str, mark: Mark) -> Floats:
    """Plain numbers stay as they are."""
    if unit == SECONDS:
        numbers = _seconds(values, mark)
    else:
        numbers, powers = _amounts(values, mark)
        numbers = numbers * 10.0**powers
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _amounts(values: pl.Series, mark: Mark) -> tuple[Floats, Floats]:
    powers = values.str.extract(AMOUNT, 2).str.to_lowercase().replace_strict(_POWERS, default=0)
    return read_cells(values.str.replace(AMOUNT, "$1$3"), mark).values, powers.to_numpy()


def _are_multiples(values: pl.Series, mark: Mark) -> bool:
    """One letter throughout is a unit, as in "5 M" or "12 m", unless it is "k" or follows money."""
    lettered = values.filter(values.str.contains(AMOUNT))
    if not _most_words(lettered, values, mark):
        return False
    if lettered.str.contains(CURRENCY).any() or lettered.str.ends_with("k").all():
        return True
    numbers, powers = _amounts(values, mark)
    used = np.unique(powers[powers > 0])
    if len(used) > 1:  # "1B" and "1T" may be the bottom and top of plot 1
        return bool(used[:2].tolist() == [3, 6] or lettered.str.contains("[0-9][.,][0-9]").any())
    # 950 beside 1.2K is a smaller amount, but 310 beside 300K lacks its unit.
    largest = np.fmax.reduce(np.abs(numbers[powers == 0]), initial=0)
    return bool(largest > 2 * np.fmin.reduce(np.abs(numbers[powers > 0])) * 10.0 ** (used[0] - 3))


def _seconds(values: pl.Series, mark: Mark) -> Floats:
    """With one colon, the parts are minutes and seconds."""
    parts = _parts(values)
    total = np.nansum(parts * list(_SECONDS_IN.values()), axis=1)
    return np.where(np.isnan(parts).all(axis=1), read_cells(values, mark).values, total)


def _parts(values: pl.Series) -> Floats:
    """(values, 4): days, hours, minutes and seconds, or NaN where not written."""
    colons, worded = (
        values.str.extract_groups(pattern)
        .struct.unnest()
        .select(pl.all().str.replace(",", ".").cast(pl.Float64))
        .to_numpy()
        for pattern in (_COLONS, _WORDED)
    )
    return np.asarray(np.fmax(colons, worded))


def _are_times(values: pl.Series, mark: Mark) -> bool:
    """Durations or times of day. "5 min" throughout is a number with a unit."""
    times = values.filter(values.str.contains(DURATION))
    if not _most_words(times, values, mark):
        return False
    written = np.asarray(~np.isnan(_parts(times)).all(axis=0))
    # "12 m" beside "3 s" or "5 d" needs a cell with both, or an hour, to be a time.
    return bool(written.sum() > 1 and (written[1] or times.str.contains(r"\d\D+\d.|:").any()))


def are_durations(name: str, values: pl.Series, in_order: Floats) -> bool:
    """Whether times say how long and not when. `in_order` has the first rows, in seconds."""
    steps = np.diff(in_order[~np.isnan(in_order)])
    if _DURATION_NAME.search(name) and 2 * np.count_nonzero(steps) < len(steps):
        return True  # sorted, and with many ties
    if len(steps) > 3 and 2 * np.count_nonzero(np.isclose(steps, np.median(steps))) > len(steps):
        return False  # the ticks of a logger
    colons = values.filter(values.str.contains(_COLONS))
    if len(colons) < len(values) / 2 or _DURATION_NAME.search(name):
        return True
    if _CLOCK_NAME.search(name):
        return False
    days, hours, minutes, last = _parts(colons).T
    short = np.isnan(hours)
    first = np.where(short, minutes, hours)
    no_clock = first.max() > 24 or (days >= 0).any() or 0 < short.mean() < 1
    if no_clock or (short.all() and (last % 1 > 0).any()):
        return True
    # Few things happen only before seven in the morning, or before ten at uneven minutes.
    return bool(first.max() < (10 if short.all() else 7) and (last % 5 > 0).any())


def _most_words(chosen: pl.Series, values: pl.Series, mark: Mark) -> bool:
    """Room is left for a few such as "DNF"."""
    if not len(chosen):
        return False
    others = np.count_nonzero(read_cells(values, mark).kinds == Kind.WORD) - len(chosen)
    return bool(others <= max(len(chosen) / 4, min(3, len(chosen) - 1)))
