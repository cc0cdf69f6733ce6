"""The ways on from the first screen."""

from functools import partial

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.topics.next_steps import Step, next_steps
from pca_explorer.ui import show
from pca_explorer.ui.keeping.keeper import keeper
from pca_explorer.ui.samples import FIRST
from pca_explorer.ui.work import data_key
from pca_explorer.ui.workspace import workspace

_WELCOME = (
    "See the patterns in a table of numbers. These flowers are an example: drop your own file in "
    "the sidebar."
)


def welcome(result: Result) -> None:
    with st.container(key="welcome", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if data_key(result.project.source) == FIRST:
            show.note(_WELCOME)
            _button(Step("New to PCA? Take the tour", "Tour"))


def steps(result: Result) -> None:
    with st.container(key="next-steps", gap=None):
        for step in next_steps(result):
            _button(step)


def _button(step: Step) -> None:
    st.button(f"{show.literal(step.label)} →", on_click=partial(_take, step), type="tertiary")


def _take(step: Step) -> None:
    workspace().choose(step.tabs)
    keeper().page = step.page  # the frame goes there before this page is drawn again
