"""The Outliers page's work with single rows: pick one, see why it is odd, leave it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.notices import shorten
from pca_explorer.sections import outliers
from pca_explorer.sections.section import Section
from pca_explorer.ui import show
from pca_explorer.ui.workspace import workspace


def inspect(
    result: Result,
    screening: Screening,
    build: Callable[[Focus], Section],
    question: str,
) -> None:
    """The plot beside the ranking, and below them the reasons for one row."""
    space, state, new = workspace(), st.session_state, screening.new
    points, ranking = outliers.ranked(result, screening)
    chosen = space.page.new_row if new else result.view.row
    clicked = np.flatnonzero(screening.rows == (-1 if chosen is None else chosen))
    point = int(clicked[0] if len(clicked) else points[0])
    # The ranking starts afresh when the row was picked elsewhere, or it would mark an old one.
    marked = f"marked {new}"
    if state.get(marked, chosen) != chosen:
        state[f"rankings {new}"] = state.get(f"rankings {new}", 0) + 1
    state[marked] = chosen
    key = f"ranking {new} {space.fits_seen} {result.k} {state.get(f'rankings {new}', 0)}"

    def pick(row: int | None) -> None:
        if new:
            space.page.new_row = row
        else:
            space.change({"row": row})
            space.select(np.array([] if row is None else [row], np.intp))

    def pick_listed() -> None:
        for place, _ in state[key].selection.cells:
            state[marked] = int(screening.rows[points[place]])
            pick(state[marked])

    def ringed(focus: Focus) -> Section:
        return build(focus if new else replace(focus, selected=screening.rows[[point]]))

    part = ringed(space.page.focus)
    show.heading(part, question)
    plot, table = st.columns([3, 2])
    with plot:
        show.body(part, ringed, on_click=pick)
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

    name, leader = (shorten(each) for each in screening.names(np.array([point, points[0]])))
    why, picked = outliers.why(result, screening, point), point != points[0]
    with st.container(gap=None):
        show.note(f"The row you picked: {name}" if picked else f"The most unusual row: {name}")
        show.heading(why)
    with st.container(horizontal=True):
        if not new:
            leave_out = partial(space.leave_out, screening.rows[[point]])
            st.button(show.literal(f"Leave out {name} and refit"), on_click=leave_out)
        if picked:
            label = show.literal(f"Show the most unusual, {leader}")
            st.button(label, key=f"most unusual {new}", on_click=partial(pick, None))
    show.body(why)
