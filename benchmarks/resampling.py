"""Parallel analysis beside psych."""

from collections.abc import Iterator

from benchmarks.fit import table
from benchmarks.r_peer import r_seconds
from benchmarks.timing import Result, seconds
from pca_core import fit
from pca_core.selection import parallel_analysis


def run() -> Iterator[Result]:
    X = table(10_000, 30, factors=4)
    theirs = r_seconds("psych", 'fa.parallel(X, fa = "pc", n.iter = 100, plot = FALSE)', X)
    if theirs is not None:
        ours = min(seconds(lambda: parallel_analysis(X, fit(X), 100)) for _ in range(5))
        work = "Parallel analysis, 10,000 x 30, 100 permutations"
        yield Result(work, "psych::fa.parallel", ours, theirs, 10.0)
