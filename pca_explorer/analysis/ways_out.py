"""A table that was read but cannot be analysed, and the other readings that might be."""

from collections.abc import Iterator

import numpy as np

from pca_explorer.choices import ROW_GUESSES
from pca_explorer.notice import InputError, Notice, Remedy
from pca_explorer.prepare.variables import varies
from pca_explorer.tables import notices as reading
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Table

_LAYOUT = {"samples_in", "sample_block", "spread"}
_MORE_ROWS = {"header_row", "keep_flagged", *ROW_GUESSES}
_ROWS_SEEN, _COLUMNS_SEEN = 20, 10


class UnusableTableError(InputError):
    """Carries the table, so that the page can show how it was read."""

    def __init__(self, cause: Notice, labels: Labels) -> None:
        remedies = [*cause.remedies]
        for remedy in _ways_out(cause, labels):
            if all(remedy.changes != each.changes for each in remedies):
                remedies.append(remedy)
        super().__init__(cause.code, cause.message, *remedies)
        self.table = labels.table


def _ways_out(cause: Notice, labels: Labels) -> Iterator[Remedy]:
    table, variables = labels.table, labels.with_role("variable")
    if table.rows > 1 and cause.code not in ("too-few-variables", "no-variation"):
        return  # the reading is not at fault
    offered = {name for each in cause.remedies for name in each.changes}
    if table.rows > 1 and not offered & {"roles", "answer_orders"}:
        spare = [n for n in table.roles if labels.roles[n] != "variable" and varies(table, n)]
        if spare and len(spare) + len(variables) > 1:
            yield reading.as_variables(spare, "Analyse every column that can be numbers")
    yield from _delimiters_in_cells(table)
    helping = _LAYOUT if table.rows > 1 else _LAYOUT | _MORE_ROWS
    for notice in table.notices:
        yield from (each for each in notice.remedies if helping & each.changes.keys())
    if table.options.samples_in == "columns":
        yield Remedy("Samples are in rows", {"samples_in": "rows"})
    yield from reading.other_sheets(table.options.sheet, table.sheets)


def _delimiters_in_cells(table: Table) -> Iterator[Remedy]:
    """Another delimiter, if a column has it, and digits, in most of its cells."""
    if table.options.delimiter is None:
        return
    rows = np.arange(min(table.rows, _ROWS_SEEN))
    columns = [text.at(rows) for text in [*table.texts.values()][:_COLUMNS_SEEN]]
    for remedy in reading.other_delimiters(table.options.delimiter):
        mark = remedy.changes["delimiter"]
        holding = (
            sum(mark in cell and any(map(str.isdigit, cell)) for cell in cells) for cells in columns
        )
        # Labels such as "Plot 7" have spaces, so those count only where nothing else was split.
        if max(holding, default=0) > len(rows) / 2 and (mark != " " or len(table.roles) == 1):
            yield remedy
