"""The controls of the Groups page's comparison, and of looking past a batch."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pca_explorer.analysis import comparison
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.separation import axes_for, separating
from pca_explorer.topics.clusters import CLUSTERS
from pca_explorer.topics.comparison import COMPARISON
from pca_explorer.topics.links import links
from pca_explorer.ui import contents, controls, data_controls, layout, show, waiting
from pca_explorer.ui.workspace import workspace

_WIDTH = 170


def compare(result: Result) -> None:
    question, jobs = "Do my groups differ?", COMPARISON.jobs(result)
    if not waiting.all_run(jobs):
        show.answer("Comparing these groups takes a while.", question=question)
        _which_groups(result)
        return
    section = COMPARISON.build(result, Focus())
    if not section.charts:
        show.heading(section, question)
        _which_groups(result)
        if not comparison.compared(result):
            _without_groups()
        return
    with layout.lead(section, question):
        _which_groups(result)
        differ = any(job.run().differ_in_position for job in jobs)
        if best := separating(result, comparison.setup(result), differ):
            axes = axes_for(result, best) or result.axes
            names = show.literal(" and ".join(map(result.component_name, best)))
            if st.button(f"Show {names} on Explore"):
                workspace().change({"axes": axes, "colour": comparison.compared(result)})
                st.switch_page("pages/explore.py")
        contents.tick(COMPARISON, result, "In the report and methods text")
    layout.rest(section)


def _which_groups(result: Result) -> None:
    column = comparison.compared(result)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = [*comparison.comparable(result), *comparison.two_valued(result)]
        _select("compare", column, offered, "" if column else "None")
        if column:
            batch = comparison.adjusted_for(result)  # which the comparison is always within
            blocks = [n for n in comparison.batch_columns(result) if n not in (column, batch)]
            _select("within", comparison.blocked_by(result, column), blocks, batch or "All rows")


def _without_groups() -> None:
    about = "One of its columns must hold the labels of your rows."
    data_controls.second_file("joined", "A table of groups", about)
    to_clusters = partial(workspace().choose, {"groups_tab": CLUSTERS.tab})
    st.button("Find clusters instead", on_click=to_clusters)


def batches(result: Result) -> None:
    section = links(result)
    show.heading(section, "What else do the components go with?")
    _select("adjust_for", comparison.adjusted_for(result), comparison.batch_columns(result), "None")
    show.body(section)


def _select(name: str, value: str, columns: Sequence[str], nothing: str = "") -> None:
    options = {"": nothing} if nothing else {}
    options |= {name: workspace().result.table.title(name) for name in [*columns, value] if name}
    if columns or value:
        st.selectbox(
            options=[*options],
            format_func=options.__getitem__,
            width=_WIDTH,
            **controls.described(name),
            **controls.choice(name, value, lambda column: column or None, options),
        )
