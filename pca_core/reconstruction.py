"""What is lost when the fitted rows are rebuilt from k components."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, divide
from pca_core.model import Model, check_model

__all__ = ["VariableErrors", "error_by_k", "error_by_variable"]


@dataclass(frozen=True)
class VariableErrors:
    """Each (variables,): root mean square error in original units; fraction of variance lost."""

    rmse: Floats
    lost: Floats


def error_by_k(model: Model) -> Floats:
    """The share of the variance that is lost at k = 0, 1, ...

    Parameters
    ----------
    model : Model

    Returns
    -------
    (components + 1,) ndarray

    References
    ----------
    Eckart and Young (1936). Psychometrika 1, 211–218.

    Examples
    --------
    >>> from pca_core import fit
    >>> error_by_k(fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")).round(4)
    array([1.    , 0.1788, 0.    ])
    """
    check_model(model)
    beyond = 0.0 if model.complete else max(0.0, 1 - model.shares.sum())
    # Summed from the small end, so that tiny losses keep their digits.
    lost: Floats = np.cumsum(np.append(model.shares, beyond)[::-1])[::-1]
    return lost / float(lost[0])


def error_by_variable(model: Model, k: int) -> VariableErrors:
    """What each variable loses when it is rebuilt from k components.

    Parameters
    ----------
    model : Model
    k : int

    Returns
    -------
    VariableErrors

    References
    ----------
    Jolliffe (2002). Principal Component Analysis, 2nd edition. Springer.

    Examples
    --------
    >>> from pca_core import fit
    >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
    >>> error_by_variable(model, k=1).lost.round(3)  # 1 − cos²
    array([0.326, 0.089])
    """
    check_model(model)
    kept = model.leading(k)
    if model.complete:
        lost = _variance_along(model.weights[:, k:], model.eigenvalues[k:])
    else:
        lost = model.variances - _variance_along(kept.weights, kept.eigenvalues)
    lost = np.clip(lost, 0, model.variances)
    rmse = np.sqrt(lost * (model.rows - 1) / model.rows) * model.scale
    return VariableErrors(rmse, divide(lost, model.variances))


def _variance_along(weights: Floats, eigenvalues: Floats) -> Floats:
    variance: Floats = np.einsum("jc,jc,c->j", weights, weights, eigenvalues)
    return variance
