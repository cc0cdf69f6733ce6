"""What sets each of some groups of rows apart from the rest, in numbers and in categories."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.base import divide
from pca_core.clusters import means
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.clusters import clustered_scores, set_aside
from pca_explorer.analysis.grouping import Grouping, codes_of, grouping, values_of
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, largest, spread_out

_SAMPLE = 5000  # rows of each group, for choosing the variables
_MOST_VARIABLES, _MOST_COLUMNS = 60, 40
CLEAR_NUMBER = 0.5  # standard deviations
_CLEAR_SHARE, _BEYOND_CHANCE = 0.3, 3  # Cohen's h, and that in its standard errors
_COMMON = 0.2  # a category that fewer of the rows have does not describe them
_TYPICAL = 3


@dataclass(frozen=True, eq=False)
class Feature:
    """A variable, or one category of a column. Arrays have an entry for each group."""

    column: str
    category: str | None
    inside: Floats  # the mean in the file's units, or the share of rows
    outside: Floats  # the same for all other rows
    lean: Floats  # from the mean of all rows, in standard deviations
    strength: Floats  # of the difference from the other rows; 0 where it is not worth a mention
    is_share: bool = True  # of a category, or of a variable that is 0 or 1


@dataclass(frozen=True, eq=False)
class Portraits:
    names: list[str]
    sizes: list[int]
    features: list[Feature]  # those that tell most first, and variables before categories
    typical: list[Indices]  # the points nearest each group's centre
    without: Indices  # points with extreme values, which count in no mean


@cached("k", "derived_from")
def portraits(result: Result, column: str) -> Portraits:
    """Of the groups of a derived column."""
    given = codes_of(result, column)
    present = np.flatnonzero(np.bincount(given))
    codes, wild = np.searchsorted(present, given), set_aside(result)
    sizes, scores = np.bincount(codes), clustered_scores(result, result.data.values)
    wild = wild[sizes[codes[wild]] > 2 * len(wild)]
    members = [np.flatnonzero(codes == code) for code in range(len(sizes))]
    usual = [each[~np.isin(each, wild)] for each in members]
    centres = means(np.delete(scores, wild, axis=0), np.delete(codes, wild))
    typical = [
        each[largest(-((scores[each] - centre) ** 2).sum(axis=1), _TYPICAL)]
        for each, centre in zip(usual, centres, strict=True)
    ]
    features = [*_numbers(result, usual), *categories(result, codes)]
    names = [result.labels.text(column).values[code] for code in present.tolist()]
    return Portraits(names, sizes.tolist(), features, typical, wild)


def _numbers(result: Result, groups: list[Indices]) -> list[Feature]:
    """Judged as they were analysed, and told as they were measured. Estimates do not count."""
    data, chosen = result.data, np.arange(result.data.numbers)
    totals = np.zeros((3, len(groups), len(chosen)))
    for code, points in enumerate(groups):
        cells = np.ix_(points[spread_out(len(points), _SAMPLE)], chosen)
        values = data.values[cells] - result.model.mean[chosen]
        known = np.ones(values.shape, bool) if data.filled is None else ~data.filled[cells]
        totals[:, code] = [len(points) * (values**n * known).mean(axis=0) for n in range(3)]
    rows, sums, squares = totals
    mean = divide(sums.sum(axis=0), rows.sum(axis=0))
    spread = np.sqrt(np.maximum(divide(squares.sum(axis=0), rows.sum(axis=0)) - mean**2, 0))
    inside, outside = _sides(sums, rows)
    lean, apart = divide(inside - mean, spread), np.nan_to_num(divide(inside - outside, spread))
    # Each group gets its own best variables, however much another group stands out.
    places = np.abs(apart).argsort(axis=1).argsort(axis=1).max(axis=0)
    found = []
    for i in largest(places + np.tanh(np.abs(apart).max(axis=0)), _MOST_VARIABLES).tolist():
        column = values_of(result, name := result.variables[i])
        parts = [column[each] for each in groups]
        counts = [np.count_nonzero(~np.isnan(each)) for each in parts]
        own, rest = _sides(np.array([*map(np.nansum, parts)]), np.array(counts))
        clear = (np.abs(apart[:, i]) >= CLEAR_NUMBER) & (apart[:, i] * (own - rest) > 0)
        is_share = not ((column != 0) & (column != 1) & ~np.isnan(column)).any()
        found.append(Feature(name, None, own, rest, lean[:, i], apart[:, i] * clear, is_share))
    return found


def categories(result: Result, codes: Indices) -> list[Feature]:
    """Every category of the file's groups, and of variables that are categories."""
    labels, found = result.fitted.labels, []
    columns = [*labels.with_role("categories"), *labels.groups]
    for column in columns[:_MOST_COLUMNS]:
        groups, counts = crossed(result, codes, column)
        sizes = counts.sum(axis=1)
        error = np.sqrt(1 / sizes + 1 / np.maximum(sizes.sum() - sizes, 1))
        for name, slot, count in zip(groups.names, groups.slots, counts.T, strict=True):
            if slot is not None and (share := count.sum() / sizes.sum()) < 1:
                own, rest = _sides(count, sizes)
                h = 2 * (np.arcsin(np.sqrt(own)) - np.arcsin(np.sqrt(rest)))
                clear = (h >= _CLEAR_SHARE) & (h >= _BEYOND_CHANCE * error) & (own >= _COMMON)
                clear &= own - rest >= _COMMON / 2
                lean = (own - share) / np.sqrt(share * (1 - share))
                found.append(Feature(column, name, own, rest, lean, np.where(clear, h, 0)))
    return sorted(found, key=lambda each: -each.strength.max())


def clearest_categories(features: Sequence[Feature], code: int) -> list[Feature]:
    """For one group, the clearest category of each column that has one."""
    best: dict[str, Feature] = {}
    for each in sorted(features, key=lambda each: -each.strength[code]):
        if each.category is not None and each.strength[code]:
            best.setdefault(each.column, each)
    return [*best.values()]


def crossed(result: Result, codes: Indices, column: str) -> tuple[Grouping, Indices]:
    """A column's groups, and how many rows of each (code, group) there are."""
    groups = grouping(result, column)
    shape = codes.max() + 1, len(groups.names)
    cells = np.bincount(codes * shape[1] + groups.codes, minlength=shape[0] * shape[1])
    return groups, cells.reshape(shape)


@np.errstate(invalid="ignore", divide="ignore")
def _sides(sums: Floats | Indices, rows: Floats | Indices) -> tuple[Floats, Floats]:
    """Each group's mean, and that of all the others. NaN where there are no rows."""
    return sums / rows, (sums.sum(axis=0) - sums) / (rows.sum(axis=0) - rows)
