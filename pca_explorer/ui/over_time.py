"""The Outliers page's work with time: choose it, drag over a period, make that the reference."""

from collections.abc import Callable
from functools import partial
from itertools import chain, islice

import numpy as np
import streamlit as st

from pca_core.alarms import FEWEST_ROWS
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.timeline import Stretch, Timeline, offered_times, series_times
from pca_explorer.choices import BY_ROW, NO_TIME
from pca_explorer.tables.times import ALL_ROWS, NO_PERIOD, date_columns
from pca_explorer.topics import over_time
from pca_explorer.topics.over_time import Period
from pca_explorer.ui import controls, layout, show
from pca_explorer.ui.workspace import workspace

TAB = "Over time"
_MOST_LISTED = 200


def follow(result: Result, line: Timeline, question: str) -> None:
    """The answer and the plot, and below them what changed in a period."""
    space = workspace()
    # A period is a stretch of one axis, and means nothing on another.
    axis = line.reference.clock.column, line.reference.clock.day_first, line.by_time
    period = space.page.periods.get(axis)

    def pick(chosen: Period | None) -> None:
        space.page.periods = {axis: chosen} if chosen else {}

    parts = line.between(*period) if period else []
    build = partial(over_time.section, result, period=period if parts else None)
    part = build(space.page.focus)
    with layout.lead(part, question, build, on_period=pick):
        with st.container(horizontal=True, vertical_alignment="center"):
            _offers(result, line, parts, partial(pick, None))
        choose_time(result)
    with st.container():
        if parts:
            show.section(over_time.what_changed(result, line, parts))
    layout.rest(part)


def _offers(
    result: Result, line: Timeline, parts: list[Stretch], clear: Callable[[], None]
) -> None:
    clock, settings = line.reference.clock, result.project.settings

    def refer(first: float, last: float) -> None:
        ends = {"reference_from": clock.typed(first), "reference_to": clock.typed(last)}
        workspace().change({"time": clock.column, **ends})
        clear()

    if not parts:
        show.note("Drag over a period to see what changed in it, or to make it the reference.")
        if line.guessed.startswith("first") and line.alarms and line.alarms[0].start:
            # A drift begins before its alarm does, so the reference stops well short of that.
            first = line.alarms[0]
            last = np.append(line.reference.times[-1], first.stretch.times)[int(0.8 * first.start)]
            action = partial(refer, line.reference.times[0], last)
            st.button("Make the start the reference", on_click=action)
    else:
        obstacle = None
        if any(each.role == "new" for each in parts):
            obstacle = "New rows cannot be the reference. Drag over the table's own rows."
        elif sum(len(each.points) for each in parts) < FEWEST_ROWS:
            obstacle = f"A reference takes at least {FEWEST_ROWS} rows. Drag over more."
        action = partial(refer, parts[0].times[0], parts[-1].times[-1])
        label = "Make this period the reference"
        st.button(label, on_click=action, type="primary", disabled=bool(obstacle), help=obstacle)
        st.button("Clear the period", on_click=clear)
    if settings.reference_from or settings.reference_to:
        st.button(ALL_ROWS.label, on_click=partial(workspace().change, ALL_ROWS.changes))


def choose_time(result: Result) -> None:
    table, settings, used = result.table, result.project.settings, series_times(result)
    dated = [each.column for each in date_columns(table, settings.day_first)]
    labels = result.fitted.labels
    analysed_last = sorted(labels.by_role, key=lambda role: role == "variable")
    names = chain.from_iterable(labels.by_role[role] for role in analysed_last)
    numbers = (name for name in names if name in table.number_index)
    columns = [*dated, *islice(numbers, _MOST_LISTED), *([used.column] if used else [])]
    options = {NO_TIME: "None", BY_ROW: "The rows are in order"}
    options |= {name: table.title(name) for name in columns if name in labels.roles}

    def choose(name: str) -> None:
        workspace().choose({"outliers_tab": TAB})  # which may have opened only by default
        workspace().change({"time": name, **NO_PERIOD})

    binding = controls.bound("time", used.column if used else NO_TIME, choose, options)
    words = controls.described("time")
    st.selectbox(**words, options=[*options], format_func=options.__getitem__, width=240, **binding)


def why_not(result: Result) -> None:
    if not series_times(result) and (times := offered_times(result)):
        show.note(
            f"{result.named(times.column)} holds dates, but the rows do not look like a series "
            "over time. If they are one, choose it as the time."
        )
