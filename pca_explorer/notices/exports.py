"""What can go wrong with a project file, and what an export cannot hold."""

from collections.abc import Sequence

from pca_explorer.notices import InputError, Notice, listing, shorten

ESTIMATES_MARKED = Notice(
    "estimates-marked",
    "routine",
    "In the workbook, estimated cells are in italics on yellow. In CSV files they stay empty.",
)
LOOKS_NOT_IN_COMMAND = Notice(
    "looks-not-in-command",
    "routine",
    "The command gives the same numbers. Component names and the look of the figures have no "
    "options: to keep those too, give it the project file instead of the table.",
)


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


def too_large_for_excel(sheet: str, too_long: bool) -> Notice:
    limit = "1,048,576 rows" if too_long else "16,384 columns"
    return Notice(
        "too-large-for-excel",
        "warning",
        f"The sheet “{sheet}” would pass Excel's limit of {limit}, so the workbook leaves it "
        "empty. The CSV tables (tables.zip) hold all of it.",
    )


def not_in_command(choices: Sequence[str]) -> Notice:
    return Notice(
        "not-in-command",
        "routine",
        f"A command cannot hold {listing(choices)}, so this one opens the project file.",
    )


def whole_workbooks(names: Sequence[str]) -> str:
    return f"It holds the whole of {listing(names)}: the original workbook, hidden sheets included."


def would_overwrite(path: str) -> InputError:
    return InputError(
        "would-overwrite",
        f"Writing the results would replace {path}, which is an input. Choose another --out.",
    )


def not_ours(names: Sequence[str], folder: str) -> InputError:
    one = len(names) == 1
    return InputError(
        "would-overwrite",
        f"Nothing was written: {folder} already has {listing(names, 7)}, which this command did "
        f"not write or which {'was' if one else 'were'} changed since. Choose another --out, or "
        f"move {'that file' if one else 'those files'} away.",
    )


def in_use(path: str) -> InputError:
    return InputError(
        "cannot-write",
        f"Nothing was written: {path} is locked or protected. Close it if another program has it "
        "open, or choose another --out.",
    )


def cannot_write(folder: str, cause: str | None) -> InputError:
    return InputError("cannot-write", f"Cannot write to {folder}: {cause}. Choose another --out.")
