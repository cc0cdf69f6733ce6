"""The controls of the Ranking page. Any choice about the index puts the ranking to use."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pca_explorer.analysis.outliers import screen_new
from pca_explorer.analysis.pinning import pointing
from pca_explorer.analysis.ranking import ranking
from pca_explorer.analysis.result import Result
from pca_explorer.exports.catalogue import exports
from pca_explorer.notice import shorten
from pca_explorer.topics import ranking as topic
from pca_explorer.topics import ranking_words as words
from pca_explorer.ui import controls, show
from pca_explorer.ui.copying import copy_button
from pca_explorer.ui.downloads import download
from pca_explorer.ui.links import PRIVATE
from pca_explorer.ui.workspace import workspace

_LISTED_ROWS = 2000


def _use(result: Result, changes: Mapping[str, Any]) -> None:
    workspace().change({"rank_by": result.ranked, **changes})


def choices(result: Result) -> None:
    index, use = result.ranked, partial(_use, result)
    components, flipped = dict(enumerate(result.component_names())), index in result.flips
    ways = {
        flip: words.direction(result, 1 if flip == flipped else -1, 4) for flip in (False, True)
    }

    def point(flip: bool) -> None:
        use(pointing(result, index, flip))

    st.radio(
        "Higher means",
        [*ways],
        format_func=lambda flip: show.literal(ways[flip].removesuffix(", among others")),
        captions=[show.literal(f"{words.at_end(result, flip == flipped)} first.") for flip in ways],
        help="The data cannot say which end is the top. Your choice is kept when the analysis "
        "changes, and the component points the same way in every plot.",
        **controls.bound("higher means", flipped, point, ways),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Rank by",
            [*components],
            format_func=components.__getitem__,
            width=150,
            **controls.bound("rank_by", index, lambda new: use({"rank_by": new}), components),
        )
        st.text_input(
            "Name the index",
            max_chars=40,
            placeholder="such as Development",
            width=180,
            **controls.bound(
                f"name {index}",
                result.view.names.get(index, ""),
                lambda name: use({"names": {index: name.strip() or None}}),
            ),
        )
        if result.view.rank_by is None:
            about = "Its direction is then kept, and it goes into every export."
            st.button("Use this ranking", type="primary", help=about, on_click=partial(use, {}))
        else:
            st.button("Stop using it", on_click=partial(use, {"rank_by": None}))


def take_away(result: Result) -> None:
    order, shown = ranking(result).order, topic.shown_places(result)
    offers = {"Copy as a table": shown}
    if len(shown) < result.rows <= _LISTED_ROWS:
        offers[f"Copy all {result.rows:,} rows"] = np.arange(result.rows)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if result.rows > 6:
            st.number_input(**controls.declared("rank_ends"), width=130)
        for label, places in offers.items():
            notes = topic.footnotes(result, order[places])
            copy_button(label, topic.slide_table(result, places), notes)
        if result.view.rank_by is not None:
            files = exports(result)
            if files["results.xlsx"].quick:
                download(files["results.xlsx"], "Excel workbook")
            else:
                download(files["scores.csv"], "Scores (CSV)")


def find_row(result: Result) -> None:
    table, row = result.table, result.view.row
    row = row if row is not None and row < table.rows else None
    if table.rows <= _LISTED_ROWS:
        names = _distinct(result.labels.of(np.arange(table.rows)))
        st.selectbox(
            "Find a row",
            range(table.rows),
            index=None,
            format_func=names.__getitem__,
            placeholder="Type its name",
            width=300,
            **controls.choice("row", row, offer=names),
        )
    else:
        _search(result, row)
    if (point := topic.found_point(result)) is not None:
        show.section(topic.one_row(result, point))
    elif row is not None:
        show.notice(words.not_ranked(result, row))


def find_new_row(result: Result) -> None:
    if (new := screen_new(result)) is None or len(new.rows) > _LISTED_ROWS:
        return
    names = _distinct(new.names(np.arange(len(new.rows))))
    name = st.selectbox(
        "Find a new row",
        names,
        index=None,
        placeholder="Type its name",
        width=300,
        **controls.page_choice(f"{PRIVATE}new row", [None, *names], None),
    )
    if name:
        show.section(topic.one_row(result, names.index(name), new=True))


def _distinct(names: list[str]) -> list[str]:
    """A list tells its entries apart by their words."""
    if len({*names}) == len(names):
        return names
    return [f"{name} (row {number})" for number, name in enumerate(names, 1)]


def _search(result: Result, row: int | None) -> None:
    def find(query: str) -> None:
        found = result.labels.find(query) if query.strip() else np.empty(0, np.intp)
        workspace().change({"row": int(found[0]) if len(found) else None})
        if query.strip() and len(found) != 1:
            st.session_state["rank search"] = (
                f"{len(found):,} rows match “{shorten(query)}”. This is the first."
                if len(found)
                else f"No row matches “{shorten(query)}”."
            )

    name = "" if row is None else result.labels.of(np.array([row]))[0]
    binding = controls.bound("find rank", name, find)
    st.text_input("Find a row", placeholder="Label or number", width=300, **binding)
    if told := st.session_state.pop("rank search", None):
        show.note(told)
