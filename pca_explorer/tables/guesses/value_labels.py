"""Whether numbers that the file gives words for are a rating, or only the codes of groups."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.notice import Notice, Remedy, listing, shorten
from pca_explorer.tables import notices as reading
from pca_explorer.tables.guesses.names import tell_apart
from pca_explorer.tables.guesses.scales import answer_scales
from pca_explorer.tables.table import Table, Text

_MOST_STEPS = 11
_USUAL_CODE = re.compile(r"-\d+|[7-9]|9+\d|(\d)\1+")  # -1, 8, 98, 999, 77


@dataclass(frozen=True)
class Labelled:
    words: Mapping[float, str]  # by code
    steps: Sequence[float]  # the codes that do not mean missing, in order
    measure: str  # as SPSS has it: "ordinal", "nominal" and so on

    @property
    def wording(self) -> tuple[str, ...]:
        return tuple(self.words[code].casefold().strip() for code in self.steps)


def non_answers(present: Floats, words: Mapping[float, str]) -> list[float]:
    """Usual codes that have a label and stand apart, as 8 and 9 do beside a scale from 1 to 5."""
    values = np.union1d(present, [*words]).tolist()
    # A label with the number in it, as in "99 or more", is an answer.
    codes = {
        code
        for code, word in words.items()
        if _USUAL_CODE.fullmatch(f"{code:.15g}") and not _gives_its_number(code, word)
    }
    answers = [value for value in values if value not in codes]
    if len(answers) < 2:
        return []
    low, high = answers[0], answers[-1]
    while high + 1 in codes:  # the last steps of a long scale
        high += 1
    if 0 in values and {-high, high} <= words.keys():  # a scale from -3 to 3
        low = min(low, -high)
    # Among categories that are numbered with gaps, one more gap means nothing.
    if set(answers) <= words.keys() and len(answers) > 2 and np.median(np.diff(answers)) > 1:
        high = max(high, 96)
    return [code for code in codes if code > high + 1 or code < min(low, 0)]


def _gives_its_number(code: float, word: str) -> bool:
    """But not "9. Refused" or "(9) Refused", where every label starts with its code."""
    bare = re.sub(r"^[(\[]?-?\d+\s?[.:=)\]]\s*(?=\D)", "", word)
    return f"{abs(code):.15g}" in re.findall(r"\d+", bare)


def with_words(labelled: Mapping[str, Labelled], table: Table) -> Table:
    """Columns of codes become groups with their words, and keep the codes as their numbers."""
    coded = {
        name: each
        for name, each in labelled.items()
        if name in table.number_index and _is_coded(table.column(name), each)
    }
    uses = Counter(each.wording for each in coded.values())
    ratings = [name for name, each in coded.items() if _is_rating(each, uses[each.wording])]
    groups = [name for name in coded if name not in ratings or table.roles[name] == "group"]
    analysed = [name for name in ratings if table.roles[name] == "variable"]
    # What the reader ignored is mostly empty, and stays so.
    changed = [name for name in groups if table.roles[name] == "variable"]
    staying = [at for at, name in enumerate(table.number_names) if name not in groups]
    notices = [_ratings(analysed, coded[analysed[0]])] if analysed else []
    if changed:
        notices.append(_groups(changed, [coded[name] for name in changed]))
    return replace(
        table,
        roles={**table.roles, **dict.fromkeys(changed, "group")},
        numbers=np.asfortranarray(table.numbers[:, staying]) if groups else table.numbers,
        number_names=tuple(table.number_names[at] for at in staying),
        texts={**table.texts, **{name: _words(table.column(name), coded[name]) for name in groups}},
        notices=(*table.notices, *notices),
    )


def _is_coded(values: Floats, labelled: Labelled) -> bool:
    """Not if only the ends of a scale have words, or a few special values of a measurement."""
    wording = labelled.wording
    if sum(bool(re.fullmatch(r"-?[\d.,]+", word)) for word in wording) >= len(wording) / 2:
        return False  # the labels only repeat the numbers
    known = values[~np.isnan(values)]
    bare = known[~np.isin(known, [*labelled.words])]
    steps, codes = labelled.steps, np.unique(bare)
    # Codes may have been added after the labels were written.
    if len(steps) > 3 and len(codes) <= len(steps) / 3 and (codes > steps[-1]).all():
        return True
    return len(steps) > 1 and len(bare) <= len(known) / 20 and len(codes) < len(steps)


def _is_rating(labelled: Labelled, columns_alike: int) -> bool:
    steps, wording = labelled.steps, labelled.wording
    if len(steps) > _MOST_STEPS or len(set(np.diff(steps))) > 1:
        return False
    if columns_alike >= (2 if len(steps) > 3 else 3):  # the items of a questionnaire
        return True
    if len(steps) < 3:
        return False
    graded = len(steps) > 3 and (labelled.measure == "ordinal" or _is_graded(wording))
    return graded or bool(answer_scales({"": wording}))


def _is_graded(wording: Sequence[str]) -> bool:
    """As "very good, good … bad, very bad" is, in any language."""
    first, second, *_, last_but_one, last = (set(word.split()) for word in wording)
    everywhere = set.intersection(*(set(word.split()) for word in wording))
    ends_alone = (first & last) - second - last_but_one - everywhere
    return (second < first and last_but_one < last) or bool(
        ends_alone and first & second and last & last_but_one
    )


def _words(values: Floats, labelled: Labelled) -> Text:
    numbers, codes = np.unique(values, return_inverse=True)
    numbers = numbers[~np.isnan(numbers)]
    codes[codes == len(numbers)] = -1
    words = [labelled.words.get(each, "").strip() or f"{each:.15g}" for each in numbers.tolist()]
    return Text(codes.astype(np.int32), tell_apart(words, str)[0], numbers)


def _scale(labelled: Labelled, codes: Sequence[float]) -> str:
    return ", ".join(f"{code:g} = {shorten(labelled.words[code], 25)}" for code in codes)


def _ratings(names: Sequence[str], first: Labelled) -> Notice:
    message = (
        f"Analysed as numbers, since their labels are the steps of a scale: {listing(names)}. "
    )
    message += f"In {shorten(names[0])}: {_scale(first, [first.steps[0], first.steps[-1]])}."
    remedy = Remedy("Use as groups", {"roles": dict.fromkeys(names, "group")})
    return Notice("labelled-ratings", "routine", message, (remedy,))


def _groups(names: Sequence[str], labelled: Sequence[Labelled]) -> Notice:
    message = f"Taken as groups, with the file's words for their codes: {listing(names)}. "
    message += f"In {shorten(names[0])}: {_scale(labelled[0], labelled[0].steps[:3])}."
    # Several questions with as many answers each may be ratings in words that are not known here.
    sizes = Counter(len(each.steps) for each in labelled if 2 < len(each.steps) <= _MOST_STEPS)
    doubtful = max(sizes.values(), default=0) > 2 or 5 in sizes or 7 in sizes
    remedy = reading.as_variables(names, "Analyse the codes as numbers")
    return Notice("labelled-groups", reading.severity(doubtful), message, (remedy,))
