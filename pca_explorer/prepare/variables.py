"""The matrix that the steps start from: the columns whose role is variable."""

import math
from collections.abc import Sequence

import numpy as np

from pca_explorer.notice import InputError, Notice, Remedy, count, listing, shorten
from pca_explorer.prepare.categories import too_many
from pca_explorer.prepare.stand_ins import stand_ins
from pca_explorer.prepare.step import Matrix, Step
from pca_explorer.tables.guesses.roles import names_a_time
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Table
from pca_explorer.tables.texts import counts

_OFFERS = ("answer-scales", "text-times")  # routine, until there is nothing else to analyse
_FEW_NUMBERS = 4


def matrix(labels: Labels, batch: str | None) -> Matrix:
    table, names = labels.table, labels.with_role("variable")
    if table.rows < 2:
        raise _too_few_rows(table.rows)
    if len(analysed := [*names, *labels.with_role("categories")]) < 2:
        raise _too_few_variables(analysed, labels, batch)
    data = Matrix(labels, table.matrix(names), np.arange(table.rows), tuple(names))
    few = len(names) == len(analysed) < _FEW_NUMBERS
    if few and len(groups := usable_groups(labels, batch)) > len(names):
        data = data.after(Step(notices=(_categories_offered(analysed, groups),)))
    return data.after(step) if (step := stand_ins(labels)) else data


def usable_groups(labels: Labels, batch: str | None) -> list[str]:
    """Those that would not be refused as categories. A year only says when a row was taken."""
    names = [n for n in labels.with_role("group") if n in labels.table.texts or not names_a_time(n)]
    sizes = {name: counts(labels.text(name)) for name in names if name != batch}
    return [n for n, each in sizes.items() if len(each) > 1 and not too_many(len(each), each.sum())]


def as_categories(names: Sequence[str]) -> Remedy:
    return Remedy("Analyse the categories", {"roles": dict.fromkeys(names, "categories")})


def _categories_offered(analysed: Sequence[str], groups: Sequence[str]) -> Notice:
    return Notice(
        "categories-offered",
        "warning",
        f"Only {listing(analysed)} are analysed. The categories of {listing(groups, 3)} can be "
        "variables too.",
        (as_categories(groups),),
    )


def _too_few_rows(rows: int) -> InputError:
    return InputError(
        "too-few-rows",
        f"The table has {count(rows, 'row')} of data, and PCA needs at least two. "
        "Add a row for each sample.",
    )


def _too_few_variables(names: Sequence[str], labels: Labels, batch: str | None) -> InputError:
    """With the one notice that explains it best."""
    table = labels.table
    found = f"only one ({shorten(names[0])})" if names else "none"
    hints = [each for each in table.notices if each.severity == "warning" or each.code in _OFFERS]
    hint = max(hints, key=_columns_gained, default=None)
    advice, remedies = ([hint.message], [*hint.remedies]) if hint else ([], [])
    spare = [name for name in table.number_names if name not in names and varies(table, name)]
    offered = hint.remedies[0].changes.get("roles", {}) if hint and hint.remedies else {}
    if len(names) + len(spare) >= 2 and len(names) + len(offered.keys() & spare) < 2:
        advice.insert(0, f"These hold numbers but are not variables now: {listing(spare, 3)}.")
        remedies.append(Remedy("Make them variables", {"roles": dict.fromkeys(spare, "variable")}))
    elif not (hint and _columns_gained(hint)):
        advice.insert(0, "Check that the measurements are written as numbers, one column each.")
    if len(names) + len(groups := usable_groups(labels, batch)) >= 2:
        advice.append(f"Categories can be variables too, such as those of {listing(groups, 3)}.")
        remedies.append(as_categories(groups))
    cause = f"PCA needs at least two variables (columns of numbers), and there is {found}."
    return InputError("too-few-variables", " ".join([cause, *advice]), *remedies)


def _columns_gained(notice: Notice) -> float:
    changes = notice.remedies[0].changes if notice.remedies else {}
    if "answer_orders" in changes:
        return math.inf
    return [*changes.get("roles", {}).values()].count("variable")


def varies(table: Table, name: str) -> bool:
    if not table.can_be_variable(name):
        return False
    values = table.column(name)
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))
