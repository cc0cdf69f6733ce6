"""Points that are not rows of the user's table, and the marks that the lessons add to plots."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_explorer.arrays import Floats, Indices
from pca_explorer.choices import Style
from pca_explorer.figures import charts, marks, theme
from pca_explorer.figures.theme import Figure, Trace, axis

_CAMERA = {"eye": {"x": 1.3, "y": -1.9, "z": 1.1}, "center": {"x": 0, "y": 0, "z": -0.2}}


def dots(places: Floats, name: str, colour: str, symbol: str = "circle", size: float = 7) -> Trace:
    marker = {"color": colour, "symbol": symbol, "size": size}
    return marks.trace(
        places, mode="markers", marker=marker, name=name, showlegend=True, hoverinfo="name"
    )


def mean(place: Floats) -> Trace:
    return dots(place[None], "mean", theme.INK, "cross", 13)


def with_first_component(
    points: Floats,
    centre: Floats,
    tip: Floats,
    old_tip: Floats,
    titles: Sequence[str],
    window: Floats,
) -> Figure:
    """`window` is the far corner. The axes are stretched so that it always has the same shape."""
    units = window / window[1] * [0.8, 1]
    traces = [
        dots(points, "point", theme.ACCENT, size=9),
        marks.trace(np.array([2 * centre - old_tip, old_tip]), mode="lines", hoverinfo="skip")
        | {"line": {"color": theme.GREY, "dash": "dash"}},
        marks.segments(2 * centre - tip, centre[None], theme.CONTRAST, 3),
        *marks.arrows(centre, tip[None], ["PC1"], theme.CONTRAST, 3, units),
    ]
    return theme.figure(
        traces,
        showlegend=False,
        xaxis=axis(titles[0], range=[0, window[0]], constrain="domain"),
        yaxis=axis(
            titles[1],
            range=[0, window[1]],
            scaleanchor="x",
            scaleratio=units[0],
            constrain="domain",
        ),
    )


def digit_map(
    places: Floats, labels: Indices, centres: Floats, titles: Sequence[str], style: Style
) -> Figure:
    """One, two or three coordinates. With one, each digit gets a line of its own."""
    dimensions, names = places.shape[1], [str(digit) for digit in range(len(centres))]
    axes: dict[str, Any] = {
        f"{xyz}axis": axis(each) for xyz, each in zip("xyz", titles, strict=False)
    }
    if dimensions == 1:
        places = np.column_stack([places, shaken(labels.astype(float), seed=1)])
        centres = np.column_stack([centres, np.arange(len(centres))])
        axes["yaxis"] = theme.named_axis(names, "Digit")
    elif dimensions == 2:
        axes["yaxis"] |= {"scaleanchor": "x"}
    else:
        scene = {
            name: {"title": {"text": title}, "gridcolor": theme.GRID_3D, "nticks": 5}
            for name, title in zip(axes, titles, strict=True)
        }
        axes = {
            "scene": {**scene, "aspectmode": "data", "camera": _CAMERA},
            "dragmode": "turntable",
        }
    symbols, size = (theme.SYMBOLS_3D, 3) if dimensions == 3 else (theme.SYMBOLS, 5)
    traces = [
        dots(
            places[labels == digit].round(2),
            name,
            theme.colour_of(name, digit, style),
            symbols[digit % len(symbols)],
            size,
        )
        for digit, name in enumerate(names)
    ]
    badges = [
        {"text": f"<b>{name}</b>", **dict(zip("xyz", centre, strict=False)), "showarrow": False}
        | {"bgcolor": theme.PAPER, "bordercolor": trace["marker"]["color"], "borderwidth": 3}
        | {"font": {"size": 16}, "width": 14}
        for name, centre, trace in zip(names, centres, traces, strict=True)
    ]
    axes.get("scene", axes)["annotations"] = badges
    return theme.figure(traces, 460, showlegend=False, **axes)


def shaken(whole_numbers: Floats, seed: int = 0) -> Floats:
    """Spread a little, so that equal values do not hide each other."""
    return whole_numbers + np.random.default_rng(seed).uniform(-0.35, 0.35, whole_numbers.shape)


def lowest(x: float, y: float, text: str) -> list[Trace]:
    """The foot of a curve, labelled from below, where there is room."""
    place = np.array([[x, y]], float)
    return [
        dots(place, text, theme.INK, "diamond", 9) | {"showlegend": False},
        marks.labels(place * [1, 0.96], [text], away=np.array([[0.0, -1.0]])),
    ]


def level(name: str, ks: Indices, value: float) -> Trace:
    """A dashed line across a curve, at the value to beat."""
    flat = charts.line(name, ks[[0, -1]], np.full(2, value), theme.CONTRAST, "dash")
    return flat if len(ks) == 1 else flat | {"mode": "lines"}
