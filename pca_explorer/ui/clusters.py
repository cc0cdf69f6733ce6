"""The tab that finds clusters, where they are named and taken away."""

import html
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pca_explorer.analysis.clusters import clusters
from pca_explorer.analysis.derived import with_derived
from pca_explorer.analysis.derived.cluster import CLUSTER, names, naming
from pca_explorer.analysis.portraits import portraits
from pca_explorer.analysis.result import Result
from pca_explorer.choices import CHOICES
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.workbook import size_notices
from pca_explorer.notice import listing
from pca_explorer.topics import clusters as topic
from pca_explorer.topics.cluster_words import sentences
from pca_explorer.topics.portraits import crossing
from pca_explorer.ui import controls, layout, show, waiting
from pca_explorer.ui.downloads import download
from pca_explorer.ui.workspace import workspace

_SEGMENTS = 4  # to begin with


def find_clusters(result: Result) -> None:
    """The suggested clusters show at once. They reach other pages when the user takes them up."""
    in_use = result.view.cluster_count is not None
    if not waiting.all_run(topic.CLUSTERS.jobs(result)):
        return
    with st.container(), waiting.progress("Looking for clusters…") as report:
        if not in_use:
            project = result.project.changed({"cluster_count": "auto"})
            result = with_derived(replace(result, project=project), report)
        part = topic.pictures(result, workspace().page.focus)
    with layout.lead(part, "Do the rows fall into clusters?", partial(topic.pictures, result)):
        _choices(result, in_use)
    if clusters(result).count == 1:
        return
    _names(result)
    if in_use:
        _take_away(result)
    layout.rest(part)
    _crossing(result)


def _use(changes: Mapping[str, Any]) -> None:
    """Clusters colour the plots from when they are taken up, until another colour is chosen."""
    start = {"cluster_count": "auto", "colour": None}
    workspace().change({**({} if workspace().project.view.cluster_count else start), **changes})


def _stop_using(result: Result) -> None:
    colour = None if result.view.colour == CLUSTER.name_in(result) else result.view.colour
    workspace().change({"cluster_count": None, "colour": colour})


def _choices(result: Result, in_use: bool) -> None:
    found, wanted = clusters(result), result.view.cluster_count
    most = min(int(CHOICES["cluster_count"].bounds.le or 0), result.rows)
    options: dict[Any, str] = {
        "auto": f"As found ({found.natural if found.natural > 1 else 'none'})",
        **{number: f"Cut into {number}" for number in range(2, most + 1)},
    }
    options.setdefault(wanted, f"Cut into {wanted}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "How many",
            [*options],
            format_func=options.__getitem__,
            help="One cloud can still be cut into segments of similar rows, as for a mailing.",
            width=180,
            **controls.bound("clusters", wanted, lambda new: _use({"cluster_count": new}), options),
        )
        with st.popover("Method"):
            st.radio(**controls.declared("cluster_method"))
        if found.count == 1 == found.natural:
            cut = partial(_use, {"cluster_count": min(_SEGMENTS, most)})
            st.button("Cut into segments anyway", type="primary", on_click=cut)
        if in_use:
            st.button("Stop using them", on_click=partial(_stop_using, result))
        elif found.count > 1:
            st.button(
                "Use these clusters",
                type="primary",
                help="They then colour every plot, and go into every export.",
                on_click=partial(_use, {}),
            )


def _names(result: Result) -> None:
    column, given = CLUSTER.name_in(result), clusters(result).given
    typical = portraits(result, column).typical

    def rename(code: int, name: str) -> None:
        _use(naming(result, code, name))

    show.answer(f"Name the {clusters(result).noun}s")
    label = f" ({result.named(name)})" if (name := result.labels.label_column) else ""
    for code, sentence in enumerate(sentences(result, column)):
        with st.container(gap="xxsmall"):
            st.text_input(
                f"Name of {clusters(result).noun} {code + 1}",
                placeholder=names(result)[code] if code not in given else None,
                max_chars=60,
                label_visibility="collapsed",
                width=310,
                **controls.bound(f"cluster {code}", given.get(code, ""), partial(rename, code)),
            )
            st.html(f'<div class="pca-text"><p>{html.escape(sentence)}</p></div>')
            show.note(f"Most typical{label}: {listing(result.row_names(typical[code]))}.")


def _take_away(result: Result) -> None:
    files = exports(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        if size_notices(result):
            download(files["scores.csv"], "Scores (CSV)")
        else:
            download(files["results.xlsx"], "Excel workbook")
        if result.new:
            download(files["new-rows.csv"], "New rows (CSV)")
        show.note(f"The names are in the column {CLUSTER.name_in(result)}.")


def _crossing(result: Result) -> None:
    column = CLUSTER.name_in(result)
    known = [*result.labels.groups, *result.labels.with_role("categories")]
    if not (others := [name for name in known if name != column]):
        return
    fold = st.expander("Against a known group", key="crossing", on_change="rerun")
    if fold.open:
        with fold:
            binding = controls.page_choice("crossed", others, others[0])
            other = st.selectbox(
                "Group", others, format_func=result.table.title, width=260, **binding
            )
            show.note(topic.agreement(result, other))
            show.table(crossing(result, column, other))
