"""How far each row is from the others (T²) and from the kept components (Q)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from pca_core import Model
from pca_core.missing import complete_rows
from pca_core.outliers import Distances, Limits, distances, limits, unseen_limits
from pca_explorer.analysis.cache import Job, cached
from pca_explorer.analysis.jobs import held_out_job
from pca_explorer.analysis.new_rows import NewRows, dropped_rows
from pca_explorer.analysis.norm import norm_jobs, reference
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, Mask, largest, spread_out
from pca_explorer.prepare.gaps import FOR_GAPS
from pca_explorer.prepare.period import OUTSIDE
from pca_explorer.prepare.step import Fault, Matrix
from pca_explorer.tables.labels import Labels

OUTCOMES = ("no", "T2", "Q", "T2 and Q", "odd value")  # the limit that a row is past
_RANKED = 1000
_SMALL = 0.1  # of the rows: all of such a category can lie past a limit


@dataclass(frozen=True, eq=False)
class Screening:
    """Rows, fitted or new, held against the limits. Q and the limits are None where undefined."""

    labels: Labels
    rows: Indices
    values: Floats
    filled: Mask | None
    distances: Distances
    find_limits: Callable[[], Limits]  # slow for new rows, and not needed to draw them
    data: Matrix  # the fitted rows
    model: Model  # the kept components that the distances are from
    faults: tuple[Fault, ...] = ()
    new: bool = False  # from a second file

    @cached_property
    def limits(self) -> Limits:
        return self.find_limits()

    @cached_property
    def excess(self) -> tuple[Floats, Floats]:
        """T² and Q as multiples of their limits; 0 where there is no limit."""
        return _multiples(self.distances, self.limits.t2, self.limits.q)

    @cached_property
    def multiple(self) -> Floats:
        """The larger of the two."""
        return np.asarray(np.maximum(*self.excess))

    @cached_property
    def past(self) -> Mask:
        return self.multiple > 1

    @cached_property
    def faulty(self) -> Mask:
        nobody = np.zeros(len(self.rows), bool)
        return np.asarray(np.logical_or.reduce([nobody, *(each.points for each in self.faults)]))

    @cached_property
    def flagged(self) -> Mask:
        return self.past | self.faulty

    @cached_property
    def outcomes(self) -> Indices:
        """Positions in OUTCOMES."""
        t2, q = (excess > 1 for excess in self.excess)
        return np.where(self.faulty & ~self.past, 4, t2 + 2 * q)

    @cached_property
    def far_out(self) -> Mask:
        """The rows that chance cannot explain. Nor must it be their categories that do: every
        row of a small one lies far from the others."""
        far = self._far(self.distances)
        if self.data.categories and far.any():
            indicators = np.arange(len(self.data.variables)) >= self.data.numbers
            far[far] = self._far(self._without(indicators, self.values[far]))
        return far | self.faulty

    @cached_property
    def past_for_small_categories(self) -> int:
        """How many rows are past a limit only for being in one."""
        if not (self.data.categories and self.past.any()):
            return 0
        values = self.values[self.past]
        small = np.zeros(values.shape, bool)
        for each in self.data.categories:
            # Unweighted again, the highest indicator is the row's own.
            own = (values[:, each.places] * np.sqrt(each.shares) + each.shares).argmax(axis=1)
            small[each.shares[own] < _SMALL, each.places] = True
        rest = _multiples(self._without(small, values), self.limits.t2, self.limits.q)
        return int(np.count_nonzero(small.any(axis=1) & (np.maximum(*rest) <= 1)))

    @cached_property
    def ranking(self) -> Indices:
        """The most unusual points first."""
        oddness = self.multiple if self.tests else self.distances.t2
        return largest(oddness + (1.0 * self.far_out + self.faulty) * (oddness.max() or 1), _RANKED)

    @cached_property
    def estimates(self) -> Indices:
        """How many cells of each row are estimated."""
        if self.filled is None:
            return np.zeros(len(self.rows), np.intp)
        return np.asarray(np.count_nonzero(self.data.column_gaps(self.filled), axis=1))

    @property
    def tests(self) -> int:
        return bool(self.limits.t2) + bool(self.limits.q)

    def flags_by_chance(self, confidence: float) -> float:
        return len(self.rows) * (1 - confidence**self.tests)

    def drawn(self, most: int) -> Indices:
        """Every point if there are few enough, else the most unusual and a sample."""
        if len(self.rows) <= most:
            return np.arange(len(self.rows))
        return np.union1d(self.ranking[:300], spread_out(len(self.rows), 500))

    def names(self, points: Indices) -> list[str]:
        return self.labels.of(self.rows[points])

    def _without(self, cells: Mask, values: Floats) -> Distances:
        """As if these cells were average."""
        k = len(self.model.eigenvalues)
        return distances(self.model, np.where(cells, self.model.mean, values), k)

    def _far(self, found: Distances) -> Mask:
        return np.asarray(np.maximum(*_multiples(found, self.limits.t2_far, self.limits.q_far)) > 1)


def _multiples(found: Distances, of_t2: float | None, of_q: float | None) -> tuple[Floats, Floats]:
    t2, q = found.t2, found.q
    return (
        t2 / of_t2 if of_t2 else np.zeros_like(t2),
        q / of_q if q is not None and of_q else np.zeros_like(t2),
    )


@cached("k", "view.confidence", long=True)
def screen(result: Result) -> Screening:
    data, model, k, confidence = result.data, result.fitted.model, result.k, result.view.confidence
    found = distances(model, data.values, k, data.filled)
    faults = tuple(
        Fault(
            data.variables[each.variable],
            "is far from that of the other rows",
            np.isin(np.arange(result.rows), each.rows),
        )
        for each in result.fitted.extremes.cells
    )
    bounds = partial(limits, model, found, k, confidence)
    return Screening(
        result.fitted.labels,
        data.rows,
        data.values,
        data.filled,
        found,
        bounds,
        data,
        model.leading(k),
        faults,
    )


@cached("new", "k", "view.confidence", long=True)
def screen_new(result: Result) -> Screening | None:
    return _screen_unseen(result, result.new)


@cached("k", "view.confidence", long=True)
def screen_dropped(result: Result) -> Screening | None:
    """The rows that were left out for their gaps, by the values that they do have."""
    return _screen_unseen(result, dropped_rows(result.fitted))


def screen_outside(result: Result) -> Screening | None:
    """The rows before and after the reference period."""
    return _screen_outside(result) if OUTSIDE in dict(result.data.left_out) else None


@cached("k", "view.confidence", long=True)
def _screen_outside(result: Result) -> Screening | None:
    return _screen_unseen(result, dropped_rows(result.fitted, OUTSIDE))


def screening_jobs(result: Result) -> list[Job[Any]]:
    """What takes time before any row, fitted or not, has its limits and its reasons."""
    unseen = result.new or {FOR_GAPS, OUTSIDE} & dict(result.data.left_out).keys()
    return [*norm_jobs(result), held_out_job(result)] if unseen else [*norm_jobs(result)]


def _screen_unseen(result: Result, new: NewRows | None) -> Screening | None:
    if new is None:
        return None
    usual, k, values, gaps = reference(result), result.k, new.values, np.isnan(new.values)
    if gaps.any():
        values = complete_rows(usual.model, values, k, usual.bounds)
    found, job = distances(usual.model, values, k, gaps), held_out_job(result)
    confidence, is_new = result.view.confidence, new is result.new

    def bounds() -> Limits:
        return unseen_limits(usual.model, job.run(), k, confidence, len(values))

    return Screening(
        new.labels,
        new.rows,
        values,
        gaps,
        found,
        bounds,
        result.data,
        usual.model.leading(k),
        new.faults,
        is_new,
    )
