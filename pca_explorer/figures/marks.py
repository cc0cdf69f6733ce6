"""Arrows, labels and joining lines, in two or three dimensions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.figures.theme import (
    FAINT,
    INK,
    LABELS,
    MARKS,
    Trace,
    plain,
    plain_3d,
    plains,
    told_apart,
)

LETTERS = 30  # of a label


def trace(coordinates: Floats, **more: Any) -> Trace:
    """A scatter trace of (points, 2 or 3) coordinates."""
    kind = "scatter" if coordinates.shape[1] == 2 else "scatter3d"
    return {
        "type": kind,
        **dict(zip("xyz", coordinates.T, strict=False)),
        "showlegend": False,
        **more,
    }


def segments(starts: Floats, ends: Floats, colour: str = FAINT, width: float = 1) -> Trace:
    """Many lines as one trace, which is far quicker than a shape each."""
    starts, ends = np.broadcast_arrays(starts, ends)
    path = np.stack([starts, ends, np.full(ends.shape, np.nan)], axis=1).reshape(-1, ends.shape[1])
    return trace(path, mode="lines", line={"color": colour, "width": width}, hoverinfo="skip")


def cut_apart(names: Sequence[str], most: int) -> list[str]:
    """Shortened, yet as different as they were."""
    short = told_apart({name for name in names if len(name) > most}, most)
    return [short.get(name, name) for name in names]


def labels(
    places: Floats,
    names: Sequence[str],
    colour: str = INK,
    away: Floats | None = None,
    most: int = LETTERS,
) -> Trace:
    """Names beside places, on the side that `away` points to. Earlier ones win a clash."""
    sides: str | list[str] = "top center"
    escaped = plain if places.shape[1] == 2 else plain_3d
    if away is not None and places.shape[1] == 2:
        sides = [_side(x, y) for x, y in away]
    return trace(
        places,
        mode="text",
        text=[escaped(each, len(each)) for each in cut_apart(names, most)],
        textposition=sides,
        textfont={"color": colour},
        hoverinfo="skip",
        meta=LABELS,
    )


def centres(places: Floats, names: Sequence[str], hover: Sequence[str], symbol: str) -> list[Trace]:
    """Labelled marks that stand out among the rows."""
    flat = places.shape[1] == 2
    marker = {"symbol": f"{symbol}-open", "size": 11, "color": INK, "line": {"width": 2}}
    named = [*range(len(places))] if flat else well_apart(places)
    text = labels(places[named], [names[index] for index in named], away=places[named])
    if flat:  # an unseen marker keeps each label clear of its mark
        text |= {"mode": "markers+text", "marker": {"size": 20, "opacity": 0}}
    return [
        trace(places, mode="markers", marker=marker if flat else marker | {"size": 7})
        | {"text": plains(hover, 90), "hoverinfo": "text", "meta": MARKS},
        text,
    ]


def _side(x: float, y: float) -> str:
    upright = "middle" if abs(y) < 0.4 * abs(x) else "top" if y > 0 else "bottom"
    return f"{upright} {'center' if abs(x) < 0.4 * abs(y) else 'right' if x > 0 else 'left'}"


def arrows(
    origin: Floats,
    tips: Floats,
    names: Sequence[str],
    colour: str = INK,
    width: float = 1.5,
    units: Floats | float = 1.0,
) -> list[Trace]:
    """Labelled arrows. `units` is what looks equally long along each axis."""
    heading = (tips - origin) / units
    if tips.shape[1] == 3:
        starts = np.concatenate([np.broadcast_to(origin, tips.shape), *[tips] * 4])
        ends = np.concatenate([tips, *(tips + barb * units for barb in _barbs(heading))])
        named = well_apart(heading)
        return [
            segments(starts, ends, colour, 2.5 * width),
            trace(
                tips,
                mode="markers",
                marker={"size": 2, "color": colour},
                text=plains(names, 80),
                hoverinfo="text",
            ),
            labels(
                origin + 1.08 * (tips - origin)[named], [names[index] for index in named], colour
            ),
        ]
    heads = {"symbol": "arrow", "angleref": "previous", "color": colour, "opacity": 1}
    shafts = segments(origin, tips, colour, width) | {
        "mode": "lines+markers",
        "marker": {**heads, "size": [0, 7 + 2 * width, 0] * len(tips), "line": {"width": 0}},
        "text": [name for name in plains(names, 80) for _ in range(3)],
        "hoverinfo": "text",
    }
    return [shafts, labels(tips, names, colour, heading)]


def quiet(arrows: Sequence[Trace]) -> list[Trace]:
    """Among rows, which come first. Italics tell a variable's name from a row's."""
    *lines, names = arrows
    font = names["textfont"] | {"style": "italic"}
    return [
        *(each | {"opacity": 0.55} for each in lines),
        names | {"textfont": font, "opacity": 0.8},
    ]


def well_apart(heading: Floats) -> list[int]:
    """Labels in 3D cannot be moved apart, so of places that crowd only the first gets one."""
    room, named = 0.45 * np.linalg.norm(heading, axis=1).max(), list[int]()
    for index, tip in enumerate(heading):
        if (np.linalg.norm(heading[named] - tip, axis=1) > room).all():
            named.append(index)
    return named


def _barbs(heading: Floats) -> list[Floats]:
    """Plotly has no arrowheads in 3D, so four short lines run back from each tip."""
    across = np.cross(heading, np.eye(3)[np.abs(heading).argmin(axis=1)])
    upward = (
        np.cross(heading, across) / np.maximum(np.linalg.norm(heading, axis=1), 1e-300)[:, None]
    )
    return [-0.12 * heading + 0.04 * side for side in (across, -across, upward, -upward)]
