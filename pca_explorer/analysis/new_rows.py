"""A second file's rows: matched by column name and prepared exactly as the fitted rows were."""

from dataclasses import dataclass

import numpy as np

from pca_explorer.analysis.arrays import Floats, Indices
from pca_explorer.analysis.fitted import Fitted
from pca_explorer.analysis.labels import Labels, loosely
from pca_explorer.notices import Notice
from pca_explorer.notices import analysis as notices
from pca_explorer.tables.table import Table
from pca_explorer.tables.texts import numbers_in


@dataclass(frozen=True, eq=False)
class NewRows:
    labels: Labels
    rows: Indices  # in their own table
    columns: tuple[str, ...]  # their own spelling of each variable
    values: Floats  # in the fitted variables, after any log transform, gaps still open
    notices: tuple[Notice, ...]


def match_rows(table: Table, fitted: Fitted) -> NewRows:
    variables = fitted.data.variables
    spellings = {loosely(name): name for name in table.roles}
    found = {v: v if v in table.roles else spellings.get(loosely(v), "") for v in variables}
    if absent := [variable for variable, name in found.items() if not name]:
        raise notices.new_rows_lack(absent)
    columns = [_numbers(table, name, fitted.labels.table, v) for v, name in found.items()]
    values = fitted.data.logarithm.apply(np.array(columns).T)
    gaps = np.isnan(values)
    rows, empty = np.flatnonzero(~gaps.all(axis=1)), np.flatnonzero(gaps.all(axis=1))
    if not len(rows):
        raise notices.new_rows_empty()
    # A handful of rows says little about roles, so the fitted table's roles come first.
    labels = Labels.of_table(table, fitted.labels.roles | dict.fromkeys(found.values(), "variable"))
    told = [notices.about_new_rows(notice) for notice in table.notices if _about_cells(notice)]
    if len(empty):
        told.append(notices.about_new_rows(notices.rows_dropped(labels.of(empty[:5]), len(empty))))
    if len(gappy := rows[gaps[rows].any(axis=1)]):
        told.append(notices.new_rows_estimated(labels.of(gappy[:5]), len(gappy)))
    return NewRows(labels, rows, tuple(found.values()), values[rows], tuple(told))


def _about_cells(notice: Notice) -> bool:
    return not any({"roles", "samples_in"} & remedy.changes.keys() for remedy in notice.remedies)


def _numbers(table: Table, name: str, fitted_table: Table, variable: str) -> Floats:
    scale = fitted_table.texts.get(variable)
    if scale is not None and scale.numbers is not None:
        if (unit := _unit(fitted_table, variable)) and unit == _unit(table, name):
            return table.column(name)  # "1.5 kg" is a measurement, not one of a few answers
        # Answers count as they did in the fitted data, however few of them the new file uses.
        worth = dict(zip(map(loosely, scale.values), scale.numbers.tolist(), strict=True))
        answers = table.text(name)
        numbers = np.array([*(worth.get(loosely(each), np.nan) for each in answers.values), np.nan])
        known = numbers[answers.codes]
        own = table.column(name) if name in table.number_index else np.nan
        return np.where(np.isnan(known), own, known)
    return table.column(name) if table.can_be_variable(name) else np.full(table.rows, np.nan)


def _unit(table: Table, name: str) -> str | None:
    text = table.texts.get(name)
    return numbers_in(text, table.options.decimal or ".")[1] if text else None
