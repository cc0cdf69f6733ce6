"""The slower route, by the SVD, for spectra too spread for a covariance or Gram matrix.

Rank is judged on the standardized data, so that a variable in tiny units is not taken for noise.
"""

import numpy as np

from pca_core._solver.eigen import RESOLUTION, Eigenpairs
from pca_core.base import EPSILON, Floats, divide

# Of the first eigenvalue. Below this not even the SVD has six right digits.
NOISE = 2.5e-21
# Of the first singular value. Below this only Jacobi's method has them, if the cause is units.
SVD_RESOLUTION = 1e-8


def storage_noise(mean: Floats, deviations: Floats) -> Floats:
    """(variables,): a bound on the variance that rounding adds to each standardized variable."""
    return divide(2 * EPSILON * mean, deviations) ** 2


def standardized_eigenpairs(root: Floats, noise: Floats) -> Eigenpairs:
    """Those of rootᵀ·root, a correlation matrix, that are more than rounding."""
    vectors, singular, _ = np.linalg.svd(root.T, full_matrices=False)
    values = singular**2
    real = values > np.minimum(NOISE * values[0] + noise @ vectors**2, RESOLUTION * values[0])
    return values[real], vectors[:, real]


def rescaled(standardized: Eigenpairs, deviations: Floats) -> Eigenpairs:
    """The eigenpairs of the same variables once they have these standard deviations."""
    values, vectors = standardized
    root = vectors * np.sqrt(values) * deviations[:, None]
    vectors, singular, _ = np.linalg.svd(root, full_matrices=False)
    if singular[-1] < SVD_RESOLUTION * singular[0]:
        singular, vectors = _jacobi_svd(root)
    return singular**2, vectors


def _jacobi_svd(matrix: Floats) -> tuple[Floats, Floats]:
    """Singular values and left vectors, accurate however the rows and columns are scaled."""
    from scipy.linalg.lapack import dgejsv

    singular, left, _, work, _, failure = dgejsv(matrix, joba=2, jobu=0, jobv=3, jobr=0, jobp=0)
    if failure:
        raise np.linalg.LinAlgError("The SVD did not converge.")
    return singular * (work[0] / work[1]), left
