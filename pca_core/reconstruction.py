"""What is lost when the fitted rows are rebuilt from k components."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, divide
from pca_core.model import Model


@dataclass(frozen=True)
class VariableErrors:
    """Each (variables,): root mean square error in original units; fraction of variance lost."""

    rmse: Floats
    lost: Floats


def error_by_k(model: Model) -> Floats:
    """(components + 1,): the share of the variance lost at k = 0, 1, ..."""
    beyond = 0.0 if model.complete else max(0.0, 1 - model.shares.sum())
    # Summed from the small end, so that tiny losses keep their digits.
    lost: Floats = np.cumsum(np.append(model.shares, beyond)[::-1])[::-1]
    return lost / float(lost[0])


def error_by_variable(model: Model, k: int) -> VariableErrors:
    if model.complete:
        model.leading(k)
        lost = _variance_along(model.weights[:, k:], model.eigenvalues[k:])
    else:
        kept = model.leading(k)
        lost = model.variances - _variance_along(kept.weights, kept.eigenvalues)
    lost = np.clip(lost, 0, model.variances)
    rmse = np.sqrt(lost * (model.rows - 1) / model.rows) * model.scale
    return VariableErrors(rmse, divide(lost, model.variances))


def _variance_along(weights: Floats, eigenvalues: Floats) -> Floats:
    variance: Floats = np.einsum("jc,jc,c->j", weights, weights, eigenvalues)
    return variance
