"""Input that could not be used: why, how it was read, and what would change that."""

import streamlit as st

from pca_explorer.choices import ReadOptions
from pca_explorer.notice import Notice, shorten
from pca_explorer.ui import show
from pca_explorer.ui.reading import read_options
from pca_explorer.ui.workspace import Rejection, Workspace


def explain(space: Workspace, rejection: Rejection) -> None:
    project, shown = rejection.project, space.result.project
    if project is None or project.source is shown.source:
        notice = rejection.notice
        if project and (sheet := project.options.sheet) and sheet != shown.options.sheet:
            notice = _rejected_notice(f"Sheet “{shorten(sheet)}”", notice)
        show.notice(notice, apply=space.retry)
        st.button("Dismiss", on_click=space.stop)
        return
    show.notice(_rejected_notice(project.source.name, rejection.notice), apply=space.retry)
    with st.expander("Read it another way", type="compact"):
        read_options("retry", project.options, ReadOptions(), (), space.retry)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(f"Still showing {shown.source.name}.")
        st.button("Dismiss", on_click=space.stop)


def _rejected_notice(name: str, cause: Notice) -> Notice:
    message = f"{shorten(name, 60)} could not be analysed. {cause.message}"
    return Notice(cause.code, cause.severity, message, cause.remedies)
