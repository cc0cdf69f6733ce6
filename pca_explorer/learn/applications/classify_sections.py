"""Does PCA make a classifier faster, and at what cost in accuracy?"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from pca_explorer.analysis.cache import Job, cached
from pca_explorer.analysis.grouping import codes_of
from pca_explorer.analysis.result import Result
from pca_explorer.figures import charts, theme
from pca_explorer.figures.theme import Figure
from pca_explorer.learn.applications import classify
from pca_explorer.learn.applications.classify import Contest, Entry, Task
from pca_explorer.learn.applications.compression import tiles_of
from pca_explorer.learn.applications.digits import digits
from pca_explorer.learn.applications.photo import sample_photo
from pca_explorer.learn.applications.sections import DIGITS_CREDIT
from pca_explorer.learn.points import level
from pca_explorer.memo import Memo
from pca_explorer.notice import count
from pca_explorer.topics import findings
from pca_explorer.topics.section import Chart, Section

_LABEL = "Train and test"
_OF_EXAMPLES = Memo(2)  # public data, so a whole class waits for each once
EXAMPLES = {
    "Photo tiles": "which of two photos a tile was cut from",
    "Digits": "which digit a picture shows",
}
_CREDITS = {
    "Photo tiles": "Photos: danielbuechele and vultilion on Flickr, CC BY 2.0, "
    "through scikit-learn.",
    "Digits": DIGITS_CREDIT,
}


def job(result: Result, column: str, example: str) -> tuple[Task, Job[Contest]]:
    """On a group column of the user's data or, given none, on an example. Raises InputError."""
    if not column:
        task = _example(example)
        return task, Job(_LABEL, _OF_EXAMPLES, example, partial(classify.contest, task), True)
    task = _task(result, column)
    work, key = partial(classify.contest, task), (_LABEL, column, result.derived_from)
    return task, Job(_LABEL, result.fitted.resampled, key, work, task.quick)


@cache
def _example(name: str) -> Task:
    if name == "Digits":
        return classify.task(digits().values, digits().labels, "0123456789", "digit", "none")
    tiles = [tiles_of(sample_photo(photo)) for photo in ("china.jpg", "flower.jpg")]
    photos = np.repeat([0, 1], [*map(len, tiles)])
    task = classify.task(np.vstack(tiles).astype(float), photos, "ab", "photo", "none")
    return replace(task, notices=())


@cached("derived_from")
def _task(result: Result, column: str) -> Task:
    codes, names = codes_of(result, column), result.labels.text(column).values
    return classify.task(result.data.values, codes, names, column, result.model.scaling)


def outcome(task: Task, contest: Contest, k: int, example: str) -> Section:
    """`example` is empty for the user's own groups."""
    ours, theirs = contest.with_pca[k], contest.without
    times = _curve(contest, k, lambda entry: 1000 * entry.seconds, "Milliseconds")
    searching = np.array(
        [1000 * (each.seconds - each.fitting) for each in contest.with_pca.values()]
    )
    times["data"].insert(
        1, charts.line("Once fitted", [*contest.with_pca], searching, theme.GREY, "dot")
    )
    credit = f" {_CREDITS[example]}" if example else ""
    aim = f"The task is to tell {EXAMPLES[example]}. " if example else ""
    return Section(
        _verdict(contest, k),
        [
            f"{aim}Nearest neighbours get {ours.accuracy:.1%} right in {_time(ours)} with PCA, and "
            f"{theirs.accuracy:.1%} in {_time(theirs)} on all {task.values.shape[1]:,} variables. "
            f"{_about_chance(contest, k)}{_advice(contest, k)}"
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
    accuracy = ("less accurate", "about as accurate", "more accurate")[contest.lead(k) + 1]
    fails = "does not help"
    if _is_unclear(contest, k):
        accuracy, fails = f"not clearly {accuracy}", "does not clearly help"
    helps = "helps" if contest.helps(k) else fails
    ratio = contest.without.seconds / contest.with_pca[k].seconds
    speed = "slower" if ratio < 2 / 3 else "not clearly faster"
    if contest.faster(k):
        speed = f"{ratio:.1f} times as fast"
    return f"With {findings.components(k)}, PCA {helps}: {accuracy}, and {speed}."


def _is_unclear(contest: Contest, k: int) -> bool:
    return bool(contest.lead(k)) and not contest.beyond_chance(k)


def _about_chance(contest: Contest, k: int) -> str:
    ours, theirs = contest.with_pca[k].right, contest.without.right
    answers = count(abs(int(ours.sum()) - int(theirs.sum())), "right answer")
    return f"A difference of {answers} in {len(ours):,} could be chance. " * _is_unclear(contest, k)


def _advice(contest: Contest, k: int) -> str:
    if contest.helps(k):
        return ""
    # A larger k cannot be faster than this one, except by the luck of the clock.
    worth_trying = (j for j in contest.with_pca if j < k or contest.faster(k) or contest.surer(j))
    helpful = next(filter(contest.helps, worth_trying), None)
    return (
        f"It does help at k = {helpful}." if helpful else "No k tried clearly helps on these data."
    )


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
