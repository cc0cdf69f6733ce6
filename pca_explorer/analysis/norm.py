"""What is usual: the fitted rows without the few that would decide any test by themselves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_core import Model, constant_columns
from pca_core.folds import refitted
from pca_core.missing import observed_range, take_rows
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.notice import listing


@dataclass(frozen=True, eq=False)
class Norm:
    model: Model
    values: Floats
    filled: Mask | None
    rank: int  # of the estimates
    without: str = ""  # the names of the rows that were set aside

    @cached_property
    def bounds(self) -> Floats:
        """No estimate or prediction goes beyond these."""
        return observed_range(self.values)


def all_rows(result: Result) -> Norm:
    data = result.data
    return result.fitted.short_results.get(
        "all rows", lambda: Norm(result.fitted.model, data.values, data.filled, data.rank)
    )


def norm(result: Result) -> Norm:
    if not len(wild := result.fitted.extremes.points):
        return all_rows(result)
    return result.fitted.long_results.get("norm", lambda: _without(result, wild))


def reference(result: Result) -> Norm:
    """The norm, if it has room beside the k components for a wild row's own direction."""
    usual = norm(result)
    roomy = len(usual.model.eigenvalues) >= min(result.k + 1, result.components)
    return usual if roomy else all_rows(result)


def _without(result: Result, wild: Indices) -> Norm:
    data, model = result.data, result.fitted.model
    others = np.delete(np.arange(result.rows), wild)
    filled = None if data.filled is None else data.filled[others]
    values = take_rows(data.values, others, data.filled, data.rank, model.scaling)
    # A variable that only the wild rows measured would have nothing left to go by.
    if constant_columns(values).all() or (filled is not None and filled.all(axis=0).any()):
        return all_rows(result)
    names = listing(result.row_names(wild[:3]), total=len(wild))
    return Norm(refitted(values, model, result.components), values, filled, data.rank, names)
