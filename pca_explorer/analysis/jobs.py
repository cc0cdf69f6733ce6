"""Work that may take long."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from pca_core import Model, Progress
from pca_core.bootstrap import Bootstrap
from pca_core.selection import MOST_VALIDATED, CrossValidation, ParallelAnalysis
from pca_explorer.analysis import resampling
from pca_explorer.analysis.memo import Memo
from pca_explorer.analysis.result import Result

Found = TypeVar("Found")

_QUICK_SECONDS = 1.0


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


def parallel_job(result: Result) -> Job[ParallelAnalysis]:
    return Job(
        "Compare with shuffled data",
        resampling_seconds(result.rows, len(result.variables), 100),
        result.fitted.resampled,
        "parallel",
        partial(resampling.shuffled, result),
    )


def validation_job(result: Result) -> Job[CrossValidation]:
    return Job(
        "Cross-validate",
        validation_seconds(result.fitted.model),
        result.fitted.resampled,
        "validation",
        partial(resampling.validated, result),
    )


def bootstrap_job(result: Result) -> Job[Bootstrap]:
    k = max(result.k, result.component + 1)
    return Job(
        "Resample the rows",
        resampling_seconds(result.rows, len(result.variables), 200),
        result.fitted.resampled,
        ("bootstrap", k, result.flips),
        partial(resampling.intervals, result, k),
    )


def resampling_seconds(rows: int, variables: int, repeats: int) -> float:
    """Roughly how long `repeats` fits take on two cores: overhead, memory, product, eigenvalues."""
    cells, side = rows * variables, min(rows, variables)
    return repeats * (2e-4 + 4e-9 * cells + 2e-11 * cells * side + 1e-10 * side**3)


def validation_seconds(model: Model) -> float:
    """Roughly how long `cross_validation` takes: ten fits, and one pass for each k."""
    rows, variables = model.rows, len(model.mean)
    passes = min(MOST_VALIDATED, len(model.eigenvalues))
    return resampling_seconds(rows, variables, 10) + 4e-9 * rows * variables * passes
