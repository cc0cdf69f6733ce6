"""The controls that override the reader's guesses."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pca_explorer.tables.table import ReadOptions
from pca_explorer.ui.controls import bound

_DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}
_ENCODINGS = {
    **{
        "utf_8": "UTF-8",
        "utf_16": "UTF-16",
        "cp1252": "Western European",
        "cp1250": "Central European",
    },
    **{"cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew"},
    **{"cp1256": "Arabic", "cp932": "Japanese", "gb18030": "Chinese, simplified"},
    **{"big5": "Chinese, traditional", "cp949": "Korean", "mac_roman": "Old Mac"},
}


def read_options(
    key: str,
    chosen: ReadOptions,
    guessed: ReadOptions,
    sheets: Sequence[str],
    apply: Callable[[Mapping[str, Any]], None],
) -> None:
    def change(name: str, convert: Callable[[Any], Any], value: Any) -> None:
        apply({name: convert(value)})

    def binding(
        name: str, value: Any, convert: Callable[[Any], Any] = lambda value: value
    ) -> dict[str, Any]:
        return {
            **bound(f"{key} {name}", value, partial(change, name, convert), guessed),
            "width": 200,
        }

    def select(label: str, name: str, options: Mapping[str, str]) -> None:
        value, guess = getattr(chosen, name), getattr(guessed, name)
        automatic = "Automatic" if value or not guess else f"Automatic: {options.get(guess, guess)}"
        wording = {"": automatic, **({value: value} if value else {}), **options}
        st.selectbox(
            label,
            [*wording],
            format_func=wording.__getitem__,
            **binding(name, value or "", lambda new: new or None),
        )

    with st.container(horizontal=True):
        st.selectbox(
            "Samples are in",
            ["rows", "columns"],
            help="Choose columns if each sample has a column and each measurement a row.",
            **binding("samples_in", chosen.samples_in),
        )
        st.number_input(
            "Row with the names",
            0,
            100_000,
            None,
            placeholder="Automatic"
            + ("" if guessed.header_row is None else f": {guessed.header_row or 'none'}"),
            help="Counted as in your spreadsheet. 0 means that the columns have no names.",
            **binding("header_row", chosen.header_row),
        )
        select("Decimal mark", "decimal", _DECIMALS)
        if sheets:
            select("Sheet", "sheet", {name: name for name in sheets})
        else:
            select("Cells are separated by", "delimiter", _DELIMITERS)
            select("Encoding", "encoding", _ENCODINGS)
        st.text_input(
            "Values that mean missing",
            placeholder="such as -200; 999",
            help="These apply to every column. Separate several with semicolons. Empty cells, NA "
            "and the like are always gaps.",
            **binding("missing_codes", "; ".join(chosen.missing_codes), _codes),
        )


def _codes(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))
