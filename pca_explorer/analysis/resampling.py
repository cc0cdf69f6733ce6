"""How many components to keep, and how firm they are."""

from dataclasses import dataclass

import numpy as np

from pca_core import Model, Progress
from pca_core.base import stage
from pca_core.bootstrap import Bootstrap, bootstrap
from pca_core.selection import (
    CrossValidation,
    ParallelAnalysis,
    cross_validation,
    parallel_analysis,
)
from pca_core.variables import correlations
from pca_explorer.analysis.arrays import Mask
from pca_explorer.analysis.prepare import Prepared


@dataclass(frozen=True)
class Stability:
    intervals: Bootstrap
    firm: Mask  # (variables, k): the loadings that are clearly not zero
    real: int  # components that stand out. Those of noise look firm too, once they are matched up


def shuffled(data: Prepared, model: Model, progress: Progress | None = None) -> ParallelAnalysis:
    return parallel_analysis(data.values, model, progress=progress, estimated=data.filled)


def validated(data: Prepared, model: Model, progress: Progress | None = None) -> CrossValidation:
    return cross_validation(data.values, model, progress=progress, estimated=data.filled)


def stability(data: Prepared, model: Model, k: int, progress: Progress | None = None) -> Stability:
    real = shuffled(data, model, stage(progress, 0, 0.3)).k
    rest = stage(progress, 0.3, 1)
    found = bootstrap(data.values, model, k, progress=rest, estimated=data.filled, rank=data.rank)
    # With long tails the interval of a small loading is too narrow, so it must also be large.
    large = np.abs(correlations(model.leading(k))) > 2 / np.sqrt(model.rows)
    return Stability(found, large & ((found.loading_low > 0) | (found.loading_high < 0)), real)
