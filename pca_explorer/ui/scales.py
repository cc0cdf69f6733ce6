"""The Variables page's offer to rotate, and its tab of scales."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.scales import has_items
from pca_explorer.topics import scale_words
from pca_explorer.topics.scales import SCALES
from pca_explorer.ui import controls, plot_controls, show, waiting
from pca_explorer.ui.export_controls import copyable
from pca_explorer.ui.workspace import workspace


def offer(result: Result) -> None:
    def take(changes: Mapping[str, Any]) -> None:
        workspace().change(changes)
        if "rotation" in changes:
            workspace().choose({"variables_tab": SCALES.title})

    with st.container():
        for notice in scale_words.offer(result):
            show.notice(notice, apply=take)


def tab(result: Result) -> None:
    if not waiting.all_run(SCALES.jobs(result)):
        return
    section = SCALES.build(result, Focus())
    show.heading(section, "Which items make a scale?")
    offer(result)
    plot_controls.component(result, editable=True)
    st.number_input(**controls.declared("least_loading"), step=0.05, width=180)
    show.body(section)
    show.note(f"{scale_words.CHOSEN_HERE * has_items(result)} {scale_words.NOT_FACTORS}")
    fold = st.expander("A paragraph for your results", key="results paragraph", on_change="rerun")
    if fold.open:
        with fold:
            copyable(scale_words.results(result))
