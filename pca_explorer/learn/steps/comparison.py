"""The same PCA from scikit-learn, and in the conventions of other tools."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_core import Model, Progress, fit
from pca_core.base import Floats

_MOST_CELLS = 20_000_000
_LONGEST_SHORT_SIDE = 1000
_COMPARED_CELLS = 500_000
_AGREEMENT = 1e-6


@dataclass(frozen=True, eq=False)
class Fits:
    """One table, fitted by both."""

    shape: tuple[int, int]
    values: Floats  # its first rows, whose scores are compared
    ours: Model
    theirs: Any


@dataclass(frozen=True, eq=False)
class Pair:
    ours: Floats
    theirs: Floats

    @property
    def difference(self) -> float:
        return float(np.abs(self.ours - self.theirs).max())

    @property
    def agrees(self) -> bool:
        return self.difference <= _AGREEMENT * float(np.abs(self.ours).max())


@dataclass(frozen=True, eq=False)
class Comparison:
    eigenvalues: Pair
    weights: Pair
    scores: Pair
    rebuilt: Pair
    flipped: list[int]  # components that scikit-learn points the other way; turned back here

    @property
    def agrees(self) -> bool:
        return all(p.agrees for p in (self.eigenvalues, self.weights, self.scores, self.rebuilt))


def checked_shape(rows: int, variables: int) -> tuple[int, int]:
    """All of a table, or the corner that a full SVD gets through in a few seconds."""
    if min(rows, variables) > _LONGEST_SHORT_SIDE:
        return _LONGEST_SHORT_SIDE, _LONGEST_SHORT_SIDE
    most = _MOST_CELLS // min(rows, variables) // (1 + min(rows, variables) // 250)
    return min(rows, most), min(variables, most)


def fit_both(values: Floats, model: Model, _: Progress | None = None) -> Fits:
    from sklearn.decomposition import PCA

    rows, variables = checked_shape(*values.shape)
    if (rows, variables) != values.shape:
        values = values[np.linspace(0, len(values) - 1, rows).astype(np.intp), :variables]
        model = fit(values, model.scaling)
    # Its default solver forms the covariance before centring, and can lose every digit.
    theirs = PCA(svd_solver="full", copy=False).fit(model.prepare(values))
    return Fits((rows, variables), values[: max(10, _COMPARED_CELLS // variables)], model, theirs)


def compare(fits: Fits, k: int, flips: tuple[int, ...] = ()) -> Comparison:
    """Every eigenvalue; and the weights, leading rows' scores and rebuilt rows for k components."""
    count = len(fits.ours.eigenvalues)
    ours, theirs, k = fits.ours.flipped(i for i in flips if i < count), fits.theirs, min(k, count)
    values, weights = fits.values, theirs.components_[:k].T
    signs = np.where((weights * ours.weights[:, :k]).sum(axis=0) < 0, -1, 1)
    our_scores, their_scores = ours.project(values, k), theirs.transform(ours.prepare(values))
    their_scores[:, k:] = 0
    rebuilt = theirs.inverse_transform(their_scores) * ours.scale + ours.mean
    return Comparison(
        Pair(ours.eigenvalues, theirs.explained_variance_[:count]),
        Pair(ours.weights[:, :k], weights * signs),
        Pair(our_scores, their_scores[:, :k] * signs),
        Pair(ours.reconstruct(our_scores), rebuilt),
        np.flatnonzero(signs < 0).tolist(),
    )


def conventions(row: Floats, model: Model, standardized: Model) -> dict[str, Floats]:
    """For each tool: PC1's eigenvalue, the row's score, and what it lists for the first variable.

    The last three tools standardize unless told not to.
    """

    def first(fitted: Model) -> Floats:
        score = fitted.project(row[None], 1)[0, 0]
        return np.array([fitted.eigenvalues[0], score, fitted.weights[0, 0]])

    c, ours, usual = model.rows / (model.rows - 1), first(model), first(standardized)
    spread = np.sqrt(usual[0])
    by_n = {"divisor n": ours * [1 / c, 1, 1]} if model.scaling == "none" else {}
    return {
        "prcomp": ours,
        **by_n,
        "FactoMineR": usual * [1, np.sqrt(c), spread],
        "psych": usual * [1, 1 / spread, spread],
        "StandardScaler": usual * [c, np.sqrt(c), 1],
    }
