"""A grid to type a small table into, which is then opened as a file would be."""

from functools import partial

import pandas as pd
import streamlit as st

from pca_explorer.analysis.choices import Project, Settings
from pca_explorer.lessons import typed
from pca_explorer.notices import InputError, shorten
from pca_explorer.ui import show
from pca_explorer.ui.workspace import workspace

_START = {"x": ["4", "8", "13", "7"], "y": ["11", "4", "5", "14"], "z": [""] * 4, "w": [""] * 4}


def editor() -> None:
    state = st.session_state
    if "typed grid" not in state:  # a grid forgets its edits whenever it is not shown
        state["typed start"] = state.get("typed cells", _START)
    grid, side = st.columns(2, vertical_alignment="bottom")
    frame = grid.data_editor(
        pd.DataFrame(state["typed start"], dtype="string"),
        key="typed grid",
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        row_height=30,
    )
    state["typed cells"] = cells = frame.fillna("").to_dict("list")
    with side:
        show.note(
            "Click a cell and type. The last line adds a row, and empty columns are skipped. "
            "Most textbook exercises want Standardize off."
        )
        in_use = workspace().result.project.source.name == typed.NAME
        # Once the table is in use, the steps follow each edit.
        edited = in_use and cells != state.get("typed used")
        if edited or (not in_use and st.button("Use this table", type="primary")):
            _use(cells)
        if before := state.get("before typing"):
            label = show.literal(f"Back to {shorten(before.source.name)}")
            st.button(label, on_click=partial(workspace().open, before))


def _use(cells: dict[str, list[str]]) -> None:
    space = workspace()
    try:
        source, names = typed.typed_source(cells)
    except InputError as error:
        show.notice(error.notice)
        return
    if space.own and space.own.source.name != typed.NAME:
        st.session_state["before typing"] = space.own
    settings = Settings(space.project.settings.scaling, dict.fromkeys(names, "variable"))
    space.open(Project(source, typed.OPTIONS, settings))
    st.session_state["typed used"] = cells
    st.rerun()
