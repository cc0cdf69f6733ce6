"""Rows and their scores as CSV."""

from dataclasses import replace

from pca_explorer.analysis.arrays import Indices
from pca_explorer.analysis.result import Result
from pca_explorer.tables.table import Table
from pca_explorer.tables.writing import Cells, csv_bytes


def cells(table: Table, column: str, rows: Indices) -> Cells:
    if text := table.texts.get(column):
        return replace(text, codes=text.codes[rows])
    return table.column(column)[rows]


def rows_csv(result: Result, rows: Indices) -> bytes:
    """Some analysed rows as they were read, with their scores."""
    scores = result.model.project(result.data.values[result.points_of(rows)], result.k)
    columns = [(name, cells(result.table, name, rows)) for name in result.table.roles]
    return csv_bytes([*columns, *zip(result.component_names(result.k), scores.T, strict=True)])
