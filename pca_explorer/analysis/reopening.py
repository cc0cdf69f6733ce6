"""A project opens as it was saved. Where a guess has changed since, the old one becomes a choice.

Guesses that still agree stay guesses, so they keep their notices and follow later changes.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pca_explorer.analysis.resolved import settled, spans
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices
from pca_explorer.choices import EVERY_CODE, ROW_GUESSES, Project, ReadOptions, Resolved, Role
from pca_explorer.notice import InputError, Notice, count, listing
from pca_explorer.tables.table import Table

Reader = Callable[[ReadOptions], Table]

_AS_SAVED = Notice(
    "read-as-saved",
    "routine",
    "This version would read the file in another way. It was read as when the project was saved, "
    "and the differences are now among your choices.",
)
_GAPS_SINCE_FORMAT_1 = Notice(
    "gaps-corrected",
    "warning",
    "This project was saved by an earlier version, and the filling of gaps has since been "
    "corrected: estimates stay within bounds, and may be of rank 0. The numbers may differ from "
    "those that you saw then.",
)
_TESTS_SINCE_FORMAT_1 = Notice(
    "tests-corrected",
    "routine",
    "This project was saved by an earlier version. The limits for outliers and the advice on k "
    "have since been corrected, so other rows may be flagged.",
)


def read_as_saved(project: Project, saved: Resolved, read: Reader) -> tuple[Project, Table]:
    """The project and its table, with the layout, rows, codes and roles that were saved."""
    options, table = _same_layout(project.options, saved, read)
    options, table = _with_saved_rows(options, table, saved, read)
    if table.options.code_columns != saved.options.code_columns:
        kept = {code: True for code, is_number in options.kept_codes.items() if is_number}
        kept[EVERY_CODE] = True
        options = replace(options, code_columns=saved.options.code_columns, kept_codes=kept)
        table = read(options)
    roles = _other_roles(table, saved) | dict(project.settings.roles)
    found = replace(project, options=options, settings=replace(project.settings, roles=roles))
    if spans(table) != saved.rows:
        found = _recounted(found, _saved_positions(table, saved))
    notices = [] if found == project else [_AS_SAVED]
    if lost := _rows_lost(table, saved):
        notices = [_not_as_saved(lost)]
    if changed := _changed_columns(table, saved, joined=project.joined is not None):
        notices.append(_other_columns(changed))
    return found, replace(table, notices=(*table.notices, *notices)) if notices else table


def _same_layout(chosen: ReadOptions, saved: Resolved, read: Reader) -> tuple[ReadOptions, Table]:
    guessed = [name for name, value in vars(chosen).items() if value is None]
    then = {name: getattr(saved.options, name) for name in guessed}
    pinned = replace(chosen, **then)
    try:
        table = read(chosen)
    except InputError:  # today's guesses may lead nowhere
        return pinned, read(pinned)
    if then.items() <= vars(table.options).items():
        return chosen, table
    return pinned, read(pinned)


def _with_saved_rows(
    options: ReadOptions, table: Table, saved: Resolved, read: Reader
) -> tuple[ReadOptions, Table]:
    """Reverse each guess that now takes away rows which were data."""
    for guess in ROW_GUESSES:
        if lost := _rows_lost(table, saved):
            keeping: dict[str, Any] = {guess: True}
            fuller = read(tried := replace(options, **keeping))
            if _rows_lost(fuller, saved) < lost:
                options, table = tried, fuller
    return options, table


def _rows_lost(table: Table, saved: Resolved) -> int:
    if spans(table) == saved.rows:
        return 0
    present = int(np.count_nonzero(_saved_positions(table, saved) >= 0))
    return sum(last - first + 1 for first, last in saved.rows) - present


def _saved_positions(table: Table, saved: Resolved) -> Indices:
    """Each row's position in the saved table, or -1 if it was no row of data then."""
    places, (firsts, lasts) = np.asarray(table.places), np.array(saved.rows).T
    span = np.minimum(np.searchsorted(lasts, places), len(lasts) - 1)
    positions = np.cumsum(lasts - firsts + 1)[span] - 1 - (lasts[span] - places)
    return np.where((firsts[span] <= places) & (places <= lasts[span]), positions, -1)


def _recounted(project: Project, positions: Indices) -> Project:
    left_out = (positions < 0) | np.isin(positions, project.settings.excluded_rows)
    changes: dict[str, Any] = {"excluded_rows": tuple(np.flatnonzero(left_out).tolist())}
    if project.view.row is not None:  # if it is gone, the next one
        changes["row"] = int(np.argmax(positions >= project.view.row))
    return project.changed(changes)


def _other_roles(table: Table, saved: Resolved) -> dict[str, Role]:
    return {
        name: role
        for role, names in saved.columns.items()
        for name in names
        if table.roles.get(name, role) != role
    }


def _changed_columns(table: Table, saved: Resolved, joined: bool) -> list[str]:
    """Those that are new, and those that are gone. A second file's are yet to be added."""
    then = {name for names in saved.columns.values() for name in names}
    return sorted(table.roles.keys() - then if joined else table.roles.keys() ^ then)


def settled_otherwise(result: Result) -> dict[str, Any]:
    """The saved values of choices that were left to the analysis, where it now takes others."""
    project, now = result.project, settled(result)
    if project.opened_from == 1:
        then = {"k": min(1 if len(result.variables) == 2 else 2, result.components)}
    elif project.opened_from and project.resolved:
        then = {name: getattr(project.resolved, name) for name in now}
    else:
        return {}
    left_open = [name for name in then if project.value(name) in (None, "auto")]
    return {name: then[name] for name in left_open if then[name] not in (now[name], "auto")}


def about_format_1(result: Result) -> tuple[Notice, ...]:
    """What has been corrected since, and so does not open as it was saved."""
    if result.project.opened_from != 1:
        return ()
    estimated = result.data.filled is not None and result.project.settings.missing != "mean"
    if estimated or (result.new and np.isnan(result.new.values).any()):
        return _TESTS_SINCE_FORMAT_1, _GAPS_SINCE_FORMAT_1
    return (_TESTS_SINCE_FORMAT_1,)


def _not_as_saved(lost: int) -> Notice:
    return Notice(
        "not-as-saved",
        "warning",
        f"This version cannot read {count(lost, 'row')} that the project had when it was saved, so "
        "the numbers may differ. Check the table on the Data page.",
    )


def _other_columns(names: list[str]) -> Notice:
    return Notice(
        "not-as-saved",
        "warning",
        f"This version finds other columns than when the project was saved ({listing(names)}), so "
        "the numbers may differ. Check their roles on the Data page.",
    )
