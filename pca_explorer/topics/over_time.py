"""When did the trouble begin, and in which variables?"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.changes import moved
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.thinning import peaks
from pca_explorer.analysis.timeline import Stretch, Timeline, series_times, timeline, timeline_jobs
from pca_explorer.arrays import Floats, largest
from pca_explorer.figures import charts, theme
from pca_explorer.figures import timeline as figures
from pca_explorer.figures.theme import Trace
from pca_explorer.notice import count, listing
from pca_explorer.tables.guesses.dates import DAY
from pca_explorer.topics import captions, time_words
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

Period = tuple[float, float]  # places on the axis

_LOOKS = {
    "reference": ("reference", theme.GREY),
    "checked": ("checked rows", "#009e73"),
    "new": ("new rows", theme.ACCENT),
}
_MOST_ALARMS = 100
_MOST_BREAKS = 3
_LOG_FROM = 10  # times the limit


def section(result: Result, focus: Focus, period: Period | None = None) -> Section:
    line = timeline(result)
    assert line is not None
    answer, *details = _verdict(result)
    listings = [Listing("Alarms", partial(_alarms, result, line))] if line.alarms else []
    chart = _chart(result, line, focus, period)
    return Section(answer, details, time_words.notices(result), [chart], listings)


@cached("new", "k", "view.confidence")
def _verdict(result: Result) -> list[str]:
    line = timeline(result)
    assert line is not None
    return time_words.verdict(result, line)


@cached("new", "k", "view.confidence", "axes", "flips", long=True)
def _series(result: Result) -> list[list[Floats]]:
    """For each stretch: the plotted scores, then T² and Q."""
    line, axes, scores = timeline(result), result.axes[:2], result.solution.scores
    assert line is not None
    return [
        [*scores(each.screening.values, axes)[each.points].T, *each.distances.values()]
        for each in line.stretches
    ]


def _chart(result: Result, line: Timeline, focus: Focus, period: Period | None) -> Chart:
    clock, series = line.reference.clock, _series(result)
    dated, space = line.by_time and clock.on_calendar, f"time {line.places[-1][-1]}"
    x, window = partial(figures.along, dated=dated), focus.windows.get(space)
    scores = [result.component_name(index) for index in result.axes[:2]]
    total, traces, listed = sum(map(len, line.places)), list[Trace](), set[str]()
    mode = "lines+markers" if total <= 200 or min(map(len, line.places)) < 3 else "lines"
    for stretch, places, columns in zip(line.stretches, line.places, series, strict=True):
        name, colour = _LOOKS[stretch.role] if line.checked else ("rows", theme.ACCENT)
        start, stop = np.searchsorted(places, sorted(window[0])) if window else (0, len(places))
        start, stop = max(start - 1, 0), stop + 1
        for panel, values in enumerate(columns):
            drawn = start + peaks(values[start:stop], focus.most_points // 2)
            traces.append(figures.line(name, x(places[drawn]), values[drawn], colour, panel))
            traces[-1] |= {"showlegend": name not in listed, "mode": mode}
            listed.add(name)
    y_axes = [theme.axis(title) for title in scores]
    for panel, name in enumerate(line.reference.distances, len(scores)):
        limits = [*_limits(line, name)]
        for places, limit in limits:
            ends, level = x(places[[0, -1]]), np.full(2, limit)
            dashed = {"line": {"color": theme.INK, "width": 1, "dash": "dash"}}
            traces.append(figures.line("limit", ends, level, theme.INK, panel, **dashed))
            traces[-1]["showlegend"] = "limit" not in listed
            listed.add("limit")
        highest = max(each[panel].max() for each in series if panel < len(each))
        y_axes.append(_distance_axis(name, highest, min((each for _, each in limits), default=0)))
    bands: list[dict[str, Any]] = []
    for alarm in line.alarms[:_MOST_ALARMS]:
        ends = line.places[line.stretches.index(alarm.stretch)][[alarm.start, alarm.stop - 1]]
        bands.append(figures.band(x(ends), figures.ALARM, "alarm", not bands))
    if period:
        bands.append(figures.band(x(period), figures.PICKED, "your period", True))
    thinned = max(map(len, line.places)) > focus.most_points // 2
    meta = {"space": space, "thinned": thinned}
    figure = figures.panels(traces, y_axes, _x_axis(line, dated), shapes=bands, meta=meta)
    caption = captions.join(
        f"Dashed lines are the {100 * result.view.confidence:g}% limits at k = {result.k}."
        * ("limit" in listed),
        f"Here T² and Q are measured from the {line.guessed} rows."
        * bool(line.guessed and line.checked),
        f"Of {total:,} rows, the lowest and highest of every short stretch are drawn." * thinned,
    )
    return Chart("over-time", "Over time", figure, caption)


def _limits(line: Timeline, name: str) -> Iterator[tuple[Floats, float]]:
    for stretch, places in zip(line.stretches, line.places, strict=True):
        limits = stretch.screening.limits
        if limit := limits.q if name == "Q" else limits.t2:
            yield places, limit


def _distance_axis(name: str, highest: float, limit: float) -> dict[str, Any]:
    """A large fault would press the limit, and the moment when it was passed, into the floor."""
    if not limit or highest < _LOG_FROM * limit:
        return theme.axis(name, rangemode="tozero")
    ends = np.log10([limit / 30, 1.5 * highest])
    return theme.axis(
        f"{name} (log)",
        type="log",
        exponentformat="none",
        range=ends,
        dtick=int(np.ptp(ends) // 4) + 1,
    )


def _x_axis(line: Timeline, dated: bool) -> dict[str, Any]:
    clock = line.reference.clock
    if not line.by_time:
        return theme.axis("Rows in order of time, and then the new rows")
    if not dated:
        return theme.axis("Row" if clock.kind == "row" else clock.column)
    axis = theme.axis(type="date", hoverformat="%-d %b %Y %H:%M:%S")
    if clock.kind == "clock":
        axis |= {"tickformat": "%H:%M", "hoverformat": "%H:%M:%S"}
    # A long wait, as between the reference and the new rows, would squeeze all the rest.
    some = np.sort(np.concatenate([[*p[:: len(p) // 1000 + 1], p[-1]] for p in line.places]))
    waits = np.column_stack([some[:-1], some[1:]])[largest(np.diff(some), _MOST_BREAKS)]
    busy = np.ptp(some) - np.diff(waits).sum()
    long = [each + np.array([busy, -busy]) / 20 for each in waits if np.ptp(each) > busy > 0]
    if not long:
        return axis
    # Plotly would space its ticks by the whole span, waits included.
    ticks = figures.along(some[np.linspace(0, len(some) - 1, 7).astype(int)], True)
    spelling = "%-d %b %Y<br>%H:%M" if busy < 30 * DAY else "%-d %b %Y"
    axis = {"tickvals": ticks, "tickformat": spelling} | axis
    return axis | {"rangebreaks": [{"bounds": figures.along(each, True).tolist()} for each in long]}


def _alarms(result: Result, line: Timeline) -> pd.DataFrame:
    rows = [
        (
            each.stretch.said(each.start),
            each.stretch.said(each.stop - 1),
            len(each.points),
            listing([one.column for one in time_words.blamed(result, line, each)]),
        )
        for each in line.alarms[:_MOST_ALARMS]
    ]
    index = pd.RangeIndex(1, len(rows) + 1, name="Alarm")
    return pd.DataFrame(rows, index, ["From", "To", "Rows", "Begins mainly in"])


def what_changed(result: Result, line: Timeline, parts: Sequence[Stretch]) -> Section:
    """In a period, against the reference outside it."""
    usual, rows = line.reference.points, sum(len(each.points) for each in parts)
    for each in parts:
        if each.role == "reference":
            usual = np.setdiff1d(usual, each.points, assume_unique=True)
    about = f"{count(rows, 'row')}, {time_words.span(parts)}"
    if len(usual) < 3:
        return Section(
            f"{about}.", ["That leaves too little of the reference to compare them with."]
        )
    found = moved(result, usual, [(each.screening, each.points) for each in parts])
    # In a few rows, one of many variables is bound to lie a little way out.
    bar = 1 + 3 / rows**0.5
    faults, found = [each for each in found if each.fault], [e for e in found if not e.fault]
    found.sort(key=lambda each: -max(abs(each.shift), each.spread / 2))
    clear = [each for each in found if max(abs(each.shift), each.spread / 2) > bar][:3]
    clear = faults + (clear or [each for each in found if each.blame > 4 * bar**2][:3])
    answer = "No variable is far from the reference in this period."
    if clear:
        answer = f"This period differs most in {listing([each.column for each in clear])}."
    title = "Standard deviations from the reference"
    found.sort(key=lambda each: -abs(each.shift))
    shifts = np.array([each.shift for each in found])
    reach = max(2, 1.05 * np.abs(shifts).max(initial=0))  # or trifles would fill the plot
    names = [f"{each.column}: {each.category}" if each.category else each.column for each in found]
    bars = charts.ranked_bars(
        names, [charts.bar(title, shifts, charts.signed(shifts))], title, range=[-reach, reach]
    )
    caption = "How far each variable's average in this period is from that of the reference."

    def frame() -> pd.DataFrame:
        return pd.DataFrame(
            [(each.mean, each.usual, each.shift, each.spread) for each in found],
            pd.Index(names, name="Variable"),
            ["This period, on average", "Reference", title, "Times the reference's spread"],
        )

    return Section(
        answer,
        [f"It has {about}.", *map(time_words.how, clear)],
        charts=[Chart("period", "This period against the reference", bars, caption)],
        listings=[Listing("Averages and spreads", frame)],
    )


def _rows(result: Result, line: Timeline) -> pd.DataFrame:
    frames = []
    for stretch in line.stretches:
        found, points, alarms = stretch.screening, stretch.points, np.zeros(len(stretch.points))
        for number, each in enumerate(line.alarms, 1):
            if each.stretch is stretch:
                alarms[each.start : each.stop] = number
        times: Any = stretch.times
        if stretch.clock.on_calendar:
            written = pd.Series(times.astype(np.int64).astype("datetime64[ms]")).astype(str)
            times = written.str[11:] if stretch.clock.kind == "clock" else written
        elif stretch.clock.kind != line.reference.clock.kind:  # new rows that have no times
            times = np.full(len(points), "" if line.reference.clock.on_calendar else np.nan)
        scores = result.solution.project(found.values, result.k)[points]
        columns = {
            "Part": _LOOKS[stretch.role][0],
            "Row": found.rows[points] + 1,
            **dict(zip(result.component_names(result.k), scores.T, strict=True)),
            **{name.replace("²", "2"): each for name, each in stretch.distances.items()},
            "Alarm": np.where(alarms, alarms, np.nan),
        }
        frames.append(pd.DataFrame(columns, pd.Index(times, name="Time")))
    return pd.concat(frames)


def _sheets(result: Result) -> list[Worksheet]:
    def of(build: Any) -> Any:
        return lambda: build(result, timeline(result))

    rows = result.table.rows + (len(result.new.rows) if result.new else 0)
    return [
        Worksheet("Alarms", _MOST_ALARMS, 5, of(_alarms)),
        Worksheet("Over time", rows, result.k + 6, of(_rows)),
    ]


OVER_TIME = Topic(
    "Over time",
    section,
    jobs=timeline_jobs,
    sheets=_sheets,
    applies=lambda result: series_times(result) is not None,
)
