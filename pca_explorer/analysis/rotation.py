"""The kept components, turned by varimax."""

from functools import partial

from pca_core.rotation import MAX_STEPS, Rotation, rotated_scores, varimax
from pca_explorer.analysis.jobs import Job
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats
from pca_explorer.stoppable import is_quick, stoppable

_STEP = 4  # a step is like this many fits of the loadings, and most turns need few steps


def rotation_job(result: Result) -> Job[Rotation]:
    shape = len(result.variables), result.k
    return Job(
        "Rotate the components",
        result.fitted.short_results,
        ("rotation", result.k, result.flips),
        stoppable(partial(varimax, result.model.leading(result.k), result.k), shape, _STEP),
        is_quick(shape, MAX_STEPS),
    )


def rotation(result: Result) -> Rotation:
    return rotation_job(result).run()


def turned_scores(result: Result) -> Floats:
    """(rows, k) scores on the rotated components."""
    return result.fitted.long_results.get(
        ("rotated scores", result.k, result.flips),
        lambda: rotated_scores(result.model, rotation(result), result.scores()),
    )
