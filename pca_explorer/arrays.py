"""The kinds of array that results are made of, and ways of choosing from them and counting."""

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


def tally(codes: np.ndarray, groups: int = 0) -> Indices:
    """How many of the codes are 0, 1 and so on, for at least so many groups. -1 is a gap."""
    return np.bincount(codes + 1, minlength=groups + 1)[1:]
