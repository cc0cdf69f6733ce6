"""What can go wrong with a project file, and what an export cannot hold."""

from pca_explorer.notices import InputError, shorten


def damaged_project(cause: str) -> InputError:
    return InputError(
        "damaged-project",
        f"This project file is damaged: {shorten(cause, 160)}. Save the project again, or start "
        "from the original data.",
    )


def newer_project(version: int, known: int) -> InputError:
    return InputError(
        "newer-project",
        f"This project was saved by a newer PCA Explorer (format {version}; this one reads up to "
        f"format {known}). Update PCA Explorer to open it.",
    )
