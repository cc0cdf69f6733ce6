"""The playground's points and its board. The points are a page choice, so a link holds them."""

from functools import partial

import numpy as np
import streamlit as st

from pca_explorer.analysis.arrays import Floats
from pca_explorer.figures import theme
from pca_explorer.lessons import playground
from pca_explorer.lessons.playground import ANGLES, SHAPES, UNITS
from pca_explorer.sections.glossary import explained
from pca_explorer.sections.lessons import playground as sections
from pca_explorer.ui import controls, links, show
from pca_explorer.ui.chart import asset
from pca_explorer.ui.lessons import page
from pca_explorer.ui.workspace import workspace

_SOURCES = {kind: asset(f"ui/lessons/board.{kind}") for kind in ("html", "css", "js")}
_FIRST = next(iter(SHAPES.values()))


# As fragments, these two are all that runs again while the pointer moves.
@st.fragment
def drag_points() -> None:
    points = _points()
    model = playground.fitted(points)
    section, drawing = sections.dragging(model) if model else (sections.TOO_FEW, {})
    page.heading(section, "How do the components follow the points?")
    _board(points, drawing)


@st.fragment
def turn_line() -> None:
    points = _points()
    if (model := playground.fitted(points)) is None:
        show.answer(sections.TOO_FEW.answer, ["Choose a shape to start from."])
        return
    sweep, binding = playground.sweep(model), controls.page_choice("line", ANGLES, 150)
    section, drawing = sections.turning(model, sweep, st.session_state[binding["key"]])
    page.heading(section, "What makes PC1 the best line?")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.slider("Angle of the line", ANGLES[0], ANGLES[-1], format="%d°", width=400, **binding)
        st.button("Go to PC1", type="primary", on_click=partial(_keep, "line", str(sweep.best)))
    _board(points, drawing)


def change_unit() -> None:
    binding = controls.page_choice("unit", [*UNITS], "metres")
    section = sections.units(_points(), st.session_state[binding["key"]])
    page.heading(section, "Why standardize?")
    st.segmented_control("Measure x in", [*UNITS], required=True, **binding)
    show.body(section)


def choose_shape() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("Start again from:")
        for name, points in SHAPES.items():
            st.button(name, on_click=partial(_place, points))
        st.button(
            "The data in the sidebar",
            help="Some of its rows in two of its variables, moved and enlarged to fit the board.",
            on_click=lambda: _place(sections.from_data(workspace().result)),
        )


def _keep(name: str, text: str) -> None:
    workspace().page.choices[name] = text


def _place(points: Floats) -> None:
    _keep("points", playground.as_text(points))


def _points() -> Floats:
    space = workspace()
    if "points" not in space.page.choices:
        return _FIRST
    points = playground.from_text(space.page.choices["points"])
    if points is None:
        del space.page.choices["points"]
        space.bad_link_values.append("points")
    return _FIRST if points is None else points


def _board(points: Floats, drawing: sections.Drawing) -> None:
    key = "board turn" if "turns" in drawing else "board drag"

    def receive() -> None:
        st.session_state["board event"] = event = st.session_state[key].get("event") or {}
        if "points" in event:
            _place(np.reshape(event["points"], (-1, 2)))
        if "angle" in event:
            _keep("line", str(event["angle"]))

    event = st.session_state.get("board event", {})
    data = drawing | {
        "points": points.tolist(),
        "caption": explained(drawing.get("caption", "")),
        "answers": event.get("id"),
        **{"size": playground.BOARD.tolist(), "most": playground.MOST_POINTS},
        **{"accent": theme.ACCENT, "contrast": theme.CONTRAST},
    }
    board = st.components.v2.component(
        "pca_board", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"]
    )
    board(key=key, data=data, on_event_change=receive)
    if not event.get("moving"):  # or every twitch would be a step in the browser's history
        links.publish(workspace())
