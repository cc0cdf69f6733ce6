"""One sheet of a workbook as tab-separated text. Runs as a process of its own.

A damaged workbook, or a stray cell in a far corner, can make the workbook library ask for more
memory than there is, which ends the process. Here that cannot take the server with it.
"""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

import python_calamine as calamine

from pca_explorer import limits
from pca_explorer.notice import InputError
from pca_explorer.tables import notices
from pca_explorer.tables.formats.sheet_choice import ROWS_SEEN, pick, survey
from pca_explorer.tables.formats.sheet_text import POINT, SheetText, no_such_sheet

_Progress = Callable[[float], None] | None


def _export(data: bytes, wanted: str | None, by_size_alone: bool, progress: _Progress) -> SheetText:
    try:
        book = calamine.load_workbook(io.BytesIO(data))
    except calamine.PasswordError as error:
        raise _locked_workbook() from error
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in sheets)
    if wanted is not None and wanted not in names:
        raise no_such_sheet(wanted, names)
    visible = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    surveys, largest, sheet = {}, (-1.0, 0), None
    for name in [wanted] if wanted is not None else visible or names:
        candidate = _load(book, name, names)
        surveys[name] = found = survey(_top(candidate), candidate.height)
        if (found.numbers, found.cells) > largest:  # kept, as it is the likeliest
            largest, sheet = (found.numbers, found.cells), candidate
    if sheet is None:
        raise _empty_sheet(wanted, names)
    picked = pick(surveys, by_size_alone)
    if picked.sheet != sheet.name:
        sheet = _load(book, picked.sheet, names)
    if sheet.end is None:
        raise _empty_sheet(wanted, names)
    limits.COLUMNS.check(sheet.end[1] + 1, "This sheet")
    limits.CELLS.check((sheet.end[0] + 1) * (sheet.end[1] + 1), "This sheet")
    typed = [cell for row in _top(sheet) for cell in row if isinstance(cell, str) and cell]
    return SheetText(names, picked, typed, _write(sheet, progress))


def _load(
    book: calamine.CalamineWorkbook, name: str, names: tuple[str, ...]
) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=False)
    except calamine.CalamineError as error:
        if "limit" in str(error).lower():
            raise notices.sheet_too_large(name, names) from error
        raise


def _top(sheet: calamine.CalamineSheet) -> list[list[Any]]:
    return sheet.to_python(nrows=ROWS_SEEN)


def _write(sheet: calamine.CalamineSheet, progress: _Progress) -> bytes:
    """Cells keep their places, so that messages name the rows and columns that the user sees."""
    assert sheet.start is not None and sheet.end is not None
    stream = io.BytesIO()
    text = io.TextIOWrapper(stream, "utf-8", errors="replace", newline="")
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    rows: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for done, row in enumerate(rows):
        if progress:
            progress(done / (sheet.end[0] + 1))
        margin = [""] * (sheet.end[1] + 1 - len(row))
        writer.writerow(margin + [_cell(cell) for cell in row] if row.count("") < len(row) else [])
    text.flush()
    return stream.getvalue()


def _cell(cell: object) -> str:
    if isinstance(cell, str):
        return " ".join(cell.splitlines())
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", POINT)
    if isinstance(cell, calamine.CellError):
        return cell.value
    return str(cell)


def export_within(
    memory: int, data: bytes, wanted: str | None, by_size_alone: bool, progress: _Progress
) -> SheetText:
    """Caps the memory of the whole process."""
    with suppress(ImportError, ValueError, OSError):  # not every system lets memory be capped
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        return _export(data, wanted, by_size_alone, progress)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # damage surfaces as any kind
        raise notices.damaged("workbook") from error


def _locked_workbook() -> InputError:
    return InputError(
        "locked-workbook", "This workbook has a password. Save a copy without one, and use that."
    )


def _empty_sheet(sheet: str | None, sheets: Sequence[str]) -> InputError:
    if sheet is None:
        return notices.empty_file()
    message = f"The sheet {notices.quote(sheet)} is empty. Choose the sheet that holds the table."
    return InputError("empty-file", message, *notices.other_sheets(sheet, sheets))
