"""Every scatter of rows, small or large, in two or three dimensions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from pca_core.outlines import Outline
from pca_explorer.analysis.cloud import Cloud
from pca_explorer.arrays import Floats, Indices, largest
from pca_explorer.choices import Style
from pca_explorer.figures import marks, theme
from pca_explorer.figures.images import density_images
from pca_explorer.figures.theme import Figure, Trace, plain
from pca_explorer.notice import count

_MOST_LABELS = 150
_MOST_NAMED_SELECTED = 12


def scatter(
    cloud: Cloud,
    style: Style,
    extras: Sequence[Trace] = (),
    units: Floats | None = None,
    labelled: bool = False,
    height: int = 470,
) -> Figure:
    """The rows with `extras` over them, all in view.

    `units` is what must look equally long along each axis. None lets the axes fill the space.
    """
    traces = [*_points(cloud, style), *_shape_legend(cloud), *extras, *_selected(cloud, style)]
    if labelled:
        traces.append(_row_labels(cloud))
    ranges = _ranges(cloud.bounds, extras)
    layout: dict[str, Any] = {
        "meta": {"space": cloud.space, "thinned": cloud.thinned and len(ranges) == 2},
    }
    if len(ranges) == 3:
        return theme.figure(traces, height + 60, **layout, **_scene(cloud.titles, ranges, units))
    axes = {
        f"{letter}axis": theme.axis(title, range=its_range, visible=bool(title))
        for letter, title, its_range in zip("xy", cloud.titles, ranges, strict=True)
    }
    if units is not None:
        axes["yaxis"] |= {"scaleanchor": "x", "scaleratio": units[0] / units[1]}
    if cloud.density is not None:
        layout["images"] = density_images(cloud.density, _colours(cloud, style), cloud.value_range)
    return theme.figure(traces, height, **layout, **axes, dragmode="zoom")


def outline_traces(cloud: Cloud, outlines: Mapping[int, Outline], style: Style) -> list[Trace]:
    colours = _colours(cloud, style)
    return [
        marks.trace(
            outline.points,
            mode="lines",
            line={"color": colours[code], "width": 1.5},
            fill="toself",
            fillcolor="rgba({},{},{},0.08)".format(*bytes.fromhex(colours[code][1:])),
            legendgroup=str(code),
            hoverinfo="skip",
            name="outline",
        )
        for code, outline in outlines.items()
    ]


def new_points(
    places: Floats, names: Sequence[str], estimates: Indices, style: Style, new: bool = True
) -> Trace:
    """Rows that took no part in the fit: new ones, or else those outside the reference period."""
    flat, what = places.shape[1] == 2, "new" if new else "outside the period"
    size = style.point_size * (1.4 if flat else 0.7) * (0.55 if len(places) > 200 else 1)
    shape = "star" if new else "cross"
    symbols = np.where(estimates > 0, *((f"{shape}-open", shape) if flat else ("cross", "x")))
    return marks.trace(
        places,
        mode="markers",
        marker={"symbol": symbols, "color": theme.INK if new else theme.GREY, "size": size},
        name="new rows" if new else what,
        showlegend=True,
        text=_with_estimates(np.array(theme.plains(names, 60), object) + f" ({what})", estimates),
        hovertemplate="%{text}<extra></extra>",
    )


def _colours(cloud: Cloud, style: Style) -> list[str]:
    if cloud.colours is None:
        return [theme.colour_of("", 0, style)]
    groups = zip(cloud.colours.names, cloud.colours.slots, strict=True)
    return [theme.colour_of(name, slot, style) for name, slot in groups]


def _symbol(cloud: Cloud, slot: int | None) -> str:
    symbols = theme.SYMBOLS if len(cloud.titles) == 2 else theme.SYMBOLS_3D
    return "circle" if slot is None else symbols[slot % len(symbols)]


def _hollow(cloud: Cloud, symbol: str) -> str:
    """The look of a row with estimates. In 3D there are too few shapes for a hollow twin each."""
    return f"{symbol}-open" if len(cloud.titles) == 2 else "x"


def _size(cloud: Cloud, style: Style) -> float:
    crowded = 0.6 if cloud.density or len(cloud.points) > 1500 else 1.0
    return style.point_size * crowded * (1.0 if len(cloud.titles) == 2 else 0.6)


def _points(cloud: Cloud, style: Style) -> Iterator[Trace]:
    groups, shapes, estimated = cloud.colours, cloud.shapes, cloud.estimates > 0
    hover, listed = _hover(cloud), set[int]()
    place = ", ".join(f"%{{{letter}:.4~g}}" for letter in "xyz"[: len(cloud.titles)])
    for (code, colour), hollow in product(enumerate(_colours(cloud, style)), (False, True)):
        members = np.flatnonzero((groups.codes == code if groups else True) & (estimated == hollow))
        if not len(members) and (hollow or estimated.any()):
            continue
        slots = [groups.slots[code] if groups else 0]
        if shapes:
            slots = [shapes.slots[each] for each in shapes.codes[members]]
        symbols = [_symbol(cloud, slot) for slot in slots]
        if hollow:
            symbols = [_hollow(cloud, symbol) for symbol in symbols]
        marker: dict[str, Any] = {"color": colour, "size": _size(cloud, style), "opacity": 0.85}
        marker["symbol"] = symbols if shapes else symbols[0]
        if not shapes and "triangle" in symbols[0]:
            marker["size"] *= 1.3  # or they look half as large as the other shapes
        if hollow and len(cloud.titles) == 3:
            marker["size"] *= 0.5  # and these twice as large
        if cloud.values is not None:
            marker |= colour_scale(cloud, cloud.values[members]) | {"showscale": not listed}
        name = plain(groups.names[code], 28) if groups else "rows"
        yield marks.trace(
            cloud.coordinates[members],
            mode="markers",
            marker=marker,
            name=name,
            legendgroup=str(code),
            showlegend=bool(groups) and not shapes and code not in listed,
            customdata=cloud.rows[members],
            text=hover[members],
            hovertemplate=f"%{{text}}<br>{place}<extra></extra>",
        )
        if groups and shapes and code not in listed:  # the points' shapes say something else
            yield _key(cloud, name, colour, "circle") | {"legendgroup": str(code)}
        listed.add(code)


def _hover(cloud: Cloud) -> np.ndarray:
    hover = np.array(theme.plains(cloud.names, 60), object)
    if cloud.colour:
        hover += f"<br>{plain(cloud.colour)}: " + np.array(theme.plains(cloud.colour_cells), object)
    return _with_estimates(hover, cloud.estimates)


def _with_estimates(hover: np.ndarray, estimates: Indices) -> np.ndarray:
    for index in np.flatnonzero(estimates).tolist():
        hover[index] += f"<br>{count(int(estimates[index]), 'value')} estimated"
    return hover


def colour_scale(cloud: Cloud, values: Floats) -> dict[str, Any]:
    bar = {"title": {"text": plain(cloud.colour, 28), "side": "right"}, "thickness": 10}
    if names := cloud.value_names:
        bar |= {"tickvals": [*names], "ticktext": [*names.values()]}
    return {
        "color": np.where(np.isnan(values), theme.GREY, values.astype(object)),
        "colorscale": theme.colourscale(theme.SEQUENTIAL),
        "cmin": cloud.value_range[0],
        "cmax": cloud.value_range[1],
        "colorbar": {**bar, "outlinewidth": 0, "len": 0.8, "exponentformat": "e"},
    }


def _key(cloud: Cloud, name: str, colour: str, symbol: str) -> Trace:
    nowhere = np.full((1, len(cloud.titles)), np.nan)
    marker = {"color": colour, "symbol": symbol}
    return marks.trace(nowhere, mode="markers", marker=marker, name=name, showlegend=True)


def _shape_legend(cloud: Cloud) -> Iterator[Trace]:
    if cloud.shapes:
        for name, slot in zip(cloud.shapes.names, cloud.shapes.slots, strict=True):
            yield _key(cloud, plain(name, 28), theme.GREY, _symbol(cloud, slot))


def _selected(cloud: Cloud, style: Style) -> Iterator[Trace]:
    if len(cloud.selected):
        places = cloud.coordinates[cloud.selected]
        ring = {"symbol": "circle-open", "color": theme.INK, "size": _size(cloud, style) + 6}
        yield marks.trace(places, mode="markers", marker=ring, hoverinfo="skip", name="selected")
        if len(places) <= _MOST_NAMED_SELECTED:
            yield marks.labels(places, [cloud.names[index] for index in cloud.selected])


def _row_labels(cloud: Cloud) -> Trace:
    """The outer rows first: they have room, and are the ones that people ask about."""
    spans = np.ptp(cloud.bounds, axis=1)
    offsets = (cloud.coordinates - np.median(cloud.coordinates, axis=0)) / np.where(spans, spans, 1)
    outer = largest((offsets**2).sum(axis=1), _MOST_LABELS)
    if len(spans) == 3:
        outer = outer[marks.well_apart(offsets[outer])[:8]]
    if len(cloud.selected) <= _MOST_NAMED_SELECTED:
        outer = outer[~np.isin(outer, cloud.selected)]
    names = marks.labels(cloud.coordinates[outer], [cloud.names[index] for index in outer])
    return names | {"opacity": 0.75}  # quieter than the arrows' labels


def _ranges(bounds: Floats, extras: Sequence[Trace]) -> Floats:
    ranges = []
    for letter, ends in zip("xyz", bounds, strict=False):
        reach = np.concatenate([ends, *(extra[letter] for extra in extras)])
        low, high = np.nanmin(reach), np.nanmax(reach)
        if letter == "x" and len(bounds) == 2:  # names need room beside their places
            for places in (extra["x"] for extra in extras if extra.get("meta") == theme.LABELS):
                room = 0.16 * (high - low)
                low, high = np.min(places - room, initial=low), np.max(places + room, initial=high)
        margin = 0.07 * (high - low) or 1.0
        ranges.append([low - margin, high + margin])
    return np.array(ranges)


def _scene(titles: Sequence[str], ranges: Floats, units: Floats | None) -> dict[str, Any]:
    sides = np.ones(3)
    if units is not None:
        # Equal scales, in a box no flatter than a third so that its axes stay readable.
        spans = np.ptp(ranges, axis=1) / units
        sides = np.maximum(spans / spans.max(), 1 / 3)
        halves = sides * spans.max() * units / 2
        ranges = ranges.mean(axis=1, keepdims=True) + np.outer(halves, [-1, 1])
    scene = {
        f"{letter}axis": {"title": {"text": theme.plain_3d(title)}, "range": its_range, "nticks": 5}
        | {"gridcolor": theme.GRID_3D, "zerolinecolor": theme.GRID_3D, "showspikes": False}
        for letter, title, its_range in zip("xyz", titles, ranges, strict=True)
    }
    box = {"aspectmode": "manual", "aspectratio": dict(zip("xyz", 1.4 * sides, strict=True))}
    camera = {"eye": {"x": 1.1, "y": -2.1, "z": 1.1}, "center": {"x": 0, "y": 0, "z": -0.25}}
    return {"scene": {**scene, **box, "camera": camera}, "dragmode": "turntable"}
