"""Work through a table in cache-sized blocks of rows, so that it is never copied whole."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices, Reals

BLOCK_CELLS = 40_000
SAMPLE_ROWS = 256


@dataclass(frozen=True)
class Subset:
    """Chosen rows of a table, gathered only when a slice of them is asked for."""

    table: Reals
    rows: Indices

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), self.table.shape[1]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, block: slice) -> Reals:
        if self.table.flags.f_contiguous:
            return self.table.T.take(self.rows[block], axis=1).T
        return self.table[self.rows[block]]


Rows = Reals | Subset


def row_blocks(X: Rows, least: int = 64) -> Iterator[slice]:
    """Slices that cover the rows, each of at least `least` rows but for the last."""
    rows, variables = X.shape
    size = max(least, BLOCK_CELLS // max(variables, 1))
    return (slice(start, start + size) for start in range(0, rows, size))


def spaced_sample(X: Rows, rows: int = SAMPLE_ROWS) -> Reals:
    """Between `rows` and twice as many evenly spaced rows; all of a shorter table."""
    return X[:: max(1, len(X) // rows)]


def centred_product(X: Reals, centre: Floats, matrix: Floats) -> Floats:
    """(X − centre) @ matrix, column-major."""
    product = np.empty((matrix.shape[1], len(X)))
    for block in row_blocks(X):
        np.matmul(matrix.T, (X[block] - centre).T, out=product[:, block])
    return product.T
