"""An Excel or OpenDocument workbook as a Grid, by way of tab-separated text."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from pca_core import Progress
from pca_explorer import limits
from pca_explorer.choices import ReadOptions
from pca_explorer.notice import InputError, Notice
from pca_explorer.process import CrashError, in_process
from pca_explorer.tables import notices as reading
from pca_explorer.tables.formats.delimited import delimited_grid
from pca_explorer.tables.formats.sheet_export import POINT, SheetText, export_within
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.decimal_mark import guess_decimal

# What reading may take: far more than cells need, and far less than a sheet's empty expanse.
_BASE_MEMORY = 400 * limits.MEGABYTE
_MEMORY_PER_BYTE = 20
_BASE_SECONDS = 30
_SECONDS_PER_MB = 1


def workbook_grid(data: bytes, options: ReadOptions, progress: Progress | None) -> Grid:
    export = _export(data, options.sheet, progress)
    decimal = guess_decimal(pl.Series(export.typed, dtype=pl.String), options.decimal)
    text = export.text.replace(POINT.encode(), decimal.mark.encode())
    try:
        grid = delimited_grid(text, "\t", replace(options, sheet=export.sheet), decimal)
    except InputError as error:
        raise _in_sheet(error.notice, export.sheet, export.sheets) from error
    guessed = options.sheet is None and len(export.sheets) > 1
    notices = [_sheet_chosen(export.sheet, export.sheets, export.rivals)] if guessed else []
    return replace(grid, sheets=export.sheets, marks_added=True, notices=[*notices, *grid.notices])


def _export(data: bytes, sheet: str | None, progress: Progress | None) -> SheetText:
    size = _unpacked_size(data)
    limits.UNPACKED_MB.check(size / limits.MEGABYTE, "This workbook")
    work = partial(export_within, _BASE_MEMORY + _MEMORY_PER_BYTE * size, data, sheet)
    seconds = _BASE_SECONDS + _SECONDS_PER_MB * size / limits.MEGABYTE
    try:
        return in_process(work, progress, seconds)
    except TimeoutError as error:
        raise _slow_workbook(seconds) from error
    except MemoryError as error:
        raise reading.sheet_too_large(sheet, ()) from error
    except CrashError as error:
        raise reading.damaged("workbook") from error


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(b"PK"):
        return len(data)
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise reading.damaged("workbook") from error
    if not any(
        each.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for each in members
    ):
        raise reading.other_format("a compressed archive")
    return sum(each.file_size for each in members)


def _slow_workbook(seconds: float) -> InputError:
    return InputError(
        "slow-workbook",
        f"Reading this workbook was given up after {seconds:.0f} seconds. It may be very large, or "
        "the computer busy. Try again, or save the table as CSV, which is far quicker to read.",
    )


def _in_sheet(notice: Notice, sheet: str, sheets: Sequence[str]) -> InputError:
    """An error about a sheet's cells, with remedies that suit a workbook."""
    remedies = [remedy for remedy in notice.remedies if "delimiter" not in remedy.changes]
    message = f"Sheet {reading.quote(sheet)}: {notice.message}"
    return InputError(notice.code, message, *remedies, *reading.other_sheets(sheet, sheets))


def _sheet_chosen(sheet: str, sheets: Sequence[str], rivals: Sequence[str]) -> Notice:
    others = list(rivals) or [each for each in sheets if each != sheet]
    message = f"The sheet {reading.quote(sheet)} was read, as it holds the most numbers. "
    message += f"Not read: {reading.quoted(others)}."
    return Notice(
        "sheet", reading.severity(bool(rivals)), message, reading.other_sheets(sheet, others)
    )
