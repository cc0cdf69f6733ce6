"""Which rows are alike, and in which variables?"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from pca_explorer.analysis.cloud import Focus, colour_values
from pca_explorer.analysis.comparison import adjusted_for, blocked_by, compared
from pca_explorer.analysis.grouping import Grouping, grouping, is_continuous
from pca_explorer.analysis.heatmap import TREE_ROWS, Heatmap, chosen_by, heatmap_job, heatmap_jobs
from pca_explorer.analysis.norm import norm
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import drivers
from pca_explorer.arrays import Floats, Indices
from pca_explorer.figures.heatmap import clustered
from pca_explorer.notice import Notice, Remedy, amount, count, listing, shorten
from pca_explorer.topics import captions, findings
from pca_explorer.topics.section import Chart, Section
from pca_explorer.topics.topic import Topic

_MOST_STRIPS, _MOST_TRIED = 3, 10
_FEW_GROUPS = 6  # of a column that gets a strip without being asked for
_ALONE = 10  # more groups than this take up the whole legend
_MATCH = 0.8  # of a group lies in a branch, and of the branch in the group
_UNITS = {
    "standard": "Standard deviations",
    "pareto": "Pareto-scaled difference",
    "none": "Difference from the mean",
}


def section(result: Result, _: Focus) -> Section:
    found, strips = heatmap_job(result).run(), _strips(result)
    variables = result.short_names(found.variables)
    unit = "Scaled difference" if result.data.categories else _UNITS[result.scaling]
    shades, style = _shades(result, found), result.project.style
    titled = [replace(each, column=result.table.title(each.column)) for each in strips]
    shaded = {result.table.title(name): means for name, means in shades.items()}
    figure = clustered(found, _bands(result, found), variables, titled, shaded, unit, style)
    caption = _caption(result, found, [*(each.column for each in strips), *shades])
    chart = Chart("clustered-heatmap", "Clustered heatmap", figure, caption)
    # Groups would follow the variables that were chosen for them, whether they differ or not.
    known = {*result.labels.with_role("group")} - {_chosen_for(result)}
    details = [
        *_matches(result, found, [s for s in strips if s.column in known]),
        "A tree splits any table, even one of pure noise, so this alone does not show clusters.",
    ]
    return Section(_first_split(result, found), details, _blocks(result), [chart])


def _chosen_for(result: Result) -> str:
    return compared(result) if chosen_by(result) == "groups" else ""


def _blocks(result: Result) -> list[Notice]:
    """The comparison sees past its blocks, but the picture does not."""
    block = (column := _chosen_for(result)) and blocked_by(result, column)
    if not block or adjusted_for(result):
        return []
    message = f"The differences by {result.named(block)} are still in this picture."
    remedy = Remedy(f"Look past {result.named(block)}", {"adjust_for": block})
    return [Notice("blocks-in-heatmap", "routine", message, (remedy,))]


def values(result: Result) -> pd.DataFrame:
    found = heatmap_job(result).run()
    names = [result.titles[index] for index in found.variables]
    return pd.DataFrame(found.cells, pd.Index(_bands(result, found), name="Row"), names)


def _bands(result: Result, found: Heatmap) -> list[str]:
    if found.averaged:
        return [f"Band {place} ({count(size, 'row')})" for place, size in enumerate(found.sizes, 1)]
    return result.row_names(np.argsort(found.bands))


def _strips(result: Result) -> list[Grouping]:
    """The columns that were asked for, and then others of few groups."""
    asked = [*dict.fromkeys(filter(None, [result.colour, _chosen_for(result)]))]
    first = [grouping(result, name) for name in asked if not is_continuous(result, name)]
    room = result.colour and all(len(each.names) <= _ALONE for each in first)
    tried = result.labels.groups[: _MOST_TRIED if room else 0]
    others = (grouping(result, name) for name in tried if name not in asked)
    few = (each for each in others if 1 < len(each.names) <= min(_FEW_GROUPS, result.rows - 1))
    return [*first, *islice(few, _MOST_STRIPS - len(asked))]


def _shades(result: Result, found: Heatmap) -> dict[str, Floats]:
    """The strip of a number or date that colours the points."""
    if (values := colour_values(result)) is None:
        return {}
    means = found.means(values)
    return {} if np.isnan(means).all() else {result.colour: means}


def _first_split(result: Result, found: Heatmap) -> str:
    size, side = int(found.sizes[found.apart].sum()), "right" if found.apart.start else "left"
    top = drivers(found.differences, 3)
    higher, lower = found.differences[top] > 0, found.differences[top] < 0
    number = found.variables[top] < result.data.numbers
    kinds = {
        "higher in": higher & number,
        "lower in": lower & number,
        "more often with" if size > 1 else "with": higher & ~number,
        "less often with" if size > 1 else "without": lower & ~number,
    }
    ways = [
        f"{words} {listing(result.short_names(found.variables[top[chosen]]))}"
        for words, chosen in kinds.items()
        if chosen.any()
    ]
    rows = "one row" if size == 1 else f"{size:,} rows"
    start = f"The tree first splits off the {rows} on the {side}"
    if size <= 3:
        points = np.flatnonzero(np.isin(found.bands, np.arange(len(found.sizes))[found.apart]))
        start += f" ({listing(result.row_names(points))})"
    return (
        f"{start}: {'on average ' * bool(size > 1 and number.any())}{', and '.join(ways)}."
        if ways
        else f"{start}."
    )


def _matches(result: Result, found: Heatmap, strips: Sequence[Grouping]) -> list[str]:
    """The columns that the tree follows, or the groups that the split-off rows nearly are."""
    size, lines = int(found.sizes[found.apart].sum()), []
    for groups in strips:
        counts = found.counts(groups)
        best = int(counts[:, found.apart].sum(axis=1).argmax())
        inside, total = int(counts[best, found.apart].sum()), int(counts[best].sum())
        if _are_branches(counts, found):
            lines.append(f"Each group of {result.named(groups.column)} is a branch of its own.")
        elif inside > 1 and inside >= _MATCH * max(size, total):
            whose = f"rows whose {result.named(groups.column)} is {shorten(groups.names[best])}"
            part = f"{'the' if inside == total else f'{inside:,} of the'} {total:,}"
            rest = f", and {count(size - inside, 'other')}" if inside < size else ""
            lines.insert(0, f"They are {part} {whose}{rest}.")
    return lines


def _are_branches(counts: Indices, found: Heatmap) -> bool:
    if (
        len(counts) < 2
        or counts.sum(axis=1).min() < 2
        or np.count_nonzero(counts) > counts.shape[1]
    ):
        return False
    branches = {tuple(span) for span in found.row_tree.spans}
    return all(tuple(np.flatnonzero(each).tolist()) in branches for each in counts)


def _caption(result: Result, found: Heatmap, strips: Sequence[str]) -> str:
    shown, wild = len(found.variables), norm(result).without
    rows = f"The {result.rows:,} analysed rows stand side by side"
    if found.averaged:
        rows += (
            f" in {len(found.sizes)} bands of like rows. A band shows their average, which hides "
            "their spread, and is wider the more rows it has"
        )
    else:
        rows += ", each as one column"
    prepared = result.data.scales or result.data.kind != "plain" or result.data.batches is not None
    these = f"Of {len(result.variables):,} variables, these are"
    chosen = {
        "all": "",
        "groups": f"{these} the {shown} that differ most by {result.named(_chosen_for(result))}. "
        "Chosen that way, even groups that are alike look different.",
        "position": f"{these} {shown}, evenly spaced along the spectrum.",
        "variance": f"{these} the {shown} that vary most.",
        "loadings": f"{these} the {shown} that go most with the {findings.components(result.k)} "
        "kept; any that vary in only a few rows come last. Chosen that way, even noise shows a "
        "pattern.",
    }
    return captions.join(
        f"{rows}.",
        chosen[chosen_by(result)],
        "Orange is above a variable's mean and blue below"
        + (", after the data's preparation" if prepared else "")
        + f"; the colours stop at ±{amount(found.reach)}.",
        "A category is orange in the rows that have it, and more so the rarer it is."
        if found.variables.max() >= result.data.numbers
        else "",
        "The trees join the most alike first (Ward's method, on Euclidean distances in the "
        "variables shown).",
        f"They were grown on {TREE_ROWS:,} rows drawn at random, and every other row joined the "
        "nearest band."
        if result.rows > TREE_ROWS
        else "",
        f"The strips show {result.table.listed(strips)}"
        + (", by each group's part of a band." if found.averaged else ".")
        if strips
        else "",
        f"{result.named(result.colour)} rises from purple to yellow."
        if result.colour in strips and is_continuous(result, result.colour)
        else "",
        _about_gaps(result, found),
        f"The means and scales leave out {wild}, for being extreme, and the trees take such "
        "values as at most twice as far out as any other."
        if wild
        else "",
    )


def _about_gaps(result: Result, found: Heatmap) -> str:
    filled = result.data.filled
    if filled is None or not filled[:, found.variables].any():
        return ""
    if found.averaged:
        grey = ", and grey where there are none" if np.isnan(found.cells).any() else ""
        return f"Averages are of the measured cells{grey}; only the trees use estimates."
    return "Grey cells were not measured; only the trees use estimates of them."


CLUSTERED = Topic(
    "Clustered heatmap",
    section,
    page="groups",
    tab="Heatmap",
    jobs=heatmap_jobs,
)
