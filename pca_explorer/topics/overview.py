"""What the first screen says about the data."""

import numpy as np

from pca_explorer.analysis import frames, gist
from pca_explorer.analysis.apart import Apart, groups_apart
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.grouping import dates_of
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import driver
from pca_explorer.arrays import Indices, spread_out
from pca_explorer.notice import count, listing, shorten
from pca_explorer.topics import findings
from pca_explorer.topics.explore import scores, unseen_jobs, variance
from pca_explorer.topics.section import Listing, Section
from pca_explorer.topics.topic import Topic

_FEW_ROWS = 20  # below it, even a strong pattern is often missed
_MOST_NAMED = 4


def section(result: Result, focus: Focus) -> Section:
    headline, *details = sentences(result)
    return Section(
        headline,
        details,
        charts=[scores(result, focus), variance(result)],
        listings=[Listing("Eigenvalues and shares", lambda: frames.eigenvalues(result))],
    )


def sentences(result: Result) -> list[str]:
    """The headline first, and the share of the variation last."""
    across, verdict = result.axes[0], groups_apart(result, result.colour)
    told = [_separation(result, verdict.apart)] if verdict.apart else []
    if gist.is_noise(result):
        return [*told, *_noise(result, bool(told)), findings.kept(result)]
    meanings, ends = [_meaning(result, axis) for axis in result.axes], _ends(result, across)
    if told:
        told += [f"{result.component_name(across)} {ends}."] * bool(ends)
    elif len(_wild(result, across)) or findings.by_chance(result, across):
        told.append(meanings.pop(0))
    elif ends and (has_words_for_names(result) or len(result.variables) > result.rows):
        told.append(f"{_subject(result, across)} {ends}.")
    else:
        made_of = findings.made_of(result, result.solution.loadings[:, across])
        told.append(f"{_subject(result, across)} {made_of}.")
        meanings[:1] = [f"It {ends}."] * bool(ends)
    overlap = [f"The groups of {_column(result)} overlap in this plot."] * verdict.overlap
    rotation = [findings.rotation(result)] if result.rotation else []
    return [*told, *meanings, *overlap, findings.kept(result), *rotation]


def has_words_for_names(result: Result) -> bool:
    """Whether the rows are called what people call them, and not by a code, number or time."""
    names = result.row_names(spread_out(result.rows, 50))
    return 2 * sum(any(map(str.isdigit, name)) for name in names) < len(names)


def _column(result: Result) -> str:
    return shorten(result.table.short(result.colour), 24)


def _separation(result: Result, apart: Apart) -> str:
    """'By species, setosa separates from versicolor and virginica along PC1.'"""
    groups, others = (
        listing([shorten(name, 24) for name in each], _MOST_NAMED)
        for each in (apart.groups, apart.others)
    )
    if apart.whole and len(apart.others) > 2:
        others = "the other groups"
    verb = "separates" if len(apart.groups) == 1 else "each separate" if others else "separate"
    axes = " and ".join(map(result.component_name, apart.axes)) + " together" * (
        len(apart.axes) > 1
    )
    if not apart.clearly:
        verb = verb.replace("separate", "mostly separate")
    return f"By {_column(result)}, {groups} {verb}{f' from {others}' * bool(others)} along {axes}."


def _noise(result: Result, beside_groups: bool) -> list[str]:
    wild = result.fitted.extremes.points
    without = f", apart from {_named(result, wild)}" if len(wild) else ""
    if beside_groups:
        return [f"The variables go together no more than by chance{without}."]
    if result.rows < _FEW_ROWS:
        headline = f"In only {count(result.rows, 'row')}, no pattern stands out from chance"
    elif gist.is_sampled(result):
        headline = "No pattern stands out in a sample of this large table"
    else:
        headline = "These data look like noise: no pattern stands out"
    return [
        f"{headline}{without}.",
        "Shuffling each column gives components as large, so read no meaning into the axes.",
    ]


def _wild(result: Result, axis: int) -> Indices:
    point = driver(result, axis)
    return gist.swaying(result, axis) if point is None else np.array([point])


def _meaning(result: Result, axis: int) -> str:
    if len(wild := _wild(result, axis)):
        rows = f"{findings.in_words(len(wild))} unusual row{'s' * (len(wild) > 1)}"
        return f"{result.component_name(axis)} is distorted by {rows}: {_named(result, wild)}."
    return findings.meaning(result, axis)


def _named(result: Result, points: Indices) -> str:
    return listing(result.row_names(points[:3]), total=len(points))


def _subject(result: Result, axis: int) -> str:
    name = result.component_name(axis)
    return name if axis or result.rotation else f"The main pattern ({name})"


def _ends(result: Result, axis: int) -> str:
    """'runs from A and B to C and D', unless the rows have no names, or a wrong value may have
    put one of them there."""
    column = result.labels.label_column
    if column not in result.table.texts or dates_of(result, column or ""):
        return ""
    points = gist.ends(result, axis)
    wild = np.isin(np.concatenate(points), result.fitted.extremes.points).any()
    if wild or findings.by_chance(result, axis):
        return ""
    low, high = (listing([*dict.fromkeys(result.row_names(each))]) for each in points)
    return f"runs from {low} to {high}"


OVERVIEW = Topic("Scores and variance", section, jobs=unseen_jobs)
