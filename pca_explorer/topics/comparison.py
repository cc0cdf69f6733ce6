"""Do my groups differ?"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from pca_explorer.analysis.cloud import score_titles
from pca_explorer.analysis.comparison import (
    MOST_PAIRED,
    Comparison,
    Setup,
    blocked_by,
    comparison_job,
    comparison_jobs,
    group_means,
    setup,
)
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.separation import axes_for, better_components, boxes, separating
from pca_explorer.figures.boxes import box_plot
from pca_explorer.notice import Notice, Remedy
from pca_explorer.topics import captions, comparison_notices, differences
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_MOST_MEANS = 24  # columns of the table of variables


def comparison(result: Result) -> Section:
    chosen, found = setup(result), comparison_job(result).run()
    best = separating(result, chosen, found.differ_in_position)
    shown = [*dict.fromkeys([*best, *range(min(2, result.components))])][:2]
    how = differences.about_means(result, chosen, result.variables) or "in original units"
    tables = {
        f"The variables that differ most, with means {how}": _variables,
        f"The test{', of all groups and of each pair' * bool(found.pairs)}": _tests,
        f"Each group's size{' and spread' * _has_spreads(found)}": _groups,
    }
    if not chosen.testable:
        tables = {title: build for title, build in tables.items() if build is not _tests}
    return Section(
        differences.answer(result, chosen, found),
        differences.details(result, chosen, found),
        comparison_notices.notices(result),
        [_boxes(result, chosen, *each) for each in enumerate(shown)],
        [Listing(title, partial(build, result, chosen, found)) for title, build in tables.items()],
    )


def _boxes(result: Result, chosen: Setup, place: int, component: int) -> Chart:
    within = "" if chosen.subjects else blocked_by(result, chosen.column)
    found = boxes(result, chosen.column, component, within)
    less = f" less the mean of its {result.named(within)}" * bool(within)
    (title,), style = score_titles(result, [component]), result.project.style
    caption = captions.join(
        f"Each point is a row's score{less}, by {result.named(chosen.column)}.",
        "A box holds the middle half of its group, with a line at the median." * bool(found.edges),
        f"{len(found.points):,} of {result.rows:,} rows are drawn; the boxes are of all."
        if len(found.points) < result.rows
        else "",
    )
    title += f", within {result.named(within, 24)}" * bool(within)
    figure = box_plot(found, result.row_names(found.points), title, style)
    return Chart(
        f"groups-{place + 1}", f"{result.component_name(component)} by group", figure, caption
    )


def _variables(result: Result, chosen: Setup, found: Comparison) -> pd.DataFrame:
    table = {"Share": found.variables.share}
    if chosen.testable:
        table["Corrected p"] = found.corrected
    shown = np.sort(np.argsort(-chosen.design.sizes, kind="stable")[:_MOST_MEANS])
    means = group_means(result, chosen)[shown]
    table |= {
        f"Mean in {chosen.names[group]}": row for group, row in zip(shown, means, strict=True)
    }
    if len(means) == 2:
        first, second = chosen.names
        if result.data.kind in ("counts", "intensities", "composition"):
            table[f"{second} ÷ {first}"] = means[1] / np.where(means[0] > 0, means[0], np.nan)
        else:
            table[f"{second} − {first}"] = means[1] - means[0]
    frame = pd.DataFrame(table, pd.Index(result.titles, name="Variable"))
    if found.variables.swayed.any():
        note = f"Extreme values sway the share and means{', but not p' * chosen.testable}"
        frame["Note"] = np.where(found.variables.swayed, note, "")
    return frame.iloc[differences.ranked(chosen, found)]


def _tests(_: Result, chosen: Setup, found: Comparison) -> pd.DataFrame:
    rows = [("All groups", found.test, np.nan)]
    for pair in sorted(found.pairs, key=lambda pair: (pair.test.p, -pair.test.f)):
        rows.append(
            (" against ".join(chosen.names[g] for g in pair.groups), pair.test, pair.corrected)
        )
    frame = pd.DataFrame(
        [
            (each.r2, each.f, each.df, each.residual_df, each.p, corrected, each.least_p)
            for _, each, corrected in rows
        ],
        pd.Index([name for name, *_ in rows], name="Compared"),
        ["R²", "F", "df", "Residual df", "p", "Corrected p", "Lowest possible p"],
    )
    return frame.replace(np.inf, np.nan).drop(columns=[] if found.pairs else "Corrected p")


def _has_spreads(found: Comparison) -> bool:
    return not np.isnan(found.spread.distances).all()


def _groups(_: Result, chosen: Setup, found: Comparison) -> pd.DataFrame:
    frame = pd.DataFrame({"Size": chosen.design.sizes}, pd.Index(chosen.names, name="Group"))
    if _has_spreads(found):
        frame["Typical distance from its centre"] = found.spread.distances
    return frame


def _sheets(result: Result) -> list[Worksheet]:
    if not (jobs := comparison_jobs(result)):
        return []
    chosen = setup(result)

    def sheet(name: str, rows: int, build: Callable[..., pd.DataFrame]) -> Worksheet:
        frame = lambda: build(result, chosen, jobs[0].run())  # noqa: E731
        return Worksheet(
            name, rows, _MOST_MEANS + 4, frame, ["Share"] if build is _variables else []
        )

    return [
        *([sheet("Group tests", MOST_PAIRED**2, _tests)] if chosen.testable else []),
        sheet("Group differences", len(result.variables), _variables),
        sheet("Group sizes", len(chosen.names), _groups),
    ]


def better_axes(result: Result) -> list[Notice]:
    """For the score plot, when it is not the one that shows its groups best."""
    if not (best := better_components(result)):
        return []
    names = " and ".join(map(result.component_name, best))
    return [
        Notice(
            "better-axes",
            "routine",
            f"The {differences.groups_of(result, result.colour)} lie furthest apart on {names}.",
            (
                Remedy(
                    "Show it" if len(best) == 1 else "Show them", {"axes": axes_for(result, best)}
                ),
            ),
        )
    ]


COMPARISON = Topic(
    "Do the groups differ?",
    lambda result, _: comparison(result),
    page="groups",
    tab="Compare",
    jobs=comparison_jobs,
    sheets=_sheets,
)
