"""A control that was moved just as the session was lost still takes effect.

The browser sends every widget's value to the new session, which knows none of them yet. Once the
work is back and its page is drawn, a value that differs from the page's is the missed change.
As in memory.py, this reaches into Streamlit.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state.common import unpack_widget_state_value, user_key_from_element_id

from pca_explorer.ui.workspace import workspace

_SENT, _CONTROLS, _HISTORY = "values sent", "controls drawn", "history when first drawn"


def collect(starting: bool) -> None:
    """Note the values of widgets that this session has not drawn."""
    if starting or _SENT in st.session_state:
        sent, widgets = st.session_state.setdefault(_SENT, {}), _widgets()
        for widget in widgets.states.keys() - widgets.widget_metadata.keys():
            sent[widget] = widgets.get_serialized(widget)


def watch(key: str, apply: Callable[[Any], None]) -> None:
    if st.session_state.get(_SENT):
        st.session_state.setdefault(_CONTROLS, {})[key] = apply
        st.session_state.setdefault(_HISTORY, workspace().history)


def forget() -> None:
    for name in (_SENT, _CONTROLS, _HISTORY):
        st.session_state.pop(name, None)


def catch_up() -> None:
    if st.session_state.get(_HISTORY) is not workspace().history:
        forget()  # the user has made a change since, which the older values would take back
    sent, controls = st.session_state.get(_SENT, {}), st.session_state.get(_CONTROLS, {})
    forget()
    known, changed = _widgets().widget_metadata, False
    for widget in sent.keys() & known.keys():
        key = user_key_from_element_id(widget) or ""
        if key in controls and sent[widget]:
            value = known[widget].deserializer(unpack_widget_state_value(sent[widget]))
            if value != st.session_state[key]:
                controls[key](value)
                changed = True
    if changed:
        st.rerun()


def _widgets() -> Any:
    context: Any = get_script_run_ctx()
    return context.session_state._state._new_widget_state
