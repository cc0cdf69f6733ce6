"""Eigenvalues and eigenvectors of a symmetric matrix, largest first."""

from contextlib import AbstractContextManager, nullcontext

import numpy as np

from pca_core._solver.threads import without_blas_threads
from pca_core.base import Floats

Eigenpairs = tuple[Floats, Floats]

# Forming a product squares the data, so it holds no digits of eigenvalues far below the first.
RESOLUTION = 1e-8
# BLAS leaves smaller matrices to one core by itself, and gains from threads only on larger ones.
ONE_CORE_SIZES = range(26, 700)


def eigenpairs(matrix: Floats) -> Eigenpairs:
    with _cores_for(matrix):
        values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def eigenvalues_of(matrix: Floats) -> Floats:
    with _cores_for(matrix):
        return np.asarray(np.linalg.eigvalsh(matrix)[::-1], np.float64)


def _cores_for(matrix: Floats) -> AbstractContextManager[object]:
    return without_blas_threads() if len(matrix) in ONE_CORE_SIZES else nullcontext()


def resolved(values: Floats) -> int:
    """How many of these eigenvalues of a product can be trusted."""
    return int(np.count_nonzero(values > RESOLUTION * values[0]))


def suffices(values: Floats, total: float) -> bool:
    """Whether these leading eigenvalues can be trusted, and more surely follow."""
    bar = RESOLUTION * values[0]
    return bool(values[-1] > bar and total - values.sum() > bar)
