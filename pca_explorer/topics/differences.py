"""A comparison of groups in words."""

from collections.abc import Sequence

import numpy as np

from pca_core.comparison import Permanova
from pca_explorer.analysis.comparison import (
    LEVEL,
    Comparison,
    Setup,
    adjusted_for,
    group_means,
)
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.separation import separating
from pca_explorer.analysis.variables import positions_in_spectrum
from pca_explorer.arrays import Indices
from pca_explorer.notice import amount, count, listing, percent, shorten
from pca_explorer.prepare.logarithm import Logarithm
from pca_explorer.prepare.step import ORIGINAL_UNITS
from pca_explorer.topics import findings

_SMALL_SHARE, _SEPARATE = 0.02, 0.15
_NAMED = 3


def groups_of(result: Result, column: str, number: int | None = None) -> str:
    how_many = "" if number is None else f"{findings.in_words(number)} "
    return f"{how_many}groups of {shorten(result.table.short(column))}"


def group_name(result: Result, chosen: Setup, group: int) -> str:
    """A bare code such as 2 would be lost among the other numbers."""
    name = shorten(chosen.names[group], 24)
    return name if any(map(str.isalpha, name)) else f"{result.named(chosen.column, 24)} {name}"


def p_value(p: float) -> str:
    return f"p = {p:.3f}" if p < 0.2 else f"p = {p:.2f}"


def answer(result: Result, chosen: Setup, found: Comparison) -> str:
    test, groups = found.test, groups_of(result, chosen.column, len(chosen.names))
    start = (
        f"Within {result.table.listed(chosen.within)}, the {groups}"
        if chosen.within
        else f"The {groups}"
    )
    if chosen.subjects:
        start = f"Counting each {result.named(chosen.subjects)} once, {start[0].lower()}{start[1:]}"
    share = f"{percent(test.r2)} of the variation"
    if not chosen.testable:
        return f"{start} account for {share}."
    if found.differ_in_position:
        joint = "but" if test.r2 < _SMALL_SHARE else "and"
        return f"{start} differ ({p_value(test.p)}), {joint} account for {share}."
    if found.differ_in_spread:
        return f"{start} differ in spread, but not clearly in position."
    if test.least_p >= LEVEL:
        return (
            f"{start} account for {share}, but there are too few {units(result, chosen)} to "
            f"rule out chance ({p_value(test.p)})."
        )
    if (found.corrected < LEVEL).any() or separating(result, chosen):
        start = f"Over all variables together, {start[0].lower()}{start[1:]}"
    return f"{start} differ no more than chance would make them ({p_value(test.p)})."


def units(result: Result, chosen: Setup) -> str:
    return f"values of {result.named(chosen.subjects)}" if chosen.subjects else "rows"


def details(result: Result, chosen: Setup, found: Comparison) -> list[str]:
    lines = [
        _size(result, chosen, found),
        _spread(result, chosen, found) if found.differ_in_spread else "",
        _pairs(result, chosen, found) if found.pairs and found.differ_in_position else "",
        _variables(result, chosen, found),
        _components(result, chosen, found),
    ]
    return [line for line in lines if line]


def _size(result: Result, chosen: Setup, found: Comparison) -> str:
    test = found.test
    if not chosen.testable:
        own, name = chosen.column in result.table.roles, result.named(chosen.column)
        made = "is one of the variables" if own else "was made from these data"
        return f"There is no p-value: {name} {made}, so a test would be circular."
    by_chance = f"Random groups would account for about {percent(test.chance_r2)}."
    by_chance *= test.chance_r2 >= 0.001
    if test.least_p >= LEVEL:
        return _too_few(result, chosen, test)
    if not found.differ_in_position:
        return f"Their centres account for {percent(test.r2)} of the variation. {by_chance}".strip()
    return by_chance if test.chance_r2 > test.r2 / 5 else ""


def _too_few(result: Result, chosen: Setup, test: Permanova) -> str:
    design, enough = chosen.design, ""
    if len(design.sizes) == 2 and not design.blocked:
        enough = f" With four {units(result, chosen)} in each group, it could."
    elif len(design.sizes) == 2 == design.block_sizes.max():
        enough = " With six pairs, it could."
    best = ", and none separates them better than yours" if test.p <= test.least_p else ""
    return (
        f"There are only {round(1 / test.least_p)} distinct ways to form such groups{best}. "
        f"No difference, however large, can get below {p_value(test.least_p)}.{enough}"
    )


def _spread(result: Result, chosen: Setup, found: Comparison) -> str:
    distances = found.spread.distances
    wide, narrow = int(np.nanargmax(distances)), int(np.nanargmin(distances))
    times = f"{distances[wide] / distances[narrow]:.1f} times as far" if distances[narrow] else ""
    lie = (
        f"rows of {group_name(result, chosen, wide)} lie {times or 'further'} from their centre "
        f"{'as' if times else 'than'} those of {group_name(result, chosen, narrow)}"
    )
    if chosen.testable and found.differ_in_position:
        return f"They also differ in spread: {lie}."
    alone = f" That alone can explain the test's {p_value(found.test.p)}."
    return f"Typically, {lie}.{alone * (chosen.testable and found.test.p < LEVEL)}"


def _pairs(result: Result, chosen: Setup, found: Comparison) -> str:
    pairs, unclear = found.pairs, [each for each in found.pairs if each.corrected >= LEVEL]
    every = 2 * len(pairs) == len(chosen.names) * (len(chosen.names) - 1)
    among = "" if every else " that could be tried"
    if not unclear:
        return f"Every pair{among} differs."
    if all(each.test.least_p * len(pairs) >= LEVEL for each in pairs):
        return "The groups are too small to tell which pairs differ."
    if len(unclear) == len(pairs):
        return f"No single pair{among} differs clearly."
    clear = [each for each in pairs if each not in unclear]
    named = [
        " from ".join(group_name(result, chosen, group) for group in each.groups)
        for each in min(unclear, clear, key=len)[:_NAMED]
    ]
    start = f"{len(clear)} of {len(pairs)} pairs{among} {'differ' if len(clear) > 1 else 'differs'}"
    if len(clear) < len(unclear):
        return f"{start}: {_some(named, len(clear))}."
    return f"{start}. The test cannot tell {_some(named, len(unclear))}."


def _some(parts: list[str], total: int) -> str:
    return "; ".join(parts) + (f"; and {total - len(parts):,} more" if total > len(parts) else "")


def ranked(chosen: Setup, found: Comparison) -> Indices:
    """The variables: those that differ beyond chance first, and then by the size of it."""
    return np.lexsort((-found.variables.share, ~(found.corrected < LEVEL) & chosen.testable))


def _variables(result: Result, chosen: Setup, found: Comparison) -> str:
    order, owners = ranked(chosen, found), result.data.owners
    order = order[np.sort(np.unique(owners[order], return_index=True)[1])]  # one category a column
    if not chosen.testable:
        order = order[np.array(result.data.columns)[owners[order]] != chosen.column]
        return f"They differ most in {_most(result, chosen, found, order)}"
    if not (tried := len(np.unique(owners[~np.isnan(found.corrected)]))):
        return ""
    if not (clear := int(np.count_nonzero(found.corrected[order] < LEVEL))):
        return f"No single variable differs by more than chance, out of {tried:,} tried."
    start = f"{clear:,} of {count(tried, 'variable')} {'differ' if clear > 1 else 'differs'}"
    if clear == tried > 1:
        start = f"All {tried:,} variables differ" if tried > 2 else "Both variables differ"
    if not found.differ_in_position:
        start = f"Tested one by one, and taking their scatter to be normal, {start.lower()}"
    most = _most(result, chosen, found, order[:clear])
    return f"{start}, most of all {most}" if clear > 1 else f"{start}: {most}"


def _most(result: Result, chosen: Setup, found: Comparison, order: Indices) -> str:
    """The first variables, and then a sentence on how the very first of them differs."""
    top, around = order[:_NAMED].tolist(), ""
    if positions_in_spectrum(result) is not None:  # neighbours all say the same
        top, around, apart = [], "around ", len(result.variables) / 20
        while len(order) and len(top) < _NAMED:
            top.append(int(order[0]))
            order = order[np.abs(order - order[0]) > apart]
    names, sizes = around + listing(result.short_names(top)), chosen.design.sizes
    means = group_means(result, chosen)[:, top[0]].copy()
    means[sizes < min(5, np.sort(sizes)[-2])] = np.nan  # one or two rows among many
    if not np.fmax.reduce(means) > np.fmin.reduce(means):
        return f"{names}."
    ends = int(np.nanargmax(means)), int(np.nanargmin(means))
    high, low = (group_name(result, chosen, group) for group in ends)
    first = "The first" if len(top) > 1 else "It"
    if top[0] >= result.data.numbers:
        most, least = (percent(means[group].clip(0, 1)) for group in ends)
        return f"{names}. {first} holds for {most} of {high} and {least} of {low}."
    most, least = amount(*means[[*ends]]), amount(*means[[*ends[::-1]]])
    how = about_means(result, chosen, [result.variables[top[0]]])
    end = f" ({how})" * bool(how)
    if found.variables.swayed[top[0]]:
        end += ", though a few extreme values sway that"
    return f"{names}. {first} averages {most} in {high} and {least} in {low}{end}."


def about_means(result: Result, chosen: Setup, variables: Sequence[str]) -> str:
    """What sets them apart from the means that a spreadsheet would give."""
    logs = [step.offsets.keys() for step in result.data.steps if isinstance(step, Logarithm)]
    how = ["taken on the log scale"] if any(each & {*variables} for each in logs) else []
    if result.data.units != ORIGINAL_UNITS:
        how = [f"in {result.data.units}"]
    if blocks := [*filter(None, dict.fromkeys([adjusted_for(result), *chosen.within]))]:
        how.append(f"adjusted for {result.table.listed(blocks)}")
    return ", ".join(how)


def _components(result: Result, chosen: Setup, found: Comparison) -> str:
    if not (best := separating(result, chosen, found.differ_in_position)):
        return ""
    names = " and ".join(map(result.component_name, best))
    shares = " and ".join(map(percent, best.values()))
    s, whose = ("", "their") if len(best) > 1 else ("s", "its")
    start = f"{names} separate{s} them best"
    if chosen.testable and not found.differ_in_position:
        start = f"Looking at single components, {names} do{s and 'es'} tell them apart"
    if max(best.values()) < _SEPARATE:
        start = f"They overlap on the leading components. {names} come{s} nearest to parting them"
    return f"{start}: {shares} of {whose} variance lies between the groups."
