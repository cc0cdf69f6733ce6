"""What each added column is: groups, or a measurement that is not analysed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from pca_explorer.choices import ReadOptions, Role
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.tables.cells import GAP_PATTERN, mostly_numbers
from pca_explorer.tables.guesses.roles import named_like_codes
from pca_explorer.tables.guesses.text_columns import gap_lookalikes, type_texts
from pca_explorer.tables.table import Text
from pca_explorer.tables.texts import MOST_GROUPS, as_groups, counts, numbers_in

_Kind = Literal["groups", "levels", "measurement", "other"]

_FEW_LEVELS = 4
_MOST_LEVELS = 12
_MOST_NAMED_LEVELS = 30  # under a name such as "batch"


def typed(
    columns: Mapping[str, Text], options: ReadOptions
) -> tuple[dict[str, Text], dict[str, Role], list[Notice]]:
    """The columns hold only the matched rows, so notes and units have no say."""
    texts = {
        name: replace(text, numbers=numbers_in(text, options.decimal or ".")[0])
        for name, text in columns.items()
    }
    kinds = {name: _kind(name, text) for name, text in texts.items()}
    # The usual rules for words: one spelling for each group, and answers that have an order.
    words = {name: columns[name] for name in texts if texts[name].numbers is None}
    words, _, told = type_texts(words, options)
    texts = {name: words.get(name, text) for name, text in texts.items()}
    notices = [each for each in told if any("merge_spellings" in r.changes for r in each.remedies)]

    def of_kind(*wanted: _Kind) -> list[str]:
        return [name for name in texts if kinds[name] in wanted]

    # A second name for each sample is worth a colour only if there is nothing else.
    groups = of_kind("groups", "levels") or [
        name for name in of_kind("other") if 0 < len(texts[name].values) <= MOST_GROUPS
    ]
    texts |= {name: _in_order(texts[name]) for name in groups}
    if measured := of_kind("measurement"):
        notices.append(_measurements(measured))
        texts |= {name: _only_numbers(texts[name]) for name in measured}
        if strays := [name for name in measured if _words(columns[name], texts[name])]:
            notices.append(_strays(strays))
    notices += gap_lookalikes({name: texts[name] for name in groups}, options)
    return texts, {name: "group" if name in groups else "ignored" for name in texts}, notices


def _kind(name: str, text: Text) -> _Kind:
    uses, distinct = counts(text), len(text.values)
    fewest_rows = distinct + 1 if distinct <= _MOST_LEVELS else 2 * distinct
    repeated = distinct > 1 and uses.sum() >= fewest_rows
    if text.numbers is not None:
        is_number = ~np.isnan(text.numbers)
        is_word = ~is_number & ~text.packed.str.contains(GAP_PATTERN).to_numpy()
        levels, numbers = int(is_number.sum()), int(uses[is_number].sum())
        most = _MOST_NAMED_LEVELS if named_like_codes([name])[0] else _MOST_LEVELS
        beside_words = not is_number.all() and levels <= _FEW_LEVELS  # "control", 10 and 100
        if repeated and (beside_words or levels <= min(most, numbers / 2)):
            return "levels"
        if distinct > 1 and mostly_numbers(numbers, int(uses[is_word].sum())):
            return "measurement"
    return "groups" if repeated and distinct <= MOST_GROUPS else "other"


def _in_order(text: Text) -> Text:
    """Words such as "control" first, and then the numbers from the lowest."""
    if text.numbers is None:
        return as_groups(text, merge=False)[0]
    order = np.argsort(np.nan_to_num(text.numbers, nan=-np.inf), kind="stable")
    return reordered(text, order)


def _only_numbers(text: Text) -> Text:
    assert text.numbers is not None
    return reordered(text, np.argsort(text.numbers)[: np.count_nonzero(~np.isnan(text.numbers))])


def reordered(text: Text, order: np.ndarray) -> Text:
    """With only these values, in this order."""
    place = np.full(len(text.values) + 1, -1, np.int32)
    place[order] = np.arange(len(order))
    numbers = None if text.numbers is None else text.numbers[order]
    values = text.packed.gather(order).to_list()
    return replace(text, codes=place[text.codes], values=values, numbers=numbers)


def _words(written: Text, numbers: Text) -> bool:
    lost = written.packed.gather(
        np.unique(written.codes[(numbers.codes < 0) & (written.codes >= 0)])
    )
    return not lost.str.contains(GAP_PATTERN).all()


def _measurements(names: Sequence[str]) -> Notice:
    one = len(names) == 1
    return Notice(
        "measurements",
        "routine",
        f"Taken as measurements, and so neither groups nor analysed: {listing(names)}.",
        (
            Remedy(
                "Use it as a group" if one else "Use them as groups",
                {"roles": dict.fromkeys(names, "group")},
            ),
        ),
    )


def _strays(names: Sequence[str]) -> Notice:
    return Notice(
        "strays", "warning", f"Text among the numbers was read as gaps in {listing(names)}."
    )
