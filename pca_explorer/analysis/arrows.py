"""Which variables get an arrow among the rows."""

import numpy as np

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.gist import is_noise
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import drivers, worth_naming
from pca_explorer.arrays import Floats, Indices, largest

_MOST, _PEAKS = 6, 4
_TOO_MANY = 100  # variables, of which a handful would be an arbitrary choice
_UNSEEN = 0.02  # of the longest arrow
_SAME_WAY = np.cos(np.radians(20))


def most_arrows(result: Result) -> int:
    """The user's number, or else as many as leave the points in view."""
    return len(arrowed(result)) if result.view.arrows is None else result.view.arrows


@cached("flips", "axes", "view.arrows")
def arrowed(result: Result) -> Indices:
    loadings = result.solution.loadings_on(result.axes)[: result.data.numbers]
    most, none = result.view.arrows, np.empty(0, np.intp)
    if most == 0 or not len(loadings):
        return none
    if most:
        return worth_naming(result, loadings, most)
    if len(loadings) <= _MOST:
        lengths = np.linalg.norm(loadings, axis=1)
        return largest(lengths, int(np.count_nonzero(lengths > _UNSEEN * lengths.max())))
    if result.data.kind == "spectra":
        return worth_naming(result, loadings, _PEAKS)
    return none if len(loadings) > _TOO_MANY or is_noise(result) else _one_each_way(loadings)


def _one_each_way(loadings: Floats) -> Indices:
    """Long arrows, without those that would lie along a longer one."""
    lengths, chosen = np.linalg.norm(loadings, axis=1), list[int]()
    for index in drivers(lengths, len(lengths)).tolist():
        along = loadings[chosen] @ loadings[index] > _SAME_WAY * lengths[chosen] * lengths[index]
        if not along.any():
            chosen.append(index)
    return np.array(chosen[:_MOST], np.intp)
