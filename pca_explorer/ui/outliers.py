"""The Outliers page's tabs. Each has an answer of its own, so that none reads as a second one."""

from functools import partial

from pca_explorer.analysis.outliers import screen, screen_new
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.timeline import time_leads, timeline
from pca_explorer.topics import outliers, time_words
from pca_explorer.ui import controls, data_controls, odd_rows, over_time, second_files, show

OWN, NEW, TIME = "Unusual rows", "New rows", over_time.TAB


def first_tab(result: Result) -> str:
    """Time, unless it has nothing to say, and else the new rows."""
    if (line := timeline(result)) and time_leads(result, line):
        return TIME
    return NEW if result.new else OWN


def own_rows(result: Result) -> None:
    question = f"Which {'of the table’s own ' * bool(result.new)}rows are odd, and why?"
    odd_rows.inspect(result, screen(result), partial(outliers.fitted_rows, result), question)
    _limits(result)


def new_rows(result: Result) -> None:
    question = "Which of the new rows are odd, and why?"
    if new := screen_new(result):
        odd_rows.inspect(result, new, partial(outliers.new_rows, result, new), question)
    else:
        about = "Its rows are held against this analysis, which does not change."
        show.answer("Add a file with the same column names.", [about], "Do new rows fit in?")
    data_controls.new_rows()
    if new:
        second_files.new_rows()
        _limits(result)


def in_time(result: Result) -> None:
    question = "Did anything change over time?"
    if line := timeline(result):
        over_time.follow(result, line, question)
        _limits(result)
    else:
        show.answer("Choose what puts the rows in order of time.", question=question)
        over_time.why_not(result)
        show.notices(time_words.notices(result))
        over_time.choose_time(result)


def _limits(result: Result) -> None:
    now = result.view.confidence
    levels = {level: f"{100 * level:g}%" for level in sorted({0.9, 0.95, 0.99, 0.999, now})}
    about = "The part of ordinary rows that stays within each limit."
    controls.select("Limits at", "confidence", now, levels, help=about, width=160)
