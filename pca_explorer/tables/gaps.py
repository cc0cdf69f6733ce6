"""Numbers that stand for a gap: infinity, the user's codes, and the codes that were found."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices
from pca_explorer.choices import EVERY_CODE, Mark, ReadOptions
from pca_explorer.notice import Notice, Remedy, count, listing
from pca_explorer.tables.cells import read_cells
from pca_explorer.tables.guesses.codes import Codes, beyond_the_table
from pca_explorer.tables.texts import fold


@dataclass(frozen=True)
class Extent:
    """For each column. NaN where a column is empty."""

    low: Floats
    high: Floats
    filled: Indices


def extent(numbers: Floats) -> Extent:
    low, high = numbers.min(axis=0), numbers.max(axis=0)
    filled = np.full(len(low), len(numbers))
    for column in np.flatnonzero(np.isnan(low)):
        values = numbers[:, column]
        low[column], high[column] = np.fmin.reduce(values), np.fmax.reduce(values)
        filled[column] -= np.count_nonzero(np.isnan(values))
    return Extent(low, high, filled)


def blank_codes(
    numbers: Floats, span: Extent, names: list[str], codes: Sequence[str], mark: Mark
) -> list[Notice]:
    """Turn the user's codes into gaps, in place."""
    notices = []
    for code, value in zip(codes, _values(codes, mark), strict=True):
        columns = np.flatnonzero((span.low <= value) & (value <= span.high))
        hits = {names[column]: _blank(numbers[:, column], value) for column in columns}
        if hit := [name for name, cells in hits.items() if cells]:
            notices.append(_code_applied(code, spelled(code), sum(hits.values()), hit, codes))
    return notices


def blank_infinite(numbers: Floats, span: Extent, names: list[str]) -> dict[str, Indices]:
    """Turn infinity into gaps, in place. Gives the rows that held it, by column."""
    found = {}
    for column in np.flatnonzero(np.isinf(span.low) | np.isinf(span.high)):
        if len(rows := np.flatnonzero(np.isinf(numbers[:, column]))):
            numbers[rows, column] = np.nan
            found[names[column]] = rows
    return found


def blank_found(
    numbers: Floats, names: list[str], found: Codes, options: ReadOptions
) -> tuple[dict[str, tuple[str, ...]], list[Notice]]:
    """Turn the codes of single columns into gaps, in place, as guessed and as the user chose.

    Gives the columns in which each code means missing.
    """
    if options.samples_in == "columns" and not options.first_guesses:
        found = beyond_the_table(found, numbers)
    sure, doubtful = (
        {spelled(str(code)): [names[column] for column in part[code]] for code in sorted(part)}
        for part in (found.sure, found.doubtful)
    )
    used: dict[str, tuple[str, ...]] = {}
    notices, position = [], {name: column for column, name in enumerate(names)}
    for code in dict.fromkeys([*sure, *options.code_columns, *doubtful]):
        guessed, accepted = sure.get(code, []), options.code_columns.get(code, ())
        chosen = [] if options.kept_codes.get(code) else _matching(accepted, position)
        kept = options.kept_codes.get(code, options.kept_codes.get(EVERY_CODE, False))
        if blanked := tuple(dict.fromkeys(chosen if kept else guessed + chosen)):
            used[code] = tuple(dict.fromkeys([*accepted, *blanked]))
            (value,) = _values([code], ".")
            hits = {name: _blank(numbers[:, position[name]], value) for name in blanked}
            if hit := [name for name, cells in hits.items() if cells]:
                notices.append(_code_found(code, sum(hits.values()), hit))
        left = [name for name in dict.fromkeys([*guessed, *accepted]) if name not in blanked]
        if kept and left:
            notices.append(_code_kept(code, left))
        elif asked := [name for name in doubtful.get(code, []) if name not in blanked]:
            notices.append(_likely_code(code, asked, accepted, kept))
    return used, notices


def spelled(code: str) -> str:
    """One spelling for each number: "-99,90" is "-99.9"."""
    try:
        return f"{float(code.replace(',', '.').replace('−', '-')):.15g}"
    except ValueError:
        return code


def _matching(wanted: Sequence[str], names: Collection[str]) -> list[str]:
    """A file of new rows may write its names in other capitals."""
    spellings = {} if all(name in names for name in wanted) else {fold(n): n for n in names}
    found = (name if name in names else spellings.get(fold(name)) for name in wanted)
    return [name for name in found if name]


def _values(codes: Sequence[str], mark: Mark) -> Floats:
    return read_cells(pl.Series(codes, dtype=pl.String), mark).values if codes else np.empty(0)


def _blank(values: Floats, code: float) -> int:
    found = values == code
    values[found] = np.nan
    return int(np.count_nonzero(found))


def _code_found(code: str, cells: int, names: Sequence[str]) -> Notice:
    return Notice(
        "missing-code-found",
        "warning",
        f"{code} was taken as a code for “missing”, and read as a gap in {count(cells, 'cell')} "
        f"of {listing(names)}.",
        (Remedy(f"Treat {code} as a number", {"kept_codes": {code: True}}),),
    )


def _code_kept(code: str, names: Sequence[str]) -> Notice:
    return Notice(
        "missing-code-kept",
        "warning",
        f"{code} is kept as a number in {listing(names)}, though it looks like a code for "
        "“missing”.",
        (Remedy(f"Treat {code} as missing", {"kept_codes": {code: False}}),),
    )


def _likely_code(code: str, names: Sequence[str], accepted: Sequence[str], kept: bool) -> Notice:
    changes: dict[str, object] = {"code_columns": {code: (*accepted, *names)}}
    if kept:
        changes["kept_codes"] = {code: False}
    return Notice(
        "likely-missing-code",
        "warning",
        f"{code} lies apart from the other values in {listing(names)}. It was read as a number, "
        "but it may be a code for “missing”.",
        (Remedy(f"Treat {code} as missing there", changes),),
    )


def _code_applied(
    code: str, value: str, cells: int, names: Sequence[str], codes: Sequence[str]
) -> Notice:
    """`code` is as the user typed it, and `value` as the reader would guess it."""
    others = tuple(each for each in codes if each != code)
    changes = {"missing_codes": others, "kept_codes": {value: True}}
    return Notice(
        "missing-code",
        "routine",
        f"{code} was read as a gap in {count(cells, 'cell')} of {listing(names)}.",
        (Remedy(f"Treat {code} as a number", changes),),
    )
