"""Predict some of a row's cells from the others, as probabilistic PCA does."""

import numpy as np

from pca_core.base import Floats, Indices, Mask, divide
from pca_core.categories import dimensions
from pca_core.model import Model

# Keeps the equations solvable when k components explain everything.
LEAST_NOISE = 1e-9
TOLERANCE = 1e-7
_WORTH_DROPPING = 0.5  # rows that have settled, once no more than this part is still going


def shrinkage(model: Model, k: int, dimensions: int | None = None) -> Floats:
    """(k,): the fraction of each component that is signal."""
    eigenvalues = model.leading(k).eigenvalues
    if k == 0:
        return eigenvalues
    signal: Floats = np.clip(1 - _noise(model, k, dimensions) / eigenvalues, 0, 1 - LEAST_NOISE)
    return signal


def _noise(model: Model, k: int, dimensions: int | None = None) -> float:
    """The variance beyond k, spread over the remaining `dimensions` (by default, of the variables
    that vary). When none remain, the last component stands for it."""
    eigenvalues, spare = model.eigenvalues[:k], (dimensions or model.varying_count) - k
    rest = (model.total_variance - eigenvalues.sum()) / spare if spare > 0 else eigenvalues[-1]
    return float(max(rest, LEAST_NOISE * eigenvalues[-1]))


def predict_gaps(prepared: Floats, gaps: Mask, basis: Floats) -> Floats:
    """(rows, variables): the rebuilt rows that agree with their own estimates in the gaps.

    `prepared` has 0 in the gaps, and `basis` is weights × sqrt(shrinkage). Filling and rebuilding
    a row z for ever ends at basis·u, with (I − basisᵀ·diag(gaps)·basis)·u = basisᵀ·z. Conjugate
    gradients solve that for all rows at once, in about k steps.
    """
    residual = basis.T @ prepared.T
    found, rows = np.zeros_like(residual), np.arange(len(prepared))
    solution, direction = np.zeros_like(residual), residual.copy()
    size = _dots(residual, residual)
    small_enough = TOLERANCE**2 * size
    in_gaps = np.ascontiguousarray(gaps.T, dtype=np.float64)
    for _ in range(2 * basis.shape[1]):
        if not (going := size > small_enough).any():
            break
        if going.mean() < _WORTH_DROPPING:
            found[:, rows] = solution
            rows, solution, direction, residual, size, small_enough, in_gaps = (
                each.compress(going, axis=-1)
                for each in (rows, solution, direction, residual, size, small_enough, in_gaps)
            )
        open_size = np.where(size > small_enough, size, 0)
        rebuilt = basis @ direction
        rebuilt *= in_gaps
        image = direction - basis.T @ rebuilt
        step = divide(open_size, _dots(direction, image))
        solution += step * direction
        residual -= step * image
        size = _dots(residual, residual)
        direction *= divide(size, open_size)
        direction += residual
    found[:, rows] = solution
    return (basis @ found).T


def leave_one_out_errors(
    model: Model,
    prepared: Floats,
    k: int,
    blocks: Indices | None = None,
    closed: Mask | None = None,
) -> Floats:
    """(rows, variables): each cell minus its prediction from the rest of its row. The variables of
    a block are indicators, which would give each other away, so they are left out together. So
    would variables that are `closed`, but for a level that each row is free to have."""
    basis = _basis(model, k, blocks, closed is not None)
    if closed is not None:
        level, weights = closed * model.scale, model.weights[:, :k]
        level /= np.linalg.norm(level)
        basis = np.column_stack([basis, level - weights @ (level @ weights)])
    errors: Floats = (prepared @ basis) @ basis.T
    np.subtract(prepared, errors, out=errors)
    own = 1 - np.einsum("jc,jc->j", basis, basis)
    if blocks is not None:
        for block in np.flatnonzero(np.bincount(blocks) > 1):
            part = basis[tied := blocks == block]
            errors[:, tied] = np.linalg.solve(
                np.eye(len(part)) - part @ part.T, errors[:, tied].T
            ).T
            own[tied] = 1
    errors /= own
    return errors


def surprises(model: Model, row: Floats, k: int, blocks: Indices | None = None) -> Floats:
    """(variables,): how far each of a row's values is from what its other values predict, in
    standard deviations of such a prediction. The row is in original units. The variables of a
    block share one figure."""
    prepared, basis = model.prepare(row[None]), _basis(model, k, blocks)
    residual = prepared[0] - basis @ (prepared[0] @ basis)
    squares = leave_one_out_errors(model, prepared, k, blocks)[0] * residual
    squares /= _noise(model, k, _dimensions(blocks))
    if blocks is not None:  # less what each further dimension adds by chance
        squares = (np.bincount(blocks, squares) - dimensions(blocks) + 1)[blocks]
    found: Floats = np.sqrt(np.maximum(squares, 0))
    return found


def _basis(model: Model, k: int, blocks: Indices | None, lost: int = 0) -> Floats:
    free = (_dimensions(blocks) or model.varying_count) - lost
    basis: Floats = model.weights[:, :k] * np.sqrt(shrinkage(model, k, free))
    return basis


def _dimensions(blocks: Indices | None) -> int | None:
    return None if blocks is None else int(dimensions(blocks).sum())


def _dots(left: Floats, right: Floats) -> Floats:
    dots: Floats = np.einsum("ci,ci->i", left, right)
    return dots
