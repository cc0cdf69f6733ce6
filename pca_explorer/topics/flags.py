"""The sentences about odd rows. They need no figure, so the command line prints them too."""

from itertools import compress

import numpy as np

from pca_explorer.analysis.explanation import (
    CategoryReason,
    Explanation,
    Reason,
    culprits,
    explain,
    reasons,
)
from pca_explorer.analysis.norm import reference
from pca_explorer.analysis.outliers import Screening, screen_dropped
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.timeline import neighbours_alike, series_times
from pca_explorer.notice import Notice, amount, as_name, count, listing, shorten
from pca_explorer.prepare.gaps import FOR_GAPS
from pca_explorer.tables.notices import quote

_NAMED = 3


def verdict(result: Result, screening: Screening) -> list[str]:
    """The answer, then its details. What chance cannot explain comes first."""
    new = screening.new
    dropped = None if new else screen_dropped(result)
    noun = "new row" if new else "row"
    tally = _tally(result, screening, noun)
    past = np.count_nonzero(screening.past) - screening.past_for_small_categories
    lines = [tally, *_leader(result, screening)]
    if far := np.count_nonzero(screening.far_out):
        lines = [_far_out(result, screening, noun), tally]
        if past > 2 * (screening.flags_by_chance(result.view.confidence) + far):
            lines.reverse()  # when all have shifted, the few furthest are not the news
        if screening.ranking[0] != screening.multiple.argmax():  # an odd value has led
            lines += _leader(result, screening)
    if within := int(np.count_nonzero(screening.faulty & ~screening.past)):
        lines.append(f"An odd value alone marks {count(within, noun)}, within the limits.")
    if dropped and dropped.far_out.any():
        place = 1 if far and screening.multiple.max() > dropped.multiple.max() else 0
        lines.insert(place, f"Left out for gaps: {_far_out(result, dropped, 'row')}")
    if new and (unchecked := _unchecked(result, screening)):
        lines[0] += f" {unchecked}"
    return [*lines, *([_about_dropped(result, dropped)] if dropped else [])]


def _tally(result: Result, screening: Screening, noun: str) -> str:
    if not screening.tests:
        return "There are too few rows to say which are unusual."
    past, confidence = int(np.count_nonzero(screening.past)), result.view.confidence
    chance = screening.flags_by_chance(confidence)
    small = screening.past_for_small_categories
    some = f", {f'{small:,} of them ' * (small < past)}only for being in a small category"
    expected = f"about {chance:,.0f}" if chance >= 0.95 else "less than one"
    if screening.new and series_times(result) and neighbours_alike(result):
        expected += " in the long run, but a slow series passes a limit in long spells"
    which = f"{f'{past:,}' if past else 'None'} of {count(len(screening.rows), noun)} "
    which += "is" if past <= 1 else "are"
    if len(screening.rows) == 1:
        which = f"The one {noun} is{'' if past else ' not'}"
    return (
        f"{which} past {'an' if 0.8 <= confidence < 0.9 else 'a'} "
        f"{100 * confidence:g}% limit{some if small else ''}; chance alone gives {expected}."
    )


def _far_out(result: Result, screening: Screening, noun: str) -> str:
    total, point = int(np.count_nonzero(screening.far_out)), int(screening.ranking[0])
    why = explain(result, screening, point, most=1)
    name = as_name(shorten(why.name))
    column = shorten(result.table.short(culprits(result, why)[0]))
    cause = f", at {_times(screening, point)} its limit, mainly in {column}"
    if why.faults:
        cause = f": its {column} {why.faults[0].cause}"
    one, many = "stands far out", "stand far out"
    if why.faults and screening.new:
        one, many = "fails", "clearly fail"
    return (
        f"{name} {one}{cause}."
        if total == 1
        else f"{count(total, noun)} {many}, led by {name}{cause}."
    )


def _leader(result: Result, screening: Screening) -> list[str]:
    if not screening.past.any():
        return []
    why = explain(result, screening, point := int(screening.multiple.argmax()), most=1)
    return [
        f"{as_name(shorten(why.name))} is furthest, at {_times(screening, point)} its limit, "
        f"mainly in {shorten(result.table.short(culprits(result, why)[0]))}."
    ]


def _times(screening: Screening, point: int) -> str:
    multiple = screening.multiple[point]
    return f"{multiple:.1f} times" if multiple < 10 else f"{multiple:,.0f} times"


def _unchecked(result: Result, new: Screening) -> str:
    """A row that passes on estimates has not passed."""
    assert new.filled is not None and result.new is not None
    blank = result.new.unchecked
    gaps = (
        np.column_stack([result.data.column_gaps(new.filled), *blank.values()])
        & ~new.faulty[:, None]
    )
    empty = new.labels.table.rows - len(new.rows)
    if not (rows := int(np.count_nonzero(gaps.any(axis=1))) + empty):
        return ""
    names = [*compress([*result.data.columns, *blank], gaps.any(axis=0))]
    lack = "values" if empty else result.table.listed(names, _NAMED)
    return f"{count(rows, 'new row')} could not be fully checked, for lack of {lack}."


def _about_dropped(result: Result, dropped: Screening) -> str:
    """Those with no value at all count too, as they do on every other page."""
    past = dropped.ranking[dropped.flagged[dropped.ranking]]
    total = int(np.count_nonzero(dropped.flagged))
    start = f"the {count(len(dict(result.data.left_out)[FOR_GAPS]), 'row')} left out for gaps"
    if not total:
        return f"In {start}, the known values are within the limits."
    names = listing([*map(as_name, dropped.names(past[:_NAMED]))], _NAMED, total)
    return f"Of {start}, {names} {'is' if total == 1 else 'are'} {failing(dropped)}."


def failing(screening: Screening) -> str:
    """What the flagged rows are."""
    return "past a limit" + " or odd in one value" * bool(
        (screening.faulty & ~screening.past).any()
    )


def kind(screening: Screening, point: int, why: Explanation) -> str:
    """What sort of odd a row is."""
    name, partly = shorten(why.name), not why.measured.all()
    if why.faults:
        return f"{name} has a value that does not fit."
    if not screening.flagged[point]:
        if not screening.tests:
            return f"{name} has no limit to be held against."
        return f"{name} is within the limits{', as far as its values are known' if partly else ''}."
    if why.breaks_pattern:
        return f"{name} breaks the pattern of the other rows."
    if screening.limits.q is None:
        return f"{name} is far from the centre of the other rows."
    if screening.excess[1][point] > 1:
        return f"{name} is far from the centre, and off the usual pattern too."
    return f"{name} is an extreme case of the usual pattern."


def because(result: Result, screening: Screening, point: int, why: Explanation) -> list[str]:
    told = [
        f"{shorten(result.table.short(each.column))} {each.cause}." for each in why.faults[:_NAMED]
    ]
    if told and not screening.past[point]:  # its other values are innocent
        return told
    for place, reason in enumerate(found := reasons(result, why)):
        source = "the rest predict" if place else "its other values predict"
        told.append(_compared(reason, source if why.breaks_pattern else "the average is"))
    return told + (result.data.about_units if found else [])


def _compared(reason: Reason | CategoryReason, source: str) -> str:
    if isinstance(reason, CategoryReason):
        start = f"{shorten(reason.variable)} is {quote(reason.category)}"
        if reason.predicted:
            return f"{start}, where {source} {quote(reason.predicted)}."
        return f"{start}, as in {'only ' * reason.small}{count(reason.size, 'analysed row')}."
    usual = amount(reason.usual, reason.value)
    if reason.beyond:  # such a number may not even be possible
        usual = f"{'more' if reason.beyond > 0 else 'less'} than any row has"
    value = amount(reason.value, reason.usual)
    name = shorten(reason.variable)
    if reason.region:
        side = "high" if reason.value > reason.usual else "low"
        name = f"The region {reason.region} is {side}: {name}"
    return f"{name} is {value}, where {source} {usual}."


def about_limits(result: Result, screening: Screening) -> list[Notice]:
    """Why a limit is missing, or is not that of the whole reference."""
    found = [] if screening.limits.t2 else [_no_limit("T²")]
    if screening.distances.q is None:
        found.append(_no_residual())
    elif not screening.limits.q:
        found.append(_no_limit("Q"))
    if screening.new and (without := reference(result).without):
        found.append(_reference_without(without))
    return found


def _reference_without(rows: str) -> Notice:
    return Notice(
        "reference-without",
        "routine",
        f"New rows are held against the reference without {rows}, which would blunt the check.",
    )


def _no_residual() -> Notice:
    return Notice(
        "no-residual",
        "warning",
        "Every component is kept, so each row is rebuilt exactly and there is no Q. "
        "Keep fewer components to find rows that break the pattern.",
    )


def _no_limit(statistic: str) -> Notice:
    return Notice(
        "no-limit",
        "warning",
        f"There is no limit for {statistic}: there are too few rows for this many components.",
    )
