"""Add the columns of categories to the numbers, as an indicator for each category."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from pca_core.categories import write_indicators
from pca_explorer import limits
from pca_explorer.arrays import Indices, Mask, tally
from pca_explorer.choices import Settings
from pca_explorer.notice import InputError, Notice, Remedy, count, listing, shorten
from pca_explorer.prepare.constants import constant_notice, too_little_variation
from pca_explorer.prepare.step import Categories, Context, Fault, Matrix, Step
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.notices import quote, quoted, severity
from pca_explorer.tables.table import Text
from pca_explorer.tables.texts import GAP_WORD, fold, gap_words
from pca_explorer.tables.writing.csv import distinct

MOST_CATEGORIES = 60
_MOST_NAMED = 10
POOLED = "(rare ones)"
RARE = "rare-categories"
_POOL = Remedy("Pool the rare ones", {"pool_rare": True})


@dataclass(frozen=True, eq=False)
class Indicators(Step):
    """It reads its columns from the rows' own table, so the steps on numbers never meet them."""

    categories: tuple[Categories, ...]
    known: Mapping[str, Mapping[str, int]]  # by column, the category of each value
    names: tuple[str, ...]

    def sources(self, variables: Sequence[str]) -> Sequence[str]:
        return variables[: len(variables) - len(self.names)]

    def apply(self, data: Matrix) -> Matrix:
        codes, faults = [], []
        for column, known in self.known.items():
            text = data.labels.text(data.labels.spelling(column))
            text = _without(text, [*filter(GAP_WORD.fullmatch, {*text.values} - known.keys())])
            own = text.codes[data.rows]
            codes.append(_recoded(text, known)[own])
            faults += _unseen(column, text, np.where(codes[-1] < 0, own, -1))
        return self.added(data, codes).with_faults(*faults)

    def added(self, data: Matrix, codes: Sequence[Indices]) -> Matrix:
        variables = (*data.variables, *self.names)
        values = np.empty((len(data.rows), len(variables)), order="F")
        values[:, : len(data.variables)] = data.values
        for each, its_codes in zip(self.categories, codes, strict=True):
            write_indicators(its_codes, values[:, each.places])
        return replace(data, values=values, variables=variables, categories=self.categories)


def _recoded(text: Text, known: Mapping[str, int]) -> Indices:
    """The category of each of a column's values, and then of a gap."""
    alike = {fold(value): code for value, code in known.items()}
    return np.array([*(known.get(v, alike.get(fold(v), -1)) for v in text.values), -1])


def _unseen(column: str, text: Text, codes: Indices) -> list[Fault]:
    values = np.unique(codes[codes >= 0]).tolist()
    if len(values) > _MOST_NAMED:
        return [Fault(column, "is a category that no analysed row has", codes >= 0)]
    return [
        Fault(column, f"is {quoted([text.values[at]])}, which no analysed row has", codes == at)
        for at in values
    ]


def category_text(labels: Labels, column: str) -> Text:
    """A column as groups or categories, in which "NA" and the like are gaps."""
    return _without(labels.text(column), _gap_spellings(labels, column))


def _gap_spellings(labels: Labels, column: str) -> list[str]:
    text = labels.table.texts.get(column)
    return gap_words(text, labels.table.options) if text else []


def _without(text: Text, values: Sequence[str]) -> Text:
    return replace(text, codes=np.where(text.rows_of(values), -1, text.codes)) if values else text


def are_rare(sizes: Indices) -> Mask:
    """Under 1% of the rows; in a short table, under five rows and under 5%."""
    rows = sizes.sum()
    return np.asarray(sizes < min(max(5, 0.01 * rows), 0.05 * rows))


def learn(data: Matrix, context: Context) -> Matrix:
    if not (columns := data.labels.with_role("categories")):
        return data
    found, known, constant, start = list[Categories](), {}, [], len(data.variables)
    for column in columns:
        each, its_known = _categories(data, column, start, context.settings.pool_rare)
        if len(each.names) < 2:
            constant.append(column)
            continue
        found.append(each)
        known[column], start = its_known, each.places.stop
    if len(data.variables) + len(found) < 2:
        raise too_little_variation(constant)
    notices = [constant_notice(constant)] if constant else []
    if not found:
        return data.after(Step(notices=tuple(notices)))
    limits.CELLS.check(len(data.rows) * start, "With a column for each category, the table")
    short = data.labels.table.short
    names = [f"{short(each.column)}: {name}" for each in found for name in each.names]
    pooled = [each.column for each in found if len(known[each.column]) > len(each.names)]
    notices += [_as_categories([*known], len(data.variables)), *_pooled(pooled)]
    if rare := [each for each in found if each.rare and each.column not in pooled]:
        notices.append(_rare(rare, context.settings))
    step = Indicators(
        tuple(found),
        known,
        tuple(distinct([*names, *data.labels.roles])[: len(names)]),
        notices=tuple(notices),
        methods=f"Rare categories of {listing(pooled)} were pooled." if pooled else "",
    )
    return step.added(data, [each.codes for each in found]).after(step)


def _categories(
    data: Matrix, column: str, start: int, pool: bool
) -> tuple[Categories, dict[str, int]]:
    text = category_text(data.labels, column)
    own = text.codes[data.rows].astype(np.intp)
    sizes = tally(own, len(text.values))
    present = np.flatnonzero(sizes)
    rare = are_rare(sizes[present])
    poolable = 1 < np.count_nonzero(rare) < len(rare)
    apart = present[~rare] if pool and poolable else present
    if too_many(len(apart), sizes.sum()):
        helps = poolable and not too_many(np.count_nonzero(~rare), sizes.sum())
        raise _too_many_categories(column, len(present), int(sizes.sum()), bool(helps))
    names = [text.values[at] for at in apart.tolist()] + [POOLED] * (len(apart) < len(present))
    recoded = np.full(len(sizes) + 1, -1)
    recoded[present] = len(apart)
    recoded[apart] = np.arange(len(apart))
    sizes = np.bincount(recoded[present], sizes[present]).astype(np.intp)
    places, rare_names = slice(start, start + len(names)), np.compress(are_rare(sizes), names)
    return (
        Categories(column, tuple(names), places, recoded[own], sizes, tuple(rare_names.tolist())),
        {text.values[at]: int(recoded[at]) for at in present.tolist()},
    )


def too_many(categories: int | np.integer, rows: int) -> bool:
    return bool(categories > min(MOST_CATEGORIES, max(10, rows / 2)) or 2 < rows == categories)


def _too_many_categories(column: str, categories: int, rows: int, poolable: bool) -> InputError:
    cause = f"each category adds a variable, and the limit is {MOST_CATEGORIES}"
    if 2 * categories > rows:
        cause = "too few rows share one to show a pattern"
    return InputError(
        "too-many-categories",
        f"{shorten(column)} has {categories:,} different values in {count(rows, 'row')}, which is "
        f"too many to analyse as categories: {cause}. Merge them into fewer, or give the column "
        "another role.",
        *([_POOL] if poolable else []),
        Remedy("Use it as a label", {"roles": {column: "label"}})
        if 2 * categories > rows
        else Remedy("Use it as a group", {"roles": {column: "group"}}),
    )


def _as_categories(columns: Sequence[str], numbers: int) -> Notice:
    method = (
        "beside the numbers (FAMD: factor analysis of mixed data)"
        if numbers
        else "(MCA: multiple correspondence analysis)"
    )
    return Notice(
        "categories",
        "routine",
        f"Analysed the categories of {listing(columns)} {method}. Every category adds variation, "
        "so the components' shares are smaller than with numbers alone.",
        (Remedy("Use as groups", {"roles": dict.fromkeys(columns, "group")}),) * (numbers > 1),
    )


def read_as_gaps(labels: Labels, columns: Sequence[str] = ()) -> list[Notice]:
    """About these columns, or else all groups and categories."""
    names = columns or [*labels.with_role("group"), *labels.with_role("categories")]
    blank = {name: words for name in names if (words := _gap_spellings(labels, name))}
    if not (words := sorted({word for each in blank.values() for word in each})):
        return []
    message = f"In {listing([*blank])}, {quoted(words)} was taken for a gap, not a category."
    remedy = Remedy("Make it a category", {"kept_codes": dict.fromkeys(words, True)})
    return [Notice("category-gaps", "routine", message, (remedy,))]


def _pooled(columns: Sequence[str]) -> list[Notice]:
    message = f"In {listing(columns)}, the rare categories count as one, called “{POOLED}”."
    undo = Remedy("Keep them apart", {"pool_rare": False})
    return [Notice("rare-pooled", "routine", message, (undo,))] if columns else []


def _rare(columns: Sequence[Categories], settings: Settings) -> Notice:
    which = "; ".join(
        f"{quoted(each.rare[:3], len(each.rare))} in {shorten(each.column)}" for each in columns[:3]
    )
    gone = {
        each.column: (*settings.excluded_groups.get(each.column, ()), *each.rare)
        for each in columns
    }
    poolable = any(len(each.rare) > 1 for each in columns) and not settings.pool_rare
    slips = [slip for each in columns for slip in _slips(each)]
    return Notice(
        RARE,
        severity(bool(slips)),
        f"Few rows have {which}{', and others' if len(columns) > 3 else ''}. The rarer a category, "
        f"the further out its rows lie.{''.join(slips[:3])}",
        (*([_POOL] if poolable else []), Remedy("Leave those rows out", {"excluded_groups": gone})),
    )


def _slips(column: Categories) -> list[str]:
    """Names that a row or two have, a letter or so from a common one. Numbers are meant."""
    usual = [name for name in column.names if name not in column.rare]
    return [
        f" {quote(name)} may be a misspelling of {quote(near)}."
        for name, size in zip(column.names, column.sizes.tolist(), strict=True)
        if size <= 2 and name in column.rare and not re.search(r"\d|\b\w{1,3}$", name)
        for near in get_close_matches(name, usual, 1, 0.8)
        if abs(len(near) - len(name)) <= 1
    ]
