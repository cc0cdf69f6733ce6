"""Does PCA make a classifier faster, and at what cost in accuracy?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pca_explorer.analysis.cache import Job, cached
from pca_explorer.analysis.grouping import codes_of
from pca_explorer.analysis.result import Result
from pca_explorer.figures import charts, theme
from pca_explorer.figures.theme import Figure
from pca_explorer.learn.applications import classify
from pca_explorer.learn.applications.classify import Contest, Entry, Task
from pca_explorer.learn.applications.digits import digits
from pca_explorer.learn.applications.sections import DIGITS_CREDIT
from pca_explorer.learn.points import level
from pca_explorer.memo import Memo
from pca_explorer.topics import findings
from pca_explorer.topics.section import Chart, Section

_LABEL = "Train and test"
_OF_DIGITS = Memo(1)  # public data, so a whole class waits for it once


def job(result: Result, column: str) -> tuple[Task, Job[Contest]]:
    """On a group column of the user's data or, given none, on the digits. Raises InputError."""
    if not column:
        task = classify.task(digits().values, digits().labels, "0123456789", "digit", "none")
        return task, Job(_LABEL, _OF_DIGITS, "", partial(classify.contest, task), task.quick)
    task = _task(result, column)
    work, key = partial(classify.contest, task), (_LABEL, column, result.derived_from)
    return task, Job(_LABEL, result.fitted.resampled, key, work, task.quick)


@cached("derived_from")
def _task(result: Result, column: str) -> Task:
    codes, names = codes_of(result, column), result.labels.text(column).values
    return classify.task(result.data.values, codes, names, column, result.model.scaling)


def outcome(task: Task, contest: Contest, k: int) -> Section:
    ours, theirs = contest.with_pca[k], contest.without
    times = _curve(contest, k, lambda entry: 1000 * entry.seconds, "Milliseconds")
    searching = np.array(
        [1000 * (each.seconds - each.fitting) for each in contest.with_pca.values()]
    )
    times["data"].insert(
        1, charts.line("Once fitted", [*contest.with_pca], searching, theme.GREY, "dot")
    )
    credit = f" {DIGITS_CREDIT}" if task.values is digits().values else ""
    return Section(
        _verdict(contest, k),
        [
            f"Nearest neighbours get {ours.accuracy:.1%} right in {_time(ours)} with PCA, and "
            f"{theirs.accuracy:.1%} in {_time(theirs)} on all {task.values.shape[1]:,} variables. "
            f"{_advice(contest, k)}"
        ],
        task.notices,
        [
            Chart(
                "classify-accuracy",
                "Accuracy against k",
                _curve(
                    contest,
                    k,
                    lambda entry: entry.accuracy,
                    "Right answers",
                    tickformat=".0%",
                    hoverformat=".1%",
                ),
                f"Each of {len(task.rows):,} rows is named after its {classify.NEIGHBOURS} nearest "
                f"neighbours, cross-validated in {classify.FOLDS} folds with the PCA fitted inside "
                f"each. Always naming the largest group gets {contest.guessing:.0%}.{credit}",
            ),
            Chart(
                "classify-time",
                "Time against k",
                times,
                "Measured on this computer, so it varies from run to run. With PCA includes "
                "fitting it, which pays off with many rows and many variables.",
            ),
        ],
    )


def _verdict(contest: Contest, k: int) -> str:
    accuracy = ("less accurate", "about as accurate", "more accurate")[contest.accuracy_gain(k) + 1]
    ratio = contest.without.seconds / contest.with_pca[k].seconds
    speed = f"{ratio:.1f} times as fast" if contest.faster(k) else "not clearly faster"
    helps = "helps" if contest.helps(k) else "does not help"
    return f"With {findings.components(k)}, PCA {helps}: {accuracy}, and {speed}."


def _advice(contest: Contest, k: int) -> str:
    if contest.helps(k):
        return ""
    helpful = next(filter(contest.helps, contest.with_pca), None)
    return f"It does help at k = {helpful}." if helpful else "No k tried helps on these data."


def _time(entry: Entry) -> str:
    return f"{1000 * entry.seconds:,.0f} ms"


def _curve(
    contest: Contest, k: int, measure: Callable[[Entry], float], title: str, **y_axis: Any
) -> Figure:
    ks, values = np.array([*contest.with_pca]), [*map(measure, contest.with_pca.values())]
    traces = [
        charts.line("With PCA", ks, np.array(values), theme.ACCENT),
        level("Without PCA", ks, measure(contest.without)),
        *charts.marked(k, measure(contest.with_pca[k]), f"k = {k}"),
    ]
    return charts.curves(traces, "Components kept (k)", title, **y_axis)
