"""Buttons that save a file."""

import mimetypes
from functools import partial
from weakref import WeakKeyDictionary

import streamlit as st

from pca_explorer.analysis.cache import Job
from pca_explorer.exports.catalogue import Export
from pca_explorer.memo import Memo
from pca_explorer.topics.catalogue import exported
from pca_explorer.ui import show, waiting
from pca_explorer.ui.workspace import workspace

_KEPT_FILES = 3


def download(export: Export, label: str, about: str = "") -> None:
    """A quick file is built by the click that saves it. A slow one is prepared first."""
    result = workspace().result
    # Prepared files are dropped with the result that they describe.
    by_result = st.session_state.setdefault("prepared files", WeakKeyDictionary())
    prepared: Memo = by_result.setdefault(result, Memo(_KEPT_FILES))
    # A topic that has been run since belongs in the file, so that is prepared again.
    key = export.name, *(topic.ready(result) for topic in exported(result))
    job = Job(f"Prepare: {label}", prepared, key, export.build, export.quick)
    if job.quick or waiting.on_request(job) is not None:
        st.download_button(
            label,
            partial(export.build, None) if job.quick else job.run,
            export.name,
            mimetypes.guess_type(export.name)[0],
            icon=":material/download:",
            on_click="ignore",
        )
    if about or export.caution:
        show.note(f"{about} {export.caution}".strip())


def card(export: Export, title: str, about: str) -> None:
    with st.container(border=True, height="stretch", gap="xsmall"):
        download(export, title, about)
