"""Turn the kept components so that each variable loads on few of them."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import block_sum
from pca_core.base import EPSILON, DataError, Floats, Progress, divide, stage
from pca_core.checks import as_table, check_finite, check_progress, check_type
from pca_core.fitting import signs
from pca_core.model import Model, kept_components

__all__ = ["Rotation", "rotate", "rotated_scores", "varimax"]

Method = Literal["varimax", "promax", "oblimin"]

MAX_STEPS, PATIENCE = 2000, 50
TOLERANCE, LEAST_GAIN, FLATTEST = 1e-10, 1e-14, 0.05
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


def _moments(loadings: Floats, turn: Floats, oblique: bool = False) -> tuple[Floats, Floats]:
    """Of P = loadings @ turn, in one pass: the means of Pᵢ²·Pⱼ², and of Pᵢ·Pⱼ³.

    If `oblique`, the second has the sum of the other columns' squares in the place of Pⱼ².
    """

    def powers(block: Floats) -> Floats:
        turned = block @ turn
        squared = np.multiply(turned, turned, out=block)
        fourths = np.dot(squared.T, squared)
        if oblique:
            np.subtract(np.einsum("ij->i", squared)[:, None], squared, out=squared)
        return np.array([fourths, np.dot(turned.T, np.multiply(squared, turned, out=block))])

    fourths, mixed = block_sum(powers, loadings, np.zeros(len(turn)), least=256) / len(loadings)
    return fourths, mixed


class _Varimax:
    """The criterion at one rotation, and how it changes with the angle of each pair of columns."""

    def __init__(self, loadings: Floats, crossed: Floats, matrix: Floats) -> None:
        self.at = partial(_Varimax, loadings, crossed)
        fourths, mixed = _moments(loadings, matrix)
        seconds = matrix.T @ crossed @ matrix / len(loadings)
        self.matrix, self.pull = matrix, mixed - seconds * seconds.diagonal()
        self.value = float(self.pull.trace())
        # Turning two columns by t adds (slope·sin 4t + cosine·(cos 4t − 1)) / 4 to the value.
        a, b = seconds.diagonal()[:, None] - seconds.diagonal(), 2 * seconds
        self.slope = 4 * (self.pull.T - self.pull)
        self.cosine = fourths.diagonal()[:, None] + fourths.diagonal() - 6 * fourths - a * a + b * b

    def step_for(self, slope: Floats) -> Floats:
        return np.asarray(slope / (4 * np.hypot(self.slope, self.cosine) + LEAST_GAIN))

    def moved(self, step: Floats) -> "_Varimax":
        same = np.eye(len(step))
        return self.at(self.matrix @ np.linalg.solve(same + step / 2, same - step / 2))


class _Oblimin:
    """Likewise. The value is minus how much the variables load on pairs of components.

    A step adds to each column of the pattern some of the others.
    """

    def __init__(self, loadings: Floats, matrix: Floats) -> None:
        self._loadings, self.matrix = loadings, matrix
        fourths, mixed = _moments(loadings, _inverse(matrix).T, oblique=True)
        own = mixed.diagonal()[:, None]
        self.value, self.slope = -float(mixed.trace()) / 4, own * (matrix.T @ matrix) - mixed
        np.fill_diagonal(self.slope, 0)
        self._sizes = np.sqrt(2 * own - fourths + fourths.diagonal()[:, None] + LEAST_GAIN)
        self._ties = (2 * fourths + own + own.T) / (self._sizes * self._sizes.T)

    def step_for(self, slope: Floats) -> Floats:
        scaled = slope / self._sizes
        shear = (scaled + scaled.T) / (1 + self._ties)
        turn = (scaled - scaled.T) / (np.abs(1 - self._ties) + FLATTEST)
        return np.asarray((shear + turn) / (2 * self._sizes))

    def moved(self, step: Floats) -> "_Oblimin":
        matrix = self.matrix @ _inverse(np.eye(len(step)) + step).T
        return _Oblimin(self._loadings, _unit(matrix))


_Place = TypeVar("_Place", _Varimax, _Oblimin)


def _simplest_turn(loadings: Floats, progress: Progress | None) -> Floats:
    """The usual SVD iteration, which settles on the peak that R finds, and L-BFGS if it is slow.

    Alone it swings on some loadings, and crawls on noise. Both stand still on perfectly symmetric
    ones, until a plane rotation moves them on.
    """
    here = _Varimax(loadings, loadings.T @ loadings, np.eye(loadings.shape[1]))
    memory: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    for step in range(1, MAX_STEPS + 1):
        previous = here.matrix
        if step <= PATIENCE:
            left, _, right = np.linalg.svd(here.matrix @ here.pull)
            here = here.at(left @ right)
        else:
            here = _climb(here, memory)
        if _settled(here.matrix - previous, step, progress):
            if (plane := _best_plane_turn(here)) is None:
                break
            here = here.at(here.matrix @ plane)
            memory.clear()
    return here.matrix


def _oblimin(loadings: Floats, progress: Progress | None) -> Floats:
    here = _Oblimin(loadings, np.eye(loadings.shape[1]))
    memory: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    for step in range(1, MAX_STEPS + 1):
        previous, here = here.matrix, _climb(here, memory)
        if _settled(here.matrix - previous, step, progress):
            break
    return here.matrix


def _settled(changes: Floats, step: int, progress: Progress | None) -> bool:
    change = float(np.abs(changes).max())
    if progress is not None:  # by the digits that have settled
        progress(max(step / MAX_STEPS, float(np.log(max(change, TOLERANCE)) / np.log(TOLERANCE))))
    return change < TOLERANCE


def _climb(here: _Place, memory: deque[tuple[Floats, Floats]]) -> _Place:
    """One step of L-BFGS. `memory` holds the last ones, and how the slope fell over each.

    Its first guess, `step_for`, takes each pair of columns by itself, since the criterion is
    thousands of times flatter for those of noise. SciPy's takes no such guess.
    """
    slope, parts = here.slope.copy(), []
    for moved, fall in reversed(memory):
        parts.append(np.vdot(moved, slope) / np.vdot(moved, fall))
        slope -= parts[-1] * fall
    step = here.step_for(slope)
    if memory:
        moved, fall = memory[-1]
        step *= np.vdot(moved, fall) / np.vdot(fall, here.step_for(fall))
    for (moved, fall), part in zip(memory, reversed(parts), strict=True):
        step += (part - np.vdot(fall, step) / np.vdot(moved, fall)) * moved
    step *= WIDEST_ANGLE / max(float(np.linalg.norm(step, 2)), WIDEST_ANGLE)
    while np.abs(step).max() > EPSILON:
        there = here.moved(step)
        if there.value > here.value - LEAST_GAIN * abs(here.value):
            if np.vdot(step, fall := here.slope - there.slope) > 0:
                memory.append((step, fall))
            return there
        step /= 2
    return here


def _best_plane_turn(here: _Varimax) -> Floats | None:
    """Kaiser's rotation of the two columns that gain most from it; None if no pair gains."""
    gains = np.triu(np.hypot(here.slope, here.cosine) - here.cosine, 1)
    i, j = np.unravel_index(np.argmax(gains), gains.shape)
    if gains[i, j] < LEAST_GAIN:
        return None
    angle = np.arctan2(here.slope[i, j], here.cosine[i, j]) / 4
    turn = np.eye(len(gains))
    turn[i, i] = turn[j, j] = np.cos(angle)
    turn[j, i], turn[i, j] = np.sin(angle), -np.sin(angle)
    return turn


def _promax(loadings: Floats) -> Floats:
    """The turn that comes nearest to a power of the loadings, in which small ones vanish."""
    target = loadings * np.abs(loadings) ** (PROMAX_POWER - 1)
    return _unit(_inverse(_unit(np.linalg.lstsq(loadings, target, rcond=None)[0])).T)


def _unit(columns: Floats) -> Floats:
    return divide(columns, np.linalg.norm(columns, axis=0))


def _inverse(matrix: Floats) -> Floats:
    if not np.linalg.cond(matrix) < MOST_COLLINEAR:
        raise DataError("Some of the rotated components would be the same.")
    return np.asarray(np.linalg.inv(matrix), np.float64)
