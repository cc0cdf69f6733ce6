"""What to say of the numbers that stand for something else: answers, other text, or limits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from pca_explorer.notice import Notice, Remedy, count, listing, shorten
from pca_explorer.prepare.step import Step
from pca_explorer.tables.censored import how_counted
from pca_explorer.tables.guesses.answers import in_words, waiting_notices
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.notices import as_variables, quoted
from pca_explorer.tables.table import Text

_MOST_SCALES = 6  # that are spelled out


def stand_ins(labels: Labels) -> Step | None:
    table, roles = labels.table, labels.roles
    texts = {name: text for name, text in table.texts.items() if roles[name] == "variable"}
    scales = defaultdict(list)
    for name, text in texts.items():
        if text.scale:
            scales[in_words(text.scale)].append(name)
    notices = [_answers_as_numbers(names, steps) for steps, names in scales.items()]
    notices += waiting_notices(table.scales, roles)
    methods = [
        f"Answers in {listing(names, 3)} were scored as {steps}." for steps, names in scales.items()
    ][:_MOST_SCALES]
    if others := {name: text for name, text in texts.items() if not (text.scale or text.unit)}:
        notices.append(_text_as_numbers(others))
    by_default = (name for scale in table.scales if scale.analysed for name in scale.columns)
    if kept := [name for name in by_default if roles[name] == "group"]:
        notices.append(_answers_kept(kept))
    if limits := [each.written for n, each in table.limits.items() if roles[n] == "variable"]:
        told = how_counted(limits, table.options.censored)
        methods.append(f"In {count(len(limits), 'variable')}, {told}.")
    return Step(notices=tuple(notices), methods=" ".join(methods)) if notices or methods else None


def _answers_as_numbers(names: Sequence[str], steps: str) -> Notice:
    return Notice(
        "answers-as-numbers",
        "routine",
        f"The answers in {listing(names)} are analysed as numbers: {steps}. The order can be "
        "changed on the Data page.",
        _other_roles(names),
    )


def _answers_kept(names: Sequence[str]) -> Notice:
    return Notice(
        "answers-kept",
        "routine",
        f"The answers in {listing(names)} are kept as groups by choice.",
        (as_variables(names, "Turn the answers into numbers"),),
    )


def _text_as_numbers(columns: Mapping[str, Text]) -> Notice:
    name, first = next(iter(columns.items()))
    assert first.numbers is not None
    words = [first.values[at] for at in np.flatnonzero(np.isnan(first.numbers))[:3].tolist()]
    example = f", such as {quoted(words)} in {shorten(name)}" if words else ""
    return Notice(
        "answers-as-numbers",
        "routine",
        f"The numbers among the text of {listing([*columns])} are analysed. Any other text is a "
        f"gap{example}.",
        _other_roles([*columns]),
    )


def _other_roles(names: Sequence[str]) -> tuple[Remedy, ...]:
    return (
        Remedy("Use as groups", {"roles": dict.fromkeys(names, "group")}),
        Remedy("Analyse as categories", {"roles": dict.fromkeys(names, "categories")}),
    )
