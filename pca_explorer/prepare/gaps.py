"""Leave out rows with gaps, and fill the gaps of the others.

Other rows keep their gaps: those are predicted from the components that the user keeps.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pca_core import Scaling
from pca_core.missing import estimate, fill_with_means
from pca_explorer.notice import InputError, Notice, Remedy, count, listing, percent
from pca_explorer.prepare.categories import category_text
from pca_explorer.prepare.step import Context, Matrix, Step
from pca_explorer.stoppable import stoppable

FOR_GAPS = "missing values"

_AFFORDABLE_LOSS = 0.1  # the part of the rows that `auto` drops rather than estimates
_ESTIMATE = Remedy("Estimate the gaps", {"missing": "estimate"})
_FILL_ALL = Remedy("Estimate their gaps all the same", {"missing": "estimate", "keep_sparse": True})
_DROP = Remedy("Leave those rows out", {"missing": "drop"})


def drop_rows(data: Matrix, context: Context) -> Matrix:
    texts = (category_text(data.labels, name) for name in data.labels.with_role("categories"))
    blanks = [text.codes[data.rows] < 0 for text in texts if len(text.values) > 1]
    if not (data.variables and data.has_gaps) and not any(map(np.any, blanks)):
        return data
    per_row = np.count_nonzero(np.isnan(data.values), axis=1) + sum(blanks)
    method = context.settings.missing
    drop = method == "drop" or (method == "auto" and np.mean(per_row > 0) <= _AFFORDABLE_LOSS)
    # A row that is mostly estimates would only echo the others, or invent an extreme.
    width = len(data.variables) + len(blanks)
    sparse = per_row == width if context.settings.keep_sparse else 2 * per_row > width
    unwanted = per_row > 0 if drop else sparse
    if not len(rows := data.rows[unwanted]):
        return data
    estimable, left = not sparse[unwanted].all(), len(data.rows) - len(rows)
    if left < 2:
        raise _too_few_complete_rows(left, estimable)
    empty = (per_row[unwanted] == width).all()
    having = "gaps" if estimable else "no values" if empty else "mostly gaps"
    notice = rows_dropped(data.labels.of(rows[:5]), len(rows), having)
    return data.without_rows(unwanted, FOR_GAPS).after(Step(notices=(notice,)))


def fill(data: Matrix, context: Context) -> Matrix:
    if not data.has_gaps:
        return data
    filled, settings = np.isnan(data.values), context.settings
    gaps = data.column_gaps(filled)
    per_row = np.count_nonzero(gaps, axis=1)
    cells = int(per_row.sum())
    where = cells, int(np.count_nonzero(per_row)), data.columns_with(gaps)
    if settings.missing == "mean":
        values, rank, notice = fill_with_means(data.values), 0, _filled_with_means(*where)
    else:
        scaling: Scaling = "standard" if data.categories else data.scaling
        work = partial(estimate, data.values, settings.estimate_rank, scaling, ties=data.ties)
        found = stoppable(work, data.values.shape)(context.progress)
        values, rank = found.filled, found.rank
        notice = _estimated(*where, rank, found.converged)
    for each in data.categories:  # estimates are chances, which add up to one
        chances = values[each.codes < 0, each.places]
        values[each.codes < 0, each.places] = chances / chances.sum(axis=1, keepdims=True)
    how = "replaced by the variable's mean"
    if any(each.codes.min() < 0 for each in data.categories):
        how += ", or its categories' proportions"
    if rank:
        how = f"estimated by regularized iterative PCA of rank {rank}"
    methods = (
        f"{count(cells, 'missing value')} ({percent(cells / gaps.size)}) "
        f"{'was' if cells == 1 else 'were'} {how}."
    )
    if np.count_nonzero(per_row == 0) > 1:  # or nothing would be left to analyse
        notice = replace(notice, remedies=(*notice.remedies, _DROP))
    notices = [notice]
    if sparse := int(np.count_nonzero(2 * per_row > len(data.columns))):
        notices.append(_sparse_kept(sparse))
    data = replace(data, values=values, filled=filled, rank=rank)
    return data.after(Step(notices=tuple(notices), methods=methods))


def _too_few_complete_rows(left: int, estimable: bool) -> InputError:
    which, first = (
        ("gaps", "Estimate the gaps instead, or ignore") if estimable else ("mostly gaps", "Ignore")
    )
    return InputError(
        "too-few-rows",
        f"Leaving out the rows with {which} would leave {count(left, 'row')}, and PCA needs at "
        f"least two. {first} the emptiest columns.",
        _ESTIMATE if estimable else _FILL_ALL,
    )


def rows_dropped(names: Sequence[str], total: int, having: str) -> Notice:
    return Notice(
        "rows-dropped",
        "routine",
        f"Left out {count(total, 'row')} with {having}: {listing(names, total=total)}.",
        (_ESTIMATE,) if having == "gaps" else (),
    )


def _sparse_kept(rows: int) -> Notice:
    return Notice(
        "sparse-kept",
        "warning",
        f"Kept {count(rows, 'row')} with mostly gaps, whose place in the plots says little.",
        (Remedy("Leave such rows out", {"keep_sparse": False}),),
    )


def _gaps(cells: int, rows: int, names: Sequence[str]) -> str:
    return f"{count(cells, 'missing cell')} in {count(rows, 'row')} (in {listing(names, 3)})"


def _filled_with_means(cells: int, rows: int, names: Sequence[str]) -> Notice:
    message = f"Filled {_gaps(cells, rows, names)} with each variable's mean."
    return Notice("cells-filled", "routine", message, (_ESTIMATE,))


def _estimated(cells: int, rows: int, names: Sequence[str], rank: int, converged: bool) -> Notice:
    how = (
        "from the other variables. Estimates fit the components well, and so make their shares "
        "look larger."
        if rank
        else "as their variable's usual value, with no help from the other variables."
    )
    doubt = "" if converged else " They had not fully settled; a lower rank (Data, Gaps) is safer."
    return Notice(
        "cells-estimated",
        "warning",
        f"Estimated {_gaps(cells, rows, names)} {how}{doubt}",
    )
