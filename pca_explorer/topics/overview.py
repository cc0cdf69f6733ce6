"""What the first screen says about the data."""

from pca_explorer.analysis import frames
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.result import Result
from pca_explorer.topics import findings
from pca_explorer.topics.explore import scores, unseen_jobs, variance
from pca_explorer.topics.section import Listing, Section
from pca_explorer.topics.topic import Topic


def section(result: Result, focus: Focus) -> Section:
    return Section(
        findings.kept(result),
        findings.meanings(result),
        charts=[scores(result, focus), variance(result)],
        listings=[Listing("Eigenvalues and shares", lambda: frames.eigenvalues(result))],
    )


OVERVIEW = Topic("Scores and variance", section, jobs=unseen_jobs)
