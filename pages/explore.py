"""What do my data look like?"""

from functools import partial

import numpy as np
import streamlit as st

from pca_explorer.analysis.cloud import score_space
from pca_explorer.analysis.lasso import rows_inside
from pca_explorer.topics import comparison, explore, overview
from pca_explorer.ui import plot_controls, show, topics, waiting
from pca_explorer.ui.chart import show_chart
from pca_explorer.ui.selected import selected_rows
from pca_explorer.ui.workspace import workspace

space = workspace()
result = space.result

if waiting.all_run(overview.OVERVIEW.jobs(result)):
    part = overview.section(result, space.page.focus)
    scores, variance = part.charts

    show.answer(part.answer, part.details, "What do my data look like?")
    show.data_notices()
    show.notices(comparison.better_axes(result), "axes")

    left, right = st.columns([5, 3], gap="medium")
    with left:
        show_chart(
            scores,
            partial(explore.scores, result),
            on_click=lambda row: space.select(np.array([row])),
            on_lasso=lambda corners, hidden: space.select(
                rows_inside(result, score_space(result, result.axes), corners, hidden)
            ),
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            plot_controls.score_axes(result)
            plot_controls.score_options(result)
            plot_controls.find_row(result)
    with right:
        show_chart(variance)
        plot_controls.keep_share(result)
    with st.container():
        selected_rows(result)
    show.listings(part.listings)

if explore.ORIGINAL.applies(result):
    show.section(partial(explore.original, result))
    plot_controls.shown_variables(result)

topics.stacked("explore", result)
