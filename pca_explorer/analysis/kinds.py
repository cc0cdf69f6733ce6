"""What a recipe did to the rows, and where along a spectrum the components lie."""

import warnings
from dataclasses import dataclass

import numpy as np

from pca_core.counts import Stabilizer
from pca_core.intensities import detected_logs
from pca_core.spectra import regions
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, largest, spread_out
from pca_explorer.prepare.kinds.recipe import Recipe, recipe_of

_MOST_ROWS = {"counts": 60, "intensities": 40, "spectra": 40, "composition": 1000}
_MOST_PARTS = 20
_BOX = (0.05, 0.25, 0.5, 0.75, 0.95)
_MOST_WAVELENGTHS = 1000


@dataclass(frozen=True, eq=False)
class Change:
    """Of a sample of the analysed rows: their totals, their spectra, or the quantiles of boxes."""

    points: Indices
    columns: Indices  # among the recipe's
    before: Floats
    after: Floats


def recipe(result: Result) -> Recipe:
    found = recipe_of(result.data)
    assert found is not None
    return found


@cached()
def change(result: Result) -> Change:
    step, kind, table = recipe(result), result.data.kind, result.table
    points = spread_out(result.rows, _MOST_ROWS[kind])
    before = table.matrix(step.columns)[result.data.rows[points]]
    columns = np.arange(len(step.columns))
    if isinstance(step.transform, Stabilizer):
        totals = np.nansum(before, axis=1, keepdims=True)
        factors = step.transform.depths.factors(before)[:, None]
        return Change(points, columns[:1], totals, totals / factors)
    after = step.transform.apply(before)
    if kind == "spectra":
        columns = columns[:: -(-len(columns) // _MOST_WAVELENGTHS)]
        return Change(points, columns, before[:, columns], after[:, columns])
    if kind == "intensities":
        both = detected_logs(before).T, np.where(before > 0, after, np.nan).T
    else:
        columns = np.sort(largest(np.nansum(before, axis=0), _MOST_PARTS))
        both = before[:, columns], after[:, columns]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a column of gaps has no box
        return Change(points, columns, *(np.nanquantile(each, _BOX, axis=0) for each in both))


def spectrum_places(result: Result) -> Indices:
    """Where the analysed wavelengths stand among the recipe's."""
    places = recipe(result).places
    return np.array([places[name] for name in result.variables[: result.data.numbers]])


def spectrum_regions(result: Result, loadings: Floats) -> list[tuple[int, int]]:
    return regions(loadings[: result.data.numbers], spectrum_places(result))
