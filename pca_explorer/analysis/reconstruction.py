"""Rows rebuilt from k components, in the original units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.base import divide
from pca_core.reconstruction import error_by_variable
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import positions_in_spectrum
from pca_explorer.arrays import Floats, Indices, spread_out
from pca_explorer.prepare.step import Divided

_PIXEL = re.compile(r"pixel_(\d{1,2})_(\d{1,2})")
_BLOCK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Rebuilt:
    original: Floats
    rebuilt: Floats


@dataclass(frozen=True, eq=False)
class Errors:
    """Each (variables,). All but `original_rmse` are on the scale that is analysed."""

    lost: Floats  # the fraction of the variable's own variance
    rmse: Floats
    original_rmse: Floats
    part: Floats  # the same loss, as a fraction of the total variance


def _rebuilt(result: Result, values: Floats) -> Floats:
    return result.model.reconstruct(result.model.project(values, result.k))


def rebuild(result: Result, points: Indices | slice) -> Rebuilt:
    """(points, variables) as they were, estimates included, and as the components rebuild them."""
    data = result.data
    return Rebuilt(
        data.undo_rows(data.values[points], data.rows[points]), rebuilt_rows(result, points)
    )


def rebuilt_rows(result: Result, points: Indices | slice, variables: Sequence[int] = ()) -> Floats:
    """Only the second of those. Of all variables, unless told."""
    data = result.data
    values, rows = _rebuilt(result, data.values[points]), data.rows[points]
    return data.undo_some(values, rows, variables) if variables else data.undo_rows(values, rows)


def in_mixed_units(result: Result) -> bool:
    """Whether one axis in original units would hide what happens in the smaller variables."""
    deviations = _deviations(result)
    unlike = deviations.max() > 10 * deviations.min() or result.data.scales
    return bool(unlike) and positions_in_spectrum(result) is None


def in_deviations(result: Result, points: Indices) -> Rebuilt:
    model, values = result.model, result.data.values[points]
    both = values, _rebuilt(result, values)
    return Rebuilt(*((each - model.mean) / _deviations(result) for each in both))


def _deviations(result: Result) -> Floats:
    deviations = result.model.deviations
    return np.where(deviations > 0, deviations, 1.0)


@cached("k")
def variable_errors(result: Result) -> Errors:
    """Over the measured cells."""
    model, data = result.model, result.data
    divisors = [each.divisor for each in data.scales.values() if isinstance(each, Divided)]
    if data.filled is None and len(divisors) == len(data.scales):
        found = error_by_variable(model, result.k)
        original = found.rmse * np.array(divisors or 1)
        part = found.lost * model.variances / model.total_variance
        return Errors(found.lost, found.rmse, original, part)
    # The model alone knows neither the gaps nor the original units.
    step, sums = max(1, _BLOCK_CELLS // len(result.variables)), np.zeros((4, len(model.mean)))
    for rows in (slice(at, at + step) for at in range(0, result.rows, step)):
        values, undo = data.values[rows], partial(data.undo_rows, rows=data.rows[rows])
        rebuilt = _rebuilt(result, values)
        misses = [values - model.mean, values - rebuilt, undo(values) - undo(rebuilt)]
        measured = np.ones(values.shape) if data.filled is None else ~data.filled[rows]
        sums += [
            measured.sum(axis=0),
            *(((each * measured) ** 2).sum(axis=0) for each in misses),
        ]
    spread, squares, in_original = sums[1:] / sums[0]
    lost = np.minimum(divide(squares, spread), 1)
    part = squares / model.scale**2 / (spread / model.scale**2).sum()
    return Errors(lost, np.sqrt(squares), np.sqrt(in_original), part)


@cached("k")
def share_past_rmse(result: Result, variable: int) -> float:
    """The part of the rows that are off by the root mean square error or more."""
    filled = result.data.filled
    measured = np.arange(result.rows) if filled is None else np.flatnonzero(~filled[:, variable])
    most = max(100, _BLOCK_CELLS // len(result.variables))
    values = result.data.values[measured[spread_out(len(measured), most)]]
    misses = np.abs(values - _rebuilt(result, values))[:, variable]
    return float(np.mean(misses >= variable_errors(result).rmse[variable]))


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
    rebuilt[rows, columns] = rebuilt_rows(result, np.array([point]))[0]
    return Rebuilt(original, rebuilt)
