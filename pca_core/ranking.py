"""Ranks on one component, and how far they would move with another sample of rows."""

from contextlib import suppress

import numpy as np

from pca_core._solver.blocks import centred_product
from pca_core.base import DataError, Floats, Indices, Mask, Progress, divide, steps
from pca_core.bootstrap import SPARE_COMPONENTS, TAIL, resample
from pca_core.fitting import fit_rows
from pca_core.model import Model
from pca_core.rotation import Method, rotate, with_rotation

FEWEST_ROWS = 8
TIE = 1e-13  # of the range: equal rows may differ by rounding
_CHI2_95 = 5.991  # with two degrees of freedom


def ranks(values: Floats) -> Indices:
    """1 for the highest. Equal values share the best of their places: 1, 2, 2, 4."""
    order = np.argsort(-values)
    ordered, found = values[order], np.empty(len(values), np.intp)
    lower = np.append(True, -np.diff(ordered) > TIE * (ordered[0] - ordered[-1]))
    found[order] = np.maximum.accumulate(np.where(lower, np.arange(1, len(values) + 1), 0))
    return found


def ranks_among(values: Floats, others: Floats) -> Indices:
    """The rank that each value would have if it alone joined the others."""
    above = values + TIE * np.ptp(others)
    return len(others) + 1 - np.searchsorted(np.sort(others), above, side="right")


def rivals(model: Model, component: int) -> list[int]:
    """The neighbours that may be as large as this component, by Anderson's (1963) test at 5%."""
    own, found = model.eigenvalues[component], []
    for other in {component - 1, component + 1} & {*range(len(model.eigenvalues))}:
        ratio = model.eigenvalues[other] / own
        if (model.rows - 1) * np.log((1 + ratio) ** 2 / (4 * ratio)) < _CHI2_95:
            found.append(other)
    return sorted(found)


def rank_ranges(
    X: Floats,
    model: Model,
    weights: Floats,
    k: int,
    rotation: Method | None = None,
    estimated: Mask | None = None,
    rank: int = 0,
    progress: Progress | None = None,
    repeats: int = 199,
) -> Indices:
    """(2, rows): the best and worst rank of a 95% range, for the score with these `weights`.

    Each draw fits rows drawn with replacement, and ranks all of X on the most similar of its
    components: the first k and a few more, or the first k after a `rotation`. A row with
    `estimated` cells, which came from `rank` components, also moves by their likely error.
    """
    if len(X) < FEWEST_ROWS:
        raise DataError(f"The ranges of the ranks need at least {FEWEST_ROWS} rows.")
    random, tail = np.random.default_rng(0), max(1, round(TAIL * (repeats + 1)))
    own = ranks(centred_product(X, model.mean, (weights / model.scale)[:, None])[:, 0])
    errors = None if estimated is None else _errors(model.prepare(X), weights, estimated, rank)
    best = np.full((tail, len(X)), len(X), np.int32)
    worst = np.zeros_like(best)  # negated, so that the smallest are kept here too
    for _ in steps(repeats, progress):
        drawn = fit_rows(resample(X, random), model.scaling, k + SPARE_COMPONENTS)
        candidates = drawn.weights
        if rotation:
            with suppress(DataError):  # this draw has no k components to tell apart
                candidates = with_rotation(drawn, rotate(drawn, k, rotation)).weights[:, :k]
        cosines = divide(weights @ candidates, np.linalg.norm(candidates, axis=0))
        closest = int(np.abs(cosines).argmax())
        theirs = np.copysign(1, cosines[closest]) * candidates[:, closest] / drawn.scale
        scores = centred_product(X, model.mean, theirs[:, None])[:, 0]
        if errors is not None:
            scores += errors * random.standard_normal(len(X))
        places = ranks(scores).astype(np.int32)
        _keep_smallest(best, places)
        _keep_smallest(worst, -places)
    return np.array([np.minimum(best[-1], own), np.maximum(-worst[-1], own)])


def _keep_smallest(kept: np.ndarray, new: np.ndarray) -> None:
    """Each column stays in order. A range needs only the tails, not every draw of every row."""
    for level in kept:
        level[:], new = np.minimum(level, new), np.maximum(level, new)


def _errors(Z: Floats, weights: Floats, estimated: Mask, rank: int) -> Floats:
    """(rows,): the deviation of a score's error from its estimated cells.

    Each variable is taken as a slope times the score, plus a part of its own. No estimate knows
    that part, and the measured cells tell the score only so well. Means tell nothing of it.
    """
    scores, measured = Z @ weights, ~estimated
    scores /= scores.std()
    slopes = divide(np.einsum("ij,ij,i->j", Z, measured, scores), scores**2 @ measured)
    own = ((Z - np.outer(scores, slopes)) ** 2).mean(axis=0, where=measured)
    known = measured @ divide(slopes**2, own) if rank else 0
    shared = (estimated @ (weights * slopes)) ** 2 / (1 + known)
    return np.asarray(np.sqrt(shared + estimated @ (weights**2 * own)))
