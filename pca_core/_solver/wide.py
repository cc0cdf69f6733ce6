"""The fit of a table with no more rows than variables, through the Gram matrix of its rows."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from pca_core._solver.blocks import Rows, left_product, over_columns, row_blocks
from pca_core._solver.eigen import ONE_CORE_SIZES, eigenpairs, resolved, suffices
from pca_core._solver.lanczos import few_of_many, leading_eigenpairs
from pca_core._solver.moments import check_variances
from pca_core._solver.singular import NOISE, rescaled, standardized_eigenpairs, storage_noise
from pca_core._solver.tall import with_constants
from pca_core._solver.threads import share_out
from pca_core.base import Floats, Mask, Progress, Reals, Scaling, divide
from pca_core.columns import scale_for
from pca_core.model import Model


def fit_wide(
    X: Rows, varying: Mask, scaling: Scaling, count: int, progress: Progress | None
) -> Model:
    """Up to `count` components, with their signs still to be fixed."""
    n = len(X)
    prepared = cache(lambda: _prepare(X[:], varying, scaling))
    mean, scale, variances = prepared()[1:]

    def root() -> Floats:
        return prepared()[0]

    def model(values: Floats, weights: Floats, more: bool = False) -> Model:
        complete = not more and len(values) <= count
        return Model(mean, scale, values[:count].copy(), weights, n, variances, complete, scaling)

    def weights_for(values: Floats, vectors: Floats) -> Floats:
        return left_product((vectors[:, :count] / np.sqrt(values[:count])).T, root()).T

    def gram() -> Floats:
        if n < ONE_CORE_SIZES.stop:
            return _times_root(lambda part: part, root())
        # BLAS shares this out well, and a matrix for each of our threads would be too much.
        matrix = root() @ root().T
        if 2 * matrix.size > root().size:  # its memory is worth more than making it again
            prepared.cache_clear()
        return matrix

    def times(rows: Floats) -> Floats:
        return _times_root(lambda part: rows @ part, root())

    if few_of_many(count, n):
        values, vectors = leading_eigenpairs(times, gram, n, variances.sum(), count, progress)
        if suffices(values, variances.sum()):
            return model(values, weights_for(values, vectors), more=True)

    values, vectors = eigenpairs(gram())
    sure = resolved(values)
    deviations = np.sqrt(variances)
    noise = storage_noise(mean / scale, deviations)
    enough = sure > count or sure == n - 1
    if enough or _is_rounding(vectors[:, sure:].T @ root(), variances, noise):
        return model(values[:sure], weights_for(values[:sure], vectors[:, :sure]))

    standardized = divide(root(), deviations)[:, varying]
    values, vectors = standardized_eigenpairs(standardized, noise[varying])
    if scaling != "standard":
        values, vectors = rescaled((values, vectors), deviations[varying])
    return model(values, with_constants(vectors[:, :count], varying))


def _prepare(X: Reals, varying: Mask, scaling: Scaling) -> tuple[Floats, Floats, Floats, Floats]:
    """Z/sqrt(n − 1), whose product with itself is the covariance; mean; scale; Z's variances."""
    n, p = X.shape
    root = np.empty_like(X, dtype=np.float64)
    mean, variances, scale = np.empty((3, p))

    def prepare(run: Sequence[slice]) -> None:
        for columns in run:
            # Taking off the first row first keeps the digits that a huge offset would cost.
            first = X[0, columns].astype(np.float64)
            block = np.subtract(X[:, columns], first, out=root[:, columns])
            rest = np.einsum("ij->j", block) / n
            block -= rest
            mean[columns] = first + rest
            variances[columns] = np.einsum("ij,ij->j", block, block) / (n - 1)
            scale[columns] = scale_for(variances[columns] * varying[columns], scaling)
            block *= varying[columns] / (scale[columns] * np.sqrt(n - 1))

    with np.errstate(all="ignore"):
        least = 256 if root.flags.f_contiguous else 2400  # NumPy is slow along short pieces of rows
        share_out(prepare, row_blocks(X.T, least), X.size)
    check_variances(X, variances, varying)
    return root, mean, scale, variances * varying / scale**2


def _times_root(left: Callable[[Floats], Floats], root: Floats) -> Floats:
    """left(root) @ rootᵀ, summed over stretches of the variables."""
    parts = over_columns(lambda part: left(root[:, part]) @ root[:, part].T, root)
    product: Floats = np.sum(parts, axis=0)
    return product


def _is_rounding(remainder: Floats, variances: Floats, noise: Floats) -> bool:
    """Whether every variable has only rounding in its remainder, as when rows repeat."""
    return bool(((remainder**2).sum(axis=0) <= (NOISE + noise) * variances).all())
