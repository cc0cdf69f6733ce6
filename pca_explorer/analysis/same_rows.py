"""Choices about rows follow those rows when the file is read another way."""

from dataclasses import replace

import numpy as np

from pca_explorer.analysis.row_sets import with_rows_moved
from pca_explorer.arrays import Indices
from pca_explorer.choices import Project
from pca_explorer.tables.table import Table, Text

_SHAPE = ("sheet", "samples_in", "spread")  # with another, no row is the same


def with_same_rows(project: Project, before: Table, table: Table) -> Project:
    """The project, whose rows were chosen in `before`, with the same rows of `table` chosen."""
    settings, view, row = project.settings, project.view, project.view.row
    if any(getattr(before.options, name) != getattr(table.options, name) for name in _SHAPE):
        settings, row = replace(settings, excluded_rows=(), excluded_groups={}), None
        view = replace(view, cluster_names={}, saved_groups={}, named_rows=())
    old, new = _same_rows(before, table)
    excluded, groups = np.isin(old, settings.excluded_rows), dict(settings.excluded_groups)
    for column in groups.keys() & before.roles.keys():
        in_group = before.text(column).rows_of(groups[column])[old]
        if column in table.roles:
            text = table.text(column)
            if not np.array_equal(text.rows_of(groups[column])[new], in_group):
                groups[column] = _whole_groups(text, new[in_group], new[~in_group])
            in_group &= ~text.rows_of(groups[column])[new]
        excluded |= in_group
    if row is not None:  # if it is gone, the next one
        row = int(np.searchsorted(table.places, before.places[min(row, before.rows - 1)]))
        row = min(row, table.rows - 1)
    return replace(
        project,
        settings=replace(
            settings,
            excluded_rows=tuple(np.sort(new[excluded]).tolist()),
            excluded_groups={column: values for column, values in groups.items() if values},
        ),
        view=replace(with_rows_moved(view, old, new), row=row),
        counted_under=None,
    )


def _same_rows(before: Table, table: Table) -> tuple[Indices, Indices]:
    """By their place in the file. Another block has the same samples in other columns."""
    ours, theirs = np.asarray(before.places), np.asarray(table.places)
    if (
        before.options.sample_block != table.options.sample_block
        and not np.isin(ours, theirs).any()
    ):
        ours, theirs = (
            np.array(each.text(next(iter(each.roles))).at(np.arange(each.rows)))
            for each in (before, table)
        )
    distinct = ours.dtype.kind == "i"
    _, old, new = np.intersect1d(ours, theirs, assume_unique=distinct, return_indices=True)
    return old, new


def _whole_groups(text: Text, inside: Indices, outside: Indices) -> tuple[str, ...]:
    """The values that only the rows inside have. Spellings may have been merged or parted."""
    codes = np.setdiff1d(text.codes[inside], np.append(text.codes[outside], np.int32(-1)))
    return tuple(text.values[code] for code in codes.tolist())
