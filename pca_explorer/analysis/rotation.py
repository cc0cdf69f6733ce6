"""The kept components, turned by varimax."""

from pca_core.rotation import Rotation, rotated_scores, varimax
from pca_explorer.analysis.arrays import Floats
from pca_explorer.analysis.result import Result


def rotation(result: Result) -> Rotation:
    return result.fitted.short_results.get(
        ("rotation", result.k, result.flips), lambda: varimax(result.model, result.k)
    )


def turned_scores(result: Result) -> Floats:
    """(rows, k) scores on the rotated components."""
    return result.fitted.long_results.get(
        ("rotated scores", result.k, result.flips),
        lambda: rotated_scores(result.model, rotation(result), result.scores()),
    )
