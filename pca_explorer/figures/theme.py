"""What all figures share. A figure is Plotly's own JSON schema as a dict.

Skipping `graph_objects` saves its validation on every redraw; the tests validate instead.
"""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import numpy as np

from pca_explorer.choices import Style
from pca_explorer.notice import shorten
from pca_explorer.short_names import shared_start, short_names

Figure = dict[str, Any]
Trace = dict[str, Any]

# Figures are drawn for white paper. On a dark page the browser swaps exactly these two.
INK = "#1f2430"
PAPER = "#fffffe"

ACCENT = "#1f7fc4"
CONTRAST = "#d95f02"
GREY = "#8b919c"
GRID = "rgba(128,134,146,0.18)"
FAINT = "rgba(128,134,146,0.5)"
GRID_3D = "#a4a9b2"  # a translucent line is invisible there, on white
CLEAR = "rgba(0,0,0,0)"

# All colour-blind safe: after Okabe and Ito, and Paul Tol's muted and bright schemes.
PALETTES = {
    "clear": "#1f7fc4 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #8e5bd0 #a6a000 #9c6b3f #e0457b",
    "muted": "#cc6677 #5548a8 #c9b44f #228844 #66b8e0 #a03a6c #44aa99 #999933 #aa4499 #777777",
    "bright": "#4477aa #ee6677 #228833 #ccbb44 #66ccee #aa3377 #ee7733 #009988 #cc3311 #777777",
    "grey": "#555555 #999999 #777777 #b5b5b5",
}
SYMBOLS = (
    *("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "x"),
    *("star", "pentagon", "hourglass", "triangle-left"),
)
SYMBOLS_3D = ("circle", "diamond", "square", "cross", "circle-open", "diamond-open", "square-open")
SEQUENTIAL = ("#5b3a9e", "#3b6bb0", "#21918c", "#5ec962", "#e8cf1e")
DIVERGING = ("#3b8bd0", PAPER, "#e8751a")

FONT = "Source Sans, Arial, sans-serif"
LABELS = "labels"  # a text trace with this `meta` is kept from overlapping, in the browser
MARKS = "marks"  # and from covering the points of a trace with this one


def plain(text: str, most: int = 40) -> str:
    """The user's text as Plotly must receive it to show it as typed."""
    return html.escape(shorten(text, most), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def plain_3d(text: str, most: int = 40) -> str:
    """The same for text inside a 3D scene, which knows tags but no entities."""
    return shorten(text, most).replace("<", "<\N{ZERO WIDTH SPACE}")


def plains(texts: Sequence[str], most: int = 40) -> list[str]:
    """Different texts stay different."""
    together = "".join(texts)  # thousands of labels rarely need any change
    if max(map(len, texts), default=0) <= most and plain(together, len(together)) == together:
        return list(texts)
    short = told_apart({*texts}, most)
    return [plain(short[text], len(short[text])) for text in texts]


def told_apart(texts: Iterable[str], most: int) -> dict[str, str]:
    """Shortened. Those that would then look alike lose what they share instead of their end."""
    alike, found = defaultdict(list), dict[str, str]()
    for text in texts:
        alike[shorten(text, most)].append(text)
    for short, group in alike.items():
        found |= _by_difference(group, most) if len(group) > 1 else {group[0]: short}
    uses = Counter(found.values())
    return {text: short if uses[short] == 1 else text for text, short in found.items()}


def _by_difference(group: list[str], most: int) -> dict[str, str]:
    """The words that differ get their room first, and the shared beginning gets what is left."""
    shared, room = shared_start(group), max(most - most // 3 - 1, 12)
    cut = max(shared.rfind(" ") + 1, len(shared) - most // 3)
    rests = {text: text[cut:] for text in group}
    last_words = shared_start([rest[::-1] for rest in rests.values()])[::-1].partition(" ")[2]
    if last_words and max(map(len, rests.values())) > room:
        rests = {text: f"{rest.removesuffix(last_words)[:-1]}…" for text, rest in rests.items()}
    ends = told_apart(rests.values(), room)
    spare = most - 1 - max(map(len, ends.values()))
    word = shared[shared.rfind(" ", 0, cut - 1) + 1 : cut]  # "plot 3" says more than "3"
    word *= len(word) <= spare - most // 3
    start = shared[: max(spare - len(word), most // 3) + 1]
    start = start.rpartition(" ")[0] or start[:-1]
    return {text: f"{start}…{word}{ends[rest]}" for text, rest in rests.items()}


def colour_of(name: str, slot: int | None, style: Style) -> str:
    palette = PALETTES[style.palette].split()
    return style.group_colours.get(name) or (GREY if slot is None else palette[slot % len(palette)])


def colourscale(colours: Sequence[str]) -> list[tuple[float, str]]:
    return [(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)]


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": plain(title, 60), "standoff": 8},
        "gridcolor": GRID,
        "zerolinecolor": FAINT,
        "automargin": True,
        "ticklabelstandoff": 4,
        "exponentformat": "power",
        "minexponent": 6,
        **more,
    }


def named_axis(names: Sequence[str], title: str = "", **more: Any) -> dict[str, Any]:
    """Names at 0, 1, 2...: positions keep apart names that are numbers, or alike once shortened."""
    step = -(-len(names) // 40)
    short = short_names(shown := names[::step], longer_than=26)
    shown = [short.get(name, name) for name in shown]
    ticks = {"tickvals": list(range(0, len(names), step)), "ticktext": plains(shown, 26)}
    more["ticklabeloverflow"] = "allow"  # or a slanted name at the edge is dropped
    return axis(title, **ticks, showgrid=False, zeroline=False, **more)


def figure(traces: Iterable[Trace], height: int = 400, **layout: Any) -> Figure:
    shared = {
        "height": height,
        "font": {"family": FONT, "size": 13, "color": INK},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "itemsizing": "constant",
        },
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "font": {"family": FONT, "color": INK}},
        "dragmode": False,
    }
    return {"data": list(traces), "layout": shared | layout}


def styled(drawn: Figure, style: Style, title: str = "") -> Figure:
    layout = {**drawn["layout"], "font": {**drawn["layout"]["font"], "size": style.font_size}}
    if title:
        layout["title"] = {
            "text": plain(title, 120),
            "x": 0.01,
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "automargin": True,
            "pad": {"t": 10, "b": 8},
        }
    return {**drawn, "layout": layout}


def to_json(drawn: Figure) -> str:
    return msgspec.json.encode(drawn, enc_hook=_from_numpy).decode()


def _from_numpy(value: np.ndarray | np.generic) -> Any:
    return value.tolist()
