"""The line drawn around a group of points."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, as_table, check_confidence

OutlineKind = Literal["new-row", "mean", "hull"]

FEWEST_FOR_ELLIPSE = 5
ELLIPSE_POINTS = 120
FLAT = 1e-12


@dataclass(frozen=True)
class Outline:
    """kind: the one that was used. points: (corners, 2), ending where they start.
    inside: how many of the `rows` points it holds."""

    kind: OutlineKind
    points: Floats
    rows: int
    inside: int


def outline(points: ArrayLike, kind: OutlineKind, confidence: float = 0.95) -> Outline | None:
    """Around (rows, 2) points: where a new row falls, where the true mean lies, or the hull.

    Too few points, or points on a line, get the hull. None when they all coincide.
    """
    check_confidence(confidence)
    table = as_table(points)
    if table.shape[1] != 2 or not np.isfinite(table).all():
        raise DataError("An outline needs two finite coordinates for each point.")
    xy = np.ascontiguousarray(table.T, dtype=np.float64)
    if len(table) < 2 or not np.ptp(xy, axis=1).any():
        return None
    if kind != "hull" and len(table) >= FEWEST_FOR_ELLIPSE:
        path = _ellipse(xy, kind, confidence)
        if path is not None:
            return Outline(kind, path, len(table), _enclosed(path, xy.T))
    return Outline("hull", _hull(xy), len(table), len(table))


def _enclosed(ellipse: Floats, points: Floats) -> int:
    """How many of the (rows, 2) points an ellipse holds."""
    rim = ellipse[:-1]
    offsets = (points - rim.mean(axis=0)) / rim.std(axis=0)
    # Evenly spaced points on a circle have half the square of its radius as their variance.
    radii = np.einsum("ij,ij->i", offsets @ np.linalg.inv(np.corrcoef(rim.T)), offsets)
    return int(np.count_nonzero(radii <= 2))


def _ellipse(xy: Floats, kind: OutlineKind, confidence: float) -> Floats | None:
    m = xy.shape[1]
    (xx, mixed), (_, yy) = covariance = np.cov(xy - xy[:, :1])
    if xx * yy - mixed**2 <= FLAT * xx * yy:
        return None
    # With two degrees of freedom on top, the F quantile has a closed form.
    f = (m - 2) / 2 * np.expm1(-2 * np.log1p(-confidence) / (m - 2))
    radius = np.sqrt(2 * (m - 1) / (m * (m - 2)) * f * (m + 1 if kind == "new-row" else 1))
    angles = np.arange(ELLIPSE_POINTS + 1) % ELLIPSE_POINTS * (2 * np.pi / ELLIPSE_POINTS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    path: Floats = xy.mean(axis=1) + radius * circle @ np.linalg.cholesky(covariance).T
    return path


def _hull(xy: Floats) -> Floats:
    """Quickhull, anticlockwise. Points on a line give the segment between its ends."""
    x, y = xy
    left, right = xy[:, x == x.min()], xy[:, x == x.max()]
    first, last = left[:, left[1].argmin()], right[:, right[1].argmax()]
    corners, edges = [first], [(last, first, xy), (first, last, xy)]
    while edges:
        start, end, candidates = edges.pop()
        x, y = candidates
        beyond = (x - start[0]) * (end[1] - start[1]) - (y - start[1]) * (end[0] - start[0])
        outside = candidates.compress(beyond > 0, axis=1)
        if outside.size:
            farthest = candidates[:, beyond.argmax()]
            edges += [(farthest, end, outside), (start, farthest, outside)]
        else:
            corners.append(end)
    return np.array(corners)
