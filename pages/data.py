"""What was read, and what was done to it?"""

import numpy as np
import streamlit as st

from pca_explorer.analysis import frames
from pca_explorer.exports.catalogue import exports
from pca_explorer.topics import data
from pca_explorer.ui import controls, data_controls, show
from pca_explorer.ui.answers import answers, scales_of
from pca_explorer.ui.downloads import download
from pca_explorer.ui.encodings import encoding_preview
from pca_explorer.ui.reading import read_options
from pca_explorer.ui.workspace import workspace

PREVIEW_ROWS, PREVIEW_COLUMNS = 1000, 100

space = workspace()
result, table = space.result, space.result.file_table
summary = data.summary(result)
show.answer(summary.answer, summary.details, "What was read, and what was done to it?")

tabs = ["Columns", "Table as read", "Gaps", "Prepare", "Add groups"]
if scales_of(table):
    tabs.insert(2, "Answers")

with controls.tabs("data_tab", tabs) as tab:
    if tab == "Columns":
        data_controls.roles(result)
        download(exports(result, result.axes)["scores.csv"], "Scores (CSV)")
    elif tab == "Table as read":
        chosen = result.project.options
        read_options("read", chosen, table.options, table.sheets, space.change, table.offers)
        encoding_preview("read", result.project.source, table.options, space.change)
        show.note(
            "Changing the layout makes another table, so roles and left-out rows start afresh."
        )
        if table.limits:
            st.selectbox(**controls.declared("censored"), width=200)
        rows, columns = np.arange(min(table.rows, PREVIEW_ROWS)), [*table.roles][:PREVIEW_COLUMNS]
        show.table(frames.as_read(table, rows, columns))
        limits = " Where the file gives a limit, it stands in brackets." if table.limits else ""
        show.note(
            f"{len(rows):,} of {table.rows:,} rows and {len(columns):,} of {len(table.roles):,} "
            f"columns are shown.{limits}"
        )
    elif tab == "Answers":
        answers(result)
    elif tab == "Gaps":
        data_controls.gaps(result)
        show.section(data.gaps(result))
    elif tab == "Prepare":
        data_controls.kind(result)
        data_controls.preparation(result)
        data_controls.exclusions(result)
    else:
        data_controls.second_file(
            "joined",
            "A table of groups",
            "One of its columns must hold the labels of your rows. Rows are matched by label, in "
            "any order.",
        )

with st.container():
    show.answer("What was done" if result.notices else "The file needed no guesses or repairs.")
    show.notices(sorted(result.notices, key=lambda notice: notice.severity == "routine"))
