"""The kinds of array that results are made of, and two ways of choosing from them."""

import numpy as np

from pca_core.base import Floats as Floats
from pca_core.base import Indices as Indices
from pca_core.base import Mask as Mask
from pca_core.base import Reals


def largest(values: Reals, most: int) -> Indices:
    """Positions of the `most` largest values, largest first, without sorting them all."""
    if len(values) <= most:
        return np.argsort(-values, kind="stable")
    top = np.sort(np.argpartition(-values, most)[:most])
    return top[np.argsort(-values[top], kind="stable")]


def spread_out(total: int, most: int) -> Indices:
    """At most `most` of `total` positions, in order, and the same ones every time."""
    if total <= most:
        return np.arange(total)
    # Random rather than every n-th, which would alias with rows that repeat in a pattern.
    return np.sort(np.random.default_rng(0).choice(total, most, replace=False, shuffle=False))
