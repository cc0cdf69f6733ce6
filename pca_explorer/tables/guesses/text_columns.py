"""What each column of text is: a label, groups, answers on a scale, or numbers in disguise."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from pca_explorer.arrays import Indices
from pca_explorer.choices import Mark, ReadOptions, Role
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables import amounts
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import GAP_PATTERN, UNSTATED, mostly_numbers
from pca_explorer.tables.censored import TAKE_WORDS
from pca_explorer.tables.columns import CODE
from pca_explorer.tables.guesses.answers import find_scales, numbered, scale_notices
from pca_explorer.tables.guesses.roles import (
    are_serials,
    is_date,
    mostly,
    named_like_identifier,
    text_role,
)
from pca_explorer.tables.table import Text
from pca_explorer.tables.texts import (
    MOST_GROUPS,
    as_groups,
    case_matters,
    counts,
    fold,
    gap_words,
    numbers_in,
)

_MOST_DOSES = 10
# "1.5M", "200 g", "$3k" or the race time "4:12.3", but not a name such as "12a".
_AMOUNT = re.compile(r"(?:[$€£]\d[\d.,]*|\d+[.,]\d+|\d+ ) ?[^\W\d]{1,4}$|\d+:\d\d[.,]\d+$")
_STAMP = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,]+\d\d?:\d\d")

_TICK = re.compile(r"(?i)y|yes|x|true|checked|selected|ja|oui|s[ií]|sim|да|是|[✓✔☑]")
_UNTICKED = "(blank)"

_Remark = Literal[
    "units",
    "multiples",
    "durations",
    "times",
    "doses",
    "strays",
    "codes",
    "serials",
    "numbers",
    "amounts",
    "ticks",
    "dates",
    "constant",
    "unused",
]


def type_texts(
    columns: Mapping[str, Text], options: ReadOptions, identified: bool = False, first: str = ""
) -> tuple[dict[str, Text], dict[str, Role], list[Notice]]:
    """`identified` says that a column of numbers names the rows. `first` is the first column."""
    texts, roles = {}, {}
    alike: dict[str, list[tuple[str, str]]] = {}
    apart: dict[str, list[tuple[str, str]]] = {}
    remarks: dict[_Remark, list[str]] = defaultdict(list)
    units = {} if options.first_guesses else amounts.units_of(columns, options.decimal or ".")
    for name, text in columns.items():
        role = text_role(text)
        if role != "label" and 1 < len(text.values) <= MOST_GROUPS:
            together, pairs = as_groups(text, merge=True)
            merge = not pairs or _merges(text, options)
            (alike if merge else apart)[name] = pairs
            text = together if merge else as_groups(text, merge=False)[0]
            role = role if len(text.values) > 1 else "ignored"
        texts[name] = _with_numbers(text, units.get(name), options.decimal or ".")
        roles[name], remark = _reconsider(name, texts[name], role)
        if remark in ("strays", "numbers") and not options.first_guesses and _serials(texts[name]):
            roles[name], remark = "label", "serials"
        if remark == "numbers" and role == "label" and named_like_identifier(name):
            remark = None
        if remark == "units" and not options.first_guesses and _tags(name, texts[name], first):
            roles[name], remark = "label", "serials"
        if remark:
            remarks[remark].append(name)

    labels = [name for name in roles if roles[name] == "label"]
    if len(labels) > len(remarks.get("serials", [])):  # a name says more
        roles |= dict.fromkeys(remarks.get("serials", []), "ignored")
    stamps = [] if options.first_guesses else [n for n in labels if mostly(_STAMP, texts[n])]
    if stamps and (identified or any(map(named_like_identifier, {*labels} - {*stamps}))):
        roles |= dict.fromkeys(stamps, "ignored")
        remarks["dates"] += stamps

    others = {*remarks["dates"], *(name for name, text in texts.items() if text.unit)}
    asked = {n: text for n, text in texts.items() if n not in others or n in options.answer_orders}
    scales = find_scales(asked, roles, options)
    for scale in scales:
        for name in scale.columns:
            texts[name] = numbered(texts[name], scale)
            if roles[name] not in ("ignored", "variable"):
                roles[name] = "variable" if scale.analysed else "group"

    if not options.first_guesses:
        for name in _tick_boxes(texts):
            text = texts[name]
            texts[name] = Text(text.codes + 1, [_UNTICKED, *text.values], np.array([0.0, 1.0]))
            roles[name] = "group"
            remarks["ticks"].append(name)
        remarks["unused"] = [name for name in remarks["unused"] if roles[name] == "ignored"]

    notices = []
    for remark, names in remarks.items():
        if left := [name for name in names if not texts[name].scale or roles[name] == "ignored"]:
            notices.append(_text_columns(remark, left, texts))
    for merged, spellings in ((True, alike), (False, apart)):
        if spellings := {name: pairs for name, pairs in spellings.items() if pairs}:
            notices.append(_alike_spellings(spellings, merged, options))
    notices += scale_notices(scales, texts, roles, options)
    groups = {name: texts[name] for name in roles if roles[name] == "group"}
    return texts, roles, notices + gap_lookalikes(groups, options)


def _merges(text: Text, options: ReadOptions) -> bool:
    if options.merge_spellings is None:
        return options.first_guesses or not case_matters(text)
    return options.merge_spellings


def _serials(text: Text) -> bool:
    assert text.numbers is not None
    words = text.packed.filter(
        pl.Series(np.isnan(text.numbers)) & ~text.packed.str.contains(GAP_PATTERN)
    )
    return are_serials(np.append(text.numbers, np.nan)[text.codes], words)


def _tags(name: str, text: Text, first: str) -> bool:
    """7S, 12S, 99S where the samples' names belong: whole numbers, each once, and no unit."""
    if name != first and not named_like_identifier(name):
        return False
    return counts(text).max() == 1 and text.packed.str.contains(r"^[0-9]+\pL*$").all()


def _tick_boxes(texts: Mapping[str, Text]) -> list[str]:
    """Columns of one text or none: "Yes" or the like, or the choice that ends their name."""
    return [
        name
        for name, text in texts.items()
        if len(text.values) == 1 and text.codes.min() < 0 and not text.scale
        if _TICK.fullmatch(text.values[0]) or (text.values[0][1:] and name.endswith(text.values[0]))
    ]


def _with_numbers(text: Text, unit: str | None, mark: Mark) -> Text:
    if unit:
        return replace(text, numbers=amounts.converted(text.packed, unit, mark), unit=unit)
    numbers, unit = numbers_in(text, mark)
    return replace(text, numbers=numbers, unit=unit)


def unread_rows(text: Text, role: Role) -> Indices:
    """In a column that is analysed as numbers, the rows whose text is no number and no gap."""
    if role != "variable" or text.numbers is None:
        return np.empty(0, np.intp)
    words = pl.Series(np.isnan(text.numbers)) & ~text.packed.str.contains(GAP_PATTERN)
    return np.flatnonzero(text.rows_where(words))


def _reconsider(name: str, text: Text, role: Role) -> tuple[Role, _Remark | None]:
    """The role once any numbers in the column are counted, and what to tell the user."""
    if text.numbers is not None:
        uses, is_number = counts(text), ~np.isnan(text.numbers)
        is_gap = text.packed.str.contains(GAP_PATTERN).to_numpy()
        numbers, words = int(uses[is_number].sum()), int(uses[~is_number & ~is_gap].sum())
        if mostly_numbers(numbers, words) and 2 * numbers >= len(text.codes):
            if text.unit:
                return _measured(name, text, role)
            if text.packed.str.contains(CODE).any():
                return role, "codes"
            return "variable", "strays"  # the words came first, and made it look like text
        if 3 * numbers >= words and is_number.sum() > 1:
            return role, "numbers"
    if role == "label" and mostly(_AMOUNT, text):
        return "ignored", "amounts"
    if role != "ignored":
        return role, None
    constant = len(text.values) == 1 and text.codes.min() == 0
    return role, "dates" if is_date(text) else "constant" if constant else "unused"


def _measured(name: str, text: Text, role: Role) -> tuple[Role, _Remark]:
    assert text.numbers is not None
    if text.unit == amounts.SECONDS:
        in_order = np.append(text.numbers, np.nan)[text.codes[:MOST_GROUPS]]
        if not amounts.are_durations(name, text.packed.head(MOST_GROUPS), in_order):
            return role, "times"
    if role == "group" and len(text.values) <= _MOST_DOSES:  # a few, such as "10 mg"
        return role, "doses"
    converted: dict[str | None, _Remark] = {
        amounts.SECONDS: "durations",
        amounts.MULTIPLES: "multiples",
    }
    return "variable", converted.get(text.unit, "units")


def gap_lookalikes(groups: Mapping[str, Text], options: ReadOptions) -> list[Notice]:
    """In text, "None" may be an answer and "-" the controls, so they stay until the user says."""
    every = pl.Series([value for text in groups.values() for value in text.values], dtype=pl.String)
    doubted = set(every.filter(every.str.contains(GAP_PATTERN)))
    found = {
        name: kept
        for name, text in groups.items()
        if (own := doubted.intersection(text.values))
        and (kept := own.difference(gap_words(text, options)))
    }
    if not (values := sorted({value for each in found.values() for value in each})):
        return []
    message = (
        f"In {listing([*found])}, {reading.quoted(values)} was kept as a group, though it may "
        "mean a gap."
    )
    remedy = Remedy("Treat it as missing", {"missing_codes": (*options.missing_codes, *values)})
    return [Notice("gap-lookalikes", "routine", message, (remedy,))]


def _alike_spellings(
    alike: Mapping[str, Sequence[tuple[str, str]]], merged: bool, options: ReadOptions
) -> Notice:
    odd, usual = next(iter(alike.values()))[0]
    why = ", as genotypes or the like" if options.merge_spellings is None else " by choice"
    done = "were made one group" if merged else f"are kept apart{why}"
    # In one or two letters, a capital is as often meant as it is a slip.
    doubtful = merged and options.merge_spellings is None and len(odd) <= 2 and len(usual) <= 2
    label = "Keep them apart" if merged else "Make them one group"
    return Notice(
        "merged-spellings" if merged else "spellings-kept",
        reading.severity(doubtful and fold(odd) not in ("m", "f", "y", "n", "no")),
        f"In {listing(list(alike))}, values that differ only by capitals, spaces or the like "
        f"{done}, such as {reading.quote(odd)} and {reading.quote(usual)}.",
        (Remedy(label, {"merge_spellings": not merged}),),
    )


def _text_columns(remark: _Remark, names: Sequence[str], texts: Mapping[str, Text]) -> Notice:
    message = {
        "units": "The unit after each number was dropped in",
        "multiples": "K, M, B and the like were read as thousands, millions and billions in",
        "durations": "Durations were read as seconds in",
        "times": "Not analysed, because these may be times of day and not durations:",
        "doses": "Kept as groups, as a few amounts with a unit:",
        "strays": "Text among the numbers was read as gaps in",
        "codes": "Kept as text, because zeros, commas or many digits suggest codes:",
        "serials": "Not analysed, as the samples' numbers, with letters beside them:",
        "numbers": "Not analysed, because numbers are mixed with text, which would become gaps:",
        "amounts": "Not analysed, because the numbers need converting to one unit first:",
        "ticks": "Kept as groups, as boxes to tick, which would count as 1 and blanks as 0:",
        "dates": "Ignored, as dates or times:",
        "constant": "Ignored, as the same text in every row:",
        "unused": "Ignored, as text that is mostly empty, very long, or of one or too many kinds:",
    }[remark]
    message += f" {listing(names)}."
    offered = remark in ("doses", "codes", "serials", "numbers", "times", "ticks")
    remedies, first = [reading.as_variables(names)] if offered else [], texts[names[0]]
    if remark == "numbers" and any(texts[n].packed.str.contains(UNSTATED).any() for n in names):
        message += " Some of the text seems to mean too little to detect."
        remedies.append(TAKE_WORDS)
    if remark in ("multiples", "durations"):
        assert first.numbers is not None
        largest = int(np.nanargmax(first.numbers))
        message += f" So {reading.quote(first.values[largest])} is {first.numbers[largest]:,.15g}."
        remedies.append(
            Remedy("Do not analyse such columns", {"roles": dict.fromkeys(names, "ignored")})
        )
    severity = reading.severity(remark in ("numbers", "serials", "strays", "amounts"))
    return Notice(f"text-{remark}", severity, message, tuple(remedies))
