"""Work that may take long, so that the caller decides when to start it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

from pca_core import Progress
from pca_core.outliers import Distances
from pca_core.selection import CrossValidation, ParallelAnalysis
from pca_explorer.analysis import resampling
from pca_explorer.analysis.norm import all_rows, norm, reference
from pca_explorer.analysis.result import Result
from pca_explorer.memo import Memo
from pca_explorer.process import Found, Work
from pca_explorer.stoppable import is_quick, stoppable


@dataclass(frozen=True)
class Job(Generic[Found]):
    """Its outcome is kept in `memo`. Unless it is `quick`, it waits for a request."""

    label: str
    memo: Memo
    key: Hashable
    work: Work[Found]
    quick: bool

    @property
    def done(self) -> bool:
        return self.key in self.memo

    def run(self, progress: Progress | None = None) -> Found:
        return self.memo.get(self.key, lambda: self.work(progress))

    def if_ready(self) -> Found | None:
        return self.run() if self.done or self.quick else None


def parallel_job(result: Result) -> Job[ParallelAnalysis]:
    return _resampling("Compare with shuffled data", result, 100, resampling.shuffled)


def validation_job(result: Result) -> Job[CrossValidation]:
    return _resampling("Cross-validate", result, 30, resampling.validated)


def bootstrap_job(result: Result) -> Job[resampling.Stability]:
    k, shown = max(result.k, result.component + 1), replace(all_rows(result), model=result.model)
    fits = 1500 if result.data.rank else 400  # each draw estimates the gaps again
    job = _resampling("Resample the rows", result, fits, resampling.stability, shown, k)
    return replace(job, key=(job.key, k, result.flips))


def held_out_job(result: Result) -> Job[Distances]:
    """What the limits for new rows are learned from. It is never worth asking before it."""
    usual, k = reference(result), result.k
    work = stoppable(partial(resampling.held_out, usual, k), usual.values.shape)
    return Job("Learn the limits", result.fitted.long_results, ("held out", k), work, True)


def _resampling(
    label: str, result: Result, fits: int, function: Callable[..., Found], *arguments: object
) -> Job[Found]:
    shape = result.data.values.shape

    def work(progress: Progress | None) -> Found:
        return stoppable(partial(function, norm(result), *arguments), shape)(progress)

    return Job(label, result.fitted.resampled, label, work, is_quick(shape, fits))
