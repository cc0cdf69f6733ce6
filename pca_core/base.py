"""The types and checks that every module shares."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Reals = NDArray[Any]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Scaling = Literal["standard", "none", "pareto"]
Progress = Callable[[float], None]

EPSILON = float(np.finfo(np.float64).eps)


class DataError(ValueError):
    """The data cannot give what was asked for. The message names the cause."""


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
