"""Rows cut into parts, by their nearest centre or by Ward's linkage. Parts are numbered from 0."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices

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


def ward(points: Floats, count: int) -> Indices:
    """Each row's part. It holds every distance, so give it a few thousand rows at most."""
    from scipy.cluster.hierarchy import fcluster, linkage

    return np.asarray(fcluster(linkage(points, "ward"), count, "maxclust") - 1, np.intp)
