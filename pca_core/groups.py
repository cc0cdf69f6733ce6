"""How groups and other columns relate to the components. Group codes are ints; −1 is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Blocks, fair_sample, over_blocks
from pca_core.base import DataError, Floats, Indices, Mask, Reals, divide, safe_units
from pca_core.checks import as_column, as_indices, as_table, check_finite, check_whole
from pca_core.columns import find_constants
from pca_core.model import Model, with_mask
from pca_core.outlines import Outline, OutlineKind, outline
from pca_core.quantiles import beta_tail

__all__ = [
    "Contrast",
    "Link",
    "Outline",
    "OutlineKind",
    "column_correlations",
    "contrast",
    "eta_squared",
    "link",
    "outline",
]

# In median absolute deviations: 2.4 normal deviations.
TESTED_REACH = 3.5
# Groups are counted in an array as long as the largest code, so larger ones are renumbered.
LARGEST_CODE = 100_000


@dataclass(frozen=True)
class Link:
    """Each (components,). measure: eta squared for groups, or else the correlation. share: of the
    variance, less what chance would account for. p: of so strong a link, if there were none."""

    measure: Floats
    share: Floats
    p: Floats


@dataclass(frozen=True)
class Contrast:
    """Each (variables,): two means in original units; inside − outside in standard deviations."""

    inside: Floats
    outside: Floats
    difference: Floats


@np.errstate(invalid="ignore")
def eta_squared(scores: ArrayLike, codes: ArrayLike) -> Floats | None:
    """The fraction of each component's variance that lies between the groups.

    Parameters
    ----------
    scores : (rows, components) array_like
    codes : (rows,) array_like of int

    Returns
    -------
    (components,) ndarray or None
        None with fewer than two groups, or when no group has two rows.

    References
    ----------
    Cohen (1973). Educational and Psychological Measurement 33, 107–112.

    Examples
    --------
    >>> eta_squared([[1], [3], [5], [7]], [0, 0, 1, 1])  # 16 of 20
    array([0.8])
    """
    scores = as_table(scores, "The scores")
    codes = as_codes(codes, len(scores))
    grouped = codes >= 0
    rows = slice(None) if grouped.all() else grouped
    members = codes[rows]
    sizes = np.bincount(members)
    if not 2 <= np.count_nonzero(sizes) < len(members):
        return None
    between, total = np.empty((2, scores.shape[1]))
    for component, column in enumerate(scores.T):
        centred = _centred(column[rows])
        between[component] = divide(np.bincount(members, centred) ** 2, sizes).sum()
        total[component] = centred @ centred
    check_finite(scores, total, "Score")
    return np.clip(divide(between, total), 0, 1)


@np.errstate(invalid="ignore")
def column_correlations(scores: ArrayLike, values: ArrayLike) -> Floats | None:
    """Each component's correlation with a column, over the rows that have a value.

    Parameters
    ----------
    scores : (rows, components) array_like
    values : (rows,) array_like
        NaN marks a gap.

    Returns
    -------
    (components,) ndarray or None
        None when fewer than three rows do, or all have the same.

    References
    ----------
    Abdi and Williams (2010). WIREs Computational Statistics 2, 433–459.

    Examples
    --------
    >>> column_correlations([[1], [3], [5], [7]], [1, 2, 4, 3])  # 8 / sqrt(20 · 5)
    array([0.8])
    """
    scores = as_table(scores, "The scores")
    values = as_column(values, "The values", len(scores))
    present = np.isfinite(values)
    if not present.all():
        check_finite(values[:, None], column="Column", gaps=True)
    rows = slice(None) if present.all() else present
    known = values[rows]
    if len(known) < 3 or find_constants(known[:, None])[0]:
        return None
    unit = _centred(known / safe_units(known[:, None]))  # or its squares might overflow
    unit /= np.linalg.norm(unit)
    products, lengths = np.empty((2, scores.shape[1]))
    for component, column in enumerate(scores.T):
        centred = _centred(column[rows])
        products[component], lengths[component] = centred @ unit, np.linalg.norm(centred)
    check_finite(scores, lengths, "Score")
    return np.clip(divide(products, lengths), -1, 1)


@np.errstate(invalid="ignore")
def link(scores: ArrayLike, column: ArrayLike, spent: int = 0) -> Link | None:
    """How far a column goes with each component.

    The F test is made with the extreme values drawn in, so that no single row can pass it.

    Parameters
    ----------
    scores : (rows, components) array_like
    column : (rows,) array_like
        Ints are group codes. Floats are values, with NaN for a gap.
    spent : int
        Degrees of freedom that the scores have lost, as when the means of batches were removed.

    Returns
    -------
    Link or None
        None where `eta_squared` or `column_correlations` is.

    References
    ----------
    Kelley (1935). Proceedings of the National Academy of Sciences 21, 554–559.

    Examples
    --------
    >>> link([[1], [3], [5], [7]], [0, 0, 1, 1]).p.round(4)  # F(1, 2) = 8
    array([0.1056])
    """
    scores = as_table(scores, "The scores")
    column = as_column(column, "The column", len(scores))
    check_whole(spent, "spent", 0)
    if column.dtype.kind == "f":
        rows, terms = int(np.count_nonzero(np.isfinite(column))), 1
        measure = column_correlations(scores, column)
        tested = column_correlations(_drawn_in(scores), _drawn_in(column[:, None])[:, 0])
        if measure is None or tested is None:
            return None
        raw, tested = measure**2, tested**2
    else:
        column = as_codes(column, len(scores))
        sizes = np.bincount(column + 1)
        sizes[0] = 0
        if (sizes == 1).any():  # a group of one row fits whatever that row does
            column = np.where(sizes[column + 1] > 1, column, -1)
        rows, terms = int(sizes[sizes > 1].sum()), int(np.count_nonzero(sizes > 1)) - 1
        measure, tested = eta_squared(scores, column), eta_squared(_drawn_in(scores), column)
        if measure is None or tested is None:
            return None
        raw = measure
    if (spare := rows - 1 - terms - spent) < 1:
        return None
    p = np.array([beta_tail(each, terms / 2, spare / 2) for each in tested.tolist()])
    return Link(measure, np.maximum(1 - (1 - raw) * (spare + terms) / spare, 0), p)


@np.errstate(invalid="ignore")
def as_codes(values: ArrayLike, rows: int) -> Indices:
    given = as_column(values, "The group codes", rows)
    codes = given.astype(np.intp, copy=False)
    if (given.dtype.kind == "f" and (codes != given).any()) or codes.min(initial=0) < -1:
        raise DataError("The group codes must be whole numbers from 0, or −1 for no group.")
    if codes.max(initial=0) > max(rows, LARGEST_CODE):
        return np.where(codes < 0, -1, np.unique(codes, return_inverse=True)[1])
    return codes


def _drawn_in(columns: Floats) -> Floats:
    sample = fair_sample(columns, 5000)
    known = sample[np.isfinite(sample).all(axis=1)]
    if not len(known):
        return columns
    middle = np.median(known, axis=0)
    reach = TESTED_REACH * np.median(np.abs(known - middle), axis=0)
    reach[reach == 0] = np.inf
    return np.clip(columns, middle - reach, middle + reach)


@np.errstate(invalid="ignore")
def contrast(
    X: ArrayLike, model: Model, rows: ArrayLike, estimated: Mask | None = None
) -> Contrast:
    """Some rows of X against the rest, without the `estimated` cells.

    Parameters
    ----------
    X : (rows, variables) array_like
    model : Model
    rows : array_like
        Indices, or a (rows,) mask.
    estimated : (rows, variables) bool array, optional

    Returns
    -------
    Contrast
        A variable that one side never measured has a difference of 0.

    References
    ----------
    Cohen (1988). Statistical Power Analysis for the Behavioral Sciences, 2nd edition.

    Examples
    --------
    >>> from pca_core import fit
    >>> X = [[4, 11], [8, 4], [13, 5], [7, 14]]
    >>> contrast(X, fit(X), [0, 3]).inside
    array([ 5.5, 12.5])
    """
    table, estimated = with_mask(model, X, estimated)
    inside = np.zeros(len(table), dtype=np.bool_)
    inside[as_indices(rows, "The rows", len(table))] = True
    if inside.all() or not inside.any():
        raise DataError("A comparison needs some rows inside the selection and some outside.")

    def add_up(blocks: Blocks) -> Floats:
        totals = np.zeros((2, 2, table.shape[1]))
        for part, block in blocks:
            sides = np.array([inside[part], ~inside[part]], dtype=np.float64)
            if estimated is None:
                totals[1] += sides.sum(axis=1, keepdims=True)
            else:
                block *= ~estimated[part]
                totals[1] += np.dot(sides, ~estimated[part])
            totals[0] += np.dot(sides, block)
        return totals

    sums, counts = np.sum(over_blocks(add_up, table, model.mean), axis=0)
    check_finite(table, sums)
    near, far = divide(sums, counts) * counts.all(axis=0)
    return Contrast(model.mean + near, model.mean + far, divide(near - far, model.deviations))


def _centred(column: Reals) -> Floats:
    centred: Floats = column - column.mean(dtype=np.float64)
    return centred
