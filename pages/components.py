"""How many components are worth keeping?"""

from functools import partial

import streamlit as st

from pca_explorer.analysis.jobs import bootstrap_job, parallel_job, validation_job
from pca_explorer.topics import components
from pca_explorer.topics.links import links
from pca_explorer.ui import controls, plot_controls, show, waiting
from pca_explorer.ui.workspace import workspace

space = workspace()
result = space.result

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

with controls.tabs(
    "components_tab", ["Groups and batches", "Stability", "All pairs", "Cross-validation"]
) as tab:
    if tab == "Groups and batches":
        show.section(links(result))
    elif tab == "Stability":
        plot_controls.component(result)
        if intervals := waiting.on_request(bootstrap_job(result)):
            show.section(components.stability(result, intervals))
    elif tab == "All pairs":
        show.section(partial(components.pairs, result))
    elif validation:
        show.section(components.validation(validation))
    else:
        show.note("Cross-validation has not been run. See beside the scree plot.")
