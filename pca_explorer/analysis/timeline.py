"""The rows in order of time, the reference among them, and the alarms that the others raise."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from pca_core import Progress
from pca_core.alarms import (
    FEWEST_ROWS,
    Rule,
    fitted_on,
    held_out_stretches,
    persistence,
    runs,
    stuck,
)
from pca_core.base import stage
from pca_core.outliers import Distances, distances, unseen_limits
from pca_explorer.analysis.cache import Job, cached, job
from pca_explorer.analysis.norm import reference
from pca_explorer.analysis.outliers import (
    Screening,
    screen,
    screen_new,
    screen_outside,
    screening_jobs,
)
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices
from pca_explorer.prepare.step import Fault
from pca_explorer.stoppable import is_quick
from pca_explorer.tables.times import Times, by_row, times_like, times_of

_PARTS = 5  # with no reference, a fifth of the rows stands in for one
_GUESSED_ROOM = 2.0  # nobody said that it was calm, or long enough, so an alarm takes more
_ALIKE = 0.5  # the correlation of neighbours in time that makes rows a series


@dataclass(frozen=True, eq=False)
class Stretch:
    """Rows that follow each other in time."""

    role: Literal["reference", "checked", "new"]
    screening: Screening
    points: Indices  # in the screening, in order of time
    clock: Times  # of their table

    @cached_property
    def times(self) -> Floats:
        return self.clock.values[self.screening.rows[self.points]]

    @cached_property
    def distances(self) -> dict[str, Floats]:
        return _by_name(self.screening.distances, self.points)

    def measured(self, variable: int) -> Floats:
        values, gaps = self.screening.values[self.points, variable], self.screening.filled
        return values if gaps is None else np.where(gaps[self.points, variable], np.nan, values)

    def said(self, index: int, at: bool = False) -> str:
        words = (self.clock.at if at else self.clock.said)(self.times[index])
        unplaced = self.role == "new" and self.clock.kind == "row"
        return words.replace("row", "new row") if unplaced else words


@dataclass(frozen=True, eq=False)
class Alarm:
    stretch: Stretch
    start: int
    stop: int
    rows_needed: int
    height: float  # that a tenth of its rows reach, as a multiple of the limit before widening
    sudden: bool  # it begins with a leap or a fault

    @property
    def points(self) -> Indices:
        return self.stretch.points[self.start : self.stop]


@dataclass(frozen=True, eq=False)
class Timeline:
    stretches: list[Stretch]  # in the order in which they are drawn
    rules: Mapping[str, Rule] = field(default_factory=dict)  # none if the reference is too short
    guessed: str = ""  # the rows that stand in for a reference, such as "first 192"

    @property
    def reference(self) -> Stretch:
        return next(each for each in self.stretches if each.role == "reference")

    @property
    def checked(self) -> list[Stretch]:
        return [each for each in self.stretches if each.role != "reference"]

    @cached_property
    def alarms(self) -> list[Alarm]:
        found = []
        shortest = min((rule.rows for rule in self.rules.values()), default=0)
        for each in self.checked if self.rules else ():
            rules = [(self.rules[n], v) for n, v in each.distances.items() if n in self.rules]
            # Nor may values stay unusable, or a constant stay changed, whatever the distances say.
            faulty = Rule(0, 0, shortest), each.screening.faulty[each.points].astype(float)
            raised = [(rule, rule.alarmed(values)) for rule, values in [*rules, faulty]]
            leaps = [rule.leaps(values) for rule, values in rules]
            for start, stop in runs(np.logical_or.reduce([mask for _, mask in raised])).tolist():
                needed = min(rule.rows for rule, mask in raised if mask[start:stop].any())
                height = max(
                    np.quantile(v[start:stop], 0.9) / (rule.after_leap or 1) for rule, v in rules
                )
                sudden = raised[-1][1][start] or any(start in at for at in leaps)
                found.append(Alarm(each, start, stop, needed, float(height), bool(sudden)))
        return found

    @cached_property
    def by_time(self) -> bool:
        """Whether one axis of time can hold it all. Else new rows just follow the reference."""
        if (new := self.stretches[-1]).role != "new":
            return True
        ours, theirs = self.reference.times, new.times
        alike = new.clock.kind == self.reference.clock.kind != "row"
        # A few of the reference's times may be typos.
        first, last = np.quantile(ours, [0.02, 0.98])
        return bool(alike and (theirs[0] >= last or theirs[-1] <= first))

    @cached_property
    def places(self) -> list[Floats]:
        """Of each stretch's rows, along the axis."""
        if self.by_time:
            return [each.times for each in self.stretches]
        sizes = np.cumsum([len(each.points) for each in self.stretches])
        return np.split(np.arange(1.0, sizes[-1] + 1), sizes[:-1])

    def between(self, low: float, high: float) -> list[Stretch]:
        """What lies between two places on the axis."""
        parts = [
            replace(each, points=each.points[(places >= low) & (places <= high)])
            for each, places in zip(self.stretches, self.places, strict=True)
        ]
        return [each for each in parts if len(each.points)]


def _by_name(found: Distances, points: Indices | slice) -> dict[str, Floats]:
    return {"T²": found.t2[points]} | ({} if found.q is None else {"Q": found.q[points]})


@cached()
def offered_times(result: Result) -> Times | None:
    return times_of(result.fitted.labels, result.project.settings)


@cached()
def series_times(result: Result) -> Times | None:
    """None if the dates only describe unrelated rows, as a customer's date of joining does."""
    times, settings = offered_times(result), result.project.settings
    if times is None or np.count_nonzero(~np.isnan(times.values[result.data.rows])) < 2:
        return None
    if settings.time or settings.reference_from or settings.reference_to or times.like_a_log:
        return times
    return times if neighbours_alike(result) else None


def time_leads(result: Result, line: Timeline) -> bool:
    """Whether time is the first question. Of unrelated rows that were only entered by date, such
    as patients, it is not, unless something changed."""
    if result.project.settings.time or not line.rules:
        return bool(result.project.settings.time)
    return bool(line.checked or line.reference.clock.regular or neighbours_alike(result))


@cached()
def neighbours_alike(result: Result) -> bool:
    """Whether each row is like the next in time, on one of the first two components."""
    times = offered_times(result)
    assert times is not None
    # Rows of one day may only be neighbours in the file, so a time counts once.
    order = _in_order(times, result.data.rows)
    _, firsts = np.unique(times.values[result.data.rows[order]], return_index=True)
    leading = range(min(2, result.components))
    scores = result.fitted.model.scores(result.data.values, leading)[order[firsts]].T
    return bool(max(map(persistence, scores)) > max(_ALIKE, 3 / len(firsts) ** 0.5))


def _in_order(times: Times, rows: Indices) -> Indices:
    """Positions among `rows`, without those that have no time. Ties keep the file's order."""
    values = times.values[rows]
    known = np.flatnonzero(~np.isnan(values))[:: -1 if times.backwards else 1]
    return known[np.argsort(values[known], kind="stable")]


def timeline_jobs(result: Result) -> list[Job[Any]]:
    return [*screening_jobs(result), _job(result)]


def timeline(result: Result) -> Timeline | None:
    return _job(result).run() if series_times(result) else None


def _job(result: Result) -> Job[Timeline]:
    return job(
        "Follow the rows over time",
        result,
        lambda progress: _timeline(result, progress),
        *("new", "k", "view.confidence"),
        quick=is_quick(result.data.values.shape, 6),
        essential=True,
    )


def _timeline(result: Result, progress: Progress | None) -> Timeline:
    times, data, k = series_times(result), result.data, result.k
    assert times is not None
    own = Stretch("reference", screen(result), _in_order(times, data.rows), times)
    stretches, model = [own], reference(result).model
    if rest := screen_outside(result):
        order = _in_order(times, rest.rows)
        early = times.values[rest.rows[order]] < own.times[0]
        before, after = (Stretch("checked", rest, order[m], times) for m in (early, ~early))
        stretches = [each for each in (before, own, after) if len(each.points)]
    if new := screen_new(result):
        theirs = times_like(times, new.labels, result.project.settings.day_first)
        stretches.append(_new_stretch(new, theirs))
    if len(stretches) == 1:
        return _by_itself(result, own, progress)
    if len(own.points) < FEWEST_ROWS:
        return Timeline(stretches)
    calm = held_out_stretches(
        data.values, _tame(result, own.points), model, k, data.filled, progress
    )
    checked = sum(len(each.points) for each in stretches if each is not own)
    return Timeline(_with_stuck(stretches), _rules(calm, checked))


def _by_itself(result: Result, own: Stretch, progress: Progress | None) -> Timeline:
    """Components of all rows would take a lasting change for usual. So the first rows stand in for
    a reference and, since the trouble may be among those, then the last."""
    data, model, quiet = result.data, reference(result).model, Timeline([own])
    size = max(FEWEST_ROWS, len(own.points) // _PARTS)
    for end in range(2) if len(own.points) >= 2 * size else ():
        parts = np.split(own.points, [-size if end else size])
        usual = _tame(result, parts[end])
        if (learned := fitted_on(data.values, usual, model, result.k)) is None:
            continue
        k, report = min(result.k, len(learned.eigenvalues)), stage(progress, end / 2, end / 2 + 0.5)
        calm = held_out_stretches(data.values, usual, model, k, data.filled, report)
        against = replace(
            own.screening,
            distances=distances(learned, data.values, k, data.filled),
            find_limits=partial(unseen_limits, learned, calm, k, result.view.confidence),
            model=learned.leading(k),
        )
        stretches = [
            Stretch("reference" if place == end else "checked", against, points, own.clock)
            for place, points in enumerate(parts)
        ]
        rules = _rules(calm, len(own.points) - size, _GUESSED_ROOM)
        line = Timeline(_with_stuck(stretches), rules, f"{('first', 'last')[end]} {size:,}")
        if line.alarms and not (end and line.alarms[0].start >= size):
            return line
        quiet = Timeline([own], rules, f"first and the last {size:,}")
    return quiet


def _with_stuck(stretches: list[Stretch]) -> list[Stretch]:
    """A sensor that freezes at a usual value is past no limit, so it is marked as at fault."""
    own = next(each for each in stretches if each.role == "reference")

    def marked(each: Stretch) -> Stretch:
        found, faults = each.screening, []
        some = found.values[each.points[:: FEWEST_ROWS // 2], : found.data.numbers]  # for speed
        for index in np.flatnonzero((some[1:] == some[:-1]).any(axis=0)).tolist():
            if (frozen := stuck(own.measured(index), each.measured(index))).any():
                points = np.isin(np.arange(len(found.rows)), each.points[frozen])
                faults.append(Fault(found.data.variables[index], "has stopped moving", points))
        if not faults:
            return each
        return replace(each, screening=replace(found, faults=(*found.faults, *faults)))

    return [each if each is own else marked(each) for each in stretches]


def _tame(result: Result, points: Indices) -> Indices:
    """Without the few rows that would decide a limit by themselves."""
    tame = points[~np.isin(points, result.fitted.extremes.points)]
    return tame if 2 * len(tame) > len(points) else points


def _rules(calm: Distances, checked: int, room: float = 1.0) -> dict[str, Rule]:
    return {n: Rule.of(each, checked, room) for n, each in _by_name(calm, slice(None)).items()}


def _new_stretch(new: Screening, times: Times | None) -> Stretch:
    """By their own times if most have one, and else in the order of their file."""
    if times is None or np.isnan(times.values[new.rows]).mean() > 0.5:
        times = by_row(new.labels.table)
    return Stretch("new", new, _in_order(times, new.rows), times)


def dates_of_unseen(result: Result, dated: Times, unseen: Screening) -> Floats:
    """Each point's time in that column, or NaN."""
    day_first = result.project.settings.day_first
    times = times_like(dated, unseen.labels, day_first) if unseen.new else dated
    return times.values[unseen.rows] if times else np.full(len(unseen.rows), np.nan)


def first_alarm(result: Result) -> int | None:
    """The number of the new row, from 1, at which their first alarm begins."""
    line = timeline(result)
    starts = [each.points[0] for each in line.alarms if each.stretch.role == "new"] if line else []
    return int(starts[0]) + 1 if starts else None
