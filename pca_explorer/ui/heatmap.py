"""The heatmap's tab."""

from functools import partial

import streamlit as st

from pca_explorer.analysis.comparison import compared, comparison_jobs
from pca_explorer.analysis.result import Result
from pca_explorer.choices import View
from pca_explorer.topics.heatmap import CLUSTERED, values
from pca_explorer.topics.section import Listing
from pca_explorer.ui import controls, show, waiting


def heatmap_tab(result: Result) -> None:
    if waiting.all_run(CLUSTERED.jobs(result)):
        show.section(partial(CLUSTERED.build, result), "Which rows and variables go together?")
        show.note("Point at a cell for its value. Names that do not fit appear as you zoom in.")
        show.listings([Listing("The heatmap's values, in its order", partial(values, result))])
    if len(result.variables) > min(result.view.heatmap_variables, View.heatmap_variables):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input(**controls.declared("heatmap_variables"), step=10, width=220)
            if comparison_jobs(result):
                box = controls.declared("heatmap_by_groups")
                column = show.literal(result.named(compared(result)))
                box["label"] = f"Those that differ most by {column}"
                box["help"] = "Choose another column on the Compare tab."
                st.checkbox(**box)
