"""Which rows are odd: far out along the components (T²), or far from them (Q)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Blocks, Rows, over_blocks
from pca_core.base import DataError, Floats, Mask, Progress
from pca_core.checks import (
    as_column,
    as_reals,
    check_confidence,
    check_finite,
    check_progress,
    check_seed,
    check_type,
    check_whole,
    column_names,
)
from pca_core.extremes import driving_rows
from pca_core.folds import held_out
from pca_core.missing import refill
from pca_core.model import Model, check_fitted_rows, kept_components, with_mask
from pca_core.permutation import Ties, blocks_of
from pca_core.quantiles import beta_quantile, f_quantile
from pca_core.tails import FALSE_ALARMS, Tail

__all__ = [
    "Contributions",
    "Distances",
    "Limits",
    "distances",
    "driving_rows",
    "held_out_distances",
    "limits",
    "new_row_limits",
    "row_contributions",
    "unseen_limits",
]

# With this many rows for each variable, leaving a row out moves its Q by under 1%.
AMPLE_ROWS = 200


@dataclass(frozen=True)
class Distances:
    """Each (rows,). q is None when the k components leave nothing."""

    t2: Floats
    q: Floats | None


@dataclass(frozen=True)
class Limits:
    """None where the statistic has no limit. Chance takes no row past the `far` ones, unless the
    data have long tails. `t2_by_formula` is false when the rows refuted T²'s usual limit."""

    t2: float | None
    q: float | None
    t2_far: float | None = None
    q_far: float | None = None
    t2_by_formula: bool = True


@dataclass(frozen=True)
class Contributions:
    """Each (variables,), summing to the row's T² or Q. A part of T² can be negative."""

    t2: Floats
    q: Floats | None


def distances(model: Model, X: ArrayLike, k: int, estimated: Mask | None = None) -> Distances:
    """Each row's Hotelling T² on k components, and its squared distance Q from them.

    Parameters
    ----------
    model : Model
    X : (rows, variables) array_like
    k : int
    estimated : (rows, variables) bool array, optional
        Cells that were not measured. Q is that of the others, scaled up to a whole row.

    Returns
    -------
    Distances

    References
    ----------
    Jackson and Mudholkar (1979). Technometrics 21, 341–349.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> distances(fit(X, "none"), X, k=1).t2.round(2)  # score² / 30.3849
    array([0.61, 0.46, 1.07, 0.86])
    """
    kept = kept_components(model, k)
    table, estimated = with_mask(model, X, estimated)
    t2, q = _distances(kept, table, estimated)
    check_finite(table, t2)
    return Distances(t2, None if kept.complete else q)


def limits(model: Model, distances: Distances, k: int, confidence: float = 0.95) -> Limits:
    """The limits for the fitted rows, given their distances.

    Parameters
    ----------
    model : Model
    distances : Distances
    k : int
    confidence : float

    Returns
    -------
    Limits

    References
    ----------
    Tracy, Young and Mason (1992). Journal of Quality Technology 24, 88–95.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> round(limits(fit(X), distances(fit(X), X, 1), 1).t2, 4)  # 9/4 · 0.95²
    2.0306
    """
    check_confidence(confidence)
    n = kept_components(model, k).rows
    _check_distances(distances, "distances")
    if not len(distances.t2):
        raise DataError("The distances have no rows to learn a limit from.")

    def formula(level: float) -> float:
        return (n - 1) ** 2 / n * beta_quantile(level, k / 2, (n - k - 1) / 2)

    return _limits(distances, formula if n - k > 1 else None, confidence, n)


def new_row_limits(
    X: ArrayLike, model: Model, k: int, confidence: float = 0.95, seed: int = 0
) -> Limits:
    """The limits for rows that the model has not seen.

    Parameters
    ----------
    X : (rows, variables) array_like
        The fitted rows.
    model : Model
    k, seed : int
    confidence : float

    Returns
    -------
    Limits

    References
    ----------
    Tracy, Young and Mason (1992). Journal of Quality Technology 24, 88–95.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> round(new_row_limits(X, fit(X), k=1).t2, 2)  # 15/12 · F(1, 3)
    12.66
    """
    check_confidence(confidence)
    return unseen_limits(model, held_out_distances(X, model, k, seed), k, confidence)


def held_out_distances(
    X: ArrayLike,
    model: Model,
    k: int,
    seed: int = 0,
    progress: Progress | None = None,
    estimated: Mask | None = None,
    rank: int = 0,
    ties: Ties | None = None,
) -> Distances:
    """The distances of the fitted rows, each from components that were fitted without it.

    The `estimated` cells are estimated anew in each fold.

    Parameters
    ----------
    X : (rows, variables) array_like
    model : Model
    k, seed : int
    progress : callable, optional
    estimated : (rows, variables) bool array, optional
    rank : int
        How many components estimated those cells.
    ties : Ties, optional
        The means of its batches are taken without the row too.

    Returns
    -------
    Distances
        Not in the order of X.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[1], [2], [3]]  # without 1, the mean is 2.5 and the variance 0.5
    >>> np.sort(held_out_distances(X, fit(X), k=1).t2).round(4)
    array([0. , 4.5, 4.5])
    """
    kept = kept_components(model, k)
    table, estimated = with_mask(model, X, estimated)
    check_whole(rank, "rank", 0)
    check_seed(seed)
    check_progress(progress)
    blocks_of(ties, table)  # which checks them
    batches = ties.batches if ties else None
    fitted = table.shape[1] + (0 if batches is None else batches.max())
    if len(table) >= AMPLE_ROWS * fitted:
        found = distances(model, table, k, estimated)
        check_fitted_rows(model, table, found.t2)
        return found
    check_fitted_rows(model, table)
    gather = partial(refill, estimated=estimated, rank=rank, scaling=model.scaling, rounds=1)
    parts = [
        _distances(trained, rows, None if estimated is None else estimated[rows.rows])
        for trained, rows in held_out(table, kept, k, seed, progress, gather, batches)
    ]
    t2, q = np.concatenate([np.empty((2, 0)), *parts], axis=1)
    return Distances(t2, None if kept.complete else q)


def unseen_limits(
    model: Model, held_out: Distances, k: int, confidence: float = 0.95, new_rows: int = 1
) -> Limits:
    """As `new_row_limits`, from the fitted rows' held-out distances.

    Parameters
    ----------
    model : Model
    held_out : Distances
    k : int
    confidence : float
    new_rows : int
        How many will be checked. The more, the further out the `far` limits.

    Returns
    -------
    Limits

    References
    ----------
    Tracy, Young and Mason (1992). Journal of Quality Technology 24, 88–95.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> round(unseen_limits(fit(X), held_out_distances(X, fit(X), 1), 1).t2, 2)
    12.66
    """
    check_confidence(confidence)
    n = kept_components(model, k).rows
    _check_distances(held_out, "held_out")
    check_whole(new_rows, "new_rows", 0)

    def formula(level: float) -> float:
        return k * (n**2 - 1) / (n * (n - k)) * f_quantile(level, k, n - k)

    if not len(held_out.t2):
        return Limits(formula(confidence), None)
    return _limits(held_out, formula, confidence, max(new_rows, n))


def row_contributions(model: Model, row: ArrayLike, k: int) -> Contributions:
    """What each variable adds to the distances of one row.

    Parameters
    ----------
    model : Model
    row : (variables,) array_like
        In original units.
    k : int

    Returns
    -------
    Contributions

    References
    ----------
    Westerhuis, Gurden and Smilde (2000). Chemom. Intell. Lab. Syst. 51, 95–114.

    Examples
    --------
    >>> from pca_core import fit
    >>> model = fit([[4, 11], [8, 4], [13, 5], [7, 14]], "none")
    >>> row_contributions(model, [4, 11], k=1).q.round(2)  # rebuilt as 5.6003, 12.0744
    array([2.56, 1.15])
    """
    kept = kept_components(model, k)
    if hasattr(row, "to_frame") and hasattr(row, "index"):  # a pandas Series: its index has names
        row = row.to_frame().T
    table = model.prepare(row if column_names(row) else as_reals(row, "The row").reshape(1, -1))
    if len(table) != 1:
        raise DataError(f"Contributions are those of one row, not of {len(table)}.")
    check_finite(table)
    prepared = table[0]
    scores = prepared @ kept.weights
    t2 = prepared * (kept.weights @ (scores / kept.eigenvalues))
    return Contributions(t2, None if kept.complete else (prepared - kept.weights @ scores) ** 2)


def _check_distances(found: Distances, name: str) -> None:
    check_type(found, name, Distances)
    rows = np.size(found.t2)
    for each in [found.t2] if found.q is None else [found.t2, found.q]:
        column = as_column(each, name, rows)
        if not (np.isfinite(column) & (column >= 0)).all():
            raise DataError(f"{name} must not be negative, infinite or missing (NaN).")


@np.errstate(invalid="ignore")
def _distances(kept: Model, X: Rows, estimated: Mask | None) -> tuple[Floats, Floats]:
    t2, q = np.empty((2, len(X)))
    directions = (kept.weights / kept.scale[:, None]).T
    patterns, units = kept.weights * kept.scale[:, None], 1 / kept.scale[:, None]

    def measure(blocks: Blocks) -> None:
        for rows, block in blocks:
            scores = directions @ block.T
            residual = np.empty_like(block).T
            np.matmul(patterns, scores, out=residual)
            residual -= block.T
            residual *= units
            if estimated is not None:
                residual *= ~estimated[rows].T
            np.einsum("ji,ji->i", residual, residual, out=q[rows])
            np.dot(1 / kept.eigenvalues, np.square(scores, out=scores), out=t2[rows])

    over_blocks(measure, X, kept.mean)
    if estimated is not None:  # at most doubled: a few cells cannot speak for a whole row
        q /= np.maximum(1 - estimated.mean(axis=1), 0.5)
    return t2, q


def _limits(
    found: Distances, formula: Callable[[float], float] | None, confidence: float, rows: int
) -> Limits:
    """`formula` gives the quantiles of T² in normal data."""
    result = Limits(None, None)
    if formula is not None:
        tail, usual = Tail.of(found.t2), formula(confidence)
        t2 = (tail.refutes(usual, confidence) and tail.limit(confidence)) or usual
        far = max(tail.far(t2, rows), formula(1 - FALSE_ALARMS / rows))
        result = Limits(t2, None, t2_far=far, t2_by_formula=t2 == usual)
    if found.q is not None and (q := (tail := Tail.of(found.q)).limit(confidence)):
        result = replace(result, q=q, q_far=tail.far(q, rows))
    return result
