"""An upload box that hands its file over and is empty again."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pca_explorer import limits
from pca_explorer.choices import Source
from pca_explorer.ui import memory


def uploader(label: str, name: str, receive: Callable[[Source], None], **more: Any) -> None:
    """A box that kept its file would copy it on every click, which large files make slow."""
    counter = f"files through {name}"
    key = f"{name} {st.session_state.get(counter, 0)}"

    def received() -> None:
        if isinstance(upload := st.session_state[key], UploadedFile):
            st.session_state[counter] = st.session_state.get(counter, 0) + 1
            memory.forget_upload(upload.file_id)
            receive(Source(upload.name, upload.getvalue()))

    st.file_uploader(label, key=key, on_change=received, max_upload_size=limits.upload_mb(), **more)
