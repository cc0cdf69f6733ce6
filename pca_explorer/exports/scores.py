"""Rows and their scores, as columns and as CSV."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_core import Progress
from pca_explorer.analysis import ranking
from pca_explorer.analysis.cache import run_all
from pca_explorer.analysis.derived import of_new_rows
from pca_explorer.analysis.outliers import (
    OUTCOMES,
    Screening,
    screen,
    screen_new,
    screen_outside,
    screening_jobs,
)
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import Cells, Column, cells_of, csv_bytes, spread

_ESTIMATES = "Estimated cells"


def scores_csv(result: Result, plotted: Sequence[int] = ()) -> bytes:
    """`plotted` are components to add, where they are not among the kept ones."""
    return csv_bytes(score_columns(result, plotted))


def new_rows_csv(result: Result, progress: Progress | None = None) -> bytes:
    run_all(screening_jobs(result), progress)
    new = screen_new(result)
    assert new is not None
    own = [*identity(new.labels, new.rows), *of_new_rows(result, new)]
    return csv_bytes([*own, *measures(result, new), *marks(new)])


def rows_csv(result: Result, rows: Indices) -> bytes:
    """Some analysed rows as they were read, with their scores."""
    scores = result.solution.project(result.data.values[result.points_of(rows)], result.k)
    columns = [(name, cells_of(result.table, name, rows)) for name in result.table.roles]
    columns += derived(result.labels, rows)
    return csv_bytes([*columns, *zip(result.component_names(result.k), scores.T, strict=True)])


def score_columns(result: Result, plotted: Sequence[int] = ()) -> list[Column]:
    """The analysed rows and, in the file's order among them, those outside a reference period."""
    found, outside = screen(result), screen_outside(result)
    gappy = any(each.estimates.any() for each in (found, outside) if each)

    def added(rows: Screening) -> list[Column]:
        return [*measures(result, rows, plotted), *[(_ESTIMATES, rows.estimates)] * gappy]

    if outside is None:
        return [*identity(result.labels, found.rows), *added(found)]
    rows = np.union1d(found.rows, outside.rows)
    ours, theirs = (np.searchsorted(rows, each.rows) for each in (found, outside))
    columns = identity(result.labels, rows)
    columns += [(name, spread(cells, ours, len(rows))) for name, cells in added(found)]
    part = Text(np.isin(rows, outside.rows).astype(np.int32), ("inside", "outside"))
    others = [*of_new_rows(result, outside), *added(outside)]
    return [*with_cells(columns, theirs, others), ("Reference period", part)]


def with_cells(columns: list[Column], rows: Indices, others: list[Column]) -> list[Column]:
    """The columns, with these rows' cells taken from the others of the same name.

    A column of the file may have that name too. It stands before ours, and is left alone.
    """

    def filled(whole: Cells, cells: Cells | None) -> Cells:
        if isinstance(whole, Text) and isinstance(cells, Text):
            whole = replace(whole, codes=whole.codes.copy())
            whole.codes[rows] = cells.codes
        elif isinstance(whole, np.ndarray) and isinstance(cells, np.ndarray):
            whole = whole.copy()
            whole[rows] = cells
        return whole

    last = {name: place for place, (name, _) in enumerate(columns)}
    by_place = {last.get(name): cells for name, cells in others}
    return [(name, filled(whole, by_place.get(at))) for at, (name, whole) in enumerate(columns)]


def identity(labels: Labels, rows: Indices) -> list[Column]:
    """The rows' labels, or else their numbers, their groups, and what is derived."""
    names = labels.with_role("label")
    own = [name for name in names + labels.groups if name in labels.roles]
    columns = [(name, cells_of(labels.table, name, rows)) for name in own] + derived(labels, rows)
    return columns if names else [("Row", rows + 1), *columns]


def derived(labels: Labels, rows: Indices | slice) -> list[Column]:
    table = labels.derived
    return [(name, cells_of(table, name, rows)) for name in table.roles] if table else []


def measures(result: Result, screening: Screening, plotted: Sequence[int] = ()) -> list[Column]:
    """The scores, T² and Q. Q is empty when the kept components leave nothing."""
    scores, q = result.solution.project(screening.values, result.k), screening.distances.q
    return [
        *zip(result.component_names(result.k), scores.T, strict=True),
        *(
            (result.component_name(index), result.solution.scores(screening.values, [index])[:, 0])
            for index in sorted(plotted)
            if index >= result.k
        ),
        ("T2", screening.distances.t2),
        ("Q", np.full(len(scores), np.nan) if q is None else q),
        *ranking.columns(result, screening),
    ]


def marks(screening: Screening) -> list[Column]:
    flags = np.where(screening.faulty | bool(screening.tests), screening.outcomes, -1)
    return [
        ("Past limit", Text(flags.astype(np.int32), OUTCOMES)),
        (_ESTIMATES, screening.estimates),
    ]
