"""Turn the kept components so that each variable loads on few of them."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import block_sum
from pca_core.base import EPSILON, DataError, Floats, Progress, divide, stage
from pca_core.checks import as_table, check_finite, check_progress, check_type
from pca_core.fitting import signs
from pca_core.model import Model, kept_components

__all__ = ["Rotation", "rotate", "rotated_scores", "varimax"]

Method = Literal["varimax", "promax", "oblimin"]

MAX_STEPS, PATIENCE, OBLIQUE_STEPS = 1000, 50, 20_000
TOLERANCE, LEAST_SLOPE = 1e-10, 1e-7
LEAST_GAIN = 1e-14
MEMORY, WIDEST_ANGLE = 30, 0.3  # of L-BFGS: steps, and radians
PROMAX_POWER = 4
MOST_COLLINEAR = 1e6  # the condition number of a rotation


@dataclass(frozen=True)
class Rotation:
    """Of k components.

    Attributes
    ----------
    loadings : (variables, k) ndarray
        The pattern: what multiplies each rotated score in a variable.
    shares : (k,) ndarray
        Of the total variance, that each score holds by itself. They overlap if the scores are
        correlated.
    matrix : (k, k) ndarray of unit columns
        Turns the standardized scores into the rotated ones.
    """

    loadings: Floats
    shares: Floats
    matrix: Floats

    @property
    def correlations(self) -> Floats:
        """(k, k), between the rotated scores."""
        return self.matrix.T @ self.matrix


@dataclass(frozen=True, eq=False, kw_only=True)
class Rotated(Model):
    """A model whose leading components are rotated, for describing those and scoring rows.

    Its `weights` give the scores, and its `eigenvalues` are what each score holds by itself.
    Distances and the choice of k need the model that was fitted.
    """

    pattern: Floats
    covariances: Floats

    @property
    def loadings(self) -> Floats:
        return self.pattern

    def loadings_on(self, components: Iterable[int]) -> Floats:
        return self.pattern[:, self._places(components)]

    @property
    def structure(self) -> Floats:
        return self.covariances

    def leading(self, k: int) -> Model:
        kept = super().leading(k)
        assert isinstance(kept, Rotated)
        return replace(kept, pattern=self.pattern[:, :k], covariances=self.covariances[:, :k])

    def flipped(self, components: Iterable[int]) -> Model:
        way = np.ones(len(self.eigenvalues))
        way[self._places(components)] = -1
        pattern, covariances = self.pattern * way, self.covariances * way
        return replace(self, weights=self.weights * way, pattern=pattern, covariances=covariances)

    def reconstruct(self, scores: ArrayLike) -> Floats:
        raise DataError("Rows are rebuilt by the model that was fitted.")


def with_rotation(model: Model, rotation: Rotation) -> Rotated:
    """The rotated components, followed by the model's later ones."""
    k, matrix = len(rotation.matrix), rotation.matrix
    weights, pattern, covariances = model.weights.copy(), model.loadings, model.loadings
    weights[:, :k] = weights[:, :k] / np.sqrt(model.eigenvalues[:k]) @ matrix
    pattern[:, :k], covariances[:, :k] = rotation.loadings, covariances[:, :k] @ matrix
    held = np.append(rotation.shares * model.total_variance, model.eigenvalues[k:])
    turned = replace(model, weights=weights, eigenvalues=held)
    return Rotated(**vars(turned), pattern=pattern, covariances=covariances)


def rotate(model: Model, k: int, method: Method, progress: Progress | None = None) -> Rotation:
    """Rotate k loadings, with Kaiser normalization.

    Parameters
    ----------
    model : Model
    k : int
    method : {"varimax", "promax", "oblimin"}
        Promax has the power 4, and oblimin δ = 0. Both start from varimax, and let the
        components correlate.
    progress : callable, optional

    Returns
    -------
    Rotation
        The largest share comes first, and each largest loading is positive.

    Examples
    --------
    >>> from pca_core import fit
    >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]])  # each variable becomes a component
    >>> abs(rotate(model, 2, "oblimin").correlations[0, 1]).round(4).item()  # sqrt(121/322)
    0.613
    """
    loadings = kept_components(model, k).loadings
    if not isinstance(method, str) or method not in get_args(Method):
        raise DataError(f"The method must be one of {', '.join(get_args(Method))}.")
    check_progress(progress)
    normalized = divide(loadings, np.linalg.norm(loadings, axis=1, keepdims=True))
    normalized = normalized[model.variances > 0]
    matrix = _simplest_turn(normalized, stage(progress, 0, 0.5 if method == "oblimin" else 1))
    if method == "promax":
        matrix = matrix @ _promax(normalized @ matrix)
    elif method == "oblimin":
        matrix = matrix @ _oblimin(normalized @ matrix, stage(progress, 0.5, 1))
    variances = model.eigenvalues[:k] @ matrix**2
    order = np.argsort(-variances, kind="stable")
    pattern = loadings @ _inverse(matrix[:, order]).T
    way = signs(pattern)
    return Rotation(pattern * way, variances[order] / model.total_variance, matrix[:, order] * way)


def varimax(model: Model, k: int, progress: Progress | None = None) -> Rotation:
    """`rotate`, by the method that keeps the components uncorrelated.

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
    return rotate(model, k, "varimax", progress)


@np.errstate(invalid="ignore")
def rotated_scores(model: Model, rotation: Rotation, scores: ArrayLike) -> Floats:
    """The scores on the rotated components, with variance 1, as in R's psych.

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


class _Turned:
    """The varimax criterion of loadings @ matrix, and its changes, from one pass over them."""

    def __init__(self, loadings: Floats, crossed: Floats, matrix: Floats) -> None:
        def powers(block: Floats) -> Floats:
            turned = block @ matrix
            squared = np.multiply(turned, turned, out=block)
            fourths = np.dot(squared.T, squared)
            return np.array([fourths, np.dot(turned.T, np.multiply(squared, turned, out=block))])

        p, k = loadings.shape
        fourths, mixed = block_sum(powers, loadings, np.zeros(k), least=256) / p
        seconds = matrix.T @ crossed @ matrix / p
        self.matrix, self.slope = matrix, mixed - seconds * seconds.diagonal()
        self.value = float(self.slope.trace())
        # Turning two columns by t adds (sine·sin 4t + cosine·(cos 4t − 1)) / 4 to the value.
        a, b = seconds.diagonal()[:, None] - seconds.diagonal(), 2 * seconds
        self.sine = 4 * (self.slope.T - self.slope)
        self.cosine = fourths.diagonal()[:, None] + fourths.diagonal() - 6 * fourths - a * a + b * b


def _simplest_turn(loadings: Floats, progress: Progress | None) -> Floats:
    """The usual SVD iteration, which settles on the peak that R finds, and L-BFGS if it is slow.

    Alone it swings on some loadings, and crawls on noise. Both stand still on perfectly symmetric
    ones, until a plane rotation moves them on.
    """
    turned = partial(_Turned, loadings, loadings.T @ loadings)
    here = turned(np.eye(loadings.shape[1]))
    memory: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    for step in range(1, MAX_STEPS + 1):
        previous = here
        if step <= PATIENCE:
            left, _, right = np.linalg.svd(here.matrix @ here.slope)
            here = turned(left @ right)
        else:
            here = _climb(turned, here, memory)
        change = np.abs(here.matrix - previous.matrix).max()
        if progress is not None:  # by the digits that have settled
            digits = np.log(max(change, TOLERANCE)) / np.log(TOLERANCE)
            progress(max(step / MAX_STEPS, float(digits)))
        if change < TOLERANCE:
            if (plane := _best_plane_turn(here)) is None:
                break
            here = turned(here.matrix @ plane)
            memory.clear()
    return here.matrix


def _climb(
    turned: Callable[[Floats], _Turned], here: _Turned, memory: deque[tuple[Floats, Floats]]
) -> _Turned:
    """One step of L-BFGS, in the angles between all pairs of columns.

    `memory` holds the last steps and how the slope fell over each. The first guess at the
    curvature is each pair's own, since those of noise are thousands of times flatter.
    """
    angles, parts = here.sine.copy(), []
    for moved, fall in reversed(memory):
        parts.append(np.vdot(moved, angles) / np.vdot(moved, fall))
        angles -= parts[-1] * fall
    bends = 4 * np.hypot(here.sine, here.cosine) + LEAST_GAIN
    if memory:
        moved, fall = memory[-1]
        bends *= np.vdot(fall, fall / bends) / np.vdot(moved, fall)
    angles /= bends
    for (moved, fall), part in zip(memory, reversed(parts), strict=True):
        angles += (part - np.vdot(fall, angles) / np.vdot(moved, fall)) * moved
    angles *= WIDEST_ANGLE / max(float(np.linalg.norm(angles, 2)), WIDEST_ANGLE)
    same = np.eye(len(angles))
    while np.abs(angles).max() > EPSILON:
        there = turned(here.matrix @ np.linalg.solve(same + angles / 2, same - angles / 2))
        if there.value > here.value - LEAST_GAIN * abs(here.value):
            if np.vdot(angles, fall := here.sine - there.sine) > 0:
                memory.append((angles, fall))
            return there
        angles /= 2
    return here


def _best_plane_turn(here: _Turned) -> Floats | None:
    """Kaiser's rotation of the two columns that gain most from it; None if no pair gains."""
    gains = np.triu(np.hypot(here.sine, here.cosine) - here.cosine, 1)
    i, j = np.unravel_index(np.argmax(gains), gains.shape)
    if gains[i, j] < LEAST_GAIN:
        return None
    angle = np.arctan2(here.sine[i, j], here.cosine[i, j]) / 4
    turn = np.eye(len(gains))
    turn[i, i] = turn[j, j] = np.cos(angle)
    turn[j, i], turn[i, j] = np.sin(angle), -np.sin(angle)
    return turn


def _promax(loadings: Floats) -> Floats:
    """The turn that comes nearest to a power of the loadings, in which small ones vanish."""
    target = loadings * np.abs(loadings) ** (PROMAX_POWER - 1)
    return _unit(_inverse(_unit(np.linalg.lstsq(loadings, target, rcond=None)[0])).T)


def _oblimin(loadings: Floats, progress: Progress | None) -> Floats:
    """Gradient projection, with the step lengths of Barzilai and Borwein."""
    matrix, length = np.eye(loadings.shape[1]), 1.0
    value, slope = _quartimin(loadings, matrix)
    for step in range(1, OBLIQUE_STEPS + 1):
        if (steepness := float(np.linalg.norm(slope))) < LEAST_SLOPE:
            break
        if progress is not None:
            progress(max(step / OBLIQUE_STEPS, float(np.log(steepness) / np.log(LEAST_SLOPE))))
        length = min(length, 0.5 / steepness)
        while (tried := _quartimin(loadings, new := _unit(matrix - length * slope)))[0] >= value:
            length /= 2
            if length * steepness < TOLERANCE:
                return matrix
        moved = new - matrix
        bend = float(np.vdot(moved, tried[1] - slope))
        length = float(np.vdot(moved, moved)) / bend if bend > 0 else 2 * length
        matrix, (value, slope) = new, tried
    return matrix


def _quartimin(loadings: Floats, matrix: Floats) -> tuple[float, Floats]:
    """How much the variables load on pairs of components, and its slope among unit columns."""
    inverse = np.linalg.inv(matrix)
    pattern = loadings @ inverse.T
    squared = pattern * pattern
    others = (squared.sum(axis=1, keepdims=True) - squared) / len(loadings)
    slope = -(pattern.T @ (pattern * others) @ inverse).T
    return float(np.vdot(squared, others)) / 4, slope - matrix * (matrix * slope).sum(axis=0)


def _unit(columns: Floats) -> Floats:
    return divide(columns, np.linalg.norm(columns, axis=0))


def _inverse(matrix: Floats) -> Floats:
    if not np.linalg.cond(matrix) < MOST_COLLINEAR:
        raise DataError("Some of the rotated components would be the same.")
    return np.asarray(np.linalg.inv(matrix), np.float64)
