"""A path of true pictures of a cloud: from its variables to its components, flat, and back.

A picture is `rows @ (flattening) @ (own units) @ view @ lens`, where the view has two orthonormal
columns. However many variables there are, all the views lie within a few dimensions, so that a
few coordinates a row give every frame.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_core._solver.blocks import centred_product
from pca_core.base import Floats, divide
from pca_core.model import Model

# Two more dimensions, in which every row is 0. A line needs one to be seen in a plane, and no
# turn can mirror a plane without leaving it.
_SPARE = 2
_MOST_UNEQUAL = 3  # between the spreads, as the first picture draws them
_MOST_ASIDE = np.pi / 4  # from the second component, of the direction across the first
_TINY = 1e-7
_CORNER, _SIDE = (27.6, 24.9), (16.0, 17.0)  # degrees around and above; the first as in 3D plots


@dataclass(frozen=True, eq=False)
class Spin:
    """A rotation of one plane, from `first` towards `second`."""

    first: Floats
    second: Floats
    angle: float

    def of(self, frame: Floats, part: float = 1.0) -> Floats:
        plane = np.column_stack([self.first, self.second])
        cosine, sine = np.cos(part * self.angle) - 1, np.sin(part * self.angle)
        change: Floats = plane @ np.array([[cosine, -sine], [sine, cosine]]) @ plane.T
        return frame + change @ frame


@dataclass(frozen=True, eq=False)
class Pose:
    """The last pose of each stop is the stop itself. The others lie on the way to it."""

    stop: int
    view: Floats  # (dimensions, 2)
    lens: Floats  # (2, 2): the identity, unless rotated scores have to be stretched
    spins: tuple[Spin, ...] = ()  # in turn, these lead here from the view before
    centred: bool = False
    scaled: bool = False
    flat: bool = False


@dataclass(frozen=True, eq=False)
class Tour:
    basis: Floats  # (variables, dimensions), beginning with the shown variables
    kept: Floats  # (dimensions, dimensions): projects on the kept components
    gains: Floats  # stretch each shown variable for the pictures in its own units
    poses: tuple[Pose, ...]

    def coordinates(self, model: Model, rows: Floats) -> Floats:
        return centred_product(rows, model.mean, self.basis / model.scale[:, None])


def tour(
    model: Model, solution: Model, k: int, variables: Sequence[int], axes: Sequence[int]
) -> Tour:
    """Seven stops: variables, centred and scaled, widest, turned, flat, rebuilt, and the plot.

    The fourth and the last show the scores on these `axes` of the `solution`.
    """
    weights, shown = model.weights, np.zeros((len(model.mean), len(variables)))
    shown[variables, range(len(variables))] = 1
    rebuilt = weights[:, :k] @ weights[variables, :k].T
    side = weights[:, side_components(model, k)]
    if k == weights.shape[1] and not model.complete:  # the next component is not known
        side = np.linalg.qr(np.column_stack([side[:, :2], (shown - rebuilt)[:, 0]]))[0]
    plotted = solution.weights[:, axes]
    basis, _ = np.linalg.qr(np.hstack([shown, rebuilt, side, plotted, solution.loadings_on(axes)]))
    basis[:, : len(variables)] = shown  # whichever signs they were given
    basis = np.pad(basis, [(0, 0), (0, _SPARE)])

    towards = [1, -1, 1] if len(variables) == 3 else 1  # so that no axis ends behind the cloud
    home = _seen(basis.T @ shown * towards, _CORNER)
    left, stretches, right = np.linalg.svd(_seen(basis.T @ plotted, _CORNER), full_matrices=False)
    plot, lens = left @ right, right.T * stretches @ right
    steps: list[dict[str, object]] = [
        {"stop": 1, "centred": True},
        {"scaled": True},
        {"stop": 2, "view": _widest(home, basis.T @ weights[:, :2])},
        {"stop": 3, "view": plot},
        {"lens": lens},
        {"stop": 4, "lens": np.eye(2)},
        {"view": _seen(basis.T @ side, _SIDE)},
        {"flat": True},
        {"stop": 5, "view": home},
        {"centred": False, "scaled": False},
        {"stop": 6, "centred": True, "scaled": True, "flat": max(axes) < k},
        {"view": plot},
        {"lens": lens},
    ]
    poses = [Pose(0, home, np.eye(2))]
    for step in steps:
        poses += _way(poses[-1], replace(poses[-1], spins=(), **step))  # type: ignore[arg-type]
    kept = basis.T @ weights[:, :k]
    return Tour(basis, kept @ kept.T, _gains(model, variables), tuple(_moving(poses)))


def side_components(model: Model, k: int) -> list[int]:
    """Those that show the flattening: up to two that stay, and the widest that goes."""
    return sorted({0, min(1, k - 1), min(k, len(model.eigenvalues) - 1)})


def _seen(directions: Floats, camera: tuple[float, float]) -> Floats:
    """A view of one or two directions from the front, and of three from above a corner."""
    if directions.shape[1] < 3:
        return np.column_stack([directions, np.eye(len(directions))[-2]])[:, :2]
    around, above = np.radians(camera)
    up = [-np.sin(around) * np.sin(above), np.cos(around) * np.sin(above), np.cos(above)]
    screen: Floats = np.column_stack([[np.cos(around), np.sin(around), 0], up])
    return directions @ screen


def _widest(view: Floats, components: Floats) -> Floats:
    """The nearest view that shows the first of these at its full length, and most of the second.

    Without that, a cloud of many variables would look like a needle, however round it is.
    """
    first, second = components[:, 0], components[:, -1]
    shadow = view @ (first @ view)
    length = np.linalg.norm(shadow)
    view = _spin(shadow / length if length > _TINY else view[:, 0], first, view[:, 1]).of(view)
    if components.shape[1] == 1:
        return view
    x, y = first @ view
    across = view @ [-y, x]
    spin = _spin(across, second * np.copysign(1, across @ second), first)
    return replace(spin, angle=max(0, spin.angle - _MOST_ASIDE)).of(view)


def _spin(start: Floats, end: Floats, detour: Floats) -> Spin:
    """The shortest between two unit vectors. Between opposite ones it goes by the detour."""
    cosine = float(start @ end)
    sine = float(np.linalg.norm(aside := end - cosine * start))
    if sine < _TINY:
        return Spin(start, detour, np.pi * (cosine < 0))
    aside -= (aside @ start) * start
    return Spin(start, aside / np.linalg.norm(aside), np.arctan2(sine, cosine))


def _way(start: Pose, end: Pose) -> list[Pose]:
    """One spin brings the horizontal into place, and one about that the vertical."""
    (x, y), spare = start.view.T, np.eye(len(start.view))[-1]
    across = _spin(x, end.view[:, 0], y)
    upright = _spin(y, across.of(end.view, -1)[:, 1], spare)
    if upright.angle < 0.75 * np.pi:
        return [replace(end, spins=(upright, across))]
    # Turning the cloud over is easier to follow as a move of its own.
    between = across.of(start.view)
    over = _spin(between[:, 1], end.view[:, 1], spare)
    return [replace(end, view=between, spins=(across,)), replace(end, spins=(over,))]


def _moving(poses: Sequence[Pose]) -> Iterator[Pose]:
    """Without the poses that change nothing, but with one for each stop."""
    yield (last := poses[0])
    for pose, after in zip(poses[1:], [*poses[2:], None], strict=True):
        parts = ("view", "lens", "centred", "scaled", "flat")
        same = all(np.allclose(getattr(pose, n), getattr(last, n), atol=_TINY) for n in parts)
        if not same or last.stop < pose.stop < (after.stop if after else np.inf):
            yield (last := pose)


def _gains(model: Model, variables: Sequence[int]) -> Floats:
    """One unit is equally long on every axis, unless that would make a needle of the cloud."""
    own, fitted = model.deviations[variables], np.sqrt(model.variances[variables])
    own = own / own.max()
    unequal = max(1 / own[own > 0].min(), _MOST_UNEQUAL)
    gains = divide(fitted.max() * own ** (np.log(_MOST_UNEQUAL) / np.log(unequal)), fitted)
    return np.where(gains > 0, gains, 1.0)
