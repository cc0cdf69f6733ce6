"""What was read, and what was done to it?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_explorer.analysis.columns import describe, gap_map
from pca_explorer.analysis.result import Result
from pca_explorer.figures import charts, theme
from pca_explorer.notice import amount, count, listing
from pca_explorer.prepare.kinds import KINDS
from pca_explorer.topics import findings
from pca_explorer.topics.section import Chart, Section


def summary(result: Result) -> Section:
    table, labels = result.table, result.fitted.labels
    rows = (
        count(result.rows, "row")
        if result.rows == table.rows
        else f"{result.rows:,} of {count(table.rows, 'row')}"
    )
    others = {
        "Groups": labels.groups,
        "Labels": labels.with_role("label"),
        "Ignored": labels.with_role("ignored"),
    }
    roles = [f"{role}: {table.listed(names, 4)}." for role, names in others.items() if names]
    kind = f" as {KINDS[result.data.kind].noun}" if result.data.kind in KINDS else ""
    return Section(
        f"{rows} and {count(len(result.data.columns), 'variable')} are analysed{kind}, "
        f"{findings.scaling(result)}.",
        [" ".join(roles)] if roles else [],
    )


def columns(result: Result, names: Sequence[str]) -> pd.DataFrame:
    rows = [
        (
            result.file_table.short(column.name),
            result.table.given.get(column.name, ""),
            column.role,
            column.bars,
            column.gaps,
            count(column.distinct, "different text")
            if column.distinct is not None
            else "empty"
            if column.low is None or column.high is None
            else f"{amount(column.low)} to {amount(column.high)}",
        )
        for column in describe(result, names)
    ]
    return pd.DataFrame(
        rows, columns=["Column", "Readable name", "Role", "Distribution", "Gaps", "Holds"]
    )


def gaps(result: Result) -> Section:
    found = gap_map(result)
    if found is None:
        return Section("The columns of numbers have no gaps.")
    rows = [f"from row {row:,}" for row in found.first_rows]
    figure = charts.heatmap(
        found.missing,
        [*map(result.table.short, found.columns)],
        rows,
        "Missing",
        1,
        from_zero=True,
        digits=".0%",
    )
    ticks = np.unique(np.linspace(0, len(rows) - 1, 5).astype(int))
    figure["layout"]["xaxis"] = theme.axis(
        "Row",
        tickvals=ticks,
        ticktext=[f"{found.first_rows[i]:,}" for i in ticks],
        showgrid=False,
        zeroline=False,
    )
    caption = (
        "The share of cells that are gaps, down the file, in the "
        f"{count(len(found.columns), 'column')} with the most."
    )
    emptiest = found.columns[found.missing.mean(axis=1).argmax()]
    return Section(
        f"{listing([result.table.short(emptiest)])} has the most gaps.",
        charts=[Chart("gaps", "Where the gaps are", figure, caption)],
    )
