"""Rows that took no part in the fit, prepared exactly as the fitted rows were."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from pca_explorer.analysis.arrays import Floats, Indices, Mask
from pca_explorer.analysis.fitted import Fitted
from pca_explorer.analysis.labels import Labels, loosely
from pca_explorer.analysis.prepare import FOR_GAPS
from pca_explorer.notices import Notice, amount
from pca_explorer.notices import analysis as notices
from pca_explorer.tables.cells import GAP_PATTERN
from pca_explorer.tables.table import Table
from pca_explorer.tables.texts import numbers_in


@dataclass(frozen=True, eq=False)
class Fault:
    """What is wrong with a column in some rows, whatever their distances say."""

    column: str
    cause: str  # follows the column's name
    points: Mask


@dataclass(frozen=True, eq=False)
class NewRows:
    labels: Labels
    rows: Indices  # in their own table
    columns: tuple[str, ...]  # their own spelling of each variable
    values: Floats  # in the fitted variables, after any log transform, gaps still open
    faults: tuple[Fault, ...] = ()
    blank_constants: Mapping[str, Mask] = field(default_factory=dict)  # could not be checked
    notices: tuple[Notice, ...] = ()


def match_rows(table: Table, fitted: Fitted) -> NewRows:
    """A second file's rows, with their columns matched by name."""
    data, spellings = fitted.data, {loosely(name): name for name in table.roles}
    found = {
        name: name if name in table.roles else spellings.get(loosely(name), "")
        for name in (*data.variables, *data.constants)
    }
    if absent := [variable for variable in data.variables if not found[variable]]:
        raise notices.new_rows_lack(absent)
    found = {variable: name for variable, name in found.items() if name}
    numbers = {v: _numbers(table, name, fitted.labels.table, v) for v, name in found.items()}
    values = data.logarithm.apply(np.array([numbers[name] for name in data.variables]).T)
    gaps = np.isnan(values)
    if gaps.all():
        raise notices.new_rows_empty()
    faults = [each for each in _faults(table, found, numbers, gaps, fitted) if each.points.any()]
    kept = np.logical_or.reduce([~gaps.all(axis=1), *(each.points for each in faults)])
    rows, empty = np.flatnonzero(kept), np.flatnonzero(~kept)
    # A handful of rows says little about roles, so the fitted table's roles come first.
    labels = Labels.of_table(table, fitted.labels.roles | dict.fromkeys(found.values(), "variable"))
    told = [notices.about_new_rows(notice) for notice in table.notices if _about_cells(notice)]
    if len(empty):
        notice = notices.rows_dropped(labels.of(empty[:5]), len(empty), "no values")
        told.append(notices.about_new_rows(notice))
    if len(gappy := rows[gaps[rows].any(axis=1)]):
        columns = data.names(gaps[rows].any(axis=0))
        told.append(notices.new_rows_estimated(labels.of(gappy[:5]), len(gappy), columns))
    return NewRows(
        labels,
        rows,
        tuple(found[name] for name in data.variables),
        values[rows],
        tuple(Fault(each.column, each.cause, each.points[rows]) for each in faults),
        {name: np.isnan(numbers[name][rows]) for name in data.constants if name in numbers},
        tuple(told),
    )


def dropped_rows(fitted: Fitted) -> NewRows | None:
    """The table's own rows that were left out for their gaps, but have some values."""
    data, table = fitted.data, fitted.labels.table
    if (rows := dict(data.left_out).get(FOR_GAPS)) is None:
        return None
    values = data.logarithm.apply(table.matrix(data.variables)[rows])
    some = ~np.isnan(values).all(axis=1)
    if not some.any():
        return None
    levels = {name: table.column(name)[rows[some]] for name in data.constants}
    faults = tuple(each for each in _changed(levels, fitted) if each.points.any())
    return NewRows(fitted.labels, rows[some], data.variables, values[some], faults)


def _faults(
    table: Table,
    names: Mapping[str, str],
    numbers: Mapping[str, Floats],
    gaps: Mask,
    fitted: Fitted,
) -> Iterator[Fault]:
    """An estimate in place of a value that was there would hide just what is being looked for."""
    data = fitted.data
    for variable, values in numbers.items():
        if (unknown := np.isnan(values)).any():
            written = _written(table, names[variable])
            yield Fault(variable, "is unreadable, or in another unit", unknown & written)
    for index in np.flatnonzero(data.logarithm.applied & gaps.any(axis=0)).tolist():
        too_low = gaps[:, index] & ~np.isnan(numbers[data.variables[index]])
        yield Fault(data.variables[index], "is too low to have a logarithm", too_low)
    yield from _changed(numbers, fitted)


def _changed(numbers: Mapping[str, Floats], fitted: Fitted) -> Iterator[Fault]:
    for variable, level in fitted.data.constants.items():
        if variable in numbers:
            differs = np.abs(numbers[variable] - level) > 1e-12 * abs(level)
            yield Fault(variable, f"is not {amount(level)}, as in every analysed row", differs)


def _written(table: Table, name: str) -> Mask:
    """Of a column's cells that gave no number, those that were not simply gaps."""
    if text := table.texts.get(name):
        return text.rows_where(~text.packed.str.contains(GAP_PATTERN))
    return np.isin(np.arange(table.rows), table.unread.get(name, []))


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
