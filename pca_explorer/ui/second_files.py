"""The table of groups and the new rows: how each was read, and the controls that change that."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pca_explorer.analysis import frames
from pca_explorer.choices import CHOICES, Matching, Project
from pca_explorer.notice import InputError, count
from pca_explorer.tables.following import read_new_rows, readings
from pca_explorer.tables.groups.matching import data_keys
from pca_explorer.tables.groups.sheets import group_table
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.join import Joined, without_groups
from pca_explorer.tables.second import GROUPS, NEW_ROWS, SECOND_FILES, SecondFile
from pca_explorer.tables.table import Table
from pca_explorer.ui import show
from pca_explorer.ui.controls import bound, described
from pca_explorer.ui.encodings import encoding_preview
from pca_explorer.ui.reading import read_options
from pca_explorer.ui.workspace import Rejection, workspace

Apply = Callable[[Mapping[str, Any]], None]

_ROWS, _COLUMNS = 200, 50
_LISTED_COLUMNS = 200


def groups() -> None:
    space = workspace()
    project, table = space.result.project, space.result.table
    if isinstance(table, Joined):
        used = table.match.as_choices
        _matching("match", project.matching, used, table.alone, table.other, space.change)
        _preview(table.other, table)
        with st.expander("Read it another way", type="compact"):
            _options("read", GROUPS, project, table.other, space.change)


def new_rows() -> None:
    space = workspace()
    if new := space.result.new:
        fold = st.expander("The new rows as read", key="new rows", on_change="rerun")
        if fold.open:
            with fold:
                _options("read", NEW_ROWS, space.result.project, new.labels.table, space.change)
                _preview(new.labels.table)


def correct(rejection: Rejection, apply: Apply) -> bool:
    """Show a second file that could be read but not used, with its controls, if there is one."""
    project, data = rejection.project, without_groups(workspace().result.table)
    file = next((each for each in SECOND_FILES if each.is_to_blame(rejection.notice)), None)
    if not (project and file):
        return False
    table = rejection.memo.get(file.name, partial(_as_read, file, project, data))
    if table is None:
        return False
    with st.container(border=True):
        if file is GROUPS:
            _matching("retry", project.matching, Matching(), data, table, apply)
        _preview(table)
        with st.expander("Read it another way", type="compact", expanded=file is NEW_ROWS):
            _options("retry", file, project, table, apply)
    return True


def _as_read(file: SecondFile, project: Project, data: Table) -> Table | None:
    source = getattr(project, file.field)
    with suppress(InputError):
        if file is GROUPS:
            return group_table(source, project.joined_options, data)
        return read_new_rows(source, readings(project, data.options, None)[0], data, None)
    return None


def _options(key: str, file: SecondFile, project: Project, table: Table, apply: Apply) -> None:
    chosen = getattr(project, file.options)
    read_options(
        f"{key} {file.field}",
        chosen,
        table.options,
        table.sheets,
        lambda changes: apply(file.changes(changes)),
        table.offers,
        is_second=True,
    )
    source = getattr(project, file.field)
    encoding_preview(
        f"{key} {file.field}", source, table.options, lambda changes: apply(file.changes(changes))
    )


def _matching(
    key: str, chosen: Matching, used: Matching, data: Table, other: Table, apply: Apply
) -> None:
    def change(name: str, value: str) -> None:
        apply({name: value or None})

    def select(name: str, columns: Sequence[str] = ()) -> None:
        declared, value, guess = CHOICES[name].wording, getattr(chosen, name), getattr(used, name)
        assert declared is not None
        options = declared.values or {each: each for each in filter(None, [*columns, value])}
        automatic = "Automatic" if value or not guess else f"Automatic: {options.get(guess, guess)}"
        wording = {"": automatic, **options}
        widget = described(name) | bound(
            f"{key} {name}", value or "", partial(change, name), wording
        )
        widget.update(options=[*wording], format_func=wording.__getitem__, width=260)
        st.selectbox(**widget)

    with st.container(horizontal=True):
        select("match_by")
        if chosen.match_by != "position":
            select("match_column", [*data_keys(data), *[*data.roles][:_LISTED_COLUMNS]])
            select("join_column", [*other.roles])


def _preview(table: Table, joined: Joined | None = None) -> None:
    rows, columns = np.arange(min(table.rows, _ROWS)), [*table.roles][:_COLUMNS]
    frame = frames.as_read(table, rows, columns)
    if joined:
        title = unused("Matched with", [*columns, frame.index.name])
        frame.insert(0, title, joined.partners(rows))
    show.table(frame, height=min(250, 38 + 35 * len(rows)))
    size = f"{count(table.rows, 'row')} and {count(len(table.roles), 'column')}"
    whole = (len(rows), len(columns)) == (table.rows, len(table.roles))
    show.note(f"{size}." if whole else f"The first of {size}.")
