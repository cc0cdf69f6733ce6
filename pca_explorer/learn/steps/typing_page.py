"""A grid to type a small table into, which is then opened as a file would be."""

from contextlib import suppress
from functools import partial

import msgspec
import pandas as pd
import streamlit as st

from pca_explorer.choices import Project, Settings
from pca_explorer.notice import InputError, Notice
from pca_explorer.tables.samples import typed
from pca_explorer.tables.samples.typed import Cells
from pca_explorer.ui import controls, show
from pca_explorer.ui.work import DRAFT, TYPED, data_key
from pca_explorer.ui.workspace import workspace

_START = {"x": ["4", "8", "13", "7"], "y": ["11", "4", "5", "14"], "z": [""] * 4, "w": [""] * 4}


def editor() -> None:
    space = workspace()
    draft = _draft()
    grid, side = st.columns(2, vertical_alignment="bottom")
    with grid:
        cells = _grid(draft)
    if edited := cells != draft:
        _keep(cells)
    with side:
        with st.container(horizontal=True):
            for place, name in enumerate(cells):
                binding = controls.bound(f"typed name {place}", name, partial(_rename, place))
                st.text_input(f"Name {place + 1}", width=104, max_chars=40, **binding)
        show.note(
            "Click a cell and type. The last line adds a row, and empty columns are skipped. "
            "The table starts with Standardize off, as most textbooks do."
        )
        if doubt := typed.about_commas(cells):
            show.notice(Notice("commas", "warning", doubt))
        in_use = data_key(space.result.project.source) == TYPED
        pressed = not in_use and st.button("Use this table", type="primary")
        if in_use or pressed:  # once the table is in use, the steps follow each edit
            try:
                project = _project(cells)
            except InputError as error:
                show.notice(error.notice)
            else:
                if edited or pressed:
                    space.open(project, same_step=in_use)
    if edited or not space.up_to_date:
        st.rerun()


def _keep(cells: Cells) -> None:
    workspace().choose({DRAFT: msgspec.json.encode(cells).decode()})


def _rename(place: int, name: str) -> None:
    _keep(cells := typed.renamed(_draft(), place, name))
    if data_key(workspace().project.source) == TYPED:
        with suppress(InputError):  # the editor says what is wrong
            workspace().open(_project(cells), same_step=True)


def _draft() -> Cells:
    """What the grid holds, which may not be a usable table yet."""
    work = workspace().work
    with suppress(KeyError, msgspec.DecodeError):
        return msgspec.json.decode(work.choices[DRAFT], type=Cells)
    project = work.own.get(TYPED)
    return (project and typed.cells_of(project.source)) or _START


def _grid(cells: Cells) -> Cells:
    """A grid reports edits to the cells that it began with, so other cells need a new grid."""
    state = st.session_state
    if "typed key" not in state or state["typed key"] not in state or state["typed cells"] != cells:
        state["typed grids"] = state.get("typed grids", 0) + 1
        state["typed key"], state["typed start"] = f"typed grid {state['typed grids']}", cells
    places = typed.COLUMNS[: len(cells)]
    frame = st.data_editor(
        pd.DataFrame(state["typed start"], dtype="string").set_axis(places, axis=1),
        column_config=dict(zip(places, cells, strict=True)),  # the grid keeps some names for itself
        key=state["typed key"],
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        row_height=30,
    )
    edited: Cells = frame.fillna("").set_axis([*cells], axis=1).to_dict("list")
    state["typed cells"] = edited
    return edited


def _project(cells: Cells) -> Project:
    """An edit keeps the choices that were made on the typed table, and takes none from others."""
    source, names = typed.typed_source(cells)
    old = workspace().work.own.get(TYPED) or Project(source, settings=Settings("none"))
    settings = Settings(old.settings.scaling, dict.fromkeys(names, "variable"), kind="plain")
    return Project(source, typed.OPTIONS, settings, old.view, old.style)
