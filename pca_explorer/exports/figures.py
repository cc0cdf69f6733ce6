"""What a figure needs once it leaves the page: its size and finishing, and the code to draw it."""

from importlib.resources import files
from typing import Any

from pca_explorer.choices import Style
from pca_explorer.topics.section import Chart

AXES = ("xaxis", "yaxis", "zaxis")


def page(chart: Chart, style: Style) -> dict[str, Any]:
    """As `pcaPaper.draw` and `pcaFigures.save` take it."""
    return {
        "name": chart.key,
        "cm": (style.width_cm, style.height_cm),
        "dpi": style.dpi,
        "text": style.paper_font_size,
        "title": style.titles.get(chart.key, ""),
        "axes": {axis: style.axis_titles.get(name) for axis, name in titled_axes(chart).items()},
        "legend": style.legend,
        "grid": style.grid,
    }


def titled_axes(chart: Chart) -> dict[str, str]:
    """The name under which each axis keeps the user's title. Another component has another."""
    layout = chart.figure["layout"]
    axes = layout.get("scene", layout)
    titles = {axis: axes.get(axis, {}).get("title", {}).get("text") for axis in AXES}
    return {axis: f"{chart.key}: {title}" for axis, title in titles.items() if title}


def script() -> str:
    """Defines `pcaFigures`, for a page that has Plotly."""
    names = ("labels.js", "browser.js", "paper.js", "saving.js")
    return "".join((files("pca_explorer") / "figures" / name).read_text("utf-8") for name in names)
