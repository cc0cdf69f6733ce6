"""What preparing and fitting have to tell the user."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pca_explorer.notices import InputError, Notice, Remedy, Severity, count, listing, shorten

_ESTIMATE = Remedy("Estimate the gaps", {"missing": "estimate"})
_DROP = Remedy("Leave those rows out", {"missing": "drop"})
_NO_NEW_ROWS = Remedy("Go on without new rows", {"new_rows": None})


class Answers(Protocol):
    @property
    def values(self) -> Sequence[str]: ...
    @property
    def numbers(self) -> NDArray[np.float64] | None: ...


def too_few_rows(rows: int) -> InputError:
    return InputError(
        "too-few-rows",
        f"The table has {count(rows, 'row')} of data, and PCA needs at least two. "
        "Add a row for each sample.",
    )


def too_few_variables(
    names: Sequence[str], spare: Sequence[str], of_table: Sequence[Notice]
) -> InputError:
    found = f"only one ({shorten(names[0])})" if names else "none"
    hints = [notice for notice in of_table if notice.severity == "warning"]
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


def text_as_variable(names: Sequence[str]) -> InputError:
    return InputError(
        "text-as-variable",
        f"A variable must hold numbers, and there are none in {listing(names)}. "
        "Text can be a group or a label.",
        Remedy("Use as a group", {"roles": dict.fromkeys(names, "group")}),
    )


def too_little_variation(names: Sequence[str]) -> InputError:
    return InputError(
        "no-variation",
        "PCA needs at least two variables that vary, but the analysed rows all have the same "
        f"value, or none, in {listing(names)}. Add columns or rows that differ.",
    )


def too_many_excluded(left: int) -> InputError:
    return InputError(
        "too-few-rows",
        f"That would leave {count(left, 'row')}, and PCA needs at least two. Leave out fewer rows.",
    )


def too_few_complete_rows(left: int, estimable: bool) -> InputError:
    which, first = (
        ("gaps", "Estimate the gaps instead, or ignore") if estimable else ("mostly gaps", "Ignore")
    )
    return InputError(
        "too-few-rows",
        f"Leaving out the rows with {which} would leave {count(left, 'row')}, and PCA needs at "
        f"least two. {first} the emptiest columns.",
        *([_ESTIMATE] if estimable else []),
    )


def cannot_fit(cause: str) -> InputError:
    return InputError("cannot-fit", f"These data cannot be analysed. {cause}")


def unknown_row(label: str, examples: Sequence[str]) -> InputError:
    return InputError(
        "unknown-row",
        f"No row is labelled “{shorten(label)}”. The first are {listing(examples)}.",
    )


def unknown_column(name: str, names: Sequence[str]) -> InputError:
    return InputError(
        "unknown-column",
        f"No column is named “{shorten(name)}”. The columns are {listing(names, 12)}.",
    )


def unknown_group(column: str, value: str, values: Sequence[str]) -> InputError:
    return InputError(
        "unknown-group",
        f"{shorten(column)} has no value “{shorten(value)}”. It has {listing(values, 12)}.",
    )


def too_many_components(wanted: int, components: int) -> InputError:
    return InputError(
        "too-many-components",
        f"These data have {count(components, 'component')}, so there is no component {wanted}. "
        f"Choose a number from 1 to {components}.",
    )


def answers_as_numbers(columns: Mapping[str, Answers]) -> Notice:
    name, first = next(iter(columns.items()))
    assert first.numbers is not None
    scale = [
        f"{first.values[index]} = {first.numbers[index]:g}"
        for index in np.argsort(first.numbers)[:7].tolist()
        if not np.isnan(first.numbers[index])
    ]
    return Notice(
        "answers-as-numbers",
        "routine",
        f"Text counts as numbers in {listing([*columns])}. In {shorten(name)}: "
        f"{', '.join(scale)}. Words with no number are gaps.",
        (Remedy("Use as groups", {"roles": dict.fromkeys(columns, "group")}),),
    )


def rows_excluded(names: Sequence[str], total: int, columns: Sequence[str]) -> Notice:
    restore = {"excluded_rows": (), "excluded_groups": dict.fromkeys(columns)}
    return Notice(
        "rows-excluded",
        "warning",
        f"You left out {count(total, 'row')}: {listing(names, total=total)}.",
        (Remedy("Bring all back", restore),),
    )


def constant(names: Sequence[str]) -> Notice:
    return Notice(
        "constant-columns",
        "routine",
        f"Left out {count(len(names), 'column')} with no variation: {listing(names)}.",
    )


def log_suggested(names: Sequence[str], variables: int) -> Notice:
    mostly = 2 * len(names) > variables
    severity: Severity = "warning" if mostly else "routine"
    return Notice(
        "log-suggested",
        severity,
        f"Large values make a long tail in {listing(names, 3)}. Logarithms would shorten it.",
        (Remedy("Take logarithms", {"log": "all" if mostly else "skewed"}),),
    )


def logged(names: Sequence[str], shifted: Sequence[str], negative: Sequence[str]) -> Notice:
    parts = [f"Took base-10 logarithms of {listing(names) or 'no variable: none qualifies'}."]
    if shifted:
        parts.append(
            "Because of zeros, the smallest positive value was first added to each of "
            f"{listing(shifted)}."
        )
    if negative:
        parts.append(f"Left alone because of negative values: {listing(negative)}.")
    return Notice("logged", "routine", " ".join(parts), (Remedy("No logarithms", {"log": "none"}),))


def kept_most(most: int, others: Sequence[str]) -> Notice:
    return Notice(
        "most-variable",
        "routine",
        f"Kept the {most:,} variables that vary most, and left out {listing(others, 3)}.",
        (Remedy("Keep all", {"most_variable": None}),),
    )


def rows_dropped(names: Sequence[str], total: int, having: str) -> Notice:
    return Notice(
        "rows-dropped",
        "routine",
        f"Left out {count(total, 'row')} with {having}: {listing(names, total=total)}.",
        (_ESTIMATE,) if having == "gaps" else (),
    )


def _gaps(cells: int, rows: int, names: Sequence[str]) -> str:
    return f"{count(cells, 'missing cell')} in {count(rows, 'row')} (in {listing(names, 3)})"


def filled_with_means(cells: int, rows: int, names: Sequence[str]) -> Notice:
    message = f"Filled {_gaps(cells, rows, names)} with each variable's mean."
    return Notice("cells-filled", "routine", message, (_ESTIMATE, _DROP))


def estimated(cells: int, rows: int, names: Sequence[str], rank: int, converged: bool) -> Notice:
    how = (
        f"from the other variables, at rank {rank}. Estimates fit the components well, and so "
        "flatter their shares."
        if rank
        else "as their variable's usual value (rank 0), with no help from the other variables."
    )
    doubt = "" if converged else " They had not fully settled; a lower rank is safer."
    return Notice(
        "cells-estimated",
        "warning",
        f"Estimated {_gaps(cells, rows, names)} {how}{doubt}",
        (_DROP,),
    )


def names_dropped(components: Sequence[str]) -> Notice:
    return Notice(
        "names-dropped",
        "warning",
        f"After this change no component is like the earlier {listing(components)}, so any name "
        f"or flip that you gave {'it' if len(components) == 1 else 'them'} has gone.",
    )


def leading_only(computed: int, possible: int) -> Notice:
    more = min(5 * computed, possible)
    return Notice(
        "leading-components",
        "warning",
        f"Computed the first {computed:,} of up to {possible:,} components, to stay quick. "
        "Shares are still parts of the whole variation.",
        (Remedy(f"Compute {more:,}", {"max_components": more}),),
    )


def dominant(name: str, share: float) -> Notice:
    return Notice(
        "dominant-variable",
        "warning",
        f"{shorten(name)} alone holds {share:.1%} of the variation, because its numbers spread "
        "the widest. If the variables are in different units, standardize them.",
        (Remedy("Standardize", {"scaling": "standard"}),),
    )


def second_file_unreadable(name: str, cause: Notice) -> InputError:
    return InputError(cause.code, f"{shorten(name)}: {cause.message}")


def join_failed(cause: Notice) -> InputError:
    return InputError(cause.code, cause.message, Remedy("Go on without it", {"joined": None}))


def new_rows_lack(names: Sequence[str]) -> InputError:
    return InputError(
        "new-rows-lack-columns",
        f"The new rows have no column named {listing(names, 8)}. They need every analysed "
        "variable, under the same name: add the column, or ignore it in the analysis.",
        _NO_NEW_ROWS,
    )


def new_rows_empty() -> InputError:
    return InputError(
        "new-rows-empty",
        "The new rows have no numbers in the analysed variables. Check that it is the right file.",
        _NO_NEW_ROWS,
    )


def new_rows_estimated(names: Sequence[str], total: int, columns: Sequence[str]) -> Notice:
    return Notice(
        "new-rows-estimated",
        "routine",
        f"{listing(columns, 3)} could not be checked in {count(total, 'new row')}, and had to be "
        f"estimated: {listing(names, total=total)}.",
    )


def about_new_rows(notice: Notice) -> Notice:
    return Notice(notice.code, notice.severity, f"In the new rows: {notice.message}")
