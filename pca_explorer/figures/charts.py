"""Bars, lines and heatmaps: the figures that show components or variables rather than rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.figures import marks, theme
from pca_explorer.figures.theme import Figure, Trace, axis, named_axis, plain, plains

_ROW_HEIGHT = 22


def whole_axis(title: str, last: float, **more: Any) -> dict[str, Any]:
    """An axis of counts, with no tick between two of them."""
    ticks = {"dtick": 1} if last <= 12 else {}
    return axis(title, showgrid=False, zeroline=False, **ticks, **more)


def line(name: str, x: Any, y: Floats, colour: str, dash: str = "solid", **more: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines+markers" if len(y) <= 40 else "lines",
        "name": plain(name),
        "x": x,
        "y": y,
        "line": {"color": colour, "dash": dash, "width": 2},
        "hovertemplate": f"{plain(name)}: %{{y}}<extra>%{{x}}</extra>",
        **more,
    }


def marked(x: float, y: float, text: str) -> list[Trace]:
    """A ring and a label on one point of a line."""
    place = np.array([[x, y]], float)
    ring = {"symbol": "circle-open", "size": 16, "color": theme.INK, "line": {"width": 2}}
    return [
        marks.trace(place, mode="markers", marker=ring, hoverinfo="skip"),
        marks.labels(place, [f"   {text}"], away=np.ones((1, 2))),
    ]


def whiskers(values: Floats, low: Floats, high: Floats) -> dict[str, Any]:
    return {
        "array": high - values,
        "arrayminus": values - low,
        "color": theme.INK,
        "thickness": 1.2,
    }


def variance_bars(shares: Floats, k: int, height: int = 400) -> Figure:
    numbers = np.arange(1, len(shares) + 1)

    def bars(name: str, part: slice, colour: str) -> Trace:
        return {
            "type": "bar",
            "name": name,
            "x": numbers[part],
            "y": shares[part],
            "marker": {"color": colour},
            "hovertemplate": "PC%{x}: %{y:.2%}<extra></extra>",
        }

    traces = [
        bars("Kept", slice(k), theme.ACCENT),
        bars("Dropped", slice(k, None), theme.FAINT),
        line("Cumulative", numbers, np.cumsum(shares), theme.CONTRAST),
    ]
    return theme.figure(
        traces,
        height,
        barmode="overlay",
        xaxis=whole_axis("Component", len(shares), range=[0.4, len(shares) + 0.6]),
        yaxis=axis("Share of the variation", tickformat=".0%", hoverformat=".2%", range=[0, 1.04]),
    )


def curves(traces: Sequence[Trace], x_title: str, y_title: str, **y_axis: Any) -> Figure:
    """Lines against a count, such as k."""
    last = max(np.max(each["x"]) for each in traces)
    y_axis = {"rangemode": "tozero", "hoverformat": ".4~g"} | y_axis
    return theme.figure(traces, 380, xaxis=whole_axis(x_title, last), yaxis=axis(y_title, **y_axis))


def bar(name: str, values: Floats, colour: str | list[str] = theme.ACCENT, **more: Any) -> Trace:
    return {"type": "bar", "name": plain(name), "x": values, "marker": {"color": colour}, **more}


def signed(values: Floats) -> list[str]:
    return [theme.DIVERGING[-1] if value >= 0 else theme.DIVERGING[0] for value in values]


def ranked_bars(names: Sequence[str], bars: Sequence[Trace], title: str, **x_axis: Any) -> Figure:
    """Horizontal bars, in the order given."""
    shared = {
        "orientation": "h",
        "y": np.arange(len(names)),
        "hovertext": plains(names, 80),
        "hovertemplate": "%{hovertext}: %{x}<extra></extra>",
    }
    x_axis.setdefault("hoverformat", ".4~g")
    return theme.figure(
        [each | shared for each in bars],
        max(240, 110 + (_ROW_HEIGHT + 6 * (len(bars) - 1)) * len(names)),
        showlegend=len(bars) > 1,
        xaxis=axis(title, **x_axis),
        yaxis=named_axis(names, autorange="reversed"),
    )


def profile(
    names: Sequence[str],
    positions: Floats | None,
    lines: Sequence[Trace],
    title: str,
    spectrum: bool = False,
) -> Figure:
    """Lines across the variables: by position for a spectrum, else by name."""
    shared = {
        "x": np.arange(len(names)) if positions is None else positions,
        "hovertext": plains(names, 80),
        "hovertemplate": "%{hovertext}: %{customdata:.5~g}<extra></extra>",
    }
    x_axis = axis("Wavelength" if spectrum else "Variable", zeroline=False)
    if positions is None:  # Plotly hides a name that reaches past the edge
        x_axis = named_axis(names, range=[-0.5, len(names) - 0.5], ticklabeloverflow="allow")
    return theme.figure(
        [{"customdata": each["y"]} | each | shared for each in lines],
        xaxis=x_axis,
        yaxis=axis(title),
        dragmode="zoom",
    )


def heatmap(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str,
    reach: float | None = None,
    from_zero: bool = False,
    digits: str = ".2f",
) -> Figure:
    """Colours run to ±`reach`, or from zero to it. Small maps also print their numbers."""
    reach = reach or float(np.abs(values).max()) or 1.0
    cells: Trace = {
        "type": "heatmap",
        "z": values,
        "zmin": 0 if from_zero else -reach,
        "zmax": reach,
        "hoverongaps": False,
        "colorscale": theme.colourscale(theme.DIVERGING[1:] if from_zero else theme.DIVERGING),
        "colorbar": {"title": {"text": title, "side": "right"}, "thickness": 10, "outlinewidth": 0},
        "hovertext": [[f"{row}, {column}" for column in plains(columns)] for row in plains(rows)],
        "hovertemplate": f"%{{hovertext}}: %{{z:{digits}}}<extra></extra>",
    }
    if digits.endswith("%"):
        cells["colorbar"] |= {"tickformat": ".0%"}
    if len(columns) <= 10:
        cells |= {"texttemplate": f"%{{z:{digits}}}", "textfont": {"color": theme.INK}}
        cells |= {"xgap": 1, "ygap": 1}
    return theme.figure(
        [cells],
        max(240, (100 if len(columns) <= 5 else 190) + _ROW_HEIGHT * len(rows)),
        xaxis=named_axis(columns),
        yaxis=named_axis(rows, autorange="reversed"),
    )


def circle(arrows: Sequence[Trace], titles: Sequence[str]) -> Figure:
    turn = np.linspace(0, 2 * np.pi, 121)
    rim = np.column_stack([np.cos(turn), np.sin(turn)])
    return theme.figure(
        [marks.trace(rim, mode="lines", line={"color": theme.FAINT}, hoverinfo="skip"), *arrows],
        520,
        xaxis=axis(titles[0], range=[-1.15, 1.15], dtick=0.5),
        yaxis=axis(titles[1], range=[-1.15, 1.15], dtick=0.5, scaleanchor="x"),
        dragmode="zoom",
    )


def grid(panels: Sequence[Figure], per_row: int = 3) -> Figure:
    """Several 2D figures as one, under the first one's legend."""
    traces, layout = [], dict[str, Any](images=[])
    for number, panel in enumerate(panels, start=1):
        x, y = (f"{letter}{number if number > 1 else ''}" for letter in "xy")
        for each in panel["data"]:
            traces.append(each | {"xaxis": x, "yaxis": y})
            if number > 1:
                traces[-1]["showlegend"] = False
                traces[-1]["marker"] = {**each.get("marker", {}), "showscale": False}
        layout["images"] += [
            each | {"xref": x, "yref": y} for each in panel["layout"].get("images", [])
        ]
        layout[f"xaxis{x[1:]}"] = panel["layout"]["xaxis"]
        layout[f"yaxis{y[1:]}"] = panel["layout"]["yaxis"] | {"scaleanchor": x}
    shared = ("meta", "legend", "legend2")
    layout |= {name: each for name, each in panels[0]["layout"].items() if name in shared}
    rows = -(-len(panels) // per_row)
    shape = {"rows": rows, "columns": min(per_row, len(panels)), "pattern": "independent"}
    return theme.figure(
        traces, 60 + 300 * rows, grid={**shape, "xgap": 0.28, "ygap": 0.26}, **layout
    )
