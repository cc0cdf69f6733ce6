"""Seeded tables whose truth is known, analysed as the app would."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tests.data import analysed, source

SHAPES = {"tall": (1000, 10), "short": (100, 10), "wide": (100, 300), "tiny": (12, 6)}
KINDS = ("clean", "skewed", "heavy-tailed", "ratings", "gappy", "clustered", "typo")
FACTORS = 2
NEW_ROWS = 200
GAPS = 0.25
# One cell, one in each of two rows, or a whole row.
TYPOS = (np.s_[0, 0], np.s_[:2, 0], np.s_[0, :])
WRONG = "v0"


@dataclass(frozen=True)
class Trial:
    shape: str
    kind: str
    seed: int

    @property
    def rows(self):
        return SHAPES[self.shape][0]

    def random(self, purpose):
        place = [*SHAPES].index(self.shape), KINDS.index(self.kind)
        return np.random.default_rng([*place, self.seed, *purpose.encode()])

    def table(self, purpose, rows=None, factors=FACTORS, dirty=True):
        """Two factors of unlike size, or none, in variables of unlike units."""
        random, rows, width = self.random(purpose), rows or self.rows, SHAPES[self.shape][1]
        loadings = np.zeros((FACTORS, width))
        if factors:
            loadings[0, : width * 6 // 10] = loadings[1, width * 6 // 10 : -1] = 0.85
        own = np.sqrt(1 - (loadings**2).sum(axis=0))
        values = self._draw(random, rows, FACTORS) @ loadings
        values += own * self._draw(random, rows, width, clustered=not factors)
        if self.kind == "skewed":
            values = np.exp(values)
        if self.kind == "ratings":
            values = np.clip(np.rint(3.4 + 1.2 * values), 1, 5)
        else:
            values = (values + 10 * (self.kind != "skewed")) * self.random("units").uniform(
                1, 9, width
            )
        if dirty and self.kind == "gappy":
            values[self._gaps(random, rows, width)] = np.nan
        if dirty and self.kind == "typo":
            values[TYPOS[self.seed % len(TYPOS)]] *= 10
        return pd.DataFrame(values.round(4)).add_prefix("v")

    def _draw(self, random, rows, width, clustered=True):
        """Independent columns of variance 1."""
        if self.kind == "heavy-tailed":
            return random.standard_t(3, (rows, width)) / np.sqrt(3)
        values = random.normal(size=(rows, width))
        if self.kind == "clustered" and clustered:
            return 0.4 * values + 2 * ((random.random((rows, width)) < 0.3) - 0.3)
        return values

    def _gaps(self, random, rows, width):
        """Scattered in even tables; in odd ones, half of them come as a block."""
        gaps = random.random((rows, width)) < GAPS / (1 + self.seed % 2)
        if self.seed % 2:
            gaps[np.ix_(random.random(rows) < 0.35, np.arange(width) % 3 == 1)] = True
        return gaps

    def analysis(self, frame, **choices):
        roles = {name: "variable" if name[0] == "v" else "group" for name in frame}
        return analysed(frame, roles=roles, header_row=1, **choices)

    @cached_property
    def structured(self):
        """With new rows of the same kind, of which the first has a value ten times too large."""
        new = self.table("new", NEW_ROWS + 1, dirty=False)
        new.loc[0, WRONG] = 10 * new[WRONG].quantile(0.99)
        if self.kind == "gappy" and self.seed % 4 > 1:
            new.iloc[1:] = self.table("gappy new", NEW_ROWS).to_numpy()
        return self.analysis(self.table("structured"), new_rows=source(new))

    @cached_property
    def noise(self):
        """With three columns of random groups."""
        frame, random = self.table("noise", factors=0), self.random("groups")
        for count in (2, 3, 4):
            frame[f"g{count}"] = [f"group {each}" for each in random.permutation(self.rows) % count]
        return self.analysis(frame)

    @cached_property
    def mixed(self):
        """Noise with three variables of random categories, of which one has a small category."""
        frame, random = self.table("noise", factors=0).iloc[:, :6], self.random("categories")
        for name, shares in {"a": [0.5, 0.5], "b": [0.6, 0.36, 0.04], "c": [0.2] * 5}.items():
            names = [f"{name} {letter}" for letter in "vwxyz"[: len(shares)]]
            frame[f"v{name}"] = random.choice(names, self.rows, p=shares)
        return self.analysis(frame)

    @cached_property
    def batched(self):
        """Noise in which one of three batches lies four deviations higher in half the variables."""
        frame, batch = self.table("batched", factors=0), np.arange(self.rows) % 3
        moved = frame.columns[frame.shape[1] // 2 :]
        frame += np.outer(batch == 1, 4 * frame.std() * frame.columns.isin(moved))
        return self.analysis(frame.assign(g=[f"batch {each}" for each in batch]))

    @cached_property
    def spoiled(self):
        """The structured table with one value ten times the largest: in v1 of Row 3."""
        frame = self.table("structured")
        frame.iloc[2] = self.table("whole", dirty=False).iloc[2]
        frame.loc[2, "v1"] = 10 * frame["v1"].max() + 0.5
        return self.analysis(frame)

    def ordinary(self, screening):
        return screening.rows > 1 if self.kind == "typo" else np.ones(len(screening.rows), bool)
