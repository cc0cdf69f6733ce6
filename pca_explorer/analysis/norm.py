"""What is usual: the fitted rows without the few that would decide any test by themselves."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from pca_core import Model, Progress, constant_columns
from pca_core.folds import refitted
from pca_core.missing import observed_range, take_rows
from pca_core.permutation import Ties
from pca_explorer.analysis.cache import Job, cached, job
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.notice import listing
from pca_explorer.stoppable import is_quick, stoppable

_REFILLING_FITS = 10  # the gaps are estimated again first


@dataclass(frozen=True, eq=False)
class Norm:
    model: Model
    values: Floats
    filled: Mask | None
    rank: int  # of the estimates
    ties: Ties | None
    without: str = ""  # the names of the rows that were set aside

    @cached_property
    def bounds(self) -> Floats:
        """No estimate or prediction goes beyond these."""
        return observed_range(self.values)


@cached()
def all_rows(result: Result) -> Norm:
    data = result.data
    return Norm(result.fitted.model, data.values, data.filled, data.rank, data.ties)


def norm_job(result: Result) -> Job[Norm]:
    """A second fit, if there are rows to set aside."""
    everything, wild = all_rows(result), result.fitted.extremes.points
    labels, rows = result.fitted.labels, result.data.rows
    shape, fits = everything.values.shape, _REFILLING_FITS if everything.rank else 1

    def work(progress: Progress | None) -> Norm:
        if not len(wild):
            return everything
        names = listing(labels.of(rows[wild[:3]]), total=len(wild))
        refit = stoppable(partial(_without, everything, wild, names), shape, fits)
        return refit(progress) or everything

    quick = not len(wild) or is_quick(shape, fits)
    return job("Set the extreme rows aside", result, work, quick=quick, essential=True)


def norm_jobs(result: Result) -> list[Job[Norm]]:
    """What takes time before `norm` or `reference` can answer."""
    return [norm_job(result)] if len(result.fitted.extremes.points) else []


def norm(result: Result) -> Norm:
    return norm_job(result).run()


def reference(result: Result) -> Norm:
    """What rows are held against."""
    return with_room(norm(result), all_rows(result), result.k)


def with_room(usual: Norm, everything: Norm, k: int) -> Norm:
    """The norm, if it has room beside the k components for a wild row's own direction."""
    needed = min(k + 1, len(everything.model.eigenvalues))
    return usual if len(usual.model.eigenvalues) >= needed else everything


def _without(data: Norm, wild: Indices, names: str, _: Progress | None) -> Norm | None:
    model = data.model
    others = np.delete(np.arange(len(data.values)), wild)
    filled = None if data.filled is None else data.filled[others]
    values = take_rows(data.values, others, data.filled, data.rank, model.scaling)
    # A variable that only the wild rows measured would have nothing left to go by.
    if constant_columns(values).all() or (filled is not None and filled.all(axis=0).any()):
        return None
    model, ties = refitted(values, model, len(model.eigenvalues)), data.ties
    return Norm(model, values, filled, data.rank, ties and ties.of_rows(others), names)
