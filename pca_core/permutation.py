"""The eigenvalues that a table would have if its variables were unrelated."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pca_core._solver.blocks import row_blocks
from pca_core._solver.eigen import eigenvalues_of
from pca_core._solver.moments import product_rows
from pca_core._solver.threads import share_out
from pca_core.base import Floats, Indices, Mask, Progress, Reals, steps
from pca_core.model import Model

ROWS_PER_REUSE = 10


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


def permuted_around_gaps(
    X: Reals, gaps: Mask, model: Model, permutations: int, seed: int, progress: Progress | None
) -> Floats:
    """The same, with the gaps held in place: variables that are missing together are more alike
    by chance than others. In X the gaps hold their variable's mean."""
    random = np.random.default_rng(seed)
    measured, table = np.ascontiguousarray(~gaps.T), np.zeros(X.shape[::-1])
    columns = np.where(measured, model.prepare(X).T, np.nan)
    counts = np.count_nonzero(measured, axis=1)
    # Each variable's values stand twice in the ring, so that any turn of them is one stretch.
    places = np.arange(counts.sum()) + np.repeat(np.cumsum(counts) - counts, counts)
    eigenvalues = np.empty((permutations, len(model.eigenvalues)))
    for draw in steps(permutations, progress):
        if draw % max(1, counts.min() // ROWS_PER_REUSE) == 0:
            ring = np.tile(random.permuted(columns, axis=1, out=columns), 2)
            ring = ring[~np.isnan(ring)]
        table[measured] = ring[places + np.repeat(random.integers(counts), counts)]
        matrix = table.T @ table if len(X) <= X.shape[1] else table @ table.T
        eigenvalues[draw] = eigenvalues_of(matrix)[: eigenvalues.shape[1]]
    return np.maximum(eigenvalues / (len(X) - 1), 0)
