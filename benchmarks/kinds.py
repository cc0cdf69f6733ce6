"""Counts beside DESeq2, and categories beside FactoMineR: from the table to the scores."""

from collections.abc import Iterator

import numpy as np

from benchmarks.analysed import from_table, table_of
from benchmarks.fit import table
from benchmarks.r_peer import r_seconds
from benchmarks.timing import Result
from pca_core.base import Floats

_VST = "{v <- vst(X); prcomp(t(v[order(-rowVars(v))[1:500], ]))}"
_AS_COUNTS = 'X <- t(X); storage.mode(X) <- "integer"'
_AS_FACTORS = (
    "X <- as.data.frame(X); X[13:20] <- Map(function(x, n) factor(paste(n, x)), X[13:20], 1:8)"
)


def _reads(samples: int, genes: int = 30_000) -> Floats:
    """Negative binomial counts at unequal depths, with a tenth of the genes changed in half."""
    random = np.random.default_rng(0)
    means = np.outer(random.uniform(0.5, 2, samples), random.lognormal(4, 2, genes))
    means[::2, ::10] *= random.lognormal(0, 1, genes // 10)
    return random.negative_binomial(10, 10 / (10 + means)).astype(float)


def _counts(samples: int, runs: int, goal: float | None) -> Iterator[Result]:
    X = _reads(samples)
    if (theirs := r_seconds("DESeq2", _VST, X, _AS_COUNTS, runs)) is not None:
        ours = from_table(table_of(X, {}), lambda result: result.scores(), kind="counts")
        work = f"Counts, {X.shape[1]:,} genes x {samples:,} samples"
        yield Result(work, "DESeq2::vst + prcomp", ours, theirs, goal)


def _famd(rows: int, runs: int, goal: float | None) -> Iterator[Result]:
    """Twelve numbers, and eight more cut into five categories each."""
    X = table(rows, 20, factors=4)
    codes = {f"c{n}": (5 * X[:, n].argsort().argsort() // rows) for n in range(12, 20)}
    X[:, 12:] = np.column_stack([*codes.values()])
    theirs = r_seconds("FactoMineR", "FAMD(X, graph = FALSE)", X, _AS_FACTORS, runs)
    if theirs is not None:
        mixed, roles = table_of(X[:, :12], codes), dict.fromkeys(codes, "variable")
        ours = from_table(mixed, lambda result: result.scores(), roles=roles, k=5)
        work = f"FAMD, {rows:,} rows of 12 numbers and 8 categories"
        yield Result(work, "FactoMineR::FAMD", ours, theirs, goal)


def run() -> Iterator[Result]:
    yield from _counts(100, runs=2, goal=5.0)
    yield from _counts(1000, runs=1, goal=None)
    yield from _famd(50_000, runs=2, goal=10.0)
    yield from _famd(500_000, runs=1, goal=None)
