"""A choice of encoding, made by looking at the file's own words in each."""

import codecs
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from pca_explorer.choices import ReadOptions, Source
from pca_explorer.tables.formats.encoding import TITLES
from pca_explorer.tables.formats.glimpse import encoding_previews
from pca_explorer.ui import show
from pca_explorer.ui.controls import bound


def encoding_preview(
    key: str,
    source: Source,
    used: ReadOptions,
    apply: Callable[[Mapping[str, Any]], None],
    is_open: bool = False,
) -> None:
    """Nothing for a file that is not text, or plain ASCII."""
    if not is_open and (used.encoding is None or source.data.isascii()):
        return
    fold = st.expander(
        "Do letters look wrong?", is_open, key=f"{key} letters", type="compact", on_change="rerun"
    )
    if not fold.open:
        return
    with fold:
        if not (looks := encoding_previews(source.data, used.sheet)):
            show.note("No encoding would show this file's letters differently.")
            return
        current = None
        with suppress(LookupError, ValueError):
            current = codecs.lookup(used.encoding or "").name
        binding = bound(
            f"{key} encoding by sight",
            current if current in looks else None,
            lambda name: apply({"encoding": name}),
            looks,
        )
        with st.container(height=230 if len(looks) > 6 else "content", border=True):
            st.radio(
                "Choose the line that is spelled right",
                [*looks],
                index=None,
                format_func=lambda name: f"{show.literal(looks[name])} :gray[— {TITLES[name]}]",
                **binding,
            )
