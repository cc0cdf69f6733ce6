"""Work that may take long, so that the caller decides when to start it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

import numpy as np

from pca_core import Progress
from pca_core.bootstrap import Bootstrap
from pca_core.selection import CrossValidation, ParallelAnalysis
from pca_explorer.analysis import resampling
from pca_explorer.analysis.labels import Labels
from pca_explorer.analysis.memo import Memo
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.stoppable import is_quick, stoppable
from pca_explorer.process import Found, Work
from pca_explorer.tables.table import Source, Table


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


def bootstrap_job(result: Result) -> Job[Bootstrap]:
    k = max(result.k, result.component + 1)
    job = _resampling("Resample the rows", result, 300, resampling.intervals, k)
    return replace(job, key=(job.key, k, result.flips))


def _resampling(
    label: str, result: Result, fits: int, function: Callable[..., Found], *arguments: object
) -> Job[Found]:
    shape = result.data.values.shape
    work = stoppable(partial(function, _numbers_of(result), *arguments), shape)
    return Job(label, result.fitted.resampled, label, work, is_quick(shape, fits))


def _numbers_of(result: Result) -> Result:
    """Without the files, the table and the memos, which another process need not be sent."""
    nothing = Labels(Table({}, np.empty((0, 0)), (), {}, range(0)), {})
    fitted = replace(
        result.fitted,
        labels=nothing,
        long_results=Memo(1),
        short_results=Memo(1),
        resampled=Memo(1),
    )
    project = replace(result.project, source=Source("", b""), joined=None, new_rows=None)
    return Result(project, fitted)
