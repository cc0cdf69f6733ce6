"""What does each component mean?"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pca_core import DataError
from pca_core.variables import contributions, correlations, cos2
from pca_explorer.analysis import frames
from pca_explorer.analysis.associations import supplementary
from pca_explorer.analysis.categories import by_column, column_names, shown_by
from pca_explorer.analysis.cloud import score_titles
from pca_explorer.analysis.norm import norm, norm_jobs
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import in_plane
from pca_explorer.analysis.variables import (
    beyond_chance,
    correlations_among,
    drivers,
    positions_in_spectrum,
    strongest,
    suitability,
    worth_naming,
)
from pca_explorer.arrays import Floats, Indices, largest
from pca_explorer.figures import charts, marks, theme
from pca_explorer.notice import Notice, listing, percent, shorten
from pca_explorer.topics import captions, categories, findings
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_MOST_BARS = 20
_MOST_ROWS = 40
_MOST_COLUMNS = 10
_MOST_IN_SPECTRUM = 20_000
_MOST_CORRELATED = 100  # in the workbook, where all pairs of a wide table would outweigh the data


def _which(result: Result, shown: Indices, total: int = 0) -> str:
    total = total or len(result.variables)
    return (
        ""
        if len(shown) == total
        else f"The {len(shown):,} strongest of {total:,} variables are shown."
    )


def _which_named(result: Result, shown: Indices) -> str:
    if result.data.kind == "spectra" and len(shown) < len(result.variables):
        return "Of neighbouring wavelengths, only the strongest is shown."
    return _which(result, shown)


def _about_loadings(result: Result) -> str:
    if result.oblique:
        return "A loading is a variable's tie to a component, with the others held still."
    if result.rotation and result.scaling != "standard":
        return "A loading is a variable's change over one standard deviation of the component."
    if result.data.categories:
        return captions.join(
            "A number's loading is its correlation with the component."
            if result.data.numbers and result.scaling == "standard"
            else "",
            "A category's loading grows with its rows' mean score, and with how many they are.",
        )
    if result.scaling == "standard":
        return "A loading is a variable's correlation with the component."
    return "A loading is a weight times the component's standard deviation."


def loadings(result: Result) -> Section:
    name, values = (
        result.component_name(result.component),
        result.solution.loadings_on([result.component])[:, 0],
    )
    if (positions := positions_in_spectrum(result)) is not None:
        shown = np.sort(largest(np.abs(values), _MOST_IN_SPECTRUM))
        line = charts.line(name, None, values[shown], theme.ACCENT)
        figure = charts.profile(
            result.short_names(shown),
            positions[shown],
            [line],
            f"Loading on {name}",
            result.data.kind == "spectra",
        )
    else:
        shown = largest(np.abs(values), _MOST_BARS)
        shown = shown[np.argsort(-values[shown])]
        bar = charts.bar("Loading", values[shown], charts.signed(values[shown]))
        figure = charts.ranked_bars(result.short_names(shown), [bar], f"Loading on {name}")
    caption = captions.join(_about_loadings(result), _which(result, shown))
    return Section(
        findings.meaning(result, result.component),
        charts=[Chart("loadings", f"Loadings on {name}", figure, caption)],
        listings=[
            Listing("Loadings", lambda: frames.by_variable(result, result.solution.loadings)),
            Listing("Weights", lambda: frames.by_variable(result, result.solution.weights)),
        ],
    )


def _loading_map(result: Result, key: str, title: str, values: Floats, names: list[str]) -> Chart:
    """Variables are grouped under the component they load on most."""
    values, names = values[:, :_MOST_COLUMNS], names[:_MOST_COLUMNS]
    shown = worth_naming(result, values, _MOST_ROWS)
    size = np.abs(values[shown])
    shown = shown[np.lexsort((-size.max(axis=1), size.argmax(axis=1)))]
    reach = 1 if result.scaling == "standard" else None
    figure = charts.heatmap(
        values[shown],
        result.short_names(shown),
        names,
        "Loading",
        reach,
        digits=".2f" if reach else ".3~g",
    )
    return Chart(
        key, title, figure, captions.join(_about_loadings(result), _which_named(result, shown))
    )


def heatmap(result: Result) -> Section:
    values, names = result.solution.loadings_on(range(result.k)), result.component_names(result.k)
    chart = _loading_map(result, "loading-map", "Loadings of the kept components", values, names)
    return Section(
        "Variables that share a strong colour in a column move together.", charts=[chart]
    )


def circle(result: Result) -> Section:
    if result.components < 2:
        return Section("There is only one component, and the circle needs two.")
    axes = result.axes[:2]
    tips = correlations(result.solution)[:, axes]
    shown = worth_naming(result, tips, 30)
    arrows = marks.arrows(np.zeros(2), tips[shown], result.short_names(shown))
    if extra := supplementary(result, axes):
        names = [*map(result.table.short, extra)]
        arrows += marks.arrows(np.zeros(2), np.array([*extra.values()]), names, theme.CONTRAST)
        arrows[-2]["line"]["dash"] = "dot"
    caption = captions.join(
        "Each arrow is a variable's correlation with the two components. Near the rim it is well "
        "shown here; two long arrows that point the same way are correlated.",
        "A category's arrow is the correlation with being in it." if result.data.categories else "",
        "Correlated axes distort the angles, and an arrow may pass the rim." * result.oblique,
        "Dotted arrows are supplementary: columns that took no part in the fit." if extra else "",
        _which_named(result, shown),
    )
    chart = Chart(
        "circle", "Correlation circle", charts.circle(arrows, score_titles(result, axes)), caption
    )
    best = column_names(result, drivers(np.sqrt(shown_by(result, in_plane(result, axes))), 3))
    return Section(f"This plane shows {listing(best)} best.", charts=[chart])


def _contributions(result: Result) -> Floats:
    return by_column(result, contributions(result.solution))


def _cos2(result: Result) -> Floats:
    return shown_by(result, cos2(result.solution))


def _column_frame(result: Result, values: Floats) -> pd.DataFrame:
    index = pd.Index(map(result.table.title, result.data.columns), name="Variable")
    return pd.DataFrame(values[:, : result.k], index, result.component_names(result.k))


def shares(result: Result) -> Section:
    index, name = result.component, result.component_name(result.component)
    parts, quality = _contributions(result), _cos2(result)
    top, best = largest(parts[:, index], _MOST_BARS), largest(quality[:, index], _MOST_BARS)
    part_bars = charts.ranked_bars(
        column_names(result, top),
        [charts.bar("Contribution", parts[top, index])],
        f"Contribution to {name}",
        ticksuffix="%",
    )
    quality_bars = charts.ranked_bars(
        column_names(result, best),
        [charts.bar("cos²", quality[best, index])],
        f"cos² on {name}",
        range=[0, 1],
    )
    return Section(
        f"{shorten(column_names(result, top)[0])} contributes most to {name}: "
        f"{percent(parts[top[0], index] / 100)}.",
        charts=[
            Chart(
                "contributions",
                "Contributions",
                part_bars,
                captions.join(
                    "How much of the component each variable makes up.",
                    _which(result, top, len(parts)),
                ),
            ),
            Chart(
                "cos2",
                "Quality (cos²)",
                quality_bars,
                captions.join(
                    "How much of each variable the component shows.",
                    "Correlated components show some of the same." * result.oblique,
                    _which(result, best, len(parts)),
                ),
            ),
        ],
        listings=[
            Listing("Contributions (%)", lambda: _column_frame(result, parts)),
            Listing("cos²", lambda: _column_frame(result, quality)),
        ],
    )


def _leading(result: Result, most: int) -> Indices:
    return np.sort(strongest(result.model.loadings_on(range(result.k)), most))


def correlation(result: Result) -> Section:
    if result.data.categories:
        return categories.association(result)
    shown = _leading(result, _MOST_ROWS)
    matrix, names = correlations_among(result, shown), result.short_names(shown)
    first, second = np.triu_indices(len(shown), 1)
    pair = np.abs(matrix[first, second]).argmax()
    among = "" if len(shown) == len(result.variables) else " shown"
    real = beyond_chance(result, shown[first[pair]], shown[second[pair]])
    answer = (
        f"The strongest correlation{among} is {matrix[first[pair], second[pair]]:z.2f}, "
        f"between {listing([names[first[pair]], names[second[pair]]])}"
        + ("." if real else ", which chance or a few rows could explain.")
    )
    caption = captions.join(
        "Pearson correlations between the analysed variables.",
        "" if result.data.filled is None else "Estimated cells are left out.",
        _which(result, shown),
    )
    chart = Chart(
        "correlations",
        "Correlation matrix",
        charts.heatmap(matrix, names, names, "Correlation", 1),
        caption,
    )
    adequacy = suitability(result)
    if isinstance(adequacy, Notice):
        return Section(answer, notices=[adequacy], charts=[chart])
    table = Listing(
        "KMO of each variable",
        lambda: frames.by_variable(result, adequacy.kmo_by_variable[:, None], ["KMO"]),
    )
    return Section(answer, findings.suitability(result, adequacy), charts=[chart], listings=[table])


def _sheet(result: Result, name: str, values: Callable[[], Floats]) -> Worksheet:
    return Worksheet(
        name, len(result.variables), result.k + 1, lambda: frames.by_variable(result, values())
    )


def _loading_sheets(result: Result) -> list[Worksheet]:
    return [
        _sheet(result, "Weights", lambda: result.solution.weights),
        _sheet(result, "Loadings", lambda: result.solution.loadings),
    ]


def _share_sheets(result: Result) -> list[Worksheet]:
    size = len(result.data.columns), result.k + 1
    return [
        Worksheet(
            "Contributions (%)", *size, lambda: _column_frame(result, _contributions(result))
        ),
        Worksheet("Cos2", *size, lambda: _column_frame(result, _cos2(result))),
    ]


def _correlation_sheets(result: Result) -> list[Worksheet]:
    total = len(result.variables)
    side = min(total, _MOST_CORRELATED)

    def matrix() -> pd.DataFrame:
        shown = _leading(result, side)
        title = "Variable" if side == total else f"The {side} strongest of {total:,} variables"
        names = [result.titles[index] for index in shown.tolist()]
        return pd.DataFrame(correlations_among(result, shown), pd.Index(names, name=title), names)

    def kmo() -> pd.DataFrame:
        if isinstance(adequacy := suitability(result), Notice):
            raise DataError(adequacy.message)
        without = norm(result).without
        title = f"KMO without {without}" if without else "KMO"
        index = pd.Index([*result.titles, "(all variables)"], name="Variable")
        return pd.DataFrame({title: [*adequacy.kmo_by_variable, adequacy.kmo]}, index)

    return [Worksheet("Correlations", side, side + 1, matrix), Worksheet("KMO", total + 1, 2, kmo)]


LOADINGS = Topic(
    "Loadings", lambda result, _: loadings(result), page="variables", sheets=_loading_sheets
)
HEATMAP = Topic(
    "Loadings heatmap", lambda result, _: heatmap(result), page="variables", tab="Heatmap"
)
CIRCLE = Topic("Correlation circle", lambda result, _: circle(result), page="variables")
CONTRIBUTIONS = Topic(
    "Contributions", lambda result, _: shares(result), page="variables", sheets=_share_sheets
)
CORRELATIONS = Topic(
    "Correlations",
    lambda result, _: correlation(result),
    page="variables",
    jobs=norm_jobs,
    sheets=_correlation_sheets,
)
