"""How many components to keep, and how firm they are."""

from pca_core import Progress
from pca_core.bootstrap import Bootstrap, bootstrap
from pca_core.selection import (
    CrossValidation,
    ParallelAnalysis,
    cross_validation,
    parallel_analysis,
)
from pca_explorer.analysis.result import Result


def shuffled(result: Result, progress: Progress | None = None) -> ParallelAnalysis:
    return parallel_analysis(result.data.values, result.fitted.model, progress=progress)


def validated(result: Result, progress: Progress | None = None) -> CrossValidation:
    return cross_validation(result.data.values, result.fitted.model, progress=progress)


def intervals(result: Result, k: int, progress: Progress | None = None) -> Bootstrap:
    return bootstrap(result.data.values, result.model, k, progress=progress)
