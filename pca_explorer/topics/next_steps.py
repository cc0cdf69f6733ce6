"""What is worth doing next with this table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from pca_explorer.analysis import gist
from pca_explorer.analysis.apart import groups_apart
from pca_explorer.analysis.comparison import compared
from pca_explorer.analysis.grouping import MOST_GROUPS, group_sizes
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.scales import is_questionnaire
from pca_explorer.analysis.timeline import series_times
from pca_explorer.arrays import spread_out
from pca_explorer.topics.overview import clumps_along, has_words_for_names

_MOST_STEPS = 3
_ROWS_TO_CLUSTER = 30
_LONG_NAME = 40  # letters, of which a plot shows half
_ZEROS = 0.4  # of the cells: then they are counts or ticks, rather than answers


@dataclass(frozen=True)
class Step:
    label: str
    page: str
    tabs: Mapping[str, str] = field(default_factory=dict)  # the page's choices that open its tab


def next_steps(result: Result) -> list[Step]:
    return [*islice(_worthwhile(result), _MOST_STEPS)]


def _worthwhile(result: Result) -> Iterator[Step]:
    """The most fitting first."""
    noise, timed, column = gist.is_noise(result), series_times(result), compared(result)
    groups = len(group_sizes(result, column)) if column in result.labels.groups else 0
    samples = result.data.kind in ("counts", "intensities")
    odd = any(
        map(
            len, [result.fitted.extremes.points, *(gist.distorting(result, a) for a in result.axes)]
        )
    )
    if result.new and not timed:
        yield Step("Check the new rows", "Outliers", {"outliers_tab": "New rows"})
    if timed:
        yield Step("Watch over time", "Outliers", {"outliers_tab": "Over time"})
    elif odd:
        yield Step("Check the unusual rows", "Outliers", {"outliers_tab": "Unusual rows"})
    cluster = Step("Find clusters", "Groups", {"groups_tab": "Find clusters"})
    explained = timed or result.view.cluster_count or groups_apart(result, result.colour).apart
    unseen = noise and gist.is_narrow(result) and result.rows >= _ROWS_TO_CLUSTER
    if clumps := not explained and (unseen or clumps_along(result)):
        yield cluster
    if noise:
        yield Step("Compare with shuffled data", "Components", {"components_tab": "How many"})
    compare = Step(
        f"Compare the groups of {result.named(column, 20)}", "Groups", {"groups_tab": "Compare"}
    )
    comparable = 1 < groups <= MOST_GROUPS
    if comparable and column == result.colour:
        yield compare
    elif samples and not comparable:
        yield Step("Add the samples' groups", "Data", {"data_tab": "Add groups"})
    if not noise and is_questionnaire(result) and _zeros(result) < _ZEROS:
        yield Step("Sort the items into scales", "Variables", {"variables_tab": "Scales"})
    if comparable and column != result.colour:
        yield compare
    first = result.short_names(range(min(len(result.variables), 50)))
    if np.median([*map(len, first)]) > _LONG_NAME and not result.view.column_names:
        yield Step("Give the variables shorter names", "Data", {"data_tab": "Columns"})
    if noise:
        yield Step("Check how the file was read", "Data", {"data_tab": "Columns"})
        return
    if samples:
        yield Step("See the heatmap", "Groups", {"groups_tab": "Heatmap"})
    elif has_words_for_names(result) and not timed:
        yield Step("Rank the rows", "Ranking")
    if result.rows >= _ROWS_TO_CLUSTER and not (explained or clumps):
        yield cluster
    if not result.view.names and not result.view.ends:
        yield Step("Read and name the axes", "Variables", {"variables_tab": "Loadings"})
    if not timed and not odd:
        yield Step("Look for unusual rows", "Outliers", {"outliers_tab": "Unusual rows"})


def _zeros(result: Result) -> float:
    return float(np.mean(result.data.values[spread_out(result.rows, 200)] == 0))
