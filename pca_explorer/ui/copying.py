"""A button that copies a table, so that a slide, a document or a spreadsheet gets real cells."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from pca_explorer.ui.chart import asset

_SOURCES: dict[str, Any] = {
    "html": '<button type="button" aria-live="polite"></button>',
    "js": asset("ui/copying.js"),
    "css": """
        button {
          min-height: 2.5rem; padding: 0 0.75rem; cursor: pointer;
          font: inherit; font-size: 0.875rem; color: inherit;
          background: none; border: 1px solid var(--st-border-color); border-radius: 0.5rem;
        }
        button:hover { background: rgba(128, 134, 146, 0.15); }
    """,
}
_FORMULA = re.compile(r"\s*[=+\-@](?![\d.,]+$)")


def copy_button(label: str, frame: pd.DataFrame, notes: Sequence[str] = ()) -> None:
    """The cells go as they print, and the notes in a last row."""
    rows = [[frame.index.name or "", *frame.columns], *frame.itertuples(name=None)]
    header, *body = cells = [[*map(_cell, row)] for row in rows]
    parts = [_row("th", header), *(_row("td", row) for row in body)]
    if note := _cell(" ".join(notes)):
        parts.append(f'<tr><td colspan="{len(header)}"><small>{escape(note)}</small></td></tr>')
    data = {
        "label": label,
        "html": f'<meta charset="utf-8"><table>{"".join(parts)}</table>',
        "text": "\n".join(filter(None, [*map("\t".join, cells), note])),
    }
    component = st.components.v2.component("pca_copy", **_SOURCES)
    component(key=f"copy {label}", data=data, width="content")


def _cell(value: object) -> str:
    """On one line, and not to be run as a formula."""
    text = " ".join(str(value).split())
    return f"'{text}" if _FORMULA.match(text) else text


def _row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f'<{tag} align="left">{escape(c)}</{tag}>' for c in cells) + "</tr>"
