"""Turn arguments into what the methods work on, or into a DataError that names the cause."""

from collections import Counter
from collections.abc import Hashable, Iterable
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np

from pca_core._solver.blocks import Rows, row_blocks
from pca_core.base import DataError, Indices, Reals, Scaling

Names = tuple[Hashable, ...]


def column_names(X: Any) -> Names | None:
    """Those of an Arrow table, or of a pandas or Polars frame. An array has none."""
    for attribute in ("column_names", "columns"):
        if hasattr(type(X), attribute):
            return tuple(getattr(X, attribute))
    return None


def places_of(wanted: Names | None, X: Any) -> list[int] | None:
    """Where X has the wanted columns. None if it is to be taken as it is."""
    given = column_names(X)
    if wanted is None or given is None or given == wanted:
        return None
    counts, uses = Counter(given), Counter(wanted)
    if absent := [repr(name) for name in wanted if name not in counts]:
        more = f" and {len(absent) - 5} more" if len(absent) > 5 else ""
        raise DataError(f"The data lacks the model's columns {', '.join(absent[:5])}{more}.")
    if repeated := [name for name in wanted if counts[name] > 1 or uses[name] > 1]:
        raise DataError(f"Columns cannot be matched, since several are named {repeated[0]!r}.")
    places = {name: place for place, name in enumerate(given)}
    return [places[name] for name in wanted]


def as_reals(values: Any, what: str) -> Reals:
    """An array of real numbers; not copied if it is one already."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" or array.dtype == np.longdouble:
            array = array.astype(np.float64, copy=False)  # on Windows, a long double is a double
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(f"{what} must hold only real numbers, in rows of one length.") from error
    if array.dtype.kind not in "fiub":
        raise DataError(f"{what} must hold only real numbers.")
    # asarray drops a masked array's mask, and would pass its hidden values off as measured.
    return np.where(values.mask, np.nan, array) if hasattr(type(values), "filled") else array


def as_table(X: Any, what: str = "The data", rows: int = 0, names: Names | None = None) -> Reals:
    """(rows, columns), with at least so many rows. Of a frame, the columns with these names."""
    if names is not None and places_of(names, X) is not None:
        return _gathered(X, names)
    try:
        table = as_reals(X, what)
    except DataError:
        if not (given := column_names(X)) or len(set(given)) < len(given):
            raise
        table = _gathered(X, given)  # names the column at fault, or turns pandas' NA into NaN
    if table.ndim != 2:
        raise DataError(f"{what} must have two dimensions, rows and columns, not {table.ndim}.")
    if len(table) < rows:
        raise DataError(f"{what} has {len(table)} rows, and needs at least {rows}.")
    return table


def as_column(values: Any, what: str, rows: int) -> Reals:
    column = as_reals(values, what)
    if column.shape != (rows,):
        raise DataError(f"{what} must have the shape ({rows},), not {column.shape}.")
    return column


def as_indices(chosen: Any, what: str, count: int) -> Indices:
    """Places among `count` things, from indices or a mask."""
    listed = isinstance(chosen, Iterable) and not hasattr(chosen, "shape")
    places = as_reals(list(chosen) if listed else chosen, what)
    if places.dtype.kind == "b":
        return np.flatnonzero(as_column(places, f"{what}, as a mask,", count))
    if places.size and places.dtype.kind == "f":
        raise DataError(f"{what} must be given by whole numbers.")
    if places.size and not -count <= places.min() <= places.max() < count:
        raise DataError(f"{what} must be among the {count} that there are, counted from 0.")
    return places.astype(np.intp, copy=False).ravel()


def check_finite(
    X: Rows, witness: Reals | None = None, column: str = "Variable", gaps: bool = False
) -> None:
    """Refuse infinity, and NaN unless `gaps` are allowed.

    The `witness` is a result that either would have reached. If it is finite, X is not read.
    """
    if witness is not None and witness.size and np.isfinite(witness).all():
        return
    for rows in row_blocks(X):
        block = X[rows]
        sound = ~np.isinf(block) if gaps else np.isfinite(block)
        if not sound.all():
            row, place = np.argwhere(~sound)[0]
            fault = "missing (NaN)" if np.isnan(block[row, place]) else "infinite"
            raise DataError(f"{column} {place + 1} is {fault} in row {rows.start + row + 1}.")


def check_whole(value: Any, name: str, least: int | None = None) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise DataError(f"{name} must be a whole number, not {value!r}.")
    if least is not None and int(value) < least:
        raise DataError(f"{name} must be at least {least}, not {value}.")


def check_number(value: Any, name: str) -> None:
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise DataError(f"{name} must be a finite number, not {value!r}.")


def check_confidence(confidence: float) -> None:
    check_number(confidence, "The confidence")
    if not 0 < confidence < 1:
        raise DataError("The confidence must lie between 0 and 1.")


def check_choice(value: Any, name: str, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise DataError(
            f"{name} must be {', '.join(choices[:-1])} or {choices[-1]}, not {value!r}."
        )


def check_scaling(scaling: Scaling) -> None:
    check_choice(scaling, "The scaling", get_args(Scaling))


def check_type(value: object, name: str, kind: type) -> None:
    if not isinstance(value, kind):
        raise DataError(f"{name} must be of type {kind.__name__}, not {type(value).__name__}.")


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise DataError(f"progress must be a function or None, not {type(progress).__name__}.")


def check_seed(seed: int) -> None:
    try:
        np.random.default_rng(seed)
    except (TypeError, ValueError) as error:
        raise DataError(f"The seed must be a whole number from 0, not {seed!r}.") from error


def _gathered(frame: Any, names: Names) -> Reals:
    return np.array([as_reals(frame[name], f"Column {name!r}") for name in names]).T
