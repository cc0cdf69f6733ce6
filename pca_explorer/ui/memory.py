"""Let go of users' data where Streamlit would hold on to it.

None of this has a public interface, so requirements.txt allows one minor version of Streamlit.
"""

import asyncio
import ctypes
import gc
import platform
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_BETWEEN_SWEEPS = 2  # seconds
# Linux's allocator keeps what is freed, unless it is asked.
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def forget_upload(file_id: str) -> None:
    """A file is otherwise kept until the browser removes it from its box."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def forget_absent_widgets() -> None:
    """Their callbacks are otherwise kept for good, and with them the results they refer to."""
    context: Any = get_script_run_ctx()
    known = context.session_state._state._new_widget_state.widget_metadata
    present = context.shared.widget_ids_this_run.snapshot()
    for widget in known.keys() - present:
        # A chart's events come through a hidden widget, whose id contains the chart's own.
        if not any(each in widget for each in present):
            known.pop(widget, None)


async def sweep() -> None:
    """Collecting garbage after every run, as Streamlit would, takes a third of a class's time."""
    if _GLIBC:  # or each thread's heap would keep up to 64 MB, which no trimming reaches
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 4 << 20)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 2 << 20)
    while True:
        await asyncio.sleep(_BETWEEN_SWEEPS)
        if _empty_expired_sessions():
            gc.collect()
            if _GLIBC:
                _GLIBC.malloc_trim(0)
        elif any(gc.get_count()[1:]):  # or else the server has been idle
            gc.collect()


def _empty_expired_sessions() -> bool:
    """One is otherwise kept until another visitor leaves."""
    sessions: Any = Runtime.instance()._session_mgr
    expired = sessions._session_storage._cache.expire()
    for _, each in expired:  # emptied, since the server's loop still refers to the last one
        each.session.shutdown()
        each.session.session_state.clear()
        each.session.session_state._new_widget_state.widget_metadata.clear()
    return bool(expired)
