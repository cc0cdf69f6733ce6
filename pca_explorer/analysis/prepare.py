"""From a table to the complete matrix that is fitted, with a notice for all that is done to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from pca_core import Progress, constant_columns
from pca_core.missing import estimate, fill_with_means
from pca_core.variables import variances
from pca_explorer.analysis.arrays import Floats, Indices, Mask, largest
from pca_explorer.analysis.choices import Settings
from pca_explorer.analysis.labels import Labels
from pca_explorer.analysis.logarithm import Logarithm, evened_out
from pca_explorer.analysis.stoppable import stoppable
from pca_explorer.notices import Notice
from pca_explorer.notices import analysis as notices

_AFFORDABLE_LOSS = 0.1  # the part of the rows that `auto` drops rather than estimates
FOR_GAPS = "missing values"
_NAMED = 5  # rows that a notice names


@dataclass(frozen=True, eq=False)
class Prepared:
    """The matrix, and where each of its rows and variables came from."""

    values: Floats  # (rows, variables), after any log transform
    rows: Indices  # in the table, ascending
    variables: tuple[str, ...]
    logarithm: Logarithm
    left_out: tuple[tuple[str, Indices], ...] = ()  # each reason with its table rows
    filled: Mask | None = None  # cells that were gaps; None if there are none
    rank: int = 0  # the components that those were estimated from
    constants: Mapping[str, float] = field(default_factory=dict)  # left out, with their value
    notices: tuple[Notice, ...] = ()

    def noting(self, *more: Notice) -> Self:
        return replace(self, notices=self.notices + more)

    def without_rows(self, unwanted: Mask, reason: str) -> Self:
        return replace(
            self,
            values=np.compress(~unwanted, self.values.T, axis=1).T,  # stays column-major
            rows=self.rows[~unwanted],
            left_out=(*self.left_out, (reason, self.rows[unwanted])),
        )

    def without_variables(self, unwanted: Mask) -> Self:
        kept = np.flatnonzero(~unwanted)
        return replace(
            self,
            values=self.values[:, kept],
            variables=self.names(~unwanted),
            logarithm=self.logarithm.only(kept),
        )

    def names(self, chosen: Mask | np.bool_) -> tuple[str, ...]:
        return tuple(self.variables[index] for index in np.flatnonzero(chosen).tolist())


def prepare(labels: Labels, settings: Settings, progress: Progress | None = None) -> Prepared:
    data = _variables(labels)
    data = _without_excluded(data, labels, settings)
    # A constant column goes first, so that its gaps cost no rows.
    data = _without_constants(data)
    data = _logged(data, settings)
    data = _most_variable(data, settings.most_variable)
    if np.isnan(data.values.max()):
        data = _without_gaps(data, labels, settings, progress)
    return data


def _variables(labels: Labels) -> Prepared:
    table, names = labels.table, labels.with_role("variable")
    if wordy := [name for name in names if not table.can_be_variable(name)]:
        raise notices.text_as_variable(wordy)
    if table.rows < 2:
        raise notices.too_few_rows(table.rows)
    if len(names) < 2:
        spare = [name for name in table.number_names if name not in names]
        raise notices.too_few_variables(names, spare, table.notices)
    untouched = Logarithm(np.full(len(names), np.nan))
    data = Prepared(table.matrix(names), np.arange(table.rows), tuple(names), untouched)
    texts = {name: table.texts[name] for name in names if name in table.texts}
    return data.noting(notices.answers_as_numbers(texts)) if texts else data


def _without_excluded(data: Prepared, labels: Labels, settings: Settings) -> Prepared:
    excluded = np.zeros(len(data.rows), bool)
    excluded[[row for row in settings.excluded_rows if row < len(excluded)]] = True
    for column, values in settings.excluded_groups.items():
        if column in labels.roles:
            excluded |= labels.text(column).rows_of(values)
    rows = np.flatnonzero(excluded)
    if not len(rows):
        return data
    if len(excluded) - len(rows) < 2:
        raise notices.too_many_excluded(len(excluded) - len(rows))
    notice = notices.rows_excluded(labels.of(rows[:_NAMED]), len(rows), [*settings.excluded_groups])
    return data.without_rows(excluded, "left out by choice").noting(notice)


def _without_constants(data: Prepared) -> Prepared:
    values = data.values
    constant = constant_columns(values)
    if not constant.any():
        return data
    if np.count_nonzero(~constant) < 2:
        raise notices.too_little_variation(data.names(constant))
    names = data.names(constant)
    levels = data.logarithm.undo(np.fmax.reduce(values, axis=0))[constant].tolist()
    data = replace(data, constants={**data.constants, **dict(zip(names, levels, strict=True))})
    return data.without_variables(constant).noting(notices.constant(names))


def _logged(data: Prepared, settings: Settings) -> Prepared:
    if settings.log == "none":
        names = data.names(evened_out(data.values))
        return data.noting(notices.log_suggested(names, len(data.variables))) if names else data
    logarithm = Logarithm.of(data.values, settings.log)
    negative = data.names(~logarithm.applied) if settings.log == "all" else ()
    notice = notices.logged(
        data.names(logarithm.applied), data.names(logarithm.offsets > 0), negative
    )
    return replace(data, values=logarithm.apply(data.values), logarithm=logarithm).noting(notice)


def _most_variable(data: Prepared, most: int | None) -> Prepared:
    if most is None or most >= len(data.variables):
        return data
    unwanted = np.ones(len(data.variables), bool)
    unwanted[largest(variances(data.values), most)] = False
    return data.without_variables(unwanted).noting(notices.kept_most(most, data.names(unwanted)))


def _without_gaps(
    data: Prepared, labels: Labels, settings: Settings, progress: Progress | None
) -> Prepared:
    gaps = np.isnan(data.values)
    per_row, method = np.count_nonzero(gaps, axis=1), settings.missing
    if method == "auto":
        method = "drop" if np.mean(per_row > 0) <= _AFFORDABLE_LOSS else "estimate"
    # A row that is mostly estimates would only echo the others, or invent an extreme.
    sparse = 2 * per_row > len(data.variables)
    unwanted = per_row > 0 if method == "drop" else sparse
    if unwanted.any():
        rows = data.rows[unwanted]
        estimable = not sparse[unwanted].all()
        if len(data.rows) - len(rows) < 2:
            raise notices.too_few_complete_rows(len(data.rows) - len(rows), estimable)
        why = "gaps" if estimable else "no values" if gaps[unwanted].all() else "mostly gaps"
        notice = notices.rows_dropped(labels.of(rows[:_NAMED]), len(rows), why)
        data = data.without_rows(unwanted, FOR_GAPS).noting(notice)
        data = _without_constants(data)
        gaps = np.isnan(data.values)
    if not gaps.any():
        return data
    per_row = np.count_nonzero(gaps, axis=1)
    where = (
        int(per_row.sum()),
        int(np.count_nonzero(per_row)),
        data.names(np.asarray(gaps.any(axis=0))),
    )
    if method == "mean":
        data = replace(data, values=fill_with_means(data.values), filled=gaps)
        return data.noting(notices.filled_with_means(*where))
    work = partial(estimate, data.values, settings.estimate_rank, settings.scaling)
    found = stoppable(work, data.values.shape)(progress)
    data = replace(data, values=found.filled, filled=gaps, rank=found.rank)
    return data.noting(notices.estimated(*where, found.rank, found.converged))
