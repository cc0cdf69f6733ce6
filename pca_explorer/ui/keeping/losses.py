"""Why stored work could not be brought back."""

from typing import Literal

from pca_explorer.notice import InputError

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


def not_brought_back(cause: Loss) -> InputError:
    return InputError(
        "not-brought-back",
        f"Your work could not be brought back, because {_LOSSES[cause]}. What you see is an "
        "example. Drop in your file again, or a project that you saved.",
    )
