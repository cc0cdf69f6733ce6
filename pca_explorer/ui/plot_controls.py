"""The controls that sit with the plots."""

from functools import partial

import numpy as np
import streamlit as st

from pca_explorer.analysis.arrows import most_arrows
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.squashing import far_points
from pca_explorer.notice import Notice, shorten
from pca_explorer.ui import controls, show
from pca_explorer.ui.controls import bound, choice, declared, described
from pca_explorer.ui.workspace import workspace

_AXES = {2: ("Across", "Up"), 3: ("Across", "Depth", "Up")}
_LISTED_ROWS = 2000


def _components(result: Result) -> dict[int, str]:
    return dict(enumerate(result.component_names()))


def score_axes(result: Result, allow_3d: bool = True) -> None:
    if result.components < 2:
        return
    axes = result.axes
    controls.pick_several(
        _AXES[len(axes) if allow_3d else 2],
        "axes",
        axes,
        _components(result),
        150 if result.view.names else 100,
    )
    if allow_3d and result.components > 2:
        third = next(index for index in range(3) if index not in axes[:2])
        st.toggle(
            "3D",
            **choice("axes", len(axes) == 3, lambda on: (*axes[:2], third) if on else axes[:2]),
        )


def score_options(result: Result) -> None:
    panel = st.popover("Show more", key="show more", on_change="rerun")
    if not panel.open:  # a widget in a closed panel would miss its value
        return
    with panel:
        marks(result)


def marks(result: Result) -> None:
    """What is drawn among the rows."""
    if result.view.bulk or len(far_points(result, result.axes)):
        st.toggle(**declared("bulk"))
    st.radio(
        **described("point_labels"), **choice("point_labels", result.point_labels), horizontal=True
    )
    _named_rows(result)
    st.slider(**described("arrows"), **choice("arrows", most_arrows(result)))
    st.selectbox(**declared("outline"), disabled=len(result.axes) != 2)
    if groups := result.labels.groups:
        controls.select(
            "Shape by",
            "shape",
            result.shape,
            {"": "Same as colour"} | {name: name for name in groups},
        )
        controls.select(
            "Mark the centres of",
            "centres",
            result.view.centres if result.view.centres in groups else "",
            {"": "No group"} | {name: name for name in groups},
        )


def _named_rows(result: Result) -> None:
    named = result.data.rows[result.named_points]
    rows = result.data.rows if result.rows <= _LISTED_ROWS else named
    names = dict(zip(rows.tolist(), result.labels.of(rows), strict=True))
    if len(set(names.values())) < len(names):  # the widget tells its options apart by their words
        names = {row: f"{name} (row {row + 1})" for row, name in names.items()}
    st.multiselect(
        "Always name",
        [*names],
        format_func=names.__getitem__,
        placeholder="Choose rows" if rows is not named else "Find a row, then keep it named",
        **choice("named_rows", named.tolist(), lambda new: tuple(sorted(new)), names),
    )


def find_row(result: Result) -> None:
    space = workspace()
    key = f"find {space.tables_seen}"

    def find() -> None:
        query = st.session_state[key].strip()
        space.select(result.labels.find(query) if query else np.empty(0, np.intp))

    query = st.text_input(
        "Find a row", key=key, on_change=find, placeholder="Label or number", width=140
    )
    if query.strip() and not len(result.points_of(found := result.labels.find(query))):
        left_out = f"“{shorten(query)}” was left out of the analysis. The Data page says why."
        show.note(left_out if len(found) else _nothing_found(query).message)


def keep_share(result: Result) -> None:
    def keep(target: int | None) -> None:
        if target:
            workspace().change({"k": result.model.k_for_share(target / 100)})

    target = st.session_state.get("keep share")
    if target and result.model.k_for_share(target / 100) != result.k:
        target = None  # k has since been chosen another way
    st.number_input(
        "Or choose k to keep (%)",
        1,
        100,
        None,
        5,
        **controls.bound("keep share", target, keep),
        placeholder="such as 90",
        width=220,
    )


def shown_variables(result: Result, allow_3d: bool = True) -> None:
    if result.data.numbers < 3:
        return
    shown = [result.variables[index] for index in result.shown_variables]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = controls.findable("Find a variable", result.variables[: result.data.numbers], shown)
        options = {name: name for name in names}
        labels = [f"Variable {axis.lower()}" for axis in _AXES[len(shown) if allow_3d else 2]]
        controls.pick_several(labels, "shown_variables", shown, options, 240)
        if allow_3d:
            third = next(name for name in result.variables if name not in shown[:2])
            st.toggle(
                "Three variables",
                **choice(
                    "shown_variables",
                    len(shown) == 3,
                    lambda on: (*shown[:2], third) if on else tuple(shown[:2]),
                ),
            )


def component(result: Result, editable: bool = False) -> None:
    index, space = result.component, workspace()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select("Component", "component", index, _components(result), width=180)
        if editable:
            st.text_input(
                "Name it",
                max_chars=40,
                placeholder="such as Wealth",
                width=160,
                **bound(
                    f"name {index}",
                    result.view.names.get(index, ""),
                    lambda name: space.change({"names": {index: name.strip() or None}}),
                ),
            )
            _ends(result, index)
            st.toggle(
                **described("flips"),
                **choice(
                    "flips",
                    index in result.flips,
                    lambda _: tuple(sorted({*result.flips} ^ {index})),
                ),
            )
            if result.components > 1:
                st.selectbox(**declared("rotation"), width=130)


def _ends(result: Result, index: int) -> None:
    now = result.ends(index) or ("", "")

    def name(side: int, word: str) -> None:
        ends = [*now]
        ends[side] = word.strip()
        unflipped = tuple(ends[:: -1 if index in result.flips else 1])
        workspace().change({"ends": {index: unflipped if any(ends) else None}})

    for side, (label, example) in enumerate([("Low end", "poorer"), ("High end", "richer")]):
        binding = bound(f"end {index} {side}", now[side], partial(name, side))
        st.text_input(label, max_chars=20, placeholder=f"such as {example}", width=130, **binding)


def row(result: Result) -> None:
    current = int(result.data.rows[result.point])
    if result.rows > _LISTED_ROWS:
        st.number_input(
            "Row number",
            1,
            result.table.rows,
            width=220,
            **choice("row", current + 1, lambda number: number - 1),
        )
    else:
        rows = result.data.rows
        controls.select(
            "Row",
            "row",
            current,
            dict(zip(rows.tolist(), result.labels.of(rows), strict=True)),
            width=300,
        )


def _nothing_found(query: str) -> Notice:
    message = f"No analysed row matches “{shorten(query)}”. Type part of a label, or a row number."
    return Notice("nothing-found", "warning", message)
