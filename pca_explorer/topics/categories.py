"""Where do the categories lie, and which columns go together?"""

from collections import Counter

import numpy as np
import pandas as pd

from pca_core.variables import contributions
from pca_explorer.analysis.categories import (
    Centres,
    associations,
    by_column,
    centres,
    column_names,
    linked_beyond_chance,
)
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import beyond_chance, suitability
from pca_explorer.arrays import Indices, largest
from pca_explorer.figures import charts, marks
from pca_explorer.figures.theme import Trace
from pca_explorer.notice import Notice, count, listing, percent, shorten
from pca_explorer.topics import captions
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_MOST_MARKED = 24
_ROOM = 12  # for categories' names, which crowd the middle of the map
_MOST_COLUMNS = 40
_BARE = {"yes", "no", "true", "false", "other", "none", "low", "medium", "high", "unknown"}


def on_map(result: Result) -> tuple[list[Trace], str]:
    """The centres of the analysed categories, and of the group that the user asked for."""
    traces, told = list[Trace](), []
    if result.data.categories and result.view.arrows != 0:
        most = max(_ROOM, result.view.arrows or 0)
        traces, which = _marked(result, centres(result, result.axes), "diamond", most)
        told.append(f"Named diamonds are {which} categories, each at the centre of its rows.")
    if not result.data.numbers:
        told.append("Rows with the same categories lie on the same spot.")
    if (group := result.view.centres) in result.labels.groups:
        more, which = _marked(result, centres(result, result.axes, group), "square")
        traces += more
        told.append(f"Named squares are the centres of {which} groups of {result.named(group)}.")
    return traces, captions.join(*told)


def _marked(
    result: Result, found: Centres, symbol: str, most: int = _MOST_MARKED
) -> tuple[list[Trace], str]:
    if not len(shown := _weightiest(found, most)):
        return [], "the"
    places = np.zeros((len(shown), max(2, len(result.axes))))
    places[:, : len(result.axes)] = found.places[shown]
    uses, full = Counter(found.names), _full_names(result, found, shown)
    names = [
        name if uses[name] == 1 and _speaks(name) else f"{shorten(column, 14)}: {name}"
        for column, name in ((result.table.short(found.columns[i]), found.names[i]) for i in shown)
    ]
    sizes = [count(size, "row") for size in found.sizes[shown].tolist()]
    hover = [f"{name}, {size}" for name, size in zip(full, sizes, strict=True)]
    which = "the" if len(shown) == len(found.names) else f"the {len(shown)} weightiest"
    return marks.centres(places, names, hover, symbol), which


def _speaks(name: str) -> bool:
    """Whether a category can be understood without its column."""
    return len(name) > 2 and name[0].isalpha() and name.lower() not in _BARE


def _weightiest(found: Centres, most: int = _MOST_MARKED) -> Indices:
    return largest(found.sizes * (found.places**2).sum(axis=1), most)


def _full_names(result: Result, found: Centres, shown: Indices) -> list[str]:
    return [f"{result.table.short(found.columns[i])}: {found.names[i]}" for i in shown.tolist()]


def section(result: Result) -> Section:
    index, name = result.component, result.component_name(result.component)
    explained = by_column(result, contributions(result.solution)[:, index] / 100)[
        result.data.numbers :
    ]
    best = result.data.categories[int(explained.argmax())].column
    found = centres(result, (index,))
    shown = _weightiest(found)
    shown = shown[np.argsort(-found.places[shown, 0])]
    means = found.places[shown, 0]
    bars = charts.ranked_bars(
        _full_names(result, found, shown),
        [charts.bar("Mean score", means, charts.signed(means))],
        f"Mean score on {name}",
    )
    caption = captions.join(
        "The mean score of each category's rows. A small category easily lies far out.",
        f"The {len(shown)} that weigh most are shown." if len(shown) < len(found.names) else "",
    )
    return Section(
        f"Of the columns of categories, {shorten(result.table.short(best))} contributes most to "
        f"{name}: {percent(explained.max())}.",
        charts=[Chart("categories", f"The categories on {name}", bars, caption)],
        listings=[Listing("Every category's centre", lambda: _frame(result))],
    )


def _frame(result: Result) -> pd.DataFrame:
    found = centres(result, tuple(range(result.k)))
    scores = dict(zip(result.component_names(result.k), found.places.T, strict=True))
    table = {"Category": found.names, "Rows": found.sizes, **scores}
    return pd.DataFrame(table, pd.Index(map(result.table.title, found.columns), name="Variable"))


def association(result: Result) -> Section:
    """In place of the correlations, which categories do not have."""
    strength = by_column(result, (result.model.loadings_on(range(result.k)) ** 2).sum(axis=1))
    shown = np.sort(largest(strength, _MOST_COLUMNS))
    matrix, names = associations(result, shown), column_names(result, shown)
    first, second = np.unravel_index(np.argmax(matrix - 2 * np.tri(len(shown))), matrix.shape)
    test = beyond_chance if shown[second] < result.data.numbers else linked_beyond_chance
    some = len(shown) < len(strength)
    answer = (
        f"The strongest association{' shown' if some else ''} is {matrix[first, second]:.2f}, "
        f"between {listing([names[first], names[second]])}"
    )
    real = test(result, int(shown[first]), int(shown[second]))
    caption = captions.join(
        "From 0, unrelated, to 1. For two numbers it is their correlation without its sign, for a "
        "number and categories the correlation ratio, and for two columns of categories "
        "Cramér's V.",
        "" if result.data.filled is None else "Estimated cells are left out.",
        f"The {len(shown)} strongest of {len(strength):,} variables are shown." if some else "",
    )
    figure = charts.heatmap(matrix, names, names, "Association", 1, from_zero=True)
    no_kmo = suitability(result)
    assert isinstance(no_kmo, Notice)
    return Section(
        answer + ("." if real else ", which chance or a few rows could explain."),
        [no_kmo.message],
        charts=[Chart("correlations", "Associations between the variables", figure, caption)],
    )


def _sheets(result: Result) -> list[Worksheet]:
    rows = len(result.variables) - result.data.numbers
    return [Worksheet("Categories", rows, result.k + 3, lambda: _frame(result))]


CATEGORIES = Topic(
    "Categories",
    lambda result, _: section(result),
    page="variables",
    sheets=_sheets,
    applies=lambda result: bool(result.data.categories),
)
