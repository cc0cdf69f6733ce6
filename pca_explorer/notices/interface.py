"""Messages that only the pages give."""

from collections.abc import Sequence

from pca_explorer.notices import InputError, Notice, listing, shorten

UNEXPECTED = (
    "This part could not be shown, through a fault in PCA Explorer. Your data and choices are "
    "kept: try another setting or page. The terminal that runs the app has the details."
)

NOTHING_PASTED = Notice(
    "nothing-pasted",
    "error",
    "The box is empty. Copy cells in your spreadsheet, and paste them into it.",
)


def bad_link(names: Sequence[str]) -> Notice:
    return Notice(
        "bad-link",
        "warning",
        f"The link has a value for {listing(names)} that cannot be used, so the usual one is "
        "shown.",
    )


def rejected(name: str, cause: Notice) -> Notice:
    message = f"{shorten(name, 60)} could not be analysed. {cause.message}"
    return Notice(cause.code, cause.severity, message, cause.remedies)


def out_of_memory() -> InputError:
    return InputError(
        "out-of-memory",
        "There is not enough memory for this. Use fewer rows or columns, or close other programs.",
    )


def nothing_found(query: str) -> Notice:
    message = f"No analysed row matches “{shorten(query)}”. Type part of a label, or a row number."
    return Notice("nothing-found", "warning", message)
