"""The colour and shape of each point, as on Explore."""

from typing import Any

import numpy as np

from pca_explorer.analysis.cloud import colour_groups, colour_values
from pca_explorer.analysis.grouping import dates_of, grouping
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices
from pca_explorer.figures import theme
from pca_explorer.notice import amount, shorten

_SHADES = 32


def marks(result: Result, points: Indices) -> dict[str, Any]:
    """The different looks, each point's place among them, and the legend."""
    colours, codes, legend = _colours(result, points)
    groups = colour_groups(result)
    shapes = grouping(result, result.shape) if result.shape else groups
    symbols = [
        theme.SYMBOLS[(slot or 0) % len(theme.SYMBOLS)]
        for slot in (shapes.slots if shapes else [0])
    ]
    if groups and shapes is groups:
        legend = [each | {"symbol": symbol} for each, symbol in zip(legend, symbols, strict=True)]
    elif shapes:
        legend.append(_heading(result, shapes.column))
        legend += [
            {"name": shorten(name, 28), "colour": theme.GREY, "symbol": symbol}
            for name, symbol in zip(shapes.names, symbols, strict=True)
        ]
    none, filled = np.zeros(len(points), int), result.data.filled
    traits = [
        codes,
        shapes.codes[points] if shapes else none,
        none if filled is None else filled[points].any(axis=1),
    ]
    looks, places = np.unique(np.column_stack(traits), axis=0, return_inverse=True)
    return {
        "looks": [{"colour": colours[c], "symbol": symbols[s], "hollow": h} for c, s, h in looks],
        "marks": places.ravel(),
        "legend": [_heading(result, result.colour), *legend] if result.colour else legend,
    }


def _heading(result: Result, column: str) -> dict[str, Any]:
    return {"name": f"{shorten(result.table.short(column), 28)}:"}


def _colours(result: Result, points: Indices) -> tuple[list[str], Indices, list[dict[str, Any]]]:
    style, column = result.project.style, result.colour
    if groups := colour_groups(result):
        colours = [
            theme.colour_of(name, slot, style)
            for name, slot in zip(groups.names, groups.slots, strict=True)
        ]
        named = zip(groups.names, colours, strict=True)
        legend = [{"name": shorten(name, 28), "colour": colour} for name, colour in named]
        return colours, groups.codes[points], legend
    if (values := colour_values(result)) is None:
        return [theme.colour_of("", 0, style)], np.zeros(len(points), np.intp), []
    dated = dates_of(result, column)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    places = np.rint((values[points] - low) / (high - low or 1.0) * (_SHADES - 1))
    keys = dated.ticks(low, high) if dated else {each: amount(each) for each in (low, high)}
    colours = [*map(_shade, np.linspace(0, 1, _SHADES)), theme.GREY]
    legend = [
        {"name": name, "colour": _shade((value - low) / (high - low or 1.0))}
        for value, name in keys.items()
        if not np.isnan(value)
    ]
    return colours, np.nan_to_num(places, nan=_SHADES).astype(np.intp), legend


def _shade(place: float) -> str:
    stops = np.array([[*bytes.fromhex(colour[1:])] for colour in theme.SEQUENTIAL])
    mixed = (round(np.interp(place, np.linspace(0, 1, len(stops)), each)) for each in stops.T)
    return f"#{bytes(mixed).hex()}"
