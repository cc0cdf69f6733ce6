"""The eigenvalues that a table would have if its variables were unrelated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pca_core._solver.blocks import row_blocks
from pca_core._solver.eigen import eigenvalues_of
from pca_core._solver.moments import product_rows
from pca_core._solver.threads import share_out
from pca_core.base import DataError, Floats, Indices, Mask, Progress, Reals, divide, steps
from pca_core.checks import check_type
from pca_core.model import Model

ROWS_PER_REUSE = 10
# Choosing the most variable of uneven rows favours their noise a little, as no shuffle does.
UNEVEN_MARGIN = 1.06


@dataclass(frozen=True, eq=False)
class Ties:
    """What a table's preparation has tied together. Shuffling it apart would find it as structure.

    Attributes
    ----------
    blocks : (variables,) int array, optional
        Equal for variables that belong together, as the indicators of one column do.
    batches : (rows,) int array, optional
        The groups whose means were taken out.
    closed : (variables,) bool array, optional
        The variables from which each row's own level was taken out, as in log-ratios. What
        that missed of the level is no structure.
    uneven : bool
        Some rows are noisier than others, as the shallow ones among counts are.
    """

    blocks: Indices | None = None
    batches: Indices | None = None
    closed: Mask | None = None
    uneven: bool = False

    def check(self, rows: int, variables: int) -> None:
        lengths = ((self.blocks, variables), (self.batches, rows), (self.closed, variables))
        if any(each is not None and np.shape(each) != (length,) for each, length in lengths):
            raise DataError("The ties must have one entry for each variable, or for each row.")

    def of_rows(self, rows: Indices) -> Self:
        return self if self.batches is None else replace(self, batches=self.batches[rows])


def blocks_of(ties: Ties | None, X: Reals) -> Indices | None:
    """The blocks, numbered from 0, once the ties have been checked."""
    if ties is None:
        return None
    check_type(ties, "ties", Ties)
    ties.check(*X.shape)
    return None if ties.blocks is None else np.unique_inverse(ties.blocks).inverse_indices


def offset_each_other(X: Floats) -> bool:
    """Whether the rows' sums vary less than those of unrelated variables. Some of many closed
    variables need not be closed themselves, and what they share is then real. NaN is a gap."""
    centred = np.nan_to_num(X - np.nanmean(X, axis=0))
    return bool((centred.sum(axis=1) ** 2).sum() < (centred**2).sum())


def permuted_eigenvalues(
    X: Reals, model: Model, permutations: int, seed: int, progress: Progress | None
) -> Floats:
    """(permutations, components), each with every column of X in a random order of its own.

    Shuffling costs far more than the eigenvalues do. A shuffled column turned by a random offset
    is again a uniform shuffle, and two columns meet at the same lag only once in `rows` draws,
    so one shuffle serves several draws.
    """
    random = np.random.default_rng(seed)
    rows, variables = X.shape
    wide = rows <= variables
    # A piece is some of the variables of a wide table, or a first row and those after it.
    if wide:
        width, pieces = rows, [(part, 0) for part in row_blocks(X.T, least=product_rows(rows))]
    else:
        parts = row_blocks(X, least=product_rows(variables))
        width, pieces = parts[0].stop, [(slice(None), part.start) for part in parts]
    # Each column is followed by its own start, so that any turned block is one slice.
    ring = np.empty((variables, rows + width))
    columns = ring[:, :rows]
    np.subtract(X.T, model.mean[:, None], out=columns)
    columns /= model.scale[:, None]
    windows, each = sliding_window_view(ring, width, axis=1), np.arange(variables)

    def product(offsets: Indices, run: Sequence[tuple[slice, int]]) -> Floats:
        total = np.zeros((min(X.shape), min(X.shape)))
        for part, start in run:
            block = windows[each[part], (offsets[part] + start) % rows][:, : rows - start]
            total += np.dot(block.T, block) if wide else np.dot(block, block.T)
        return total

    eigenvalues = np.empty((permutations, len(model.eigenvalues)))
    for draw in steps(permutations, progress):
        if draw % max(1, rows // ROWS_PER_REUSE) == 0:
            random.permuted(columns, axis=1, out=columns)
            ring[:, rows:] = columns[:, :width]
        offsets = np.asarray(random.integers(rows, size=variables))
        turned = partial(product, offsets)
        matrix = np.sum(share_out(turned, pieces, X.size), axis=0)
        eigenvalues[draw] = eigenvalues_of(matrix)[: eigenvalues.shape[1]]
    eigenvalues /= rows - 1
    return np.maximum(eigenvalues, 0)


def permuted_within(
    X: Reals,
    gaps: Mask,
    ties: Ties,
    model: Model,
    permutations: int,
    seed: int,
    progress: Progress | None,
) -> Floats:
    """The same, with the ties kept and the gaps held in place: variables that are missing together
    are more alike by chance than others. In X the gaps hold their variable's mean."""
    random = np.random.default_rng(seed)
    rows, variables = X.shape
    block = _numbered(ties.blocks, np.arange(variables))
    batch = _numbered(ties.batches, np.zeros(rows, np.intp))
    by_batch = np.argsort(batch, kind="stable") if batch.any() else slice(None)
    batch, measured = batch[by_batch], np.ascontiguousarray(~gaps[by_batch].T)
    columns, table = np.where(measured, model.prepare(X[by_batch]).T, np.nan), np.zeros(X.T.shape)
    closed = np.flatnonzero(() if ties.closed is None else ties.closed)
    units = model.scale[closed, None]
    columns[closed] *= _before_closing(model.deviations[closed] ** 2)[:, None]
    if ties.uneven:  # each row gets its own noise back after the shuffle
        levels = measured * _lowered_by_noise(columns, measured)
        columns -= levels
        squares = np.nan_to_num(columns) ** 2
        noise, spreads = np.sqrt(squares.sum(axis=0)), np.sqrt(squares.sum(axis=1))
        columns /= np.where(noise > 0, noise, 1)
    # A variable's values in each batch stand twice in the ring, so that any turn is one stretch.
    starts = np.flatnonzero(np.diff(batch, prepend=-1))
    counts = np.add.reduceat(measured, starts, 1, np.intp)
    sizes, ring = counts.ravel(), np.empty(2 * counts.sum())
    places = np.arange(sizes.sum()) + np.repeat(np.cumsum(sizes) - sizes, sizes)
    eigenvalues = np.empty((permutations, len(model.eigenvalues)))
    for draw in steps(permutations, progress):
        if draw % max(1, counts.sum(axis=1).min() // ROWS_PER_REUSE) == 0:
            order = np.argsort(batch + random.random((block.max() + 1, rows)))
            shuffled = np.take_along_axis(columns, order[block], axis=1)
            ring[places] = ring[places + np.repeat(sizes, sizes)] = shuffled[~np.isnan(shuffled)]
        turns = random.random((block.max() + 1, counts.shape[1]))[block] * counts
        table[measured] = ring[places + np.repeat(turns.astype(np.intp).ravel(), sizes)]
        if len(closed):
            parts, known = table[closed] * units, measured[closed]
            table[closed] = known * (parts - _row_means(parts, known)) / units
        if ties.uneven:
            for _ in range(4):  # each of the three upsets the others a little
                table *= divide(noise, np.linalg.norm(table, axis=0))
                table -= measured * divide(np.add.reduceat(table, starts, 1), counts)[:, batch]
                table *= divide(spreads, np.linalg.norm(table, axis=1))[:, None]
            table += levels
        matrix = table.T @ table if rows <= variables else table @ table.T
        eigenvalues[draw] = eigenvalues_of(matrix)[: eigenvalues.shape[1]]
    eigenvalues *= (UNEVEN_MARGIN if ties.uneven else 1) / (rows - 1)
    return np.asarray(np.maximum(eigenvalues, 0))


def _row_means(columns: Floats, measured: Mask) -> Floats:
    return divide(np.nansum(columns, axis=0), measured.sum(axis=0))


def _lowered_by_noise(columns: Floats, measured: Mask) -> Floats:
    """The part of each row's level that goes with its noise, which lowers a logarithm's mean."""
    levels = _row_means(columns, measured)
    noise = _row_means((columns - levels) ** 2, measured)
    noise -= noise.mean()
    return noise * divide(np.minimum(noise @ levels, 0), noise @ noise)


def _numbered(codes: Indices | None, otherwise: Indices) -> Indices:
    return otherwise if codes is None else np.unique_inverse(codes).inverse_indices


def _before_closing(variances: Floats) -> Floats:
    """How much wider each of some unrelated variables was before every row's mean was taken out."""
    parts = len(variances)
    if parts < 3:
        return np.full(parts, np.sqrt(2))
    own = np.maximum(variances - variances.mean() / (parts - 1), 0) * parts / (parts - 2)
    return np.asarray(np.sqrt(divide(own, variances)))
