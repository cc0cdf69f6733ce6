"""The rows picked by lasso, click or search: what sets them apart, and what to do with them."""

from functools import partial

import streamlit as st

from pca_explorer.analysis import frames
from pca_explorer.analysis.derived.saved import SAVED, saving
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices
from pca_explorer.exports.scores import rows_csv
from pca_explorer.notice import shorten
from pca_explorer.tables.guesses.names import unused
from pca_explorer.topics.selection import selection
from pca_explorer.ui import show
from pca_explorer.ui.workspace import workspace

_LISTED_ROWS = 1000
_LISTED_COLUMNS = 60
_MOST_NAMED = 40


def selection_summary(result: Result) -> None:
    """Beside the plot: how many, what sets them apart, and what to do with them."""
    space = workspace()
    if not len(points := result.points_of(space.page.focus.selected)):
        return
    rows, part = result.data.rows[points], selection(result, points)
    with st.container(border=True, gap="xsmall"):
        show.answer(part.answer, part.details)
        with st.container(horizontal=True, gap="xsmall"):
            if len(rows) <= _MOST_NAMED:
                _keep_named(result, rows)
            st.button("Leave out and refit", on_click=partial(space.leave_out, rows))
            st.button("Clear selection", on_click=_clear)
        _save(result, rows)


def selected_rows(result: Result) -> None:
    points = result.points_of(workspace().page.focus.selected)
    saved_groups(result)
    if not len(points):
        return
    rows, columns = result.data.rows[points], [*result.table.roles]
    with st.container(border=True):
        show.table(
            frames.as_read(result.table, rows[:_LISTED_ROWS], columns[:_LISTED_COLUMNS]),
            height=min(250, 38 + 35 * len(rows)),
        )
        if len(rows) > _LISTED_ROWS or len(columns) > _LISTED_COLUMNS:
            show.note("The table shows the first rows and columns. The download has them all.")
        st.download_button(
            "Download these rows",
            partial(rows_csv, result, rows),
            "selected.csv",
            "text/csv",
            on_click="ignore",
        )
        show.listings(selection(result, points).listings)


def _keep_named(result: Result, rows: Indices) -> None:
    named, these = {*result.view.named_rows}, {*rows.tolist()}
    label, new = ("Stop naming", named - these) if these <= named else ("Keep named", named | these)
    st.button(
        label,
        help="A selection is not part of a saved figure. Names that you keep are.",
        on_click=partial(workspace().change, {"named_rows": tuple(sorted(new))}),
    )


def _save(result: Result, rows: Indices) -> None:
    usual = unused("Picked", result.view.saved_groups)

    def save() -> None:
        groups = saving(result, rows, st.session_state["group name"].strip() or usual)
        workspace().change({"saved_groups": groups, "colour": SAVED.name_in(result)})
        _clear()

    with (
        st.form("save group", clear_on_submit=True, border=False),
        st.container(horizontal=True),
    ):
        st.text_input(
            "Name of the group",
            key="group name",
            placeholder="A name for these rows",
            max_chars=60,
            label_visibility="collapsed",
            width=190,
        )
        st.form_submit_button(
            "Save as a group",
            help="Saved groups colour the plots and go into the exports. A name that is in use "
            "adds the rows to that group.",
            on_click=save,
        )


def saved_groups(result: Result) -> None:
    """Each can be taken away where it was made."""

    def remove(name: str) -> None:
        last = len(result.view.saved_groups) == 1 and result.colour == SAVED.name_in(result)
        workspace().change({"saved_groups": {name: None}} | ({"colour": None} if last else {}))

    if result.view.saved_groups:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Saved groups", width="content")
            for name in result.view.saved_groups:
                st.button(
                    show.literal(shorten(name)),
                    f"remove group {name}",
                    "Remove this group. Its rows stay in the analysis.",
                    partial(remove, name),
                    icon=":material/close:",
                )


def _clear() -> None:
    space = workspace()
    space.select(space.page.focus.selected[:0])
    st.session_state[f"find {space.tables_seen}"] = ""  # or the same search could not be repeated
