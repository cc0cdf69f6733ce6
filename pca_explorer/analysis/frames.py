"""Results as labelled tables, for the pages and the exports alike."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.amounts import CONVERTED
from pca_explorer.tables.table import Table
from pca_explorer.tables.writing.csv import distinct


def eigenvalues(result: Result) -> pd.DataFrame:
    shares = result.model.shares
    return pd.DataFrame(
        {"Eigenvalue": result.model.eigenvalues, "Share": shares, "Cumulative": np.cumsum(shares)},
        index=pd.Index(result.unrotated.component_names(), name="Component"),
    )


def by_variable(result: Result, values: Floats, columns: Sequence[str] = ()) -> pd.DataFrame:
    """(variables, components) numbers: the kept components, unless the columns are named."""
    columns = columns or result.component_names(result.k)
    index = pd.Index(result.titles, name="Variable")
    return pd.DataFrame(values[:, : len(columns)], index=index, columns=columns)


def by_row(result: Result, points: Indices, values: Floats, columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(values, pd.Index(result.row_names(points), name="Row"), columns)


def as_read(table: Table, rows: Indices, columns: Sequence[str]) -> pd.DataFrame:
    """Some of the table's cells, numbered by row of data."""
    cells = {table.short(name): _cells(table, rows, name) for name in columns}
    return pd.DataFrame(cells, index=pd.Index(rows + 1, name=distinct(["Row", *cells])[0]))


def _cells(table: Table, rows: Indices, name: str) -> Floats | list[str]:
    """A number that stands for something else comes with what the file says: "0.65 (<1.3)"."""
    text = table.texts.get(name)
    if text and not (table.roles[name] == "variable" and (text.scale or text.unit in CONVERTED)):
        return text.at(rows)
    numbers = table.column(name)[rows]
    if text:
        written = text.at(rows)
    elif name in table.limits:
        written = table.limits[name].at(rows)
    else:
        return numbers
    shown = ["" if np.isnan(number) else f"{number:.12g}" for number in numbers.tolist()]
    return [
        f"{number or 'gap'} ({cell})" if cell else number
        for number, cell in zip(shown, written, strict=True)
    ]
