"""The six steps: for each a sentence, a picture of what changed, a formula and the numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.cloud import Cloud, Focus, Space, cloud, score_space, variable_space
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats
from pca_explorer.figures import charts, marks, theme
from pca_explorer.figures.scatter import scatter
from pca_explorer.figures.theme import Trace
from pca_explorer.learn import points
from pca_explorer.learn.paper import Paper, written
from pca_explorer.learn.steps import workings
from pca_explorer.learn.steps.numbers import prepared_columns
from pca_explorer.notice import count, percent
from pca_explorer.topics import captions, findings, reconstruction
from pca_explorer.topics.section import Chart, Section

_ARROW_DEVIATIONS = 2
_FEW_ROWS = 20
_MOST_STRETCH = 12  # a cloud that is smaller than its plot by more than this is a speck
_CODED = (
    "Here each category is a variable of its own: 1 in its rows and 0 in the others, centred and "
    "divided by the root of its share. Any numbers were scaled along with them."
)
_WEIGHTED = "With categories that was done beforehand, so nothing moves and s = 1."


@dataclass(frozen=True)
class Stage:
    name: str
    formula: str  # LaTeX, so never the user's text
    section: Callable[[Result, Focus], Section]
    paper: Callable[[Result], Paper]


def with_larger_points(result: Result) -> Result:
    """A handful of points should be seen from the back of the room."""
    if result.rows > _FEW_ROWS:
        return result
    size = result.project.style.point_size + 5
    return replace(result, project=result.project.changed({"point_size": size}))


def _data(result: Result, focus: Focus) -> Section:
    shown = _shown(result)
    rows = cloud(result, variable_space(result, shown), focus)
    caption = captions.join(captions.points(rows), _which(result))
    units = _units(rows) if len(result.variables) == 2 else None
    figure = scatter(rows, result.project.style, [points.mean(result.model.mean[shown])], units)
    return Section(
        f"Start with a table of {count(result.rows, 'row')} and "
        f"{count(len(result.variables), 'variable')}.",
        [
            "Each row is a point. PCA looks for the directions in which the points spread the "
            "most.",
            *([_CODED] if result.data.categories else []),
        ],
        charts=[Chart("step-data", "The data", figure, caption)],
    )


def _centre(result: Result, focus: Focus) -> Section:
    shown, rows, model = _shown(result), _prepared(result, focus), result.model
    before, extras, caption = (
        result.data.values[rows.points[:, None], shown],
        [points.mean(np.zeros(2))],
        "",
    )
    sizes = np.ptp(before, axis=0).max(), np.ptp(rows.bounds, axis=1).max()
    if max(np.abs(before).max(), sizes[1]) / _MOST_STRETCH < min(sizes):
        extras = [
            points.dots(
                before, "before", theme.GREY, "circle-open", result.project.style.point_size
            ),
            *marks.arrows(model.mean[shown], np.zeros((1, 2)), [""], theme.CONTRAST, 2.5)[:1],
        ]
        caption = "Rings are where they were; the arrow is how the mean moved."
    why = {
        "none": "The shape stays as it was. Standardize is off, so nothing is divided: s = 1.",
        "standard": "Then divide by its standard deviation s, so that units no longer matter.",
        "pareto": "Pareto scaling then divides by the root of its standard deviation, not by s.",
    }
    return Section(
        "Subtract each variable's mean: the cloud moves to the origin.",
        [_WEIGHTED if result.data.categories else why[model.scaling]],
        charts=[_chart(result, rows, "centre", "Around the origin", extras, caption)],
    )


def _covariance(result: Result, _: Focus) -> Section:
    values = workings.covariance_matrix(result)
    names = workings.variable_names(result)[: len(values)]
    standardized = result.model.scaling == "standard"
    figure = charts.heatmap(
        values, names, names, "Covariance", digits=".2~f" if standardized else ".3~g"
    )
    figure["layout"]["height"] = 440
    if len(values) == 2:
        figure["data"][0]["textfont"]["size"] = 18
    some = len(names) < len(result.variables)
    caption = captions.join(
        "Orange pairs rise together. In blue pairs, one falls as the other rises.",
        f"These are the first {len(names)} variables." if some else "",
    )
    detail = captions.join(
        "The diagonal holds the variances, which add up to "
        f"{written(result.model.total_variance)}.",
        "For standardized variables a covariance is a correlation." if standardized else "",
    )
    return Section(
        "The covariance says how each pair of variables moves together.",
        [detail],
        charts=[Chart("step-covariance", "The covariance matrix", figure, caption)],
    )


def _eigenvectors(result: Result, focus: Focus) -> Section:
    rows, model = _prepared(result, focus), result.model
    tips = _ARROW_DEVIATIONS * model.loadings[_shown(result), :2].T
    units = 1.0 if _units(rows) is not None else np.ptp(rows.bounds, axis=1)
    arrows = marks.arrows(
        np.zeros(2), tips, result.component_names(len(tips)), theme.INK, 2.5, units
    )
    true_angle = len(result.variables) == 2 and _units(rows) is not None
    skewed = len(tips) > 1 and not true_angle
    caption = captions.join(
        f"Each arrow is {_ARROW_DEVIATIONS} standard deviations of its component long.",
        "They are perpendicular, but need not look so here." if skewed else "",
    )
    return Section(
        "The eigenvectors of that matrix are the components.",
        [
            "Each has an eigenvalue λ: the variance along it. The largest is "
            f"{written(model.eigenvalues[0])}, which is {percent(model.shares[0])} of "
            "the total."
        ],
        charts=[_chart(result, rows, "eigenvectors", "The new axes", arrows, caption)],
    )


def _project(result: Result, focus: Focus) -> Section:
    if result.k == 1:
        rows, direction = _prepared(result, focus), result.model.weights[_shown(result), 0]
        scores = result.score(0)[rows.points]
        feet, ends = np.outer(scores, direction), np.outer([scores.min(), scores.max()], direction)
        extras = [
            marks.segments(rows.coordinates, feet),
            marks.segments(1.15 * ends[:1], 1.15 * ends[1:], theme.CONTRAST, 2),
            points.dots(feet, "on PC1", theme.CONTRAST, "diamond", result.project.style.point_size),
        ]
        caption = "A score is the distance along the line, from the origin to where the row lands."
        chart = _chart(result, rows, "project", "The points fall on PC1", extras, caption)
    else:
        rows = cloud(result, score_space(result, (0, 1)), focus)
        caption = f"{captions.points(rows)} Set k to 1 in the sidebar to see them fall on one line."
        figure = scatter(rows, result.project.style, units=np.ones(2))
        chart = Chart(
            "step-project", "The points fall on the plane of PC1 and PC2", figure, caption
        )
    return Section(
        f"Keep {findings.components(result.k)}, and project each row onto "
        f"{'it' if result.k == 1 else 'them'}.",
        [f"A row's new coordinates are its scores. {findings.kept(result)}"],
        charts=[chart],
    )


def _rebuild(result: Result, focus: Focus) -> Section:
    overlay = reconstruction.overlay(result, focus)
    how = "Multiply the scores by the weights, undo any scaling, and add the means back."
    return Section(overlay.answer, [how], charts=overlay.charts)


def _shown(result: Result) -> list[int]:
    return list(result.shown_variables[:2])


def _which(result: Result) -> str:
    variables = len(result.variables)
    return f"Two of the {variables:,} variables are drawn." if variables > 2 else ""


def _prepared(result: Result, focus: Focus) -> Cloud:
    shown = _shown(result)
    how = "" if result.data.categories else f", {findings.scaling(result)}"
    titles = [result.variable_title(index) + how for index in shown]
    space = Space(f"prepared {shown}", [*_prepared_columns(result, shown).T], titles, shown)
    return cloud(result, space, focus)


@cached(long=True)
def _prepared_columns(result: Result, variables: list[int]) -> Floats:
    return prepared_columns(result.data.values, result.model, variables)


def _units(rows: Cloud) -> Floats | None:
    """Equal scales, unless one variable would shrink to nothing beside the other."""
    spans = np.ptp(rows.bounds, axis=1)
    return np.ones(2) if spans.max() / _MOST_STRETCH <= spans.min() else None


def _chart(
    result: Result, rows: Cloud, key: str, title: str, extras: Sequence[Trace], caption: str
) -> Chart:
    figure = scatter(rows, result.project.style, extras, _units(rows))
    caption = captions.join(captions.points(rows), caption, _which(result))
    return Chart(f"step-{key}", title, figure, caption)


STEPS = (
    Stage("Data", r"X:\ n \text{ rows} \times p \text{ variables}", _data, workings.data),
    Stage(
        "Centre",
        r"\bar{x} = \frac{1}{n}\sum_i x_i \qquad z_i = \frac{x_i - \bar{x}}{s}",
        _centre,
        workings.centre,
    ),
    Stage("Covariance", r"C = \frac{Z^{\mathsf{T}} Z}{n - 1}", _covariance, workings.covariance),
    Stage("Eigenvectors", r"C\,v = \lambda\,v", _eigenvectors, workings.eigenvectors),
    Stage("Project", r"T = Z\,V_k", _project, workings.project),
    Stage(
        "Rebuild",
        r"\hat{X} = (T\,V_k^{\mathsf{T}}) \cdot s + \bar{x}",
        _rebuild,
        workings.rebuild,
    ),
)
