"""An Excel or OpenDocument workbook as a Grid, by way of tab-separated text."""

import io
import pickle
import subprocess
import sys
import zipfile
from dataclasses import replace

import polars as pl

from pca_explorer import limits
from pca_explorer.notices import InputError, Notice, reading
from pca_explorer.tables.decimal_mark import guess_decimal
from pca_explorer.tables.delimited import delimited_grid
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.sheet_export import POINT, Export
from pca_explorer.tables.table import ReadOptions

# What reading may take: far more than cells need, and far less than a sheet's empty expanse.
_BASE_MEMORY = 400 * limits.MEGABYTE
_MEMORY_PER_BYTE = 20
_BASE_SECONDS = 30
_SECONDS_PER_MB = 1


def workbook_grid(data: bytes, options: ReadOptions) -> Grid:
    export = _export(data, options.sheet)
    decimal = guess_decimal(pl.Series(export.typed, dtype=pl.String), options.decimal)
    text = export.text.replace(POINT.encode(), decimal.mark.encode())
    try:
        grid = delimited_grid(text, "\t", replace(options, sheet=export.sheet), decimal)
    except InputError as error:
        raise reading.in_sheet(error.notice, export.sheet, export.sheets) from error
    guessed = options.sheet is None and len(export.sheets) > 1
    notices = [reading.sheet_chosen(export.sheet, export.sheets, export.rivals)] if guessed else []
    return replace(grid, sheets=export.sheets, notices=[*notices, *grid.notices])


def _export(data: bytes, sheet: str | None) -> Export:
    size = _unpacked_size(data)
    limits.UNPACKED_MB.check(size / limits.MEGABYTE, "This workbook")
    # The search path is passed on, so the process runs this same copy of the package.
    program = f"import sys; sys.path[:] = {sys.path!r}; import {Export.__module__} as m; m.main()"
    try:
        run = subprocess.run(
            [sys.executable, "-c", program],
            input=pickle.dumps((data, sheet, _BASE_MEMORY + _MEMORY_PER_BYTE * size)),
            capture_output=True,
            timeout=_BASE_SECONDS + _SECONDS_PER_MB * size / limits.MEGABYTE,
        )
    except subprocess.TimeoutExpired as error:
        raise reading.damaged("workbook") from error
    if run.returncode:
        out_of_memory = b"memory" in run.stderr.lower()
        raise reading.sheet_too_large(sheet, ()) if out_of_memory else reading.damaged("workbook")
    result: Export | Notice = pickle.loads(run.stdout)
    if isinstance(result, Notice):
        raise InputError(result.code, result.message, *result.remedies)
    return result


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
