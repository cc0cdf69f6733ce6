"""Warnings about what a result means, and why a statistic has no value."""

from collections.abc import Sequence

from pca_explorer.notices import Notice, Remedy, amount, count, listing, percent, shorten


def undefined(cause: str) -> Notice:
    return Notice("undefined", "warning", cause)


def singular(redundant: str | None, rows: int, variables: int) -> Notice:
    start = "KMO and Bartlett's test cannot be computed, because"
    if redundant is None:
        message = (
            f"{start} they need more rows than variables, and there are "
            f"{count(rows, 'row')} for {count(variables, 'variable')}."
        )
        return Notice("singular", "warning", message)
    return Notice(
        "singular",
        "warning",
        f"{start} {shorten(redundant)} can be worked out exactly from other variables.",
        (Remedy("Ignore that variable", {"roles": {redundant: "ignored"}}),),
    )


def one_row_drives(row: str, component: str, fraction: float, excluded: tuple[int, ...]) -> Notice:
    return Notice(
        "one-row-drives",
        "warning",
        f"{shorten(row)} alone makes up {percent(fraction)} of {component}, so that component "
        "describes this row more than the data.",
        (Remedy("Leave it out", {"excluded_rows": excluded}),),
    )


def lone_values(
    variable: str,
    rows: Sequence[str],
    total: int,
    values: tuple[float, float, float],
    makes: tuple[str, float],
    excluded: tuple[int, ...],
) -> Notice:
    """`values` are the furthest one, and the lowest and highest of the others."""
    (value, low, high), (whole, fraction) = values, makes
    also = f" and also far out in {listing(rows[1:], total=total - 1)}" if total > 1 else ""
    subject = "Those rows make" if total > 1 and not whole.startswith("PC") else "That row makes"
    label = "Leave those rows out" if total > 1 else "Leave that row out"
    return Notice(
        "lone-value",
        "warning",
        f"{shorten(variable)} is {amount(value, high)} in {shorten(rows[0])}{also}, where the "
        f"other rows have {amount(low, high)} to {amount(high, low)}. {subject} up "
        f"{percent(fraction)} of {whole}. Check for a typing error or another unit.",
        (Remedy(label, {"excluded_rows": excluded}),),
    )


def reference_without(rows: str) -> Notice:
    return Notice(
        "reference-without",
        "routine",
        f"New rows are held against the reference without {rows}, which would blunt the check.",
    )


def coded_variable(name: str) -> Notice:
    return Notice(
        "coded-variable",
        "warning",
        f"{shorten(name)} is analysed as a measurement. If its few values are codes for batches "
        "or groups, it should not be.",
        (Remedy("Use it as a group", {"roles": {name: "group"}}),),
    )


def too_close(pairs: Sequence[str]) -> Notice:
    return Notice(
        "components-too-close",
        "warning",
        f"Too close in size to tell apart: {listing(pairs, 3)}. Another sample could mix or swap "
        "them, so read such components together.",
    )


def unscaled_comparison() -> Notice:
    return Notice(
        "unscaled-comparison",
        "warning",
        "The variables are not standardized. The comparison with shuffled data is only "
        "meaningful if they share one unit.",
        (Remedy("Standardize", {"scaling": "standard"}),),
    )


def no_residual() -> Notice:
    return Notice(
        "no-residual",
        "warning",
        "Every component is kept, so each row is rebuilt exactly and there is no Q. "
        "Keep fewer components to find rows that break the pattern.",
    )


def no_limit(statistic: str) -> Notice:
    return Notice(
        "no-limit",
        "warning",
        f"There is no limit for {statistic}: there are too few rows for this many components.",
    )
