"""Leave out a tenth of the rows at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pca_core._solver.blocks import Rows, Subset
from pca_core.base import Indices, Progress, Reals, steps
from pca_core.batches import offsets
from pca_core.columns import find_constants
from pca_core.fitting import fit_rows
from pca_core.model import Model

FOLDS = 10


def held_out(
    X: Reals,
    model: Model,
    k: int,
    seed: int,
    progress: Progress | None = None,
    gather: Callable[[Subset], Rows] = lambda rows: rows,
    batches: Indices | None = None,
) -> Iterator[tuple[Model, Subset]]:
    """For each fold, up to k components fitted on what `gather` makes of the other rows, and the
    fold's own rows. A fold without which nothing varies is passed over. The means of `batches` are
    taken from the other rows anew, or those would give the fold's rows away."""
    count, table = min(FOLDS, len(X)), X
    folds = np.random.default_rng(seed).permutation(len(X)) % count
    for fold in steps(count, progress):
        kept = np.flatnonzero(folds != fold)
        if batches is not None:
            table = (
                X - offsets(np.asarray(X[kept], float), batches[kept], batches.max() + 1)[batches]
            )
        others = gather(Subset(table, kept))
        if find_constants(others).all():
            continue
        yield refitted(others, model, k), Subset(table, np.flatnonzero(folds == fold))


def refitted(some: Rows, model: Model, k: int | None) -> Model:
    """Up to k components of some of the model's rows."""
    trained = fit_rows(some, model.scaling, k)
    # A variable that varies only in the other rows still needs a unit.
    return replace(trained, scale=np.where(trained.variances > 0, trained.scale, model.scale))
