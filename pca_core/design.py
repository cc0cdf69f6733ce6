"""Groups within blocks: the sum of squares between the groups, as it is and as shuffled."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product

import numpy as np

from pca_core.base import Floats, Indices, Progress, steps
from pca_core.batches import sums_by

MOST_SHUFFLED_ROWS = 5000  # of more, a large group's shuffled sum is as good as normal
_LARGE_GROUP = 30
_CELLS_AT_ONCE = 250_000


def renumbered(codes: Indices) -> Indices:
    """From 0, without a number that no row has."""
    return np.asarray(np.cumsum(np.bincount(codes) > 0) - 1)[codes]


class Design:
    """Rows trade groups only within their block. Without blocks, all rows are one."""

    def __init__(self, groups: Indices, blocks: Indices | None = None) -> None:
        self.groups = renumbered(groups)
        self.blocks = np.zeros_like(groups) if blocks is None else renumbered(blocks)
        self.sizes, self.block_sizes = np.bincount(self.groups), np.bincount(self.blocks)
        self.blocked = len(self.block_sizes) > 1

    @cached_property
    def _whitening(self) -> Floats:
        """(df, groups): turns the groups' sums into unrelated ones of variance 1."""
        from scipy.sparse import csr_array

        crossed = csr_array((self.block_sizes[self.blocks] ** -0.5, (self.groups, self.blocks)))
        values, vectors = np.linalg.eigh(np.diag(self.sizes) - (crossed @ crossed.T).toarray())
        kept = values > 1e-9 * self.sizes.max()
        return np.asarray((vectors[:, kept] / np.sqrt(values[kept])).T)

    @property
    def df(self) -> int:
        return len(self._whitening) if self.blocked else len(self.sizes) - 1

    @property
    def spare(self) -> int:
        """The degrees of freedom that the blocks and the groups leave."""
        return len(self.groups) - len(self.block_sizes) - self.df

    def centred(self, values: Floats) -> Floats:
        """Less the mean of each row's block. Gaps stay."""
        sums, counts = sums_by(values, self.blocks, len(self.block_sizes))
        means = sums / np.maximum(counts, 1)
        return np.subtract(values, means[self.blocks] if self.blocked else means, order="C")

    def sums(self, values: Floats) -> tuple[Floats, Floats]:
        return sums_by(values, self.groups, len(self.sizes))

    def between(self, sums: Floats) -> Floats:
        """(..., variables) sums of squares, from the (..., groups, variables) of centred values."""
        unit = self._whitening @ sums if self.blocked else sums / np.sqrt(self.sizes)[:, None]
        return np.asarray(np.einsum("...ij,...ij->...j", unit, unit))

    def effects(self, values: Floats) -> Floats:
        """(groups, variables): how far each lies from the overall mean, block for block."""
        found = self._whitening.T @ (self._whitening @ self.sums(self.centred(values))[0])
        return np.asarray(found - self.sizes @ found / len(values))

    @cached_property
    def movable(self) -> Indices:
        """The rows of the blocks that hold several groups, block by block."""
        one = np.empty_like(self.block_sizes)
        one[self.blocks] = self.groups
        rows = np.flatnonzero(
            np.bincount(self.blocks, self.groups != one[self.blocks])[self.blocks]
        )
        return rows[np.argsort(self.blocks[rows], kind="stable")]

    def strays(self) -> Indices:
        """Of those, the rows that have the fewest of their own group in their block."""
        cells = (self.blocks * len(self.sizes) + self.groups)[self.movable]
        _, places, sizes = np.unique(cells, return_inverse=True, return_counts=True)
        return np.asarray(self.movable[sizes[places] == sizes.min()])

    def _by_block(self) -> list[Indices]:
        rows = self.movable
        return np.split(self.groups[rows], np.flatnonzero(np.diff(self.blocks[rows])) + 1)

    @property
    def is_large(self) -> bool:
        return len(self.movable) > MOST_SHUFFLED_ROWS

    def is_exact(self, permutations: int) -> bool:
        """Whether there are so few ways to arrange the groups that all are tried."""
        if len(self.movable) > permutations + 1:
            return False
        ways = math.prod(
            math.factorial(len(codes)) // math.prod(map(math.factorial, Counter(codes).values()))
            for codes in self._by_block()
        )
        return ways <= permutations + 1

    def shuffled(
        self, centred: Floats, permutations: int, seed: int, progress: Progress | None
    ) -> Floats:
        """(draws, variables): `between` under other arrangements, or all if `is_exact`.

        Above MOST_SHUFFLED_ROWS a draw's variables are unrelated, however the data's are.
        """
        from scipy.sparse import csc_array

        random, count = np.random.default_rng(seed), len(self.sizes)
        if self.is_large:
            return self._in_the_limit(centred, permutations, random, progress)
        values, found = centred[self.movable], []
        groups, blocks = self.groups[self.movable], self.blocks[self.movable]
        every = None
        if self.is_exact(permutations):
            every = np.array([*map(np.concatenate, product(*map(_orders, self._by_block())))])
        draws = permutations if every is None else len(every)
        batch = max(1, _CELLS_AT_ONCE // max(len(values), count * values.shape[1]))
        for step in steps(-(-draws // batch), progress):
            shape = min(batch, draws - step * batch), len(values)
            if every is not None:
                codes = every[step * batch :][:batch]
            elif self.blocked:
                codes = groups[np.argsort(blocks + random.random(shape), axis=1)]
            else:
                codes = random.permuted(np.broadcast_to(groups, shape), axis=1)
            # One sparse product sums every group of every draw, however many groups there are.
            places = (codes.T + count * np.arange(len(codes))).ravel()
            starts = np.arange(0, codes.size + 1, len(codes))
            members = csc_array((np.ones(codes.size), places, starts), (count * shape[0], shape[1]))
            found.append(self.between((members @ values).reshape(len(codes), count, -1)))
        return np.concatenate(found)

    def _in_the_limit(
        self, centred: Floats, draws: int, random: np.random.Generator, progress: Progress | None
    ) -> Floats:
        """Large groups add a χ². Small ones are still given real rows, with their long tails."""
        rows = self.movable
        groups, blocks = self.groups[rows], self.blocks[rows]
        size = self.block_sizes[blocks]
        weights = np.zeros(len(centred))
        weights[rows] = size / (size - 1) / len(rows)
        variances = np.einsum("i,ij,ij->j", weights, centred, centred)
        small = np.bincount(groups)[groups] < _LARGE_GROUP
        names, codes = np.unique(groups[small], return_inverse=True)
        df = max(self.df - len(names), 0)
        found = variances * random.gamma(df / 2, 2, (draws, len(variances)))
        starts, size = np.searchsorted(blocks, blocks[small]), size[small]
        room = np.bincount(codes, 1 - 1 / size)
        for draw in steps(draws, progress) if len(names) else ():
            sums, _ = sums_by(centred[rows[starts + random.integers(size)]], codes, len(names))
            found[draw] += (1 / room) @ sums**2
        return np.asarray(found)

    def least_p(self, permutations: int) -> float:
        """Groups that are spread alike over the blocks can swap names, and tie with the truth."""
        if not self.is_exact(permutations):
            return 1 / (permutations + 1)
        # No difference is clearer than that in the groups' own indicators.
        names = self.groups[:, None] == np.unique(self.groups[self.movable])
        clearest = self.shuffled(self.centred(names * 1.0), permutations, 0, None).sum(axis=1)
        return float(np.mean(clearest >= clearest.max() * (1 - 1e-9)))


def _orders(codes: Indices) -> Iterator[Indices]:
    """Every order of the codes, once."""
    if not len(rest := codes[codes != codes[0]]):
        yield codes
        return
    for places, tail in product(combinations(range(len(codes)), len(rest)), _orders(rest)):
        order = np.full_like(codes, codes[0])
        order[list(places)] = tail
        yield order
