"""The Data page's controls: roles, preparation, rows to leave out, and a second table."""

from functools import partial
from typing import get_args

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.choices import Role, Source
from pca_explorer.notice import count
from pca_explorer.prepare.kinds.counts import MOST_VARIABLE
from pca_explorer.prepare.kinds.recipe import as_kind
from pca_explorer.topics import data, kinds
from pca_explorer.ui import copying, second_files, show
from pca_explorer.ui.controls import bound, declared, described, findable
from pca_explorer.ui.upload import uploader
from pca_explorer.ui.workspace import workspace

_ROLES = get_args(Role)
_ABOUT_ROLES = (
    "A variable is analysed. A group colours the points. A label names the rows. "
    "Categories are analysed too: text that is made a variable gets that role. "
    "Ignored columns take no part, but can be compared with the components."
)
_ABOUT_NAMES = (
    "What the column is called in sentences, figures and tables. Type one, or paste a column of "
    "them from a spreadsheet. Delete it to go back to the name in the file."
)
_ABOUT_KINDS = {
    "plain": "Sizes, ratings, prices and the like. They are analysed as they are.",
    "counts": "Sequencing reads, where some samples were read more deeply than others.",
    "intensities": "Peaks from proteomics or metabolomics, where zero means not detected.",
    "spectra": "A column for each wavelength, as from infrared or Raman.",
    "composition": "Shares that make up a total: minerals in a rock, species, hours of a day.",
}
_LISTED_COLUMNS = 200
_LISTED_VALUES = 2000


def roles(result: Result) -> None:
    space = workspace()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            "Find columns",
            key=f"columns {space.tables_seen}",
            placeholder="Part of a name",
            width=240,
        )
        names = result.table.matching(query, result.labels.roles)
        if names:
            _in_bulk(names)
    listed = names[:_LISTED_COLUMNS]
    key = f"roles {st.session_state.get('role edits', 0)} {space.tables_seen} {query}"

    def edited() -> None:
        rows = st.session_state[key]["edited_rows"]

        def edits(title: str) -> dict[str, str | None]:
            typed = {listed[row]: cells[title] for row, cells in rows.items() if title in cells}
            return {name: (text or "").strip() or None for name, text in typed.items()}

        space.change({"roles": edits("Role"), "column_names": edits("Readable name")})
        st.session_state["role edits"] = (
            st.session_state.get("role edits", 0) + 1
        )  # forget the edit

    columns = data.columns(result, listed)
    st.data_editor(
        columns,
        key=key,
        on_change=edited,
        hide_index=True,
        disabled=["Column", "Distribution", "Gaps", "Holds"],
        column_config={
            "Role": st.column_config.SelectboxColumn(
                options=_ROLES, required=True, help=_ABOUT_ROLES
            ),
            "Readable name": st.column_config.TextColumn(help=_ABOUT_NAMES, width="medium"),
            "Distribution": st.column_config.BarChartColumn(y_min=0),
        },
    )
    st.html(copying.for_frame(columns.drop(columns="Distribution")))
    more = (
        f" The first {len(listed)} of {len(names):,} columns are listed."
        if len(listed) < len(names)
        else ""
    )
    show.note(f"Double-click a name or a role to change it. {_ABOUT_ROLES}{more}")


def _in_bulk(names: list[str]) -> None:
    panel = st.popover("Change several roles", key="bulk", on_change="rerun")
    if not panel.open:
        return
    with panel:
        first = st.selectbox("From column", findable("Find the first", names, ()))
        ends = findable("Find the last", names, names[-1:])
        last = st.selectbox("To column", ends, ends.index(names[-1]))
        role = st.selectbox("Role", _ROLES, None, help=_ABOUT_ROLES)
        start, end = sorted([names.index(first), names.index(last)])
        chosen = dict.fromkeys(names[start : end + 1], role)
        st.button(
            f"Apply to {count(len(chosen), 'column')}",
            type="primary",
            disabled=role is None,
            on_click=partial(workspace().change, {"roles": chosen}),
        )


def kind(result: Result) -> None:
    space, current = workspace(), result.data.kind
    wording = described("kind")
    wording["options"] = [*_ABOUT_KINDS]  # it shows what "auto" came to
    st.radio(
        **wording,
        captions=[*_ABOUT_KINDS.values()],
        **bound("kind", current, lambda new: space.change(as_kind(new, space.project.settings))),
    )


def preparation(result: Result) -> None:
    """Under a recipe, these are for experts."""
    if result.data.kind == "plain":
        _parameters(result)
        return
    show.section(kinds.section(result))
    with st.expander("Adjust the recipe"):
        _parameters(result)


def _parameters(result: Result) -> None:
    def scale(scaling: str) -> None:
        workspace().change({"scaling": scaling})

    current = result.data.kind
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if current == "spectra":
            st.selectbox(**declared("derivative"), width=220)
            for end in ("spectrum_from", "spectrum_to"):
                st.number_input(
                    **declared(end),
                    value=None,
                    format="%g",
                    step=1.0,
                    placeholder="No limit",
                    width=220,
                )
        # The sidebar's switch has the field's own key.
        binding = bound("any scaling", result.scaling, scale)
        st.selectbox(**described("scaling"), **binding, width=220)
        if current == "plain":
            st.selectbox(**declared("log"), width=220)
        usual = str(MOST_VARIABLE) if current == "counts" else "All variables"
        st.number_input(**declared("most_variable"), value=None, placeholder=usual, width=220)
        if current == "intensities":
            st.checkbox(**declared("zeros_as_gaps"))


def gaps(result: Result) -> None:
    with st.container(horizontal=True):
        st.selectbox(**declared("missing"), width=240)
        if result.data.filled is not None and result.project.settings.missing != "mean":
            automatic = result.project.settings.estimate_rank is None
            hint = f"Automatic: {result.data.rank}" if automatic else "Automatic"
            st.number_input(**declared("estimate_rank"), value=None, placeholder=hint, width=220)


def exclusions(result: Result) -> None:
    space, labels, settings = workspace(), result.labels, result.project.settings

    def leave_out(column: str, values: list[str]) -> None:
        space.change({"excluded_groups": {column: tuple(values) or None}})

    columns = [
        *dict.fromkeys([*labels.groups, *labels.with_role("label"), *settings.excluded_groups])
    ]
    columns = [name for name in columns if name in labels.columns]
    if columns:
        with st.container(horizontal=True):
            column = st.selectbox(
                "Leave out rows by", columns, format_func=result.table.title, width=220
            )
            values, chosen = labels.text(column).values, [*settings.excluded_groups.get(column, ())]
            many = len(values) > _LISTED_VALUES
            st.multiselect(
                "With these values",
                [*dict.fromkeys([*(() if many else values), *chosen])],
                accept_new_options=many,
                select_all=False,
                placeholder="Type a value" if many else "Choose values",
                **bound(f"excluded {column}", chosen, partial(leave_out, column)),
            )
    show.note("Single rows can also be left out from the plots on the Explore and Outliers pages.")


def second_file(field: str, label: str, about: str) -> None:
    """An upload box for the joined table; once given, how it was read."""
    space = workspace()
    if source := getattr(space.result.project, field):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{label}: {source.name}")
            st.button(
                "Remove", key=f"remove {field}", on_click=partial(space.change, {field: None})
            )
        second_files.groups()
    else:
        uploader(label, field, lambda source: space.change({field: source}))
        show.note(about)


def new_rows() -> None:
    """Their upload box or, once they are given, their name."""
    space, label = workspace(), "New rows to check"

    def receive(file: Source) -> None:
        space.change({"new_rows": file})
        space.choose({"outliers_tab": None})  # an alarm, if they are a series, comes first

    if source := space.result.project.new_rows:
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.text(f"{label}: {source.name}")
            remove = partial(space.change, {"new_rows": None})
            st.button("Remove", key="remove new_rows", on_click=remove)
    else:
        uploader(label, "new_rows", receive)
