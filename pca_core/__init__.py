"""Principal component analysis: arrays in, frozen results out."""

from pca_core._solver.threads import without_blas_threads
from pca_core.base import DataError, Progress, Scaling
from pca_core.columns import constant_columns
from pca_core.fitting import fit
from pca_core.model import Model

__all__ = [
    "DataError",
    "Model",
    "Progress",
    "Scaling",
    "constant_columns",
    "fit",
    "without_blas_threads",
]
