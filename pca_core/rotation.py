"""Varimax: turn the kept components so that each variable loads on few of them."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import DataError, Floats, divide
from pca_core.fitting import signs
from pca_core.model import Model

MAX_SWEEPS = 500
TOLERANCE = 1e-10


@dataclass(frozen=True)
class Rotation:
    """loadings: (variables, k), the model's times the orthogonal (k, k) matrix. shares: (k,)."""

    loadings: Floats
    shares: Floats
    matrix: Floats


def varimax(model: Model, k: int) -> Rotation:
    """With Kaiser normalization; largest share first; each largest loading positive."""
    if k < 1:
        raise DataError("Rotating needs at least one component.")
    loadings = model.leading(k).loadings
    normalized = divide(loadings, np.linalg.norm(loadings, axis=1, keepdims=True))
    matrix = _simplest_turn(normalized[model.variances > 0])
    variances = model.eigenvalues[:k] @ matrix**2
    order = np.argsort(-variances, kind="stable")
    matrix = matrix[:, order]
    matrix *= signs(loadings @ matrix)
    return Rotation(loadings @ matrix, variances[order] / model.total_variance, matrix)


def rotated_scores(model: Model, rotation: Rotation, scores: Floats) -> Floats:
    """(rows, k) from the leading scores: uncorrelated, with variance 1, as in psych."""
    k = len(rotation.matrix)
    turn = rotation.matrix / np.sqrt(model.eigenvalues[:k, None])
    return (turn.T @ scores[:, :k].T).T


def _simplest_turn(loadings: Floats) -> Floats:
    matrix = np.eye(loadings.shape[1])
    for _ in range(MAX_SWEEPS):
        turned = loadings @ matrix
        squared = turned * turned
        left, _, right = np.linalg.svd(loadings.T @ (turned * (squared - squared.mean(axis=0))))
        previous, matrix = matrix, left @ right
        if np.abs(matrix - previous).max() < TOLERANCE:
            break
    return matrix
