"""What do my data look like?"""

from functools import partial

import numpy as np
import streamlit as st

from pca_explorer.analysis.cloud import score_space
from pca_explorer.analysis.lasso import rows_inside
from pca_explorer.topics import comparison, explore, overview
from pca_explorer.ui import controls, onward, plot_controls, show, topics, waiting
from pca_explorer.ui.chart import show_chart
from pca_explorer.ui.selected import selected_rows, selection_summary
from pca_explorer.ui.workspace import workspace

space = workspace()
result = space.result

if waiting.all_run(overview.OVERVIEW.jobs(result)):
    part = overview.section(result, space.page.focus)
    scores, variance = part.charts

    with st.container(key="first-screen", gap="xsmall"):  # four parts, which style.css lays out
        with st.container(gap=None):
            onward.welcome(result)
            show.answer(part.answer, question="What do my data look like?")
        banner = show.banner()
        picture, words = st.container(gap="xsmall"), st.container(key="gist", gap="xsmall")
    with picture:
        show_chart(
            scores,
            partial(explore.scores, result),
            on_click=lambda row: space.select(np.array([row])),
            on_lasso=lambda corners, hidden: space.select(
                rows_inside(result, score_space(result, result.axes), corners, hidden)
            ),
        )
        with st.container(
            key="plot-controls", horizontal=True, vertical_alignment="center", gap="xsmall"
        ):
            plot_controls.score_axes(result)
            plot_controls.score_options(result)
            plot_controls.find_row(result)
    with words:
        with st.container():
            selection_summary(result)
        show.lines(part.details)
        show.notices(comparison.better_axes(result), "axes")
        onward.steps(result)
        show.data_notes(banner)
    with st.container():
        selected_rows(result)
    with controls.fold("variance_open", "Explained variance and eigenvalues") as is_open:
        if is_open:
            show_chart(variance)
            plot_controls.keep_share(result)
            show.listings(part.listings)

if explore.ORIGINAL.applies(result):
    whole = len(result.variables) == 2  # then this plot hides nothing, and says the most
    with controls.fold("original_open", "Original variables and eigenvectors", whole) as is_open:
        if is_open:
            show.section(partial(explore.original, result))
            plot_controls.shown_variables(result)

topics.stacked("explore", result)
