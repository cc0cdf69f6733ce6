"""A long log: its dates beside pandas, and Over time beside the reading of its file."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.fit import table
from benchmarks.timing import Result, seconds
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.run import run as analyse
from pca_explorer.analysis.timeline import offered_times
from pca_explorer.choices import Project, Source
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import csv_bytes
from pca_explorer.topics.over_time import section

_ROWS = 1_000_000


def _log(spelling: str) -> Iterator[Result]:
    X = table(_ROWS, 10, factors=2).round(3)
    X[-_ROWS // 10 :, 0] += 8 * X[:, 0].std()
    cells = pd.date_range("2026-03-01", periods=_ROWS, freq="5s").strftime(spelling)
    columns = [(f"v{number}", column) for number, column in enumerate(X.T)]
    when = Text(np.arange(_ROWS, dtype=np.int32), cells.tolist())
    project, found = Project(Source("log.csv", csv_bytes([("when", when), *columns]))), []
    opening = seconds(lambda: found.append(analyse(project)))
    theirs = seconds(lambda: pd.to_datetime(cells, format=spelling))
    ours = seconds(lambda: offered_times(found[0]))
    yield Result(f"{_ROWS:,} times such as {cells[0]}", "pandas, told the format", ours, theirs)
    ours = seconds(lambda: section(found[0], Focus()))
    yield Result("Then alarms and the plot, 10 variables", "Reading and fitting", ours, opening)


def run() -> Iterator[Result]:
    yield from _log("%Y-%m-%d %H:%M:%S")
    yield from _log("%d.%m.%Y %H:%M:%S")
