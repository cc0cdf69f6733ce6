"""What is worked out from a fit is kept with it, so it dies with it and visitors share nothing.

`depends` names the attributes of the Result that matter besides the fit: "k", "view.confidence".
"flips" stands for all that turns the components, and so for their rotation too.
Outcomes may hold the names of columns, so a cached function starts afresh when those change.
An argument that is large stands in the key by its `cache_key`.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from operator import attrgetter
from typing import Any, Concatenate, Generic, ParamSpec

import numpy as np

from pca_core import DataError, Progress
from pca_core.base import stage
from pca_explorer.analysis.result import Result
from pca_explorer.memo import Memo
from pca_explorer.process import Found, Work

Rest = ParamSpec("Rest")
OfResult = Callable[Concatenate[Result, Rest], Found]


def cached(
    *depends: str, long: bool = False
) -> Callable[[OfResult[Rest, Found]], OfResult[Rest, Found]]:
    """For a function of a Result and more. Fewer `long` outcomes are kept: a value a row."""

    def decorate(function: OfResult[Rest, Found]) -> OfResult[Rest, Found]:
        @wraps(function)
        def remembered(result: Result, /, *more: Rest.args, **named: Rest.kwargs) -> Found:
            memo = result.fitted.long_results if long else result.fitted.short_results
            key = function, result.table, state(result, depends), _frozen([more, named])
            return memo.get(key, lambda: function(result, *more, **named))

        return remembered

    return decorate


def state(result: Result, depends: Iterable[str]) -> Hashable:
    return _frozen([attrgetter("orientation" if n == "flips" else n)(result) for n in depends])


def _frozen(value: object) -> Hashable:
    if isinstance(value, np.ndarray):
        return value.shape, hash(value.tobytes())  # a key should not hold a million rows
    if isinstance(value, Mapping):
        return _frozen([*value.items()])
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return getattr(value, "cache_key", value)


@dataclass(frozen=True)
class Job(Generic[Found]):
    """Work that may take long, so that the caller decides when to start it, and shows progress."""

    label: str
    memo: Memo  # keeps the outcome
    key: Hashable
    work: Work[Found]
    quick: bool
    essential: bool = False  # there is no answer without it, so it is never worth asking first

    @property
    def done(self) -> bool:
        return self.key in self.memo

    @property
    def ready(self) -> bool:
        """Whether it may be run without the user's request."""
        return self.done or self.quick or self.essential

    def run(self, progress: Progress | None = None) -> Found:
        return self.memo.get(self.key, lambda: self.work(progress))

    def if_ready(self) -> Found | None:
        return self.run() if self.ready else None


def job(
    label: str,
    result: Result,
    work: Work[Found],
    *depends: str,
    quick: bool,
    essential: bool = False,
) -> Job[Found]:
    """As `cached`, for slow work. Its label tells it from other jobs."""
    key = label, state(result, depends)
    memo = result.fitted.by_k if "k" in depends else result.fitted.resampled
    return Job(label, memo, key, work, quick, essential)


def run_all(jobs: Sequence[Job[Any]], progress: Progress | None) -> None:
    """A job that these data do not allow is passed over, and raises for whoever needs it."""
    for done, each in enumerate(jobs):
        with suppress(DataError):
            each.run(stage(progress, done / len(jobs), (done + 1) / len(jobs)))
