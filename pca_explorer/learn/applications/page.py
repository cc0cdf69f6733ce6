"""The controls of the lessons on noise, classifying and visualization."""

from functools import partial

import streamlit as st

from pca_explorer.learn import layout
from pca_explorer.learn.applications import classify_sections, digits, sections
from pca_explorer.notice import InputError, shorten
from pca_explorer.ui import controls, show, waiting
from pca_explorer.ui.workspace import workspace

_K = "Components kept in this lesson (k)"
_NOISES = range(1, 9)


def _slider(label: str, name: str, values: range, default: int, help: str | None = None) -> int:
    binding = controls.page_choice(name, values, default)
    chosen: int = st.slider(label, values[0], values[-1], help=help, **binding)
    return chosen


def noise() -> None:
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        about = f"Its standard deviation. A pixel runs from 0 (paper) to {digits.DARKEST} (ink)."
        deviation = _slider("Noise added", "added_noise", _NOISES, 4, help=about)
        k = _slider(_K, "noise_k", range(1, digits.SIDE**2 + 1), 12)
        best = {"noise_k": str(digits.noisy(deviation).best_k)}
        st.button("Use the best k", on_click=partial(workspace().choose, best))
    section = sections.noise(deviation, k)
    with top:
        layout.heading(section, "Can PCA take noise away?")
    show.body(section)


def classifier() -> None:
    result, top = workspace().result, st.container()
    examples, groups = [*classify_sections.EXAMPLES], ["", *result.labels.groups]
    row = st.container(horizontal=True, gap="medium")
    task_binding = controls.page_choice("task", examples, examples[0])
    target_binding = controls.page_choice("target", groups, "")
    example, column = (st.session_state[each["key"]] for each in (task_binding, target_binding))
    # One of the two is in force, so choosing an example puts the column aside.
    shown = controls.bound("task", None if column else example, _choose_example)
    row.segmented_control("Learn from", examples, **shown)
    if len(groups) > 1:
        row.selectbox(
            f"Or predict, in {show.literal(shorten(result.project.source.name))}",
            groups,
            format_func=lambda group: shorten(group) or "Choose a column",
            help="Every group column of the data in the sidebar is here. The Data page sets which.",
            width=240,
            **target_binding,
        )
    try:
        task, job = classify_sections.job(result, column, example)
        contest = waiting.on_request(job)
    except InputError as error:
        show.notice(error.notice)
        return
    if contest is None:
        return
    ks = [*contest.with_pca]
    binding = controls.page_choice("classify_k", ks, ks[3 * (len(ks) - 1) // 4])
    k = st.session_state[binding["key"]]
    if len(ks) > 1:
        row.select_slider(_K, ks, **binding)
    section = classify_sections.outcome(task, contest, k, "" if column else example)
    with top:
        layout.heading(section, "Does PCA make machine learning faster?")
    show.body(section)


def _choose_example(name: str | None) -> None:
    if name:
        workspace().choose({"task": name, "target": None})


def visualization() -> None:
    top = st.container()
    with st.container(width=400):
        k = _slider(_K, "view_k", range(1, 4), 2)
    section = sections.visualization(k, workspace().result.project.style)
    with top:
        layout.heading(section, "Can 64 variables be seen at once?")
    show.body(section)
