"""What the first screen says about the data."""

import numpy as np

from pca_explorer.analysis import frames, gist
from pca_explorer.analysis.apart import Apart, Lean, groups_apart
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.grouping import dates_of
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import lone_pair
from pca_explorer.arrays import Indices, spread_out
from pca_explorer.figures.marks import cut_apart
from pca_explorer.notice import as_name, count, listing, percent
from pca_explorer.topics import findings
from pca_explorer.topics.explore import scores, unseen_jobs, variance
from pca_explorer.topics.section import Listing, Section
from pca_explorer.topics.topic import Topic

_FEW_ROWS = 20  # below it, even a strong pattern is often missed
_MOST_NAMED, _GROUP_LETTERS = 4, 24
_CROWD = "a crowd of rows"


def section(result: Result, focus: Focus) -> Section:
    headline, *details = sentences(result)
    return Section(
        headline,
        details,
        charts=[scores(result, focus), variance(result)],
        listings=[Listing("Eigenvalues and shares", lambda: frames.eigenvalues(result))],
    )


def sentences(result: Result) -> list[str]:
    """The headline first, and the share of the variation after what the data say."""
    verdict, noise = groups_apart(result, result.colour), gist.is_noise(result)
    lean, told = verdict.lean, []
    if verdict.apart:
        told = [_separation(result, verdict.apart)]
    elif lean and lean.within:
        told = [f"Within each {result.named(lean.within)}, {_higher(result, lean, 'lies')}."]
    elif clumps := clumps_along(result):
        told = [_clumps(result, clumps[0])]
    told += (_noise if noise else _pattern)(result, leads=not told)
    name = result.named(result.colour)
    if lean and not lean.within:
        though = ", though the groups overlap" * verdict.overlap
        told.append(f"By {name}, {_higher(result, lean, 'tends to lie')}{though}.")
    elif verdict.overlap:
        told.append(f"The groups of {name} overlap in this plot.")
    return [*told, _shares(result), *([findings.rotation(result)] if result.rotation else [])]


def _pattern(result: Result, leads: bool) -> list[str]:
    """What lies at the ends of the first axis, and what each axis is made of."""
    across, meanings = result.axes[0], [_meaning(result, axis) for axis in result.axes]
    if len(gist.distorting(result, across)) or findings.by_chance(result, across):
        return meanings
    name, ends = result.component_name(across), _ends(result, across)
    meanings += _carried(result, across)
    if not leads:
        return [f"{name} {ends}.", *meanings] if ends else meanings
    subject = name if across or result.rotation else f"The main pattern ({name})"
    # Codes for rows say less than the variables do, unless those are thousands of codes too.
    telling = has_words_for_names(result) or len(result.variables) > result.rows
    if ends and (telling or result.ends(across)):
        return [f"{subject} {ends}.", *meanings]
    made_of = findings.made_of(result, result.solution.loadings_on([across])[:, 0])
    return [f"{subject} {made_of}.", *[f"{name} {ends}."] * bool(ends), *meanings[1:]]


def _shares(result: Result) -> str:
    if result.oblique or {*result.axes} in ({*range(result.k)}, {*range(len(result.variables))}):
        return findings.kept(result)
    shown = result.solution.shares[[*result.axes]].sum()
    return f"{findings.kept(result)} This plot shows {percent(shown)}."


def has_words_for_names(result: Result) -> bool:
    """Whether the rows are called what people call them, and not by a code, number or time."""
    names = result.row_names(spread_out(result.rows, 50))
    return 2 * sum(any(map(str.isdigit, name)) for name in names) < len(names)


def _separation(result: Result, apart: Apart) -> str:
    """'By species, setosa separates from versicolor and virginica along PC1.'"""
    names, first = cut_apart([*apart.groups, *apart.others], _GROUP_LETTERS), len(apart.groups)
    groups, others = (
        listing(each, _MOST_NAMED + (len(each) == _MOST_NAMED + 1))
        for each in (names[:first], names[first:])
    )
    if apart.whole and len(apart.others) > 2:
        others = "the other groups"
    verb = "separates" if len(apart.groups) == 1 else "each separate" if others else "separate"
    if not apart.clearly:
        verb = verb.replace("separate", "mostly separate")
    told = f"{groups} {verb} from {others}" if others else f"{groups} {verb}"
    axes = " and ".join(map(result.component_name, apart.axes))
    together = " together" if len(apart.axes) > 1 else ""
    return f"By {result.named(result.colour)}, {told} along {axes}{together}."


def _higher(result: Result, lean: Lean, verb: str) -> str:
    low, high = cut_apart([lean.low, lean.high], _GROUP_LETTERS)
    return f"{high} {verb} higher on {result.component_name(lean.axis)} than {low}"


def clumps_along(result: Result) -> list[int]:
    """The axes of the plot that stand out from noise, and along which the rows have a gap."""
    real = (axis for axis in result.axes if not findings.by_chance(result, axis))
    return [] if gist.is_noise(result) else [axis for axis in real if gist.gap(result, axis)]


def _clumps(result: Result, axis: int) -> str:
    few = gist.gap(result, axis)
    return (
        f"The rows fall into clumps: a gap along {result.component_name(axis)} parts {few:,} of "
        f"them from the other {result.rows - few:,}."
    )


def _noise(result: Result, leads: bool) -> list[str]:
    wild = result.fitted.extremes.points
    without = f", apart from {_named(result, wild)}" if len(wild) else ""
    if pair := listing(result.short_names(lone_pair(result))):
        return [f"{pair} go together, but no wider pattern stands out from chance{without}."]
    unlinked = f"The variables correlate no more than by chance{without}."
    if not leads:
        return [unlinked]
    if gist.is_narrow(result) and result.rows >= _FEW_ROWS:
        return [
            unlinked,
            "So read no meaning into the axes. The rows may still form clumps or a curve.",
        ]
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


def _meaning(result: Result, axis: int) -> str:
    if len(wild := gist.distorting(result, axis)):
        rows = f"{findings.in_words(len(wild))} unusual row{'s' * (len(wild) > 1)}"
        return f"{result.component_name(axis)} is distorted by {rows}: {_named(result, wild)}."
    parting = groups_apart(result, result.colour).axes  # and so no noise
    return findings.meaning(result, axis, tested=axis not in parting)


def _named(result: Result, points: Indices) -> str:
    return listing([*map(as_name, result.row_names(points[:3]))], total=len(points))


def _ends(result: Result, axis: int) -> str:
    """'runs from A and B (poorer) to C and D (richer)', with as much of that as is known."""
    rows, words = _rows_at_ends(result, axis), result.ends(axis) or ("", "")
    if rows:
        low, high = (f"{r} ({w})" if w else r for r, w in zip(rows, words, strict=True))
        return f"runs from {low} to {high}"
    return f"runs from {words[0]} to {words[1]}" if all(words) else ""


def _carried(result: Result, axis: int) -> list[str]:
    points = np.concatenate(gist.ends(result, axis))
    if not _rows_at_ends(result, axis) or not (found := gist.carried(result, axis, points)):
        return []
    rows, lie = _named(result, np.array([*found])), "lies" if len(found) == 1 else "lie"
    names = listing(result.short_names(dict.fromkeys(found.values())))
    return [f"{rows} {lie} so far out partly for one extreme value, in {names}."]


def _rows_at_ends(result: Result, axis: int) -> list[str]:
    """None if the rows have no names, or a wrong value may have put one of them there."""
    column, points = result.labels.label_column or "", gist.ends(result, axis)
    both, low = np.concatenate(points), len(points[0])
    wild = np.isin(both, result.fitted.extremes.points).any()
    if wild or column not in result.table.texts or dates_of(result, column):
        return []
    cut = cut_apart(result.row_names(both), 36)
    names = [listing([*dict.fromkeys(each)]) or _CROWD for each in (cut[:low], cut[low:])]
    return names if names[0] != names[1] else []


OVERVIEW = Topic("Scores and variance", section, jobs=unseen_jobs)
