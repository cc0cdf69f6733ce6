"""The fit beside scikit-learn, prince, FactoMineR and its own limit."""

import importlib.util
import tracemalloc
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.r_peer import r_seconds
from benchmarks.timing import Result, race, seconds
from pca_core import Scaling, fit
from pca_core.base import Floats

SHAPES = [
    (150, 4),
    (10_000, 30),
    (1_000_000, 20),
    (200_000, 100),
    (20_000, 784),
    (5_000, 2_000),
    (200, 20_000),
    (1_000, 20_000),
]
STANDARDIZED_GOALS = {(1_000_000, 20): 4.0, (200, 20_000): 10.0}
LEADING_SHAPES = [(5_000, 2_000), (1_000, 20_000)]
OTHER_PEER_SHAPES = [(10_000, 30), (200, 20_000)]
LIMIT_SHAPES = [(1_000_000, 20), (200_000, 100), (20_000, 784)]


def table(rows: int, variables: int, factors: int = 10) -> Floats:
    """Seeded hidden factors plus noise, in mixed units and away from the origin."""
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, variables))
    X += random.standard_normal((rows, factors)) @ random.standard_normal((factors, variables))
    X *= random.uniform(0.5, 5, variables)
    X += random.uniform(-100, 100, variables)
    return X


def _size(X: Floats) -> str:
    return f"{len(X):,} x {X.shape[1]:,}"


def _against_scikit_learn(
    X: Floats, scaling: Scaling, k: int | None, work: str, goal: float | None
) -> Result:
    if scaling == "standard":
        name, peer = "StandardScaler + PCA", make_pipeline(StandardScaler(), PCA(k))
    else:
        name, peer = "scikit-learn PCA", PCA(k)
    times = race(partial(fit, X, scaling, k), partial(peer.fit, X), budget=2.0)
    return Result(f"{work}, {_size(X)}", name, *times, goal)


def _every_shape(scaling: Scaling, work: str, each: float, overall: float) -> Iterator[Result]:
    results = []
    for shape in SHAPES:
        goal = STANDARDIZED_GOALS.get(shape, each) if scaling == "standard" else each
        results.append(_against_scikit_learn(table(*shape), scaling, None, work, goal))
        yield results[-1]
    ours = geometric_mean(result.ours for result in results)
    theirs = geometric_mean(result.theirs for result in results)
    yield Result(f"{work}, geometric mean", results[0].peer, ours, theirs, overall)


def _leading() -> Iterator[Result]:
    for shape in LEADING_SHAPES:
        X = table(*shape)
        yield _against_scikit_learn(X, "standard", 10, "Ten components, standardized", 2.0)
        yield _against_scikit_learn(X, "none", 10, "Ten components, unscaled", 2.0)
        # The hardest case for us. The peer does not converge here, and stops all the same.
        noise = table(*shape, factors=0)
        yield _against_scikit_learn(noise, "standard", 10, "Ten components of pure noise", 2.0)


def _memory() -> Result:
    X = table(1_000_000, 20)
    tracemalloc.start()
    fit(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    work = f"Extra memory of a fit, {_size(X)}"
    return Result(work, "the data's size", peak / 1e6, X.nbytes / 1e6, 10.0, "MB")


def _limits() -> Iterator[Result]:
    for shape in LIMIT_SHAPES:
        X = table(*shape)
        times = race(partial(fit, X), partial(np.matmul, X.T, X), budget=2.0)
        yield Result(f"Standardized fit, {_size(X)}", "the product XᵀX alone", *times)
    times = race(partial(fit, X), lambda: np.linalg.eigh(X.T @ X), budget=2.0)
    yield Result(f"Standardized fit, {_size(X)}", "XᵀX and its eigenvectors alone", *times)


def _other_peers() -> Iterator[Result]:
    for shape in OTHER_PEER_SHAPES:
        X = table(*shape)
        work, count = f"Standardized fit, {_size(X)}", min(len(X) - 1, X.shape[1])
        if importlib.util.find_spec("prince") is None:
            print(f"Skipped, as prince is not installed: {work}")
        else:
            import pandas as pd

            prince = importlib.import_module("prince")
            peer = partial(prince.PCA(n_components=count).fit, pd.DataFrame(X))
            yield Result(work, "prince", *race(partial(fit, X), peer, budget=2.0))
        theirs = r_seconds("FactoMineR", f"PCA(X, ncp = {count}, graph = FALSE)", X)
        if theirs is not None:
            ours = min(seconds(partial(fit, X)) for _ in range(5))
            yield Result(work, "FactoMineR", ours, theirs)


def run() -> Iterator[Result]:
    yield from _every_shape("standard", "Standardized fit", each=2.0, overall=8.0)
    yield from _every_shape("none", "Unscaled fit", each=1.0, overall=4.0)
    yield from _leading()
    yield _memory()
    yield from _limits()
    yield from _other_peers()
