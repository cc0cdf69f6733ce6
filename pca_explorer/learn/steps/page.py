"""Moving through the steps, and choosing the data to follow."""

from functools import partial

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.learn import layout
from pca_explorer.learn.practice import page as practice
from pca_explorer.learn.steps import check, typing_page
from pca_explorer.learn.steps.sections import STEPS, with_larger_points
from pca_explorer.ui import controls, plot_controls, show, waiting
from pca_explorer.ui.links import PRIVATE
from pca_explorer.ui.samples import sample_project
from pca_explorer.ui.workspace import workspace

_NAMES = dict(enumerate([*(step.name for step in STEPS), "Check"], start=1))
_EXAMPLES = {"four-points": "Four points", "cloud": "200 points"}


def choose_data() -> bool:
    """Whether the student is to work it out, and not be shown."""
    space = workspace()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("Follow the data in the sidebar, or:")
        for key, label in _EXAMPLES.items():
            st.button(label, on_click=lambda key=key: space.open(sample_project(key)))
        binding = controls.page_choice(f"{PRIVATE}typing", (False, True), False)
        typing = st.toggle("Type a small table", **binding)
        practising = practice.switch()
    if typing:
        typing_page.editor()
    return practising


def choose_step() -> int:
    """The step's number, from 1. The check comes after the last of STEPS."""
    binding = controls.page_choice("step", [*_NAMES], 1)
    number: int = st.session_state[binding["key"]]

    def go(to: int) -> None:
        workspace().choices["step"] = str(to)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", on_click=go, args=[number - 1], disabled=number == 1)
        st.button(
            "Next", on_click=go, args=[number + 1], disabled=number == len(_NAMES), type="primary"
        )
        st.segmented_control(
            "Step",
            [*_NAMES],
            format_func=_NAMES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **binding,
        )
    return number


def show_step(result: Result, number: int) -> None:
    step, result = STEPS[number - 1], with_larger_points(result)
    section = step.section(result, workspace().page.focus)
    show.heading(section, _question(number))
    picture, numbers = st.columns(2, gap="medium")
    with picture:
        show.body(section, partial(step.section, result))
        if number == 1:
            plot_controls.shown_variables(result, allow_3d=False)
    with numbers:
        st.latex(rf"\large {step.formula}", width="content")
        layout.paper(step.paper(result))


def show_check(result: Result) -> None:
    if fits := waiting.on_request(check.job(result)):
        section, paper = check.against_scikit_learn(result, fits)
        show.heading(section, _question(len(_NAMES)))
        layout.paper(paper)
    if waiting.on_request(check.standardizing_job(result)) is None:
        return
    section, paper = check.other_tools(result)
    show.heading(section)
    with st.container(key="other-tools"):
        layout.paper(paper)


def _question(number: int) -> str:
    return f"How is a PCA worked out? Step {number} of {len(_NAMES)}"
