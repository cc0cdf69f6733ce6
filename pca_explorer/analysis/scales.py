"""Which variables belong to which component, and how well they would add up to a scale."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from pca_core.base import divide
from pca_core.incomplete import measured_correlations
from pca_core.reliability import alphas
from pca_core.variables import correlation_matrix, cos2, standard_loadings, variances
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.norm import norm
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, Mask, spread_out
from pca_explorer.choices import View
from pca_explorer.notice import InputError

_MOST_ITEMS = 500
RELATED = 0.2  # a correlation
WEAK = 0.5  # an alpha
_SAMPLED_ROWS, _MOST_FEWER = 200, 3
_MOST_STEPS, _FEWEST_RATINGS, _MOSTLY = 10, 4, 0.75


@dataclass(frozen=True, eq=False)
class Sorting:
    loadings: Floats  # (variables, k), in each variable's standard deviations
    large: Mask  # (variables, k)
    home: Indices  # the component with each variable's largest loading; k if none is large
    order: Indices  # by home, and then by that loading
    communalities: Floats

    @property
    def crossing(self) -> Indices:
        return np.flatnonzero(self.large.sum(axis=1) > 1)

    @property
    def homeless(self) -> Indices:
        return np.flatnonzero(~self.large.any(axis=1))


@dataclass(frozen=True, eq=False)
class Scale:
    component: int
    items: Indices  # the strongest first
    reversed: Mask  # by item: it falls as the component rises
    standardized: bool  # for want of a common unit
    alpha: float  # NaN for fewer than two items
    without: Floats  # by item


def has_items(result: Result) -> bool:
    """Categories, wavelengths, genes and the like are not added up to scales."""
    data = result.data
    return data.kind == "plain" and not data.categories and len(data.variables) <= _MOST_ITEMS


@cached()
def _off_scale(result: Result) -> Floats:
    """(variables,): the part of each one's values that are not small whole numbers, typos aside."""
    if not has_items(result):
        return np.ones(len(result.variables))
    data, wild = result.data, result.fitted.extremes.points
    points = np.setdiff1d(spread_out(result.rows, _SAMPLED_ROWS), wild)
    values = data.values[points]
    if data.filled is not None:
        values = np.where(data.filled[points], np.nan, values)
    odd = (np.abs(values - np.rint(values)) > 0) | (np.abs(values) > _MOST_STEPS)
    known = np.isfinite(values).sum(axis=0)
    return 1 - divide(known - odd.sum(axis=0), known)


def ratings(result: Result) -> Mask:
    """(variables,): the ones that hold a few small whole numbers, as answers on a scale do."""
    return np.asarray(_off_scale(result) == 0)


def is_questionnaire(result: Result) -> bool:
    found = ratings(result)
    return bool(found.sum() >= max(_FEWEST_RATINGS, _MOSTLY * len(found)))


def has_scales(result: Result) -> bool:
    return result.view.rotation != "none" or is_questionnaire(result)


def suggested_k(result: Result) -> int | None:
    """By the table's size, not by what has been run, so that an analysis has one text."""
    return job.run().k if (job := parallel_job(result)).quick else None


@cached("view.rotation")
def k_for_scales(result: Result, suggested: int) -> int:
    """Or a little less, if that rids a questionnaire of its weak scales.

    It does not depend on the present k, so that advice cannot go round in a circle.
    """
    rotation = "oblimin" if result.view.rotation == "none" else result.view.rotation
    for k in range(suggested, 1, -1)[: _MOST_FEWER + 1] if is_questionnaire(result) else ():
        tried = replace(result.project, view=View(k=k, rotation=rotation))
        with suppress(InputError):
            if all(each.alpha >= WEAK for each in scales(Result(tried, result.fitted))):
                return k
    return suggested


@cached("k", "flips", "view.least_loading")
def sorting(result: Result) -> Sorting:
    loadings = standard_loadings(result.solution.leading(result.k))
    size = np.abs(loadings)
    large = size >= result.view.least_loading
    home = np.where(large.any(axis=1), size.argmax(axis=1), result.k)
    order = np.lexsort((-size.max(axis=1), home))
    return Sorting(loadings, large, home, order, cos2(result.model.leading(result.k)).sum(axis=1))


@cached("k", "flips", "view.least_loading")
def scales(result: Result) -> list[Scale]:
    """One for each kept component, if the variables can be items."""
    if not has_items(result):
        return []
    found, (correlations, deviations), made = sorting(result), _moments(result), []
    for component in range(result.k):
        items = found.order[found.home[found.order] == component]
        falls = found.loadings[items, component] < 0
        standardized = not ratings(result)[items].all()
        units = np.where(falls, -1, 1) * (1 if standardized else deviations[items])
        alpha, without = alphas(correlations[np.ix_(items, items)] * np.outer(units, units))
        made.append(Scale(component, items, falls, standardized, alpha, without))
    return made


def unrated(result: Result) -> Indices:
    """The few variables of a questionnaire that are no ratings, such as an age or a total."""
    if not is_questionnaire(result):
        return np.empty(0, np.intp)
    as_in_file = [name not in result.data.scales for name in result.variables]
    return np.flatnonzero((_off_scale(result) > 0.5) & as_in_file)


def unrelated(result: Result) -> Indices:
    """The few items of a questionnaire that go with no other item, where the rest do."""
    if not is_questionnaire(result):
        return np.empty(0, np.intp)
    items = np.delete(np.arange(len(result.variables)), unrated(result))
    sizes = np.abs(_moments(result)[0][np.ix_(items, items)] - np.eye(len(items))).max(axis=0)
    few = np.quantile(sizes, 1 - _MOSTLY) >= 1.5 * RELATED
    return np.compress(few & (sizes < RELATED), items)


@cached()
def _moments(result: Result) -> tuple[Floats, Floats]:
    """Correlations and standard deviations, to which estimates and wild rows add nothing."""
    usual = norm(result)
    if usual.filled is None:
        return correlation_matrix(usual.values), usual.model.deviations
    deviations = np.sqrt(variances(np.where(usual.filled, np.nan, usual.values)))
    return measured_correlations(usual.values, usual.filled), deviations
