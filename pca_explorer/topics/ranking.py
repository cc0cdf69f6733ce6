"""How do the rows rank on one component, and why is one of them where it is?"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pca_explorer.analysis import ranking as analysis
from pca_explorer.analysis.cache import Job
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.norm import norm_jobs
from pca_explorer.analysis.outliers import screen_new, screening_jobs
from pca_explorer.analysis.ranking import Ranking, ranges, ranking
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices, largest
from pca_explorer.figures import charts, theme
from pca_explorer.figures.ranking import ends
from pca_explorer.notice import count, percent, shorten
from pca_explorer.prepare.step import Divided
from pca_explorer.topics import captions
from pca_explorer.topics import ranking_words as words
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_MOST_BARS = 15


def found_point(result: Result) -> int | None:
    """The row that the user has looked up, if it is ranked."""
    row = result.view.row
    return result.point if row is not None and result.data.rows[result.point] == row else None


def shown_places(result: Result) -> Indices:
    """Positions in the order: both ends, and the row that was looked up."""
    end, point = min(result.view.rank_ends, result.rows), found_point(result)
    own = np.flatnonzero(ranking(result).order == (-1 if point is None else point))
    return np.unique(np.r_[:end, result.rows - end : result.rows, own]).astype(np.intp)


def _spans(result: Result, points: Indices) -> list[str]:
    if (found := ranges(result)) is None:
        return []
    return [f"{a:,}–{b:,}" if a < b else f"{a:,}" for a, b in found[:, points].T.tolist()]


def _marked_names(result: Result, points: Indices, most: int) -> list[str]:
    marked = zip(result.row_names(points), analysis.estimates(result)[points], strict=True)
    return [shorten(name, most) + " *" * bool(gaps) for name, gaps in marked]


def footnotes(result: Result, points: Indices) -> list[str]:
    """What must stay with the rows when they leave the page."""
    return [
        *filter(None, [words.caution(result)]),
        f"{words.title(result)}, 0 to 100, holds {percent(analysis.share(result))} of the "
        f"variation in {count(len(result.data.columns), 'variable')}.",
        words.meaning(result, most=4),
        *(["* Partly estimated."] if analysis.estimates(result)[points].any() else []),
    ]


def _ends(result: Result) -> Chart:
    found, places = ranking(result), shown_places(result)
    points = found.order[places]
    names = zip(found.ranks[points], _marked_names(result, points, 26), strict=True)
    spans = _spans(result, points)
    colours = np.where(places < result.rows / 2, theme.ACCENT, theme.GREY)
    colours[points == found_point(result)] = theme.CONTRAST
    figure = ends(
        [f"{rank:,}. {name}" for rank, name in names],
        found.index[points],
        spans,
        places,
        colours.tolist(),
        analysis.estimates(result)[points] > 0,
        footnotes(result, points),
    )
    cut = np.diff(places) > 1
    tied = (found.ranks[points[:-1][cut]] == found.ranks[found.order[places[:-1][cut] + 1]]).any()
    tied |= (found.ranks[points[1:][cut]] == found.ranks[found.order[places[1:][cut] - 1]]).any()
    caption = captions.join(
        "The lowest row is 0 and the highest 100.",
        "On the right is each rank's 95% bootstrap range: how far it moves when the weights come "
        "from another sample of rows. It does not allow for errors in the measurements, or for "
        "another choice of variables."
        if spans
        else "",
        "Some of these rows are tied with rows that are not shown." if tied else "",
    )
    return Chart("ranking", "Top and bottom" if cut.any() else "Every row", figure, caption)


def slide_table(result: Result, places: Indices) -> pd.DataFrame:
    """As text, ready to be read."""
    found = ranking(result)
    points = found.order[places]
    cells = [_marked_names(result, points, 80), [f"{each:.1f}" for each in found.index[points]]]
    header = [result.table.title(result.labels.label_column or "Row"), words.title(result)]
    if spans := _spans(result, points):
        cells, header = [*cells, spans], [*header, "Rank, 95% range"]
    ranks = pd.Index([f"{each:,}" for each in found.ranks[points]], name="Rank")
    return pd.DataFrame([*zip(*cells, strict=True)], ranks, header)


def _frame(found: Ranking, names: list[str], label: str | None, **more: Any) -> pd.DataFrame:
    own = {"Rank": found.ranks, "Index": found.index}
    if found.among >= 5:
        own["Fifth"] = np.array(analysis.FIFTHS, object)[found.fifths.codes]
    own |= {name.replace("_", " "): cells for name, cells in more.items()}
    label = label if label and label not in own else "Row"
    return pd.DataFrame(own, pd.Index(names, name=label)).iloc[found.order]


def every_row(result: Result) -> pd.DataFrame:
    more: dict[str, Any] = {}
    if (spans := ranges(result)) is not None:
        more = {"Best_rank": spans[0], "Worst_rank": spans[1]}
    if result.data.filled is not None:
        more["Estimated_cells"] = analysis.estimates(result)
    names = result.labels.of(result.data.rows)
    return _frame(
        ranking(result), names, result.table.title(result.labels.label_column or ""), **more
    )


def new_rows(result: Result) -> pd.DataFrame:
    new = screen_new(result)
    assert new is not None
    more = {"Estimated_cells": new.estimates} if new.estimates.any() else {}
    names = new.labels.of(new.rows)
    label = result.table.title(new.labels.label_column or "")
    return _frame(analysis.of_new_rows(result), names, label, **more)


def recipe(result: Result) -> pd.DataFrame:
    """Enough to work the index out by hand."""
    model, points, scales = result.model, analysis.points_per_unit(result), result.data.scales
    names = [result.variable_title(at) for at in range(len(points))]
    per_unit, means = points / model.scale, model.mean.copy()
    if result.data.categories:  # a step has scaled them, so go back to the file's units
        own_means = result.data.undo(model.mean)
        for at, name in enumerate(result.variables):
            if isinstance(scale := scales[name], Divided):
                names[at], means[at] = result.table.short(name), own_means[at]
                per_unit[at] /= scale.divisor
    columns = {
        "Points per standard deviation": points * np.sqrt(model.variances),
        "Points per unit": per_unit,
        "Mean": means,
    }
    frame = pd.DataFrame(columns, pd.Index(names, name="Variable"))
    return frame.iloc[largest(np.abs(frame.iloc[:, 0].to_numpy()), len(frame))]


def one_row(result: Result, point: int, new: bool = False) -> Section:
    row, rows = analysis.row_at(result, point, new), screen_new(result) if new else None
    lifts = row.lifts
    top = largest(np.abs(lifts), _MOST_BARS)
    top = top[np.argsort(-lifts[top], kind="stable")]
    names, values = [words.value_of(result, row, at) for at in top.tolist()], lifts[top]
    if rest := len(lifts) - len(top):
        names, values = [*names, f"{rest:,} more"], np.append(values, lifts.sum() - values.sum())
    colours = np.where(values >= 0, theme.ACCENT, theme.CONTRAST).tolist()
    figure = charts.ranked_bars(
        names, [charts.bar("Points", values, colours)], "Index points", hoverformat="+.1f"
    )
    name = shorten((rows.names if rows else result.row_names)(np.array([point]))[0])
    caption = (
        "High and low are against the mean of the analysed values. The bars add up to the "
        f"{abs(lifts.sum()):.1f} points by which it is {'above' if lifts.sum() > 0 else 'below'} "
        "the mean index."
    )
    chart = Chart(f"ranking-{'new-' * new}row", f"What lifts and lowers {name}", figure, caption)
    return Section(
        words.place(result, point, new), words.standing(result, point, new), charts=[chart]
    )


def overview(result: Result) -> Section:
    tables = [Listing("What the index is made of", partial(recipe, result))]
    if result.new:
        tables.insert(0, Listing("The new rows' index", partial(new_rows, result)))
    details = [*words.details(result), *words.new_rows(result)]
    return Section(words.answer(result), details, words.doubts(result), [_ends(result)], tables)


def _section(result: Result, _: Focus) -> Section:
    part = overview(result)
    table = Listing("Top and bottom", partial(slide_table, result, shown_places(result)))
    return replace(part, listings=[table, *part.listings])


def _sheets(result: Result) -> list[Worksheet]:
    def notes() -> pd.DataFrame:
        told = [*words.summary(result), *(each.message for each in words.doubts(result))]
        return pd.DataFrame(index=pd.Index(told, name="About the ranking"))

    found = [
        Worksheet("Ranking", result.rows, 7, partial(every_row, result)),
        Worksheet("Index weights", len(result.variables), 4, partial(recipe, result)),
        Worksheet("About the ranking", 6, 1, notes),
    ]
    if result.new:
        found.append(
            Worksheet("New rows ranked", len(result.new.rows), 5, partial(new_rows, result))
        )
    return found


def _in_use(result: Result) -> bool:
    return result.view.rank_by is not None


def _jobs(result: Result) -> list[Job[Any]]:
    noise = parallel_job(result)
    return [
        *(screening_jobs if result.new else norm_jobs)(result),
        *([noise] if noise.quick else []),
    ]


RANKING = Topic("Ranking", _section, jobs=_jobs, sheets=_sheets, applies=_in_use)
# Apart, so that a large table's ranking is exported without waiting for them.
RANGES = Topic(
    "Ranges of the ranks",
    lambda result, _: Section(words.firmness(result)),
    jobs=analysis.ranges_jobs,
    applies=_in_use,
)
ONE_ROW = Topic(
    "One row's rank",
    lambda result, _: one_row(result, result.point),
    applies=lambda result: _in_use(result) and found_point(result) is not None,
)
