"""What each stop says: one sentence, and a line in smaller print. None claims a pattern."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pca_explorer.analysis import gist
from pca_explorer.analysis.result import Result
from pca_explorer.notice import listing, percent
from pca_explorer.topics.captions import join
from pca_explorer.topics.findings import components, in_words, made_of

MOST_THREADS = 400  # more would hide the points
_NOTHING = 1e-12
_AS_WIDE = 0.95  # of the largest eigenvalue


@dataclass(frozen=True)
class Stop:
    name: str
    sentence: str
    note: str


def stops(result: Result, shown: int, drawn: int) -> list[Stop]:
    """With so many variables shown at first, and so many rows drawn."""
    few = f"Only {MOST_THREADS} rows are given a thread." * (drawn > MOST_THREADS)
    widest, why = _widest(result.unrotated)
    return [
        Stop("Cloud", *_cloud(result, shown, drawn)),
        Stop("Centre", *_centre(result)),
        Stop("Widest", widest, join(why, few)),
        Stop("Turn", *_turn(result)),
        Stop("Flatten", *_flatten(result, few)),
        Stop("Rebuild", *_rebuild(result, shown, few)),
        Stop("The plot", *_plot(result)),
    ]


def about_points(result: Result, drawn: int) -> str:
    sample = f"A sample of {drawn:,} of the {result.rows:,} rows is drawn; shares are of all rows."
    gaps = "Hollow points have gaps, which were filled with estimates."
    return join(sample * (drawn < result.rows), gaps * (result.data.filled is not None))


def _cloud(result: Result, shown: int, drawn: int) -> tuple[str, str]:
    data, total = result.data, len(result.variables)
    by = f"its {in_words(total)} variables"
    if shown < total:
        by = f"{in_words(shown)} of {'its variables' if data.categories else by}"
    rows = f"of the {result.rows:,} rows" if drawn == result.rows else "row"
    more = f"The cloud lies in {in_words(total)} dimensions, and a screen shows only its shadow."
    if data.categories:
        more = "Each category is a weighted yes-or-no variable, so rows that agree lie together."
        more = more if data.numbers < 2 else "Each category adds a yes-or-no variable of its own."
    prepared = data.kind != "plain" or data.batches is not None or data.scales
    return f"Each {rows} is a point, placed by {by}.", join(
        more if total > 2 or data.categories else "Rows that are alike lie close together.",
        "The values are shown as the Data page has prepared them." * bool(prepared),
    )


def _centre(result: Result) -> tuple[str, str]:
    start, zero = "The cloud moves to the centre", "The average row now lies at zero."
    if result.data.categories:
        return f"{start}.", f"{zero} The variables have already been weighted against each other."
    if result.scaling == "standard":
        return (
            f"{start}, and is stretched until every variable spreads equally.",
            f"{zero} The old units are gone, so no variable counts for more just because its "
            "numbers are large.",
        )
    if result.scaling == "pareto":
        return f"{start}, and the variables' spreads are partly evened out.", zero
    return (
        f"{start}, and every axis gets the same ruler.",
        f"{zero} Standardize is off, so a variable with a wider spread counts for more.",
    )


def _widest(result: Result) -> tuple[str, str]:
    share, total = percent(result.model.shares[0]), len(result.variables)
    start = "Turned to its widest, the cloud runs" if total > 2 else "The cloud is widest"
    sentence = f"{start} along this arrow, PC1, which holds {share} of the variation."
    if (result.model.eigenvalues[1:2] > _AS_WIDE * result.model.eigenvalues[0]).any():
        sentence = (
            "The cloud has no clearly widest direction. "
            f"This one, PC1, holds {share} of the variation."
        )
    if pulled := _pulled(result, [0]):
        return sentence, pulled
    if gist.is_noise(result):
        return sentence, "Even random numbers have a widest direction, and this one may be chance."
    return sentence, f"PC1 {made_of(result, result.model.loadings_on([0])[:, 0])}."


def _pulled(result: Result, axes: Iterable[int]) -> str:
    """Of the first of these components that is about a few wild rows."""
    for axis in axes:
        if len(wild := gist.distorting(result, axis)):
            rows = listing(result.row_names(wild), 3)
            return f"{result.component_code(axis)} is pulled by {rows}, far from the other rows."
    return ""


def _turn(result: Result) -> tuple[str, str]:
    codes = [result.component_code(index) for index in result.axes]
    ways = [["across"], ["across", "up"], ["across", "back", "up"]][len(codes) - 1]
    runs = listing([f"{code} runs {way}" for code, way in zip(codes, ways, strict=True)])
    sentence = f"The cloud turns, without changing its shape, until {runs}."
    note = "These new axes are the components: each is the widest at right angles to those before."
    plane = result.model.weights[:, result.axes]
    if min(result.axes) < result.rotated:
        sentence = f"The cloud turns and is stretched, until {runs}."
        note = (
            f"These new axes are the components. The stretch comes with the {result.rotation} "
            "rotation, which gives each rotated one the same spread."
        )
    elif result.components == 1:
        note = "This new axis is the only component: the rows lie on a line."
    elif plane.shape == (2, 2) and np.linalg.det(plane) < 0:
        note += f" The cloud is also turned over, but {codes[1]} might as well point down."
    return sentence, join(note, _pulled(result, result.axes))


def _flatten(result: Result, few: str) -> tuple[str, str]:
    k, keeping = result.k, f"Keeping {components(result.k)}"
    if _is_whole(result):
        fewer = "Keep fewer components in the sidebar to see it flatten."
        return f"{keeping} keeps all of the variation, so nothing is flattened.", fewer * (k > 1)
    onto = {1: "onto a line", 2: "onto a sheet"}.get(k, f"to {in_words(k)} dimensions")
    goes = f"PC{k + 1} is the widest of the directions that go."
    if result.components == k + 1 and result.model.complete:
        goes = f"PC{k + 1} is the one direction that goes."
    return (
        f"{keeping} flattens the cloud {onto}, with {percent(result.kept_share)} of the variation.",
        join(
            f"The sheet stands for the {in_words(k)} that stay." * (k > 2),
            goes * (k < result.components),
            "Threads show where the points were.",
            _pulled(result.unrotated, range(min(k, 3))),
            few,
        ),
    )


def _rebuild(result: Result, shown: int, few: str) -> tuple[str, str]:
    if _is_whole(result):
        return "Turned back, every point is where it began: nothing was lost.", ""
    lost, hidden = percent(1 - result.kept_share), shown < len(result.variables)
    return (
        f"Turned back, the flat cloud rebuilds the rows, but {lost} of the variation is lost.",
        join(
            "Threads lead from rebuilt points to where their rows really are.",
            few,
            "Some of the loss may be out of sight, as not every variable is shown." * hidden,
        ),
    )


def _plot(result: Result) -> tuple[str, str]:
    k, columns = result.k, len(result.data.columns)
    brief = "That is PCA: turn the cloud, then flatten it."
    if k < columns:
        numbers = f"{in_words(k)} number{'s' * (k > 1)}"
        brief += f" A row is left with {numbers} instead of {in_words(columns)}."
    if back := [result.component_code(index) for index in result.axes if index >= k]:
        return f"With {listing(back)} brought back, this is the plot on Explore.", brief
    if k > len(result.axes):
        along = listing([result.component_code(index) for index in result.axes])
        return f"Seen on {along}, the cloud is the plot on Explore.", brief
    if result.rotation:
        return "Turned and stretched once more, the cloud is the plot on Explore.", brief
    if k == 2 and not _is_whole(result):
        return "Seen from the front, the flat cloud is the plot on Explore.", brief
    return "Back on its components, the cloud is the plot on Explore.", brief


def _is_whole(result: Result) -> bool:
    return result.kept_share > 1 - _NOTHING
