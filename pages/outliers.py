"""Which rows are odd, and why? And if they are in order of time, when did the trouble begin?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from pca_explorer.analysis.outliers import screen, screen_new, screening_jobs
from pca_explorer.analysis.timeline import series_times, time_leads, timeline, timeline_jobs
from pca_explorer.topics import outliers, time_words
from pca_explorer.topics.section import Section
from pca_explorer.ui import (
    controls,
    data_controls,
    odd_rows,
    over_time,
    second_files,
    show,
    topics,
    waiting,
)
from pca_explorer.ui.workspace import workspace

result = workspace().result
ready = waiting.all_run(timeline_jobs(result) if series_times(result) else screening_jobs(result))
new, line = (screen_new(result), timeline(result)) if ready else (None, None)


def top(question: str, part: Section) -> None:
    """The page's answer, and then what else can be asked."""
    show.heading(part, question)
    with st.container(horizontal=True, vertical_alignment="bottom" if result.new else "top"):
        over_time.choose_time(result)
        data_controls.new_rows()
    over_time.why_not(result)


def after_time(question: str, part: Section) -> None:
    """Beside an alarm, the row that is furthest out must not read as a second answer."""
    if timed and line and line.alarms:
        part = replace(part, answer=question, details=[part.answer, *part.details])
    show.heading(part)


# Time comes first, unless it has nothing to say. With new rows, the fitted ones come last.
timed = bool(line and time_leads(result, line))
with st.container():
    if line and timed:
        over_time.follow(result, line, partial(top, "Did anything change over time?"))
with st.container():
    if new:
        asked = partial(after_time if timed else top, "Which of the new rows are odd, and why?")
        odd_rows.inspect(result, new, partial(outliers.new_rows, result, new), asked)
with st.container():
    if ready:
        whose = "of the table's own rows" if new else "rows"
        asked = partial(after_time if timed or new else top, f"Which {whose} are odd, and why?")
        odd_rows.inspect(result, screen(result), partial(outliers.fitted_rows, result), asked)
with st.container():
    if line and not timed:
        over_time.follow(result, line, show.heading)
    elif not ready:
        data_controls.new_rows()
    elif not line:
        show.notices(time_words.notices(result))
topics.stacked("outliers", result)
second_files.new_rows()

levels = {
    level: f"{100 * level:g}%" for level in sorted({0.9, 0.95, 0.99, 0.999, result.view.confidence})
}
about = "The part of ordinary rows that stays within each limit."
controls.select("Limits at", "confidence", result.view.confidence, levels, help=about, width=160)
