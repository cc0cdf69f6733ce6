"""A small PCA as it is done on paper: rightly, with a slip, or from a student's own numbers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from pca_explorer.arrays import Floats


@dataclass(frozen=True, eq=False)
class Solution:
    """Each step is a flat array, named as the student's entries are."""

    table: Floats
    standardized: bool
    given: Mapping[str, Floats] = field(default_factory=dict)  # used in place of the step's own
    centred: bool = True
    by_n: tuple[str, ...] = ()  # the steps that divide by n
    component: int = 0  # the one that is taken for PC1

    def used(self, step: str) -> Floats:
        found: Floats = self.given[step] if step in self.given else getattr(self, step)
        return found

    def _divisor(self, step: str) -> int:
        return len(self.table) - (step not in self.by_n)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.table.mean(axis=0))

    @cached_property
    def _moved(self) -> Floats:
        return self.table - self.used("mean") * self.centred

    @cached_property
    def deviation(self) -> Floats:
        return np.asarray(np.sqrt((self._moved**2).sum(axis=0) / self._divisor("deviation")))

    @cached_property
    def prepared(self) -> Floats:
        return self._moved / self.used("deviation") if self.standardized else self._moved

    @cached_property
    def covariance(self) -> Floats:
        """The upper triangle, row by row."""
        whole = self.prepared.T @ self.prepared / self._divisor("covariance")
        return whole[np.triu_indices(len(whole))]

    @cached_property
    def _matrix(self) -> Floats:
        whole = np.zeros((len(self.mean),) * 2)
        upper = np.triu_indices(len(whole))
        whole[upper] = whole.T[upper] = np.nan_to_num(self.used("covariance"), posinf=0, neginf=0)
        return whole

    @cached_property
    def eigenvalues(self) -> Floats:
        return np.asarray(np.linalg.eigvalsh(self._matrix)[::-1], float)

    @cached_property
    def vectors(self) -> Floats:
        return np.asarray(np.linalg.eigh(self._matrix)[1][:, ::-1], float)

    def spaces(self, step: str) -> Iterator[Floats]:
        """Orthonormal columns, of which any unit combination would be this solution's PC1."""
        if step == "scores" and "eigenvector" in self.given:
            yield self.given["eigenvector"][:, None]
            return
        gaps = np.abs(self.eigenvalues - self.eigenvalues[self.component])
        yield (space := self.vectors[:, gaps <= 1e-9 * abs(self.eigenvalues[0])])
        if "eigenvalues" in self.given and space.shape[1] == 1:
            # With a rounded λ the equations disagree a little, and one of them is left out.
            equations = self._matrix - self.given["eigenvalues"][self.component] * np.eye(
                len(space)
            )
            for row in range(len(space)):
                solved = np.linalg.svd(np.delete(equations, row, axis=0))[2][-1:].T
                if abs(solved.T @ space).item() > 0.998:
                    yield solved

    def rows(self) -> Iterator[Floats]:
        """Of the eigenvector matrix, with any signs, and its columns in either order."""
        for row, signs in product(self.vectors, product((1, -1), repeat=len(self.vectors) - 1)):
            yield from ((each * (1, *signs))[:, None] for each in (row, row[::-1]))

    def meant(self, step: str, spaces: Iterable[Floats], entered: Floats) -> Iterator[Floats]:
        """Each space's eigenvector or its scores, with the sign or direction nearest the entry."""
        for space in spaces:
            weights = [space, space.round(2), space.round(3)]  # which a student may have used
            for seen in np.nan_to_num(self.prepared @ weights) if step == "scores" else [space]:
                mix = np.linalg.lstsq(seen, entered, rcond=None)[0]
                yield seen @ mix / length if (length := np.linalg.norm(mix)) else seen[:, 0]

    def answers(self, step: str, entered: Floats) -> Iterator[Floats]:
        if step in ("eigenvector", "scores"):
            yield from self.meant(step, self.spaces(step), entered)
        else:
            yield getattr(self, step)
