"""How the variables relate to the components and to each other."""

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.moments import covariance
from pca_core.base import Floats, as_table, divide, safe_units
from pca_core.columns import constant_columns, present_moments
from pca_core.model import Model

DOMINANT_SHARE = 0.5
DOMINANT_RATIO = 25.0


def correlations(model: Model) -> Floats:
    """(variables, components): each variable's correlation with the scores; 0 for a constant."""
    return np.clip(divide(model.loadings, np.sqrt(model.variances)[:, None]), -1, 1)


def contributions(model: Model) -> Floats:
    """(variables, components), in percent: each column sums to 100."""
    return 100 * model.weights**2


def cos2(model: Model) -> Floats:
    """(variables, components): the fraction of a variable's variance that a component holds."""
    return correlations(model) ** 2


def arrows(model: Model, length: float = 2.0) -> Floats:
    """(variables, components): `length` standard deviations along each, in original units."""
    return length * model.loadings * model.scale[:, None]


def dominant_variable(model: Model) -> int | None:
    """The variable with most of the total variance and five times the others' typical spread."""
    largest = int(np.argmax(model.variances))
    others = np.delete(model.variances, largest)
    others = others[others > 0]
    if others.size == 0:
        return None
    bar = max(DOMINANT_SHARE * model.total_variance, DOMINANT_RATIO * float(np.median(others)))
    return largest if model.variances[largest] > bar else None


def covariance_matrix(X: ArrayLike) -> Floats:
    """(variables, variables). A constant has 0 throughout."""
    table = as_table(X)
    return covariance(table, ~constant_columns(table))[1]


def correlation_matrix(X: ArrayLike) -> Floats:
    """(variables, variables). A constant has 0 with every other variable."""
    matrix = covariance_matrix(X)
    deviations = np.sqrt(matrix.diagonal())
    matrix = np.clip(divide(matrix, np.outer(deviations, deviations)), -1, 1)
    np.fill_diagonal(matrix, 1)
    return matrix


def variances(X: ArrayLike) -> Floats:
    """(variables,), over the cells that are not NaN; 0 for a constant."""
    table = as_table(X)
    _, counts, (sums, squares) = present_moments(table, 2)
    squares -= sums * divide(sums, counts)
    return np.where(constant_columns(table), 0.0, divide(squares, counts - 1))


def skewness(X: ArrayLike) -> Floats:
    """(variables,): the third standardized moment of the cells that are not NaN; 0 if constant."""
    table = as_table(X)
    table = table / safe_units(table)  # cubes overflow long before the values do
    _, counts, sums = present_moments(table, 3)
    mean, squares, cubes = divide(sums, counts)
    variance = np.where(constant_columns(table), 0, np.maximum(squares - mean**2, 0))
    return divide(cubes - 3 * mean * squares + 2 * mean**3, variance**1.5)
