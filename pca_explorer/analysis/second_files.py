"""The table of groups and the new rows, in an analysis and in its record."""

from dataclasses import replace
from typing import Any

from pca_core import Progress
from pca_explorer.analysis.new_rows import match_rows
from pca_explorer.analysis.result import Result
from pca_explorer.notice import InputError
from pca_explorer.tables.following import read_new_rows, readings
from pca_explorer.tables.join import Joined
from pca_explorer.tables.second import NEW_ROWS


def with_new_rows(result: Result, progress: Progress | None) -> Result:
    """The first reading that has the fitted columns. If none has, the fault of the likeliest."""
    project, source = result.project, result.project.new_rows
    if source is None:
        return result
    try:
        tried = readings(project, result.table.options, progress)
    except InputError as error:
        raise NEW_ROWS.unreadable(source.name, error.notice) from error
    faults = []
    for options in tried:
        try:
            table = read_new_rows(source, options, result.table, progress)
        except InputError as error:
            faults.append(NEW_ROWS.unreadable(source.name, error.notice))
            continue
        try:
            return replace(result, new=match_rows(table, result.fitted))
        except InputError as error:
            faults.append(error)
    raise faults[0]


def as_used(result: Result) -> dict[str, Any]:
    """The fields of `Resolved` that are about second files."""
    table, used = result.table, dict[str, Any]()
    if isinstance(table, Joined):
        used |= {"joined_options": table.other.options, "matching": table.match.as_choices}
    if result.new:
        used["new_rows_options"] = result.new.labels.table.options
    return used
