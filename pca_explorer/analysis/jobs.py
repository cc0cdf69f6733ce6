"""The jobs that fit the data many times over."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pca_core import Progress
from pca_core.base import stage
from pca_core.outliers import Distances
from pca_core.selection import CrossValidation, ParallelAnalysis
from pca_explorer.analysis import resampling
from pca_explorer.analysis.cache import Job, job
from pca_explorer.analysis.categories import rescaling
from pca_explorer.analysis.norm import Norm, all_rows, norm_job, with_room
from pca_explorer.analysis.result import Result
from pca_explorer.process import Found, Work
from pca_explorer.stoppable import is_quick, stoppable

_NORM = 0.05  # of the progress bar


def parallel_job(result: Result) -> Job[ParallelAnalysis]:
    work = _after(norm_job(result), resampling.shuffled)
    return job("Compare with shuffled data", result, work, quick=_is_quick(result, 100))


def validation_job(result: Result) -> Job[CrossValidation]:
    work = _after(norm_job(result), resampling.validated)
    return job("Cross-validate", result, work, quick=_is_quick(result, 30))


def bootstrap_job(result: Result) -> Job[resampling.Stability]:
    result = result.unrotated
    shown = replace(all_rows(result), model=result.model)
    work = _after(norm_job(result), resampling.stability, shown, result.depth, rescaling(result))
    fits = 10_000 if result.data.rank else 400  # each draw estimates the gaps again
    return job("Resample the rows", result, work, "depth", "flips", quick=_is_quick(result, fits))


def held_out_job(result: Result) -> Job[Distances]:
    """What the limits for new rows are learned from."""
    # A screening keeps this job, so the work must not hold on to the result.
    usual, everything, k = norm_job(result), all_rows(result), result.k

    def work(progress: Progress | None) -> Distances:
        rows = with_room(usual.run(stage(progress, 0, _NORM)), everything, k)
        learn = stoppable(partial(resampling.held_out, rows, k), rows.values.shape)
        return learn(stage(progress, _NORM, 1))

    quick = usual.quick and _is_quick(result, 10)
    return job("Learn the limits", result, work, "k", quick=quick, essential=True)


def _after(usual: Job[Norm], function: Callable[..., Found], *arguments: object) -> Work[Found]:
    def work(progress: Progress | None) -> Found:
        rows = usual.run(stage(progress, 0, _NORM))
        resample = stoppable(partial(function, rows, *arguments), rows.values.shape)
        return resample(stage(progress, _NORM, 1))

    return work


def _is_quick(result: Result, fits: int) -> bool:
    return is_quick(result.data.values.shape, fits)
