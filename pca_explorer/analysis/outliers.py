"""How far each row is from the others (T²) and from the kept components (Q), and why."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_core.missing import complete_rows
from pca_core.outliers import (
    Distances,
    Limits,
    distances,
    driving_rows,
    limits,
    new_row_limits,
    row_contributions,
)
from pca_explorer.analysis.arrays import Floats, Indices, Mask, largest, spread_out
from pca_explorer.analysis.labels import Labels
from pca_explorer.analysis.result import Result
from pca_explorer.notices import Notice
from pca_explorer.notices import diagnostics as notices


@dataclass(frozen=True, eq=False)
class Screening:
    """Rows, fitted or new, held against the limits. Q and the limits are None where undefined."""

    labels: Labels
    rows: Indices
    values: Floats
    filled: Mask | None
    distances: Distances
    limits: Limits

    @cached_property
    def excess(self) -> tuple[Floats, Floats]:
        """T² and Q as multiples of their limits; 0 where there is no limit."""
        t2, q = self.distances.t2, self.distances.q
        return (
            t2 / self.limits.t2 if self.limits.t2 else np.zeros_like(t2),
            q / self.limits.q if q is not None and self.limits.q else np.zeros_like(t2),
        )

    @cached_property
    def flagged(self) -> Mask:
        return (self.excess[0] > 1) | (self.excess[1] > 1)

    @cached_property
    def ranking(self) -> Indices:
        """The most unusual points first; a thousand at most."""
        return largest(np.maximum(*self.excess) if self.tests else self.distances.t2, 1000)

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


@dataclass(frozen=True, eq=False)
class Explanation:
    """One row, with its variables from the most to the least to blame."""

    name: str
    variables: list[str]
    t2: Floats
    q: Floats | None
    values: Floats  # original units
    typical: Floats
    filled: Mask
    mainly_q: bool


def screen(result: Result) -> Screening:
    data, model, k, confidence = result.data, result.fitted.model, result.k, result.view.confidence

    def compute() -> Screening:
        found = distances(model, data.values, k)
        bounds = limits(model, found, k, confidence)
        return Screening(result.labels, data.rows, data.values, data.filled, found, bounds)

    return result.fitted.long_results.get(("screening", k, confidence), compute)


def screen_new(result: Result) -> Screening | None:
    new, model, k, confidence = result.new, result.fitted.model, result.k, result.view.confidence
    if new is None:
        return None

    def compute() -> Screening:
        gaps = np.isnan(new.values)
        values = complete_rows(model, new.values, k) if gaps.any() else new.values
        bounds = new_row_limits(result.data.values, model, k, confidence)
        return Screening(new.labels, new.rows, values, gaps, distances(model, values, k), bounds)

    return result.fitted.long_results.get(("new screening", new, k, confidence), compute)


def explain(result: Result, screening: Screening, point: int, most: int = 12) -> Explanation:
    row = screening.values[point]
    parts = row_contributions(result.model, row, result.k)
    mainly_q = bool(screening.excess[1][point] > screening.excess[0][point])
    order = largest(parts.q if mainly_q and parts.q is not None else parts.t2, most)
    undo = result.data.logarithm.undo
    filled = np.zeros(len(row), bool) if screening.filled is None else screening.filled[point]
    return Explanation(
        name=screening.names(np.array([point]))[0],
        variables=[result.variables[index] for index in order],
        t2=parts.t2[order],
        q=None if screening.distances.q is None or parts.q is None else parts.q[order],
        values=undo(row)[order],
        typical=undo(result.model.mean)[order],
        filled=filled[order],
        mainly_q=mainly_q,
    )


def driver_notices(result: Result) -> list[Notice]:
    """A warning for each of the first kept components that is mostly a single row."""
    count = min(result.k, 5)
    drivers = result.fitted.short_results.get(
        ("drivers", count), lambda: driving_rows(result.model, result.scores(count))
    )
    excluded = result.project.settings.excluded_rows
    return [
        notices.one_row_drives(
            result.row_names(np.array([point]))[0],
            result.component_name(component),
            fraction,
            (*excluded, int(result.data.rows[point])),
        )
        for component, point, fraction in drivers
    ]
