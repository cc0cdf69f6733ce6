"""Choosing the topics of the report and the methods text."""

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.exports import contents
from pca_explorer.topics.topic import Topic
from pca_explorer.ui import show
from pca_explorer.ui.controls import bound
from pca_explorer.ui.workspace import workspace


def tick(topic: Topic, result: Result, label: str) -> None:
    def put(wanted: bool) -> None:
        workspace().change({"report_topics": {topic.title: wanted}})

    st.checkbox(label, **bound(f"report {topic.title}", contents.is_wanted(topic, result), put))


def chooser(result: Result) -> None:
    label = "Choose the topics of the report and the methods text"
    fold = st.expander(label, key="report contents", type="compact", on_change="rerun")
    if not fold.open:
        return
    topics = contents.offered(result)
    with fold:
        show.note("The report opens with a one-page summary, and ends with the methods.")
        share = -(-len(topics) // 3)
        for start, place in zip(range(0, 3 * share, share), st.columns(3), strict=True):
            with place, st.container(gap="xsmall"):
                for topic in topics[start : start + share]:
                    tick(topic, result, topic.title + " (run it first)" * (not topic.ready(result)))
        with st.container(horizontal=True):
            for name, wanted in {"All": True, "None": False, "The usual ones": None}.items():
                ticks = {topic.title: wanted for topic in topics}
                changes = {"report_topics": ticks, "whole_report": False}
                st.button(name, on_click=workspace().change, args=(changes,))
