"""Every scatter of rows, small or large, in two or three dimensions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Literal

import numpy as np

from pca_core.outlines import Outline
from pca_explorer.analysis.cloud import Cloud
from pca_explorer.arrays import Floats, Indices, Mask, largest
from pca_explorer.choices import Style
from pca_explorer.figures import marks, theme
from pca_explorer.figures.images import density_images
from pca_explorer.figures.theme import Figure, Trace, plain
from pca_explorer.notice import count

_MOST_LABELS = 200
_FEW_SELECTED, _MOST_NAMED_SELECTED = 12, 50
_IN_THE_HEADLINE = 4  # two at each end of the first axis
_MOST_NEW_NAMED = 3
_MANY_ROWS = 500  # of which fewer are worth naming
SELECTED = "selected"  # the name of every trace that a saved figure leaves out
NAMED = "named"  # labels that show however crowded they are, as those of a few selected rows do


def scatter(
    cloud: Cloud,
    style: Style,
    extras: Sequence[Trace] = (),
    units: Floats | None = None,
    labelled: bool | Literal["extremes"] = False,
    height: int = 470,
) -> Figure:
    """The rows with `extras` over them, all in view.

    `units` is what must look equally long along each axis. None lets the axes fill the space.
    """
    ranges = _ranges(cloud.bounds, extras)
    traces = [
        *_points(cloud, style),
        *_shape_legend(cloud),
        *(each | {"name": SELECTED} for each in _selected(cloud, style, ranges, bool(labelled))),
        *extras,
    ]
    if len(cloud.named):  # in a crowd, a line alone does not say which point
        traces.append(_rings(cloud, cloud.named, _size(cloud, style) + 1, 1.2))
    everyone = np.arange(len(cloud.points))
    outer = _outermost(cloud, everyone, labelled != "extremes") if labelled else everyone[:0]
    named = np.union1d(cloud.named, outer[:_IN_THE_HEADLINE])
    if len(named):
        traces.append(_names(cloud, named) | {"name": NAMED})
    if len(outer := outer[~np.isin(outer, named)]):
        traces.append(_names(cloud, outer))
    layout: dict[str, Any] = {
        "meta": {"space": cloud.space, "thinned": cloud.thinned and len(ranges) == 2},
        **_legends(cloud),
    }
    if len(ranges) == 3:
        return theme.figure(traces, height + 60, **layout, **_scene(cloud.titles, ranges, units))
    axes = {
        f"{letter}axis": theme.axis(title, range=its_range, visible=bool(title))
        for letter, title, its_range in zip("xy", cloud.titles, ranges, strict=True)
    }
    for axis, meaning in zip(axes.values(), cloud.meanings, strict=False):
        axis["title"]["text"] += f"<br>{plain(meaning, 60)}" if meaning else ""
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
    shape = ("star" if new else "cross") if flat else ("diamond" if new else "square")
    symbols = np.where(estimates > 0, f"{shape}-open", shape)
    return marks.trace(
        places,
        mode="markers",
        marker={"symbol": symbols, "color": theme.INK if new else theme.GREY, "size": size},
        name="new rows" if new else what,
        showlegend=True,
        text=_with_estimates(np.array(theme.plains(names, 60), object) + f" ({what})", estimates),
        hovertemplate="%{text}<extra></extra>",
    )


def names_beyond(cloud: Cloud, places: Floats, names: Sequence[str]) -> list[Trace]:
    """Of the new rows that lie furthest outside the fitted ones, and so catch the eye."""
    low, high = cloud.bounds.T
    beyond = np.maximum(low - places, places - high).max(axis=1)
    far = largest(beyond, min(_MOST_NEW_NAMED, int(np.count_nonzero(beyond > 0))))
    told = [f"{name} (new)" for name in marks.cut_apart([names[i] for i in far], marks.LETTERS)]
    return [marks.labels(places[far], told, most=200) | {"name": NAMED}] if told else []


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


def _points(cloud: Cloud, style: Style, among: Mask | bool = True) -> Iterator[Trace]:
    groups, shapes, estimated = cloud.colours, cloud.shapes, cloud.estimates > 0
    hover, listed = _hover(cloud), set[int]()
    names = theme.plains(groups.names, 28) if groups else ["rows"]
    place = ", ".join(f"%{{{letter}:,.4~r}}" for letter in "xyz"[: len(cloud.titles)])
    colours = _colours(cloud, style)
    for code, hollow in product(_small_last(cloud), (False, True)):
        colour = colours[code]
        in_group = groups.codes == code if groups else True
        members = np.flatnonzero(in_group & among & (estimated == hollow))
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
        name, entry = names[code], {"legendgroup": str(code), "legendrank": code + 1}
        yield marks.trace(
            cloud.coordinates[members],
            mode="markers",
            marker=marker,
            name=name,
            **entry,
            showlegend=bool(groups) and not shapes and code not in listed,
            customdata=cloud.rows[members],
            text=hover[members],
            hovertemplate=f"%{{text}}<br>{place}<extra></extra>",
        )
        if groups and shapes and code not in listed:  # the points' shapes say something else
            yield _key(cloud, name, colour, "circle") | entry
        listed.add(code)


def _small_last(cloud: Cloud) -> list[int]:
    """The order in which to draw the colours, so that large groups do not bury small ones."""
    if not (groups := cloud.colours):
        return [0]
    sizes = np.array([np.count_nonzero(groups.codes == code) for code in range(len(groups.names))])
    return [*map(int, np.argsort(-np.minimum(sizes, sizes.max(initial=0) / 3), kind="stable"))]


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
    bar = {"title": {"text": plain(cloud.colour, 36), "side": "right"}, "thickness": 10}
    if names := cloud.value_names:
        bar |= {"tickvals": [*names], "ticktext": [*names.values()]}
    return {
        "color": np.where(np.isnan(values), theme.GREY, values.astype(object)),
        "colorscale": theme.colourscale(theme.SEQUENTIAL),
        "cmin": cloud.value_range[0],
        "cmax": cloud.value_range[1],
        "colorbar": {
            **bar,
            "outlinewidth": 0,
            "len": 0.8,
            "exponentformat": "power",
            "minexponent": 6,
        },
    }


def _key(cloud: Cloud, name: str, colour: str, symbol: str) -> Trace:
    nowhere = np.full((1, len(cloud.titles)), np.nan)
    marker = {"color": colour, "symbol": symbol}
    return marks.trace(nowhere, mode="markers", marker=marker, name=name, showlegend=True)


def _legends(cloud: Cloud) -> dict[str, Any]:
    """Each under its column's name: the colours above the plot, and then the shapes beside it."""
    above = theme.figure([])["layout"]["legend"]
    legends = (
        {"legend": above | {"title": {"text": plain(cloud.colour, 28)}}} if cloud.colours else {}
    )
    if cloud.shapes:
        beside = {"x": 1.01, "y": 0, "yanchor": "bottom", "itemsizing": "constant"}
        fixed = {"traceorder": "normal", "itemclick": False, "itemdoubleclick": False}
        name, place = ("legend2", beside) if cloud.colours else ("legend", above)
        legends[name] = place | fixed | {"title": {"text": plain(cloud.shapes.column, 28)}}
    return legends


def _shape_legend(cloud: Cloud) -> Iterator[Trace]:
    if cloud.shapes:
        legend = {"legend": "legend2" if cloud.colours else "legend"}
        for name, slot in zip(
            theme.plains(cloud.shapes.names, 28), cloud.shapes.slots, strict=True
        ):
            yield _key(cloud, name, theme.GREY, _symbol(cloud, slot)) | legend


def _selected(cloud: Cloud, style: Style, ranges: Floats, named: bool) -> Iterator[Trace]:
    """A few rows are ringed. Many stand out from a veil over the others, in their own colours."""
    chosen = cloud.selected
    if len(chosen) > _FEW_SELECTED:
        if flat := len(ranges) == 2:
            x, y = ranges + np.ptp(ranges, axis=1).max() * np.array([-20, 20])
            corners = np.column_stack([x[[0, 1, 1, 0]], y[[0, 0, 1, 1]]])
            veil = {"fill": "toself", "fillcolor": theme.PAPER, "opacity": 0.7, "hoverinfo": "skip"}
            yield marks.trace(corners, mode="none", **veil)
        for each in _points(cloud, style, np.isin(np.arange(len(cloud.points)), chosen)):
            if len(each.pop("customdata", ())):
                size = each["marker"]["size"] * (1.1 if flat else 1.8)
                each["marker"] |= {"size": size, "opacity": 1, "showscale": False}
                yield each | {"showlegend": False, "hoverinfo": "skip", "hovertemplate": None}
        if named and flat and len(chosen) <= _MOST_NAMED_SELECTED:
            yield _names(cloud, _outermost(cloud, chosen, True))
    elif len(chosen):
        yield _rings(cloud, chosen, _size(cloud, style) + 7, 2)
        yield _names(cloud, chosen) | {"textfont": {"color": theme.INK, "weight": 600}}


def _rings(cloud: Cloud, points: Indices, size: float, width: float) -> Trace:
    ring = {"symbol": "circle-open", "color": theme.INK, "size": size, "line": {"width": width}}
    return marks.trace(cloud.coordinates[points], mode="markers", marker=ring, hoverinfo="skip")


def _names(cloud: Cloud, points: Indices) -> Trace:
    """Cut so that they differ from the names in other traces too."""
    names = marks.cut_apart(cloud.names, marks.LETTERS)
    return marks.labels(cloud.coordinates[points], [names[index] for index in points], most=200)


def _outermost(cloud: Cloud, points: Indices, more: bool) -> Indices:
    """The rows at each end of each axis, which people ask about. Then others, from outside in."""
    places, (low, high) = cloud.coordinates[points], cloud.bounds.T
    in_view = ((places >= low) & (places <= high)).all(axis=1)
    points, places = points[in_view], places[in_view]
    offsets = (places - np.median(places, axis=0)) / np.where(high > low, high - low, 1)
    others = largest((offsets**2).sum(axis=1), _MOST_LABELS if more else 4)
    if len(low) == 3:
        return np.asarray(points[others[marks.well_apart(offsets[others])[:8]]])
    at_each_end = (3, 2) if cloud.total <= _MANY_ROWS else (2, 1)
    ends = [
        (rank + 2 * axis, index)
        for axis, along in enumerate(offsets.T[high > low])
        for side in (along, -along)
        for rank, index in enumerate(largest(side, at_each_end[axis]).tolist())
    ]
    order = dict.fromkeys([*(index for _, index in sorted(ends)), *others.tolist()])
    return np.asarray(points[[*order]])


def _ranges(bounds: Floats, extras: Sequence[Trace]) -> Floats:
    ranges = []
    for letter, ends in zip("xyz", bounds, strict=False):
        reach = np.concatenate([ends, *(extra[letter] for extra in extras)])
        low, high = np.nanmin(reach), np.nanmax(reach)
        if letter == "x" and len(bounds) == 2:  # names need room beside their places
            for places in (extra["x"] for extra in extras if extra.get("meta") == theme.LABELS):
                room = 0.1 * (high - low)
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
