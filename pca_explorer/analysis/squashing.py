"""A few far rows that squeeze the others into a corner of the plot, and what would cure that."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from pca_core import DataError, fit
from pca_core.extremes import squashing_rows
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, spread_out
from pca_explorer.prepare.logarithm import on_trial
from pca_explorer.stoppable import is_quick

_TRIED_ROWS = 3000
_SMUDGE = 1 / 6  # of the area that all rows span


@cached("flips")
def far_points(result: Result, axes: Sequence[int]) -> Indices:
    """The furthest first."""
    return squashing_rows([result.score(index) for index in axes])


@cached("flips")
def is_smudge(result: Result, axes: Sequence[int]) -> bool:
    """Whether the far rows leave the others so little room that the plot cannot be read."""
    if not len(far := far_points(result, axes)):
        return False
    spans = [(np.ptp(np.delete(each, far)), np.ptp(each)) for each in map(result.score, axes)]
    rest, whole = np.prod(spans, axis=0)
    return bool(rest < _SMUDGE * whole)


@cached("flips")
def logarithms_cure(result: Result, axes: Sequence[int], log: str) -> bool:
    values, numbers = result.data.values[_sample(result, axes)], result.data.numbers
    return numbers == values.shape[1] and _spread_well(result, on_trial(values, log), axes)


@cached("flips")
def leaving_out_cures(result: Result, axes: Sequence[int]) -> bool:
    """Not where the next few would only take their place."""
    others = np.setdiff1d(_sample(result, axes), far_points(result, axes))
    return _spread_well(result, result.data.values[others], axes)


def _sample(result: Result, axes: Sequence[int]) -> Indices:
    most = min(_TRIED_ROWS, max(200, 2_000_000 // len(result.variables)))
    return np.union1d(spread_out(result.rows, most), far_points(result, axes)[:5])


def _spread_well(result: Result, values: Floats, axes: Sequence[int]) -> bool:
    """By a trial fit. A cure that would take long to try is not promised."""
    values = values[:, np.ptp(values, axis=0) > 0]
    if is_quick(values.shape):
        with suppress(DataError):
            scores = fit(values, result.data.fit_scaling, max(axes) + 1).project(values).T
            return len(scores) > max(axes) and not len(squashing_rows(scores[[*axes]]))
    return False
