"""The numbers between the data and its components, which a fit does not keep."""

import math
from dataclasses import dataclass

import numpy as np

from pca_core import Model
from pca_core.base import Floats
from pca_core.variables import covariance_matrix


def prepared_columns(values: Floats, model: Model, columns: list[int] | slice) -> Floats:
    """Some variables of the centred and scaled table, without making the whole of it."""
    prepared: Floats = values[:, columns] - model.mean[columns]
    prepared /= model.scale[columns]
    return prepared


def covariance(values: Floats, model: Model, most: int) -> Floats:
    """The covariance matrix of the first `most` variables, as they are fitted."""
    prepared = prepared_columns(values, model, slice(most))
    return covariance_matrix(prepared * (model.variances[:most] > 0))


@dataclass(frozen=True, eq=False)
class Quadratic:
    """Two variables on paper: λ² − trace·λ + determinant = 0, and PC1 from its larger root."""

    trace: float
    determinant: float
    discriminant: float
    roots: tuple[float, float]
    direction: Floats | None  # before normalizing; None if the variables are uncorrelated
    length: float
    unit: Floats


def quadratic(matrix: Floats, model: Model) -> Quadratic | None:
    """None when the squares of the covariances are beyond what a float holds."""
    (a, b), (_, d) = matrix.tolist()
    if not 1e-150 < a + d < 1e150:
        return None
    first, second = [*model.eigenvalues.tolist(), 0.0][:2]
    # λ − a, in a form that keeps its digits when λ is nearly a.
    gap = b * b / (first - d) if a > d and first > d else first - a
    direction = np.array([b, gap]) if abs(b) > 1e-12 * math.sqrt(a * d) else None
    length = math.hypot(b, gap)
    unit = model.weights[:, 0] if direction is None else direction / length
    return Quadratic(
        a + d, first * second, (first - second) ** 2, (first, second), direction, length, unit
    )


@dataclass(frozen=True, eq=False)
class Slip:
    """What comes of taking the first row of the eigenvector matrix for PC1."""

    second: Floats  # PC2, with the sign that makes the row differ from the column
    row: Floats
    scores: Floats
    variance: float


def slip(values: Floats, model: Model) -> Slip | None:
    """For two variables and the rows given. None when the slip would go unpunished."""
    x, y = model.weights[:, 0]
    row = np.array([x, -y])
    variance = float(variance_along(model, row))
    if variance > 0.999 * model.eigenvalues[0]:
        return None
    return Slip(np.array([-y, x]), row, model.prepare(values) @ row, variance)


def variance_along(model: Model, directions: Floats) -> Floats:
    """The variance of the fitted rows along each unit direction, (..., variables)."""
    variance: Floats = ((directions @ model.loadings) ** 2).sum(axis=-1)
    return variance
