"""This tree beside the checkout of an earlier release that BASELINE names.

Each side runs in a process of its own, on the same files. The earlier one is stopped once it has
taken long enough to settle the goal, or at the limit.
"""

import os
import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.timing import Result, race
from pca_core import fit
from pca_core.base import Floats

HERE = Path(__file__).parent.parent
LONGEST = 240  # seconds

# Each program is given a file, and prints the seconds that its work took.
_TIMED = """
import sys, time
{prepare}
print(flush=True)
start = time.perf_counter()
{work}
print(time.perf_counter() - start)
"""
_VARIMAX = _TIMED.format(
    prepare="import numpy, pca_core.rotation; model = pca_core.fit(numpy.load(sys.argv[1]))",
    work="pca_core.rotation.varimax(model, int(sys.argv[2]))",
)
_ANALYZE = _TIMED.format(
    prepare="import os, tempfile; out = tempfile.mkdtemp(dir=os.path.dirname(sys.argv[1]))",
    work="from pca_explorer.cli import main\n"
    "sys.argv = ['pca-explorer', 'analyze', sys.argv[1], '--out', out]\n"
    "assert not main()",
)
_RUN = _TIMED.format(
    prepare="""
from dataclasses import replace
from pca_explorer.analysis.run import Project, run
try:
    from pca_explorer.choices import ReadOptions, Source
except ImportError:
    from pca_explorer.tables.table import ReadOptions, Source
run(Project(Source("first.csv", b"a,b\\n1,2\\n3,5\\n4,4\\n")))
project = Project(Source("table.csv", open(sys.argv[1], "rb").read()))
if sys.argv[2:]:
    project = replace(project, options=ReadOptions(samples_in=sys.argv[2]))""",
    work="run(project)",
)


def timed(tree: Path, program: str, arguments: list[str], limit: float | None) -> float | None:
    """None if the work was stopped at the limit."""
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments],
        cwd=tree,  # which Python looks in first
        bufsize=0,  # or readline might take more than its line
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as child:
        assert child.stdout
        child.stdout.readline()  # the work starts
        try:
            printed, complaints = child.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            child.kill()
            return None
    if child.returncode:
        raise RuntimeError(complaints.decode())
    return float(printed.split()[-1])


def beside(work: str, goal: float | None, program: str, *given: object) -> Result:
    arguments = [str(each) for each in given]
    ours = timed(HERE, program, arguments, None)
    assert ours is not None
    limit = min(LONGEST, max(15, 1.2 * (goal or 1) * ours))
    theirs = timed(Path(os.environ["BASELINE"]), program, arguments, limit)
    return Result(work, "the baseline", ours, theirs or limit, goal, over=theirs is None)


def factors(rows: int, columns: int, count: int = 5) -> Floats:
    random = np.random.default_rng(0)
    signal = random.normal(size=(rows, count)) @ random.normal(size=(count, columns))
    return signal + random.normal(size=(rows, columns))


def written(path: Path, X: Floats, **texts: object) -> Path:
    numbers = {f"x{place}": column for place, column in enumerate(X.T)}
    pl.DataFrame(texts | numbers).write_csv(path, float_precision=4)
    return path


def rotations(folder: Path) -> Iterator[Result]:
    for columns, count, k in (60_000, 5, 20), (60_000, 5, 98), (20_000, 0, 20):
        np.save(file := folder / "table.npy", factors(100, columns, count))
        work = f"Varimax of {columns:,} variables{'' if count else ' of noise'}, k = {k}"
        yield beside(work, 10, _VARIMAX, file, k)


def files(folder: Path) -> Iterator[Result]:
    random, file = np.random.default_rng(0), folder / "table.csv"
    written(file, factors(1_000_000, 20))
    yield beside("`analyze --out`, 1,000,000 x 20", 5, _ANALYZE, file)
    words = random.choice(["oak", "ash", "elm", "yew"], (2000, 1000))
    written(file, factors(1000, 5), **{f"t{place}": each for place, each in enumerate(words)})
    yield beside("`analyze --out`, 1,000 x 2,000 text columns", 5, _ANALYZE, file)

    names = [f"ENSG{number:08}" for number in range(900_000)]
    written(file, factors(900_000, 20), id=names, site=random.choice(list("ABCD"), 900_000))
    yield beside("Read and fit, 900,000 x 22", None, _RUN, file)
    for rows, columns in (100_000, 50), (200, 20_000):
        written(file, factors(rows, columns))
        yield beside(f"Read and fit, {rows:,} x {columns:,}", None, _RUN, file)
    counts = random.poisson(np.exp(random.normal(3, 2, (60_000, 1)) + factors(60_000, 200) / 5))
    written(file, counts, gene=names[:60_000])
    yield beside("Read, turn and fit, 60,000 genes x 200", None, _RUN, file, "columns")


def bare_fit(X: Floats) -> Floats:
    values, vectors = np.linalg.eigh(X @ X.T)
    return np.asarray((vectors[:, 1:] / np.sqrt(values[1:])).T @ X)


def wide_fits() -> Iterator[Result]:
    for rows, columns in (160, 24_000), (700, 14_000):
        X = factors(rows, columns)
        # After the bare calls BLAS's threads spin for a while, on the cores that ours need.
        times = race(partial(fit, X), partial(bare_fit, X), rest=0.15)
        yield Result(f"Fit, {rows} x {columns:,}", "Gram, `eigh` and weights", *times, 1 / 1.25)
    X = factors(3000, 3100, count=0)
    tracemalloc.start()
    fit(X, max_components=10)
    extra = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    work = "Extra memory, ten components of 3,000 x 3,100 noise"
    yield Result(work, "the data", extra / 1e6, X.nbytes / 1e6, 1 / 2.5, "MB")


def run() -> Iterator[Result]:
    yield from wide_fits()
    if "BASELINE" in os.environ:
        with TemporaryDirectory() as folder:
            yield from rotations(Path(folder))
            yield from files(Path(folder))
