"""Every topic, in reading order. The pages, the report, the workbook and figure export read it."""

from pca_explorer.analysis.result import Result
from pca_explorer.topics import (
    categories,
    clusters,
    comparison,
    components,
    explore,
    links,
    outliers,
    overview,
    ranking,
    reconstruction,
    variables,
)
from pca_explorer.topics.heatmap import CLUSTERED
from pca_explorer.topics.kinds import PREPARATION
from pca_explorer.topics.over_time import OVER_TIME
from pca_explorer.topics.scales import SCALES
from pca_explorer.topics.topic import Page, Topic

TOPICS = [
    overview.OVERVIEW,
    explore.ORIGINAL,
    PREPARATION,
    components.HOW_MANY,
    components.VALIDATION,
    components.STABILITY,
    components.PAIRS,
    variables.LOADINGS,
    SCALES,
    categories.CATEGORIES,
    variables.HEATMAP,
    variables.CIRCLE,
    variables.CONTRIBUTIONS,
    variables.CORRELATIONS,
    comparison.COMPARISON,
    links.LINKS,
    clusters.CLUSTERS,
    clusters.SAVED_GROUPS,
    CLUSTERED,
    ranking.RANKING,
    ranking.RANGES,
    ranking.ONE_ROW,
    reconstruction.OVERLAY,
    reconstruction.ERRORS,
    OVER_TIME,
    outliers.FITTED_ROWS,
    outliers.NEW_ROWS,
]


def on_page(page: Page, result: Result) -> list[Topic]:
    return [topic for topic in TOPICS if topic.page == page and topic.applies(result)]


def exported(result: Result) -> list[Topic]:
    return [topic for topic in TOPICS if topic.exported and topic.applies(result)]
