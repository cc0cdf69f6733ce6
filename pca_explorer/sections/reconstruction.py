"""What is lost when the data are rebuilt from k components?"""

import numpy as np
import pandas as pd

from pca_core.reconstruction import error_by_k
from pca_explorer.analysis import frames
from pca_explorer.analysis.arrays import Indices, spread_out
from pca_explorer.analysis.cloud import Focus, cloud, fitted_units, original_space
from pca_explorer.analysis.reconstruction import (
    Rebuilt,
    in_deviations,
    in_mixed_units,
    pictures,
    rebuild,
    variable_errors,
    worst_rebuilt,
)
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import positions_in_spectrum
from pca_explorer.figures import charts, images, marks, theme
from pca_explorer.figures.scatter import scatter
from pca_explorer.figures.theme import Figure
from pca_explorer.notices import shorten
from pca_explorer.sections import captions, findings
from pca_explorer.sections.section import Chart, Listing, Section

_MOST_BARS = 20
_MOST_RESIDUALS = 400
_MOST_IN_PROFILE = 2000


def overlay(result: Result, focus: Focus) -> Section:
    shown = list(result.shown_variables[:2])
    rows = cloud(result, original_space(result, shown), focus)
    rebuilt = rebuild(result, rows.points).rebuilt[:, shown]
    joined = spread_out(len(rebuilt), _MOST_RESIDUALS)
    crowded = len(joined) < len(rebuilt)
    crosses = {
        "opacity": 0.4 if crowded else 1,
        "symbol": "x-thin-open",
        "color": theme.INK,
        "size": 0.8 * result.project.style.point_size,
    }
    extras = [
        marks.segments(rows.coordinates[joined], rebuilt[joined]) | {"name": "residuals"},
        marks.trace(rebuilt, mode="markers", marker=crosses, name="rebuilt", showlegend=True)
        | {
            "text": theme.plains(rows.names),
            "hovertemplate": "%{text}, rebuilt<br>%{x:.4~g}, %{y:.4~g}<extra></extra>",
        },
    ]
    units = None if result.data.logarithm.applied.any() else fitted_units(result, shown)
    caption = captions.join(
        captions.points(rows),
        f"Crosses are the same rows rebuilt from {findings.components(result.k)}, in the original "
        "units. Lines are the residuals: what was lost.",
        f"To stay readable, {len(joined)} of them are drawn." if crowded else "",
    )
    chart = Chart(
        "overlay",
        "Original and rebuilt rows",
        scatter(rows, result.project.style, extras, units),
        caption,
    )
    return Section(_answer(result), _details(result), charts=[chart])


def _answer(result: Result) -> str:
    start = f"Rebuilt from {findings.components(result.k)}, the data"
    lost = error_by_k(result.model)[result.k]
    if result.model.complete and result.k == result.components:
        return f"{start} come back exactly."
    return f"{start} lose {findings.percent(lost)} of their variation."


def _details(result: Result) -> list[str]:
    errors = variable_errors(result)
    (worst,) = worst_rebuilt(result, 1)
    if errors.lost[worst] < 1e-12:
        return []
    return [
        f"{shorten(result.variables[worst])} suffers most: it loses "
        f"{findings.percent(errors.lost[worst])}, and is typically off by "
        f"{findings.amount(errors.rmse[worst])}."
    ]


def one_row(result: Result) -> Section:
    points = np.array([result.point])
    name, source = shorten(result.row_names(points)[0]), findings.components(result.k)
    row = rebuild(result, points)
    if picture := pictures(result, points[0]):
        shades = picture.original.min(), picture.original.max()
        figure = images.pictures(
            ["Original", "Rebuilt"], [picture.original, picture.rebuilt], shades
        )
        caption = f"{name} as a picture, and rebuilt from {source}."
    else:
        figure, scale = _profile(result, points, row)
        caption = f"{name}, and the same row rebuilt from {source}. {scale}".strip()
    both = np.column_stack([row.original[0], row.rebuilt[0]])
    return Section(
        f"{name}, before and after.",
        charts=[Chart("row-profile", "One row, original and rebuilt", figure, caption)],
        listings=[
            Listing(
                "This row's values",
                lambda: frames.by_variable(result, both, ["Original", "Rebuilt"]),
            )
        ],
    )


def _profile(result: Result, points: Indices, row: Rebuilt) -> tuple[Figure, str]:
    shown = spread_out(len(result.variables), _MOST_IN_PROFILE)
    drawn, title, remarks = row, "Value, in original units", []
    if in_mixed_units(result):  # or the largest numbers would flatten all others
        drawn, title = in_deviations(result, points), "Standard deviations from the mean"
        remarks.append(
            "The variables differ in size, so they share a scale here; hover for the original "
            "units."
        )
    if len(shown) < len(result.variables):
        remarks.append(f"A sample of {len(shown):,} variables is drawn.")
    lines = [
        charts.line(
            "Original",
            None,
            drawn.original[0, shown],
            theme.ACCENT,
            customdata=row.original[0, shown],
        ),
        charts.line(
            "Rebuilt",
            None,
            drawn.rebuilt[0, shown],
            theme.CONTRAST,
            "dash",
            customdata=row.rebuilt[0, shown],
        ),
    ]
    names, positions = [result.variables[index] for index in shown], positions_in_spectrum(result)
    figure = charts.profile(names, None if positions is None else positions[shown], lines, title)
    return figure, captions.join(*remarks)


def errors(result: Result) -> Section:
    lost = error_by_k(result.model)[: max(40, result.k + 10)]
    by_k = charts.curves(
        [
            charts.line("Lost", np.arange(len(lost)), lost, theme.ACCENT, showlegend=False),
            *charts.marked(result.k, lost[result.k], f"k = {result.k}"),
        ],
        "Components kept (k)",
        "Share of the variation lost",
        tickformat=".0%",
        hoverformat=".2%",
    )
    found = variable_errors(result)
    worst = worst_rebuilt(result, _MOST_BARS)
    worst = worst[np.argsort(-found.lost[worst])]
    by_variable = charts.ranked_bars(
        [result.variables[index] for index in worst],
        [charts.bar("Lost", found.lost[worst])],
        "Share of its variation lost",
        **{
            "tickformat": ".0%",
            "hoverformat": ".2%",
            "range": [0, max(0.05, 1.05 * found.lost.max())],
        },
    )
    which = (
        "each variable" if len(worst) == len(found.lost) else f"the {len(worst)} worst variables"
    )

    def frame() -> pd.DataFrame:
        both = np.column_stack([found.lost, found.rmse])
        return frames.by_variable(
            result, both, ["Share lost", "Typical error (RMSE, original units)"]
        )

    return Section(
        "Each further component wins back part of the loss.",
        charts=[
            Chart(
                "error-by-k",
                "Error against k",
                by_k,
                "What is lost at each k. The ring is the current k.",
            ),
            Chart(
                "error-by-variable",
                "Error by variable",
                by_variable,
                f"The loss of {which} at k = {result.k}.",
            ),
        ],
        listings=[Listing("Error of every variable", frame)],
    )
