"""The prepared data in the order of two trees, with many rows averaged in bands of like ones."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from pca_core import DataError, Progress, fit
from pca_core.base import Reals, divide, steps
from pca_core.trees import Tree, ward_tree
from pca_explorer.analysis.cache import Job
from pca_explorer.analysis.comparison import comparison_job, comparison_jobs, setup
from pca_explorer.analysis.grouping import Grouping
from pca_explorer.analysis.norm import norm, norm_jobs
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import strongest
from pca_explorer.arrays import Floats, Indices, largest, spread_out

MOST_ROWS = 400  # that are drawn one by one
BANDS = 100
TREE_ROWS = 3000
_BLOCK = 10_000
_IN_SCALE = 0.97  # of the cells


@dataclass(frozen=True, eq=False)
class Heatmap:
    """A band is one row or, of many rows, a branch of the tree. All is in the order drawn."""

    variables: Indices
    bands: Indices  # (analysed rows,): where each is
    sizes: Indices  # (bands,)
    cells: Floats  # (bands, variables): means of the measured cells, or NaN
    row_tree: Tree
    variable_tree: Tree
    reach: float  # of the colours
    apart: slice  # the bands on the smaller side of the first split
    differences: Floats  # (variables,): those rows' mean less the others'

    @property
    def averaged(self) -> bool:
        return len(self.sizes) < len(self.bands)

    def counts(self, groups: Grouping) -> Indices:
        """(groups, bands)"""
        shape = len(groups.names), len(self.sizes)
        places = groups.codes * shape[1] + self.bands
        return np.bincount(places, minlength=shape[0] * shape[1]).reshape(shape)

    def means(self, values: Floats) -> Floats:
        """(bands,), of a value for each row. NaN where a band has none."""
        known = ~np.isnan(values)
        sums, rows = _sums(np.c_[np.nan_to_num(values), known], self.bands, len(self.sizes)).T
        return np.where(rows > 0, divide(sums, rows), np.nan)


def chosen_by(result: Result) -> Literal["all", "groups", "position", "loadings", "variance"]:
    """Neighbouring wavelengths say the same, and once standardized all variables vary alike."""
    if len(result.variables) <= result.view.heatmap_variables:
        return "all"
    if result.view.heatmap_by_groups and comparison_jobs(result):
        return "groups"
    if result.data.kind == "spectra":
        return "position"
    return "loadings" if result.scaling == "standard" else "variance"


def heatmap_job(result: Result) -> Job[Heatmap]:
    label, most = "Order the heatmap", min(result.view.heatmap_variables, len(result.variables))
    by = chosen_by(result)
    key = label, most, by == "loadings" and result.k, by == "groups" and setup(result).cache_key
    return Job(label, result.fitted.long_results, key, partial(_heatmap, result), quick=True)


def heatmap_jobs(result: Result) -> list[Job[Any]]:
    first = comparison_jobs(result) if chosen_by(result) == "groups" else []
    return [*norm_jobs(result), *first, heatmap_job(result)]


def _chosen(result: Result) -> Indices:
    model, most = norm(result).model, result.view.heatmap_variables
    match chosen_by(result):
        case "groups":
            shares = comparison_job(result).run().variables.share
            return np.sort(largest(np.nan_to_num(shares), most))
        case "position":
            return np.linspace(0, len(result.variables) - 1, most).round().astype(np.intp)
        case "loadings":
            # Standardizing blows up a species that was seen twice, and its row would be blank.
            sample = result.data.values[spread_out(result.rows, TREE_ROWS)]
            common = (sample > sample.min(axis=0)).sum(axis=0) > min(len(sample) // 20, 10)
            weights = np.where(common, 1, 1e-6)[:, None]
            return np.sort(strongest(weights * model.loadings_on(range(result.k)), most))
    return np.sort(largest(model.variances, most))


def _heatmap(result: Result, progress: Progress | None) -> Heatmap:
    # An extreme row would shrink its variable's other values to nothing, and flatten the trees.
    usual, chosen, filled = norm(result), _chosen(result), result.data.filled
    mean, scale = usual.model.mean[chosen], usual.model.scale[chosen]
    if result.scaling == "standard":  # beside categories a step did that, with all rows
        deviations = usual.model.deviations[chosen]
        scale = np.where((chosen < result.data.numbers) & (deviations > 0), deviations, scale)
    ends = np.abs(usual.bounds[:, chosen] - mean).max(axis=0) / scale
    limit = 2 * np.where(ends > 0, ends, ends.max())

    def prepared(points: Indices) -> Floats:
        return (result.data.values[points[:, None], chosen] - mean) / scale

    sample = spread_out(result.rows, TREE_ROWS)
    points = prepared(sample).clip(-limit, limit)
    if not np.ptp(points, axis=0).any():
        raise DataError("Nearly all rows are the same, so there is no tree to order them by.")
    unit = np.abs(points).max()  # squares of huge values would overflow
    points /= unit
    along = fit(points, "none", 1).weights[:, 0]  # branches are turned to run from low to high
    rows = ward_tree(points, points @ along, MOST_ROWS if result.rows <= MOST_ROWS else BANDS)
    variables = ward_tree(points.T, -along, len(chosen))
    count = len(rows.joins) + 1
    centres = _sums(points, rows.leaves, count) / np.bincount(rows.leaves)[:, None]

    bands = np.full(result.rows, -1)
    bands[sample] = rows.leaves
    totals, measured = np.zeros((2, count, len(chosen)))
    for step in steps(-(-result.rows // _BLOCK), progress):
        block = np.arange(step * _BLOCK, min((step + 1) * _BLOCK, result.rows))
        values = prepared(block)
        closeness = values.clip(-limit, limit) @ (centres.T / unit) - (centres**2).sum(axis=1) / 2
        bands[block] = np.where(bands[block] < 0, closeness.argmax(axis=1), bands[block])
        known = np.ones(values.shape) if filled is None else 1.0 - filled[block[:, None], chosen]
        totals += _sums(values * known, bands[block], count)
        measured += _sums(known, bands[block], count)

    cells = np.where(measured > 0, divide(totals, measured), np.nan)
    sizes, split, order = np.bincount(bands), rows.first_split, np.argsort(variables.leaves)
    apart, rest = sorted([slice(split), slice(split, None)], key=lambda side: sizes[side].sum())
    held = np.nan_to_num(cells).clip(-limit, limit) * measured
    means = [divide(held[side].sum(axis=0), measured[side].sum(axis=0)) for side in (apart, rest)]
    comparable = measured[apart].any(axis=0) & measured[rest].any(axis=0)
    differences = (means[0] - means[1]) * comparable
    most = np.quantile(
        np.abs(np.nan_to_num(cells)), _IN_SCALE, method="inverted_cdf", weights=measured
    )
    reach = min(most, ends.max())
    reach = float(f"{reach or ends.max():.2g}")
    return Heatmap(
        chosen[order],
        bands,
        sizes,
        cells[:, order],
        rows,
        variables,
        reach,
        apart,
        differences[order],
    )


def _sums(values: Reals, codes: Indices, count: int) -> Floats:
    return np.column_stack([np.bincount(codes, column, count) for column in values.T])
