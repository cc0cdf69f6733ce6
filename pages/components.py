"""How many components are worth keeping?"""

from functools import partial

import streamlit as st

from pca_explorer.analysis.jobs import parallel_job, validation_job
from pca_explorer.topics import components
from pca_explorer.topics.links import LINKS
from pca_explorer.ui import plot_controls, show, topics, waiting
from pca_explorer.ui.workspace import workspace

space = workspace()
result = space.result

if space.choices.get("components_tab") == LINKS.tab:  # an address from when the tab was here
    space.choose({"components_tab": None, "groups_tab": LINKS.tab})
    st.switch_page("pages/groups.py")

top = st.container()
parallel = waiting.on_request(parallel_job(result))
how_many = components.how_many(result, parallel)
with top:
    show.heading(how_many, "How many components are worth keeping?")
    if parallel and parallel.k not in (0, result.k):
        st.button(
            f"Use k = {parallel.k}",
            type="primary",
            on_click=partial(space.change, {"k": parallel.k}),
        )

left, right = st.columns([5, 3], gap="medium")
with left:
    show.body(how_many)
with right:
    st.markdown("**What other rules would keep**", help=components.ABOUT_RULES)
    rules = st.container()
    validation = waiting.on_request(validation_job(result))
    with rules:
        show.table(components.rules(result, parallel, validation))

with topics.tabs("components", result) as topic:
    if topic is components.STABILITY:
        plot_controls.component(result.unrotated)
    if topic is components.VALIDATION and not validation:
        show.note("Cross-validation has not been run. See beside the scree plot.")
    else:
        topics.one(topic, result)
