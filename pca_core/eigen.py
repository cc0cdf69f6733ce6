"""Eigenvalues and eigenvectors of a symmetric matrix, largest first."""

from collections.abc import Callable
from functools import cache

import numpy as np

from pca_core.base import EPSILON, Floats

Eigenpairs = tuple[Floats, Floats]

# Forming a product squares the data, so it holds no digits of eigenvalues far below the first.
RESOLUTION = 1e-8
# A residual bounds the eigenvalue's relative error.
TOLERANCE = 1e-7
SPARE_VECTORS = 6
SMALLEST_KRYLOV_SIZE = 400


def eigenpairs(matrix: Floats) -> Eigenpairs:
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def resolved(values: Floats) -> int:
    """How many of these eigenvalues of a product can be trusted."""
    return int(np.count_nonzero(values > RESOLUTION * values[0]))


def suffices(values: Floats, total: float, complete: bool) -> bool:
    """Whether these leading eigenvalues can be trusted, and so can a claim that more follow."""
    bar = RESOLUTION * values[0]
    return bool(values[-1] > bar and (complete or total - values.sum() > bar))


def few_of_many(count: int, size: int) -> bool:
    """Whether `leading_eigenpairs` is quicker than finding them all."""
    return size >= max(SMALLEST_KRYLOV_SIZE, 16 * (count + SPARE_VECTORS))


def leading_eigenpairs(
    times: Callable[[Floats], Floats], matrix: Callable[[], Floats], size: int, count: int
) -> Eigenpairs:
    """The first `count`, by block Lanczos with full reorthogonalization.

    `times` multiplies (width, size) rows by the matrix without forming it. Clear structure is
    found in a few such steps. Otherwise the matrix is formed, which makes each further step cheap.
    """
    matrix = cache(matrix)
    width = count + SPARE_VECTORS
    basis, images = np.empty((2, size // 2, size))
    projected = np.zeros((size // 2, size // 2))
    block = np.random.default_rng(0).standard_normal((width, size))
    next_check = 0
    for end in range(width, size // 2 + 1, width):
        new = slice(end - width, end)
        basis[new] = _orthonormal(block, basis[: new.start])
        # Multiplying size/12 rows through the data costs about what forming the matrix does.
        block = images[new] = times(basis[new]) if end <= size / 12 else basis[new] @ matrix()
        projected[new, :end] = block @ basis[:end].T
        if end < next_check:
            continue
        next_check = end + end // 6
        values, mixes = eigenpairs(projected[:end, :end])
        values, mixes = values[:count], mixes[:, :count].T.copy()
        vectors = mixes @ basis[:end]
        residuals = (mixes @ images[:end] - values[:, None] * vectors) / values[0]
        allowed = np.maximum(TOLERANCE * values / values[0], 100 * EPSILON)
        if (np.linalg.norm(residuals, axis=1) <= allowed).all():
            return values, vectors.T
    values, vectors = eigenpairs(matrix())
    return values[:count], vectors[:, :count]


def _orthonormal(block: Floats, basis: Floats) -> Floats:
    """Orthonormal rows for what the block adds to the basis. The second round mends rounding."""
    for _ in range(2):
        block = np.linalg.qr((block - (block @ basis.T) @ basis).T)[0].T
    return block
