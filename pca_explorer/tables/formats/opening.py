"""A file of any accepted format as a Grid, going by its content."""

from dataclasses import replace

from pca_core import Progress
from pca_explorer.choices import ReadOptions
from pca_explorer.tables.formats import recognition
from pca_explorer.tables.formats.delimited import text_grid
from pca_explorer.tables.grid import Grid


def open_grid(data: bytes, options: ReadOptions, progress: Progress | None) -> Grid:
    # Imported on use, so that a CSV file does not wait for the other formats' libraries.
    match recognition.recognize(data):
        case "workbook":
            from pca_explorer.tables.formats.workbook import workbook_grid

            return workbook_grid(data, options, progress)
        case "parquet":
            from pca_explorer.tables.formats.parquet import parquet_grid

            return parquet_grid(data, options)
    text, encoding, notices = recognition.to_utf8(data, options.encoding)
    grid = text_grid(text, replace(options, encoding=encoding))
    return replace(grid, notices=[*notices, *grid.notices])
