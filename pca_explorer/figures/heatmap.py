"""The clustered heatmap: rows across, under their tree and strips of groups, and variables down."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from pca_core.trees import Tree
from pca_explorer.analysis.grouping import Grouping
from pca_explorer.analysis.heatmap import Heatmap
from pca_explorer.arrays import Floats
from pca_explorer.choices import Style
from pca_explorer.figures import marks, theme
from pca_explorer.figures.theme import Figure, Trace, plain, plains

_CELLS = "cells"  # the names on this trace's axes are fitted to the room, in the browser
_TREE, _STRIP, _GAP = 60, 20, 8  # pixels
_PATTERNS = ("", "/", ".", "x")  # for groups that have to share a colour
_BARE = {
    "showgrid": False,
    "zeroline": False,
    "automargin": True,
    "ticks": "",
    "ticklabelstandoff": 3,
}


def clustered(
    found: Heatmap,
    bands: Sequence[str],
    variables: Sequence[str],
    strips: Sequence[Grouping],
    shades: Mapping[str, Floats],
    unit: str,
    style: Style,
) -> Figure:
    across, down = np.append(0, found.sizes.cumsum()) - 0.5, np.arange(-0.5, len(variables))
    traces = [
        *_cells(found, bands, variables, unit, style, x=across, y=down),
        _branches(found.row_tree, across) | {"yaxis": "y2"},
        _branches(found.variable_tree, down, sideways=True) | {"xaxis": "x2"},
        *_strips(found, strips, across, style),
        *(_shade(means, across, len(strips)) for means in shades.values()),
    ]
    columns = [*(each.column for each in strips), *shades]
    body = min(max(14 * len(variables), 240), 600)
    tops = np.cumsum([body, _GAP, _STRIP * len(columns), _GAP, _TREE])
    tops = tops / tops[-1]
    x_axis = _BARE | {"domain": [0, 0.91], "range": across[[0, -1]]}
    tree = {"visible": False, "fixedrange": True}
    entries = max((len(each.names) for each in strips), default=0)
    legend = entries * (20 if len(strips) > 1 else 6)  # several stand in a column each
    figure = theme.figure(
        traces,
        body + _STRIP * len(columns) + _TREE + 110 + legend,
        xaxis=x_axis | ({"showticklabels": False} if found.averaged else _names(bands, -90)),
        yaxis=_BARE | _names(variables) | {"domain": [0, tops[0]], "range": down[[-1, 0]]},
        xaxis2=tree | {"domain": [0.915, 1], "range": [0, 1.02]},
        yaxis2=tree | {"domain": [tops[3], 1], "range": [0, 1.02]},
        yaxis3=_BARE
        | _names(columns)
        | {"domain": tops[1:3], "range": [len(columns) - 0.5, -0.5], "fixedrange": True},
        barmode="overlay",
        showlegend=True,
        dragmode="zoom",
    )
    small = {"size": 11}
    # With the grey switched off, a gap would look like the mean.
    figure["layout"]["legend"] |= {"itemclick": False, "itemdoubleclick": False}
    figure["layout"]["legend"] |= {"font": small, "grouptitlefont": small}
    return figure


def _names(names: Sequence[str], angle: int = 0) -> dict[str, Any]:
    return {"tickvals": np.arange(len(names)), "ticktext": plains(names, 24), "tickangle": angle}


def _cells(
    found: Heatmap,
    bands: Sequence[str],
    variables: Sequence[str],
    unit: str,
    style: Style,
    **edges: Floats,
) -> list[Trace]:
    gaps = np.isnan(found.cells.T)
    shared = {
        "type": "heatmap",
        "hoverongaps": False,
        "hovertext": [[f"{band}, {name}" for band in plains(bands)] for name in plains(variables)],
        **edges,
    }
    decimals = 3 - int(np.floor(np.log10(found.reach)))
    cells = shared | {
        "z": found.cells.T.round(decimals),
        "zmin": -found.reach,
        "zmax": found.reach,
        "colorscale": theme.colourscale(theme.DIVERGING),
        "colorbar": {
            "title": {"text": unit, "side": "right", "font": {"size": 13}},
            "thickness": 10,
            "outlinewidth": 0,
        },
        "hovertemplate": "%{hovertext}: %{z:.3~g}<extra></extra>",
        "meta": _CELLS,
    }
    grey = shared | {
        "z": np.where(gaps, 1, np.nan),
        "colorscale": theme.colourscale([theme.GREY] * 2),
        "showscale": False,
        "showlegend": True,
        "name": "Not measured",
        "legendrank": 2000,
        "hovertemplate": "%{hovertext}: not measured<extra></extra>",
    }
    return [cells, grey] if gaps.any() else [cells]


def _branches(tree: Tree, edges: Floats, sideways: bool = False) -> Trace:
    """The whole tree as one line, with its highest join at 1."""
    places = [(left + right) / 2 for left, right in pairwise(edges)]
    heights, path = [0.0] * len(places), []
    for pair, top in zip(
        tree.joins, tree.heights / (tree.heights.max(initial=0) or 1), strict=True
    ):
        (left, low), (right, other) = ((places[node], heights[node]) for node in pair)
        path += [(left, low), (left, top), (right, top), (right, other), (np.nan, np.nan)]
        places.append((left + right) / 2)
        heights.append(top)
    corners = np.reshape(path, (-1, 2)).round(4)
    line = {"color": theme.INK, "width": 0.8}
    return marks.trace(
        corners[:, :: -1 if sideways else 1], mode="lines", line=line, hoverinfo="skip"
    )


def _strips(found: Heatmap, strips: Sequence[Grouping], edges: Floats, style: Style) -> list[Trace]:
    """A bar for each group in each band, as high as its part of the band's rows."""
    traces, taken, colours = [], 0, len(theme.PALETTES[style.palette].split())
    for level, groups in enumerate(strips):
        shares = found.counts(groups) / found.sizes
        title = {"legendgroup": str(level), "legendgrouptitle": {"text": plain(groups.column, 16)}}
        starts = shares.cumsum(axis=0) - shares
        keys = zip(groups.names, plains(groups.names, 28), groups.slots, strict=True)
        for (name, label, own), share, start in zip(keys, shares, starts, strict=True):
            # The first strip has the colours of the plots, and the others carry on from there.
            slot, held = None if own is None else taken + own, share > 0
            pattern = _PATTERNS[(own or 0) // colours % len(_PATTERNS)]
            marker = {
                "color": theme.colour_of(name, slot, style),
                "pattern": {"shape": pattern, "size": 5, "fillmode": "overlay"},
                "line": {"width": 0},
            }
            traces.append(
                {
                    "type": "bar",
                    "name": label,
                    "yaxis": "y3",
                    **(title if len(strips) > 1 else {}),
                    "x": (edges[1:] - found.sizes / 2)[held],
                    "width": found.sizes[held],
                    "base": level - 0.45 + 0.9 * start[held],
                    "y": 0.9 * share[held],
                    "marker": marker,
                    "hovertext": [f"{label} ({each:.0%})" for each in share[held]]
                    if found.averaged
                    else label,
                    "hoverinfo": "text",
                }
            )
        taken += 1 + max((slot for slot in groups.slots if slot is not None), default=-1)
    return traces


def _shade(means: Floats, edges: Floats, level: int) -> Trace:
    low, high = np.nanquantile(means, [0.02, 0.98], method="nearest")
    return {
        "type": "heatmap",
        "yaxis": "y3",
        "x": edges,
        "y": [level - 0.45, level + 0.45],
        "z": means[None],
        **({"zmin": low, "zmax": high} if low < high else {}),
        "colorscale": theme.colourscale(theme.SEQUENTIAL),
        "showscale": False,
        "hoverinfo": "skip",
    }
