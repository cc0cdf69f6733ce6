"""How the variables relate to the components and to each other."""

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.moments import RangeError, covariance
from pca_core.base import Floats, divide, safe_units
from pca_core.checks import as_table, check_finite, check_number
from pca_core.columns import find_constants, present_moments
from pca_core.model import Model, check_model

__all__ = [
    "arrows",
    "contributions",
    "correlation_matrix",
    "correlations",
    "cos2",
    "covariance_matrix",
    "dominant_variable",
    "skewness",
    "variances",
]

DOMINANT_SHARE = 0.5
DOMINANT_RATIO = 25.0


def correlations(model: Model) -> Floats:
    """Each variable's correlation with the scores; 0 for a constant.

    Parameters
    ----------
    model : Model

    Returns
    -------
    (variables, components) ndarray

    References
    ----------
    Abdi and Williams (2010). WIREs Computational Statistics 2, 433–459.

    Examples
    --------
    >>> from pca_core import fit
    >>> correlations(fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none"))[:, 0].round(3)
    array([-0.821,  0.954])
    """
    check_model(model)
    return np.clip(divide(model.structure, np.sqrt(model.variances)[:, None]), -1, 1)


def contributions(model: Model) -> Floats:
    """Each variable's part in each component, in percent.

    Parameters
    ----------
    model : Model

    Returns
    -------
    (variables, components) ndarray

    References
    ----------
    Abdi and Williams (2010). WIREs Computational Statistics 2, 433–459.

    Examples
    --------
    >>> from pca_core import fit
    >>> contributions(fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none"))[:, 0].round(2)
    array([31.07, 68.93])
    """
    check_model(model)
    squares = model.loadings**2
    return 100 * divide(squares, squares.sum(axis=0))


def cos2(model: Model) -> Floats:
    """The fraction of each variable's variance that each component holds.

    Parameters
    ----------
    model : Model

    Returns
    -------
    (variables, components) ndarray

    References
    ----------
    Abdi and Williams (2010). WIREs Computational Statistics 2, 433–459.

    Examples
    --------
    >>> from pca_core import fit
    >>> cos2(fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none"))[:, 0].round(3)
    array([0.674, 0.911])
    """
    return correlations(model) ** 2


def arrows(model: Model, length: float = 2.0) -> Floats:
    """`length` standard deviations along each component, in original units.

    Parameters
    ----------
    model : Model
    length : float

    Returns
    -------
    (variables, components) ndarray

    Examples
    --------
    >>> from pca_core import fit
    >>> arrows(fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none"))[:, 0].round(2)
    array([-6.14,  9.15])
    """
    check_model(model)
    check_number(length, "The length")
    return length * model.loadings * model.scale[:, None]


def dominant_variable(model: Model) -> int | None:
    """The variable with most of the total variance and five times the others' typical spread.

    Parameters
    ----------
    model : Model

    Returns
    -------
    int or None

    Examples
    --------
    >>> from pca_core import fit
    >>> dominant_variable(fit([[1, 100], [2, 300], [3, 200]], "none"))
    1
    """
    check_model(model)
    largest = int(np.argmax(model.variances))
    others = np.delete(model.variances, largest)
    others = others[others > 0]
    if others.size == 0:
        return None
    bar = max(DOMINANT_SHARE * model.total_variance, DOMINANT_RATIO * float(np.median(others)))
    return largest if model.variances[largest] > bar else None


def covariance_matrix(X: ArrayLike) -> Floats:
    """The covariances, with the divisor n − 1. A constant has 0 throughout.

    Parameters
    ----------
    X : (rows, variables) array_like

    Returns
    -------
    (variables, variables) ndarray

    Examples
    --------
    >>> covariance_matrix([[4, 11], [8, 4], [13, 5], [7, 14]]).tolist()
    [[14.0, -11.0], [-11.0, 23.0]]
    """
    table = as_table(X, rows=2)
    return covariance(table, ~find_constants(table))[1]


def correlation_matrix(X: ArrayLike) -> Floats:
    """The correlations. A constant has 0 with every other variable.

    Parameters
    ----------
    X : (rows, variables) array_like

    Returns
    -------
    (variables, variables) ndarray

    Examples
    --------
    >>> correlation_matrix([[4, 11], [8, 4], [13, 5], [7, 14]])[0].round(3)  # −11 / sqrt(322)
    array([ 1.   , -0.613])
    """
    try:
        matrix = covariance_matrix(X)
    except RangeError:  # correlations have no units, so any that can be squared will do
        table = as_table(X)
        matrix = covariance_matrix(table / safe_units(table))
    deviations = np.sqrt(matrix.diagonal())
    matrix = np.clip(divide(matrix, np.outer(deviations, deviations)), -1, 1)
    np.fill_diagonal(matrix, 1)
    return matrix


def variances(X: ArrayLike) -> Floats:
    """Each variable's variance, over the cells that are not NaN; 0 for a constant.

    Parameters
    ----------
    X : (rows, variables) array_like

    Returns
    -------
    (variables,) ndarray

    Examples
    --------
    >>> variances([[1, 2], [3, np.nan], [5, 8]])
    array([ 4., 18.])
    """
    table = as_table(X)
    _, counts, (sums, squares) = present_moments(table, 2)
    check_finite(table, sums, gaps=True)
    squares -= sums * divide(sums, counts)
    return np.where(find_constants(table), 0.0, divide(squares, counts - 1))


def skewness(X: ArrayLike) -> Floats:
    """Each variable's third standardized moment, over the cells that are not NaN; 0 if constant.

    Parameters
    ----------
    X : (rows, variables) array_like

    Returns
    -------
    (variables,) ndarray

    Examples
    --------
    >>> skewness([[0], [0], [3]]).round(4)  # 2 / 2^1.5
    array([0.7071])
    """
    table = as_table(X, rows=1)
    table = table / safe_units(table)  # cubes overflow long before the values do
    _, counts, sums = present_moments(table, 3)
    check_finite(table, sums, gaps=True)
    mean, squares, cubes = divide(sums, counts)
    variance = np.where(find_constants(table), 0, np.maximum(squares - mean**2, 0))
    return divide(cubes - 3 * mean * squares + 2 * mean**3, variance**1.5)


def standard_loadings(model: Model) -> Floats:
    """(variables, components): the loadings in each variable's standard deviations."""
    return divide(model.loadings, np.sqrt(model.variances)[:, None])
