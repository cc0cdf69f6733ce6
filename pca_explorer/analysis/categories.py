"""Results by column and by category, rather than by indicator."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pca_core import Model, categories
from pca_core.base import Reals, divide
from pca_core.groups import link
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.grouping import codes_of
from pca_explorer.analysis.reconstruction import rebuilt_rows
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import correlations_among
from pca_explorer.arrays import Floats, Indices, spread_out

_SAMPLED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Centres:
    """The mean scores of the rows of each category, or of each group."""

    columns: list[str]
    names: list[str]
    sizes: Indices
    places: Floats  # (categories, components)


@cached("flips", "derived_from")
def centres(result: Result, components: tuple[int, ...], group: str = "") -> Centres:
    """Of every analysed category, unless a group's column is named."""
    coded = [(each.column, each.names, each.codes) for each in result.data.categories]
    if group:
        coded = [(group, tuple(result.labels.text(group).values), codes_of(result, group))]
    scores = [result.score(index) for index in components]
    found = [categories.centres(scores, codes, len(names)) for _, names, codes in coded]
    places, sizes = map(np.concatenate, zip(*found, strict=True))
    pairs = [(column, name) for column, names, _ in coded for name in names]
    present = np.flatnonzero(sizes)
    return Centres(
        [pairs[at][0] for at in present],
        [pairs[at][1] for at in present],
        sizes[present],
        places[present],
    )


def by_column(result: Result, values: Floats) -> Floats:
    return categories.by_column(values, result.data.owners) if result.data.categories else values


def column_names(result: Result, columns: Indices) -> list[str]:
    return [result.table.short(result.data.columns[at]) for at in columns.tolist()]


def shown_by(result: Result, fractions: Floats) -> Floats:
    """(variables, ...) fractions of each one's variance, as fractions of each column's."""
    if not result.data.categories:
        return fractions
    variances = result.model.variances
    shown = by_column(result, (fractions.T * variances).T)
    return divide(shown.T, by_column(result, variances)).T


def in_dimensions(result: Result) -> Model:
    """For the rules that count variables: c categories are only c − 1."""
    if not result.data.categories:
        return result.model
    count = categories.dimensions(result.data.owners).sum()
    return replace(result.model, variances=np.full(count, result.model.total_variance / count))


def rescaling(result: Result) -> Callable[[Reals], Floats] | None:
    """For the bootstrap. With the whole table's scales, shares would move too much."""
    if not result.data.categories:
        return None
    shares = np.concatenate([each.shares for each in result.data.categories])
    variances = result.model.variances
    return partial(
        categories.reweighted, variances=variances, shares=shares, scaling=result.scaling
    )


def likeliest(result: Result, rebuilt: Floats) -> list[Indices]:
    """For each column of categories, the one whose indicator is highest in each rebuilt row."""
    return [rebuilt[:, each.places].argmax(axis=1) for each in result.data.categories]


@cached("k")
def recovered(result: Result) -> Floats:
    """(2, columns of categories): the part of the measured rows that come back in their own
    category, and the part that are in the commonest."""
    points, found = spread_out(result.rows, _SAMPLED_ROWS), []
    guesses = likeliest(result, rebuilt_rows(result, points))
    for each, guess in zip(result.data.categories, guesses, strict=True):
        codes = each.codes[points]
        hits = [np.count_nonzero(codes == one) for one in (guess, each.sizes.argmax())]
        found.append(np.array(hits) / max(1, int(np.count_nonzero(codes >= 0))))
    return np.array(found).T


@cached()
def associations(result: Result, columns: Indices) -> Floats:
    data = result.data
    shares = np.concatenate([np.zeros(data.numbers), *(each.shares for each in data.categories)])
    among = np.flatnonzero(np.isin(data.owners, columns))
    owners = np.searchsorted(columns, data.owners[among])
    return categories.associations(correlations_among(result, among), shares[among], owners)


def linked_beyond_chance(result: Result, first: int, second: int) -> bool:
    """Whether two columns, the second of categories, go together more than the best of all pairs
    does by chance."""
    data, points = result.data, spread_out(result.rows, _SAMPLED_ROWS)
    own = np.flatnonzero(data.owners == first)
    if data.filled is not None:
        points = points[~data.filled[points, own[0]]]
    codes = data.categories[second - data.numbers].codes[points].astype(np.intp)
    found, count = (
        link(data.values[points[:, None], own], codes, data.spent(len(points))),
        len(data.columns),
    )
    return found is not None and bool(found.p.min() * len(own) < 0.05 / (count * (count - 1) / 2))
