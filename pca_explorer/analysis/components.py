"""Which other columns the components go with."""

from dataclasses import dataclass

import numpy as np

from pca_core.groups import column_correlations, eta_squared
from pca_explorer.analysis.arrays import Floats
from pca_explorer.analysis.grouping import codes_of, values_of
from pca_explorer.analysis.result import Result

_MOST_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class Association:
    column: str
    is_group: bool
    measure: Floats  # for each component: eta squared for a group, else the correlation

    @property
    def explained(self) -> Floats:
        return self.measure if self.is_group else self.measure**2


def supplementary(result: Result) -> list[str]:
    """Columns of numbers that took no part in the fit."""
    ignored = result.labels.with_role("ignored")
    return [name for name in ignored if name in result.table.number_index][:_MOST_COLUMNS]


def associations(result: Result, components: tuple[int, ...]) -> list[Association]:
    def compute() -> list[Association]:
        scores = np.array([result.score(index) for index in components]).T
        measured = [
            *((c, True, eta_squared(scores, codes_of(result, c))) for c in groups),
            *((c, False, column_correlations(scores, values_of(result, c))) for c in numeric),
        ]
        return [
            Association(c, is_group, found) for c, is_group, found in measured if found is not None
        ]

    groups, numeric = result.labels.groups[:_MOST_COLUMNS], supplementary(result)
    if not groups and not numeric:
        return []
    return result.fitted.short_results.get(("associations", components, result.flips), compute)
