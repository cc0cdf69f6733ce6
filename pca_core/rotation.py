"""Varimax: turn the kept components so that each variable loads on few of them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, Progress, divide
from pca_core.checks import as_table, check_finite, check_progress, check_type
from pca_core.fitting import signs
from pca_core.model import Model, kept_components

__all__ = ["Rotation", "rotated_scores", "varimax"]

MAX_STEPS, PATIENCE = 1000, 50
TOLERANCE = 1e-10
LEAST_GAIN = 1e-14


@dataclass(frozen=True)
class Rotation:
    """loadings: (variables, k), the model's times the orthogonal (k, k) matrix. shares: (k,)."""

    loadings: Floats
    shares: Floats
    matrix: Floats


def varimax(model: Model, k: int, progress: Progress | None = None) -> Rotation:
    """Rotate k loadings, with Kaiser normalization.

    Parameters
    ----------
    model : Model
    k : int
    progress : callable, optional

    Returns
    -------
    Rotation
        The largest share comes first, and each largest loading is positive.

    References
    ----------
    Kaiser (1958). Psychometrika 23, 187–200.

    Examples
    --------
    >>> from pca_core import fit
    >>> varimax(fit([[4, 11], [8, 4], [13, 5], [7, 14]]), k=2).shares.round(4)  # by symmetry
    array([0.5, 0.5])
    """
    loadings = kept_components(model, k).loadings
    check_progress(progress)
    normalized = divide(loadings, np.linalg.norm(loadings, axis=1, keepdims=True))
    matrix = _simplest_turn(normalized[model.variances > 0], progress)
    variances = model.eigenvalues[:k] @ matrix**2
    order = np.argsort(-variances, kind="stable")
    matrix = matrix[:, order]
    matrix *= signs(loadings @ matrix)
    return Rotation(loadings @ matrix, variances[order] / model.total_variance, matrix)


@np.errstate(invalid="ignore")
def rotated_scores(model: Model, rotation: Rotation, scores: ArrayLike) -> Floats:
    """The scores on the rotated components: uncorrelated, with variance 1, as in R's psych.

    Parameters
    ----------
    model : Model
    rotation : Rotation
    scores : (rows, k or more) array_like
        The leading scores.

    Returns
    -------
    (rows, k) ndarray

    References
    ----------
    Kaiser (1958). Psychometrika 23, 187–200.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> model = fit(X, "none")
    >>> rotated_scores(model, varimax(model, 1), model.project(X))[0].round(3)  # 4.305 / 5.512
    array([0.781])
    """
    check_type(rotation, "rotation", Rotation)
    k = len(rotation.matrix)
    kept, table = kept_components(model, k), as_table(scores, "The scores")[:, :k]
    if table.shape[1] < k:
        raise DataError(f"The rotation has {k} components, and the scores {table.shape[1]}.")
    turn = rotation.matrix / np.sqrt(kept.eigenvalues[:, None])
    rotated: Floats = (turn.T @ table.T).T
    check_finite(table, rotated[:, :1], "Score")
    return rotated


def _simplest_turn(loadings: Floats, progress: Progress | None) -> Floats:
    """The usual SVD iteration, helped along by plane rotations.

    Alone it stands still on perfectly symmetric loadings, and swings or crawls on some others.
    """
    matrix = np.eye(loadings.shape[1])
    for step in range(1, MAX_STEPS + 1):
        turned = loadings @ matrix
        squared = turned * turned
        left, _, right = np.linalg.svd(loadings.T @ (turned * (squared - squared.mean(axis=0))))
        previous, matrix = matrix, left @ right
        change = np.abs(matrix - previous).max()
        if progress is not None:  # by the digits that have settled
            digits = np.log(max(change, TOLERANCE)) / np.log(TOLERANCE)
            progress(max(step / MAX_STEPS, float(digits)))
        if change < TOLERANCE or step > PATIENCE:
            plane = _best_plane_turn(loadings @ matrix)
            if plane is None:
                break
            matrix = matrix @ plane
    return matrix


def _best_plane_turn(loadings: Floats) -> Floats | None:
    """Kaiser's rotation of the two columns that gain most from it; None if no pair gains."""
    p, k = loadings.shape
    squared = loadings * loadings
    seconds, fourths = loadings.T @ loadings, squared.T @ squared
    mixed = (squared * loadings).T @ loadings
    a, b = seconds.diagonal()[:, None] - seconds.diagonal(), 2 * seconds
    sine = 4 * (mixed - mixed.T) - 2 * a * b / p
    cosine = fourths.diagonal()[:, None] + fourths.diagonal() - 6 * fourths - (a * a - b * b) / p
    gains = np.triu(np.hypot(sine, cosine) - cosine, 1)
    i, j = np.unravel_index(np.argmax(gains), gains.shape)
    if gains[i, j] < LEAST_GAIN * p:
        return None
    angle = np.arctan2(sine[i, j], cosine[i, j]) / 4
    turn = np.eye(k)
    turn[i, i] = turn[j, j] = np.cos(angle)
    turn[j, i], turn[i, j] = np.sin(angle), -np.sin(angle)
    return turn
