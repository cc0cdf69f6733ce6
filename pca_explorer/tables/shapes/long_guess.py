"""Whether a table has one measurement a row, and which of its columns play which part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.cells import Kind
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.roles import named_like_codes
from pca_explorer.tables.guesses.vocabulary import LIMIT_WORD, REMARK_WORD
from pca_explorer.tables.shapes.titles import (
    CASE,
    FEATURE,
    SPECTRAL_AXIS,
    UNIT,
    VARIABLE,
    is_year,
    words,
)

TITLED = 1.5  # the evidence of a title such as "Parameter"
_MOST_COLUMNS = 200
_VALUE = re.compile(
    r"(obs |data |result |result measure |measured |numeric |fact )?(values?|val|result|result va)"
    r"|(mess)?wert|ergebnis|valeur|résultat|valore?|resultado|waarde|measurement"
    r"|concentration|conc|arithmetic mean"
)
_REMARK = re.compile(
    rf"(.* )?({REMARK_WORD}|{LIMIT_WORD}|status|method|source|update|lower|upper)( .*)?"
)
_ANSWER = re.compile(r"(answer|response|antwort|respuesta|réponse)( text| label)?")
_MOLECULE = re.compile(r"(precursor|molecule|analyte|component)( ion)?( name)?")
_THING = re.compile(
    r"name|key|species|metal|test|target( name)?|assay|substance|chemical|type|category"
    r"|cas( ?rn| number| no)?|p ?code|parm( cd| code)?"
    rf"|{_MOLECULE.pattern}"
)
_SIGNAL = re.compile(r"(peak |total )?(area|intensity|abundance)|(pg|precursor) quantity")
_FRACTION = re.compile(r".*fraction.*")
_CAS_NUMBER = r"^\d{2,7}-\d\d-\d$"


def value_column(grid: Grid, titles: Sequence[str]) -> tuple[str, int] | None:
    """From the first rows: the column of values, and how many others look like measurements."""
    sample = grid.sample
    if not 3 <= len(titles) <= _MOST_COLUMNS or len(sample.kinds) < 4:
        return None
    numbers, strays = sample.numbers.sum(axis=0), sample.words.sum(axis=0)
    if not (strays > numbers).any():
        return None
    spoken = [words(title) for title in titles]
    answers = [
        at for at in np.flatnonzero(strays > numbers).tolist() if _ANSWER.fullmatch(spoken[at])
    ]
    coded = named_like_codes(titles)
    numeric = [
        at
        for at in np.flatnonzero((numbers > 0) & (2 * numbers >= strays)).tolist()
        if not (_REMARK.fullmatch(words(titles[at])) or SPECTRAL_AXIS.fullmatch(words(titles[at])))
    ]
    measured = [at for at in numeric if not coded[at] and _is_measured(sample.values[:, at])]
    titled = [at for at in numeric if _VALUE.fullmatch(words(titles[at]))]
    usable = [at for at in numeric if not coded[at] and sample.kinds[:, at].max() >= Kind.PLAIN]
    if answers and not (titled or measured) and any(map(VARIABLE.fullmatch, spoken)):
        return titles[answers[0]], 0
    for at in titled[:1] or measured[-1:] or usable[-1:]:
        rivals = measured if titled or measured else usable[:-2]
        return titles[at], len(set(rivals) - {at})
    return None


def signal_column(titles: Sequence[str]) -> str | None:
    """An instrument lists each peak's area beside its height and time, and what it is a peak of."""
    signal = next((title for title in titles if _SIGNAL.fullmatch(words(title))), None)
    named = (FEATURE.fullmatch(each) or _MOLECULE.fullmatch(each) for each in map(words, titles))
    return signal if signal and any(named) else None


def is_titled_value(title: str) -> bool:
    return bool(_VALUE.fullmatch(words(title)))


def is_remark(title: str) -> bool:
    return bool(_REMARK.fullmatch(words(title)))


def may_name_variables(title: str) -> bool:
    return bool(FEATURE.fullmatch(words(title)) or _THING.fullmatch(words(title)))


def _is_measured(values: Floats) -> bool:
    """Unlike a column that counts the rows, or that comes in runs or cycles of a few values."""
    known = values[~np.isnan(values)]
    if len(known) < max(2, len(values) / 10):
        return False
    steps = np.diff(known)
    if not (known % 1).any() and np.isin(steps, (0, 1)).mean() > 0.7:
        return False
    # In runs or cycles, what comes next follows from what came last.
    moves = np.unique(np.column_stack([known[:-1], known[1:]])[steps != 0], axis=0)
    distinct = len(np.unique(known))
    return distinct > len(known) / 2 or (len(moves) > 1.5 * distinct and distinct > 2)


@dataclass(frozen=True, eq=False)
class Long:
    """The rows that have a value. Each other column is given as codes for its distinct cells."""

    cells: pl.DataFrame
    values: Floats

    @cached_property
    def codes(self) -> dict[str, Indices]:
        """Of the columns that vary. 0 is an empty cell."""
        found = {}
        for column in self.cells.get_columns():
            if len(distinct := column.unique()) > 1:
                kind = pl.Enum(distinct.drop_nulls().sort())
                codes = (column.cast(kind).to_physical().cast(pl.Int64) + 1).fill_null(0)
                found[column.name] = codes.to_numpy().astype(np.intp)
        return found

    def groups(self, titles: Sequence[str]) -> Indices:
        """Each row's combination of these columns, numbered in order of appearance."""
        found = np.zeros(len(self.values), np.intp)
        for title in titles:
            if title in self.codes:
                found = paired(found, self.codes[title])
        return found

    def follows(self, title: str, groups: Indices) -> bool:
        """Whether the column is the same throughout each group."""
        if title not in self.codes:
            return True
        one = np.zeros(groups.max() + 1, np.intp)
        one[groups] = self.codes[title]
        return bool((one[groups] == self.codes[title]).all())

    def is_text(self, title: str) -> bool:
        top = self.cells[title].drop_nulls().head(200)
        return bool(top.str.contains(r"\pL").sum() > len(top) / 2)

    def explained(self, title: str) -> float:
        """How far the column's groups differ in their values, from 0 to 1 for no overlap."""
        known = ~np.isnan(self.values)
        ranks, codes = pl.Series(self.values[known]).rank().to_numpy(), self.codes[title][known]
        if len(ranks) < 2 or not ranks.var():
            return 0.0
        sizes = np.bincount(codes)
        means = np.bincount(codes, ranks) / np.maximum(sizes, 1)
        spare = max(1, len(ranks) - np.count_nonzero(sizes))
        share = 1 - ((ranks - means[codes]) ** 2).sum() / spare / ranks.var(ddof=1)
        most = 1 - ((sizes / len(ranks)) ** 3).sum()  # for groups that do not overlap at all
        return float(share / most) if most else 0.0


def paired(first: Indices, second: Indices) -> Indices:
    """Codes for the pairs, from 0 in order of appearance."""
    pairs = pl.Series("pair", first * (second.max() + 1) + second).to_frame().with_row_index()
    starts = pairs.select(pl.col("index").min().over("pair")).to_series().to_numpy()
    return np.asarray((np.cumsum(starts == np.arange(len(starts))) - 1)[starts], np.intp)


def naming_columns(long: Long, asked: bool) -> list[tuple[str, float]]:
    """The columns that may say what was measured, best first, with evidence: 1 or more is clear.

    Where the user has `asked` for spreading, even plain numbers and dates may.
    """
    units = [title for title in long.codes if UNIT.fullmatch(words(title))]
    found = {}
    for title, codes in long.codes.items():
        spoken = words(title)
        if not 2 <= codes.max() <= len(codes) / 2 or np.mean(codes == 0) > 0.1:
            continue
        if title in units or _REMARK.fullmatch(spoken):
            continue
        titled = bool(VARIABLE.fullmatch(spoken) or SPECTRAL_AXIS.fullmatch(spoken))
        top = long.cells[title].drop_nulls().head(200)
        titled |= top.str.contains(_CAS_NUMBER).sum() > 0.7 * len(top)
        if not titled and all(map(is_year, top.head(20))):
            found[title] = 0.25  # one indicator, whose years are the variables if nothing else is
            continue
        if not (titled or long.is_text(title) or may_name_variables(title)):
            if asked:
                found[title] = 0.01 + 0.2 * long.explained(title)
            continue
        evidence = 1.1 * long.explained(title) + TITLED * titled + 0.6 * may_name_variables(title)
        evidence = 0.1 * evidence if CASE.fullmatch(spoken) and not titled else max(evidence, 0.3)
        evidence += 0.5 * any(long.follows(unit, codes) for unit in units)
        # Of a code and its wording, the wording. Of two that are both titled so, the richer.
        length = float(long.cells[title].head(200).str.len_chars().fill_null(0).to_numpy().mean())
        found[title] = evidence + min(length, 50) / 1000 + titled * min(codes.max(), 20) / 20
    if any(_FRACTION.fullmatch(words(title)) for title in long.codes):
        # One substance throughout still names the variables: total and dissolved chloride.
        alike = [title for title in long.cells.columns if title not in long.codes]
        titles = [each for each in alike if VARIABLE.fullmatch(words(each)) and long.is_text(each)]
        found |= dict.fromkeys(titles[:1], TITLED)
    return sorted(found.items(), key=lambda each: -each[1])


def qualifiers(long: Long, naming: str, keys: Sequence[str] = ()) -> list[str]:
    """Columns that part one name into several variables, such as its unit."""
    found: list[str] = []
    titled = [
        title
        for title in long.codes
        if title not in keys and long.is_text(title) and not _REMARK.fullmatch(words(title))
    ]
    for pattern in (VARIABLE, _FRACTION, UNIT):
        matching = [title for title in titled if pattern.fullmatch(words(title))]
        for title in sorted(matching, key=lambda title: "code" in words(title) or title.isupper()):
            if not long.follows(title, long.groups([naming, *found])):
                found.append(title)
    return found


def key_columns(long: Long, variable: Sequence[str]) -> list[str]:
    """The fewest columns that tell apart a variable's rows, and leave each sample several."""
    names = long.groups(variable)
    keys: list[str] = []
    samples, cells = np.zeros(len(names), np.intp), names
    for title, codes in long.codes.items():
        if cells.max() + 1 == len(cells):
            break
        if np.mean(codes == 0) > 0.1 or _REMARK.fullmatch(words(title)) or title in variable:
            continue
        more_samples, more_cells = paired(samples, codes), paired(cells, codes)
        gain = (more_cells.max() + 1) / (cells.max() + 1)
        split = (more_samples.max() + 1) / (samples.max() + 1)
        several = more_cells.max() + 1 >= 1.5 * (more_samples.max() + 1)
        if several and (gain >= 1.5 or (gain > 1.02 and gain >= 0.6 * split)):
            keys, samples, cells = [*keys, title], more_samples, more_cells
    for title in sorted(keys, key=lambda title: long.codes[title].max()):
        fewer = [key for key in keys if key != title]
        if long.groups([*variable, *fewer]).max() == cells.max():
            keys = fewer
    return [_in_words(long, key) for key in keys]


def _in_words(long: Long, key: str) -> str:
    """Of a code and its wording, the wording."""
    codes = long.codes[key]
    same = [
        title
        for title, others in long.codes.items()
        if long.follows(title, codes) and long.follows(key, others)
    ]
    return max(
        same,
        key=lambda title: (
            long.is_text(title),
            long.cells[title].head(200).str.len_chars().sum(),
            "code" not in words(title),
        ),
    )
