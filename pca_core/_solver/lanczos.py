"""A few leading eigenpairs of a large covariance or Gram matrix, by block Lanczos."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from pca_core._solver.blocks import left_product
from pca_core._solver.eigen import Eigenpairs, eigenpairs
from pca_core._solver.threads import without_blas_threads
from pca_core.base import EPSILON, Floats, Progress, stage

# Multiplies (width, size) rows by the matrix.
Product = Callable[[Floats], Floats]

# Of a residual, which bounds the eigenvalue's relative error.
TOLERANCE = 1e-7
SPARE_VECTORS = 4
# Below these sizes it is quicker to find every eigenpair: from the data, and from the matrix.
SMALLEST_SIZE, SMALLEST_FORMED_SIZE = 400, 1200
# The largest eigenvalue of noise is at most four times the average one.
NOISE_EDGE = 4


def few_of_many(count: int, size: int) -> bool:
    """Whether `leading_eigenpairs` is quicker than finding them all."""
    return size >= max(SMALLEST_SIZE, 20 * (count + SPARE_VECTORS))


def leading_eigenpairs(
    times: Product,
    form: Callable[[], Floats],
    size: int,
    trace: float,
    count: int,
    progress: Progress | None,
) -> Eigenpairs:
    """The first `count`, of a matrix that `times` multiplies by and `form` builds.

    Clear structure shows after a few passes over the data. Eigenvalues crowded among those of
    noise take many steps, and then it pays to form the matrix.
    """
    with without_blas_threads():
        # Multiplying size/8 rows through the data costs about what forming the matrix does.
        passes = _refine(times, size, count, size // 8, stage(progress, 0, 0.5))
        for step, (found, converged) in enumerate(passes):
            if converged:
                return found
            values = found[0]
            if step > 0 and values[-1] < NOISE_EDGE * (trace - values.sum()) / size:
                break
    del passes  # and its basis
    matrix = form()
    if size >= SMALLEST_FORMED_SIZE:
        times = partial(left_product, matrix=matrix)
        with without_blas_threads():
            for found, converged in _refine(times, size, count, size // 2, stage(progress, 0.5, 1)):
                if converged:
                    return found
    values, vectors = eigenpairs(matrix)
    return values[:count], vectors[:, :count]


def _refine(
    times: Product, size: int, count: int, most: int, progress: Progress | None
) -> Iterator[tuple[Eigenpairs, bool]]:
    """Ever better eigenpairs, and whether they have converged, from up to `most` basis vectors."""
    width = count + SPARE_VECTORS
    basis, images = np.empty((2, most, size))
    projected = np.zeros((most, most))
    block: Floats = np.random.default_rng(0).standard_normal((width, size))
    next_check = 0
    for end in range(width, most + 1, width):
        new = slice(end - width, end)
        basis[new] = _orthonormal(block, basis[: new.start])
        block = images[new] = times(basis[new])
        projected[new, :end] = block @ basis[:end].T
        if end < next_check:
            continue
        values, mixes = eigenpairs(projected[:end, :end])
        values, mixes = values[:count], mixes[:, :count].T.copy()
        vectors = mixes @ basis[:end]
        residuals = (mixes @ images[:end] - values[:, None] * vectors) / values[0]
        allowed = np.maximum(TOLERANCE * values / values[0], 100 * EPSILON)
        excess = float((np.linalg.norm(residuals, axis=1) / allowed).max())
        if progress is not None:  # by the digits that are still wrong
            progress(float(np.clip(1 + np.log(max(excess, 1)) / np.log(TOLERANCE), 0, 1)))
        yield (values, vectors.T), excess <= 1
        # A check on a large basis costs more than a step, so it waits while there is far to go.
        next_check = end + int(end * np.log10(max(excess, 1)) / 12) if end > 8 * width else 0


def _orthonormal(block: Floats, basis: Floats) -> Floats:
    """Orthonormal rows for what the block adds to the basis. The second round mends rounding."""
    for _ in range(2):
        block = block - (block @ basis.T) @ basis
        block /= np.abs(block).max() or 1
        lengths, axes = eigenpairs(block @ block.T)
        if lengths[-1] > 1e-8 * lengths[0]:
            block = (axes / np.sqrt(lengths)).T @ block
        else:
            block = np.linalg.qr(block.T)[0].T
    return block
