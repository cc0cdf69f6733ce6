"""What happens around every page: the workspace is brought up to date, then the page is drawn."""

import gc
from collections.abc import Sequence
from functools import cache

import streamlit as st

from pca_explorer.notice import Notice, listing, shorten
from pca_explorer.ui import links, memory, refusal, show, sidebar, waiting
from pca_explorer.ui.chart import asset
from pca_explorer.ui.keeping import missed
from pca_explorer.ui.keeping.keeper import Keeper, keeper
from pca_explorer.ui.work import is_own
from pca_explorer.ui.workspace import Workspace, workspace

_WITH_THEIR_OWN_K = ("Playground", "Applications")
_SCRIPT = asset("ui/frame.js") + asset("exports/copying.js")
_STYLE = f"<style>{asset('ui/style.css')}</style>"

_WAITING = "Opening…"


def run(page: st.Page, pages: Sequence[st.Page] = ()) -> None:
    title = f"{page.title} · PCA Explorer"
    st.set_page_config(title, "📐", layout="wide", initial_sidebar_state="auto")
    st.html(_STYLE)
    _freeze_libraries()
    keeping, kept, top = keeper(), st.container(key="keeping"), st.container()
    if keeping.is_waiting():
        with kept:
            keeping.show(page.title, waiting=True)
        top.html(f'<p class="pca-note" role="status">{_WAITING}</p>')
        return
    wanted, keeping.page = keeping.page, None
    for other in pages:
        if other.title == wanted != page.title:
            st.switch_page(other)
    space = workspace()
    with st.sidebar:
        st.html('<div class="pca-name">PCA Explorer</div>')
        steps = st.container(horizontal=True, gap="medium", key="history")
        sidebar.own_data()
    try:
        with top:
            _refresh(space, keeping)
            if space.rejection:
                refusal.explain(space, space.rejection)
    finally:  # after a fault too, since the browser holds clicks back until it hears
        with kept:
            keeping.show(page.title)
    with steps:
        sidebar.undo_and_redo()
    with st.sidebar:
        sidebar.choices(
            space.result, page.title != "Playground", page.title not in _WITH_THEIR_OWN_K
        )
        news = space.rejection or space.result.project.new_rows
        script = f"<script>{{ const news = {id(news) if news else 0}; {_SCRIPT} }}</script>"
        st.html(script, unsafe_allow_javascript=True)
    space.visit(page.title)
    page.run()
    if space.bad_link_values:
        with top:
            show.notice(_bad_link(space.bad_link_values))
    missed.catch_up()
    links.publish(space)
    memory.forget_absent_widgets()


@cache
def _freeze_libraries() -> None:
    """Collecting garbage is several times as quick when it passes over the libraries."""
    gc.freeze()


def _refresh(space: Workspace, keeping: Keeper) -> None:
    from_link = space.shown is None and space.is_from_link
    if not space.up_to_date:
        label = "Reading and analysing…"
        if space.shown is None and is_own(space.project):
            label = f"Bringing back {show.literal(shorten(space.project.source.name, 60))}…"
        with waiting.progress(label, space.stop) as report:
            keeping.announce_new_files()
            space.refresh(report)
    if from_link:
        links.check_against_data(space)


def _bad_link(names: Sequence[str]) -> Notice:
    return Notice(
        "bad-link",
        "warning",
        f"The link has a value for {listing(names)} that cannot be used, so the usual one is "
        "shown.",
    )
