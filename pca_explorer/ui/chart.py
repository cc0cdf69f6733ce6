"""The one function that shows a figure."""

from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import numpy as np
import streamlit as st

from pca_explorer.analysis.cloud import VECTOR_POINTS, Focus
from pca_explorer.arrays import Floats
from pca_explorer.exports.figures import page, script
from pca_explorer.figures import theme
from pca_explorer.topics.section import Chart
from pca_explorer.ui.workspace import as_html, workspace


def asset(path: str) -> str:
    return (files("pca_explorer") / path).read_text(encoding="utf-8")


_PLOTLY_VERSION = version("plotly")
_SOURCES = {
    "html": asset("ui/chart.html"),
    "css": asset("ui/chart.css"),
    "js": script() + asset("ui/chart_saving.js") + asset("ui/chart.js"),
}


def show_chart(
    chart: Chart,
    rebuild: Callable[[Focus], Chart] | None = None,
    on_click: Callable[[int], None] | None = None,
    on_lasso: Callable[[Floats, list[int]], None] | None = None,
    on_period: Callable[[tuple[float, float]], None] | None = None,
    preview: bool = False,
) -> None:
    """Draw a chart with its title, tools and caption.

    `rebuild` makes it again with more points, for saving a thinned plot with every row.
    `on_click` gets a point's table row, and `on_lasso` the (corners, 2) of the outline and the
    codes of the groups that are hidden. `on_period` gets the ends of a drag along the x axis.
    A `preview` shows the saved picture in place of the plot, with a caption to copy.
    """
    space, key = workspace(), f"chart {chart.key}"
    style, layout = space.result.project.style, chart.figure["layout"]

    def encoded(drawn: Chart) -> str:
        return theme.to_json(theme.styled(drawn.figure, style, style.titles.get(chart.key, "")))

    def receive() -> None:
        match event := st.session_state[key].get("event"):
            case {"kind": "click", "row": int(row)} if on_click:
                on_click(row)
            case {"kind": "lasso"} if on_lasso:
                on_lasso(np.column_stack([event["x"], event["y"]]), event["hidden"])
            case {"kind": "period", "ends": [low, high]} if on_period:
                on_period((min(low, high), max(low, high)))
            case {"kind": "zoom", "space": str(name), "window": window}:
                space.zoom(name, window and (tuple(window[0]), tuple(window[1])))
            case {"kind": "save"}:
                st.session_state[f"saving {key}"] = True

    tools = []
    if layout["dragmode"] == "zoom":
        tools = ["lasso"] * bool(on_lasso) + ["select"] * bool(on_period) + ["zoom", "pan"]
    meta = layout.get("meta", {})
    thinned = bool(rebuild) and meta.get("thinned", False)
    saved, fuller = chart, thinned and style.every_row
    if (st.session_state.pop(f"saving {key}", False) or preview) and fuller and rebuild:
        saved = rebuild(replace(space.page.focus, most_points=VECTOR_POINTS))
    hint = " Zoom in for more rows." if thinned and tools else ""
    caption = (chart.brief or chart.caption) + hint
    if preview:
        caption = f"{style.titles.get(chart.key, chart.title)}. {saved.caption}"
    data: dict[str, Any] = {
        "figure": encoded(chart),
        "title": chart.title,
        "caption": as_html(caption),
        "more": chart.caption if chart.brief and not preview else "",
        "height": layout["height"],
        "tools": tools,
        "click": bool(on_click),
        "fuller": fuller,
        "window": space.page.focus.windows.get(meta["space"]) if thinned else None,
        "revision": space.fits_seen,
        "whole": None if saved is chart else encoded(saved),
        "preview": preview,
        "page": page(chart, style),
        "ink": theme.INK,
        "paper": theme.PAPER,
        "version": _PLOTLY_VERSION,
    }
    component = st.components.v2.component("pca_chart", isolate_styles=False, **_SOURCES)
    component(key=key, data=data, on_event_change=receive)
