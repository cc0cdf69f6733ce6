"""Work through a table in cache-sized blocks of rows, so that it is never copied whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from pca_core._solver.threads import share_out
from pca_core.base import Floats, Indices, Reals

Outcome = TypeVar("Outcome")

BLOCK_CELLS = 100_000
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
Blocks = Iterator[tuple[slice, Floats]]


def row_blocks(X: Rows, least: int = 64) -> list[slice]:
    """Slices of about equal length that cover the rows; `least` is the shortest to aim for."""
    rows, variables = X.shape
    count = -(-rows // max(least, BLOCK_CELLS // max(variables, 1)))
    count += count % 2 if count > 1 else 0  # so that two cores get the same work
    size = -(-rows // max(count, 1))
    return [slice(start, start + size) for start in range(0, rows, max(size, 1))]


def spaced_sample(X: Rows, rows: int = SAMPLE_ROWS) -> Reals:
    """Between `rows` and twice as many evenly spaced rows; all of a shorter table."""
    return X[:: max(1, len(X) // rows)]


def fair_sample(X: Reals, rows: int) -> Reals:
    """As `spaced_sample`, from a seeded place in each stretch, since rows may repeat in a cycle."""
    step = len(X) // rows
    if step < 2:
        return X
    starts = np.arange(0, len(X) - step + 1, step)
    sample: Reals = X[starts + np.random.default_rng(0).integers(step, size=len(starts))]
    return sample


def over_blocks(
    work: Callable[[Blocks], Outcome], X: Rows, centre: Floats, least: int = 64
) -> list[Outcome]:
    """The outcomes of `work` on runs of (rows, X[rows] − centre) pairs.

    A block is contiguous float64, and may be changed; the next one overwrites it.
    """
    return share_out(
        lambda run: work(_centred_blocks(X, centre, run)),
        row_blocks(X, least),
        len(X) * len(centre),
    )


def block_sum(term: Callable[[Floats], Floats], X: Rows, centre: Floats, least: int = 64) -> Floats:
    """The sum of `term` over the blocks of X − centre."""

    def add_up(terms: Iterator[Floats]) -> Floats:
        total = next(terms)
        for other in terms:
            total += other
        return total

    return add_up(iter(over_blocks(lambda run: add_up(term(b) for _, b in run), X, centre, least)))


def centred_product(X: Reals, centre: Floats, matrix: Floats) -> Floats:
    """(X − centre) @ matrix, column-major."""
    product = np.empty((matrix.shape[1], len(X)))

    def multiply(blocks: Blocks) -> None:
        for rows, block in blocks:
            np.matmul(matrix.T, block.T, out=product[:, rows])

    over_blocks(multiply, X, centre, least=256)
    return product.T


def over_columns(work: Callable[[slice], Outcome], matrix: Floats) -> list[Outcome]:
    """The outcomes of `work` on stretches of the columns."""
    return share_out(
        lambda run: work(slice(run[0].start, run[-1].stop)), row_blocks(matrix.T), matrix.size
    )


def left_product(rows: Floats, matrix: Floats) -> Floats:
    """rows @ matrix, on every core."""
    product = np.empty((len(rows), matrix.shape[1]))
    over_columns(lambda part: np.matmul(rows, matrix[:, part], out=product[:, part]), matrix)
    return product


def _centred_blocks(X: Rows, centre: Floats, run: Sequence[slice]) -> Blocks:
    block = np.empty((0, 0))
    for rows in run:
        raw = X[rows]
        if block.shape != raw.shape:
            block, offset = np.empty_like(raw, dtype=np.float64), centre
            # NumPy is slow along short rows unless both sides are laid out alike.
            if len(run) > 4 and block.flags.c_contiguous and len(centre) < 64:
                offset = np.tile(centre, (len(raw), 1))
        yield rows, np.subtract(raw, offset, out=block)
