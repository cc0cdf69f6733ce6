"""How groups and other columns relate to the components. Group codes are ints; −1 is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, Reals, as_table, divide
from pca_core.blocks import Blocks, over_blocks
from pca_core.columns import constant_columns
from pca_core.model import Model
from pca_core.outlines import Outline, OutlineKind, outline

__all__ = [
    "Contrast",
    "Outline",
    "OutlineKind",
    "column_correlations",
    "contrast",
    "eta_squared",
    "outline",
]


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


def contrast(X: ArrayLike, model: Model, rows: ArrayLike) -> Contrast:
    """Some rows of X, as indices or a mask, against the rest."""
    table = as_table(X, len(model.mean))
    inside = np.zeros(len(table), dtype=np.bool_)
    if np.size(rows):
        inside[np.asarray(rows)] = True
    if inside.all() or not inside.any():
        raise DataError("A comparison needs some rows inside the selection and some outside.")

    def add_up(blocks: Blocks) -> Floats:
        sums = np.zeros((2, table.shape[1]))
        for part, block in blocks:
            sums += np.dot(np.array([inside[part], ~inside[part]], dtype=np.float64), block)
        return sums

    sums = np.sum(over_blocks(add_up, table, model.mean), axis=0)
    near, far = sums[0] / np.count_nonzero(inside), sums[1] / np.count_nonzero(~inside)
    return Contrast(model.mean + near, model.mean + far, divide(near - far, model.deviations))


def _centred(column: Reals) -> Floats:
    centred: Floats = column - column.mean(dtype=np.float64)
    return centred
