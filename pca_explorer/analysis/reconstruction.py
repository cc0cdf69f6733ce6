"""Rows rebuilt from k components, in the original units."""

import re
from dataclasses import dataclass

import numpy as np

from pca_core.reconstruction import VariableErrors, error_by_variable
from pca_explorer.analysis.arrays import Floats, Indices, largest
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import positions_in_spectrum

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


def in_mixed_units(result: Result) -> bool:
    """Whether one axis in original units would hide what happens in the smaller variables."""
    deviations = _deviations(result)
    unlike = deviations.max() > 10 * deviations.min() or result.data.logarithm.applied.any()
    return bool(unlike) and positions_in_spectrum(result) is None


def in_deviations(result: Result, points: Indices) -> Rebuilt:
    model, values = result.model, result.data.values[points]
    both = values, model.reconstruct(model.project(values, result.k))
    return Rebuilt(*((each - model.mean) / _deviations(result) for each in both))


def _deviations(result: Result) -> Floats:
    deviations = result.model.deviations
    return np.where(deviations > 0, deviations, 1.0)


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


def worst_rebuilt(result: Result, most: int) -> Indices:
    """The variables that add most to the loss. Unscaled, one that barely varies adds little."""
    return largest(error_by_variable(result.model, result.k).lost * result.model.variances, most)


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
