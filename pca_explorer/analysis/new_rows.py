"""Rows that took no part in the fit, prepared exactly as the fitted rows were."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pca_explorer.analysis.fitted import Fitted
from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.prepare.gaps import FOR_GAPS, rows_dropped
from pca_explorer.prepare.step import Fault, Matrix
from pca_explorer.tables.amounts import MULTIPLES, SECONDS, converted
from pca_explorer.tables.cells import GAP_PATTERN
from pca_explorer.tables.censored import BELOW
from pca_explorer.tables.guesses.answers import numbered_like, unanswered
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.second import NEW_ROWS
from pca_explorer.tables.table import Limits, Table, Text

_NO_NEW_ROWS = Remedy(NEW_ROWS.leave, {"new_rows": None})


@dataclass(frozen=True, eq=False)
class NewRows:
    labels: Labels
    rows: Indices  # in their own table
    values: Floats  # in the fitted variables, with the gaps still open
    faults: tuple[Fault, ...] = ()
    unchecked: Mapping[str, Mask] = field(default_factory=dict)  # gaps in other columns
    notices: tuple[Notice, ...] = ()


def match_rows(table: Table, fitted: Fitted) -> NewRows:
    """A second file's rows, with their columns matched by name."""
    data, as_read = fitted.data, Labels.of_table(table, {})
    needed = [*data.sources(), *(each.column for each in data.categories)]
    if absent := [column for column in needed if not as_read.spelling(column)]:
        raise _new_rows_lack(absent)
    found = {n: own for n in (*data.sources(), *data.watched()) if (own := as_read.spelling(n))}
    # A handful of rows says little about roles, so the fitted table's roles come first.
    labels = Labels.of_table(table, fitted.labels.roles | dict.fromkeys(found.values(), "variable"))
    new = data.replay(_as_read(labels, found, fitted.labels.table))
    gaps = np.isnan(new.values)
    if gaps.all():
        raise _new_rows_empty()
    kept = np.logical_or.reduce([~gaps.all(axis=1), *(each.points for each in new.faults)])
    told = [*table.notices, *new.notices]
    if len(empty := new.rows[~kept]):
        dropped = rows_dropped(labels.of(empty[:5]), len(empty), "no values")
        told.append(NEW_ROWS.its_own(replace(dropped, remedies=())))
    if len(gappy := new.rows[kept & gaps.any(axis=1)]):
        columns = data.columns_with(data.column_gaps(gaps[kept]))
        told.append(_new_rows_estimated(labels.of(gappy[:5]), len(gappy), columns))
    return replace(_some(new, kept), notices=tuple(told))


def dropped_rows(fitted: Fitted, reason: str = FOR_GAPS) -> NewRows | None:
    """The table's own rows that were left out for this reason, but have some values."""
    data = fitted.data
    if (rows := dict(data.left_out).get(reason)) is None:
        return None
    columns = (*data.sources(), *data.watched())
    values = data.labels.table.matrix(columns)[rows]
    dropped = data.replay(Matrix(data.labels, values, rows, columns))
    kept = np.asarray(~np.isnan(dropped.values).all(axis=1))
    return _some(dropped, kept) if kept.any() else None


def _as_read(labels: Labels, names: Mapping[str, str], fitted_table: Table) -> Matrix:
    """An estimate in place of a value that was there would hide just what is being looked for."""
    table = labels.table
    fitted = fitted_table.texts
    values = np.array([_numbers(table, own, fitted.get(name)) for name, own in names.items()])
    values = values.reshape(len(names), table.rows).T
    faults = [
        Fault(
            name,
            "is unreadable, or in another unit",
            unknown & _written(table, own, fitted.get(name)),
        )
        for (name, own), unknown in zip(names.items(), np.isnan(values).T, strict=True)
        if unknown.any()
    ]
    for (name, own), column in zip(names.items(), values.T, strict=True):
        if own in table.limits:
            unusual = _settle_limits(column, table.limits[own], fitted_table, name)
            faults.append(Fault(name, "is only a limit, unlike any in the analysed rows", unusual))
    return Matrix(labels, values, np.arange(table.rows), tuple(names)).with_faults(*faults)


def _settle_limits(values: Floats, limits: Limits, fitted_table: Table, name: str) -> Mask:
    """Count each limit as the table did. Gives the rows whose limit may hide an odd value."""
    unusual = np.isin(np.arange(len(values)), limits.rows)
    if (known := fitted_table.limits.get(name)) is None:
        return unusual
    ours, theirs = (each.written.str.replace_all(r"\s", "") for each in (limits, known))
    worth, first = fitted_table.column(name)[known.rows], theirs.arg_unique()
    same = ours.is_in(theirs.gather(first).implode()).to_numpy()
    values[limits.rows[same]] = ours.filter(same).replace_strict(theirs[first], worth[first])
    highest = np.fmax.reduce(worth[theirs.str.contains(BELOW).to_numpy()], initial=-np.inf)
    finer = ours.str.contains(BELOW).to_numpy() & (values[limits.rows] <= highest)
    unusual[limits.rows[same | finer]] = False
    return unusual


def _some(data: Matrix, kept: Mask) -> NewRows:
    return NewRows(
        data.labels,
        data.rows[kept],
        data.values[kept],
        tuple(replace(each, points=each.points[kept]) for each in data.faults),
        {name: gaps[kept] for name, gaps in data.unchecked.items()},
    )


def _written(table: Table, name: str, fitted: Text | None) -> Mask:
    """Of a column's cells that gave no number, those that were not simply gaps."""
    if text := table.texts.get(name):
        written = text.rows_where(~text.packed.str.contains(GAP_PATTERN))
        return written & ~unanswered(text, fitted.scale) if fitted and fitted.scale else written
    return np.isin(np.arange(table.rows), table.unread.get(name, []))


def _numbers(table: Table, name: str, fitted: Text | None) -> Floats:
    own = table.column(name) if table.can_be_variable(name) else np.full(table.rows, np.nan)
    if fitted is None or fitted.numbers is None:
        return own
    text = table.text(name)
    if fitted.unit in (MULTIPLES, SECONDS) and name in table.texts:
        numbers = converted(text.packed, fitted.unit, table.options.decimal or ".")
    elif fitted.unit and fitted.unit == text.unit:
        return own  # "1.5 kg" is a measurement, not one of a few answers
    else:
        numbers = numbered_like(text, fitted)
    known = np.append(numbers, np.nan)[text.codes]
    return np.where(np.isnan(known), own, known) if name in table.number_index else known


def _new_rows_lack(names: Sequence[str]) -> InputError:
    return InputError(
        "new-rows-lack-columns",
        f"The new rows have no column named {listing(names, 8)}. They need every analysed "
        "variable, under the same name: add the column, or ignore it in the analysis.",
        _NO_NEW_ROWS,
    )


def _new_rows_empty() -> InputError:
    return InputError(
        "new-rows-empty",
        "The new rows have no usable numbers in the analysed variables. Check that it is the "
        "right file.",
        _NO_NEW_ROWS,
    )


def _new_rows_estimated(names: Sequence[str], total: int, columns: Sequence[str]) -> Notice:
    return Notice(
        "new-rows-estimated",
        "routine",
        f"{listing(columns, 3)} could not be checked in {count(total, 'new row')}, and had to be "
        f"estimated: {listing(names, total=total)}.",
    )
