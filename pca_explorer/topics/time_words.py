"""The sentences about a process over time. They need no figure, so the command line has them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_core.alarms import FEWEST_ROWS, worth
from pca_explorer.analysis.changes import Moved, culprits, moved, new_groups
from pca_explorer.analysis.outliers import screen_new
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.timeline import (
    Alarm,
    Stretch,
    Timeline,
    neighbours_alike,
    offered_times,
    timeline,
)
from pca_explorer.choices import BY_ROW, NO_TIME
from pca_explorer.notice import Notice, Remedy, amount, count, listing, percent, shorten
from pca_explorer.shell import for_this_shell
from pca_explorer.tables.guesses.dates import LANGUAGES
from pca_explorer.tables.guesses.roles import is_date
from pca_explorer.tables.times import NO_PERIOD, Times, unread_dates
from pca_explorer.topics import flags

_OPENING = 20  # rows of an alarm that tell where it began; later, one fault upsets everything
_MOST_GROUPS = 4
_ENOUGH = 10  # independent values that a reference must be worth
_BEYOND_DOUBT = 4  # times the limit


def verdict(result: Result, line: Timeline) -> list[str]:
    """The answer, then its details."""
    own = line.reference
    if not line.rules:
        return [
            f"These {count(len(own.points), 'row')} run {span([own])}.",
            f"They are too few, or too alike, to tell a lasting change from chance. That takes a "
            f"reference of {FEWEST_ROWS} rows, and others to check.",
        ]
    # New rows are the question, if there are any.
    alarms = sorted(line.alarms, key=lambda each: each.stretch.role != "new")
    if not alarms:
        return _no_alarm(result, line)
    first = alarms[0]
    began = blamed(result, line, first)
    details = [f"At first, {' '.join(map(how, began))}"] * bool(began)
    details.append(_lasted(result, line, first, began))
    if others := [each.stretch.said(each.start) for each in alarms[1:4]]:
        more = listing(others, 3, len(alarms) - 1)
        details.append(f"{'Another alarm' if len(alarms) == 2 else 'Other alarms'}: from {more}.")
    answer, doubt = _beginning(result, line, first, began)
    return [f"{answer}, mainly in {_names(began)}.", *details, f"{_against(line)} {doubt}".strip()]


def _beginning(
    result: Result, line: Timeline, alarm: Alarm, began: Sequence[Moved]
) -> tuple[str, str]:
    """When, in words no surer than the reference allows, and why they are not."""
    when, doubt = alarm.stretch.said(alarm.start, at=True), ""
    verb = "began" if alarm.start else "was already there"
    usual = [result.data.values[line.reference.points, e.variable] for e in began if not e.fault]
    if line.guessed:  # nobody said that those rows were steady
        own = line.reference.screening
        usual += [*own.model.scores(own.values, [0])[line.reference.points].T]
    if not alarm.sudden and any(worth(each) < _ENOUGH for each in usual):
        if alarm.height > _BEYOND_DOUBT:
            verb, unsure = verb + " roughly" * bool(alarm.start), "the date is uncertain"
        else:
            verb = "may have begun" if alarm.start else "may already have been there"
            unsure = "this could be ordinary wandering"
        doubt = f"That is short for how slowly the values move, so {unsure}."
    elif alarm.start and not alarm.sudden:
        doubt = "If the change was gradual, it set in before it showed."
    if line.guessed.startswith("last"):  # then it may be the last rows that have changed
        return f"The rows were unlike the last ones {_span_of(alarm)}", doubt
    if line.guessed and not alarm.start:  # that date is only where the stand-in ends
        undated = "The difference shows at once, so its beginning cannot be dated."
        return f"The later rows are unlike the {line.guessed}", f"{undated} {doubt}"
    before = alarm.stretch.screening.past[alarm.stretch.points[: alarm.start]]
    if (
        line.guessed
        and not alarm.sudden
        and before.sum() > max(len(before) / 3, 4 * alarm.rows_needed)
    ):
        undated = (
            "Many earlier rows are past a limit too, as with seasons, so there is no one date."
        )
        return f"The values move gradually, and are far out {_span_of(alarm)}", undated
    return f"{'A change' if line.guessed else 'Trouble'} {verb} {when}", doubt


def _no_alarm(result: Result, line: Timeline) -> list[str]:
    parts, needed = line.checked or line.stretches, min(rule.rows for rule in line.rules.values())
    noun = "new row" if all(each.role == "new" for each in parts) else "row"
    rows = sum(len(each.points) for each in parts)
    past = sum(int(each.screening.past[each.points].sum()) for each in parts)
    chance = rows * (1 - result.view.confidence ** parts[0].screening.tests)
    tally = f"{past:,} of {count(rows, noun)} {'is' if 1 in (past, rows) else 'are'} past a limit"
    if max(len(each.points) for each in parts) < needed:
        return [f"{tally}, but it takes {needed} in a row to show a lasting change."]
    answer = f"No alarm: the {noun}s never stay far past a limit for {needed:,} rows running."
    details, alike = [], neighbours_alike(result)
    if past > 3 * chance + 5:
        odd = [(each.screening, each.points[each.screening.past[each.points]]) for each in parts]
        tally += f", mainly in {_names(culprits(moved(result, line.reference.points, odd)))}"
        unsure = "the reference is too short, or wanders too much, to be sure of it or to date it"
        details = [f"There may be a shift, but {unsure}."]
        if alike and 2 * past < rows:
            details = [f"{tally}. Slow values pass a limit in long runs, so that can be chance."]
        else:
            answer = f"No alarm, but {tally}."
    elif alike:
        details = ["The rows do rise and fall slowly, but so do those of the reference."]
    for each in parts:
        if (gaps := each.screening.filled) is not None:
            often = result.data.column_gaps(gaps[each.points]).mean(axis=0, keepdims=True) > 0.25
            if names := result.data.columns_with(often):
                told = result.table.listed(names, 3)
                details.append(f"Many values of {told} are missing, and so unchecked.")
        if (far := each.screening.far_out[each.points]).any():
            worst = int((far * each.screening.multiple[each.points]).argmax())
            details.append(f"The row furthest out is {each.said(worst, at=True)}.")
    return [
        answer,
        *details,
        f"An alarm takes {needed} rows running, further out than the reference could wander. "
        f"{_against(line)}",
    ]


def _span_of(alarm: Alarm) -> str:
    return f"from {alarm.stretch.said(alarm.start)} to {alarm.stretch.said(alarm.stop - 1)}"


def blamed(result: Result, line: Timeline, alarm: Alarm) -> list[Moved]:
    return _blamed(result, line, alarm, alarm.points[: max(_OPENING, alarm.rows_needed)])


def _blamed(result: Result, line: Timeline, alarm: Alarm, points: np.ndarray) -> list[Moved]:
    return culprits(moved(result, line.reference.points, [(alarm.stretch.screening, points)]))


def _names(found: Sequence[Moved]) -> str:
    return listing([each.column for each in found]) or "values that are missing"


def _lasted(result: Result, line: Timeline, alarm: Alarm, began: Sequence[Moved]) -> str:
    stretch, rows = alarm.stretch, count(len(alarm.points), "row")
    if length := stretch.clock.lasting(np.ptp(stretch.times[alarm.start : alarm.stop])):
        rows = f"{length} ({rows})"
    lasted = f"lasted {rows}, until {stretch.said(alarm.stop - 1)}"
    if alarm.stop == len(stretch.points):
        lasted = f"has lasted {rows}, and had not ended by {stretch.said(-1)}"
    whole, later = _blamed(result, line, alarm, alarm.points), ""
    if not {each.column for each in whole} <= {each.column for each in began}:
        later = f" Over all that time it shows most in {_names(whole)}."
    return f"The alarm {lasted}.{later}"


def _against(line: Timeline) -> str:
    own = line.reference
    if not line.guessed:
        return f"The reference is {count(len(own.points), 'row')}, {span([own])}."
    return f"No reference was given, so the {line.guessed} rows are taken as normal."


def span(parts: Sequence[Stretch]) -> str:
    return f"from {parts[0].said(0)} to {parts[-1].said(-1)}"


def how(each: Moved) -> str:
    name = shorten(each.column)
    if each.fault:
        return f"{name} {each.fault}."
    if each.category:
        mean, usual = (percent(min(max(share, 0), 1)) for share in (each.mean, each.usual))
        return f"{name} is {shorten(each.category)} in {mean}, against the usual {usual}."
    if each.constant and not each.only_out_of_step:
        return f"{name} is no longer always {amount(each.usual)}."
    if each.spread > max(2, abs(each.shift)):
        return f"{name} varies {amount(round(each.spread, 1))} times as much as usual."
    if each.only_out_of_step:
        return f"{name} is near its usual level, but out of step with the other variables."
    return (
        f"{name} is {'higher' if each.shift > 0 else 'lower'}: {amount(each.mean, each.usual)}, "
        f"against the usual {amount(each.usual, each.mean)}."
    )


def notices(result: Result) -> list[Notice]:
    """How the times were read."""
    chosen, line = result.project.settings.time, timeline(result)
    if line is None:
        return [] if chosen in (NO_TIME, BY_ROW) else _no_time(result, chosen)
    times, tables = line.reference.clock, [*dict.fromkeys(each.clock for each in line.stretches)]
    found = [asked for each in tables for asked in _question(result, each)][:1]
    found += [_strays(result, each, each is not times) for each in tables if each.strays]
    name, steps = result.named(times.column), np.diff(times.known)
    said = []
    if (steps < 0).any():
        said.append(f"The rows were put in order of {name}.")
    kept = "the file's order" + ", read from the end" * times.backwards
    if repeats := sum(int((np.diff(each.times) == 0).sum()) for each in line.stretches):
        said.append(f"{count(repeats, 'row')} with the same time as another kept {kept}.")
    if lost := sum(len(each.values) - len(each.known) - len(each.strays) for each in tables):
        said.append(f"{count(lost, 'row')} with no readable {name} cannot be shown over time.")
    if (new := line.stretches[-1]).role == "new" and new.clock.kind != times.kind:
        said.append(f"The new rows have no readable {name}, so they keep their file's order.")
    return [*found, Notice("times", "routine", " ".join(said))] if said else found


def offer(result: Result) -> list[str]:
    """For the command line, which does not read dates unasked."""
    for name in result.fitted.labels.with_role("label") + result.fitted.labels.with_role("ignored"):
        if (text := result.table.texts.get(name)) and len(text.values) > 40 and is_date(text):
            option = for_this_shell([f"--time={name}"])
            return [f"To see whether anything changed over time, add {option}"]
    return []


def _strays(result: Result, times: Times, new: bool) -> Notice:
    cells = [
        f"{'new ' * new}row {row + 1:,} ({times.said(at)})" for row, at in times.strays.items()
    ]
    message = (
        f"{result.named(times.column)} is far from all the other times in {', '.join(cells)}, "
        "which is therefore not shown over time. Check for a typing error."
    )
    return Notice("stray-time", "warning", message)


def _question(result: Result, times: Times) -> list[Notice]:
    """Whether the day or the month comes first, if the dates cannot tell."""
    if (doubt := times.doubt) is None:
        return []
    first = bool(times.day_first)
    ours, theirs = (times.said(each).rpartition(" on ")[2] for each in (doubt.taken, doubt.other))
    remedies = [Remedy(f"It is {theirs}", {"day_first": not first, **NO_PERIOD})]
    message = f"In {result.named(times.column)}, “{shorten(doubt.cell)}” was read as {ours}."
    if result.project.settings.day_first is not None:
        return [Notice("day-or-month", "routine", message, tuple(remedies))]
    remedies.insert(0, Remedy("That is right", {"day_first": first}))
    asked = f"{message} Does the {'day' if first else 'month'} come first?"
    return [Notice("day-or-month", "warning", asked, tuple(remedies))]


def _no_time(result: Result, chosen: str | None) -> list[Notice]:
    unread = None if offered_times(result) else unread_dates(result.table)
    if unread and chosen in (None, unread):
        message = (
            f"“{shorten(result.table.texts[unread].values[0])}” in {result.named(unread)} could "
            "not be read as a date, so the rows are not shown over time. Write dates like "
            f"2026-03-04, or with month names in one of: {', '.join(LANGUAGES)}."
        )
    elif chosen:
        message = f"{result.named(chosen)} has too few dates or numbers to put the rows in order."
    else:
        return []
    remedy = Remedy("Take the rows in their order", {"time": BY_ROW})
    return [Notice("not-a-time", "warning" if chosen else "routine", message, (remedy,))]


def groups(result: Result) -> list[str]:
    """ "batch E: 20 of 20 past a limit, mainly moisture." The worst come first."""
    if not (found := new_groups(result)) or not (new := screen_new(result)):
        return []
    column, present = shorten(result.table.short(found[0])), [g for g in found[2] if g.rows]
    odd = sorted((g for g in present if g.mainly), key=lambda each: -each.past / each.rows)
    failed = flags.failing(new)
    lines = [
        f"{column} {shorten(each.name)}: {each.past:,} of {each.rows:,} {failed}, mainly "
        f"{listing(each.mainly, 3)}."
        for each in odd[:_MOST_GROUPS]
    ]
    rest = sorted(
        (g for g in present if g not in odd[:_MOST_GROUPS]), key=lambda g: -g.past / g.rows
    )
    named = _MOST_GROUPS + (len(rest) == _MOST_GROUPS + 1)
    counts = [f"{shorten(g.name)}: {g.past:,} of {g.rows:,}" for g in rest[:named]]
    if more := rest[named:]:
        past, rows = sum(each.past for each in more), sum(each.rows for each in more)
        counts.append(f"{count(len(more), 'other')}: {past:,} of {rows:,}")
    if counts:
        lines.append(f"{column} {'; '.join([f'{counts[0]} {failed}', *counts[1:]])}.")
    return lines


def methods(result: Result) -> str:
    if not ((line := timeline(result)) and line.rules):
        return ""
    rules = " or ".join(
        f"{rule.rows} consecutive observations with {name} above {amount(rule.limit)}"
        for name, rule in line.rules.items()
    )
    against = f"components fitted on the {line.guessed}" if line.guessed else "the reference"
    outcome = "None was raised."
    if alarms := line.alarms:
        outcome = f"The first began {alarms[0].stretch.said(alarms[0].start, at=True)}."
    return (
        f"Observations were monitored in order of {result.named(line.reference.clock.column)} "
        f"against {against}. An alarm was {rules}. These came from the reference's upper "
        "percentiles and run lengths, cross-validated in five contiguous blocks and widened for "
        "autocorrelation. The widening was waived after an abrupt rise, and a variable that "
        f"stopped varying also raised an alarm. {outcome}"
    )


def document(result: Result, line: Timeline) -> dict[str, Any]:
    def entry(alarm: Alarm) -> dict[str, Any]:
        stretch = alarm.stretch
        return {
            "in_new_rows": stretch.role == "new",
            "from": stretch.clock.typed(stretch.times[alarm.start]),
            "to": stretch.clock.typed(stretch.times[alarm.stop - 1]),
            "rows": len(alarm.points),
            "variables": [each.column for each in blamed(result, line, alarm)],
        }

    return {"column": line.reference.clock.column, "alarms": [*map(entry, line.alarms[:100])]}
