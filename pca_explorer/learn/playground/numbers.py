"""Points on a board, and what PCA makes of them."""

from dataclasses import dataclass

import numpy as np

from pca_core import DataError, Model, Scaling, fit
from pca_core.base import Floats
from pca_explorer.learn.steps.numbers import variance_along

BOARD = np.array([20.0, 16.0])
MOST_POINTS = 60
ANGLES = range(180)
UNITS = {"metres": 0.01, "inches": 1 / 2.54, "centimetres": 1.0, "millimetres": 10.0}


def _shapes() -> dict[str, Floats]:
    along, across = np.random.default_rng(3).normal(size=(2, 20))
    cloud = np.column_stack([np.linspace(-1, 1, 20) + 0.1 * along, 0.24 * across])
    turn = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    return {
        "Tilted cloud": centred_on_board(cloud @ [[0.83, 0.56], [-0.56, 0.83]]),
        "Four points": np.array([[4.0, 11], [8, 4], [13, 5], [7, 14]]),
        "Ring": centred_on_board(np.column_stack([np.cos(turn), np.sin(turn)])),
        "One outlier": np.vstack([(cloud * 2.5 + [6, 3]).round(1), [15, 14]]),
    }


def centred_on_board(points: Floats) -> Floats:
    """Moved and enlarged to fill the board, keeping their shape."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    extent = (np.ptp(points, axis=0) / BOARD).max() or 1.0
    placed: Floats = (points - middle) * 0.7 / extent + BOARD / 2
    return placed.round(1)


SHAPES = _shapes()


def as_text(points: Floats) -> str:
    """In characters that an address need not escape."""
    return "_".join(f"{x:g}-{y:g}" for x, y in np.abs(points).round(1))


def from_text(text: str) -> Floats | None:
    """None unless the text holds points that fit on the board."""
    try:
        pairs = [pair.split("-") for pair in text.split("_")] if text else []
        points = np.array(pairs, float).reshape(len(pairs), 2)
    except ValueError:
        return None
    return points if len(points) <= MOST_POINTS and (points <= BOARD).all() else None


def fitted(points: Floats, scaling: Scaling = "none") -> Model | None:
    """None until there are two points that differ."""
    try:
        return fit(points, scaling)
    except DataError:
        return None


def both_eigenvalues(model: Model) -> Floats:
    """Points on a straight line have no second component: nothing varies across it."""
    return np.append(model.eigenvalues, 0.0)[:2]


@dataclass(frozen=True, eq=False)
class Sweep:
    """A line through the mean at each of ANGLES. The nearest to PC1 is moved exactly onto it."""

    degrees: Floats
    along: Floats  # the variance along the line
    across: Floats  # the variance of the residuals
    best: int


def sweep(model: Model) -> Sweep:
    x, y = model.weights[:, 0]
    exact = (np.degrees(np.arctan2(y, x)) + 0.5) % 180 - 0.5
    degrees, best = np.array(ANGLES, float), round(exact) % 180
    degrees[best] = exact
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    along = variance_along(model, np.column_stack([cos, sin]))
    return Sweep(degrees, along, variance_along(model, np.column_stack([-sin, cos])), best)


def in_unit(points: Floats, unit: str) -> Floats:
    """The board is in centimetres; this gives x in another unit."""
    return points * [UNITS[unit], 1.0]
