"""The line drawn around a group of points."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import spaced_sample
from pca_core.base import DataError, Floats, divide
from pca_core.checks import as_table, check_choice, check_confidence, check_finite

__all__ = ["Outline", "OutlineKind", "outline"]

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
    """The ellipse where a new row falls or the true mean lies, or the convex hull.

    Too few points, or points on a line, get the hull.

    Parameters
    ----------
    points : (rows, 2) array_like
    kind : {"new-row", "mean", "hull"}
    confidence : float

    Returns
    -------
    Outline or None
        None when the points all coincide.

    References
    ----------
    Johnson and Wichern (2007). Applied Multivariate Statistical Analysis, 6th edition.

    Examples
    --------
    >>> outline([[0, 0], [1, 1], [0, 4], [4, 0]], "hull").points.tolist()
    [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0], [0.0, 0.0]]
    """
    check_confidence(confidence)
    check_choice(kind, "The kind of outline", get_args(OutlineKind))
    table = as_table(points, "The points")
    if table.shape[1] != 2:
        raise DataError(f"An outline needs two coordinates for each point, not {table.shape[1]}.")
    check_finite(table, column="Coordinate")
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
    """Anticlockwise from the left. Points on a line give the segment between its ends."""
    from scipy.spatial import ConvexHull, QhullError

    # Qhull has one tolerance for both axes, so they are given one range.
    unit = divide(xy - xy[:, :1], np.ptp(xy, axis=1, keepdims=True))
    outer = np.arange(xy.shape[1])
    # No corner lies inside the hull of a sample, which spares Qhull most of a large cloud.
    with suppress(QhullError):
        edges = ConvexHull(spaced_sample(unit.T)).equations
        sides = (edge[:2] @ unit > -edge[2] - FLAT for edge in edges)
        outer = np.flatnonzero(reduce(np.logical_or, sides))
    try:
        corners = xy.T[outer[ConvexHull(unit.T[outer]).vertices]]
    except QhullError:
        along = xy[0] if unit[0].any() else xy[1]
        corners = xy.T[[along.argmin(), along.argmax()]]
    corners = np.roll(corners, -np.lexsort(corners.T[::-1])[0], axis=0)
    return np.vstack([corners, corners[:1]])
