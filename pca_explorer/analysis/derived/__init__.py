"""Columns that come from the analysis, not the file, and stand wherever a group of the file can."""

from dataclasses import replace
from functools import partial

import numpy as np

from pca_core import Progress
from pca_core.base import stage
from pca_explorer.analysis.cache import state
from pca_explorer.analysis.derived.cluster import CLUSTER
from pca_explorer.analysis.derived.column import Derived
from pca_explorer.analysis.derived.saved import SAVED
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.choices import Project, Role
from pca_explorer.notice import Notice
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import Cells, Column, spread

DERIVED: list[Derived] = [CLUSTER, SAVED]


def with_derived(result: Result, progress: Progress | None) -> Result:
    table, keys, told = result.table, [], list[Notice]()
    texts, numbers, roles = {}, {}, dict[str, Role]()
    for done, column in enumerate(DERIVED):
        key = column.name, state(result, column.depends)
        part = stage(progress, done / len(DERIVED), (done + 1) / len(DERIVED))
        cells = result.fitted.derived.get(key, partial(_whole, column, result, part))
        if cells is None:
            continue
        keys.append(key)
        told += column.notices(result)
        name = column.name_in(result)
        if isinstance(cells, Text):
            texts[name], roles[name] = cells, "group"
        else:
            numbers[name], roles[name] = cells, "ignored"
    if not keys:
        return result
    matrix = np.array([*numbers.values()], float).reshape(len(numbers), table.rows).T
    derived = replace(table, roles=roles, texts=texts, numbers=matrix, number_names=(*numbers,))
    return replace(result, derived=derived, derived_from=(*keys,), about_derived=(*told,))


def of_new_rows(result: Result, new: Screening) -> list[Column]:
    """The columns in use that have a rule for rows outside the fit, with a cell for each."""
    return [
        (column.name_in(result), column.of_new_rows(result, new))
        for column in DERIVED
        if column.of_new_rows and column.name_in(result) in result.labels.columns
    ]


def with_groups_as_rows(project: Project, previous: Result | None) -> Project:
    """A derived group changes with the fit, so to leave it out is to leave out its present rows."""
    derived, settings = previous.derived if previous else None, project.settings
    if derived is None or not (names := settings.excluded_groups.keys() & derived.texts.keys()):
        return project
    chosen = [derived.texts[name].rows_of(settings.excluded_groups[name]) for name in names]
    rows = {*settings.excluded_rows, *np.flatnonzero(np.any(chosen, axis=0)).tolist()}
    changes = {"excluded_rows": tuple(sorted(rows)), "excluded_groups": dict.fromkeys(names)}
    return project.changed(changes)


def _whole(column: Derived, result: Result, progress: Progress | None) -> Cells | None:
    cells = column.compute(result, progress)
    return None if cells is None else spread(cells, result.data.rows, result.table.rows)
