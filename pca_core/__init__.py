"""Principal component analysis: arrays in, frozen results out.

What a module lists in `__all__` is public, and raises DataError for a wrong argument, for
infinity, and for NaN unless that marks a gap. Everything else is a helper that trusts its caller.
Throughout, `k` counts the kept components, `estimated` marks the cells of X that were not
measured, and `progress` is given the fraction of the work that is done.
"""

from pca_core._solver.threads import without_blas_threads as without_blas_threads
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
]
