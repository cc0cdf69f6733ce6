"""What does each component mean?"""

import streamlit as st

from pca_explorer.topics import variables
from pca_explorer.topics.scales import SCALES
from pca_explorer.ui import plot_controls, scales, show, topics
from pca_explorer.ui.workspace import workspace

result = workspace().result
loadings = variables.loadings(result)
show.heading(loadings, "What does each component mean?")
plot_controls.component(result, editable=True)
scales.offer(result)

with topics.tabs("variables", result) as topic:
    if topic is variables.LOADINGS:
        show.body(loadings)
    elif topic is SCALES:
        scales.tab(result)
    else:
        topics.one(topic, result)
    if topic is variables.CIRCLE:
        with st.container(horizontal=True):
            plot_controls.score_axes(result, allow_3d=False)
