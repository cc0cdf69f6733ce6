"""The app's own analysis of a table that is already read, as the R peers are given theirs."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from benchmarks.timing import seconds
from pca_core.base import Floats, Indices
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.run import analyse
from pca_explorer.choices import Project, Role, Source
from pca_explorer.tables.table import Table, Text


def table_of(X: Floats, groups: Mapping[str, Indices]) -> Table:
    names = tuple(f"v{number}" for number in range(X.shape[1]))
    texts = {
        name: Text(codes.astype(np.int32), [f"kind {code}" for code in range(codes.max() + 1)])
        for name, codes in groups.items()
    }
    roles: dict[str, Role] = {**dict.fromkeys(names, "variable"), **dict.fromkeys(texts, "group")}
    return Table(roles, np.asfortranarray(X), names, texts, range(len(X)))


def analysed(table: Table, **choices: Any) -> Result:
    return analyse(Project(Source("table.csv", b"")).changed(choices), table, None, None)


def from_table(table: Table, work: Callable[[Result], object], **choices: Any) -> float:
    """The best of three. Each prepares and fits afresh, so nothing is remembered."""
    return min(seconds(lambda: work(analysed(table, **choices))) for _ in range(3))
