"""The heatmap's tab."""

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.choices import View
from pca_explorer.topics.heatmap import CLUSTERED
from pca_explorer.ui import controls, show, topics


def heatmap_tab(result: Result) -> None:
    topics.one(CLUSTERED, result)
    if len(result.variables) > min(result.view.heatmap_variables, View.heatmap_variables):
        st.number_input(**controls.declared("heatmap_variables"), step=10, width=220)
    show.note("Point at a cell for its value. Names that do not fit appear as you zoom in.")
