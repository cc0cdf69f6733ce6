"""What each column of text is: a label, groups, answers on a scale, or numbers in disguise."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isnan
from typing import Literal

import numpy as np
import polars as pl

from pca_explorer.arrays import Indices
from pca_explorer.choices import ReadOptions, Role
from pca_explorer.notice import Notice, Remedy, listing, shorten
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import GAP_PATTERN, mostly_numbers
from pca_explorer.tables.columns import CODE
from pca_explorer.tables.guesses.roles import is_date, mostly, text_role
from pca_explorer.tables.guesses.scales import answer_scales
from pca_explorer.tables.table import Text
from pca_explorer.tables.texts import MOST_GROUPS, as_groups, counts, numbers_in

_MOST_DOSES = 10
# "1.5M", "200 g", "$3k" or the race time "4:12.3", but not a name such as "12a".
_AMOUNT = re.compile(r"(?:[$€£]\d[\d.,]*|\d+[.,]\d+|\d+ ) ?[^\W\d]{1,4}$|\d+:\d\d[.,]\d+$")

_Remark = Literal[
    "units", "doses", "strays", "codes", "numbers", "amounts", "dates", "constant", "unused"
]


def type_texts(
    columns: Mapping[str, Text], options: ReadOptions
) -> tuple[dict[str, Text], dict[str, Role], list[Notice]]:
    texts, roles = {}, {}
    alike: dict[str, list[tuple[str, str]]] = {}
    remarks: dict[_Remark, list[str]] = defaultdict(list)
    for name, text in columns.items():
        role = text_role(text)
        if role != "label" and 1 < len(text.values) <= MOST_GROUPS:
            together, alike[name] = as_groups(text, merge=True)
            text = (
                together
                if options.merge_spellings is not False
                else as_groups(text, merge=False)[0]
            )
            role = role if len(text.values) > 1 else "ignored"
        numbers, unit = numbers_in(text, options.decimal or ".")
        texts[name] = replace(text, numbers=numbers)
        roles[name], remark = _reconsider(texts[name], role, unit)
        if remark:
            remarks[remark].append(name)

    candidates = {name: texts[name].values for name in roles if roles[name] != "variable"}
    scales = answer_scales(candidates)
    for name, numbers in scales.items():
        texts[name] = replace(texts[name], numbers=numbers)
        roles[name] = "ignored" if roles[name] == "ignored" else "group"

    notices = [
        _text_columns(remark, left)
        for remark, names in remarks.items()
        if (left := [name for name in names if name not in scales])
    ]
    if alike := {name: pairs for name, pairs in alike.items() if pairs}:
        notices.append(_alike_spellings(alike, options.merge_spellings is not False))
    if scales:
        name, numbers = next(iter(scales.items()))
        steps = dict(zip(texts[name].values, numbers.tolist(), strict=True))
        notices.append(_answer_scales(list(scales), steps))
    groups = {name: texts[name] for name in roles if roles[name] == "group"}
    return texts, roles, notices + _gap_lookalikes(groups, options)


def unread_rows(text: Text, role: Role) -> Indices:
    """In a column that is analysed as numbers, the rows whose text is no number and no gap."""
    if role != "variable" or text.numbers is None:
        return np.empty(0, np.intp)
    words = pl.Series(np.isnan(text.numbers)) & ~text.packed.str.contains(GAP_PATTERN)
    return np.flatnonzero(text.rows_where(words))


def _reconsider(text: Text, role: Role, unit: str | None) -> tuple[Role, _Remark | None]:
    """The role once any numbers in the column are counted, and what to tell the user."""
    if text.numbers is not None:
        uses, is_number = counts(text), ~np.isnan(text.numbers)
        is_gap = text.packed.str.contains(GAP_PATTERN).to_numpy()
        numbers, words = int(uses[is_number].sum()), int(uses[~is_number & ~is_gap].sum())
        if mostly_numbers(numbers, words) and 2 * numbers >= len(text.codes):
            if unit:  # a few doses such as "10 mg" are groups
                doses = role == "group" and len(text.values) <= _MOST_DOSES
                return (role, "doses") if doses else ("variable", "units")
            if text.packed.str.contains(CODE).any():
                return role, "codes"
            return "variable", "strays"  # the words came first, and made it look like text
        if 3 * numbers >= words and is_number.sum() > 1:
            return role, "numbers"
    if role == "label" and mostly(_AMOUNT, text):
        return "ignored", "amounts"
    if role != "ignored":
        return role, None
    return role, "dates" if is_date(text) else "constant" if len(text.values) == 1 else "unused"


def _gap_lookalikes(groups: Mapping[str, Text], options: ReadOptions) -> list[Notice]:
    """In text, "NA" may be Namibia and "None" an answer, so they stay until the user says."""
    every = pl.Series([value for text in groups.values() for value in text.values], dtype=pl.String)
    values = set(every.filter(every.str.contains(GAP_PATTERN)))
    found = [name for name, text in groups.items() if not values.isdisjoint(text.values)]
    return [_gap_lookalikes_notice(sorted(values), found, options.missing_codes)] if found else []


def _gap_lookalikes_notice(
    values: Sequence[str], names: Sequence[str], codes: Sequence[str]
) -> Notice:
    return Notice(
        "gap-lookalikes",
        "routine",
        f"In {listing(names)}, {reading.quoted(values)} was kept as a group, though it may "
        "mean a gap.",
        (Remedy("Treat it as missing", {"missing_codes": (*codes, *values)}),),
    )


def _alike_spellings(alike: Mapping[str, Sequence[tuple[str, str]]], merged: bool) -> Notice:
    odd, usual = next(iter(alike.values()))[0]
    done = "were made one group" if merged else "are kept apart by choice"
    label = "Keep them apart" if merged else "Make them one group"
    return Notice(
        "merged-spellings" if merged else "spellings-kept",
        "routine",
        f"In {listing(list(alike))}, values that differ only by capitals, spaces or the like "
        f"{done}, such as {reading.quote(odd)} and {reading.quote(usual)}.",
        (Remedy(label, {"merge_spellings": not merged}),),
    )


def _text_columns(remark: _Remark, names: Sequence[str]) -> Notice:
    message = {
        "units": "The unit after each number was dropped in",
        "doses": "Kept as groups, as a few amounts with a unit:",
        "strays": "Text among the numbers was read as gaps in",
        "codes": "Kept as text, because zeros, commas or many digits suggest codes:",
        "numbers": "Not analysed, because numbers are mixed with text, which would become gaps:",
        "amounts": "Not analysed, because the numbers need converting to one unit first:",
        "dates": "Ignored, as dates or times:",
        "constant": "Ignored, as the same text in every row:",
        "unused": "Ignored, as text that is mostly empty, very long, or of too many kinds:",
    }[remark]
    remedies = (reading.as_variables(names),) if remark in ("doses", "codes", "numbers") else ()
    severity = reading.severity(remark in ("numbers", "strays", "amounts"))
    return Notice(f"text-{remark}", severity, f"{message} {listing(names)}.", remedies)


def _answer_scales(names: Sequence[str], steps: Mapping[str, float]) -> Notice:
    known = sorted((number, answer) for answer, number in steps.items() if not isnan(number))
    example = ", ".join(f"{shorten(answer)} = {number:g}" for number, answer in known)
    return Notice(
        "answer-scales",
        reading.severity(len(names) > 2),
        f"The answers in {listing(names)} are words, and were kept as groups. "
        f"They can be analysed as numbers: {example}.",
        (reading.as_variables(names, "Turn the answers into numbers"),),
    )
