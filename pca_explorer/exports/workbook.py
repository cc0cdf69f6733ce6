"""Every table of results: as one Excel workbook, or as a zip of CSV files of any size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pca_core import DataError, Progress
from pca_core.base import stage
from pca_explorer.analysis.cache import Job, run_all
from pca_explorer.analysis.categories import likeliest
from pca_explorer.analysis.derived import of_new_rows
from pca_explorer.analysis.outliers import (
    Screening,
    screen,
    screen_dropped,
    screen_new,
    screen_outside,
    screening_jobs,
)
from pca_explorer.analysis.reconstruction import rebuilt_rows
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Indices
from pca_explorer.exports import methods, scores
from pca_explorer.exports.archive import zip_bytes
from pca_explorer.notice import Notice
from pca_explorer.prepare.gaps import FOR_GAPS
from pca_explorer.prepare.step import ORIGINAL_UNITS
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing import xlsx
from pca_explorer.tables.writing.csv import Column, cells_of, csv_bytes, spread, text_cells
from pca_explorer.tables.writing.xlsx import Sheet
from pca_explorer.topics import scale_words
from pca_explorer.topics.catalogue import TOPICS
from pca_explorer.topics.clusters import CLUSTERS, SAVED_GROUPS
from pca_explorer.topics.topic import Topic, Worksheet

_ADDED_COLUMNS = 6  # beside the scores: the row's number, T², Q and three of marks
_JOBS = 0.2  # of the progress bar

_ESTIMATES_MARKED = Notice(
    "estimates-marked",
    "routine",
    "In the workbook, estimated cells are in italics on yellow. In CSV files they stay empty.",
)


@dataclass(frozen=True)
class Plan:
    """A sheet's greatest size, which is known without building it."""

    name: str
    rows: int
    columns: int
    build: Callable[[], Sheet]

    @property
    def fits(self) -> bool:
        return self.rows <= xlsx.MOST_ROWS and self.columns <= xlsx.MOST_COLUMNS


def plans(result: Result) -> list[Plan]:
    table, k, variables = result.table, result.k, len(result.variables)
    labels = result.labels
    naming = 1 + len(labels.with_role("label")) + len(labels.groups) + len(labels.derived_numbers)
    k += 3 * (result.view.rank_by is not None)  # the index, rank and fifth go where the scores do
    width = len(labels.columns) + k + _ADDED_COLUMNS
    found = [Plan("Rows", table.rows, width, partial(_fitted_rows, result))]
    if width > xlsx.MOST_COLUMNS:
        found.append(
            Plan("Scores", result.rows, naming + k + 2, lambda: Sheet(scores.score_columns(result)))
        )
    if new := result.new:
        width += len(new.labels.roles) - len(labels.roles)
        found.append(Plan("New rows", new.labels.table.rows, width, partial(_new_rows, result)))
    # Whoever made groups came for them.
    for topic in sorted(_topics(result), key=lambda each: each not in (CLUSTERS, SAVED_GROUPS)):
        for sheet in topic.sheets(result):
            found.append(Plan(sheet.name, sheet.rows, sheet.columns, partial(_of_topic, sheet)))
    return [
        *found,
        Plan("Reconstructed", result.rows, naming + variables, partial(_reconstructed, result)),
        Plan("Settings", 30, 2, partial(_settings, result)),
        Plan("Notices", 30, 2, partial(_notices, result)),
    ]


def workbook_jobs(result: Result) -> list[Job[Any]]:
    of_topics = [job for topic in _topics(result) for job in topic.jobs(result)]
    return [*of_topics, *screening_jobs(result)]


def _topics(result: Result) -> list[Topic]:
    return [
        each
        for each in TOPICS
        if each.applies(result) and each.sheets(result) and each.ready(result)
    ]


def size_notices(result: Result) -> list[Notice]:
    return [_too_large(plan) for plan in plans(result) if not plan.fits]


def workbook_bytes(result: Result, progress: Progress | None = None) -> bytes:
    run_all(workbook_jobs(result), stage(progress, 0, _JOBS))
    sheets = {
        plan.name: plan.build() if plan.fits else _not_here(_too_large(plan).message)
        for plan in plans(result)
    }
    return xlsx.xlsx_bytes(sheets, stage(progress, _JOBS, 1))


def tables_zip(result: Result, progress: Progress | None = None) -> bytes:
    run_all(workbook_jobs(result), stage(progress, 0, _JOBS))
    members = {f"{plan.name}.csv": partial(_csv, plan) for plan in plans(result)}
    return zip_bytes(members, stage(progress, _JOBS, 1))


def _csv(plan: Plan) -> bytes:
    return csv_bytes(plan.build().columns)


def _too_large(plan: Plan) -> Notice:
    limit = "1,048,576 rows" if plan.rows > xlsx.MOST_ROWS else "16,384 columns"
    return Notice(
        "too-large-for-excel",
        "warning",
        f"The sheet “{plan.name}” would pass Excel's limit of {limit}, so the workbook leaves it "
        "empty. The CSV tables (tables.zip) hold all of it.",
    )


def _fitted_rows(result: Result) -> Sheet:
    derived, others = scores.derived(result.labels, slice(None)), []
    if dropped := screen_dropped(result):  # they have no scores, but were screened all the same
        others.append((dropped, scores.marks(dropped)[:1]))
    if outside := screen_outside(result):
        others.append((outside, [*scores.measures(result, outside), *scores.marks(outside)]))
    for each, _ in others:
        derived = scores.with_cells(derived, each.rows, of_new_rows(result, each))
    return _rows(result, screen(result), result.data.left_out, others, derived)


def _new_rows(result: Result) -> Sheet:
    new = screen_new(result)
    assert new is not None
    empty = np.setdiff1d(np.arange(new.labels.table.rows), new.rows)
    total = new.labels.table.rows
    derived = [(name, spread(cells, new.rows, total)) for name, cells in of_new_rows(result, new)]
    return _rows(result, new, ((FOR_GAPS, empty),), derived=derived)


def _rows(
    result: Result,
    found: Screening,
    left_out: tuple[tuple[str, Indices], ...],
    others: Sequence[tuple[Screening, list[Column]]] = (),
    derived: Sequence[Column] = (),
) -> Sheet:
    """A whole table as it was read, with what was found beside the rows that were analysed."""
    table = found.labels.table
    reasons = np.full(table.rows, -1, np.int32)
    for code, (_, rows) in enumerate(left_out):
        reasons[rows] = code
    own = [(name, cells_of(table, name, slice(None))) for name in table.roles]
    beside = [*table.roles].index(label) + 1 if (label := found.labels.label_column) else 0
    own[beside:beside] = derived
    added = [
        (name, spread(cells, found.rows, table.rows))
        for name, cells in [*scores.measures(result, found), *scores.marks(found)]
    ]
    for each, cells_found in others:
        added = scores.with_cells(added, each.rows, cells_found)
    columns = [
        *([] if found.labels.label_column else [("Row", np.arange(1, table.rows + 1))]),
        *own,
        *added,
        ("Left out", Text(reasons, [reason for reason, _ in left_out])),
    ]
    first = len(columns) - len(own) - len(added) - 1
    places = {name: first + place for place, (name, _) in enumerate(own)}
    estimates = {
        places[column]: spread(cells, found.rows, table.rows)
        for name, cells in _estimates(result, found)
        if (column := found.labels.spelling(name)) in places  # or else a step made it
    }
    return Sheet(columns, estimates)


def _estimates(result: Result, found: Screening) -> Iterator[Column]:
    """With gaps where a cell was measured. A category that is only unknown stays as written."""
    data, filled = result.data, found.filled
    if filled is None or not filled.any():
        return
    values = data.undo_rows(found.values, found.rows, labels=found.labels)
    if data.units == ORIGINAL_UNITS:  # as the cells beside
        for index in np.flatnonzero(filled[:, : data.numbers].any(axis=0)).tolist():
            yield data.variables[index], np.where(filled[:, index], values[:, index], np.nan)
    for each, codes in zip(data.categories, likeliest(result, values), strict=True):
        unknown = [fault.points for fault in found.faults if fault.column == each.column]
        measured = np.logical_or.reduce([~filled[:, each.places.start], *unknown])
        yield each.column, Text(np.where(measured, -1, codes).astype(np.int32), each.names)


def _of_topic(sheet: Worksheet) -> Sheet:
    try:
        frame = sheet.frame()
    except DataError as error:
        return _not_here(str(error))
    columns = [
        (str(name), cells.to_numpy() if cells.dtype.kind in "fi" else text_cells(cells.tolist()))
        for name, cells in frame.reset_index(allow_duplicates=True).items()
    ]
    return Sheet(columns, percent=sheet.percent)


def _not_here(reason: str) -> Sheet:
    return _texts({"Not here": [reason]})


def _reconstructed(result: Result) -> Sheet:
    data, values = result.data, rebuilt_rows(result, slice(None))
    guesses = zip(likeliest(result, values), data.categories, strict=True)
    texts = [Text(codes.astype(np.int32), each.names) for codes, each in guesses]
    rebuilt: list[Column] = [*zip(data.columns, [*values.T[: data.numbers], *texts], strict=True)]
    columns = [*scores.identity(result.labels, data.rows), *rebuilt]
    return Sheet([(result.table.title(name), cells) for name, cells in columns])


def _texts(columns: dict[str, list[str]]) -> Sheet:
    return Sheet([(name, text_cells(texts)) for name, texts in columns.items()], prose=True)


def _settings(result: Result) -> Sheet:
    settings = methods.settings(result) | {"Methods": methods.paragraph(result)}
    if told := scale_words.results(result):
        settings["Results"] = told
    return _texts({"Setting": [*settings], "Value": [*settings.values()]})


def _notices(result: Result) -> Sheet:
    found = [*result.notices, *size_notices(result)]
    if any(each and each.estimates.any() for each in (screen(result), screen_new(result))):
        found.append(_ESTIMATES_MARKED)
    return _texts(
        {"Kind": [each.severity for each in found], "Notice": [each.message for each in found]}
    )
