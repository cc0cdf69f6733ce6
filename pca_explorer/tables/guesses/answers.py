"""Blocks of columns that share a set of answers, and the scale that each block is numbered by."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import ReadOptions, Role
from pca_explorer.notice import Notice, Remedy, count, listing, shorten
from pca_explorer.tables import notices as reading
from pca_explorer.tables.guesses import answer_order
from pca_explorer.tables.guesses.scales import MOST_ANSWERS, answer_scales, known_scale
from pca_explorer.tables.guesses.wordings import grades, is_no_answer, is_unsure, real_answers
from pca_explorer.tables.table import Scale, Source, Text
from pca_explorer.tables.texts import counts, fold

_FEWEST_COLUMNS = 3  # fewer are more often two groups, such as home and away
_MOST_STEPS = 11
_MOST_PROPOSALS = 20
WAITING = ("answer-scales", "answer-order")
_PLENTY = 50  # answers, among which a scale's middle would have been chosen if it had one


@dataclass
class _Block:
    columns: list[str]
    answers: set[str]  # folded, without those such as "don't know"
    uses: Counter[str] = field(default_factory=Counter)  # of every answer


def find_scales(
    texts: Mapping[str, Text], roles: Mapping[str, Role], options: ReadOptions
) -> list[Scale]:
    """`texts` are the columns that may hold answers."""
    chosen = {
        name: order
        for typed, order in options.answer_orders.items()
        if (name := _column(typed, texts))
    }
    few = {name: text for name, text in texts.items() if 0 < len(text.values) <= MOST_ANSWERS}
    blocks = _blocks(few) if chosen or not options.first_guesses else []
    placed = {name for block in blocks for name in block.columns}
    blocks += [_block([name], texts) for name in chosen if name not in placed]
    blocks_with = Counter(answer for block in blocks for answer in block.answers)
    scales, proposals = [], 0
    for block in blocks:
        many = sum(roles[name] != "ignored" for name in block.columns) >= _FEWEST_COLUMNS
        if orders := [order for name, order in chosen.items() if name in block.columns]:
            ranks = _ranked([*dict.fromkeys(map(fold, orders[-1]))])
            scales.append(_scale(block, texts, ranks, "user", True, orders[-1]))
        elif options.first_guesses or len(block.answers) < 2:
            continue
        elif steps := _by_wording(block):
            # Yes and no beside measurements are more often groups than questions.
            clear = many and len(block.answers) > 2 and not _designed(block, texts)
            source: Source = "codes" if not many and _coded_names(block) else "wording"
            scales.append(_scale(block, texts, steps, source, clear))
        elif len(block.answers) == 2 and max(blocks_with[each] for each in block.answers) > 3:
            continue  # boxes to tick, each with words of its own beside "not selected"
        elif many and _shared(block, texts) and (proposals := proposals + 1) <= _MOST_PROPOSALS:
            scales.append(_scale(block, texts, _ranked(_proposal(block, texts)), "data", False))
    if options.first_guesses:
        taken = {name for scale in scales for name in scale.columns}
        left = {name: few[name].values for name in few.keys() - taken if roles[name] != "variable"}
        for name, numbers in sorted(answer_scales(left).items()):
            worth = zip(map(fold, left[name]), numbers.tolist(), strict=True)
            steps = {answer: number for answer, number in worth if not np.isnan(number)}
            scales.append(_scale(_block([name], texts), texts, steps, "wording", False))
    return scales


def numbered(text: Text, scale: Scale) -> Text:
    steps = {fold(answer): number for answer, number in scale.steps.items()}
    numbers = np.array([steps.get(fold(value), np.nan) for value in text.values], float)
    return replace(text, numbers=numbers, unit=None, scale=scale)


def numbered_like(text: Text, fitted: Text) -> Floats:
    """What each value counts as in the fitted data, however few of the answers are given here."""
    assert fitted.numbers is not None
    worth = dict(zip(map(fold, fitted.values), fitted.numbers.tolist(), strict=True))
    if fitted.scale:  # which has the answers that were given to other questions only
        worth |= {fold(answer): number for answer, number in fitted.scale.steps.items()}
    return np.array([worth.get(fold(value), np.nan) for value in text.values], float)


def unanswered(text: Text, scale: Scale) -> Mask:
    """For each row, whether it has an answer such as "don't know"."""
    gaps = set(map(fold, scale.gaps))
    return text.rows_of(each for each in text.values if fold(each) in gaps or is_no_answer(each))


def _column(typed: str, texts: Mapping[str, Text]) -> str | None:
    return typed if typed in texts else next((n for n in texts if fold(n) == fold(typed)), None)


def _block(columns: Sequence[str], texts: Mapping[str, Text]) -> _Block:
    uses = Counter[str]()
    for name in columns:
        for value, times in zip(texts[name].values, counts(texts[name]).tolist(), strict=True):
            uses[fold(value)] += times
    return _Block([*columns], real_answers(uses), uses)


def _blocks(texts: Mapping[str, Text]) -> list[_Block]:
    """Columns with the same answers, joined by those where nobody chose some of them."""
    alike = defaultdict(list)
    for name, text in texts.items():
        alike[frozenset(real_answers([*map(fold, text.values)]))].append(name)
    blocks: list[_Block] = []
    having: dict[str, list[_Block]] = defaultdict(list)
    for answers in sorted(filter(None, alike), key=lambda each: (-len(each), -len(alike[each]))):
        own = _block(alike[answers], texts)
        near = (block for answer in sorted(answers) for block in having[answer][:_MOST_PROPOSALS])
        fitting = [block for block in near if _belongs(own, block)]
        block = max(fitting, key=lambda each: len(each.answers & answers), default=None)
        if block is None:
            blocks.append(block := _Block([], set()))
        for answer in answers - block.answers:
            having[answer].append(block)
        block.columns += own.columns
        block.answers |= answers
        block.uses += own.uses
    place = {name: at for at, name in enumerate(texts)}
    for block in blocks:
        block.columns.sort(key=place.__getitem__)
    return sorted(blocks, key=lambda block: place[block.columns[0]])


def _belongs(own: _Block, block: _Block) -> bool:
    shared, every = own.answers & block.answers, own.answers | block.answers
    worded = _by_wording(own) if len(own.answers) > 1 else None
    if worded and not _by_wording(_Block([], every, own.uses + block.uses)):
        return False
    if shared != own.answers:
        few = len(shared) < max(2, len(own.answers) / 2) or len(every) > _MOST_STEPS
        if few or (not worded and _by_wording(block) and len(own.answers - shared) > 1):
            return False
    # Several questions that never get some inner answers have a shorter scale of their own.
    lacking = sum(block.uses[answer] for answer in block.answers - shared) / block.uses.total()
    return not (len(own.columns) >= _FEWEST_COLUMNS and lacking * own.uses.total() > _PLENTY)


def _shared(block: _Block, texts: Mapping[str, Text]) -> bool:
    """Unrelated columns overlap less than questions do, and copies of one group agree more."""
    given = _given(block, texts)
    both = (given[:, 1:] >= 0) & (given[:, :1] >= 0)
    copies = np.sum(both & (given[:, 1:] == given[:, :1])) > 0.9 * both.sum()
    if copies or _designed(block, texts):
        return False
    usual = np.median([len(texts[name].values) for name in block.columns])
    return len(block.answers) <= _MOST_STEPS and usual >= 0.7 * len(block.answers)


def _designed(block: _Block, texts: Mapping[str, Text]) -> bool:
    """The factors of an experiment, set low, medium and high more evenly than by chance."""
    uses = [counts(texts[name]) for name in block.columns]
    return all(np.ptp(each) <= np.sqrt(each.min()) / 2 for each in uses)


def _given(block: _Block, texts: Mapping[str, Text]) -> Indices:
    """Some rows and columns, as places among the sorted answers. A gap is -1."""
    place = {answer: at for at, answer in enumerate(sorted(block.answers))}
    columns = [texts[name] for name in block.columns[: answer_order.MOST_COLUMNS]]
    step = 1 + len(columns[0].codes) // answer_order.MOST_ROWS
    given = [
        np.array([*(place.get(fold(value), -1) for value in text.values), -1])[text.codes[::step]]
        for text in columns
    ]
    return np.array(given).T


def _by_wording(block: _Block) -> Mapping[str, float] | None:
    known = known_scale(block.answers)
    if known and len(known) == len({*known.values()}) == 2 and not re.search(r"\d", "".join(known)):
        return {answer: at for at, answer in enumerate(sorted(known, key=known.__getitem__))}
    if known and (len(block.columns) < _FEWEST_COLUMNS or block.uses.total() < _PLENTY):
        return known
    graded = grades(block.answers)
    # A slip of the pen does not hide a scale. It becomes a gap, and is named.
    slips = sum(block.uses[answer] for answer in block.answers - graded.keys())
    # Only the same words in another order may share a step.
    wordings = {frozenset(answer.split()) for answer in graded}
    if len(set(graded.values())) < max(3, len(wordings)) or slips > min(
        2, block.uses.total() / 100
    ):
        return known
    if known and np.ptp([known[answer] for answer in block.answers]) < len(block.answers):
        return known  # which also counts the outer steps that nobody chose
    return _evenly(graded)


def _coded_names(block: _Block) -> bool:
    """A code before a name, as in "1. White", is no order unless the names are steps too."""
    names = {re.sub(r"^\(?\d+\W*|\W*\(\d+\)$", "", answer) for answer in block.answers}
    if "" in names or not names.isdisjoint(block.answers):
        return False
    return not known_scale(names) and len({*grades(names).values()}) < max(2, len(names) / 2)


def _evenly(graded: Mapping[str, float]) -> dict[str, float]:
    """From 1. On a scale of two sides, a step that was chosen on one side exists on both."""
    levels = sorted(set(graded.values()))
    low, high = ({abs(n) for n in levels if n * side > 0} for side in (-1, 1))
    if low and high and (low < high or high < low) and 0 in levels:
        levels = sorted({*levels, *(-n for n in levels)})
    return {answer: levels.index(grade) + 1 for answer, grade in graded.items()}


def _proposal(block: _Block, texts: Mapping[str, Text]) -> list[str]:
    answers = sorted(block.answers)
    digits = {
        float(match[0]): each for each in answers if (match := re.search(r"\d+(\.\d+)?", each))
    }
    if len(digits) == len(answers):  # "level 2", or "3-5 years"
        return [digits[number] for number in sorted(digits)]
    graded = grades(answers)
    one_of_each = {grade: answers.index(answer) for answer, grade in graded.items()}
    known = [one_of_each[grade] for grade in sorted(one_of_each)]
    order = answer_order.likeliest_order(_given(block, texts), len(answers), known)
    found = [answers[at] for at in order]
    # The data cannot say which end is the high one. People tend to agree.
    lean = np.dot([block.uses[each] for each in found], np.linspace(-1, 1, len(found)))
    return found if len(known) > 1 or lean >= 0 else found[::-1]


def _ranked(order: Sequence[str]) -> dict[str, float]:
    return {answer: number for number, answer in enumerate(order, 1)}


def _scale(
    block: _Block,
    texts: Mapping[str, Text],
    steps: Mapping[str, float],
    source: Source,
    analysed: bool,
    typed: Sequence[str] = (),
) -> Scale:
    """With the answers as the file spells them."""
    written = {fold(value): value for name in block.columns[::-1] for value in texts[name].values}
    spelled = {fold(answer): answer for answer in typed} | written
    used = sorted(spelled.keys() & steps.keys(), key=lambda answer: (steps[answer], answer))
    gaps = tuple(written[answer] for answer in sorted(written) if answer not in steps)
    shown = {spelled[answer]: float(steps[answer]) for answer in used}
    return Scale(tuple(block.columns), shown, gaps, source, analysed)


def in_words(scale: Scale) -> str:
    """'Never = 1, Often = 2; “Don't know” is a gap'."""
    steps = ", ".join(f"{shorten(answer)} = {number:g}" for answer, number in scale.steps.items())
    verb = "is a gap" if len(scale.gaps) == 1 else "are gaps"
    return f"{steps}; {reading.quoted(scale.gaps)} {verb}" if scale.gaps else steps


def waiting_notices(scales: Sequence[Scale], roles: Mapping[str, Role]) -> list[Notice]:
    """About the scales that wait for the user. Those in use are told of when they are analysed."""
    notices = []
    for source in ("wording", "data"):
        waiting = [each for each in scales if each.source == source and not each.analysed]
        names = [name for each in waiting for name in each.columns if roles[name] == "group"]
        waiting = [each for each in waiting if any(roles[name] == "group" for name in each.columns)]
        waiting.sort(key=lambda each: -len(each.columns))
        if names:
            notices.append(_unclear(waiting, names) if source == "data" else _offer(waiting, names))
    return notices


def scale_notices(
    scales: Sequence[Scale],
    texts: Mapping[str, Text],
    roles: Mapping[str, Role],
    options: ReadOptions,
) -> list[Notice]:
    notices = waiting_notices(scales, roles)
    for scale in scales:
        if scale.source == "user" and any(not is_no_answer(answer) for answer in scale.gaps):
            present = {fold(value) for name in scale.columns for value in texts[name].values}
            if absent := [answer for answer in scale.steps if fold(answer) not in present]:
                notices.append(_misspelled(absent, scale))
        if scale.source == "wording" and scale.analysed and len(scale.steps) % 2 == 0:
            notices += [_may_be_middle(answer, scale) for answer in filter(is_unsure, scale.gaps)]
    if unknown := [typed for typed in options.answer_orders if not _column(typed, texts)]:
        notices.append(_no_such_column(unknown))
    return notices


def _some(scales: Sequence[Scale]) -> str:
    orders = [*dict.fromkeys(map(in_words, scales))]
    more = f" The Data page has {count(len(orders) - 2, 'more scale')}." if len(orders) > 2 else ""
    return f"{'. And: '.join(orders[:2])}.{more}"


def _offer(scales: Sequence[Scale], names: Sequence[str]) -> Notice:
    return Notice(
        "answer-scales",
        reading.severity(len(names) > 2),
        f"The answers in {listing(names)} are words, and were kept as groups. "
        f"They can be analysed as numbers: {_some(scales)}",
        (reading.as_variables(names, "Turn the answers into numbers"),),
    )


def _unclear(scales: Sequence[Scale], names: Sequence[str]) -> Notice:
    orders = {scale.columns[0]: tuple(scale.steps) for scale in scales}
    return Notice(
        "answer-order",
        "warning",
        f"Not analysed: {count(len(names), 'column')} with shared answers whose order is not "
        f"known ({listing(names, 3)}). If they form a scale, the likeliest order is this or its "
        f"reverse: {_some(scales)} It can then be rearranged on the Data page.",
        (
            Remedy("Analyse them in this order", {"answer_orders": orders}),
            Remedy("Analyse as categories", {"roles": dict.fromkeys(names, "categories")}),
        ),
    )


def _may_be_middle(answer: str, scale: Scale) -> Notice:
    order = [*scale.steps]
    order.insert(len(order) // 2, answer)
    return Notice(
        "answer-in-middle",
        "warning",
        f"{reading.quote(answer)} counts as a gap in {listing(scale.columns, 3)}, but may be the "
        "middle of the scale.",
        (Remedy("It is the middle", {"answer_orders": {scale.columns[0]: tuple(order)}}),),
    )


def _misspelled(absent: Sequence[str], scale: Scale) -> Notice:
    return Notice(
        "answer-not-found",
        "warning",
        f"Nobody answered {reading.quoted(absent)} in {listing(scale.columns, 3)}, while "
        f"{reading.quoted(scale.gaps)} counts as a gap. Check the spelling of the order.",
    )


def _no_such_column(typed: Sequence[str]) -> Notice:
    return Notice(
        "answer-column-not-found",
        "warning",
        f"The order of answers for {reading.quoted(typed)} was not used: no column of words has "
        "that name.",
        (Remedy("Forget that order", {"answer_orders": dict.fromkeys(typed)}),),
    )
