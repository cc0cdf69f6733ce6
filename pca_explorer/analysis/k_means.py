"""scikit-learn's k-means, seeded, and the search for natural clusters that is built on it."""

from functools import cache
from typing import Any

import numpy as np

from pca_core import without_blas_threads
from pca_core.clusters import Cut, means, nearest, rounding
from pca_core.valleys import LIKELY, joined, separation
from pca_explorer.arrays import Floats, Indices

_STARTS, _PIECES = 10, 30
_MOST_ADDED, _SURE = 8, 0.005


def k_means(points: Floats, count: int) -> Cut:
    """The best of several k-means++ starts. With fewer centres, if fewer rows differ."""
    return Cut(_centres(points, count, n_init=_STARTS))


def settled(cut: Cut, points: Floats) -> Cut:
    """k-means from these centres."""
    return Cut(_centres(cut.mapped(points), len(cut), init=cut.centres), cut.rounding)


def natural_cut(points: Floats) -> Cut:
    """Cut the rows into many pieces, and join them until valleys part all that are left."""
    count = int(np.clip(len(points) // 2, 1, _PIECES))
    pieces = nearest(points, _centres(points, count, rounds=5))
    best = Cut(means(points, np.zeros_like(pieces)))
    for enough in (0, LIKELY):
        parts = joined(points, pieces, enough)
        # Plain k-means would drift until it cuts across two long clusters that lie side by side.
        for shape in (None, rounding(points, parts)):
            if len(best) < len(np.unique(parts)):
                best = max(best, _parted(points, parts, shape, enough) or best, key=len)
        if len(best) > 1:
            break
    # Pieces that straddle a narrow valley join its two sides, where a cut of the whole would not.
    while 1 < len(best) < _MOST_ADDED:
        more = k_means(points, len(best) + 1)
        if len(more) == len(best) or not separation(points, more.parts(points), _SURE):
            break
        best = more
    return best


def _parted(points: Floats, parts: Indices, shape: Floats | None, enough: float) -> Cut | None:
    """k-means from these parts, and again from fewer while some lose their valley."""
    mapped = points if shape is None else points @ shape
    while True:
        cut = settled(Cut(means(mapped, parts), shape), points)
        parts = joined(points, cut.parts(points), enough)
        if len(np.unique(parts)) == len(cut):
            return cut if separation(points, parts) else None


def _centres(points: Floats, count: int, rounds: int = 100, **options: Any) -> Floats:
    from sklearn.cluster import KMeans  # slow to import

    # Equal rows have scores that differ by rounding, which is no ground for parting them.
    grid = np.round(points / (1e-9 * np.abs(points).max() or 1))
    if (distinct := len({row.tobytes() for row in grid + 0.0})) < count:
        count, options = distinct, {}
    # With threads it is slower on so few rows, and sums in an order that changes between runs.
    with without_blas_threads(), _openmp().limit(limits=1):
        found = KMeans(count, tol=0, max_iter=rounds, random_state=0, **options).fit(points)
    return means(points, found.labels_)


@cache
def _openmp() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")
