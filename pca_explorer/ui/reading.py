"""The controls that override the reader's guesses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pca_explorer.choices import CHOICES, EVERY_COLUMN, ReadOptions
from pca_explorer.tables.shapes.block_choice import block_label
from pca_explorer.ui.controls import bound, described

_WIDE = 308


def read_options(
    key: str,
    chosen: ReadOptions,
    guessed: ReadOptions,
    sheets: Sequence[str],
    apply: Callable[[Mapping[str, Any]], None],
    offers: Mapping[str, Sequence[str]] | None = None,
    is_second: bool = False,
) -> None:
    """`guessed` are the options as used, and `offers` is None where no table could be read."""
    form = _Form(key, chosen, guessed, apply, offers or {})
    binding, select = form.binding, form.select
    turned = (chosen.samples_in or guessed.samples_in) == "columns"
    with st.container(horizontal=True):
        select("samples_in")
        may_be_long = offers is None or "spread" in offers or guessed.spread
        if not turned and (may_be_long or chosen.spread is not None):
            select("spread", width=_WIDE)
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
            select("sheet", {sheet: sheet for sheet in sheets})
        if guessed.delimiter or not (sheets or offers is not None):
            select("delimiter")
        if guessed.encoding or not sheets:
            select("encoding", width=_WIDE)
        st.text_input(
            **binding("missing_codes", "; ".join(chosen.missing_codes), _codes),
            placeholder="such as -200; 999",
        )
    if turned:
        _features(form)
    elif "spread_rows" in form.offers:
        _spreading(form, is_second)


@dataclass(frozen=True)
class _Form:
    key: str
    chosen: ReadOptions
    guessed: ReadOptions
    apply: Callable[[Mapping[str, Any]], None]
    offers: Mapping[str, Sequence[str]]

    def binding(
        self, name: str, value: Any, convert: Callable[[Any], Any] = lambda value: value
    ) -> dict[str, Any]:
        def change(new: Any) -> None:
            self.apply({name: convert(new)})

        widget = bound(f"{self.key} {name}", value, change, (self.guessed, self.offers))
        return described(name) | widget | {"width": 200}

    def select(self, name: str, offered: Mapping[str, str] | None = None, width: int = 200) -> None:
        """With an entry that leaves it to the reader, and one for a value that is not listed."""
        declared = CHOICES[name].wording
        value, guess = getattr(self.chosen, name), getattr(self.guessed, name)
        assert declared is not None
        options = declared.values or offered or {}
        wording: dict[Any, str] = {"": "Automatic"}
        if value is not None:
            wording[value] = value
        elif guess is not None:
            wording[""] = f"Automatic: {options.get(guess, guess)}"
        wording.update(options)
        shown = "" if value is None else value
        widget = self.binding(name, shown, lambda new: None if new == "" else new)
        widget.update(options=[*wording], format_func=wording.__getitem__, width=width)
        st.selectbox(**widget)

    def column(self, name: str, worded: Callable[[str], str] = str) -> None:
        """One of the file's own columns, where there is something to choose."""
        offered = self.offers.get(name, ())
        if len(offered) > 1 or getattr(self.chosen, name):
            self.select(name, {each: worded(each) for each in offered}, _WIDE)


def _features(form: _Form) -> None:
    with st.container(horizontal=True):
        form.column("sample_block", block_label)
        form.column("feature_names")


def _spreading(form: _Form, is_second: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keys = form.binding("spread_rows", [*form.guessed.spread_rows], tuple)
        keys.update(options=form.offers["spread_rows"], width=_WIDE)
        st.multiselect(**keys)
        form.column("spread_names")
        form.column("spread_values", lambda each: "Every year" if each == EVERY_COLUMN else each)
        if not is_second:  # new rows are combined as the table is
            st.selectbox(**form.binding("repeats", form.chosen.repeats))
        st.checkbox(**form.binding("absent_zero", form.chosen.absent_zero))


def _codes(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))
