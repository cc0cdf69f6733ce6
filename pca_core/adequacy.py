"""Are the variables correlated enough for PCA to help? KMO and Bartlett's test."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, Mask, divide
from pca_core.checks import check_whole
from pca_core.incomplete import likeliest_correlations
from pca_core.missing import fill_with_means
from pca_core.model import Model, check_fitted_rows, with_mask
from pca_core.quantiles import chi2_tail
from pca_core.variables import correlation_matrix, correlations

__all__ = ["Adequacy", "SingularError", "adequacy"]

# A variable is redundant when the earlier ones leave less of its variance than this.
LEAST_OWN_VARIANCE = 1e-11


class SingularError(DataError):
    """No inverse of the correlation matrix. `variable` is None when rows are too few."""

    def __init__(self, message: str, variable: int | None = None) -> None:
        super().__init__(message)
        self.variable = variable


@dataclass(frozen=True)
class Adequacy:
    """kmo_by_variable: (variables,). chi2, df and p are Bartlett's test of sphericity."""

    kmo: float
    kmo_by_variable: Floats
    chi2: float
    df: int
    p: float


def adequacy(X: ArrayLike, model: Model, estimated: Mask | None = None, spent: int = 0) -> Adequacy:
    """The Kaiser–Meyer–Olkin measure and Bartlett's test of sphericity, from the measured cells.

    A correlation matrix that has no inverse raises `SingularError`.

    Parameters
    ----------
    X : (rows, variables) array_like
        The fitted rows. They are not read if the model is complete and none is estimated.
    model : Model
    estimated : (rows, variables) bool array, optional
    spent : int
        Degrees of freedom that X has lost, as when the means of batches were removed.

    Returns
    -------
    Adequacy

    References
    ----------
    Kaiser and Rice (1974). Educational and Psychological Measurement 34, 111–117.
    Bartlett (1950). British Journal of Psychology, Statistical Section 3, 77–85.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> found = adequacy(X, fit(X))
    >>> round(found.kmo, 4), round(found.chi2, 4)  # χ² = −1.5 ln(1 − 121/322)
    (0.5, 0.7069)
    """
    table, estimated = with_mask(model, X, estimated)
    from_model = model.complete and estimated is None
    check_fitted_rows(model, table, model.variances if from_model else None)
    check_whole(spent, "spent", 0)
    count, rows = len(model.mean), model.rows - spent
    if count < 2:
        raise DataError("KMO and Bartlett's test need at least two variables.")
    if rows <= count:
        raise SingularError("KMO and Bartlett's test need more rows than variables.")
    if not model.variances.all():
        constant = int(np.argmin(model.variances))
        raise SingularError(f"Variable {constant + 1} is constant.", constant)
    if estimated is not None:
        neutral = fill_with_means(np.where(estimated, np.nan, table))
        matrix = correlation_matrix(neutral)
    elif from_model:
        with_components = correlations(model)
        matrix = with_components @ with_components.T
    else:
        matrix = correlation_matrix(table)
    own = _own_variances(matrix)
    if own is None:
        redundant = _first_redundant(matrix)
        raise SingularError(f"Variable {redundant + 1} follows from those before it.", redundant)

    chi2 = max(0.0, -(rows - 1 - (2 * count + 5) / 6) * float(np.log(own).sum()))
    if estimated is not None:
        chi2 /= _overlap(estimated)
        matrix = likeliest_correlations(neutral, estimated)
    inverse = np.linalg.inv(matrix)
    spread = np.sqrt(inverse.diagonal())
    plain = _squares_off_diagonal(matrix)
    partial = _squares_off_diagonal(inverse / np.outer(spread, spread))
    if plain.sum() < 1e-24:
        raise DataError("KMO is undefined, because no two variables are correlated.")
    df = count * (count - 1) // 2
    kmo = float(plain.sum() / (plain + partial).sum())
    return Adequacy(kmo, divide(plain, plain + partial), chi2, df, chi2_tail(chi2, df))


def _overlap(estimated: Mask) -> float:
    """How much more chance correlates mean-filled variables because their gaps coincide."""
    measured = (~estimated).astype(np.float64)
    pairs = measured.T @ measured
    ratios = len(measured) * pairs / np.outer(pairs.diagonal(), pairs.diagonal())
    return max(1.0, float(ratios[np.triu_indices(len(pairs), 1)].mean()))


def _own_variances(matrix: Floats) -> Floats | None:
    """The variance of each variable that those before it leave; None if any has none."""
    try:
        own = np.linalg.cholesky(matrix).diagonal() ** 2
    except np.linalg.LinAlgError:
        return None
    return own if own.min() > LEAST_OWN_VARIANCE else None


def _first_redundant(matrix: Floats) -> int:
    sound, singular = 1, len(matrix)
    while singular - sound > 1:
        middle = (sound + singular) // 2
        if _own_variances(matrix[:middle, :middle]) is None:
            singular = middle
        else:
            sound = middle
    return sound


def _squares_off_diagonal(matrix: Floats) -> Floats:
    squares = matrix**2
    np.fill_diagonal(squares, 0)
    sums: Floats = squares.sum(axis=0)
    return sums
