"""How many components to keep, and how firm they are."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_core import Progress
from pca_core.base import Floats, Reals, stage
from pca_core.bootstrap import Bootstrap, bootstrap
from pca_core.outliers import Distances, held_out_distances
from pca_core.selection import (
    CrossValidation,
    ParallelAnalysis,
    cross_validation,
    parallel_analysis,
)
from pca_core.variables import correlations
from pca_explorer.analysis.norm import Norm
from pca_explorer.arrays import Mask


@dataclass(frozen=True)
class Stability:
    intervals: Bootstrap
    firm: Mask  # (variables, k): the loadings that are clearly not zero
    real: int  # components that stand out. Those of noise look firm too, once they are matched up


def shuffled(usual: Norm, progress: Progress | None = None) -> ParallelAnalysis:
    return parallel_analysis(
        usual.values, usual.model, progress=progress, estimated=usual.filled, ties=usual.ties
    )


def validated(usual: Norm, progress: Progress | None = None) -> CrossValidation:
    return cross_validation(usual.values, usual.model, 0, progress, usual.filled, usual.ties)


def held_out(usual: Norm, k: int, progress: Progress | None = None) -> Distances:
    return held_out_distances(
        usual.values, usual.model, k, 0, progress, usual.filled, usual.rank, usual.ties
    )


def stability(
    usual: Norm,
    data: Norm,
    k: int,
    rescale: Callable[[Reals], Floats] | None,
    progress: Progress | None = None,
) -> Stability:
    """Of the first k components of `data`, which has every row."""
    real, rest, model = (
        shuffled(usual, stage(progress, 0, 0.3)).k,
        stage(progress, 0.3, 1),
        data.model,
    )
    found = bootstrap(
        data.values, model, k, progress=rest, estimated=data.filled, rank=data.rank, rescale=rescale
    )
    # With long tails the interval of a small loading is too narrow, so it must also be large.
    large = np.abs(correlations(model.leading(k))) > 2 / np.sqrt(model.rows)
    return Stability(found, large & ((found.loading_low > 0) | (found.loading_high < 0)), real)
