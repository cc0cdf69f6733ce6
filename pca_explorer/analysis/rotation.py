"""What only rotated components have."""

import numpy as np

from pca_core.extremes import beyond_chance
from pca_core.variables import correlations
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats


def turn(result: Result) -> Floats:
    """(k, k): from the standardized scores of the fit to those of the kept components."""
    signs: Floats = np.array([-1.0 if index in result.flips else 1.0 for index in range(result.k)])
    if not result.rotation:
        return np.diag(signs)
    return result.fitted.rotation(result.k, result.rotation).matrix * signs


def component_correlations(result: Result) -> Floats:
    """(k, k)."""
    if not result.oblique:
        return np.eye(result.k)
    matrix = turn(result).T @ turn(result)
    np.fill_diagonal(matrix, 1)
    return matrix


def driver(result: Result, component: int) -> int | None:
    """The point that holds most of a component's variance, if one does."""
    if component >= result.rotated:
        found = result.fitted.extremes.drivers.get(component)
        return found[0] if found else None
    scores = result.score(component)
    point = int(np.abs(scores).argmax())
    return (
        point
        if beyond_chance(scores[point] ** 2 / (result.rows - 1), result.rows, result.k)
        else None
    )


def apportioned(result: Result) -> Floats:
    """(k,): each component's variance with the overlap divided, so that they add up."""
    kept = result.solution.leading(result.k)
    parts: Floats = (kept.loadings * kept.structure).sum(axis=0)
    return parts


def in_plane(result: Result, axes: tuple[int, ...]) -> Floats:
    """(variables,): the part of each that two components show together, counted once."""
    tips, between = correlations(result.solution)[:, axes], np.eye(2)
    if max(axes) < result.rotated:
        between = component_correlations(result)[np.ix_(axes, axes)]
    shown: Floats = (tips * np.linalg.solve(between, tips.T).T).sum(axis=1)
    return shown
