"""How groups and other columns relate to the components. Group codes are ints; −1 is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core._solver.blocks import Blocks, over_blocks, spaced_sample
from pca_core.base import DataError, Floats, Mask, Reals, as_table, divide
from pca_core.columns import constant_columns
from pca_core.model import Model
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


def eta_squared(scores: Floats, codes: Reals) -> Floats | None:
    """(components,): the fraction of each one's variance that lies between the groups.

    None with fewer than two groups, or when no group has two rows.
    """
    grouped = codes >= 0
    rows = slice(None) if grouped.all() else grouped
    members = codes[rows].astype(np.intp, copy=False)
    sizes = np.bincount(members)
    if not 2 <= np.count_nonzero(sizes) < len(members):
        return None
    between, total = np.empty((2, scores.shape[1]))
    for component, column in enumerate(scores.T):
        centred = _centred(column[rows])
        between[component] = divide(np.bincount(members, centred) ** 2, sizes).sum()
        total[component] = centred @ centred
    return np.clip(divide(between, total), 0, 1)


def column_correlations(scores: Floats, values: Reals) -> Floats | None:
    """(components,): correlations with (rows,) values, over the rows that have one.

    None when fewer than three rows do, or all have the same.
    """
    present = np.isfinite(values)
    rows = slice(None) if present.all() else present
    known = values[rows]
    if len(known) < 3 or constant_columns(known[:, None])[0]:
        return None
    unit = _centred(known)
    unit /= np.linalg.norm(unit)
    products, lengths = np.empty((2, scores.shape[1]))
    for component, column in enumerate(scores.T):
        centred = _centred(column[rows])
        products[component], lengths[component] = centred @ unit, np.linalg.norm(centred)
    return np.clip(divide(products, lengths), -1, 1)


def link(scores: Floats, column: Reals) -> Link | None:
    """How far a (rows,) column, of group codes or of floats, goes with each component.

    The F test is made with the extreme values drawn in, so that no single row can pass it.
    """
    if column.dtype.kind == "f":
        rows, terms = int(np.count_nonzero(np.isfinite(column))), 1
        measure = column_correlations(scores, column)
        tested = column_correlations(_drawn_in(scores), _drawn_in(column[:, None])[:, 0])
        if measure is None or tested is None:
            return None
        raw, tested = measure**2, tested**2
    else:
        sizes = np.bincount(column + 1)
        sizes[0] = 0
        if (sizes == 1).any():  # a group of one row fits whatever that row does
            column = np.where(sizes[column + 1] > 1, column, -1)
        rows, terms = int(sizes[sizes > 1].sum()), int(np.count_nonzero(sizes > 1)) - 1
        measure, tested = eta_squared(scores, column), eta_squared(_drawn_in(scores), column)
        if measure is None or tested is None:
            return None
        raw = measure
    spare = rows - 1 - terms
    p = np.array([beta_tail(each, terms / 2, spare / 2) for each in tested.tolist()])
    return Link(measure, np.maximum(1 - (1 - raw) * (rows - 1) / spare, 0), p)


def _drawn_in(columns: Floats) -> Floats:
    sample = spaced_sample(columns, 5000)
    known = sample[np.isfinite(sample).all(axis=1)]
    if not len(known):
        return columns
    middle = np.median(known, axis=0)
    reach = TESTED_REACH * np.median(np.abs(known - middle), axis=0)
    reach[reach == 0] = np.inf
    return np.clip(columns, middle - reach, middle + reach)


def contrast(
    X: ArrayLike, model: Model, rows: ArrayLike, estimated: Mask | None = None
) -> Contrast:
    """Some rows of X, as indices or a mask, against the rest, without the `estimated` cells.

    A variable that one side never measured has a difference of 0.
    """
    table = as_table(X, len(model.mean))
    inside = np.zeros(len(table), dtype=np.bool_)
    if np.size(rows):
        inside[np.asarray(rows)] = True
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
    near, far = divide(sums, counts) * counts.all(axis=0)
    return Contrast(model.mean + near, model.mean + far, divide(near - far, model.deviations))


def _centred(column: Reals) -> Floats:
    centred: Floats = column - column.mean(dtype=np.float64)
    return centred
