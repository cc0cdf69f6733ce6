"""Leave out the rows and groups that the user chose."""

from collections.abc import Sequence

import numpy as np

from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.prepare.step import Context, Matrix, Step


def learn(data: Matrix, context: Context) -> Matrix:
    labels, settings = data.labels, context.settings
    excluded = np.zeros(len(data.rows), bool)
    excluded[[row for row in settings.excluded_rows if row < len(excluded)]] = True
    for column, values in settings.excluded_groups.items():
        if column in labels.roles:
            excluded |= labels.text(column).rows_of(values)
    rows = np.flatnonzero(excluded)
    if not len(rows):
        return data
    if len(excluded) - len(rows) < 2:
        raise _too_many_excluded(len(excluded) - len(rows))
    notice = _rows_excluded(labels.of(rows[:5]), len(rows), [*settings.excluded_groups])
    return data.without_rows(excluded, "left out by choice").after(Step(notices=(notice,)))


def _too_many_excluded(left: int) -> InputError:
    return InputError(
        "too-few-rows",
        f"That would leave {count(left, 'row')}, and PCA needs at least two. Leave out fewer rows.",
    )


def _rows_excluded(names: Sequence[str], total: int, columns: Sequence[str]) -> Notice:
    restore = {"excluded_rows": (), "excluded_groups": dict.fromkeys(columns)}
    return Notice(
        "rows-excluded",
        "warning",
        f"You left out {count(total, 'row')}: {listing(names, total=total)}.",
        (Remedy("Bring all back", restore),),
    )
