"""Every section that needs no click, in reading order: for the report and the list of figures."""

from collections.abc import Callable

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.outliers import screen_new
from pca_explorer.analysis.result import Result
from pca_explorer.topics import components, explore, outliers, reconstruction, variables
from pca_explorer.topics.links import links
from pca_explorer.topics.section import Section

TOPICS: dict[str, Callable[[Result, Focus], Section | None]] = {
    "Scores and variance": explore.overview,
    "Original variables": explore.original,
    "How many components": lambda result, _: components.how_many(
        result, parallel_job(result).if_ready()
    ),
    "Groups and components": lambda result, _: links(result),
    "Loadings": lambda result, _: variables.loadings(result),
    "Loadings heatmap": lambda result, _: variables.heatmap(result),
    "Correlation circle": lambda result, _: variables.circle(result),
    "Contributions": lambda result, _: variables.shares(result),
    "Correlations": lambda result, _: variables.correlation(result),
    "Varimax": variables.rotated,
    "Reconstruction": reconstruction.overlay,
    "Reconstruction error": lambda result, _: reconstruction.errors(result),
    "Outliers": outliers.fitted_rows,
    "New rows": lambda result, focus: (
        outliers.new_rows(result, new, focus) if (new := screen_new(result)) else None
    ),
}
