"""Which of the table's other columns the components go with, by more than chance."""

from dataclasses import dataclass

import numpy as np

from pca_core import constant_columns, fit
from pca_core.base import Reals
from pca_core.batches import INSEPARABLE, overlap
from pca_core.groups import Link, column_correlations, link
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.grouping import codes_of, values_of
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, spread_out
from pca_explorer.tables.guesses.dates import DAY, dates

_MOST_COLUMNS = 30
_MOST_CODES, _MOST_FRACTIONS = 30, 8  # different values: whole, and such as 1.1 and 1.2
_MOST_CODED_VARIABLES, _MOST_BATCHES = 8, 200
_SAMPLED_ROWS = 20_000
_FALSE_ALARMS = 0.05  # of tables, over every column and component that is tried
_NEGLIGIBLE = 0.01


@dataclass(frozen=True, eq=False)
class Association:
    column: str
    is_group: bool
    is_variable: bool  # then it is held against the components of the other variables
    measure: Floats  # for each component: eta squared for a group, else the correlation
    explained: Floats  # less what chance would explain; NaN where chance may explain it all


@cached("flips")
def supplementary(result: Result, components: tuple[int, ...]) -> dict[str, Floats]:
    """The correlations with these components of the columns of numbers that took no part."""
    ignored = result.labels.with_role("ignored")
    names = [name for name in ignored if name in result.table.number_index][:_MOST_COLUMNS]
    scores = np.array([result.score(index) for index in components] if names else []).T
    found = {name: column_correlations(scores, values_of(result, name)) for name in names}
    return {name: each for name, each in found.items() if each is not None}


def components_tried(result: Result) -> int:
    return min(max(result.k, 5), max(8, min(result.rotated, 20)), result.components)


@cached("flips", "derived_from")
def associations(result: Result, count: int) -> list[Association]:
    """With each of the first `count` components."""
    columns, links = _other_columns(result), dict[str, Link | None]()
    if (batches := result.data.batches) is not None:  # what went with them cannot be tried
        columns = {
            name: column
            for name, column in columns.items()
            if column.dtype.kind == "f" or overlap(np.asarray(column), batches) < INSEPARABLE
        }
    if columns:
        scores = np.array([result.score(index) for index in range(count)]).T
        links = {
            name: link(scores, column, result.data.spent()) for name, column in columns.items()
        }
    # A variable always goes with components that it helped to make, so those are made without it.
    sample = spread_out(result.rows, _SAMPLED_ROWS)
    if coded := _coded_variables(result, sample):
        others = np.delete(result.data.values[sample], [*coded], axis=1)
        scores = np.zeros((len(sample), count))
        if not constant_columns(others).all():
            found = fit(others, result.model.scaling, count).project(others)
            scores[:, : found.shape[1]] = found
        for index, codes in coded.items():
            columns[name := result.variables[index]] = codes
            links[name] = link(scores, codes, result.data.spent(len(sample)))
    tried = {name: each for name, each in links.items() if each}
    level = _FALSE_ALARMS / max(1, len(tried) * count)
    return [
        Association(
            name,
            columns[name].dtype.kind != "f",
            result.labels.columns[name] == "variable",
            each.measure,
            np.where((each.p < level) & (each.share >= _NEGLIGIBLE), each.share, np.nan),
        )
        for name, each in tried.items()
    ]


def _other_columns(result: Result) -> dict[str, Reals]:
    """Group codes or numbers, by analysed row."""
    labels = result.labels
    found: dict[str, Reals] = {
        name: codes_of(result, name) for name in labels.groups[:_MOST_COLUMNS]
    }
    for name in [*labels.with_role("ignored"), *labels.with_role("label")][:_MOST_COLUMNS]:
        if (column := _comparable(result, name)) is not None:
            found[name] = column
    return found | {name: values_of(result, name) for name in labels.derived_numbers}


def _comparable(result: Result, name: str) -> Reals | None:
    """Values that repeat are batches, whatever they are called. Names say nothing."""
    if text := result.table.texts.get(name):
        if (found := dates(text, result.project.settings.day_first)) is None:
            return codes_of(result, name) if 2 * len(text.values) <= len(text.codes) else None
        times = found.times[result.data.rows] / DAY
        return times if (batches := _batches(np.floor(times), result.rows)) is None else batches
    values = values_of(result, name)
    if (
        batches := _batches(values, max(_MOST_CODES, min(_MOST_BATCHES, result.rows // 5)))
    ) is not None:
        return batches
    return values if result.labels.roles[name] == "ignored" else None


def _batches(values: Floats, most: int) -> Indices | None:
    """Codes for values that are few and repeat; -1 for a gap."""
    if len(np.unique(values[: 10 * most])) > most + 1:
        return None
    known = np.unique(values[~np.isnan(values)])
    if not 2 <= len(known) <= min(most, len(values) / 2):
        return None
    return np.where(np.isnan(values), -1, np.searchsorted(known, values))


def _coded_variables(result: Result, sample: Indices) -> dict[int, Indices]:
    """The variables with a few values that repeat, where most others are measurements."""
    # Low counts repeat too, and a step may have made the variables of other columns.
    if result.data.kind == "counts" or not result.table.roles.keys() >= {*result.variables}:
        return {}
    top = result.table.matrix(result.variables)[
        result.data.rows[sample[spread_out(len(sample), 200)]]
    ]
    whole = ~(np.abs(top - np.rint(top)) > 0).any(axis=0)
    distinct = np.count_nonzero(np.diff(np.sort(top, axis=0), axis=0) > 0, axis=0) + 1
    most = np.minimum(np.where(whole, _MOST_CODES, _MOST_FRACTIONS), len(top) / 3)
    few = distinct <= most
    # Among answers to a questionnaire, or when there are very many, only batches come in runs.
    in_runs = (np.count_nonzero(np.diff(top, axis=0), axis=0) + 1 == distinct) & (
        distinct <= len(top) / 3
    )
    room = min(_MOST_CODED_VARIABLES, len(result.variables) // 2)
    chosen = np.flatnonzero(in_runs | few if np.count_nonzero(in_runs | few) <= room else in_runs)
    found = {
        index: _batches(values_of(result, result.variables[index])[sample], _MOST_BATCHES)
        for index in chosen[:room].tolist()
    }
    return {index: codes for index, codes in found.items() if codes is not None}
