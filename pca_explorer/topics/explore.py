"""What do the data look like? The scores, the variance, and the components among the variables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pca_core.outlines import Outline
from pca_core.variables import arrows
from pca_explorer.analysis.arrows import arrowed
from pca_explorer.analysis.cache import Job
from pca_explorer.analysis.cloud import (
    SCREEN_POINTS,
    Cloud,
    Focus,
    cloud,
    fitted_units,
    outlines,
    score_space,
    variable_space,
)
from pca_explorer.analysis.gist import distorting, is_noise
from pca_explorer.analysis.grouping import dates_of
from pca_explorer.analysis.norm import norm_jobs
from pca_explorer.analysis.outliers import screen_new, screen_outside, screening_jobs
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.squashing import far_points
from pca_explorer.analysis.timeline import dates_of_unseen
from pca_explorer.analysis.variables import drivers
from pca_explorer.figures import charts, marks, theme
from pca_explorer.figures.scatter import (
    colour_scale,
    names_beyond,
    new_points,
    outline_traces,
    scatter,
)
from pca_explorer.figures.theme import Trace
from pca_explorer.notice import count, listing, percent
from pca_explorer.prepare.period import OUTSIDE
from pca_explorer.topics import captions, categories, findings, squashing
from pca_explorer.topics.section import Chart, Section
from pca_explorer.topics.topic import Topic

_ARROW_DEVIATIONS = 2
_AXIS_LETTERS = 42  # of the names under an axis
_ROWS_PER_VARIABLE = 4  # with fewer, the components are drawn towards the fitted rows


def scores(result: Result, focus: Focus) -> Chart:
    space, style = score_space(result, result.axes), result.project.style
    shapes, about_zoom = outlines(result, space), ""
    space = replace(space, meanings=[axis_meaning(result, index) for index in result.axes])
    if result.view.bulk and len(far := far_points(result, result.axes)):
        space = replace(space, name=f"{space.name} bulk", beyond=far)
        about_zoom = f"Zoomed in: {squashing.far_names(result)} may lie outside the picture."
    elif result.view.point_labels is None and not result.point_labels:
        odd = [far_points(result, result.axes), *(distorting(result, a) for a in result.axes)]
        space = replace(space, spoken_of=[point for each in odd for point in each[:3].tolist()])
    rows = cloud(result, space, focus)
    loadings, about_loadings = _loading_arrows(result, rows)
    rows, new, about_new = _with_unseen(result, rows, focus)
    centres, about_centres = categories.on_map(result)
    figure = scatter(
        rows,
        style,
        [*outline_traces(rows, shapes, style), *new, *loadings, *centres],
        units=np.ones(len(space.columns)),
        labelled=result.point_labels,
    )
    rest = about_centres, _about_outlines(result, shapes), about_new, about_zoom
    caption = captions.join(
        captions.points(rows),
        f"The axes are the scores on {listing([result.component_name(i) for i in result.axes])}.",
        about_loadings,
        *rest,
    )
    chosen = len(result.points_of(focus.selected))  # a narrow window has their card out of view
    brief = captions.join(
        f"{count(chosen, 'row')} selected." if chosen else "",
        captions.points(rows, brief=True),
        "A variable rises in its arrow's direction." if loadings and not chosen else "",
        *rest,
    )
    return Chart("scores", "The rows on the components", figure, caption, brief)


def axis_meaning(result: Result, component: int) -> str:
    """The user's words for its ends, or else the variables that are highest there."""
    if ends := result.ends(component):
        return " ← → ".join(ends).strip()
    if result.view.names.get(component) or is_noise(result) or len(distorting(result, component)):
        return ""
    loadings = result.solution.loadings_on([component])[:, 0]
    strong, numbers = drivers(loadings, 500).tolist(), result.data.numbers
    low, high = (next((i for i in strong if sign * loadings[i] > 0), None) for sign in (-1, 1))
    two = strong[:2] if low is None or high is None else [low, high]
    names = result.short_names(two)
    if len("".join(names)) > _AXIS_LETTERS:  # one whole name says more than two stumps
        two, names = strong[:1], marks.cut_apart(result.short_names(strong), _AXIS_LETTERS)[:1]
    elif two == [low, high]:
        return " ← → ".join("high " * (i < numbers) + n for i, n in zip(two, names, strict=True))
    rises = loadings[two[0]] > 0
    if two[0] >= numbers:  # a category is neither high nor low
        return f"→ {names[0]}" if rises else f"{names[0]} ←"
    return ("low ← {} → high" if rises else "high ← {} → low").format(", ".join(names))


def _loading_arrows(result: Result, rows: Cloud) -> tuple[list[Trace], str]:
    if result.components < 2 or not len(shown := arrowed(result)):
        return [], ""
    loadings = result.solution.loadings_on(result.axes)[: result.data.numbers]
    # As long as fits among the points, in the direction that each arrow takes.
    sides = np.maximum(np.abs(rows.bounds), 0.6 * np.abs(rows.bounds).max(axis=1, keepdims=True))
    needed = np.abs(loadings[shown]) / np.where(loadings[shown] < 0, *sides.T)
    if needed.max() < 1e-12:  # this plane is all of categories
        return [], ""
    multiplier = float(f"{0.8 / needed.max():.2g}")
    names = result.short_names(shown)
    which = "the" if len(shown) == len(loadings) else f"the {len(shown)} strongest"
    if result.data.kind == "spectra" and len(shown) < len(loadings):
        which = f"{len(shown)} peak"
    elif result.view.arrows is None and len(shown) < len(loadings):
        which = f"{len(shown)} leading"
    return (
        marks.quiet(marks.arrows(np.zeros(len(result.axes)), multiplier * loadings[shown], names)),
        f"Arrows are {which} variables' loadings × {multiplier:g}: "
        "a variable rises in its arrow's direction.",
    )


def _with_unseen(result: Result, rows: Cloud, focus: Focus) -> tuple[Cloud, list[Trace], str]:
    """New rows, and those outside a reference period. A scale of time grows to hold them too."""
    unseen = [*filter(None, [screen_outside(result), screen_new(result)])]
    dated, times = dates_of(result, result.colour), []
    if dated and unseen:
        times = [dates_of_unseen(result, dated, each) for each in unseen]
        known = np.concatenate([rows.value_range, *times])
        ends = np.nanmin(known), np.nanmax(known)
        rows = replace(rows, value_range=ends, value_names=dated.ticks(*ends))
    traces, about = [], []
    for index, each in enumerate(unseen):
        drawn = each.drawn(focus.most_points)
        places = np.zeros((len(drawn), max(2, len(result.axes))))
        places[:, : len(result.axes)] = result.solution.scores(each.values[drawn], result.axes)
        names, style = each.names(drawn), result.project.style
        traces.append(new_points(places, names, each.estimates[drawn], style, each.new))
        if times:
            traces[-1]["marker"] |= colour_scale(rows, times[index][drawn]) | {"showscale": False}
        if each.new and result.point_labels and len(drawn):
            traces += names_beyond(rows, places, names)
        shapes = ("crosses", "stars") if len(result.axes) < 3 else ("squares", "diamonds")
        about.append(captions.new_rows(each, drawn, shapes[each.new]))
    return rows, traces, captions.join(*about)


def _about_outlines(result: Result, shapes: Mapping[int, Outline]) -> str:
    ellipses = [shape for shape in shapes.values() if shape.kind != "hull"]
    if not shapes:
        return ""
    if result.view.outline == "hull":
        return "Outlines are each group's convex hull."
    if not ellipses:
        return "Outlines are convex hulls: the groups are too small or flat for ellipses."
    held = sum(each.inside for each in ellipses) / sum(each.rows for each in ellipses)
    kind = (
        f"Ellipses are each group's 95% normal region, and hold {percent(held)} of its rows here."
    )
    wide = result.rows < _ROWS_PER_VARIABLE * len(result.variables)
    if result.view.outline == "mean":
        kind = "Ellipses are 95% confidence regions for each group's mean."
        if wide:
            kind = "Ellipses are the 95% margin of error of each group's mean score."
    return captions.join(
        kind,
        "With so few rows for each variable, new rows would lie nearer the centre, often outside "
        "them."
        if wide
        else "",
        "Groups too small or flat for one get their hull." if len(ellipses) < len(shapes) else "",
    )


def variance(result: Result) -> Chart:
    shares = result.model.shares[: max(20, result.k + 5)]
    rest, when = result.components - len(shares), " before rotation" if result.rotation else ""
    caption = captions.join(
        f"Bars are each component's share of the variation{when}; the line adds them up.",
        f"Eigenvalues: {', '.join(map(findings.number, result.model.eigenvalues[:6]))}"
        + ("." if result.components <= 6 else ", …"),
        f"(The first {len(shares)} of {result.components:,} are drawn.)" if rest else "",
    )
    return Chart(
        "variance", "Explained variance", charts.variance_bars(shares, result.k, 470), caption
    )


def original(result: Result, focus: Focus) -> Section:
    result = result.unrotated
    shown, model = list(result.shown_variables), result.model
    rows = cloud(result, variable_space(result, shown), focus)
    count = min(result.components, max(len(shown), min(result.k, 4)))
    tips = model.mean[shown] + arrows(model, _ARROW_DEVIATIONS)[shown, :count].T
    units = fitted_units(result, shown)
    sides = np.ptp(rows.bounds, axis=1) if units is None else units
    drawn = marks.arrows(
        model.mean[shown], tips, result.component_names(count), theme.INK, 2.5, sides
    )
    figure = scatter(rows, result.project.style, drawn, units, result.point_labels)
    caption = captions.join(
        captions.points(rows),
        f"Arrows are the eigenvectors, drawn from the mean and {_ARROW_DEVIATIONS} standard "
        "deviations of their component long.",
        _about_angles(result, units is not None),
    )
    return Section(
        "The components are directions through the original data.",
        charts=[Chart("eigenvectors", "The rows in the original variables", figure, caption)],
    )


def _about_angles(result: Result, equal_scales: bool) -> str:
    if hidden := len(result.variables) - len(result.shown_variables):
        others = "one variable is" if hidden == 1 else f"{hidden:,} variables are"
        return f"They are perpendicular, but need not look so, because {others} not shown."
    if not equal_scales:
        return "They are perpendicular, but do not look so, because the axes' scales differ."
    if result.scaling == "none":
        return "The axes have equal scales, so the arrows look perpendicular, as they are."
    return (
        f"The axes are stretched as the data are ({findings.scaling(result)}), so the arrows look "
        "perpendicular."
    )


def unseen_jobs(result: Result) -> Sequence[Job[Any]]:
    outside = dict(result.data.left_out).get(OUTSIDE, ())
    if not (most := max(len(outside), len(result.new.rows) if result.new else 0)):
        return []
    # Of many new rows the most unusual are drawn, and those are found by their limits.
    return screening_jobs(result) if most > SCREEN_POINTS else norm_jobs(result)


ORIGINAL = Topic("Original variables", original, applies=lambda result: result.data.numbers > 1)
