"""Messages that only the pages give."""

from collections.abc import Sequence
from typing import Literal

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

WAITING = "Opening…"

_SAVE = "To keep it, save a Project on the Export page."
# What the browser says by itself. The last five are the reasons for which it keeps no copy.
KEEPING = {
    "offer": "Your recent work:",
    "continue": "Continue",
    "forget": "Forget",
    "decline": "Not now",
    "earlier": "Earlier work in this browser",
    "dismiss": "Dismiss",
    "file": "Your file will be opened as soon as the connection is back.",
    "off": f"This site keeps no copy of your work, so it is lost when you reload or leave. {_SAVE}",
    "refused": f"This browser does not allow storage, so your work is lost when you leave. {_SAVE}",
    "full": f"This browser's storage is full, so your work is lost when you leave. {_SAVE}",
    "large": f"Your work is too large for this browser to keep once you leave. {_SAVE}",
    "unreachable": f"Your latest work has not reached this browser's storage. {_SAVE}",
}

Loss = Literal[
    "off", "refused", "full", "large", "unreachable", "unsent", "gone", "damaged", "newer"
]
_LOSSES: dict[Loss, str] = {
    "off": "this site keeps no copy of it",
    "refused": "this browser does not allow storage",
    "full": "this browser's storage was full",
    "large": "it is larger than this site allows",
    "unreachable": "the connection ended before this browser had stored it",
    "unsent": "this browser could not send its copy",
    "gone": "this browser no longer has its copy",
    "damaged": "this browser's copy is damaged",
    "newer": "it was stored by a newer version of PCA Explorer",
}

BEHIND = Notice(
    "behind",
    "warning",
    "This is your work as this browser last stored it. Your latest changes, or a newer file of "
    "the same name, could not be stored, so check what you see.",
)


def not_brought_back(cause: Loss) -> InputError:
    return InputError(
        "not-brought-back",
        f"Your work could not be brought back, because {_LOSSES[cause]}. What you see is an "
        "example. Drop in your file again, or a project that you saved.",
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
