"""The controls of the Groups page's comparison, and of looking past a batch."""

from collections.abc import Sequence

import streamlit as st

from pca_explorer.analysis import comparison
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.separation import axes_for, separating
from pca_explorer.topics.comparison import COMPARISON
from pca_explorer.topics.links import links
from pca_explorer.ui import contents, controls, data_controls, show, waiting
from pca_explorer.ui.workspace import workspace

_WIDTH = 240


def compare(result: Result) -> None:
    column, top = comparison.compared(result), st.container()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        offered = [*comparison.comparable(result), *comparison.two_valued(result)]
        _select("compare", column, offered, "" if column else "None")
        if column:
            batch = comparison.adjusted_for(result)  # which the comparison is always within
            blocks = [n for n in comparison.batch_columns(result) if n not in (column, batch)]
            _select("within", comparison.blocked_by(result, column), blocks, batch or "All rows")
    jobs = COMPARISON.jobs(result)
    with top:
        if not waiting.all_run(jobs):
            show.answer("Comparing these groups takes a while.", question="Do my groups differ?")
            return
        section = COMPARISON.build(result, Focus())
        show.heading(section, "Do my groups differ?")
    differ = any(job.run().differ_in_position for job in jobs)
    if jobs and (best := separating(result, comparison.setup(result), differ)):
        axes = axes_for(result, best) or result.axes
        names = show.literal(" and ".join(map(result.component_name, best)))
        if row.button(f"Show {names} on Explore"):
            workspace().change({"axes": axes, "colour": column})
            st.switch_page("pages/explore.py")
    if jobs:
        with row:
            contents.tick(COMPARISON, result, "In the report and methods text")
    show.body(section)
    if not column:
        about = "One of its columns must hold the labels of your rows."
        data_controls.second_file("joined", "A table of groups", about)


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
