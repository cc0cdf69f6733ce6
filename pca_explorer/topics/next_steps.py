"""What is worth doing next with this table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from pca_explorer.analysis import gist
from pca_explorer.analysis.apart import groups_apart
from pca_explorer.analysis.comparison import compared
from pca_explorer.analysis.grouping import MOST_GROUPS
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.scales import is_questionnaire
from pca_explorer.analysis.timeline import series_times
from pca_explorer.topics.overview import has_words_for_names

_MOST_STEPS = 3
_ROWS_TO_CLUSTER = 30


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
    groups = len(result.labels.text(column).values) if column in result.labels.groups else 0
    samples = result.data.kind in ("counts", "intensities")
    if timed:
        yield Step("Watch over time", "Outliers")
    elif len(result.fitted.extremes.points):
        yield Step("Check the unusual rows", "Outliers")
    if noise:
        yield Step("Compare with shuffled data", "Components")
    elif is_questionnaire(result):
        yield Step("Find the questionnaire's scales", "Variables", {"variables_tab": "Scales"})
    if 1 < groups <= MOST_GROUPS:
        name = result.named(column, 20)
        yield Step(f"Compare the groups of {name}", "Groups", {"groups_tab": "Compare"})
    elif samples:
        yield Step("Add the samples' groups", "Data", {"data_tab": "Add groups"})
    if noise:
        yield Step("Check how the file was read", "Data", {"data_tab": "Columns"})
        return
    if samples:
        yield Step("See the heatmap", "Groups", {"groups_tab": "Heatmap"})
    elif has_words_for_names(result) and not timed:
        yield Step("Rank the rows", "Ranking")
    if result.rows >= _ROWS_TO_CLUSTER and not (timed or groups_apart(result, result.colour).apart):
        yield Step("Find clusters", "Groups", {"groups_tab": "Find clusters"})
    if not result.view.names and not result.view.ends:
        yield Step("Read and name the axes", "Variables", {"variables_tab": "Loadings"})
    if not timed and not len(result.fitted.extremes.points):
        yield Step("Look for unusual rows", "Outliers")
