"""How do I take the results away?"""

import streamlit as st

from pca_explorer.exports import methods
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.command import command
from pca_explorer.exports.scripts import script
from pca_explorer.exports.workbook import size_notices
from pca_explorer.notice import count
from pca_explorer.topics import findings, scale_words
from pca_explorer.ui import contents, controls, show
from pca_explorer.ui.downloads import card, download
from pca_explorer.ui.export_controls import copyable, figure
from pca_explorer.ui.workspace import workspace

result = workspace().result
files = exports(result, result.axes)

show.answer(
    f"Save {count(result.rows, 'row')} on {findings.components(result.k)}, as you see them here.",
    question="How do I take the results away?",
)
left, right = st.columns(2)
with left, st.container(horizontal=True, height="stretch"):
    card(files["scores.csv"], "Scores (CSV)", "Each row's scores, with its label and groups.")
    card(files["results.xlsx"], "Excel workbook", "Your rows with their scores, and every table.")
with right, st.container(horizontal=True, height="stretch"):
    card(files["report.html"], "Report", "A one-page summary, then the details and methods.")
    card(files["analysis.pca"], "Project", "Your data and choices. Upload it later to carry on.")
too_large = size_notices(result)
show.notices(too_large)
with st.container(horizontal=True):
    if too_large:
        download(files["tables.zip"], "CSV tables (zip)")
    if result.new:
        download(files["new-rows.csv"], "New rows' scores (CSV)")

contents.chooser(result)

with controls.tabs("export_tab", ["Figures", "Methods text", "Command and scripts"]) as tab:
    if tab == "Figures":
        figure(result)
    elif tab == "Methods text":
        show.note("A paragraph for your paper, to copy:")
        copyable(methods.paragraph(result))
        if told := scale_words.results(result):
            show.note("And one for its results:")
            copyable(told)
    else:
        line = command(result)
        show.note(
            "Each of these gives the same numbers. Unpack the zip, and run them in its folder."
        )
        download(files["reproduce.zip"], "Scripts with their data (zip)")
        copyable(line.text, "bash")
        show.notices(line.notices, "command")
        with st.expander("Python, with scikit-learn"):
            copyable(script(result, "pca.py"), "python")
        with st.expander("R, with prcomp"):
            copyable(script(result, "pca.R"), "r")
