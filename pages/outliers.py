"""Which rows are odd, and why?"""

from functools import partial

import streamlit as st

from pca_explorer.analysis.outliers import screen, screen_new, screening_jobs
from pca_explorer.topics import outliers
from pca_explorer.ui import controls, data_controls, odd_rows, topics, waiting
from pca_explorer.ui.workspace import workspace

result = workspace().result
ready = waiting.all_run(screening_jobs(result))
new = screen_new(result) if ready else None

# With new rows, they are the question: the fitted rows are only the reference.
with st.container():
    if new:
        build = partial(outliers.new_rows, result, new)
        odd_rows.inspect(result, new, build, "Which of the new rows are odd, and why?")
with st.container():
    if ready:
        question = "" if new else "Which rows are odd, and why?"
        odd_rows.inspect(result, screen(result), partial(outliers.fitted_rows, result), question)
topics.stacked("outliers", result)

data_controls.second_file(
    "new_rows",
    "New rows to check",
    "A file with the same column names. Its rows are checked against this analysis without "
    "changing it.",
)
levels = {
    level: f"{100 * level:g}%" for level in sorted({0.9, 0.95, 0.99, 0.999, result.view.confidence})
}
about = "The part of ordinary rows that stays within each limit."
controls.select("Limits at", "confidence", result.view.confidence, levels, help=about, width=160)
