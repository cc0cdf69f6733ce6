"""Which topics the report has. The methods text tells of the same ones."""

from pca_explorer.analysis import comparison
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.scales import has_scales
from pca_explorer.topics import components, explore, reconstruction, variables
from pca_explorer.topics.catalogue import exported
from pca_explorer.topics.clusters import CLUSTERS
from pca_explorer.topics.comparison import COMPARISON
from pca_explorer.topics.heatmap import CLUSTERED
from pca_explorer.topics.links import LINKS
from pca_explorer.topics.overview import OVERVIEW
from pca_explorer.topics.topic import Topic

# They apply to any table, so that says nothing about whether the reader wants them.
_ON_REQUEST = (
    *(explore.ORIGINAL, components.VALIDATION, components.STABILITY, CLUSTERED),
    *(variables.HEATMAP, variables.CIRCLE, variables.CONTRIBUTIONS),
    *(reconstruction.OVERLAY, reconstruction.ERRORS),
)


def offered(result: Result) -> list[Topic]:
    """All that could follow the summary."""
    lacking = {
        OVERVIEW: True,  # it is the summary
        CLUSTERS: result.view.cluster_count is None,
        COMPARISON: not comparison.compared(result),
    }
    return [topic for topic in exported(result) if not lacking.get(topic)]


def is_wanted(topic: Topic, result: Result) -> bool:
    view = result.view
    if topic.title in view.report_topics or view.whole_report:
        return view.report_topics.get(topic.title, True)
    if topic is COMPARISON:
        return bool(view.compare or view.within)
    if topic is LINKS:
        return bool(comparison.adjusted_for(result))
    if topic is variables.CORRELATIONS:  # KMO and Bartlett's test go with scales
        return has_scales(result)
    return topic not in _ON_REQUEST


def chosen(result: Result) -> list[Topic]:
    return [topic for topic in offered(result) if is_wanted(topic, result)]
