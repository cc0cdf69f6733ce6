"""What does each component mean?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pca_explorer.topics import variables
from pca_explorer.topics.categories import CATEGORIES
from pca_explorer.topics.scales import SCALES
from pca_explorer.topics.topic import Topic
from pca_explorer.ui import plot_controls, scales, topics
from pca_explorer.ui.workspace import workspace

result = workspace().result
choose = partial(plot_controls.component, result)
questions = {
    variables.HEATMAP: "Which variables go with which component?",
    variables.CORRELATIONS: "Are the variables related at all?",
}


def name() -> None:
    scales.offer(result)
    choose(editable=True)


def axes() -> None:
    with st.container(horizontal=True):
        plot_controls.score_axes(result, allow_3d=False)


with_controls: dict[Topic, tuple[str, Callable[[], None]]] = {
    variables.LOADINGS: ("What does each component mean?", name),
    CATEGORIES: ("Where do the categories lie?", choose),
    variables.CIRCLE: ("Which variables point the same way?", axes),
    variables.CONTRIBUTIONS: ("Which variables make each component?", choose),
}

with topics.tabs("variables", result) as topic:
    if topic is SCALES:
        scales.tab(result)
    elif topic in with_controls:
        topics.lead(topic, result, *with_controls[topic])
    else:
        topics.one(topic, result, questions.get(topic, ""))
