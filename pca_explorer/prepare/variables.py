"""The matrix that the steps start from: the columns whose role is variable."""

from collections.abc import Sequence

import numpy as np

from pca_explorer.notice import InputError, Notice, Remedy, count, listing, shorten
from pca_explorer.prepare.stand_ins import stand_ins
from pca_explorer.prepare.step import Matrix
from pca_explorer.tables.labels import Labels

_OFFERS = ("answer-scales", "text-times")  # routine, until there is nothing else to analyse


def matrix(labels: Labels) -> Matrix:
    table, names = labels.table, labels.with_role("variable")
    if wordy := [name for name in names if not table.can_be_variable(name)]:
        raise _text_as_variable(wordy)
    if table.rows < 2:
        raise _too_few_rows(table.rows)
    if len(names) < 2:
        spare = [name for name in table.number_names if name not in names]
        raise _too_few_variables(names, spare, table.notices)
    data = Matrix(labels, table.matrix(names), np.arange(table.rows), tuple(names))
    return data.after(step) if (step := stand_ins(labels)) else data


def _too_few_rows(rows: int) -> InputError:
    return InputError(
        "too-few-rows",
        f"The table has {count(rows, 'row')} of data, and PCA needs at least two. "
        "Add a row for each sample.",
    )


def _too_few_variables(
    names: Sequence[str], spare: Sequence[str], of_table: Sequence[Notice]
) -> InputError:
    found = f"only one ({shorten(names[0])})" if names else "none"
    hints = [
        notice for notice in of_table if notice.severity == "warning" or notice.code in _OFFERS
    ]
    remedies = [remedy for notice in hints for remedy in notice.remedies]
    advice = "Check that the measurements are written as numbers, one column each."
    if len(names) + len(spare) >= 2:
        advice = f"These columns hold numbers but are not variables now: {listing(spare)}."
        roles = dict.fromkeys(spare, "variable")
        remedies.append(Remedy("Make them variables", {"roles": roles}))
    return InputError(
        "too-few-variables",
        " ".join(
            [
                f"PCA needs at least two variables (columns of numbers), and there is {found}.",
                advice,
                *(notice.message for notice in hints),
            ]
        ),
        *remedies,
    )


def _text_as_variable(names: Sequence[str]) -> InputError:
    return InputError(
        "text-as-variable",
        f"A variable must hold numbers, and there are none in {listing(names)}. "
        "Text can be a group or a label.",
        Remedy("Use as a group", {"roles": dict.fromkeys(names, "group")}),
    )
