"""What is lost when the data are rebuilt from k components?"""

import numpy as np
import pandas as pd

from pca_core.reconstruction import error_by_k
from pca_explorer.analysis import frames
from pca_explorer.analysis.categories import column_names, likeliest, recovered, shown_by
from pca_explorer.analysis.cloud import Focus, cloud, fitted_units, original_space
from pca_explorer.analysis.reconstruction import (
    Rebuilt,
    in_deviations,
    in_mixed_units,
    pictures,
    rebuild,
    rebuilt_rows,
    share_past_rmse,
    variable_errors,
)
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import positions_in_spectrum
from pca_explorer.arrays import Indices, Mask, largest, spread_out
from pca_explorer.figures import charts, images, marks, theme
from pca_explorer.figures.scatter import scatter
from pca_explorer.figures.theme import Figure
from pca_explorer.notice import amount, listing, percent, shorten
from pca_explorer.tables.notices import quote
from pca_explorer.topics import captions, findings
from pca_explorer.topics.section import SHARES, Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_NOTICEABLE = 0.01
_TYPICAL = 0.2  # of the rows; in normal data, a third are off by the root mean square or more
_MOST_BARS = 20
_MOST_NAMED = 3
_MOST_RESIDUALS = 400
_MOST_IN_PROFILE = 2000


def overlay(result: Result, focus: Focus) -> Section:
    if result.data.numbers < 2:
        return Section(_answer(result), _details(result), charts=[_recovered_chart(result)])
    shown = list(result.shown_variables[:2])
    rows = cloud(result, original_space(result, shown), focus)
    rebuilt = rebuilt_rows(result, rows.points, shown)
    measured = np.flatnonzero(rows.estimates == 0)  # an estimate has nothing to lose
    joined = measured[spread_out(len(measured), _MOST_RESIDUALS)]
    crowded = len(joined) < len(measured)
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
    units = None if result.data.scales else fitted_units(result, shown)
    caption = captions.join(
        captions.points(rows),
        f"Crosses are the same rows rebuilt from {findings.components(result.k)}, in "
        f"{result.data.units}. Lines are the residuals: what was lost.",
        f"To stay readable, {len(joined)} of them are drawn." if crowded else "",
    )
    chart = Chart(
        "overlay",
        "Original and rebuilt rows",
        scatter(rows, result.project.style, extras, units),
        caption,
    )
    return Section(_answer(result), _details(result), charts=[chart])


def _recovered_chart(result: Result) -> Chart:
    right, commonest = recovered(result)
    shown = np.arange(min(len(right), _MOST_BARS))
    bars = [
        charts.bar("Rebuilt", right[shown]),
        charts.bar("Guessing the commonest", commonest[shown], theme.FAINT),
    ]
    names = column_names(result, result.data.numbers + shown)
    figure = charts.ranked_bars(
        names, bars, "Rows in their own category", tickformat=".0%", hoverformat=".1%", range=[0, 1]
    )
    caption = captions.join(
        "A rebuilt row gets the likeliest category of each column.",
        f"These are the first {len(shown)} columns." if len(shown) < len(right) else "",
    )
    return Chart("overlay", "Categories that come back", figure, caption)


def _answer(result: Result) -> str:
    start = f"Rebuilt from {findings.components(result.k)}, the data"
    lost = error_by_k(result.model)[result.k]
    if result.model.complete and result.k == result.components:
        return f"{start} come back exactly."
    scales = listing([*{scale.name: None for scale in result.data.scales.values() if scale.name}])
    where = f", on the {scales} scale" if scales else ""
    return f"{start} lose {percent(lost)} of their variation{where}."


def _title(result: Result, variable: int) -> str:
    """Errors are in a variable's own units, unless its scale has a name."""
    scale = result.data.scales.get(result.variables[variable])
    return (
        result.variable_title(variable)
        if scale and scale.name
        else result.short_names([variable])[0]
    )


def _details(result: Result) -> list[str]:
    details = _about_numbers(result) if result.data.numbers else []
    if not result.data.categories or (result.model.complete and result.k == result.components):
        return details
    right, commonest = recovered(result)
    for at in dict.fromkeys([np.argmax(right - commonest), np.argmin(right - commonest)]):
        details.append(
            f"{shorten(column_names(result, np.array([result.data.numbers + at]))[0])} comes back "
            f"right in {percent(right[at])} of the rows; guessing its commonest category gives "
            f"{percent(commonest[at])}."
        )
    return details


def _about_numbers(result: Result) -> list[str]:
    errors, numbers = variable_errors(result), result.data.numbers
    worst, heaviest = int(errors.lost[:numbers].argmax()), int(errors.part[:numbers].argmax())
    if errors.lost[worst] < 1e-12:
        return []
    scale = result.data.scales.get(result.variables[worst])
    miss = scale.miss(errors.rmse[worst]) if scale else amount(errors.rmse[worst])
    how = f"is typically off by {miss}"
    if any(each.variable == worst for each in result.fitted.extremes.cells):
        how = "has a value far from its others"
    elif share_past_rmse(result, worst) < _TYPICAL:
        how = "most of that in a few rows"
    details = [
        f"{'Of the numbers, ' if result.data.categories else ''}"
        f"{shorten(_title(result, worst))} suffers most: it loses "
        f"{percent(errors.lost[worst])}, and {how}."
    ]
    if heaviest != worst and result.scaling != "standard":
        details.append(
            f"{shorten(_title(result, heaviest))} varies more, so adds most to the total."
        )
    if abs(errors.part.sum() - error_by_k(result.model)[result.k]) > _NOTICEABLE:
        lost = percent(min(1, errors.part.sum()))
        details.append(f"That is of the measured cells, which lose {lost} in all.")
    return details


def one_row(result: Result) -> Section:
    points = np.array([result.point])
    name, source = shorten(result.row_names(points)[0]), findings.components(result.k)
    row = rebuild(result, points)
    filled = result.data.filled
    estimated = np.zeros(len(result.variables), bool) if filled is None else filled[points[0]]
    details, listings = _categories_of_row(result, row)
    if (numbers := result.data.numbers) < 2:
        details += [
            f"{shorten(result.short_names([0])[0])} is {amount(row.original[0, 0])}"
            f"{', by estimate,' if estimated[0] else ''} and comes back as "
            f"{amount(row.rebuilt[0, 0])}."
        ] * numbers
        return Section(f"{name}, before and after.", details, listings=listings)
    if picture := pictures(result, points[0]):
        shades = np.nanmin(picture.original), np.nanmax(picture.original)
        figure = images.pictures(
            ["Original", "Rebuilt"], [picture.original, picture.rebuilt], shades
        )
        caption = f"{name} as a picture, and rebuilt from {source}."
    else:
        figure, scale = _profile(result, points, row, estimated)
        caption = f"{name}, and the same row rebuilt from {source}. {scale}".strip()
    columns = {"Original": np.where(estimated, np.nan, row.original[0])}
    if estimated.any():
        columns["Estimated"] = np.where(estimated, row.original[0], np.nan)
    columns["Rebuilt"] = row.rebuilt[0]
    table = np.column_stack([*columns.values()])
    return Section(
        f"{name}, before and after.",
        details,
        charts=[Chart("row-profile", "One row, original and rebuilt", figure, caption)],
        listings=[
            Listing(
                "This row's values", lambda: frames.by_variable(result, table, [*columns])[:numbers]
            ),
            *listings,
        ],
    )


def _categories_of_row(result: Result, row: Rebuilt) -> tuple[list[str], list[Listing]]:
    if not result.data.categories:
        return [], []
    cells, changed = {}, []
    for each, (guess,) in zip(result.data.categories, likeliest(result, row.rebuilt), strict=True):
        own, back = each.codes[result.point], each.names[guess]
        cells[result.table.title(each.column)] = each.names[own] if own >= 0 else "", back
        if own != guess:
            was = f"instead of {quote(each.names[own])}" if own >= 0 else "in place of a gap"
            name = shorten(result.table.short(each.column))
            changed.append(f"{name} comes back as {quote(back)}, {was}.")
    if len(changed) > _MOST_NAMED:
        changed[_MOST_NAMED:] = [f"{len(changed)} of its {len(cells)} categories change in all."]
    frame = pd.DataFrame(
        [*cells.values()], pd.Index(cells, name="Variable"), ["Original", "Rebuilt"]
    )
    told = changed or ["Its categories come back as they were."]
    return told, [Listing("This row's categories", lambda: frame)]


def _profile(result: Result, points: Indices, row: Rebuilt, estimated: Mask) -> tuple[Figure, str]:
    shown = spread_out(result.data.numbers, _MOST_IN_PROFILE)
    drawn, title, remarks = row, f"Value, in {result.data.units}", []
    if in_mixed_units(result):  # or the largest numbers would flatten all others
        drawn, title = in_deviations(result, points), "Standard deviations from the mean"
        remarks.append(
            "The variables differ in size, so they share a scale here; hover for "
            f"{result.data.units}."
        )
    if len(shown) < result.data.numbers:
        remarks.append(f"A sample of {len(shown):,} variables is drawn.")
    before, gaps = drawn.original[0, shown], estimated[shown]
    lines = [
        charts.line(
            "Original",
            None,
            np.where(gaps, np.nan, before),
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
    if gaps.any():
        rings = {
            "mode": "markers",
            "marker": {"symbol": "circle-open", "color": theme.GREY, "size": 9},
        }
        estimates = np.where(gaps, before, np.nan)
        lines.append(
            charts.line("Estimated", None, estimates, theme.GREY, customdata=row.original[0, shown])
            | rings
        )
    names, positions = result.short_names(shown), positions_in_spectrum(result)
    figure = charts.profile(
        names,
        None if positions is None else positions[shown],
        lines,
        title,
        result.data.kind == "spectra",
    )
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
    losses = shown_by(result, variable_errors(result).lost)
    worst = largest(losses, _MOST_BARS)
    by_variable = charts.ranked_bars(
        _titles(result, worst),
        [charts.bar("Lost", losses[worst])],
        "Share of its variation lost",
        tickformat=".0%",
        hoverformat=".2%",
        range=[0, max(0.05, 1.05 * losses.max())],
    )
    which = "each variable" if len(worst) == len(losses) else f"the {len(worst)} worst variables"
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
        listings=[Listing("Error of every variable", lambda: _error_frame(result))],
    )


def _titles(result: Result, columns: Indices) -> list[str]:
    named = zip(columns.tolist(), column_names(result, columns), strict=True)
    return [_title(result, at) if at < result.data.numbers else name for at, name in named]


def _error_frame(result: Result) -> pd.DataFrame:
    found, data = variable_errors(result), result.data
    columns = {"Typical error (RMSE)": found.rmse}
    if data.categories:  # whose weighted scale means nothing to the user
        columns = {"Typical error (RMSE)": found.original_rmse} if data.numbers else {}
    elif data.scales:
        columns[f"RMSE in {data.units}"] = found.original_rmse
    frame = pd.DataFrame({"Share lost": shown_by(result, found.lost)})
    frame = frame.join(pd.DataFrame(columns)[: data.numbers])
    if data.categories:
        frame.loc[data.numbers :, "Share right"] = recovered(result)[0]
    return frame.set_axis(pd.Index(_titles(result, np.arange(len(frame))), name="Variable"))


def _error_sheets(result: Result) -> list[Worksheet]:
    rows = len(result.variables)
    return [Worksheet("Error by variable", rows, 4, lambda: _error_frame(result), SHARES)]


OVERLAY = Topic("Reconstruction", overlay)
ERRORS = Topic(
    "Reconstruction error",
    lambda result, _: errors(result),
    page="reconstruction",
    sheets=_error_sheets,
)
