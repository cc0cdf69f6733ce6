"""Leave out a tenth of the rows at a time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pca_core.base import Progress, Reals, steps
from pca_core.blocks import Subset
from pca_core.columns import find_constants
from pca_core.fitting import fit_rows
from pca_core.model import Model

FOLDS = 10


def held_out(
    X: Reals, model: Model, k: int, seed: int, progress: Progress | None = None
) -> Iterator[tuple[Model, Subset]]:
    """For each fold, up to k components fitted without its rows, and those rows.

    A fold without which nothing varies is passed over.
    """
    count = min(FOLDS, len(X))
    folds = np.random.default_rng(seed).permutation(len(X)) % count
    for fold in steps(count, progress):
        others = Subset(X, np.flatnonzero(folds != fold))
        if find_constants(others).all():
            continue
        trained = fit_rows(others, model.scaling, k)
        # A variable that varies only in this fold still needs a unit.
        scale = np.where(trained.variances > 0, trained.scale, model.scale)
        yield replace(trained, scale=scale), Subset(X, np.flatnonzero(folds == fold))
