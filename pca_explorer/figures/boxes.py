"""A box for each group, with its rows as points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_explorer.analysis.separation import Boxes
from pca_explorer.choices import Style
from pca_explorer.figures import marks, theme
from pca_explorer.figures.theme import Figure, Trace

_EDGES = ("lowerfence", "q1", "median", "q3", "upperfence")


def box_plot(boxes: Boxes, rows: Sequence[str], title: str, style: Style) -> Figure:
    """`rows` names the points."""
    groups, points, outlines = boxes.groups, list[Trace](), list[Trace]()
    codes, names = groups.codes[boxes.points], np.array(theme.plains(rows, 60), object)
    heights = codes + np.random.default_rng(0).uniform(-0.22, 0.22, len(codes))
    for code, (name, slot) in enumerate(zip(groups.names, groups.slots, strict=True)):
        own = codes == code
        crowded = np.count_nonzero(own) > 100
        marker: dict[str, Any] = {
            "color": theme.colour_of(name, slot, style),
            "symbol": theme.SYMBOLS[(slot or 0) % len(theme.SYMBOLS)],
            "size": style.point_size * (0.6 if crowded else 1),
            "opacity": 0.5 if crowded else 0.8,
        }
        if "triangle" in marker["symbol"]:
            marker["size"] *= 1.3
        places = np.column_stack([boxes.scores[own], heights[own]])
        hover = "%{text}<br>%{x:.4~g}<extra></extra>"
        points.append(
            marks.trace(places, mode="markers", marker=marker, text=names[own], hovertemplate=hover)
        )
    for code, edges in boxes.edges.items():
        outlines.append(
            {"type": "box", "orientation": "h", "y": [code], "width": 0.62, "hoverinfo": "skip"}
            | {"line": {"color": theme.INK, "width": 1.2}, "fillcolor": theme.CLEAR}
            | {edge: [value] for edge, value in zip(_EDGES, edges.tolist(), strict=True)}
        )
    count = len(groups.names)
    return theme.figure(
        [*points, *outlines],
        max(260, 80 + count * (60 if count < 7 else 28)),
        showlegend=False,
        xaxis=theme.axis(title),
        yaxis=theme.named_axis(groups.names, range=[count - 0.5, -0.5]),
    )
