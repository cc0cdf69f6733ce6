"""Cutting rows into parts, by k-means or Ward's linkage. Parts are numbered from 0."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices, Progress, divide, steps

STARTS = 10
_MOST_ROUNDS = 100
_BLOCK = 50_000


@dataclass(frozen=True, eq=False)
class Cut:
    """Each row goes to the nearest centre: after a linear map, if one makes long parts round."""

    centres: Floats
    rounding: Floats | None = None

    def __len__(self) -> int:
        return len(self.centres)

    def mapped(self, points: Floats) -> Floats:
        return points if self.rounding is None else points @ self.rounding

    def parts(self, points: Floats) -> Indices:
        return nearest(self.mapped(points), self.centres)

    def settled(self, points: Floats) -> "Cut":
        return Cut(settle(self.mapped(points), self.centres), self.rounding)


def rounding(points: Floats, parts: Indices) -> Floats | None:
    """The map to Mahalanobis distances. None if too few rows show the parts' shape."""
    rows, dimensions = points.shape
    if rows < 15 * dimensions or not 1 < dimensions <= 30:
        return None
    within = points - means(points, parts)[np.unique(parts, return_inverse=True)[1]]
    spreads, axes = np.linalg.eigh(within.T @ within / rows)
    return axes / np.sqrt(spreads + 0.01 * spreads.mean()) if spreads.any() else None


def nearest(points: Floats, centres: Floats) -> Indices:
    """Each row's nearest centre."""
    half = (centres**2).sum(axis=1) / 2
    blocks = (points[start : start + _BLOCK] for start in range(0, len(points), _BLOCK))
    return np.concatenate([(block @ centres.T - half).argmax(axis=1) for block in blocks])


def means(points: Floats, parts: Indices) -> Floats:
    """(parts, dimensions), of the parts that have rows."""
    sizes = np.bincount(parts)
    sums = np.column_stack([np.bincount(parts, column) for column in points.T])
    return np.asarray(sums[sizes > 0] / sizes[sizes > 0, None])


def settle(points: Floats, centres: Floats, rounds: int = _MOST_ROUNDS) -> Floats:
    """Lloyd's algorithm: move each centre to the mean of its rows, until none moves."""
    for _ in range(rounds):
        centres, before = means(points, nearest(points, centres)), centres
        if np.array_equal(centres, before):
            break
    return centres


def seeds(points: Floats, count: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007). Fewer, if fewer rows differ."""
    chosen = [points[random.integers(len(points))]]
    gaps = ((points - chosen[0]) ** 2).sum(axis=1)
    noise = 1e-20 * gaps.max()
    while len(chosen) < count and gaps.max() > noise:
        tried = points[random.choice(len(points), 3, p=gaps / gaps.sum())]
        left = [np.minimum(gaps, ((points - each) ** 2).sum(axis=1)) for each in tried]
        best = np.sum(left, axis=1).argmin()
        chosen, gaps = [*chosen, tried[best]], left[best]
    return np.array(chosen)


def k_means(points: Floats, count: int, progress: Progress | None = None) -> Floats:
    """The centres that leave the least sum of squares, of several seeded starts."""
    random = np.random.default_rng(0)
    found = [settle(points, seeds(points, count, random)) for _ in steps(STARTS, progress)]
    return min(found, key=lambda each: float(((points - each[nearest(points, each)]) ** 2).sum()))


def ward(points: Floats, count: int) -> Indices:
    """Each row's part. It holds every distance, so give it a few thousand rows at most."""
    from scipy.cluster.hierarchy import fcluster, linkage

    return np.asarray(fcluster(linkage(points, "ward"), count, "maxclust") - 1, np.intp)


def silhouette(points: Floats, parts: Indices) -> float:
    """Rousseeuw's (1987) mean width. It holds every distance too."""
    from scipy.spatial.distance import cdist

    member = parts[:, None] == np.unique(parts)
    if member.shape[1] < 2:
        return 0.0
    sums, sizes = cdist(points, points) @ member, member.sum(axis=0)
    others = member @ sizes - 1
    own, next_best = (
        divide(sums[member], others),
        np.where(member, np.inf, sums / sizes).min(axis=1),
    )
    return float(np.mean(divide(next_best - own, np.maximum(own, next_best)) * (others > 0)))
