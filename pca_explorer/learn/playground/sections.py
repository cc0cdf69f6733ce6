"""What the playground says, and what its board is given to draw."""

from typing import Any

import numpy as np

from pca_core import Model, Scaling
from pca_core.variables import arrows
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, spread_out
from pca_explorer.learn.paper import listed, written
from pca_explorer.learn.playground import numbers
from pca_explorer.learn.playground.numbers import Sweep
from pca_explorer.learn.points import with_first_component
from pca_explorer.learn.steps.numbers import prepared_columns
from pca_explorer.notice import percent
from pca_explorer.topics.section import Chart, Section

Drawing = dict[str, Any]

TOO_FEW = Section("PCA needs two points that differ.", ["Click on the board to add some."])
_SCALINGS: dict[Scaling, str] = {"none": "Not standardized", "standard": "Standardized"}


def from_data(result: Result) -> Floats:
    """Some rows in two variables, in the shape that the fit sees."""
    values = result.data.values[spread_out(result.rows, numbers.MOST_POINTS - 10)]
    shown = list(result.shown_variables[:2])
    return numbers.centred_on_board(prepared_columns(values, result.model, shown))


def dragging(model: Model) -> tuple[Section, Drawing]:
    eigenvalues = numbers.both_eigenvalues(model)
    section = Section(
        f"PC1 holds {percent(model.shares[0])} of the variation.",
        ["Drag a point. Click an empty spot to add one, and double-click one to remove it."],
    )
    return section, {
        "mean": model.mean.tolist(),
        "direction": model.weights[:, 0].tolist(),
        "arrows": (model.mean + arrows(model).T).tolist(),
        "bars": _bars(model, {f"PC{i + 1} eigenvalue": each for i, each in enumerate(eigenvalues)}),
        "caption": f"PC1 has the weights ({listed(model.weights[:, 0].round(4))}). The points are "
        "not standardized. Arrows are 2 standard deviations long. Each point is projected onto "
        "PC1, and the thin line is its residual." + _if_round(model),
    }


def turning(model: Model, sweep: Sweep, angle: int) -> tuple[Section, Drawing]:
    share = percent(sweep.along[angle] / model.total_variance)
    line = "This is PC1: it" if angle == sweep.best else "This line"
    section = Section(
        f"{line} keeps {share} of the variation.",
        [
            "Drag on the board to turn the line. The most variance along it means the least left "
            "over."
        ],
    )
    turns = [
        {
            "direction": [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))],
            "bars": _bars(
                model, {"Variance along the line": along, "Left in the residuals": across}
            ),
        }
        for degrees, along, across in zip(sweep.degrees, sweep.along, sweep.across, strict=True)
    ]
    return section, {
        "mean": model.mean.tolist(),
        "turns": turns,
        "angle": angle,
        "best": sweep.best,
        "caption": f"At every angle the two add up to {written(model.total_variance)}."
        + (
            _if_round(model)
            or f" The curve peaks at PC1, at {abs(sweep.degrees[sweep.best]):.1f}°."
        ),
    }


def _if_round(model: Model) -> str:
    is_round = model.shares[0] < 0.51
    return " No direction stands out here, so PC1 could lie anywhere." if is_round else ""


def _bars(model: Model, variances: dict[str, float]) -> list[tuple[str, str, float]]:
    return [
        (name, f"{variance:.4f}", round(float(variance / model.total_variance), 4))
        for name, variance in variances.items()
    ]


def units(points: Floats, unit: str) -> Section:
    measured, corner = (numbers.in_unit(each, unit) for each in (points, numbers.BOARD))
    charts, parts = [], []
    for scaling, title in _SCALINGS.items():
        model, before = numbers.fitted(measured, scaling), numbers.fitted(points, scaling)
        if model is None or before is None:
            return Section(TOO_FEW.answer, ["Choose a shape to start from."])
        tip = model.mean + arrows(model, 1.5)[:, 0]
        old_tip = numbers.in_unit(before.mean + arrows(before, 2.2)[:, 0], unit)
        titles = [f"x, in {unit}", "y, in centimetres"]
        caption = (
            f"PC1 has the weights ({listed(model.weights[:, 0].round(4))}) and holds "
            f"{percent(model.shares[0])} of the variation. The dashed line is PC1 with x "
            "in centimetres." + _if_round(model)
        )
        figure = with_first_component(measured, model.mean, tip, old_tip, titles, corner)
        charts.append(Chart(f"unit-{scaling}", title, figure, caption))
        parts.append(percent(model.weights[0, 0] ** 2))
    return Section(
        f"In {unit}, x makes up {parts[0]} of PC1. Standardized, it is {parts[1]} in any unit.",
        [
            "The points never move; only the numbers change, and the x axis is stretched to "
            "match. Unless the data are "
            "standardized, PC1 turns towards the variable with the larger numbers."
        ],
        charts=charts,
    )
