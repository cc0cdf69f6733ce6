"""A file of any accepted format as a Grid, going by its content."""

from dataclasses import replace

from pca_core import Progress
from pca_explorer.choices import ReadOptions
from pca_explorer.notice import InputError
from pca_explorer.tables import notices as reading
from pca_explorer.tables.formats import recognition
from pca_explorer.tables.formats.archive import unpack
from pca_explorer.tables.formats.delimited import text_grid
from pca_explorer.tables.formats.encoding import to_utf8
from pca_explorer.tables.formats.workbook import page_text, sheet_grid, workbook_text
from pca_explorer.tables.grid import Grid


def open_grid(data: bytes, options: ReadOptions, progress: Progress | None) -> Grid:
    file = unpack(data, options.sheet, progress)
    if not file.member:
        return _open(file.data, options, progress)
    try:
        grid = _open(file.data, replace(options, sheet=file.sheet), progress)
    except InputError as error:
        raise file.refusal(error.notice) from error
    return replace(
        grid,
        options=replace(grid.options, sheet=file.path(grid.options.sheet if grid.sheets else None)),
        sheets=file.sheets(grid.sheets),
        notices=[*file.notices, *map(file.with_paths, grid.notices)],
    )


def _open(data: bytes, options: ReadOptions, progress: Progress | None) -> Grid:
    # Imported on use, so that a CSV file does not wait for the other formats' libraries.
    match recognition.recognize(data):
        case "workbook":
            return sheet_grid(workbook_text(data, options, progress), options)
        case "parquet":
            from pca_explorer.tables.formats.parquet import parquet_grid

            return parquet_grid(data, options)
        case "statistics":
            from pca_explorer.tables.formats.statistics import statistics_grid

            return statistics_grid(data, options, progress)
        case "zip" | "packed":
            raise reading.other_format("an archive inside an archive")
    text, encoding, notices = to_utf8(data, options.encoding)
    options = replace(options, encoding=encoding)
    if recognition.is_markup(text):
        grid = sheet_grid(page_text(text, options, progress), options)
    else:
        grid = text_grid(text, options)
    return replace(grid, notices=[*notices, *grid.notices])
