"""How many components to keep, how firm they are, and which other columns they go with."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from pca_core import Progress
from pca_core.bootstrap import Bootstrap, bootstrap
from pca_core.groups import column_correlations, eta_squared
from pca_core.selection import (
    CrossValidation,
    ParallelAnalysis,
    cross_validation,
    parallel_analysis,
    resampling_seconds,
    validation_seconds,
)
from pca_explorer.analysis.arrays import Floats
from pca_explorer.analysis.grouping import codes_of, values_of
from pca_explorer.analysis.memo import Memo
from pca_explorer.analysis.result import Result

Found = TypeVar("Found")

_QUICK_SECONDS = 1.0
_MOST_COLUMNS = 30


@dataclass(frozen=True)
class Job(Generic[Found]):
    """Resampling that may take long, so that the caller decides when to start it."""

    label: str
    seconds: float
    _memo: Memo
    _key: Hashable
    _work: Callable[[Progress | None], Found]

    @property
    def ready(self) -> bool:
        """Done already, or quick enough to start without asking."""
        return self._key in self._memo or self.seconds < _QUICK_SECONDS

    def run(self, progress: Progress | None = None) -> Found:
        return self._memo.get(self._key, lambda: self._work(progress))

    def if_ready(self) -> Found | None:
        return self.run() if self.ready else None


@dataclass(frozen=True, eq=False)
class Association:
    column: str
    is_group: bool
    measure: Floats  # for each component: eta squared for a group, else the correlation

    @property
    def explained(self) -> Floats:
        return self.measure if self.is_group else self.measure**2


def parallel_job(result: Result) -> Job[ParallelAnalysis]:
    values, model = result.data.values, result.fitted.model
    return Job(
        "Compare with shuffled data",
        resampling_seconds(result.rows, len(result.variables), 100),
        result.fitted.resampled,
        "parallel",
        lambda progress: parallel_analysis(values, model, progress=progress),
    )


def validation_job(result: Result) -> Job[CrossValidation]:
    values, model = result.data.values, result.fitted.model
    return Job(
        "Cross-validate",
        validation_seconds(model),
        result.fitted.resampled,
        "validation",
        lambda progress: cross_validation(values, model, progress=progress),
    )


def bootstrap_job(result: Result) -> Job[Bootstrap]:
    values, model, k = result.data.values, result.model, max(result.k, result.component + 1)
    return Job(
        "Resample the rows",
        resampling_seconds(result.rows, len(result.variables), 200),
        result.fitted.resampled,
        ("bootstrap", k, result.flips),
        lambda progress: bootstrap(values, model, k, progress=progress),
    )


def supplementary(result: Result) -> list[str]:
    """Columns of numbers that took no part in the fit."""
    ignored = result.labels.with_role("ignored")
    return [name for name in ignored if name in result.table.number_index][:_MOST_COLUMNS]


def associations(result: Result, components: tuple[int, ...]) -> list[Association]:
    def compute() -> list[Association]:
        scores = np.array([result.score(index) for index in components]).T
        measured = [
            *((c, True, eta_squared(scores, codes_of(result, c))) for c in groups),
            *((c, False, column_correlations(scores, values_of(result, c))) for c in numeric),
        ]
        return [
            Association(c, is_group, found) for c, is_group, found in measured if found is not None
        ]

    groups, numeric = result.labels.groups[:_MOST_COLUMNS], supplementary(result)
    if not groups and not numeric:
        return []
    return result.fitted.short_results.get(("associations", components, result.flips), compute)
