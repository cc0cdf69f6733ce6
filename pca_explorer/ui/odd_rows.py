"""The Outliers page's work with single rows: pick one, see why it is odd, leave it out."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.sections import outliers
from pca_explorer.sections.section import Section
from pca_explorer.ui import show
from pca_explorer.ui.workspace import workspace


def inspect(
    result: Result,
    screening: Screening,
    build: Callable[[Focus], Section],
    question: str,
    new: bool,
) -> None:
    """The plot beside the ranking, and below them the reasons for the row that was clicked."""
    space = workspace()
    points, ranking = outliers.ranked(result, screening)
    key = f"ranking {new} {space.fits_seen} {result.k}"

    def pick(row: int) -> None:
        if new:
            space.page.new_row = row
        else:
            space.change({"row": row})
            space.select(np.array([row]))

    def pick_listed() -> None:
        for place, _ in st.session_state[key].selection.cells:
            pick(int(screening.rows[points[place]]))

    part = build(space.page.focus)
    show.heading(part, question)
    plot, table = st.columns([3, 2])
    with plot:
        show.body(part, build, on_click=pick)
    with table:
        show.table(
            ranking.reset_index(),
            key=key,
            on_select=pick_listed,
            selection_mode="single-cell",
            hide_index=True,
            height=min(460, 38 + 35 * len(points)),
        )
        show.note("The most unusual first. Click a row or a point, and see why below.")

    chosen = space.page.new_row if new else result.view.row
    clicked = np.flatnonzero(screening.rows == (-1 if chosen is None else chosen))
    point = int(clicked[0] if len(clicked) else points[0])
    why = outliers.why(result, screening, point)
    show.heading(why)
    if not new:
        st.button(
            "Leave this row out and refit",
            on_click=partial(space.leave_out, screening.rows[[point]]),
        )
    show.body(why)
