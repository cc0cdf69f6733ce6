"""The controls that put a block's answers in order, and say which of them mean missing."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.notice import count, listing
from pca_explorer.tables.table import Scale, Table
from pca_explorer.tables.texts import counts, fold
from pca_explorer.ui import show
from pca_explorer.ui.controls import bound
from pca_explorer.ui.workspace import workspace

_BLOCK = "open block of answers"  # outlasts a change, which reads the table anew
_SOURCES = {
    "wording": "The order comes from the words.",
    "codes": "The order is that of the codes, which may only be names.",
    "data": "The order is a guess from which answers go together, and may run backwards.",
    "user": "The order is yours.",
}


def scales_of(table: Table) -> list[Scale]:
    """A lone column of yes and no has nothing to arrange."""
    return [
        scale
        for scale in table.scales
        if len(scale.steps) > 2 or len(scale.columns) > 2 or scale.source == "user"
    ]


def answers(result: Result) -> None:
    scales = {scale.columns[0]: scale for scale in scales_of(result.table)}
    first = st.session_state.get(_BLOCK, "")
    first = first if first in scales else next(iter(scales))
    if len(scales) > 1:
        titles = {name: _title(scale) for name, scale in scales.items()}
        keep = partial(st.session_state.__setitem__, _BLOCK)
        binding = bound("answer block", first, keep, titles)
        st.selectbox("Questions", [*scales], format_func=titles.__getitem__, **binding)
    scale = scales[first]
    show.note(
        f"{_SOURCES[scale.source]} A change holds for {count(len(scale.columns), 'column')}: "
        f"{listing(scale.columns)}."
    )
    _whole_scale(result, scale)
    uses = Counter[str]()
    for name in scale.columns:
        text = result.table.texts[name]
        for value, times in zip(text.values, counts(text).tolist(), strict=True):
            uses[fold(value)] += times
    with st.container(gap="xsmall"):
        for place, answer in enumerate([*scale.steps, *scale.gaps]):
            _answer(scale, place, answer, uses[fold(answer)])


def _title(scale: Scale) -> str:
    return f"{listing(scale.columns, 1)} ({listing([*scale.steps], 2)})"


def _ordered(scale: Scale, order: Sequence[str] | None) -> dict[str, Any]:
    """An order may have been given under any of the block's columns."""
    columns = set(map(fold, scale.columns))
    given = workspace().result.project.options.answer_orders
    orders: dict[str, Any] = {name: None for name in given if fold(name) in columns}
    return {"answer_orders": orders | {scale.columns[0]: order and tuple(order)}}


def _whole_scale(result: Result, scale: Scale) -> None:
    change, roles, order = workspace().change, result.labels.roles, [*scale.steps]
    columns = [name for name in scale.columns if roles[name] != "ignored"] or scale.columns

    def analyse(wanted: bool) -> None:
        settled = _ordered(scale, order) if wanted and not scale.known else {}
        change(settled | {"roles": dict.fromkeys(columns, "variable" if wanted else "group")})

    analysed = any(roles[name] == "variable" for name in columns)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Analyse as numbers", **bound("answers analysed", analysed, analyse))
        st.button("Reverse the order", on_click=partial(change, _ordered(scale, order[::-1])))
        if scale.source == "user":
            st.button("Guess again", on_click=partial(change, _ordered(scale, None)))


def _answer(scale: Scale, place: int, answer: str, uses: int) -> None:
    change, order, missing = workspace().change, [*scale.steps], answer in scale.gaps
    others = [each for each in order if each != answer]

    def mark(as_missing: bool) -> None:
        change(_ordered(scale, others if as_missing else [*others, answer]))

    line = st.container(
        horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", width=560
    )
    with line:
        st.text("gap" if missing else f"{scale.steps[answer]:g}", width=30)
        st.text(f"{answer} ({uses:,})", width="stretch")
        for label, to in (("Up", place - 1), ("Down", place + 1)):
            st.button(
                label,
                key=f"answer {label} {place}",
                disabled=missing or not 0 <= to < len(order),
                on_click=partial(change, _ordered(scale, [*others[:to], answer, *others[to:]])),
            )
        last_two = not missing and len(order) <= 2
        st.checkbox("Missing", disabled=last_two, **bound(f"answer missing {place}", missing, mark))
