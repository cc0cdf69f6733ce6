"""Do the rows fall into clusters, and what is each like? The same for groups saved from a plot."""

from dataclasses import replace
from functools import partial

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.clusters import clusters
from pca_explorer.analysis.derived.cluster import CLUSTER
from pca_explorer.analysis.derived.saved import SAVED
from pca_explorer.analysis.result import Result
from pca_explorer.notice import count, percent
from pca_explorer.topics import captions, explore, portraits
from pca_explorer.topics.cluster_words import named_sentences, new_rows, notices, verdict
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_CROSSED = 3  # columns, in the report


def agreement(result: Result, other: str) -> str:
    counts = portraits.crossing(result, CLUSTER.name_in(result), other).to_numpy()
    within, overall = counts.max(axis=1).sum(), counts.sum(axis=0).max()
    return (
        f"From its {clusters(result).noun}, a row's {result.named(other)} is guessed right in "
        f"{percent(within / result.rows)} of these rows; without it, in "
        f"{percent(overall / result.rows)}."
    )


def _plot(result: Result, focus: Focus, column: str, key: str) -> Chart:
    looks = {"colour": column, "arrows": 0, "shape": ""}
    chart = explore.scores(replace(result, project=result.project.changed(looks)), focus)
    return replace(chart, key=key)


def pictures(result: Result, focus: Focus) -> Section:
    """The section as its page has it, where each cluster's sentence stands beside its name."""
    column, (answer, *details) = CLUSTER.name_in(result), verdict(result)
    if clusters(result).count == 1:
        return Section(answer, details, notices(result), [_plot(result, focus, "", "clusters")])
    plot = _plot(result, focus, column, "clusters")
    if not set(range(result.k)) <= set(result.axes):
        hidden = "They may overlap here, and differ on kept components that are not shown."
        plot = replace(plot, caption=captions.join(plot.caption, hidden))
    drawn = [plot, portraits.profile(result, column, "cluster-profile")]
    tables = portraits.listings(result, column)
    return Section(answer, [*details, *new_rows(result)], notices(result), drawn, tables)


def section(result: Result, focus: Focus) -> Section:
    if result.view.cluster_count is None:
        return Section("No clusters are in use. Find them on the Groups page.")
    part, column = pictures(result, focus), CLUSTER.name_in(result)
    if clusters(result).count == 1:
        return part
    crossings = [
        Listing(
            f"{column} against {result.named(other)}",
            partial(portraits.crossing, result, column, other),
        )
        for other in result.fitted.labels.groups[:_CROSSED]
    ]
    details = [*part.details, *named_sentences(result, column)]
    return replace(part, details=details, listings=[*part.listings, *crossings])


def _sheets(result: Result) -> list[Worksheet]:
    if result.view.cluster_count is None or clusters(result).count == 1:
        return []
    return portraits.sheets(result, CLUSTER.name_in(result), "Clusters")


def saved(result: Result, focus: Focus) -> Section:
    column = SAVED.name_in(result)
    return Section(
        f"You saved {count(len(result.view.saved_groups), 'group')} of rows from the plot.",
        named_sentences(result, column),
        charts=[
            _plot(result, focus, column, "saved-groups"),
            portraits.profile(result, column, "saved-profile"),
        ],
        listings=portraits.listings(result, column),
    )


CLUSTERS = Topic(
    "Clusters", section, "groups", tab="Find clusters", jobs=explore.unseen_jobs, sheets=_sheets
)
SAVED_GROUPS = Topic(
    "Saved groups",
    saved,
    "groups",
    jobs=explore.unseen_jobs,
    sheets=lambda result: portraits.sheets(result, SAVED.name_in(result), "Saved groups"),
    applies=lambda result: bool(result.view.saved_groups),
)
