"""Rows that are not data: empty ones, notes, repeated headings and totals."""

import re
from functools import partial

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.columns import Columns
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.limit_rows import limit_rows
from pca_explorer.tables.guesses.regions import region_rows, whole_row
from pca_explorer.tables.guesses.subtotals import summary_rows

_TOTAL = (
    r"(?:(?:grand |sub-?)?total[se]?|total général|sum|summe|gesamt(?:summe|ergebnis)?"
    r"|insgesamt|somme|suma|totaal|razem|итого|всего|合計|合计|总计|합계"
    r"|mean|average|avg|median|mittelwert|moyenne|promedio)"
)
TOTAL = rf"(?i)^\W*{_TOTAL}\s*(?:\(.*\))?\W*$"
TOTAL_WORD = rf"(?i)\b{_TOTAL}\b"
# These are also names and places, so they count only beside a row named as above.
_STATISTIC = (
    r"(?i)^(?:min(?:imum)?|max(?:imum)?|n|count|s\.?[de]\.?m?|st(?:andard|d)?\W*(?:(?:dev|err).*)?"
    r"|var(?:iance)?|range|mode|skew(?:ness)?|kurtosis|%? ?(?:cv|rsd))\W*$"
)
_BLANK = r"^[\s\-=:_\x1a\x00]*$"
_FOOT = 30  # how many rows from the end may be totals or footnotes
_COLUMNS_SUMMED = 6
_NAMES_SEARCHED = 300


def data_rows(columns: Columns, grid: Grid) -> tuple[Mask, list[Notice]]:
    """Which rows to keep. Empty ones never are."""
    places = grid.places
    kept = np.ones(len(columns.numbers), bool)
    notices = []
    bare = _without_numbers(columns.numbers)
    filled = _filled(columns, bare)
    if len(empty := bare[filled == 0]):
        kept[empty] = False
        if len(inner := empty[empty < len(kept) - kept[::-1].argmax()]):  # not the last lines
            notices.append(_empty_rows(places.of(inner)))
    if len(bare) == len(kept):
        return kept, notices

    # Each guess is made as if the others stood, so that reversing one changes no other.
    usual = kept.copy()
    usual[: grid.unit_rows] = False
    repeats = _repeated_header(columns, grid.names)
    notes = np.union1d(_notes(columns, bare[filled > 0], bare), _detached(columns, kept))
    notes = np.union1d(notes[usual[notes]], repeats)
    usual[notes] = False
    if len(notes) and grid.options.keep_notes:
        notices.append(reading.rows_kept("keep_notes", places.of(notes)))
    elif len(notes):
        kept[notes] = False
        headings = np.union1d(notes[_words(columns, notes) > 1], repeats)
        inside = bool(len(headings) and kept[headings[0] :].any())
        example, many = _text(columns, notes[:1])[0], len(notes) > _FOOT
        notices.append(_note_rows(places.of(notes), example, inside, many))

    rows, labels = np.flatnonzero(usual), partial(_labels, columns)
    limits = maybe_limits = rows[:0]
    if not grid.options.first_guesses:
        limits, maybe_limits = limit_rows(columns.numbers, rows, labels, grid.sample)
        rows = np.delete(rows, rows.searchsorted(limits)) if len(limits) else rows
    if len(limits) and grid.options.keep_limits:
        notices.append(reading.rows_kept("keep_limits", places.of(limits)))
    elif len(limits):
        kept[limits] = False
        notices.append(_limit_rows(_with_labels(columns, limits, places)))

    totals, doubted = _totals(columns, rows)
    if not grid.options.first_guesses:
        totals, doubted = _with_subtotals(columns, rows, totals, doubted)
    if len(totals) and grid.options.keep_totals:
        notices.append(reading.rows_kept("keep_totals", places.of(totals)))
    elif len(totals):
        kept[totals] = False
        notices.append(_total_rows(_with_labels(columns, totals, places)))
    if not (grid.options.first_guesses or grid.options.keep_totals):
        rest = np.delete(rows, rows.searchsorted(totals)) if len(totals) else rows
        wholes = region_rows(list(columns.texts.values())[:3], rest)
        if len(wholes := wholes if len(wholes) else whole_row(columns.numbers, rest)):
            wholes, doubted = np.union1d(wholes, doubted), doubted[:0]
            which = _with_labels(columns, wholes, places)
            notices.append(_possible_wholes(which, _leave_out(wholes, kept)))
    if len(doubted) and not grid.options.keep_totals:
        notices.append(_possible_totals(places.of(doubted), _leave_out(doubted, kept)))
    if len(maybe_limits := maybe_limits[kept[maybe_limits]]):
        which = _with_labels(columns, maybe_limits, places)
        notices.append(_possible_limits(which, _leave_out(maybe_limits, kept)))
    return kept, notices


def uneven_rows(columns: Columns, kept: Mask, grid: Grid) -> list[Notice]:
    """Rows with too few or too many cells, whose values may have slipped sideways."""
    if columns.lengths is None or not kept.any():
        return []
    used = columns.numeric[~np.isnan(np.fmax.reduce(columns.numbers))].tolist() + list(
        columns.texts
    )
    used += [column for column, name in enumerate(grid.names) if name]
    uneven = (columns.lengths <= max(used, default=0)) | (columns.lengths > len(grid.names))
    rows = np.flatnonzero(kept & uneven)
    return [_uneven_rows(grid.places.of(rows))] if len(rows) else []


def _without_numbers(numbers: Floats) -> Indices:
    if not numbers.shape[1]:
        return np.arange(len(numbers))
    rows = np.flatnonzero(np.isnan(numbers[:, 0]))
    for column in numbers.T[1:]:
        if not len(rows):
            break
        rows = rows[np.isnan(column[rows])]
    return rows


def _words(columns: Columns, rows: Indices) -> Indices:
    """How many numeric columns hold a word in each of these rows."""
    return np.bincount(columns.words["row"].to_numpy(), minlength=len(columns.numbers))[rows]


def _filled(columns: Columns, rows: Indices) -> Indices:
    """How many cells hold text in each of these rows."""
    if not len(rows):
        return rows
    filled = _words(columns, rows)
    for text in columns.texts.values():
        filled += ~text.gather(rows).str.contains(_BLANK).fill_null(True).to_numpy()
    return filled


def _text(columns: Columns, rows: Indices) -> pl.Series:
    """The first words in each of these rows."""
    cells = (pl.lit(each).replace("", None) for each in _labels(columns, rows))
    return pl.select(pl.coalesce(cells)).to_series().fill_null("")


def _labels(columns: Columns, rows: Indices) -> list[pl.Series]:
    """These rows of the first columns of text, and their words among the numbers."""
    found = [pl.Series(dtype=pl.String).extend_constant(None, len(rows))]
    if len(columns.words):
        stray = columns.words.unique("row", keep="first", maintain_order=True)
        found = [pl.Series(rows).replace_strict(stray["row"], stray["text"], default=None)]
    found += [text.gather(rows) for text in list(columns.texts.values())[:3]]
    return [each.cast(pl.String).str.strip_chars().fill_null("") for each in found]


def _notes(columns: Columns, rows: Indices, bare: Indices) -> Indices:
    """Of the rows with text and no numbers, those that are not just rows with gaps."""
    if not len(rows):
        return rows
    numeric, filled = len(columns.numeric), _filled(columns, rows)
    at_foot = rows > np.setdiff1d(np.arange(len(columns.numbers)), bare, assume_unique=True)[-1]
    note = _text(columns, rows).str.contains(r"^#\D").to_numpy(writable=True)
    note |= (filled == 1) & (numeric + len(columns.texts) > 2)
    if numeric > 1:
        note |= _words(columns, rows) > numeric / 2
        note |= at_foot & (filled == 2)
    if columns.lengths is not None:
        note |= at_foot & (columns.lengths[rows] < np.median(columns.lengths))
    return np.asarray(rows[note])


def _repeated_header(columns: Columns, names: list[str]) -> Indices:
    """Repeats of a header such as "Country, 2019, 2020", whose numbers would pass for data."""
    numbered = len(columns.numeric) and names[columns.numeric[-1]].strip().isdecimal()
    if not (numbered and columns.texts):
        return np.empty(0, np.intp)
    rows = np.flatnonzero(columns.numbers[:, -1] == float(names[columns.numeric[-1]]))
    column, text = next(iter(columns.texts.items()))
    same = text.gather(rows).fill_null("").str.strip_chars() == names[column]
    return np.asarray(rows[same.to_numpy()])


def _detached(columns: Columns, kept: Mask) -> Indices:
    """Sparse rows such as "Exported, 2024" that an empty row parts from the end of the table."""
    if kept.all():
        return np.empty(0, np.intp)
    rows = np.flatnonzero(kept)[-_FOOT:]
    numbers = (~np.isnan(columns.numbers[rows])).sum(axis=1)
    last_full = np.flatnonzero(2 * numbers >= numbers.max())[-1]
    breaks = np.flatnonzero(np.diff(rows[last_full:]) > 1)
    return rows[last_full + breaks[0] + 1 :] if len(breaks) else rows[:0]


def _totals(columns: Columns, rows: Indices) -> tuple[Indices, Indices]:
    """The totals at the table's two ends, and rows inside it that are named like totals."""
    if len(rows) < 3:
        return rows[:0], rows[:0]
    named = _named_totals(columns)
    foot = rows[-_FOOT:]
    labels = _text(columns, foot)
    # A word that comes twice, such as the rating "Average", is a group.
    total = (labels.str.contains(TOTAL) & labels.is_unique()).to_numpy() & np.isin(foot, named)
    summary = total | labels.str.contains(_STATISTIC).to_numpy()
    run = np.logical_and.accumulate(summary[::-1])[::-1]
    totals = foot[run] if total[run].any() else foot[:0]
    if not len(totals):
        totals = np.array(
            [row for row in rows[[-1, 0]] if _is_sum(columns, row, rows)][:1], np.intp
        )
    return totals, np.setdiff1d(np.intersect1d(named, rows) if len(named) else named, totals)


def _with_subtotals(
    columns: Columns, rows: Indices, totals: Indices, doubted: Indices
) -> tuple[Indices, Indices]:
    """The same two, once the arithmetic has been checked throughout the table."""
    rest = np.delete(rows, rows.searchsorted(totals)) if len(totals) else rows
    found = summary_rows(columns.numbers, rest, partial(_labels, columns), TOTAL_WORD)
    if len(found):
        rest = np.delete(rest, rest.searchsorted(found))
        totals = np.unique(np.concatenate([totals, found, _totals(columns, rest)[0]]))
    return totals, np.setdiff1d(np.union1d(doubted, _named_again(columns, rest)), totals)


def _named_again(columns: Columns, rows: Indices) -> Indices:
    """Rows such as "Mean" or "Total A" that come every so often among the samples' names."""
    for place, text in enumerate(_labels(columns, rows[:_NAMES_SEARCHED])):
        if sum(bool(re.search(TOTAL_WORD, cell)) for cell in text) < 2:  # quicker than Polars here
            continue
        named = _short_with_total(text)
        steps = np.diff(named.arg_true().to_numpy())
        # Not the rating "Average", nor variables such as "Total fat" in a table yet to be turned.
        numbered = text.filter(~named).str.contains(r"^$|\d").to_numpy()
        if len(steps) and steps.min() > 2 and numbered.mean() > 0.5:
            return np.asarray(rows[_short_with_total(_labels(columns, rows)[place]).to_numpy()])
    return rows[:0]


def _short_with_total(text: pl.Series) -> pl.Series:
    return text.str.contains(TOTAL_WORD) & (text.str.count_matches(" ") < 3)


def _named_totals(columns: Columns) -> Indices:
    """Rows with a word like "Total" that is rare enough in its column not to be a group."""
    found = [columns.words.filter(pl.col("text").str.contains(TOTAL))["row"].to_numpy()]
    for text in list(columns.texts.values())[:3]:
        # Groups repeat from the start, and a million of them need not be searched.
        repeats = text.head(1000).n_unique() < min(len(text), 1000) / 10
        start = max(0, len(text) - 1000) if repeats else 0
        rows = start + text[start:].str.contains(TOTAL).arg_true().to_numpy().astype(np.intp)
        if (words := text.gather(rows)).is_unique().all() or words.str.contains("(?i)sub").any():
            found.append(rows)
    return np.unique(np.concatenate(found))


def _is_sum(columns: Columns, row: int, rows: Indices) -> bool:
    values = columns.numbers[row]
    tried = np.flatnonzero(np.isfinite(values) & (values != 0))[-_COLUMNS_SUMMED:]
    if len(tried) < 2 or len(rows) < 4:
        return False
    misses = 0
    for column in tried:
        numbers = columns.numbers[:, column]
        numbers = numbers if len(rows) == len(numbers) else numbers[rows]
        others = (np.nansum(numbers) if np.isnan(total := numbers.sum()) else total) - values[
            column
        ]
        misses += not np.isclose(others, values[column], rtol=1e-3, atol=0)
        if misses > len(tried) / 4:  # a column of rates may have an average here instead
            return False
    return True


def _empty_rows(rows: str) -> Notice:
    return Notice("empty-rows", "routine", f"Left out {rows}, with no values.")


def _note_rows(rows: str, example: str, inside: bool, many: bool) -> Notice:
    message = f"Left out {rows}, with text in place of data, such as {reading.quote(example)}."
    if inside:
        message += " If a second table starts among the data, move it to a file of its own."
    return Notice(
        "note-rows", reading.severity(inside or many), message, reading.keep_rows("keep_notes")
    )


def _with_labels(columns: Columns, rows: Indices, places: reading.Places) -> str:
    named = [label for label in _text(columns, rows).unique(maintain_order=True) if label]
    return f"{places.of(rows)} ({listing(named)})" if named else places.of(rows)


def _leave_out(rows: Indices, kept: Mask) -> tuple[Remedy]:
    positions = tuple((np.cumsum(kept)[rows] - 1).tolist())
    label = "Leave it out" if len(rows) == 1 else "Leave them out"
    return (Remedy(label, {"excluded_rows": positions}),)


def _total_rows(rows: str) -> Notice:
    message = f"Left out {rows}, as a summary of the others."
    return Notice("total-rows", "warning", message, reading.keep_rows("keep_totals"))


def _possible_totals(rows: str, remedies: tuple[Remedy]) -> Notice:
    message = f"A name like “Total” or “Mean” stands in {rows}, which was kept as data. "
    message += "Leave it out if it sums up other rows."
    return Notice("possible-totals", "warning", message, remedies)


def _possible_wholes(rows: str, remedies: tuple[Remedy]) -> Notice:
    message = f"The numbers in {rows} were analysed, but may include other rows, as those of the "
    return Notice("possible-wholes", "warning", f"{message}world include each country's.", remedies)


def _limit_rows(rows: str) -> Notice:
    message = f"Left out {rows}, as detection limits, guideline values or the like."
    return Notice("limit-rows", "warning", message, reading.keep_rows("keep_limits"))


def _possible_limits(rows: str, remedies: tuple[Remedy]) -> Notice:
    message = f"The numbers in {rows} were analysed, but may be detection limits or guideline "
    return Notice("possible-limits", "warning", f"{message}values rather than a sample.", remedies)


def _uneven_rows(rows: str) -> Notice:
    return Notice(
        "uneven-rows",
        "warning",
        f"There is not one cell for each column in {rows}, so the last columns were left as gaps. "
        "Values there may be in the wrong columns: check the file.",
    )
