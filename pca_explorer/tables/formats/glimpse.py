"""The start of a file that could not be read as a table, and what had been guessed about it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from pca_explorer.choices import ReadOptions
from pca_explorer.notice import InputError, shorten
from pca_explorer.tables.formats import recognition
from pca_explorer.tables.formats.archive import unpack
from pca_explorer.tables.formats.delimited import text_grid
from pca_explorer.tables.formats.encoding import previews, to_utf8
from pca_explorer.tables.formats.sheet_text import POINT, SheetText
from pca_explorer.tables.formats.workbook import page_text, sheet_grid, workbook_text
from pca_explorer.tables.grid import Grid

_LINES, _LETTERS, _BYTES = 30, 300, 2**20


@dataclass(frozen=True)
class Glimpse:
    guessed: ReadOptions
    lines: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def glimpse(data: bytes, options: ReadOptions) -> Glimpse:
    """As much as can be found out. Raises nothing for bad input."""
    options = replace(options, missing_codes=())  # which may be what was refused
    found = Glimpse(options)
    with suppress(InputError, MemoryError):
        file = unpack(data, options.sheet, None)
        found = Glimpse(options, sheets=file.sheets(()))
        inner = _glimpse(file.data, replace(options, sheet=file.sheet))
        guessed = replace(inner.guessed, sheet=file.path(inner.guessed.sheet))
        found = Glimpse(guessed, inner.lines, file.sheets(inner.sheets))
    return found


def encoding_previews(data: bytes, sheet: str | None) -> dict[str, str]:
    """How a text file's letters look in each encoding. Empty if that makes no difference."""
    with suppress(InputError, MemoryError):
        if recognition.recognize(text := unpack(data, sheet, None).data) == "text":
            return previews(text)
    return {}


def _glimpse(data: bytes, options: ReadOptions) -> Glimpse:
    kind = recognition.recognize(data)
    if kind == "workbook":
        return _of_sheet(workbook_text(data, options, None), options)
    if kind != "text":
        return Glimpse(options)
    try:
        text, encoding, _ = to_utf8(data, options.encoding)
    except InputError:
        return Glimpse(options, _lines(data.replace(b"\0", b"")))
    options = replace(options, encoding=encoding)
    if recognition.is_markup(text):
        return _of_sheet(page_text(text, options, None), options)
    return Glimpse(_guessed(lambda: text_grid(text, options), options), _lines(text))


def _of_sheet(export: SheetText, options: ReadOptions) -> Glimpse:
    options = replace(options, sheet=export.picked.sheet)
    lines = _lines(export.text[:_BYTES].replace(POINT.encode(), b"."))
    return Glimpse(_guessed(lambda: sheet_grid(export, options), options), lines, export.sheets)


def _guessed(opened: Callable[[], Grid], options: ReadOptions) -> ReadOptions:
    try:
        with np.errstate(all="ignore"):  # as in reading
            grid = opened()
    except InputError:
        return options
    return replace(grid.options, decimal=grid.decimal.mark)


def _lines(text: bytes) -> tuple[str, ...]:
    lines = (line.decode(errors="replace") for line in text[:_BYTES].splitlines()[:_LINES])
    return tuple(shorten(line, _LETTERS).replace("\t", " ⇥ ") for line in lines)
