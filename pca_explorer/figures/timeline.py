"""Panels above each other, on one axis of time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.figures import theme
from pca_explorer.figures.theme import Figure, Trace

ALARM = "rgba(217,95,2,0.16)"
PICKED = "rgba(128,134,146,0.25)"


def along(places: Floats | Sequence[float], dated: bool) -> Any:
    """Dates go as text: Plotly would take numbers for the browser's own time zone."""
    if not dated:
        return np.asarray(places)
    return np.datetime_as_string(np.round(places).astype(np.int64).astype("datetime64[ms]"))


def line(name: str, x: Any, y: Floats, colour: str, panel: int, **more: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "legendgroup": name,
        "showlegend": False,
        "x": x,
        "y": y,
        "yaxis": f"y{panel + 1 if panel else ''}",
        "line": {"color": colour, "width": 1.2},
        "marker": {"size": 4},
        "hovertemplate": f"%{{x}}<br>%{{y:.4~g}}<extra>{name}</extra>",
        **more,
    }


def band(ends: Any, colour: str, name: str, listed: bool) -> dict[str, Any]:
    """A shaded period across all panels."""
    box = {"x0": ends[0], "x1": ends[1], "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    looks = {"fillcolor": colour, "line": {"width": 1, "color": colour}}
    return {"type": "rect", **box, **looks, "name": name, "showlegend": listed}


def panels(
    traces: Sequence[Trace], y_axes: Sequence[dict[str, Any]], x_axis: dict[str, Any], **layout: Any
) -> Figure:
    last = len(y_axes)
    # The panels touch, because a drag cannot begin in a gap.
    for index, each in enumerate(y_axes):
        domain = [(last - index - 1) / last, (last - index) / last]
        name = f"yaxis{index + 1 if index else ''}"
        layout[name] = each | {"domain": domain, "fixedrange": True, "nticks": 5}
        layout[name]["ticklabeloverflow"] = "hide past domain"
        floor = {
            "xref": "paper",
            "yref": "paper",
            "x0": 0,
            "x1": 1,
            "y0": domain[0],
            "y1": domain[0],
        }
        layout["shapes"].append(
            {"type": "line", **floor, "line": {"color": theme.GREY, "width": 1}}
        )
    layout["xaxis"] = x_axis | {"anchor": f"y{last if last > 1 else ''}", "zeroline": False}
    figure = theme.figure(traces, 90 + 100 * last, dragmode="zoom", selectdirection="h", **layout)
    figure["layout"]["legend"]["itemsizing"] = "trace"  # or a dashed line is one thick dash
    return figure
