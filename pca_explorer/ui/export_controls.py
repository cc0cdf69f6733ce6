"""The Export page's figure, with the controls for how figures look."""

from functools import partial
from html import unescape

import streamlit as st

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.grouping import grouping, is_continuous
from pca_explorer.analysis.result import Result
from pca_explorer.choices.style import PRESETS, Style
from pca_explorer.exports import figures
from pca_explorer.figures import theme
from pca_explorer.notice import shorten
from pca_explorer.topics.catalogue import exported
from pca_explorer.topics.categories import CATEGORIES
from pca_explorer.topics.components import STABILITY
from pca_explorer.topics.section import Chart
from pca_explorer.topics.variables import CONTRIBUTIONS, LOADINGS
from pca_explorer.ui import controls, plot_controls, show, waiting
from pca_explorer.ui.chart import show_chart
from pca_explorer.ui.controls import bound, declared
from pca_explorer.ui.workspace import workspace


def figure(result: Result) -> None:
    """One figure as it is saved, with all its finishing and its caption."""
    style, focus = result.project.style, workspace().page.focus
    topics = {topic.title: topic for topic in exported(result)}
    preview, options = st.columns([2, 1], gap="medium")
    with options:
        binding = controls.page_choice("topic", [*topics], next(iter(topics)))
        topic = topics[st.selectbox("Topic", [*topics], **binding)]
        if topic in (LOADINGS, CONTRIBUTIONS, CATEGORIES, STABILITY):
            plot_controls.component(result.unrotated if topic is STABILITY else result)
    with preview:
        if not waiting.all_run(topic.jobs(result)):
            return
        section = topic.build(result, focus)
        titles, place = [chart.title for chart in section.charts], 0
        if not titles:
            show.answer(section.answer, section.details)
            return
    if len(titles) > 1:
        binding = controls.page_choice("figure", titles, titles[0])
        place = titles.index(options.selectbox("Figure", titles, **binding))

    def rebuild(focus: Focus) -> Chart:
        return topic.build(result, focus).charts[place]

    chart = section.charts[place]
    thinned = chart.figure["layout"].get("meta", {}).get("thinned")
    with preview:
        show_chart(chart, rebuild, preview=True)
    with options:
        _preset(style)
        _text("Title", "titles", chart.key, "No title")
        if thinned:
            st.toggle(**declared("every_row"))
        parts = {"Exact size": _size, "Axes and legend": _axes, "Colours and points": _colours}
        if chart.key == "scores":
            parts["Labels, arrows and outlines"] = lambda result, chart: plot_controls.marks(result)
        with st.container(gap="xsmall"):
            for name, controls_of in parts.items():
                fold = st.expander(name, key=f"finishing {name}", on_change="rerun")
                if fold.open:  # a widget that is made while hidden would miss its value
                    with fold:
                        controls_of(result, chart)


def copyable(text: str, language: str | None = None) -> None:
    st.code(text, language, wrap_lines=True)


def _preset(style: Style) -> None:
    def apply(name: str | None) -> None:
        workspace().change(PRESETS.get(name or "", {}))

    now = vars(style) | {"saved_font_size": style.paper_font_size}
    used = next((name for name, its in PRESETS.items() if its.items() <= now.items()), None)
    label = f"Size: {style.width_cm:g} × {style.height_cm:g} cm"
    st.segmented_control(label, [*PRESETS], width="stretch", **bound("preset", used, apply))


def _text(label: str, field: str, name: str, placeholder: str) -> None:
    space = workspace()
    binding = bound(
        f"{field} {name}",
        space.result.project.value(field).get(name, ""),
        lambda text: space.change({field: {name: text.strip() or None}}),
    )
    st.text_input(label, max_chars=120, placeholder=placeholder, **binding)


def _size(result: Result, chart: Chart) -> None:
    with st.container(horizontal=True):
        for side in ("width_cm", "height_cm"):
            field = declared(side)
            field |= {end: float(field[end]) for end in ("min_value", "max_value")}
            st.number_input(**field, step=0.5, format="%g")
    with st.container(horizontal=True):
        _text_size("saved_font_size", result.project.style.paper_font_size)
        st.number_input(**declared("dpi"), step=50)


def _text_size(name: str, pixels: int) -> None:
    field = controls.described(name) | controls.choice(name, pixels)
    sizes = range(field.pop("min_value"), field.pop("max_value") + 1)
    st.selectbox(options=sizes, format_func=lambda each: f"{0.75 * each:g} pt", **field)


def _axes(result: Result, chart: Chart) -> None:
    axes = figures.titled_axes(chart)
    sides = ("across", "in depth", "up") if "zaxis" in axes else ("across", "up")
    for axis, side in zip(figures.AXES, sides, strict=False):
        if name := axes.get(axis):
            usual = unescape(name.partition(": ")[2].replace("<br>", " "))
            _text(f"Axis title {side}", "axis_titles", name, usual)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(**declared("legend"))
        st.toggle(**declared("grid"))


def _colours(result: Result, chart: Chart) -> None:
    with st.container(horizontal=True):
        st.selectbox(**declared("palette"))
        st.number_input(**declared("point_size"))
    _text_size("font_size", result.project.style.font_size)
    if result.colour and not is_continuous(result, result.colour):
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
