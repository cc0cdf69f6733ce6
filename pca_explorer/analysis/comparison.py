"""Which groups are compared, within what, and the tests of their difference."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from pca_core import DataError, Model, Progress
from pca_core.base import stage, steps
from pca_core.batches import INSEPARABLE, lie_within, overlap, sums_by
from pca_core.comparison import (
    Permanova,
    Spread,
    VariableTests,
    benjamini_hochberg,
    holm,
    permanova,
    spread,
    variable_tests,
)
from pca_core.design import MOST_SHUFFLED_ROWS, Design, renumbered
from pca_explorer.analysis.cache import Job, cached
from pca_explorer.analysis.grouping import codes_of
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, Mask, largest, spread_out
from pca_explorer.notice import listing, shorten
from pca_explorer.stoppable import stoppable
from pca_explorer.tables.texts import MOST_GROUPS

LEVEL = 0.05
_SPREAD_LEVEL, _WIDER = 0.01, 1.25  # stricter, since it is a second chance to find a difference
MOST_PAIRED = 10  # groups. With more pairs, no p from 999 shuffles would survive its correction
_MOST_OFFERED, _MOST_SEARCHED = 30, 200
_PATIENCE = 2  # seconds


@dataclass(frozen=True, eq=False)
class Setup:
    column: str
    within: tuple[str, ...]  # the columns that make the blocks
    names: list[str]
    points: Indices  # the analysed rows that have a group, and a block
    design: Design  # of those rows, or else of the subjects
    cache_key: Hashable
    testable: bool  # not if the variables made the groups, or the groups are a variable
    subjects: str = ""  # a column whose rows count as one, since all of them are in one group
    subject_of: Indices | None = None  # (points,)

    def by_subject(self, values: Floats) -> Floats:
        """The points' values, with a row for each row of the design."""
        if self.subject_of is None:
            return values
        return _means(*sums_by(values, self.subject_of, len(self.design.groups)))


def _means(sums: Floats, counts: Floats) -> Floats:
    return sums / np.where(counts, counts, np.nan)


@dataclass(frozen=True, eq=False)
class Pair:
    groups: tuple[int, int]
    test: Permanova
    corrected: float


@dataclass(frozen=True, eq=False)
class Comparison:
    test: Permanova
    pairs: list[Pair]
    spread: Spread
    means: Floats  # (groups, variables) in the analysed units, and adjusted for any blocks
    variables: VariableTests
    corrected: Floats  # (variables,)

    @property
    def differ_in_spread(self) -> bool:
        return _is_uneven(self.spread)

    @property
    def differ_in_position(self) -> bool:
        return _position_p(self.test, self.spread) < LEVEL


def _is_uneven(found: Spread) -> bool:
    each = found.distances
    return found.p <= _SPREAD_LEVEL and bool(np.nanmax(each) > _WIDER * np.nanmin(each))


def _position_p(test: Permanova, spreads: Spread) -> float:
    return test.position_p if _is_uneven(spreads) else test.p


def comparable(result: Result) -> list[str]:
    return [*result.labels.groups, *result.labels.with_role("categories")]


@cached()
def two_valued(result: Result) -> list[str]:
    """Variables such as a yes or no, which may be meant as groups."""
    table, rows = result.table, spread_out(result.table.rows, 1000)
    names = [name for name in result.variables[:_MOST_SEARCHED] if name in table.number_index]
    columns = {name: table.column(name)[rows] for name in names}
    return [name for name, each in columns.items() if len(np.unique(each[~np.isnan(each)])) == 2]


def compared(result: Result) -> str:
    """The user's choice, or else a group of the file: the one that colours the plots, if any."""
    if result.view.compare in result.labels.columns:
        return result.view.compare or ""
    taken = adjusted_for(result), result.view.within
    own = [name for name in result.labels.groups if name in result.table.roles]
    ranked = sorted(own, key=lambda name: (name in taken, name != result.colour))
    return next(iter(ranked or comparable(result)), "")


def adjusted_for(result: Result) -> str:
    return "" if result.data.batches is None else result.project.settings.adjust_for or ""


def is_outside(result: Result, column: str) -> bool:
    """Whether a column is the file's own, and took no part in the fit."""
    return result.labels.roles.get(column) in ("group", "label", "ignored")


@cached()
def batch_columns(result: Result) -> list[str]:
    """Subjects and dates are often read as labels, or ignored. Their values repeat, though."""
    labels, table = result.labels, result.table

    def repeats(name: str) -> bool:
        if name in table.texts:
            distinct, known = len(table.texts[name].values), table.texts[name].codes >= 0
        else:
            known = ~np.isnan(numbers := table.column(name))
            distinct = len(np.unique(numbers[known]))
        return 1 < distinct <= int(np.count_nonzero(known)) / 2 + 1

    others = [*labels.with_role("label"), *labels.with_role("ignored")][:_MOST_OFFERED]
    return [*labels.with_role("group"), *filter(repeats, others)]


def blocked_by(result: Result, column: str) -> str:
    chosen = result.view.within or ""
    usable = chosen not in (column, adjusted_for(result)) and is_outside(result, chosen)
    return chosen if usable else ""


def as_chosen(result: Result) -> dict[str, Any]:
    """The choices that give this comparison whatever colours the plots."""
    column = compared(result)
    plain = replace(result, project=result.project.changed({"colour": None, "compare": None}))
    within = blocked_by(result, column)
    needed = within or result.view.compare == column or column != compared(plain)
    return {"compare": column if needed else None, "within": within or None}


def setup(result: Result, column: str | None = None) -> Setup:
    """Raises DataError with the reason why these groups cannot be compared."""
    if not (column := column or compared(result)):
        raise DataError(
            "There are no groups to compare. Give a column the role group on the Data page, or "
            "add a table of groups."
        )
    within = filter(None, [adjusted_for(result), blocked_by(result, column)])
    return _setup(result, column, (*within,), _version(result, column))


def _version(result: Result, column: str) -> Hashable:
    return None if column in result.table.roles else result.derived_from


@cached(long=True)
def _setup(result: Result, column: str, within: tuple[str, ...], version: Hashable) -> Setup:
    groups, short = codes_of(result, column), shorten(result.table.short(column))
    if column == adjusted_for(result):
        raise DataError(f"You are looking past {short}, so its groups have no difference left.")
    codes = [codes_of(result, name) for name in within]
    points = np.flatnonzero(np.min([groups, *codes], axis=0) >= 0)
    present = np.flatnonzero(np.bincount(groups[points]))
    values = result.labels.text(column).values
    if len(present) < 2:
        has = f"only one group, {shorten(values[present[0]])}," if len(present) else "no value"
        raise DataError(f"{short} has {has} in the rows that can be compared. It takes two.")
    if len(present) == len(points):
        raise DataError(f"No two rows have the same {short}, so there are no groups to compare.")
    if len(present) > MOST_GROUPS:
        raise DataError(
            f"{short} has {len(present):,} groups, and at most {MOST_GROUPS:,} can be compared. "
            "Merge some, or choose another column."
        )
    groups, codes = groups[points], [renumbered(each[points]) for each in codes]
    names, key = [values[code] for code in present.tolist()], (column, within, version)
    design = _design(groups, codes)
    chosen = Setup(column, within, names, points, design, key, is_outside(result, column))
    if within and within[-1] != adjusted_for(result) and lie_within(codes[-1], groups):
        # Repeated measurements: whole subjects change groups, within any batch that holds them.
        first = np.unique(codes[-1], return_index=True)[1]
        outer = [each[first] for each in codes[:-1] if lie_within(codes[-1], each)]
        design = _design(groups[first], outer)
        chosen = replace(chosen, within=within[: len(outer)], design=design)
        chosen = replace(chosen, subjects=within[-1], subject_of=codes[-1])
    if not design.df or (chosen.subjects and not design.spare):
        cause = "the two go together"
    elif design.blocked and overlap(design.groups, design.blocks) >= INSEPARABLE:
        cause = "the two nearly always go together"
        if not chosen.subjects:
            strays = points[design.strays()]
            odd = listing(result.row_names(strays[:5]), 3, len(strays))
            cause += f". Check for a wrong entry in {odd}"
    elif not design.spare:
        cause = "too few rows are left to judge chance by"
    else:
        return chosen
    raise DataError(
        f"A difference by {short} cannot be told from one by {listing(within)}: {cause}."
    )


def _design(groups: Indices, codes: list[Indices]) -> Design:
    """Rows share a block when they are alike in all of these codes."""
    if len(codes) < 2:
        return Design(groups, *codes)
    both = codes[0] * (codes[1].max() + 1) + codes[1]
    return Design(groups, np.unique(both, return_inverse=True)[1])


def comparison_job(result: Result) -> Job[Comparison]:
    chosen, data, fitted = setup(result), result.data, result.fitted
    work = partial(_compare, data.values, data.filled, fitted.model, chosen)
    quick = _seconds(chosen, len(data.variables)) < _PATIENCE
    label = "Compare the groups"
    memo = fitted.short_results if quick else fitted.resampled
    return Job(label, memo, (label, chosen.cache_key), stoppable(work, data.values.shape), quick)


def comparison_jobs(result: Result) -> list[Job[Comparison]]:
    try:
        return [comparison_job(result)]
    except DataError:
        return []


def _seconds(chosen: Setup, variables: int) -> float:
    rows, side = len(chosen.points), min(len(chosen.points), variables)
    tests = min(len(chosen.names), MOST_PAIRED) if len(chosen.names) > 2 else 1
    shuffled = min(rows, MOST_SHUFFLED_ROWS)
    test = 1e-6 * shuffled * (20 + side) + rows * variables * (2e-8 + 5e-11 * side)
    return tests * test + variables * (1e-7 * rows + 2e-7 * shuffled)


def _compare(
    values: Floats, filled: Mask | None, model: Model, chosen: Setup, progress: Progress | None
) -> Comparison:
    design, everything = chosen.design, len(chosen.points) == len(values)
    rows = slice(None) if everything else chosen.points
    scaled = np.subtract(values[rows], model.mean, order="C")
    scaled /= model.scale
    whole = chosen.by_subject(scaled)
    test = permanova(whole, design.groups, design.blocks, progress=stage(progress, 0, 0.2))
    pairs = _pairs(whole, design, stage(progress, 0.2, 0.6)) if chosen.testable else {}
    effects = design.effects(whole) + whole.mean(axis=0) if design.blocked else None
    if filled is not None:  # estimates are no evidence against chance
        scaled[filled[rows]] = np.nan
    measured = chosen.by_subject(scaled)
    each = variable_tests(measured, design, stage(progress, 0.7, 1))
    if effects is None:
        effects = _means(*design.sums(measured))
    else:  # the differences between blocks are no part of a group's spread
        measured = design.centred(measured - effects[design.groups])
    means, spreads = model.mean + model.scale * effects, spread(measured, design)
    corrected = holm(np.array([_position_p(pair, spreads) for pair in pairs.values()])).tolist()
    paired = [*map(Pair, pairs, pairs.values(), corrected)]
    return Comparison(test, paired, spreads, means, each, benjamini_hochberg(each.p))


def _pairs(
    scaled: Floats, design: Design, progress: Progress | None
) -> dict[tuple[int, int], Permanova]:
    if len(design.sizes) < 3:
        return {}
    paired = [group for group in largest(design.sizes, MOST_PAIRED) if design.sizes[group] > 1]
    wanted, tests = [*combinations(sorted(map(int, paired)), 2)], {}
    for step in steps(len(wanted), progress) if wanted else ():
        rows = np.isin(design.groups, wanted[step])
        with suppress(DataError):  # two groups that share no block, or whose rows are all alike
            tests[wanted[step]] = permanova(scaled[rows], design.groups[rows], design.blocks[rows])
    return tests


@cached()
def group_means(result: Result, chosen: Setup) -> Floats:
    """(groups, variables) in the file's units. No rounding or adjusting turns one negative."""
    means = result.data.undo(comparison_job(result).run().means).copy()
    if len(below := np.flatnonzero((means < 0).any(axis=0))):
        least = result.data.original(below.tolist()).min(axis=0)
        means[:, below] = np.maximum(means[:, below], np.minimum(least, 0))
    return np.where(np.abs(means) < 1e-12 * np.fmax.reduce(np.abs(means)), 0.0, means)


@cached()
def repeated_units(result: Result, chosen: Setup) -> dict[str, int]:
    """The columns whose values repeat, each within one group, with how many values they have."""
    found = {}
    for name in batch_columns(result):
        codes = codes_of(result, name)[chosen.points]
        if name != chosen.column and 2 * np.count_nonzero(known := codes >= 0) > len(codes):
            units = np.count_nonzero(np.bincount(codes[known]))
            if units < known.sum() and lie_within(codes[known], chosen.design.groups[known]):
                found[name] = int(units)
    return found
