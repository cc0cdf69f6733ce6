"""Why a row is odd: which of its values are to blame, and what would have been usual."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.categories import by_column
from pca_core.missing import complete_rows
from pca_core.outliers import Contributions, row_contributions
from pca_core.prediction import leave_one_out_errors, surprises
from pca_core.quantiles import normal_quantile
from pca_explorer.analysis.kinds import spectrum_regions
from pca_explorer.analysis.norm import Norm, reference
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, Mask, largest
from pca_explorer.prepare.step import Fault

_MOST_REASONS = 3
_ROWS_PER_VARIABLE = 5  # with as many, even the small components help to predict a value
_MOST_PREDICTORS = 30
_SIZEABLE = 0.1  # of the average variable's variance
_NOTABLE = 1.0  # standard deviations from the mean
_SURPRISING = 2.5  # and from a prediction
_FALSE_ALARMS = 0.001
_SMALL_CATEGORY = 0.05


@dataclass(frozen=True, eq=False)
class Explanation:
    """One row. Arrays are by variable, and values in the analysed units. The indicator of the
    row's own category stands for its whole column."""

    name: str
    values: Floats
    measured: Mask
    faults: list[Fault]
    breaks_pattern: bool  # or else it lies mainly along the components, and T² is what to explain
    blame: Floats  # surprises if it breaks the pattern, else contributions to T²
    order: Indices  # the measured variables that are most to blame
    contributions: Contributions
    undo: Callable[[Floats], Floats]  # to the original units, in this row's batch


@dataclass(frozen=True)
class Reason:
    """In original units. Usual is the other values' prediction, or else the mean."""

    variable: str
    value: float
    usual: float
    beyond: int  # 1 if that is above every usual value, -1 if below, else 0
    region: str = ""  # of a spectrum, in which this variable is the furthest off


@dataclass(frozen=True)
class CategoryReason:
    variable: str
    category: str
    size: int  # how many analysed rows have it
    small: bool
    predicted: str  # empty unless the other values point to another category


def explain(result: Result, screening: Screening, point: int, most: int = 12) -> Explanation:
    usual, row = reference(result), screening.values[point]
    measured = np.ones(len(row), bool) if screening.filled is None else ~screening.filled[point]
    undo = partial(result.data.undo_rows, rows=screening.rows[[point]], labels=screening.labels)
    parts, telling = row_contributions(usual.model, row, result.k), measured
    if (blocks := _blocks(result)) is not None:
        of_q = None if parts.q is None else by_column(parts.q, blocks)[blocks]
        parts = Contributions(by_column(parts.t2, blocks)[blocks], of_q)
        telling = measured & _own(result, undo(row))
    depth = _predictors(result, usual)
    surprise = surprises(usual.model, row, depth, blocks) * telling
    t2, q = (excess[point] for excess in screening.excess)
    # A row can bend a component its own way, and then has a small Q although nothing is like it.
    breaks = q > min(t2, 1) or surprise.max() > -normal_quantile(_FALSE_ALARMS / len(row))
    # A huge row misses by much, even when its values predict each other well.
    if breaks and t2 > max(q, 1):
        prepared, worst = usual.model.prepare(row[None]), surprise.argmax()
        miss = leave_one_out_errors(usual.model, prepared, depth, blocks)[0, worst]
        breaks = abs(miss) > abs(prepared[0, worst]) / 2
    blame = surprise if breaks else parts.t2
    return Explanation(
        name=screening.names(np.array([point]))[0],
        values=row,
        measured=measured,
        faults=[each for each in screening.faults if each.points[point]],
        breaks_pattern=bool(breaks),
        blame=blame,
        order=np.flatnonzero(telling)[largest(blame[telling], most)],
        contributions=parts,
        undo=undo,
    )


def _blocks(result: Result) -> Indices | None:
    return result.data.owners if result.data.categories else None


def _own(result: Result, row: Floats) -> Mask:
    """The numbers, and the indicators of the row's own categories. It is in original units."""
    own = np.arange(len(row)) < result.data.numbers
    for each in result.data.categories:
        own[each.places][row[each.places].argmax()] = True
    return own


def culprits(result: Result, why: Explanation) -> list[str]:
    """The columns to look at, in order."""
    blamed = [result.data.columns[index] for index in result.data.owners[why.order].tolist()]
    return [*dict.fromkeys([*(each.column for each in why.faults), *blamed])]


def reasons(result: Result, why: Explanation) -> list[Reason | CategoryReason]:
    usual, spans = reference(result), dict[int, str]()
    if result.data.kind == "spectra" and not result.data.categories:
        spans, expected = _odd_regions(result, usual, why)
        blamed = [*spans]
    elif why.breaks_pattern:
        blamed, expected = _mispredicted(result, usual, why)
    else:
        expected = usual.model.mean
        notable = np.abs(why.values - expected) > _NOTABLE * usual.model.deviations
        blamed = why.order[notable[why.order]][:_MOST_REASONS].tolist()
    beyond = np.sign(expected - np.clip(expected, *usual.bounds)).astype(int)
    values, expected = map(why.undo, (why.values, expected))
    return [
        Reason(result.short_names([i])[0], values[i], expected[i], beyond[i], spans.get(i, ""))
        if i < result.data.numbers
        else _category_reason(result, i, expected if why.breaks_pattern else values)
        for i in blamed
    ]


def _odd_regions(result: Result, usual: Norm, why: Explanation) -> tuple[dict[int, str], Floats]:
    """The worst wavelength of each, for its neighbours would only say the same."""
    model, expected, spans = usual.model, usual.model.mean, {}
    if why.breaks_pattern:
        prepared, depth = model.prepare(why.values[None]), _predictors(result, usual)
        expected = why.values - leave_one_out_errors(model, prepared, depth)[0] * model.scale
    sizes = np.sign(why.values - expected) * np.maximum(why.blame, 0) * why.measured
    for first, last in spectrum_regions(result, sizes)[:_MOST_REASONS] if sizes.any() else []:
        worst = first + int(np.abs(sizes[first : last + 1]).argmax())
        spans[worst] = "–".join(result.short_names([first, last])) if first < last else ""
    return spans, expected


def _category_reason(result: Result, indicator: int, expected: Floats) -> CategoryReason:
    each = result.data.categories[result.data.owners[indicator] - result.data.numbers]
    own, likeliest = indicator - each.places.start, int(expected[each.places].argmax())
    # A small category is never the likeliest, so another prediction says nothing against it.
    small = bool(each.shares[own] < _SMALL_CATEGORY)
    doubted = likeliest != own and not small and expected[indicator] < each.shares[own]
    name, predicted = result.table.short(each.column), each.names[likeliest] * bool(doubted)
    return CategoryReason(name, each.names[own], int(each.sizes[own]), small, predicted)


def _mispredicted(result: Result, usual: Norm, why: Explanation) -> tuple[list[int], Floats]:
    """One wrong value spoils the predictions of the others, so each is set aside once blamed."""
    depth, blamed, predicted = _predictors(result, usual), why.order[:1].tolist(), why.values.copy()
    row = np.where(why.measured, why.values, np.nan)
    bar = max(_SURPRISING, -normal_quantile(0.05 / len(row)))
    owners, own = result.data.owners, _own(result, why.undo(why.values))
    while blamed:
        row[column := owners == owners[blamed[-1]]] = np.nan
        (completed,) = complete_rows(usual.model, row[None], depth)
        predicted[column] = completed[column]
        others = own & ~np.isnan(row)
        left = surprises(usual.model, completed, depth, _blocks(result)) * others
        if len(blamed) == _MOST_REASONS or left.max() < bar or others.sum() < 2:
            break
        blamed.append(int(left.argmax()))
    return blamed, predicted


def _predictors(result: Result, usual: Norm) -> int:
    """How many components predict a value from the rest of its row."""
    model = usual.model
    if model.rows < _ROWS_PER_VARIABLE * len(result.variables):
        return min(result.k, len(model.eigenvalues))
    # With the tiny components too, a miss that matters to nobody would be a great surprise.
    sizeable = np.count_nonzero(model.shares > _SIZEABLE / model.varying_count)
    wanted = max(min(int(sizeable), _MOST_PREDICTORS), result.k)
    return max(1, min(wanted, len(model.eigenvalues) - 1))
