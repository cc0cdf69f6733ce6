"""A project opens as it was saved. Where a guess has changed since, the old one becomes a choice.

Guesses that still agree stay guesses, so they keep their notices and follow later changes.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from pca_explorer.analysis.as_read import as_read
from pca_explorer.analysis.resolved import settled, spans
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.row_sets import with_rows_moved
from pca_explorer.arrays import Indices
from pca_explorer.choices import EVERY_CODE, ROW_GUESSES, Part, Project, ReadOptions, Resolved, Role
from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.tables.join import Joined
from pca_explorer.tables.second import GROUPS, NEW_ROWS, SecondFile
from pca_explorer.tables.table import Table

Reader = Callable[[ReadOptions], Table]
Joiner = Callable[[Table, Project], Table]

_KEPT = ("keep_blanks", "keep_flagged")
_HELD_APART = ("missing_codes", "merge_spellings")

_AS_SAVED = Notice(
    "read-as-saved",
    "routine",
    "This version would read the file in another way. It was read as when the project was saved, "
    "and the differences are now among your choices.",
)
_FIRST_GUESSES = Notice(
    "first-guesses",
    "routine",
    "The file is read as version 0.1 read it, so that earlier work keeps its numbers. This version "
    "understands more kinds of table. Reading it afresh may change the rows and the columns, and "
    "forget your choices about them.",
    (Remedy("Read it afresh", {"first_guesses": False}),),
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


def read_as_saved(
    project: Project, saved: Resolved, read: Reader, join: Joiner
) -> tuple[Project, Table]:
    """The project and its table, with the layout, rows, codes and roles that were saved."""
    options, table = _same_layout(project.options, saved, read)
    if changes := _other_cells(options, saved.options, table):
        table = read(options := replace(options, **changes))
    options, table = _with_saved_rows(options, table, saved, read)
    if table.options.code_columns != saved.options.code_columns:
        kept = {code: True for code, is_number in options.kept_codes.items() if is_number}
        kept[EVERY_CODE] = True
        options = replace(options, code_columns=saved.options.code_columns, kept_codes=kept)
        table = read(options)
    found, table = _same_groups(replace(project, options=options), saved, table, join)
    roles = _other_roles(table, saved) | dict(project.settings.roles)
    found = replace(found, settings=replace(project.settings, roles=roles))
    if spans(table) != saved.rows:
        found = _recounted(found, _saved_positions(table, saved))
    notices = [] if found == project else [_AS_SAVED]
    if lost := _rows_lost(table, saved):
        notices = [_not_as_saved(lost)]
    if changed := _changed_columns(table, saved):
        notices.append(_other_columns(changed))
    return found, replace(table, notices=(*table.notices, *notices)) if notices else table


def _same_layout(chosen: ReadOptions, saved: Resolved, read: Reader) -> tuple[ReadOptions, Table]:
    then = _guessed_then(chosen, saved.options, vars(chosen))
    pinned = replace(chosen, **then)
    try:
        table = read(chosen)
    except InputError:  # today's guesses may lead nowhere
        return pinned, read(pinned)
    if then.items() <= vars(table.options).items():
        return chosen, table
    return pinned, read(pinned)


def _guessed_then(chosen: Part, used: Part, names: Iterable[str]) -> dict[str, Any]:
    """What was used for each of these choices that the user left open."""
    left_open = [name for name in names if getattr(chosen, name) in (None, ())]
    return {name: getattr(used, name) for name in left_open if name not in _HELD_APART}


def _other_cells(chosen: ReadOptions, then: ReadOptions, table: Table) -> dict[str, Any]:
    """Choices that undo each of today's guesses about cells that was not made then."""
    now = as_read(table)
    kept = [name for name in _KEPT if getattr(then, name) and not getattr(now, name)]
    changes: dict[str, Any] = dict.fromkeys(kept, True)
    if then.merge_spellings not in (None, now.merge_spellings):
        changes["merge_spellings"] = then.merge_spellings
    orders = {
        name: order
        for name, order in then.answer_orders.items()
        if (text := table.texts.get(name))
        and order != tuple(text.scale.steps if text.scale else ())
    }
    if orders.items() - chosen.answer_orders.items():
        changes["answer_orders"] = {**orders, **chosen.answer_orders}
    return changes


def _same_groups(
    project: Project, saved: Resolved, table: Table, join: Joiner
) -> tuple[Project, Table]:
    if not (project.joined and saved.joined_options and saved.matching):
        return project, join(table, project)
    layout = _guessed_then(project.joined_options, saved.joined_options, GROUPS.own)
    with suppress(InputError):
        now = join(table, project)
        assert isinstance(now, Joined)
        same_keys = now.match.as_choices == saved.matching
        if same_keys and layout.items() <= vars(now.other.options).items():
            return project, now
    options = replace(project.joined_options, **layout)
    pinned = replace(project, joined_options=options, matching=saved.matching)
    return pinned, join(table, pinned)


def new_rows_as_saved(result: Result, add: Callable[[Result], Result]) -> Result:
    """The result with its new rows, read as they were if the project has just been opened."""
    project, saved = result.project, result.project.resolved
    if not (project.opened_from and project.new_rows and saved and saved.new_rows_options):
        return add(result)
    if as_read(result.table) != saved.options:  # they follow the table, which was changed since
        return add(result)
    layout = _guessed_then(project.new_rows_options, saved.new_rows_options, NEW_ROWS.own)
    with suppress(InputError):
        now = add(result)
        if now.new and layout.items() <= vars(now.new.labels.table.options).items():
            return now
    pinned = replace(project, new_rows_options=replace(project.new_rows_options, **layout))
    now = add(replace(result, project=pinned))
    assert now.new is not None
    told = (*now.new.notices, NEW_ROWS.its_own(_AS_SAVED))
    return replace(now, new=replace(now.new, notices=told))


def with_way_to_today(table: Table, file: SecondFile | None = None) -> Table:
    notice = file.its_own(_FIRST_GUESSES) if file else _FIRST_GUESSES
    return replace(table, notices=(*table.notices, notice))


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
    kept = np.flatnonzero(positions >= 0)
    view = with_rows_moved(project.view, positions[kept], kept)
    return replace(project, view=view).changed(changes)


def _other_roles(table: Table, saved: Resolved) -> dict[str, Role]:
    return {
        name: role
        for role, names in saved.columns.items()
        for name in names
        if table.roles.get(name, role) != role
    }


def _changed_columns(table: Table, saved: Resolved) -> list[str]:
    """Those that are new, and those that are gone."""
    then = {name for names in saved.columns.values() for name in names}
    return sorted(table.roles.keys() ^ then)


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
