"""PERMANOVA beside vegan, clusters beside FactoMineR, and the Groups page at a million rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.analysed import analysed, from_table, table_of
from benchmarks.r_peer import r_seconds
from benchmarks.timing import Result, seconds
from pca_core.base import Floats, Indices
from pca_core.comparison import permanova
from pca_explorer.analysis.cache import run_all
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.clusters import clusters
from pca_explorer.analysis.result import Result as Analysis
from pca_explorer.topics.clusters import CLUSTERS
from pca_explorer.topics.comparison import COMPARISON
from pca_explorer.topics.heatmap import CLUSTERED
from pca_explorer.topics.topic import Topic

_ADONIS = "adonis2(dist(X[, -1]) ~ factor(X[, 1]), permutations = 999)"
_HCPC = "HCPC(PCA(X, ncp = 5, graph = FALSE), nb.clust = -1, graph = FALSE)"


def _planted(rows: int, apart: float) -> tuple[Floats, Indices]:
    """Four groups of unequal sizes, in twenty variables."""
    random = np.random.default_rng(0)
    codes = random.choice(4, rows, p=[0.4, 0.3, 0.2, 0.1])
    return random.normal(random.normal(0, apart, (4, 20))[codes]), codes


def _permanova() -> Iterator[Result]:
    X, codes = _planted(1000, 0.1)
    if (theirs := r_seconds("vegan", _ADONIS, np.column_stack([codes, X]))) is not None:
        ours = min(seconds(lambda: permanova(X, codes)) for _ in range(5))
        yield Result("PERMANOVA, 1,000 x 20, 999 permutations", "vegan::adonis2", ours, theirs, 50)


def _clusters() -> Iterator[Result]:
    X, _ = _planted(5000, 1.5)
    if (theirs := r_seconds("FactoMineR", _HCPC, X)) is not None:
        table = table_of(X, {})
        assert clusters(analysed(table, k=5, cluster_count="auto")).count == 4
        ours = from_table(table, clusters, k=5, cluster_count="auto")
        work = "Fit, choose and find clusters, 5,000 x 20"
        yield Result(work, "FactoMineR::HCPC", ours, theirs, 10)


def _shown(topic: Topic, result: Analysis) -> None:
    run_all(topic.jobs(result), None)
    topic.section(result, Focus())


def _million() -> Iterator[Result]:
    """The peers cannot do these: each holds the distance between every two rows."""
    X, codes = _planted(1_000_000, 1.5)
    table = table_of(X, {"group": codes})
    for work, topic, choices in [
        ("compare four groups", COMPARISON, {}),
        ("find and describe clusters", CLUSTERS, {"cluster_count": "auto"}),
        ("make the heatmap", CLUSTERED, {}),
    ]:
        ours = from_table(table, partial(_shown, topic), k=5, **choices)
        yield Result(f"Fit and {work}, 1,000,000 x 20", "a wait of five seconds", ours, 5.0)


def run() -> Iterator[Result]:
    yield from _permanova()
    yield from _clusters()
    yield from _million()
