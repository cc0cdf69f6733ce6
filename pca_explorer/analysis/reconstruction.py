"""Rows rebuilt from k components, in the original units."""

import re
from dataclasses import dataclass

import numpy as np

from pca_core.reconstruction import VariableErrors, error_by_variable
from pca_explorer.analysis.arrays import Floats, Indices
from pca_explorer.analysis.result import Result

_PIXEL = re.compile(r"pixel_(\d{1,2})_(\d{1,2})")
_BLOCK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Rebuilt:
    original: Floats
    rebuilt: Floats


def rebuild(result: Result, points: Indices | slice) -> Rebuilt:
    """(points, variables) as they were and as the kept components give them back."""
    values, undo = result.data.values[points], result.data.logarithm.undo
    return Rebuilt(
        undo(values), undo(result.model.reconstruct(result.model.project(values, result.k)))
    )


def variable_errors(result: Result) -> VariableErrors:
    errors = error_by_variable(result.model, result.k)
    if not result.data.logarithm.applied.any():
        return errors

    def measure() -> Floats:  # the model alone only knows the errors of the logarithms
        step = max(1, _BLOCK_CELLS // len(result.variables))
        blocks = (rebuild(result, slice(at, at + step)) for at in range(0, result.rows, step))
        squares = sum(((each.original - each.rebuilt) ** 2).sum(axis=0) for each in blocks)
        return np.asarray(np.sqrt(squares / result.rows))

    return VariableErrors(result.fitted.short_results.get(("rmse", result.k), measure), errors.lost)


def pictures(result: Result, point: int) -> Rebuilt | None:
    """One row as a picture, when its columns are named pixel_ROW_COLUMN."""
    if not all(map(_PIXEL.fullmatch, result.variables)):
        return None
    places = {
        name: (int(match[1]), int(match[2]))
        for name in result.table.number_names
        if (match := _PIXEL.fullmatch(name))
    }
    if not places.keys() >= set(result.variables):
        return None
    original = np.zeros(np.max([*places.values()], axis=0) + 1)
    for name, place in places.items():  # also the constant pixels, which were not analysed
        original[place] = result.table.column(name)[result.data.rows[point]]
    rebuilt = original.copy()
    rows, columns = zip(*(places[name] for name in result.variables), strict=True)
    rebuilt[rows, columns] = rebuild(result, np.array([point])).rebuilt[0]
    return Rebuilt(original, rebuilt)
