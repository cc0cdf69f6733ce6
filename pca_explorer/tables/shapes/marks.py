"""Laboratories give "<" in a column of its own, or a unit in every cell. Both become "<1.3"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import CONCENTRATION, GAP_PATTERN, UNSTATED, Kind, read_cells
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.roles import named_like_codes
from pca_explorer.tables.guesses.vocabulary import LIMIT_WORD, REMARK_WORD
from pca_explorer.tables.shapes.titles import distinct_titles, words
from pca_explorer.tables.shapes.whole import rewritten, text_columns, trimmed, without_columns

Place = Literal["before", "after", "named", "none"]
Pairs = Mapping[int, int]  # for each column of flags, its column of values

_LIMIT = re.compile(rf"(.* )?{LIMIT_WORD}( .*)?")
_FLAG_TITLE = re.compile(
    rf"\b({REMARK_WORD}|q|qual|codes?|r|rmk|cd|signs?|prefix|operator|symbol|cens\w*)\b"
)
_VALUE_TITLE = re.compile(r"\b(values?|results?|conc\w*)\b")
_BELOW = r"^(?:[<≤＜]=?|[<≤] ?\pL[\pL. ]{0,5})$"
_ABOVE = r"^[>≥＞]=?$"
# "U" is also "unknown", and "ND" a state, so these count only under a title for flags.
_NOT_FOUND = rf"^U[JL*]?$|{UNSTATED}"
_QUALIFIER = r"^(?:[A-Z*=~+,]{0,3}|(?i:detect\w*))$"
_PLACES = {
    "before": "to the left of their values",
    "after": "to the right of their values",
    "named": "under the names of their values",
}


def with_signs(text: pl.Series, others: pl.DataFrame) -> pl.Series:
    """The values of a long table, in which any other column may hold the flag or the limit."""
    limits = [
        column
        for column in others.get_columns()
        if _LIMIT.fullmatch(words(column.name)) and column.str.contains(r"^[\d.,]+$").any()
    ]
    for column in others.get_columns():
        distinct = column.drop_nulls().unique()
        if len(distinct) > 30:
            continue
        if limits and _has(distinct, f"{_BELOW}|{_NOT_FOUND}").any():
            absent = _has(column, f"{_BELOW}|{_NOT_FOUND}") & text.is_null()
            text = ("<" + limits[0]).zip_with(absent, text)
        if _raised(distinct, column.name).any():
            text = _signed(text, column, column.name)
    return text


def with_flags(grid: Grid) -> Grid:
    """A table of one sample a row or column, with each flag written into its value."""
    chosen = grid.options.flag_columns
    if grid.options.first_guesses and chosen in (None, "none"):
        return grid
    flags = _flag_columns(grid)
    if not flags:
        return grid
    pairings = _pairings(grid, [*flags])
    cells = flags | text_columns(grid, {at for pairs in pairings.values() for at in pairs.values()})
    merits = {place: _merit(grid, pairs, cells, place) for place, pairs in pairings.items()}
    ranked = sorted((place for place in pairings if pairings[place]), key=lambda p: -merits[p])
    place = chosen or (ranked[0] if ranked else "none")
    pairs, titles = pairings.get(place, {}), distinct_titles(grid.names)
    rivals = [
        each for each in ranked if pairings[each] != pairs and len(pairings[each]) >= len(pairs)
    ]
    notices = [*grid.notices]
    if pairs:
        close = any(merits[each] > merits[place] - 0.4 * len(pairs) for each in rivals)
        names = [titles[at] for at in pairs.values()]
        notices.append(_flags_read(names, place, rivals, doubt=close and not chosen))
    if unread := [titles[at] for at in flags if at not in pairs]:
        notices.append(_flags_unread(unread, [] if pairs else rivals))

    def signed(frame: pl.DataFrame) -> pl.DataFrame:
        changed = []
        for flag, at in pairs.items():
            text = _signed(trimmed(frame[:, at]), trimmed(frame[:, flag]), titles[flag])
            changed += [text.alias(frame.columns[at]), frame[:, flag].clear(len(frame))]
        return frame.with_columns(*{each.name: each for each in changed}.values())

    grid = replace(grid, options=replace(grid.options, flag_columns=place), notices=notices)
    grid = rewritten(grid, [*pairs, *pairs.values()], signed)
    # Turning leaves them out anyway, and needs the rows above the header to stay in line.
    return grid if grid.options.samples_in == "columns" else without_columns(grid, pairs)


def without_units(grid: Grid) -> Grid:
    """ "<0.5 mg/L" as "<0.5" and "1.2 mg/L" as 1.2, in columns that begin with one unit only."""
    sample, units = grid.sample, {}
    odd = sample.words | (sample.kinds == Kind.DRESSED)
    if grid.options.first_guesses or not odd.any():
        return grid
    cells, columns = sample.text.filter(odd.ravel()), np.nonzero(odd)[1]
    if not (limited := cells.str.contains("[<>≤≥]")).any():
        return grid
    found = cells.str.extract(rf"\d ?({CONCENTRATION})\)?$")
    limited &= found.is_not_null()
    for at in np.unique(columns[limited.to_numpy()]).tolist():
        distinct = found.filter(columns == at).drop_nulls().str.to_lowercase().unique()
        if len(distinct) == 1:
            units[at] = distinct[0]
    if not units:
        return grid

    def bare(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.with_columns(
            frame[:, at].str.replace(rf"(?i)(\d) ?{pl.escape_regex(unit)}(\)?)\s*$", "${1}${2}")
            for at, unit in units.items()
        )

    titles = distinct_titles(grid.names)
    message = f"The unit after each number was dropped in {listing([titles[at] for at in units])}."
    notices = [*grid.notices, Notice("limit-units", "routine", message)]
    return replace(rewritten(grid, [*units], bare), notices=notices)


def _has(text: pl.Series, pattern: str) -> pl.Series:
    return text.str.contains(pattern).fill_null(False)


def _below(flags: pl.Series, title: str) -> pl.Series:
    titled = _FLAG_TITLE.search(words(title))
    return _has(flags, f"{_BELOW}|{_NOT_FOUND}" if titled else _BELOW)


def _raised(flags: pl.Series, title: str) -> pl.Series:
    return _below(flags, title) | _has(flags, _ABOVE)


def _signed(text: pl.Series, flags: pl.Series, title: str) -> pl.Series:
    """A flag without a number takes the value's place, if it is one such as "ND"."""
    number, below = _has(text, r"^-?[\d.,]*\d"), _below(flags, title)
    text = ("<" + text).zip_with(below & number, text)
    text = (">" + text).zip_with(_has(flags, _ABOVE) & number, text)
    return flags.zip_with(below & text.is_null() & _has(flags, UNSTATED), text)


def _flag_columns(grid: Grid) -> dict[int, pl.Series]:
    """Columns of signs and a laboratory's letters, of which some say that a value is a limit."""
    sample, width = grid.sample, len(grid.names)
    worded = ~np.isfinite(sample.values).any(axis=0)
    if not (worded.any() and len(sample.kinds)):
        return {}
    written = (sample.kinds != Kind.EMPTY) & worded
    raised = np.zeros_like(written)
    raised[written] = _raised(sample.text.filter(written.ravel()), "flag").to_numpy()
    candidates = []
    for at in np.flatnonzero(raised.any(axis=0) | (worded & (written.mean(axis=0) < 0.5))).tolist():
        top, title = sample.text.gather_every(width, at), grid.names[at]
        # Under a title for flags, the first "<" may come far down.
        if _FLAG_TITLE.search(words(title)) or (raised[:, at].any() and _raised(top, title).any()):
            candidates += [at] * _are_flags(top, title)
    return {
        at: cells
        for at, cells in text_columns(grid, candidates).items()
        if _raised(cells, grid.names[at]).any() and _are_flags(cells, grid.names[at])
    }


def _are_flags(cells: pl.Series, title: str) -> bool:
    distinct = cells.drop_nulls().unique()
    fitting = _raised(distinct, title) | _has(distinct, f"{_QUALIFIER}|{GAP_PATTERN}")
    signs = _has(distinct, f"{_BELOW}|{_ABOVE}").any()
    # Without a sign, most results must be unremarkable, unlike a code such as "US" or "UK".
    plain = _has(cells.fill_null(""), r"^(?:=?|(?i:detect\w*))$").any() or len(distinct) == 1
    return bool(fitting.all() and len(distinct) <= 15 and (signs or plain))


def _pairings(grid: Grid, flags: Sequence[int]) -> dict[Place, Pairs]:
    sample = grid.sample
    numeric = sample.numbers.sum(axis=0) >= sample.words.sum(axis=0)
    numeric &= ~named_like_codes(grid.names)
    values = set(np.flatnonzero(numeric).tolist()) - set(flags)
    by_name = {_subject(grid.names[at], _VALUE_TITLE): at for at in values}
    named = {at: _subject(grid.names[at], _FLAG_TITLE) for at in flags}
    return {
        "before": {at: at + 1 for at in flags if at + 1 in values},
        "after": {at: at - 1 for at in flags if at - 1 in values},
        "named": {at: by_name[name] for at, name in named.items() if name and name in by_name},
    }


def _subject(title: str, besides: re.Pattern[str]) -> str:
    """ "Lead (mg/L)" and "lead_flag" are both about lead."""
    return " ".join(besides.sub("", words(re.sub(r"[(\[].*", "", title))).split())


def _merit(grid: Grid, pairs: Pairs, cells: Mapping[int, pl.Series], place: str) -> float:
    """Limits are lower than measurements, and the same ones come again and again."""
    merit = 0.0
    for flag, at in pairs.items():
        values = read_cells(cells[at], grid.decimal.mark).values
        below = _below(cells[flag], grid.names[flag]).to_numpy()
        limits, measured = (values[rows & ~np.isnan(values)] for rows in (below, ~below))
        # A sign is written before its number, and a letter after it.
        usual = "before" if _has(cells[flag], f"{_BELOW}|{_ABOVE}").any() else "after"
        merit += 2 + 0.6 * (place == "named") + 0.1 * (place == usual)
        if len(limits):
            merit += _repeating(limits) - _repeating(measured)
        if len(limits) and len(measured):
            merit += float(np.mean(limits <= np.quantile(measured, 0.25)))
    return merit


def _repeating(values: Floats) -> float:
    return 1 - len(np.unique(values)) / len(values) if len(values) else 0.0


def _remedies(places: Sequence[str]) -> list[Remedy]:
    return [Remedy(f"The flags stand {_PLACES[each]}", {"flag_columns": each}) for each in places]


def _flags_read(names: Sequence[str], place: str, rivals: Sequence[str], doubt: bool) -> Notice:
    return Notice(
        "flag-columns",
        reading.severity(doubt),
        f"Flags such as “<” have columns of their own, taken to stand {_PLACES[place]}. "
        f"The flagged values of {listing(names)} were read as limits.",
        (*_remedies(rivals), Remedy("Ignore the flags", {"flag_columns": "none"})),
    )


def _flags_unread(names: Sequence[str], places: Sequence[str]) -> Notice:
    return Notice(
        "flags-unread",
        "warning",
        f"The flags such as “<” in {listing(names)} were not applied to any values, so limits "
        "may pass for measurements. A limit can also be written in one cell, as “<0.5”.",
        tuple(_remedies(places)),
    )
