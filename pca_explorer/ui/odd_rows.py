"""The Outliers page's work with single rows: pick one, see why it is odd, leave it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices
from pca_explorer.notice import shorten
from pca_explorer.topics import outliers
from pca_explorer.topics.section import Section
from pca_explorer.ui import controls, layout, show
from pca_explorer.ui.workspace import workspace


def inspect(
    result: Result,
    screening: Screening,
    build: Callable[[Focus], Section],
    question: str,
) -> None:
    """The plot, and beside it the reasons for one row."""
    space, new = workspace(), screening.new
    points, ranking = outliers.ranked(result, screening)
    chosen = space.page.new_row if new else result.view.row
    clicked = np.flatnonzero(screening.rows == (-1 if chosen is None else chosen))
    point = int(clicked[0] if len(clicked) else points[0])

    def pick(row: int | None) -> None:
        if new:
            space.page.new_row = row
        else:
            space.change({"row": row})
            space.select(np.array([] if row is None else [row], np.intp))

    def ringed(focus: Focus) -> Section:
        return build(focus if new else replace(focus, selected=screening.rows[[point]]))

    part = ringed(space.page.focus)
    name, leader = (shorten(each) for each in screening.names(np.array([point, points[0]])))
    why, picked = outliers.why(result, screening, point), point != points[0]
    with layout.lead(part, question, ringed, on_click=pick):
        with controls.fold("odd_open", "The most unusual rows") as is_open:
            if is_open:
                _ranking(f"ranking {new}", ranking, screening.rows[points], chosen, pick)
        with st.container(gap=None):
            whose = "The row you picked" if picked else "The most unusual row"
            show.note(f"{whose}: {name}. Click another to see why.")
            show.heading(why)
        with st.container(horizontal=True):
            if not new:
                leave_out = partial(space.leave_out, screening.rows[[point]])
                st.button(show.literal(f"Leave out {name} and refit"), on_click=leave_out)
            if picked:
                label = show.literal(f"Show the most unusual, {leader}")
                st.button(label, key=f"most unusual {new}", on_click=partial(pick, None))
    if why.charts:
        with controls.fold("why_open", "Why is this point here?") as is_open:
            if is_open:
                show.body(replace(why, listings=()))
    show.listings([*why.listings, *part.listings], "odd rows")


def _ranking(
    name: str, ranking: pd.DataFrame, rows: Indices, chosen: int | None, pick: Callable[[int], None]
) -> None:
    """It starts afresh when a row was picked elsewhere, or it would still mark an old one."""
    space, state = workspace(), st.session_state
    marked, starts = state.get(name, (chosen, 0))
    starts += marked != chosen
    state[name] = chosen, starts
    key = f"{name} {space.fits_seen} {space.result.k} {starts}"

    def pick_listed() -> None:
        for place, _ in state[key].selection.cells:
            state[name] = int(rows[place]), starts
            pick(int(rows[place]))

    show.table(
        ranking.reset_index(),
        key=key,
        on_select=pick_listed,
        selection_mode="single-cell",
        hide_index=True,
        height=min(215, 38 + 35 * len(rows)),
    )
