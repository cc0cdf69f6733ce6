"""All that the browser needs to draw any frame of the tour."""

from dataclasses import replace
from typing import Any

import numpy as np

from pca_core.tour import Tour, side_components, tour
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.cloud import SCREEN_POINTS, colour_groups, score_titles
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, spread_out
from pca_explorer.figures import theme
from pca_explorer.learn.tour import words
from pca_explorer.learn.tour.marks import marks
from pca_explorer.notice import percent, shorten

_WIDEST, _TURN, _FLATTEN, _REBUILD, _PLOT = range(2, 7)
_ARROW_DEVIATIONS = 2
_MOST_BARS = 30


def shown_variables(result: Result) -> list[int]:
    """Those of Explore's plot in the original variables, and a third for depth."""
    view = replace(result.view, shown_variables=(*result.view.shown_variables, "", "", "")[:3])
    return [*replace(result, project=replace(result.project, view=view)).shown_variables]


@cached("axes", "flips", "colour", "derived_from")
def drawn_points(result: Result) -> Indices:
    """A sample, with the rows at the ends of the plot and one of every group."""
    points = spread_out(result.rows, SCREEN_POINTS)
    if len(points) == result.rows:
        return points
    ends = [end(result.score(axis)) for axis in result.axes for end in (np.argmin, np.argmax)]
    if groups := colour_groups(result):
        absent = {*range(len(groups.names))} - {*groups.codes[points].tolist()}
        ends += [np.argmax(groups.codes == code) for code in absent]
    return np.union1d(points, ends)


@cached("k", "axes", "flips", long=True)
def _geometry(result: Result, shown: list[int], points: Indices) -> tuple[Tour, Floats]:
    path = tour(result.model, result.solution, result.k, shown, [*result.axes])
    values = result.data.values
    return path, path.coordinates(
        result.model, values[points] if len(points) < result.rows else values
    )


def scene(result: Result) -> dict[str, Any]:
    shown, points, model = shown_variables(result), drawn_points(result), result.model
    path, coordinates = _geometry(result, shown, points)
    return {
        "rows": np.ascontiguousarray(coordinates).ravel(),
        "names": [shorten(name) for name in result.row_names(points)],
        "threaded": spread_out(len(points), words.MOST_THREADS),
        "poses": path.poses,
        "kept": path.kept,
        "k": result.k,
        "variables": [
            {"name": shorten(result.variable_title(index), 28), "gain": gain}
            | {"mean": model.mean[index], "scale": model.scale[index]}
            | {"spread": np.sqrt(model.variances[index])}
            for index, gain in zip(shown, path.gains, strict=True)
        ],
        "arrows": _arrows(result, path.basis),
        "sheet": model.weights[:, : min(result.k, 2)].T @ path.basis,
        "titles": score_titles(result, result.axes),
        "shares": _shares(result),
        "sharing": "Variation, before rotation" if result.rotation else "Variation",
        "stops": words.stops(result, len(shown), len(points)),
        "about": words.about_points(result, len(points)),
        "contrast": theme.CONTRAST,
    } | marks(result, points)


def _arrows(result: Result, basis: Floats) -> list[dict[str, Any]]:
    """Each with the stops at which it is seen."""
    found: dict[str, dict[str, Any]] = {}
    for of, components, stops in (
        (result.unrotated, [0], [_WIDEST]),
        (result, result.axes, [_TURN, _PLOT]),
        (result.unrotated, side_components(result.model, result.k), [_FLATTEN, _REBUILD]),
    ):
        for index in components:
            name = shorten(of.component_name(index), 28)
            tip = _ARROW_DEVIATIONS * of.solution.loadings_on([index])[:, 0] @ basis
            found.setdefault(name, {"name": name, "tip": tip, "stops": []})["stops"] += stops
    return [*found.values()]


def _shares(result: Result) -> list[dict[str, Any]]:
    """The parts of one bar, with the stops at which each is lit. The many small ones are joined."""
    shares, k, kept = result.model.shares[:_MOST_BARS], result.k, [_FLATTEN, _REBUILD, _PLOT]
    turned = range(k) if result.rotation else result.axes
    parts = [
        (
            f"PC{index + 1} {percent(share)}",
            share,
            [_WIDEST] * (index == 0) + [_TURN] * (index in turned) + kept * (index < k),
        )
        for index, share in enumerate(shares)
    ]
    parts.append(("", result.kept_share - shares[:k].sum(), kept))
    parts.append(("", 1 - sum(share for _, share, _ in parts), []))
    return [{"name": n, "share": share, "stops": lit} for n, share, lit in parts if share > 1e-9]
