"""How much shares and loadings would move with another sample of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Subset
from pca_core.base import DataError, Floats, Mask, Progress, Reals, steps
from pca_core.checks import check_progress, check_seed, check_whole
from pca_core.columns import find_constants
from pca_core.fitting import fit_rows
from pca_core.missing import refill
from pca_core.model import Model, check_fitted_rows, kept_components, with_mask

__all__ = ["Bootstrap", "bootstrap"]

TAIL = 0.025
# The last kept component may trade places with those just after it.
SPARE_COMPONENTS = 2


@dataclass(frozen=True)
class Bootstrap:
    """95% intervals: (k,) for the shares of another sample of this size, and (variables, k) for
    the true loadings."""

    share_low: Floats
    share_high: Floats
    loading_low: Floats
    loading_high: Floats


def bootstrap(
    X: ArrayLike,
    model: Model,
    k: int,
    repeats: int = 200,
    seed: int = 0,
    progress: Progress | None = None,
    estimated: Mask | None = None,
    rank: int = 0,
    rescale: Callable[[Reals], Floats] | None = None,
) -> Bootstrap:
    """Refit on rows drawn with replacement, matching each fit's loadings to the model's.

    The `estimated` cells are estimated anew in each draw.

    Parameters
    ----------
    X : (rows, variables) array_like
        The fitted rows.
    model : Model
    k, repeats, seed : int
    progress : callable, optional
    estimated : (rows, variables) bool array, optional
    rank : int
        How many components estimated those cells.
    rescale : callable, optional
        If X was scaled before the fit, what gives drawn rows their own scales.

    Returns
    -------
    Bootstrap

    References
    ----------
    Timmerman, Kiers and Smilde (2007). Br. J. Math. Stat. Psychol. 60, 295–314.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = np.outer(range(20), [1, 2, 3])  # on one line
    >>> bootstrap(X, fit(X), k=1, repeats=20).loading_low.round(4).ravel()
    array([1., 1., 1.])
    """
    table, estimated = with_mask(model, X, estimated)
    check_fitted_rows(model, table)
    kept = kept_components(model, k)
    check_whole(repeats, "repeats", 2)
    check_whole(rank, "rank", 0)
    check_seed(seed)
    check_progress(progress)
    if rescale is not None and not callable(rescale):
        raise DataError("rescale must be a function or None.")
    if len(table) < 4:
        raise DataError("The bootstrap needs at least four rows.")
    random = np.random.default_rng(seed)
    tail = max(1, round(TAIL * (repeats + 1)))
    shares, loadings = np.zeros((repeats, k)), []
    for repeat in steps(repeats, progress):
        rows = refill(resample(table, random), estimated, rank, model.scaling)
        refitted = fit_rows(
            rescale(rows[:]) if rescale else rows, model.scaling, k + SPARE_COMPONENTS
        )
        shares[repeat, : len(refitted.shares)] = refitted.shares[:k]
        loadings.append(refitted.loadings @ _match(refitted, kept))
        if len(loadings) > 6 * tail:
            loadings = _tails(loadings, tail)
    # Repeated rows inflate the leading shares, so the draws are centred on the model's. Another
    # sample differs from this one by the errors of both.
    places = np.argsort(np.argsort(-kept.shares, kind="stable"))
    shares = kept.shares + np.sqrt(2) * (shares - np.median(shares, axis=0))[:, places]
    # The first holds at least an even share, and the j-th at most one j-th.
    shares = shares.clip(np.where(places == 0, 1 / min(table.shape), 0), 1 / (places + 1))
    share_tails, loading_tails = _tails(list(shares), tail), _tails(loadings, tail)
    return Bootstrap(
        share_tails[tail - 1], share_tails[tail], loading_tails[tail - 1], loading_tails[tail]
    )


def resample(X: Floats, random: np.random.Generator) -> Subset:
    """Rows drawn with replacement, in file order, and not all alike."""
    for _ in range(100):
        counts = np.bincount(random.integers(len(X), size=len(X)), minlength=len(X))
        rows = Subset(X, np.repeat(np.arange(len(X)), counts))
        if not find_constants(rows).all():
            return rows
    raise DataError("Too few rows differ for the bootstrap.")


def _match(refitted: Model, model: Model) -> Floats:
    """(refitted components, k): ±1 where two components pair up, the most alike first."""
    cosines = refitted.weights.T @ model.weights
    free, match = np.abs(cosines), np.zeros_like(cosines)
    for _ in range(min(cosines.shape)):
        theirs, ours = np.unravel_index(np.argmax(free), free.shape)
        match[theirs, ours] = np.copysign(1, cosines[theirs, ours])
        free[theirs, :] = free[:, ours] = -1
    return match


def _tails(draws: list[Floats], count: int) -> list[Floats]:
    """Cell by cell, the lowest and highest `count` draws in order: all that an interval needs."""
    ordered = np.sort(np.stack(draws, axis=-1))
    return [ordered[..., place].copy() for place in (*range(count), *range(-count, 0))]
