"""The rows picked by lasso, click or search: what sets them apart, and what to do with them."""

from functools import partial

import streamlit as st

from pca_explorer.analysis import frames
from pca_explorer.analysis.result import Result
from pca_explorer.exports.scores import rows_csv
from pca_explorer.topics.selection import selection
from pca_explorer.ui import show
from pca_explorer.ui.workspace import workspace

_LISTED_ROWS = 1000
_LISTED_COLUMNS = 60


def selected_rows(result: Result) -> None:
    space = workspace()
    points = result.points_of(space.page.focus.selected)
    if not len(points):
        return
    rows, part = result.data.rows[points], selection(result, points)
    with st.container(border=True):
        show.answer(part.answer, part.details)
        with st.container(horizontal=True):
            st.button("Leave out and refit", on_click=partial(space.leave_out, rows))
            st.download_button(
                "Download these rows",
                partial(rows_csv, result, rows),
                "selected.csv",
                "text/csv",
                on_click="ignore",
            )
            st.button("Clear selection", on_click=_clear)
        columns = [*result.table.roles]
        show.table(
            frames.as_read(result.table, rows[:_LISTED_ROWS], columns[:_LISTED_COLUMNS]),
            height=min(250, 38 + 35 * len(rows)),
        )
        if len(rows) > _LISTED_ROWS or len(columns) > _LISTED_COLUMNS:
            show.note("The table shows the first rows and columns. The download has them all.")
        show.listings(part.listings)


def _clear() -> None:
    space = workspace()
    space.select(space.page.focus.selected[:0])
    st.session_state[f"find {space.tables_seen}"] = ""  # or the same search could not be repeated
