"""The fit of a table with more rows than variables, through its covariance. No copy is made."""

import numpy as np

from pca_core._solver.blocks import Blocks, Rows, block_sum, over_blocks
from pca_core._solver.eigen import Eigenpairs, eigenpairs, resolved, suffices
from pca_core._solver.lanczos import few_of_many, leading_eigenpairs
from pca_core._solver.moments import covariance, mean_and_variances, product_rows
from pca_core._solver.singular import NOISE, rescaled, standardized_eigenpairs, storage_noise
from pca_core.base import Floats, Mask, Progress, Scaling
from pca_core.columns import scale_for
from pca_core.model import Model


def fit_tall(
    X: Rows, varying: Mask, scaling: Scaling, count: int, progress: Progress | None
) -> Model:
    """Up to `count` components, with their signs still to be fixed."""
    size = int(np.count_nonzero(varying))
    if few_of_many(count, size):
        model = _fit_leading(X, varying, scaling, count, progress)
        if suffices(model.eigenvalues, model.total_variance):
            return model

    mean, matrix = covariance(X, varying)
    variances = matrix.diagonal().copy()
    scale = scale_for(variances, scaling)
    values, vectors = eigenpairs(_scaled(matrix, scale, varying))
    if resolved(values) < min(count + 1, size):
        deviations = scale_for(variances, "standard")
        if scaling != "standard":
            values, vectors = eigenpairs(_scaled(matrix, deviations, varying))
        values, vectors = _settle(X, mean, deviations, varying, (values, vectors))
        if scaling != "standard":
            values, vectors = rescaled((values, vectors), (deviations / scale)[varying])
    weights = with_constants(vectors[:, :count], varying)
    complete = len(values) <= count
    return Model(
        mean, scale, values[:count].copy(), weights, len(X), variances / scale**2, complete, scaling
    )


def with_constants(vectors: Floats, varying: Mask) -> Floats:
    """(variables, vectors), column-major, with a row of zeros for each constant."""
    weights = np.zeros((len(varying), vectors.shape[1]), order="F")
    weights[slice(None) if varying.all() else varying] = vectors
    return weights


def _scaled(matrix: Floats, scale: Floats, varying: Mask) -> Floats:
    """The covariance of the varying variables once they are divided by their scale."""
    scaled = matrix / scale
    scaled /= scale[:, None]
    return scaled if varying.all() else scaled[np.ix_(varying, varying)]


def _fit_leading(
    X: Rows, varying: Mask, scaling: Scaling, count: int, progress: Progress | None
) -> Model:
    mean, variances = mean_and_variances(X, varying)
    scale = scale_for(variances, scaling)

    def times(rows: Floats) -> Floats:
        directions = with_constants(rows.T, varying).T / scale
        images = block_sum(lambda block: (directions @ block.T) @ block, X, mean, least=256)
        return (images / (scale * (len(X) - 1)))[:, varying]

    def form() -> Floats:
        return _scaled(covariance(X, varying)[1], scale, varying)

    variances /= scale**2
    size = int(varying.sum())
    values, vectors = leading_eigenpairs(times, form, size, variances.sum(), count, progress)
    weights = with_constants(vectors, varying)
    return Model(mean, scale, values, weights, len(X), variances, False, scaling)


def _settle(
    X: Rows, mean: Floats, deviations: Floats, varying: Mask, rough: Eigenpairs
) -> Eigenpairs:
    """The true eigenpairs of the correlation matrix, from those that its product gave."""
    values, vectors = rough
    sure = resolved(values)
    if sure == len(values):
        return rough
    noise = storage_noise(mean, deviations)[varying]
    # Most often a column repeats or adds up others, and the data has nothing along the rest.
    rest = with_constants(vectors[:, sure:], varying) / deviations[:, None]
    least = product_rows(rest.shape[1])
    squares = block_sum(lambda block: (np.dot(block, rest) ** 2).sum(axis=0), X, mean, least)
    if (squares / (len(X) - 1) <= NOISE * values[0] + noise @ vectors[:, sure:] ** 2).all():
        return values[:sure], vectors[:, :sure]
    root = _triangle(X, mean, varying) / (deviations[varying] * np.sqrt(len(X) - 1))
    return standardized_eigenpairs(root, noise)


def _triangle(X: Rows, mean: Floats, varying: Mask) -> Floats:
    """R of the QR decomposition of the centred varying columns, a block at a time."""
    size = int(varying.sum())

    def fold_in(blocks: Blocks) -> Floats:
        triangle: Floats = np.empty((0, size + 1))
        for _, block in blocks:
            # A first column of ones takes up the rounding of the mean.
            with_ones = np.column_stack([np.ones(len(block)), block[:, varying]])
            triangle = _merged([triangle, with_ones])
        return triangle

    return _merged(over_blocks(fold_in, X, mean, 4 * size))[1:, 1:]


def _merged(parts: list[Floats]) -> Floats:
    return np.asarray(np.linalg.qr(np.vstack(parts), mode="r"))
