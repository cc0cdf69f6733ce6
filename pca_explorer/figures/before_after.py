"""What a preparation does, drawn once before it and once after."""

from collections.abc import Sequence

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.figures import theme
from pca_explorer.figures.theme import Figure, Trace, axis, named_axis, plains

_HEIGHT = 340


def _by_name(trace: Trace, names: Sequence[str], title: str, **y_axis: object) -> Figure:
    trace |= {"x": np.arange(len(names)), "hovertext": plains(names, 80), "showlegend": False}
    x_axis = named_axis(names, range=[-0.6, len(names) - 0.4], ticklabeloverflow="allow")
    if len(names) > 20:  # or their names would leave no room for the picture
        x_axis["showticklabels"] = False
    return theme.figure([trace], _HEIGHT, xaxis=x_axis, yaxis=axis(title, **y_axis))


def bars(names: Sequence[str], values: Floats, title: str, colour: str, top: float) -> Figure:
    trace: Trace = {"type": "bar", "y": values, "marker": {"color": colour}}
    trace["hovertemplate"] = "%{hovertext}: %{y:,.0f}<extra></extra>"
    return _by_name(trace, names, title, range=[0, 1.04 * top], exponentformat="SI")


def boxes(names: Sequence[str], fives: Floats, title: str, colour: str) -> Figure:
    """`fives` are (5, boxes): the low whisker, the quartiles and the high whisker."""
    parts = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), fives, strict=True))
    trace = {"type": "box", **parts, "line": {"color": colour, "width": 1.5}, "hoverinfo": "x+y"}
    return _by_name(trace, names, title, hoverformat=".4~g")


def spectra(
    names: Sequence[str], positions: Floats, rows: Floats, title: str, colour: str
) -> Figure:
    lines = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": positions,
            "y": row,
            "line": {"color": colour, "width": 1},
            "opacity": 0.5,
            "hovertemplate": f"{name}<br>%{{x}}: %{{y:.4~g}}<extra></extra>",
        }
        for name, row in zip(plains(names), rows, strict=True)
    ]
    x_axis = axis("Wavelength", zeroline=False)
    return theme.figure(
        lines, _HEIGHT, xaxis=x_axis, yaxis=axis(title), showlegend=False, dragmode="zoom"
    )
