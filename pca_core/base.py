"""The types and checks that every module shares."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Reals = NDArray[Any]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Scaling = Literal["standard", "none", "pareto"]
Progress = Callable[[float], None]

EPSILON = float(np.finfo(np.float64).eps)


class DataError(ValueError):
    """The data cannot give what was asked for. The message names the cause."""


def as_table(X: ArrayLike, variables: int | None = None) -> Reals:
    """X as a (rows, variables) array of real numbers; not copied if it is one already."""
    try:
        table = np.asarray(X)
        if table.dtype.kind == "O" or table.dtype == np.longdouble:
            table = table.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise DataError("The data must be a table of real numbers.") from error
    if table.dtype.kind not in "fiub":
        raise DataError("The data must be a table of real numbers.")
    if table.ndim != 2:
        raise DataError("The data must have two dimensions: rows and variables.")
    if variables is not None and table.shape[1] != variables:
        raise DataError(f"The data has {table.shape[1]} variables, and the model {variables}.")
    return table


def check_confidence(confidence: float) -> None:
    if not 0 < confidence < 1:
        raise DataError("The confidence must lie between 0 and 1.")


def divide(top: Reals, bottom: Reals | float) -> Floats:
    """top / bottom, with 0 where bottom is 0."""
    quotient = np.zeros_like(top, dtype=np.float64)
    np.divide(top, bottom, out=quotient, where=bottom != 0)
    return quotient


def safe_units(X: Reals) -> Floats:
    """(variables,): powers of two, so exact divisors, that bring each column near 1."""
    units: Floats = np.ldexp(0.5, np.frexp(np.fmax.reduce(np.abs(X, dtype=float), axis=0))[1])
    return units


def steps(count: int, progress: Progress | None) -> Iterator[int]:
    """range(count), reporting the fraction done before each step and after the last."""
    for step in range(count + 1):
        if progress is not None:
            progress(step / count)
        if step < count:
            yield step


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """A reporter for the part of the work that lies between two fractions."""
    if progress is None:
        return None
    return lambda done: progress(start + (end - start) * done)
