"""What the program decided by itself in an analysis, noted in its project for when it is saved."""

from dataclasses import replace
from typing import Any

import numpy as np

from pca_explorer.analysis.as_read import as_read
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.clusters import clusters
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.second_files import as_used
from pca_explorer.choices import ReadOptions, Resolved, Role
from pca_explorer.prepare.gaps import FOR_GAPS
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Table

Spans = tuple[tuple[int, int], ...]


def with_record(result: Result) -> Result:
    project = result.project
    options, rows, columns = _reading(result)
    record = Resolved(options, rows, columns, **settled(result), **as_used(result))
    if record == project.resolved and project.opened_from is None:
        return result
    return replace(result, project=replace(project, resolved=record, opened_from=None))


def settled(result: Result) -> dict[str, Any]:
    """For each choice that None or "auto" leaves to the analysis, the value that repeats it."""
    missing = result.project.settings.missing
    if missing == "auto" and result.data.filled is not None:
        missing = "estimate"
    elif missing == "auto" and FOR_GAPS in dict(result.data.left_out):
        missing = "drop"
    estimated = missing == "estimate" and result.data.filled is not None
    return {
        "kind": result.data.kind,
        "missing": missing,
        "k": result.k,
        "estimate_rank": result.data.rank if estimated else None,
        "max_components": None if result.model.complete else result.components,
        "cluster_count": result.view.cluster_count and clusters(result).count,
    }


@cached()
def _reading(result: Result) -> tuple[ReadOptions, Spans, dict[Role, list[str]]]:
    table = result.table
    return as_read(table), spans(table), Labels(table, dict(table.roles)).by_role


def spans(table: Table) -> Spans:
    """The table's places in the file, as the first and last of each unbroken run."""
    places = table.places
    if isinstance(places, range):
        return ((places[0], places[-1]),)
    breaks = np.flatnonzero(np.diff(places) != 1)
    firsts, lasts = places[np.append(0, breaks + 1)], places[np.append(breaks, -1)]
    return tuple(zip(firsts.tolist(), lasts.tolist(), strict=True))
