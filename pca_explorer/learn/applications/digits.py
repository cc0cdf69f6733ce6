"""The handwritten digits: their components, noise taken out of them, and views of them.

They are public, so all visitors share the results.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from pca_core import Model, fit, without_blas_threads
from pca_core.base import Floats, Indices

SIDE = 8
DARKEST = 16


@dataclass(frozen=True, eq=False)
class Digits:
    values: Floats  # (pictures, pixels), from 0 to DARKEST
    labels: Indices
    model: Model


@cache
def digits() -> Digits:
    from sklearn.datasets import load_digits

    values, labels = load_digits(return_X_y=True)
    return Digits(values, labels, fit(values, "none"))


@dataclass(frozen=True, eq=False)
class Noisy:
    """Errors are root mean squares against the clean digits, which the fit never sees."""

    values: Floats
    model: Model
    error: float
    errors: Floats  # rebuilt from k = 1, 2, ...

    @property
    def best_k(self) -> int:
        return int(self.errors.argmin()) + 1

    def rebuilt(self, rows: slice, k: int) -> Floats:
        return self.model.reconstruct(self.model.project(self.values[rows], k))


@lru_cache(maxsize=8)
def noisy(deviation: float) -> Noisy:
    clean = digits().values
    values = clean + np.random.default_rng(0).normal(0, deviation, clean.shape)

    def error(estimate: Floats) -> float:
        return float(np.sqrt(np.mean((estimate - clean) ** 2)))

    with without_blas_threads():
        model = fit(values, "none")
        scores = model.project(values)
        errors = [error(model.reconstruct(scores[:, :k])) for k in range(1, scores.shape[1] + 1)]
    return Noisy(values, model, error(values), np.array(errors))


@dataclass(frozen=True, eq=False)
class Sorting:
    """A view of the digits, and the share of them that lie nearest their own digit's centre."""

    columns: tuple[int, ...]
    coordinates: Floats
    centres: Floats  # (10, columns)
    share: float


def by_components(k: int) -> Sorting:
    return _best_sorting(digits().model.project(digits().values, k), [tuple(range(k))])


@cache
def by_pixels(k: int) -> Sorting:
    """The best of all single pixels or pairs; after that, the best one to add."""
    pixels = range(SIDE * SIDE)
    if k <= 2:
        return _best_sorting(digits().values, [*combinations(pixels, k)])
    chosen = by_pixels(k - 1).columns
    return _best_sorting(digits().values, [(*chosen, i) for i in pixels if i not in chosen])


def _best_sorting(values: Floats, candidates: list[tuple[int, ...]]) -> Sorting:
    labels = digits().labels
    centres = np.array([values[labels == digit].mean(axis=0) for digit in range(10)])
    squares = np.ascontiguousarray((values.T[:, :, None] - centres.T[:, None, :]) ** 2)

    def share(columns: tuple[int, ...]) -> float:
        return float(np.mean(squares[[*columns]].sum(axis=0).argmin(axis=1) == labels))

    best = max(candidates, key=share)
    return Sorting(best, values[:, best], centres[:, best], share(best))
