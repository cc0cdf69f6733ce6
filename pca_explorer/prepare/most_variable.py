"""Keep only the variables that vary most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.variables import variances
from pca_explorer.arrays import largest
from pca_explorer.notice import Notice, Remedy, listing
from pca_explorer.prepare import batches
from pca_explorer.prepare.kinds.counts import MOST_VARIABLE
from pca_explorer.prepare.step import Context, Matrix, Step


@dataclass(frozen=True, eq=False)
class MostVariable(Step):
    others: frozenset[str]

    def apply(self, data: Matrix) -> Matrix:
        return data.without_variables(np.array([name in self.others for name in data.variables]))


def learn(data: Matrix, context: Context) -> Matrix:
    usual = MOST_VARIABLE if data.kind == "counts" else None
    most, given = context.settings.most_variable or usual, len(data.variables)
    if most is None or most >= given:
        return data
    unwanted = np.ones(given, bool)
    # What only the batches make vary is about to go.
    unwanted[largest(variances(batches.learn(data, context).values), most)] = False
    step = MostVariable(
        frozenset(others := data.names(unwanted)),
        notices=(_kept_most(most, others, given if usual else None),),
        methods=f"The variables were those of {given:,} that had the largest variances.",
    )
    return data.without_variables(unwanted).after(step)


def _kept_most(most: int, others: Sequence[str], everything: int | None) -> Notice:
    return Notice(
        "most-variable",
        "routine",
        f"Kept the {most:,} variables that vary most, and left out {listing(others, 3)}.",
        (Remedy("Keep all", {"most_variable": everything}),),
    )
