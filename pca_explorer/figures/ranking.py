"""The two ends of a ranking as bars, made to stand alone on a slide."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

import numpy as np

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.figures import theme
from pca_explorer.figures.theme import Figure, axis, plain, plains

_NOTE_WIDTH = 72  # characters
_BESIDE = 62  # pixels from the end of the axis to the ranges, with room for "100.0"


def ends(
    names: Sequence[str],
    index: Floats,
    ranges: Sequence[str],
    places: Indices,
    colours: Sequence[str],
    estimated: Mask,
    notes: Sequence[str],
) -> Figure:
    """`places` are the rows' positions in the whole order: a gap is left where some are skipped.

    The notes are drawn under the axis, so that a saved figure keeps them.
    """
    y = np.arange(len(names)) + 0.6 * np.cumsum(np.diff(places, prepend=places[0]) > 1)
    lines = [plain(line, _NOTE_WIDTH) for each in notes for line in wrap(each, _NOTE_WIDTH)]
    hatching = {"shape": np.where(estimated, "/", "").tolist(), "fillmode": "overlay"}
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": index,
        "y": y,
        "marker": {"color": [*colours], "pattern": hatching},
        "hovertext": plains(names, 80),
        "hovertemplate": "%{hovertext}: %{x:.1f}<extra></extra>",
        "texttemplate": "%{x:.1f}",
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
    }

    def side(texts: Sequence[str], **more: Any) -> dict[str, Any]:
        more |= {"tickvals": y[: len(texts)], "ticktext": texts, "range": [y[-1] + 0.7, -0.7]}
        return axis(showgrid=False, zeroline=False, **more)

    right = _BESIDE + 70 if ranges else 45
    at_right = {"font": {"size": 12}, "showarrow": False, "align": "left", "x": 1}
    at_right |= {"xref": "paper", "yref": "paper"}
    note = {"text": "<br>".join(lines), "xanchor": "right", "xshift": right - 10}
    note |= {"y": 0, "yanchor": "top", "yshift": -30}
    heading = {"text": "Rank, 95%<br>range", "xanchor": "left", "xshift": _BESIDE}
    heading |= {"y": 1, "yanchor": "bottom"}
    below = 40 + 16 * len(lines)
    return theme.figure(
        [bars, {"type": "scatter", "x": [], "y": [], "yaxis": "y2"}],  # an axis needs a trace
        max(240, below + 66 + round(22 * y[-1])),
        showlegend=False,
        bargap=0.25,
        margin={"l": 10, "r": right, "t": 36, "b": below},
        annotations=[at_right | each for each in ([note, heading] if ranges else [note])],
        xaxis=axis(range=[0, 100], dtick=25),
        yaxis=side(plains(names, 40)),
        yaxis2=side(ranges, overlaying="y", side="right", ticklabelstandoff=_BESIDE),
    )
