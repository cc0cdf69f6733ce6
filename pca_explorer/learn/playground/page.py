"""The playground's points and its board. The points are a page choice, so a link holds them."""

from functools import partial

import numpy as np
import streamlit as st

from pca_explorer.arrays import Floats
from pca_explorer.figures import theme
from pca_explorer.learn import layout
from pca_explorer.learn.playground import numbers, sections
from pca_explorer.learn.playground.numbers import ANGLES, SHAPES, UNITS
from pca_explorer.topics.glossary import explained
from pca_explorer.ui import controls, show
from pca_explorer.ui.chart import asset
from pca_explorer.ui.links import PRIVATE
from pca_explorer.ui.samples import Sample
from pca_explorer.ui.work import DRAWN
from pca_explorer.ui.workspace import workspace

_SOURCES = {kind: asset(f"learn/playground/board.{kind}") for kind in ("html", "css", "js")}
_FIRST = next(iter(SHAPES.values()))
_POINTS, _OWN_POINTS = "points", f"{PRIVATE}points"  # the second are taken from the user's data


# As a fragment, this is all that runs again while the pointer moves.
@st.fragment
def drag_points() -> None:
    points = _points()
    model = numbers.fitted(points)
    section, drawing = sections.dragging(model) if model else (sections.TOO_FEW, {})
    layout.heading(section, "How do the components follow the points?")
    _board(points, drawing)


def turn_line() -> None:
    points = _points()
    if (model := numbers.fitted(points)) is None:
        show.answer(sections.TOO_FEW.answer, ["Choose a shape to start from."])
        return
    sweep, binding = numbers.sweep(model), controls.page_choice("line", ANGLES, 150)
    section, drawing = sections.turning(model, sweep, st.session_state[binding["key"]])
    layout.heading(section, "What makes PC1 the best line?")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.slider("Angle of the line", ANGLES[0], ANGLES[-1], format="%d°", width=400, **binding)
        to_best = partial(workspace().choose, {"line": str(sweep.best)})
        st.button("Go to PC1", type="primary", on_click=to_best)
    _board(points, drawing)


def change_unit() -> None:
    binding = controls.page_choice("unit", [*UNITS], "metres")
    section = sections.units(_points(), st.session_state[binding["key"]])
    layout.heading(section, "Why standardize?")
    st.segmented_control("Measure x in", [*UNITS], required=True, **binding)
    show.body(section)


def choose_shape() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("Start again from:")
        for name, points in SHAPES.items():
            st.button(name, on_click=partial(_place, _POINTS, points))
        st.button(
            "The data in the sidebar",
            help="Some of its rows in two of its variables, moved and enlarged to fit the board.",
            on_click=_place_data,
        )


def copy_link() -> None:
    layout.copy_link(uses_data=False, own="points from your table" * (_name() == _OWN_POINTS))


def _place_data() -> None:
    result = workspace().result
    public = isinstance(result.project.source, Sample) and not result.project.joined
    _place(_POINTS if public else _OWN_POINTS, sections.from_data(result))


def _place(name: str, points: Floats, drawn: bool = False, same_step: bool = False) -> None:
    choices = {_POINTS: None, _OWN_POINTS: None, name: numbers.as_text(points)}
    choices[DRAWN] = "yes" if drawn or name == _OWN_POINTS else None  # a shape is one click away
    workspace().choose(choices, same_step)


def _name() -> str:
    return _OWN_POINTS if _OWN_POINTS in workspace().choices else _POINTS


def _points() -> Floats:
    space, name = workspace(), _name()
    if name not in space.choices:
        return _FIRST
    points = numbers.from_text(space.choices[name])
    if points is None:
        del space.choices[name]
        space.bad_link_values.append(name)
    return _FIRST if points is None else points


def _board(points: Floats, drawing: sections.Drawing) -> None:
    key = "board turn" if "turns" in drawing else "board drag"

    def receive() -> None:
        under_way = st.session_state.get("board event", {}).get("moving", False)
        st.session_state["board event"] = event = st.session_state[key].get("event") or {}
        if "points" in event:  # a whole drag is one step to undo
            _place(_name(), np.reshape(event["points"], (-1, 2)), drawn=True, same_step=under_way)
        if "angle" in event:
            workspace().choose({"line": str(event["angle"])})
        if not event.get("moving"):
            st.rerun()  # all of the page, for the address, Undo and the browser's copy

    event = st.session_state.get("board event", {})
    data = drawing | {
        "points": points.tolist(),
        "caption": explained(drawing.get("caption", "")),
        "answers": event.get("id"),
        "size": numbers.BOARD.tolist(),
        "most": numbers.MOST_POINTS,
        "accent": theme.ACCENT,
        "contrast": theme.CONTRAST,
    }
    board = st.components.v2.component(
        "pca_board", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"]
    )
    board(key=key, data=data, on_event_change=receive)
