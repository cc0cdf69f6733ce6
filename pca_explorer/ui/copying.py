"""Buttons that copy, so that a slide, a document or a spreadsheet gets real cells.

They are plain HTML, which costs a redraw less than a widget. `exports/copying.js` does the rest.
"""

import json
from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from pca_explorer.notice import count
from pca_explorer.topics.section import SHARES

_MOST_CELLS = 10_000
_MOST_COLUMNS = 63  # of a table in Word
_IN_ATTRIBUTE = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&'"}


def copy_text(label: str, text: str) -> None:
    st.html(_button(label, json.dumps({"text": text}), "framed"), width="content")


def copy_button(label: str, frame: pd.DataFrame, notes: Sequence[str] = ()) -> None:
    """Among other buttons. The frame's index is its first column, and the notes are a last row."""
    rows = [[frame.index.name or "", *frame.columns], *frame.itertuples(name=None)]
    held = json.dumps({"rows": rows, "note": " ".join(notes)}, default=str)
    st.html(_button(label, held, "framed"), width="content")


def for_cells(rows: Sequence[Sequence[str]], note: str) -> str:
    """The HTML of a small button, for a table that is in words already."""
    return _button("Copy table", json.dumps({"rows": rows, "note": note}))


def for_frame(frame: pd.DataFrame, shares: bool = False) -> str:
    """The same for a frame without its index. Of a large one it copies the start, and says so."""
    part = frame.iloc[:, :_MOST_COLUMNS]
    part = part.head(_MOST_CELLS // max(1, part.shape[1]))
    sizes = zip(part.shape, frame.shape, ("row", "column"), strict=True)
    cut = " and ".join(count(kept, noun) for kept, whole, noun in sizes if kept < whole)
    header = json.dumps([*map(str, part.columns)])
    body = part.to_json(orient="values", double_precision=15, date_format="iso")[1:-1]
    rows = ",".join(filter(None, [header, body]))
    held = f'{{"rows":[{rows}],"shares":{json.dumps(SHARES if shares else ())}}}'
    return _button(f"Copy the first {cut}" if cut else "Copy table", held)


def _button(label: str, held: str, look: str = "") -> str:
    return (
        f'<button type="button" class="pca-copy {look}" aria-live="polite" '
        f"data-copy='{held.translate(_IN_ATTRIBUTE)}'>{escape(label)}</button>"
    )
