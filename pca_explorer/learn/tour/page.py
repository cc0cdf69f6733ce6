"""The tour on the page. It is sent once, and the browser plays it without asking again."""

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.figures import theme
from pca_explorer.learn.tour.scene import scene
from pca_explorer.ui.chart import asset

_SOURCES = {
    "html": asset("learn/tour/tour.html"),
    "css": asset("learn/tour/tour.css"),
    "js": "".join(asset(f"learn/tour/{name}.js") for name in ("frames", "painter", "tour")),
}


def show_tour(result: Result) -> None:
    data = {"scene": theme.to_json(scene(result)), "of": result.project.source.name}
    component = st.components.v2.component("pca_tour", isolate_styles=False, **_SOURCES)
    component(key="tour", data=data)
