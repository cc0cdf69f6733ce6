"""What does each component mean?"""

from functools import partial

import streamlit as st

from pca_explorer.analysis.rotation import rotation_job
from pca_explorer.topics import variables
from pca_explorer.ui import controls, plot_controls, show, waiting
from pca_explorer.ui.workspace import workspace

VIEWS = ["Loadings", "Heatmap", "Correlation circle", "Contributions", "Correlations", "Varimax"]

result = workspace().result
loadings = variables.loadings(result)
show.heading(loadings, "What does each component mean?")
plot_controls.component(result, editable=True)

with controls.tabs("variables_tab", VIEWS) as tab:
    if tab == "Loadings":
        show.body(loadings)
    elif tab == "Heatmap":
        show.section(variables.heatmap(result))
    elif tab == "Correlation circle":
        show.section(variables.circle(result))
        with st.container(horizontal=True):
            plot_controls.score_axes(result, allow_3d=False)
    elif tab == "Contributions":
        show.section(variables.shares(result))
    elif tab == "Correlations":
        show.section(variables.correlation(result))
    elif waiting.on_request(rotation_job(result)):
        show.section(partial(variables.rotated, result))
