"""A workbook's sheet, or a table on a web page, as a Grid, by way of tab-separated text."""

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
from pca_explorer.tables import notices as reading
from pca_explorer.tables.formats.apart import read_apart
from pca_explorer.tables.formats.delimited import delimited_grid
from pca_explorer.tables.formats.recognition import ZIP
from pca_explorer.tables.formats.sheet_choice import chosen_notice, report_notice
from pca_explorer.tables.formats.sheet_text import POINT, SheetText
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.decimal_mark import guess_decimal

# What reading may take: far more than cells need, and far less than a sheet's empty expanse.
_BASE_MEMORY = 400 * limits.MEGABYTE
_MEMORY_PER_BYTE = 20


def sheet_grid(export: SheetText, options: ReadOptions) -> Grid:
    sheet = export.picked.sheet
    decimal = guess_decimal(pl.Series(export.typed, dtype=pl.String), options.decimal)
    text = export.text.replace(POINT.encode(), decimal.mark.encode())
    try:
        grid = delimited_grid(text, "\t", replace(options, sheet=sheet), decimal)
    except InputError as error:
        raise _in_sheet(error.notice, sheet, export.sheets) from error
    guessed = options.sheet is None and len(export.sheets) > 1
    notices = [chosen_notice(export.picked, export.sheets)] if guessed else []
    if export.picked.is_report:
        notices.append(report_notice(sheet))
    return replace(
        grid,
        sheets=export.sheets,
        marks_added=export.has_numbers,
        notices=[*notices, *grid.notices],
    )


def workbook_text(data: bytes, options: ReadOptions, progress: Progress | None) -> SheetText:
    from pca_explorer.tables.formats.sheet_export import export_within

    size = len(data)
    if data.startswith(ZIP):
        size = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
    limits.UNPACKED_MB.check(size / limits.MEGABYTE, "This workbook")
    memory = _BASE_MEMORY + _MEMORY_PER_BYTE * size
    work = partial(export_within, memory, data, options.sheet, options.first_guesses)
    try:
        return read_apart(work, "workbook", size, progress)
    except MemoryError as error:
        raise reading.sheet_too_large(options.sheet, ()) from error


def page_text(page: bytes, options: ReadOptions, progress: Progress | None) -> SheetText:
    from pca_explorer.tables.formats.page_export import export_page

    return read_apart(partial(export_page, page, options.sheet), "web page", len(page), progress)


def _in_sheet(notice: Notice, sheet: str, sheets: Sequence[str]) -> InputError:
    """An error about a sheet's cells, with remedies that suit a workbook."""
    remedies = [remedy for remedy in notice.remedies if "delimiter" not in remedy.changes]
    message = f"Sheet {reading.quote(sheet)}: {notice.message}"
    return InputError(notice.code, message, *remedies, *reading.other_sheets(sheet, sheets))
