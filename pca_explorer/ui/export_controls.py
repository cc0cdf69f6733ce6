"""The Export page's figure, with the controls for how figures look."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pca_explorer.analysis.cloud import VECTOR_POINTS, Focus
from pca_explorer.analysis.grouping import grouping, is_continuous
from pca_explorer.analysis.result import Result
from pca_explorer.exports import figures
from pca_explorer.figures import theme
from pca_explorer.notice import shorten
from pca_explorer.topics.catalogue import exported
from pca_explorer.topics.section import Chart
from pca_explorer.ui import controls, show, waiting
from pca_explorer.ui.chart import show_chart
from pca_explorer.ui.controls import bound, declared
from pca_explorer.ui.workspace import workspace


def figure(result: Result) -> None:
    """One figure at the size at which it is saved, with its controls and its caption."""
    style, focus = result.project.style, workspace().page.focus
    topics = {topic.title: topic for topic in exported(result)}
    pickers, names = st.container(horizontal=True, vertical_alignment="bottom"), [*topics]
    binding = controls.page_choice("topic", names, names[0])
    topic = topics[pickers.selectbox("Topic", names, width=230, **binding)]
    if not waiting.all_run(topic.jobs(result)):
        return
    section = topic.build(result, focus)
    titles, place = [chart.title for chart in section.charts], 0
    if not titles:
        show.answer(section.answer, section.details)
        return
    if len(titles) > 1:
        binding = controls.page_choice("figure", titles, titles[0])
        place = titles.index(pickers.selectbox("Figure", titles, width=290, **binding))

    def rebuild(focus: Focus) -> Chart:
        return topic.build(result, focus).charts[place]

    chart = section.charts[place]
    layout = chart.figure["layout"] | {"height": figures.css_pixels(style.height_cm)}
    preview, options = st.columns([2, 1], gap="medium")
    with preview, st.container(width=figures.css_pixels(style.width_cm)):
        show_chart(replace(chart, figure=chart.figure | {"layout": layout}, caption=""), rebuild)
        if layout.get("meta", {}).get("thinned"):  # the saved figure has more points
            chart = rebuild(replace(focus, most_points=VECTOR_POINTS))
        show.note("A caption to copy:")
        copyable(f"{style.titles.get(chart.key, chart.title)}. {chart.caption}")
    with options:
        _look(result, chart)
        _size()


def copyable(text: str, language: str | None = None) -> None:
    st.code(text, language, wrap_lines=True)


def _look(result: Result, chart: Chart) -> None:
    space, style = workspace(), result.project.style
    st.text_input(
        "Title",
        max_chars=120,
        placeholder="No title",
        **bound(
            f"title {chart.key}",
            style.titles.get(chart.key, ""),
            lambda title: space.change({"titles": {chart.key: title.strip() or None}}),
        ),
    )
    with st.container(horizontal=True):
        st.number_input(**declared("font_size"))
        st.number_input(**declared("point_size"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(**declared("palette"))
        if result.colour and not is_continuous(result, result.colour):
            popover = st.popover("Group colours", key="group colours", on_change="rerun")
            if popover.open:  # a picker that is made while hidden would open showing black
                with popover:
                    _group_colours(result)


def _group_colours(result: Result) -> None:
    space, style, groups = workspace(), result.project.style, grouping(result, result.colour)

    def paint(name: str, colour: str) -> None:
        space.change({"group_colours": {name: colour}})

    with st.container(horizontal=True):
        for place, (name, slot) in enumerate(zip(groups.names, groups.slots, strict=True)):
            colour = theme.colour_of(name, slot, style)
            binding = bound(f"group colour {place}", colour, partial(paint, name))
            st.color_picker(show.literal(shorten(name, 24)), width=110, **binding)
    if style.group_colours:
        reset = {"group_colours": dict.fromkeys(style.group_colours)}
        st.button("Use the palette's colours", on_click=partial(space.change, reset))


def _size() -> None:
    with st.container(horizontal=True):
        st.number_input(**declared("width_cm"))
        st.number_input(**declared("height_cm"))
    st.number_input(**declared("dpi"), step=50)
    show.note("Save with ↓ SVG or ↓ PNG above the figure. Colours and sizes apply to all figures.")
