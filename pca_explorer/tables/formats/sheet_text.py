"""What the processes that read workbooks and web pages hand back. It loads no NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

from pca_explorer.notice import InputError
from pca_explorer.tables import notices
from pca_explorer.tables.formats.sheet_choice import Pick

POINT = "\u2396"  # stands for the decimal mark of a true number until the sheet's mark is known


@dataclass(frozen=True)
class SheetText:
    sheets: tuple[str, ...]
    picked: Pick
    typed: list[str]  # some of the cells that were stored as text
    text: bytes  # tab-separated
    has_numbers: bool = True  # whether others were stored as numbers


def no_such_sheet(sheet: str, sheets: Sequence[str]) -> InputError:
    message = f"This file has no sheet called {sheet[:40]!r}. It has {notices.quoted(sheets)}."
    return InputError("no-such-sheet", message, *notices.other_sheets(None, sheets))
