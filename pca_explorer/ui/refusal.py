"""Input that could not be used: why, how it was read, and what would change that."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from pca_explorer.analysis import frames
from pca_explorer.choices import Project, ReadOptions, Source
from pca_explorer.notice import Notice, count, shorten
from pca_explorer.tables.formats.glimpse import glimpse
from pca_explorer.tables.formats.recognition import is_picture
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.second import SECOND_FILES
from pca_explorer.tables.table import Table
from pca_explorer.ui import second_files, show
from pca_explorer.ui.controls import bound
from pca_explorer.ui.encodings import encoding_preview
from pca_explorer.ui.keeping.keeper import keeper
from pca_explorer.ui.reading import read_options
from pca_explorer.ui.second_files import Apply
from pca_explorer.ui.workspace import Rejection, Workspace

NEW_PHOTO = "photo to open"  # in the session, until the lesson on compression takes it

# No way of reading changes these, except another sheet, which their remedies offer.
_BEYOND_OPTIONS = {
    *("other-format", "damaged-file", "locked-workbook"),
    *("too-large", "slow-workbook", "out-of-memory"),
}
_ROWS, _COLUMNS, _OFFERED_COLUMNS = 30, 40, 500
_MOST_HEIGHT, _ROW_HEIGHT = 213, 35


def explain(space: Workspace, rejection: Rejection) -> None:
    project, shown = rejection.project, space.result.project
    is_new = project is not None and project.source is not shown.source
    notice = rejection.notice
    photo = project.source if project and is_picture(project.source.data) else None
    if photo:  # nothing is wrong with it, and it has a lesson
        named = notice.message.replace("This file", shorten(photo.name, 60), 1)
        notice = replace(notice, severity="warning", message=named)
    elif project and is_new:
        notice = _about(project.source.name, notice)
    elif project and (sheet := project.options.sheet) and sheet != shown.options.sheet:
        notice = _about(f"Sheet “{shorten(sheet)}”", notice)
    show.notice(notice, apply=space.retry)
    if project and notice.code not in _BEYOND_OPTIONS:
        if is_new or project.options != shown.options:
            # A second file that no longer fits is not shown by the first one's lines.
            if not any(each.is_to_blame(notice) for each in SECOND_FILES):
                with st.container(border=True):
                    _reading(
                        rejection, project, space.retry, None if is_new else space.result.table
                    )
        elif not second_files.correct(rejection, space.retry):
            _second_file(rejection, project, shown, space.retry)
    with st.container(horizontal=True, vertical_alignment="center"):
        if photo:
            st.button("Compress this photo", on_click=_to_lesson, args=[space, photo])
        if is_new:
            show.note(f"Still showing {shown.source.name}.")
        st.button("Dismiss", on_click=space.stop)


def _to_lesson(space: Workspace, photo: Source) -> None:
    space.stop()
    space.choose({"application": "Compression"})
    st.session_state[NEW_PHOTO], keeper().page = photo, "Applications"


def _about(name: str, cause: Notice) -> Notice:
    return replace(cause, message=f"{shorten(name, 60)} could not be analysed. {cause.message}")


def _reading(rejection: Rejection, project: Project, apply: Apply, before: Table | None) -> None:
    """`before` is the same file as it was last read."""
    if (table := rejection.table) is None:
        if before and before.options.spread:  # its lines say less than its columns
            read_options(
                "retry", project.options, before.options, before.sheets, apply, before.offers
            )
        else:
            _unread(rejection, project.source, project.options, apply)
        return
    size = f"{count(table.rows, 'row')} and {count(len(table.roles), 'column')}"
    show.note(f"It was read as {size}, which begin like this.")
    rows = np.arange(min(table.rows, _ROWS))
    _first_rows(frames.as_read(table, rows, [*table.roles][:_COLUMNS]))
    _variables(table, project, apply)
    read_options("retry", project.options, table.options, table.sheets, apply, table.offers)
    encoding_preview("retry", project.source, table.options, apply)


def _second_file(rejection: Rejection, project: Project, shown: Project, apply: Apply) -> None:
    """If the change was to one, or to how it is read."""
    for name, field in ((each.field, each.options) for each in SECOND_FILES):
        source, options = getattr(project, name), getattr(project, field)
        if source and (source, options) != (getattr(shown, name), getattr(shown, field)):
            with st.container(border=True):
                _unread(rejection, source, options, _within(field, apply))
            return


def _within(field: str, apply: Apply) -> Apply:
    return lambda changes: apply({field: changes})


def _unread(rejection: Rejection, source: Source, options: ReadOptions, apply: Apply) -> None:
    seen = rejection.memo.get("glimpse", lambda: glimpse(source.data, options))
    if any(map(str.strip, seen.lines)):
        show.note("It begins like this.")
        numbers = pd.RangeIndex(1, len(seen.lines) + 1, name="Row")
        _first_rows(pd.DataFrame({"As written": seen.lines}, numbers))
    elif not seen.sheets and rejection.notice.code == "empty-file":
        return
    read_options("retry", options, seen.guessed, seen.sheets, apply)
    is_the_cause = "encoding" in rejection.notice.code and bool(seen.lines)
    encoding_preview("retry", source, seen.guessed, apply, is_the_cause)


def _first_rows(frame: pd.DataFrame) -> None:
    show.table(frame, height=min(_MOST_HEIGHT, 3 + _ROW_HEIGHT * (len(frame) + 1)))


def _variables(table: Table, project: Project, apply: Apply) -> None:
    possible = [name for name in table.roles if table.can_be_variable(name)]
    if table.rows < 2 or not 2 <= len(possible) <= _OFFERED_COLUMNS:
        return
    roles = Labels.of_table(table, project.settings.roles).roles
    now = [name for name in possible if roles[name] == "variable"]

    def choose(names: list[str]) -> None:
        dropped = dict.fromkeys((name for name in now if name not in names), "ignored")
        apply({"roles": dropped | dict.fromkeys(names, "variable")})

    st.multiselect("Columns to analyse", possible, **bound("retry roles", now, choose, possible))
