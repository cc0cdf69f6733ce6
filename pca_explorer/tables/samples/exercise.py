"""A table to work by hand: whole means, covariances and eigenvalues, and a simple eigenvector."""

import numpy as np
from numpy.random import Generator as Random

from pca_explorer.arrays import Floats

_DIRECTIONS = np.array([(3, 4), (4, 3), (3, -4), (4, -3)] * 2 + [(1, 2), (2, 1), (1, -2), (2, -1)])
_APART = 0.1  # radians between directions that must not be taken for each other


def exercise(random: Random) -> Floats:
    """Whole steps along a whole direction and across it, uncorrelated so that it is PC1."""
    (x, y), rows = random.choice(_DIRECTIONS), random.integers(5, 7)  # four seldom fit
    reach = 2 if abs(x * y) > 2 else 3
    while True:
        steps = random.integers([-reach, 1 - reach], [reach + 1, reach], (5000, rows, 2))
        for each in steps[~steps.sum(axis=1).any(axis=1)]:
            centred = each @ [[x, y], [-y, x]]
            table = centred - centred.min(axis=0) + random.integers(0, 10, 2)
            (along, shared), (_, across) = each.T @ each
            if (
                shared == 0
                and along > 1.5 * across > 0
                and not (centred.T @ centred % (rows - 1)).any()
                and len(np.unique(table, axis=0)) == rows
                and _shows_no_centring(table, np.arctan2(y, x))
            ):
                return np.asarray(table, float)


def _shows_no_centring(table: Floats, angle: float) -> bool:
    """Whether forgetting to centre leads to a direction that no other slip does."""
    x, y = np.linalg.eigh(table.T @ table)[1][:, -1]
    others = np.array([angle, -angle, np.pi / 4])  # and those at right angles to them
    return bool(np.abs(np.sin(2 * (np.arctan2(y, x) - others))).min() > 2 * _APART)
