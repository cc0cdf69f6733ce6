"""An upload box that hands its file over and is empty again."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pca_explorer import limits
from pca_explorer.tables.table import Source


def uploader(label: str, name: str, receive: Callable[[Source], None], **more: Any) -> None:
    """A box that kept its file would copy it on every click, which large files make slow."""
    counter = f"files through {name}"
    key = f"{name} {st.session_state.get(counter, 0)}"

    def received() -> None:
        upload, context = st.session_state[key], get_script_run_ctx()
        if isinstance(upload, UploadedFile) and context:
            st.session_state[counter] = st.session_state.get(counter, 0) + 1
            # Streamlit only forgets a file when the browser removes it from the box.
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
            receive(Source(upload.name, upload.getvalue()))

    st.file_uploader(
        label, key=key, on_change=received, max_upload_size=limits.FILE_MB.value, **more
    )
