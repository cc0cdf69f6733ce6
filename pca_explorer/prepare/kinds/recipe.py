"""What the recipes for all kinds of data have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import CHOICES, Kind, Settings
from pca_explorer.notice import InputError, Remedy, count, listing
from pca_explorer.prepare.step import Fault, Matrix, Scale, Step

# The choices that only one kind has a use for.
OWN_CHOICES: dict[str, Kind] = {
    "log": "plain",
    "zeros_as_gaps": "intensities",
    "derivative": "spectra",
    "spectrum_from": "spectra",
    "spectrum_to": "spectra",
}


class Transform(Protocol):
    def apply(self, X: Floats, /) -> Floats:
        """A row that it cannot take becomes all gaps."""

    def undo(self, values: Floats, columns: Indices, /) -> Floats: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Recipe(Step):
    """Transforms its columns together, row by row."""

    transform: Transform
    columns: tuple[str, ...]
    on: Scale
    units: str  # of what `undo` gives, to follow "in"
    words: tuple[str, ...]  # what it does, a sentence for each step
    needs_all: bool = True  # of its columns in other rows, and not only the analysed ones
    positions: Floats | None = None  # of its columns in a spectrum, whose values may be negative

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.columns)}

    def apply(self, data: Matrix) -> Matrix:
        values, faults = columns_of(data, self.columns), []
        if self.positions is None and (negative := values < 0).any():
            values = np.where(negative, np.nan, values)
            for index in np.flatnonzero(negative.any(axis=0)).tolist():
                faults.append(Fault(self.columns[index], "is negative", negative[:, index]))
        found = self.transform.apply(values)
        lost = np.isnan(found[:, 0])
        lost[lost] = np.isnan(found[lost]).all(axis=1) & ~np.isnan(values[lost]).all(axis=1)
        same = "zero" if self.positions is None else "the same"
        faults.append(Fault(self.columns[0], f"and all the other values are {same}", lost))
        return replace(data, values=found, variables=self.columns).with_faults(*faults)

    def undo(self, values: Floats, variables: Sequence[str]) -> Floats:
        places = np.array([self.places.get(name, -1) for name in variables])
        own, undone = places >= 0, values.copy()  # the others are indicators of categories
        undone[..., own] = self.transform.undo(values[..., own], places[own])
        return undone

    def sources(self, variables: Sequence[str]) -> Sequence[str]:
        return self.columns if self.needs_all else variables

    def watched(self) -> Sequence[str]:
        return () if self.needs_all else self.columns

    def scale(self, variable: str) -> Scale | None:
        return self.on if variable in self.places else None


def recipe_of(data: Matrix) -> Recipe | None:
    return next((step for step in data.steps if isinstance(step, Recipe)), None)


def as_kind(kind: Kind, settings: Settings) -> dict[str, Any]:
    """The changes that choose a kind, so that its own scaling applies and no other's choices."""
    stale = unused_choices(kind, settings)
    return {"kind": kind, "scaling": None} | {name: CHOICES[name].default for name in stale}


def unused_choices(kind: Kind, settings: Settings) -> list[str]:
    chosen = (name for name in OWN_CHOICES if getattr(settings, name) != CHOICES[name].default)
    return [name for name in chosen if OWN_CHOICES[name] != kind]


def as_plain(settings: Settings) -> Remedy:
    return Remedy("Treat as ordinary measurements", as_kind("plain", settings))


def columns_of(data: Matrix, names: Sequence[str]) -> Floats:
    """With gaps for a column that the rows lack."""
    if data.variables == names:
        return data.values
    places = {name: place for place, name in enumerate(data.variables)}
    wanted = np.array([places.get(name, -1) for name in names])
    values = data.values[:, wanted]
    values[:, wanted < 0] = np.nan
    return values


def amounts(data: Matrix, settings: Settings, noun: str) -> Matrix:
    """The columns that are above zero somewhere. Refuses negative values, and rows of zeros."""
    if np.fmin.reduce(data.values, axis=None) < 0:
        negative = data.values < 0
        where = listing(data.names(negative.any(axis=0)), 3)
        cause = f"{noun} cannot be negative, but there are negative values (in {where}) in"
        raise refusal(data, np.asarray(negative.any(axis=1)), cause, settings)
    if (empty := np.fmax.reduce(data.values, axis=1) == 0).any():
        cause = f"{noun} are compared within each row, but every value is zero in"
        raise refusal(data, empty, cause, settings)
    return enough(data.without_variables(~(np.fmax.reduce(data.values) > 0)), settings)


def enough(data: Matrix, settings: Settings, which: str = "with values above zero") -> Matrix:
    if len(data.variables) < 2:
        raise too_few(2, which, len(data.variables), as_plain(settings))
    return data


def too_few(needed: int, which: str, found: int, *remedies: Remedy) -> InputError:
    return InputError(
        "too-few-for-kind",
        f"This kind of data needs at least {needed} columns {which}, and the table has {found}.",
        *remedies,
    )


def refusal(data: Matrix, wrong: Mask, cause: str, settings: Settings) -> InputError:
    """`cause` is followed by the rows."""
    rows, remedies = data.rows[wrong], [as_plain(settings)]
    advice = "Perhaps the data were transformed already, or are of another kind."
    if 2 * len(rows) <= len(wrong) and len(wrong) - len(rows) > 1:
        them = "it" if len(rows) == 1 else "them"
        advice = f"Correct the file, or leave {them} out."
        left_out = tuple(sorted({*settings.excluded_rows, *rows.tolist()}))
        remedies.insert(0, Remedy(f"Leave {them} out", {"excluded_rows": left_out}))
    names = listing(data.labels.of(rows[:5]), total=len(rows))
    return InputError(
        "unfit-for-kind", f"{cause} {count(len(rows), 'row')}: {names}. {advice}", *remedies
    )
