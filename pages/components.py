"""How many components are worth keeping?"""

from functools import partial

import streamlit as st

from pca_explorer.analysis.jobs import parallel_job, validation_job
from pca_explorer.topics import components
from pca_explorer.topics.links import LINKS
from pca_explorer.ui import controls, layout, plot_controls, show, topics, waiting
from pca_explorer.ui.workspace import workspace

space = workspace()
result = space.result

if space.choices.get("components_tab") == LINKS.tab:  # an address from when the tab was here
    space.choose({"components_tab": None, "groups_tab": LINKS.tab})
    st.switch_page("pages/groups.py")

others = topics.by_tab("components", result)
questions = {
    components.VALIDATION: "How many components help to predict?",
    components.PAIRS: "What do the other components show?",
}

with controls.tabs("components_tab", ["How many", *others]) as tab:
    if (topic := others.get(tab)) is components.STABILITY:
        choose = partial(plot_controls.component, result.unrotated)
        topics.lead(topic, result, "Would another sample give the same?", choose)
    elif topic:
        topics.one(topic, result, questions.get(topic, ""))
    else:
        parallel = waiting.on_request(parallel_job(result))
        part = components.how_many(result, parallel)
        with layout.lead(part, "How many components are worth keeping?"):
            if parallel and parallel.k not in (0, result.k):
                use = partial(space.change, {"k": parallel.k})
                st.button(f"Use k = {parallel.k}", type="primary", on_click=use)
            with controls.fold("rules_open", "What other rules would keep") as is_open:
                if is_open:
                    validation = waiting.on_request(validation_job(result))
                    show.table(components.rules(result, parallel, validation))
                    show.note(components.ABOUT_RULES)
        layout.rest(part)
