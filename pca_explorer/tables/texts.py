"""A column of text as its distinct values, and what each of them counts as."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_explorer.arrays import Floats, Indices, tally
from pca_explorer.choices import Mark, ReadOptions
from pca_explorer.tables.cells import Kind, read_cells
from pca_explorer.tables.table import Strings, Text

MOST_GROUPS = 1000
GAP_WORD = re.compile(r"n/?a|<na>|#n/a|nan|null|\?", re.IGNORECASE)  # but "None" is an answer

_WITH_UNIT = r"^([-−+]?[\d.,]*\d)\s?([\pL°][\pL°/²³.]{0,9}[23]?)$"
_PAIRS = re.compile(r"(?:([a-z][a-z0-9]{0,3})[/| ]?\1[ ;,]*)+")
_NOT_UNITS = {"st", "nd", "rd", "th", "s", "am", "pm", "AM", "PM"}


def encode(cells: pl.Series, missing_codes: Sequence[str]) -> Text:
    if len(cells) <= MOST_GROUPS:
        return _encode_few(cells.to_list(), missing_codes)
    codes, values = _distinct(cells)
    tidy = values.str.strip_chars()
    gaps = tidy.is_in(["", *missing_codes])
    if gaps.any() or not tidy.equals(values):
        recoded, values = _distinct(tidy.set(gaps, None))
        codes = _recode(codes, recoded)
    return Text(codes, values.to_list() if len(values) <= MOST_GROUPS else Strings(values))


def _encode_few(cells: list[str | None], missing_codes: Sequence[str]) -> Text:
    """Each call into Polars has a fixed cost, which thousands of short columns cannot afford."""
    tidy = {cell: (cell or "").strip() for cell in dict.fromkeys(cells)}
    distinct = set(tidy.values()) - {"", *missing_codes}
    values = [*tidy.values()] if len(distinct) == len(cells) else sorted(distinct)
    position = {value: place for place, value in enumerate(values)}
    codes = {cell: position.get(value, -1) for cell, value in tidy.items()}
    return Text(np.fromiter(map(codes.__getitem__, cells), np.int32, len(cells)), values)


def _distinct(cells: pl.Series) -> tuple[NDArray[np.int32], pl.Series]:
    values = cells.drop_nulls().unique()
    if len(values) == len(cells):
        return np.arange(len(cells), dtype=np.int32), cells.rechunk()
    values = values.sort()
    codes = cells.cast(pl.Enum(values)).to_physical().cast(pl.Int32).fill_null(-1)
    return codes.to_numpy(), values


def _recode(codes: NDArray[np.int32], new: Sequence[int] | NDArray[np.int32]) -> NDArray[np.int32]:
    return np.append(new, np.int32(-1)).astype(np.int32)[codes]


def counts(text: Text) -> Indices:
    """How many rows have each value."""
    return tally(text.codes, len(text.values))


def fold(value: str) -> str:
    """The same for spellings that differ only by case, spaces, a full stop or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", value).casefold().split()).removesuffix(".")


def gap_words(text: Text, options: ReadOptions) -> list[str]:
    """The values that name no group or category."""
    if len(text.values) > MOST_GROUPS or options.first_guesses:
        return []
    # Among codes such as EU and SA, NA is North America or Namibia.
    coded = all(len(value) == 2 and value.isupper() for value in text.values)
    kept = options.kept_codes
    return [each for each in text.values if GAP_WORD.fullmatch(each) and not kept.get(each, coded)]


def case_matters(text: Text) -> bool:
    """Whether capitals tell the values apart on purpose, as in the genotypes AA, Aa and aa."""
    folded = {fold(value) for value in text.values} - {"na", "n/a", "-", "?"}
    one_letter = len(folded) == 1 and len(min(folded)) == 1  # "R" and "r", and nothing else
    return one_letter or all(len(each) <= 24 and _PAIRS.fullmatch(each) for each in folded)


def as_groups(text: Text, merge: bool) -> tuple[Text, list[tuple[str, str]]]:
    """Values in natural order, each under its commonest spelling, and the spellings merged."""
    key = fold if merge else str
    commonest: dict[str, str] = {}
    for _, value in sorted(zip(-counts(text), text.values, strict=True)):
        commonest.setdefault(key(value), value)
    values = sorted(commonest.values(), key=_natural)
    position = {value: place for place, value in enumerate(values)}
    spelled = [commonest[key(value)] for value in text.values]
    merged = [pair for pair in zip(text.values, spelled, strict=True) if pair[0] != pair[1]]
    return Text(_recode(text.codes, [position[value] for value in spelled]), values), merged


def _natural(value: str) -> tuple[list[tuple[str, float]], str]:
    """Puts "Plot 2" before "Plot 10"."""
    parts = re.findall(r"(\D*)(\d+(?:\.\d+)?)?", fold(value))
    return [(words, float(digits or -1)) for words, digits in parts], value


def numbers_in(text: Text, mark: Mark) -> tuple[Floats | None, str | None]:
    """What each value counts as, if any is a number, and the unit if they all end in the same."""
    if len(text.values) <= MOST_GROUPS and not re.search(r"\d", "".join(text.values)):
        return None, None
    values = text.packed
    if not values.str.contains(r"^\PL{0,6}\d|^.{1,3}\s\d+\.\d").any():
        return None, None
    cells = read_cells(values, mark)
    unit = None
    words = values.filter(cells.kinds == Kind.WORD)
    if len(words) and words.head(100).str.contains(_WITH_UNIT).all():
        units = words.str.extract(_WITH_UNIT, 2).unique()
        if len(units) == 1 and units[0] not in _NOT_UNITS:
            unit = units[0]
            cells = read_cells(values.str.strip_suffix(unit), mark)
    finite = np.isfinite(cells.values)
    return (np.where(finite, cells.values, np.nan), unit) if finite.any() else (None, None)
