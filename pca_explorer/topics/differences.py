"""A comparison of groups in words, for its page, the command line and the methods text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_core import DataError
from pca_core.batches import overlap
from pca_core.comparison import Permanova
from pca_explorer.analysis.associations import associations, components_tried
from pca_explorer.analysis.comparison import (
    LEVEL,
    Comparison,
    Setup,
    comparison_job,
    comparison_jobs,
    known_codes,
    setup,
)
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.separation import separating
from pca_explorer.analysis.variables import positions_in_spectrum
from pca_explorer.arrays import Indices
from pca_explorer.notice import Notice, Remedy, amount, count, listing, percent, shorten
from pca_explorer.prepare.logarithm import Logarithm
from pca_explorer.prepare.step import ORIGINAL_UNITS
from pca_explorer.topics import findings

_SPREAD_LEVEL, _WIDER = 0.01, 1.25  # stricter, since it is a second chance to find a difference
_SMALL_SHARE, _SEPARATE = 0.02, 0.15
_NAMED = 3
_A_RIVAL = 0.3  # of a component


def groups_of(result: Result, column: str, number: int | None = None) -> str:
    how_many = "" if number is None else f"{findings.in_words(number)} "
    return f"{how_many}groups of {shorten(result.table.short(column))}"


def _name(chosen: Setup, group: int) -> str:
    """A bare code such as 2 would be lost among the other numbers."""
    name = shorten(chosen.names[group], 24)
    return name if any(map(str.isalpha, name)) else f"{shorten(chosen.column, 24)} {name}"


def p_value(p: float) -> str:
    return f"p = {p:.3f}" if p < 0.2 else f"p = {p:.2f}"


def differ_in_spread(found: Comparison) -> bool:
    distances = found.spread.distances
    clear = found.spread.p <= _SPREAD_LEVEL
    return clear and bool(np.nanmax(distances) > _WIDER * np.nanmin(distances))


def differ_in_position(found: Comparison) -> bool:
    return (found.test.position_p if differ_in_spread(found) else found.test.p) < LEVEL


def answer(result: Result, chosen: Setup, found: Comparison) -> str:
    test, groups = found.test, groups_of(result, chosen.column, len(chosen.names))
    start = f"Within {listing(chosen.within)}, the {groups}" if chosen.within else f"The {groups}"
    if chosen.subjects:
        start = f"Counting each {shorten(chosen.subjects)} once, {start[0].lower()}{start[1:]}"
    share = f"{percent(test.r2)} of the variation"
    if not chosen.testable:
        return f"{start} account for {share}."
    if differ_in_position(found):
        joint = "but" if test.r2 < _SMALL_SHARE else "and"
        return f"{start} differ ({p_value(test.p)}), {joint} account for {share}."
    if differ_in_spread(found):
        return f"{start} differ in spread, but not clearly in position."
    if test.least_p >= LEVEL:
        return (
            f"{start} account for {share}, but there are too few {_units(chosen)} to rule out "
            f"chance ({p_value(test.p)})."
        )
    if (found.corrected < LEVEL).any() or separating(result, chosen):
        start = f"Over all variables together, {start[0].lower()}{start[1:]}"
    return f"{start} differ no more than chance would make them ({p_value(test.p)})."


def _units(chosen: Setup) -> str:
    return f"values of {shorten(chosen.subjects)}" if chosen.subjects else "rows"


def details(result: Result, chosen: Setup, found: Comparison) -> list[str]:
    lines = [
        _size(result, chosen, found),
        _spread(chosen, found) if differ_in_spread(found) else "",
        _pairs(chosen, found) if found.pairs and differ_in_position(found) else "",
        _variables(result, chosen, found),
        _components(result, chosen, found),
    ]
    return [line for line in lines if line]


def _size(result: Result, chosen: Setup, found: Comparison) -> str:
    test = found.test
    if not chosen.testable:
        own = chosen.column in result.table.roles
        made = "is one of the variables" if own else "was made from these data"
        return f"There is no p-value: {shorten(chosen.column)} {made}, so a test would be circular."
    by_chance = f"Random groups would account for about {percent(test.chance_r2)}."
    by_chance *= test.chance_r2 >= 0.001
    if test.least_p >= LEVEL:
        best = ", and none separates them better than yours" if test.p <= test.least_p else ""
        return (
            f"There are only {test.draws} ways to arrange these groups{best}. No difference, "
            f"however large, can get below {p_value(test.least_p)}."
        )
    if not differ_in_position(found):
        return f"Their centres account for {percent(test.r2)} of the variation. {by_chance}".strip()
    return by_chance if test.chance_r2 > test.r2 / 5 else ""


def _spread(chosen: Setup, found: Comparison) -> str:
    distances = found.spread.distances
    wide, narrow = int(np.nanargmax(distances)), int(np.nanargmin(distances))
    times = f"{distances[wide] / distances[narrow]:.1f} times as far" if distances[narrow] else ""
    lie = (
        f"rows of {_name(chosen, wide)} lie {times or 'further'} from their centre "
        f"{'as' if times else 'than'} those of {_name(chosen, narrow)}"
    )
    if not chosen.testable or differ_in_position(found):
        return f"They also differ in spread: {lie}."
    alone = f" That alone can explain the test's {p_value(found.test.p)}." * (found.test.p < LEVEL)
    return f"Typically, {lie}.{alone}"


def _pairs(chosen: Setup, found: Comparison) -> str:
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
        " from ".join(_name(chosen, group) for group in each.groups)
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
    order, tried = ranked(chosen, found), int(np.count_nonzero(~np.isnan(found.corrected)))
    if not chosen.testable:
        own = np.array(result.data.columns)[result.data.owners] == chosen.column
        order = order[~own[order]]
        return f"They differ most in {_most(result, chosen, found, order)}"
    if not (clear := int(np.count_nonzero(found.corrected < LEVEL))):
        return f"No single variable differs by more than chance, out of {tried:,} tried." * bool(
            tried
        )
    start = f"{clear:,} of {count(tried, 'variable')} {'differ' if clear > 1 else 'differs'}"
    if clear == tried > 1:
        start = f"All {tried:,} variables differ" if tried > 2 else "Both variables differ"
    if not differ_in_position(found):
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
    means = result.data.undo(found.means)[:, top[0]]
    means[sizes < min(5, np.sort(sizes)[-2])] = np.nan  # one or two rows among many
    if not np.fmax.reduce(means) > np.fmin.reduce(means):
        return f"{names}."
    ends = int(np.nanargmax(means)), int(np.nanargmin(means))
    high, low = (_name(chosen, group) for group in ends)
    first = "The first" if len(top) > 1 else "It"
    if top[0] >= result.data.numbers:
        most, least = (percent(means[group].clip(0, 1)) for group in ends)
        return f"{names}. {first} holds for {most} of {high} and {least} of {low}."
    most, least = amount(*means[[*ends]]), amount(*means[[*ends[::-1]]])
    how = about_means(result, chosen, [result.variables[top[0]]])
    return f"{names}. {first} averages {most} in {high} and {least} in {low}{how and f' ({how})'}."


def about_means(result: Result, chosen: Setup, variables: Sequence[str]) -> str:
    """What sets them apart from the means that a spreadsheet would give."""
    logs = [step.offsets.keys() for step in result.data.steps if isinstance(step, Logarithm)]
    how = ["taken on the log scale"] if any(each & {*variables} for each in logs) else []
    if result.data.units != ORIGINAL_UNITS:
        how = [f"in {result.data.units}"]
    return ", ".join(how + [f"adjusted for {listing(chosen.within)}"] * bool(chosen.within))


def _components(result: Result, chosen: Setup, found: Comparison) -> str:
    if not (best := separating(result, chosen)):
        return ""
    names = " and ".join(map(result.component_name, best))
    shares = " and ".join(map(percent, best.values()))
    s, whose = ("", "their") if len(best) > 1 else ("s", "its")
    start = f"{names} separate{s} them best"
    if chosen.testable and not differ_in_position(found):
        start = f"Looking at single components, {names} do{s and 'es'} tell them apart"
    if max(best.values()) < _SEPARATE:
        start = f"They overlap on the leading components. {names} come{s} nearest to parting them"
    return f"{start}: {shares} of {whose} variance lies between the groups."


def notices(result: Result) -> list[Notice]:
    try:
        chosen, _ = setup(result), comparison_job(result).run()
    except DataError as error:
        return [Notice("not-compared", "warning", str(error))]
    told = [*_rival(result, chosen), *_about_rows(result, chosen)]
    if not chosen.testable and chosen.column in result.table.roles:
        message = f"For a test, {shorten(chosen.column)} has to stay out of the analysis."
        remedy = Remedy("Use it as a group", {"roles": {chosen.column: "group"}})
        told.append(Notice("compared-variable", "routine", message, (remedy,)))
    return told


def _about_rows(result: Result, chosen: Setup) -> list[Notice]:
    told = []
    if lacking := result.rows - len(chosen.points):
        gappy = [
            n
            for n in (chosen.column, *chosen.within, chosen.subjects)
            if n and known_codes(result, n).min() < 0
        ]
        told.append(
            f"Not compared: {count(lacking, 'row')} with no {' or '.join(map(shorten, gappy))}."
        )
    if single := [
        _name(chosen, group) for group in np.flatnonzero(chosen.design.sizes == 1).tolist()
    ]:
        unit = shorten(chosen.subjects) or "row"
        verb = "has" if len(single) == 1 else "have"
        told.append(
            f"{listing(single, 3)} {verb} one {unit} only, which says little about a group."
        )
    return [Notice("compared-rows", "routine", " ".join(told))] if told else []


def _rival(result: Result, chosen: Setup) -> list[Notice]:
    """Another column of groups that could make a difference, or hide one."""
    others = [name for name in result.labels.with_role("group") if name != chosen.column]
    if chosen.within or chosen.subjects or not chosen.testable or not others:
        return []
    found = associations(result, components_tried(result))
    shares = {each.column: np.nan_to_num(each.explained) for each in found if each.column in others}
    if (
        not shares
        or shares[name := max(shares, key=lambda name: shares[name].max())].max() < _A_RIVAL
    ):
        return []
    blocks, component = known_codes(result, name)[chosen.points], int(shares[name].argmax())
    short, known = shorten(name), blocks >= 0
    start = (
        f"{short} accounts for {percent(shares[name].max())} of {result.component_name(component)}"
    )
    if known.any() and overlap(chosen.design.groups[known], blocks[known]) == 1:
        message = (
            f"{start}, and each of its groups lies within one of {shorten(chosen.column)}. If it "
            "names batches or subjects, its rows are repeats, and p is too low."
        )
        remedy = Remedy(f"Count each {short} once", {"within": name})
        return [Notice("groups-nested", "warning", message, (remedy,))]
    message = f"{start}. If it names batches, pairs or subjects, compare within it."
    return [
        Notice(
            "groups-rival",
            "routine",
            message,
            (Remedy(f"Compare within {short}", {"within": name}),),
        )
    ]


def _outcome(result: Result) -> tuple[Setup, Comparison] | None:
    try:
        return setup(result), comparison_job(result).run()
    except DataError:
        return None


def summary(result: Result) -> list[str]:
    if not (both := _outcome(result)):
        return []
    test = [f"PERMANOVA: {statistics(both[1].test)}."] if both[0].testable else []
    return ["\n".join([answer(result, *both), *details(result, *both), *test])]


def document(result: Result) -> dict[str, Any] | None:
    if not (both := _outcome(result)):
        return None
    chosen, found = both

    def figures(test: Permanova) -> dict[str, float | None]:
        f, p = test.f if test.f < np.inf else None, test.p if chosen.testable else None
        return {"f": f, "r2": test.r2, "p": p, "least_p": test.least_p}

    return {
        "column": chosen.column,
        "within": [*chosen.within, *filter(None, [chosen.subjects])],
        **figures(found.test),
        "df": [found.test.df, found.test.residual_df],
        "pairs": [
            {"groups": [chosen.names[group] for group in each.groups]}
            | figures(each.test)
            | {"corrected_p": each.corrected}
            for each in found.pairs
        ],
    }


def statistics(test: Permanova) -> str:
    f = "infinite" if np.isinf(test.f) else amount(test.f)
    return f"F({test.df:,}, {test.residual_df:,}) = {f}, R² = {test.r2:.3g}, {p_value(test.p)}"


def methods(result: Result) -> str:
    """For a paper. Nothing about a comparison that would take long and was not asked for."""
    ready = any(job.ready for job in comparison_jobs(result))
    if not ready or not (both := _outcome(result)) or not both[0].testable:
        return ""
    chosen, found = both
    test = found.test
    draws = {
        "exact": f"all {test.draws} arrangements",
        "shuffled": f"{test.draws} permutations",
        "limit": f"{test.draws} draws from the large-sample limit of the permutations",
    }[test.method]
    within = f" within {listing(chosen.within)}, which was fitted first" if chosen.within else ""
    rows = f"{len(chosen.points):,} observations"
    if chosen.subjects:
        rows += f", averaged for each of {len(chosen.design.groups):,} {_units(chosen)}"
    pairs = "Pairs of groups were tested likewise, with Holm's correction. " * bool(found.pairs)
    return (
        f"The {groups_of(result, chosen.column, len(chosen.names))} ({rows}) were "
        "compared by PERMANOVA on the Euclidean distances of the prepared, "
        f"scaled variables, with {draws}{within}: {statistics(test)}. {pairs}Single variables were "
        "compared by F tests on winsorized values, with the Benjamini–Hochberg correction."
    )
