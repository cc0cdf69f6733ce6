"""The controls that override the reader's guesses."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pca_explorer.choices import CHOICES, ReadOptions
from pca_explorer.ui.controls import bound, described


def read_options(
    key: str,
    chosen: ReadOptions,
    guessed: ReadOptions,
    sheets: Sequence[str],
    apply: Callable[[Mapping[str, Any]], None],
    offers: Mapping[str, Sequence[str]] | None = None,
) -> None:
    def change(name: str, convert: Callable[[Any], Any], value: Any) -> None:
        apply({name: convert(value)})

    def binding(
        name: str, value: Any, convert: Callable[[Any], Any] = lambda value: value
    ) -> dict[str, Any]:
        widget = bound(f"{key} {name}", value, partial(change, name, convert), guessed)
        return described(name) | widget | {"width": 200}

    def select(name: str, offered: Sequence[str] = ()) -> None:
        """With an entry that leaves it to the reader, and one for a value that is not listed."""
        declared, value, guess = (
            CHOICES[name].wording,
            getattr(chosen, name),
            getattr(guessed, name),
        )
        assert declared is not None
        options = declared.values or {each: each for each in offered}
        automatic = "Automatic" if value or not guess else f"Automatic: {options.get(guess, guess)}"
        wording = {"": automatic}
        if value:
            wording[value] = value
        wording.update(options)
        widget = binding(name, value or "", lambda new: new or None)
        widget.update(options=[*wording], format_func=wording.__getitem__)
        st.selectbox(**widget)

    with st.container(horizontal=True):
        select("samples_in")
        st.number_input(
            **binding("header_row", chosen.header_row),
            min_value=0,
            max_value=100_000,
            value=None,
            placeholder="Automatic"
            + ("" if guessed.header_row is None else f": {guessed.header_row or 'none'}"),
        )
        select("decimal")
        if sheets:
            select("sheet", sheets)
        if guessed.delimiter or not sheets:  # the sheets of an archive may be text files
            select("delimiter")
        if guessed.encoding or not sheets:
            select("encoding")
        st.text_input(
            **binding("missing_codes", "; ".join(chosen.missing_codes), _codes),
            placeholder="such as -200; 999",
        )


def _codes(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))
