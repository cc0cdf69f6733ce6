"""What the recipes for all kinds of data have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from pca_explorer.arrays import Floats, Indices, Mask, spread_out
from pca_explorer.choices import CHOICES, Kind, Settings
from pca_explorer.notice import InputError, Notice, Remedy, amount, count, listing, shorten
from pca_explorer.prepare.step import Fault, Matrix, Scale, Step

ODD_TOTALS = "odd-totals"
_LARGEST = 1e100  # so that a rebuilt value can still be squared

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
        names = data.names(negative.any(axis=0))
        cause = f"{noun} cannot be negative, but there are negative values (in {listing(names, 3)})"
        raise refusal(data, np.asarray(negative.any(axis=1)), f"{cause} in", settings, names)
    highest = np.fmax.reduce(data.values, axis=1)
    if (huge := highest > _LARGEST).any():
        cause = f"{noun} above {_LARGEST:g} are too large to work with, and there are some in"
        raise refusal(data, huge, cause, settings)
    if (empty := highest == 0).any():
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


def refusal(
    data: Matrix, wrong: Mask, cause: str, settings: Settings, columns: Sequence[str] = ()
) -> InputError:
    """`cause` is followed by the rows. Leaving out the `columns` would do as well."""
    rows, remedies = data.rows[wrong], []
    if 2 * len(rows) <= len(wrong) and len(wrong) - len(rows) > 1:
        remedies.append(leave_out(rows, settings))
    if 0 < len(columns) < len(data.variables) / 4:
        roles = {"roles": dict.fromkeys(columns, "ignored")}
        place = len(columns) / len(data.variables) > len(rows) / len(
            wrong
        )  # the smaller loss first
        remedies.insert(place, Remedy(f"Leave out {listing(columns, 2)}", roles))
    advice = "Perhaps the data were transformed already, or are of another kind."
    if remedies:
        advice = "Correct the file, or leave out what does not belong."
    names = listing(data.labels.of(rows[:5]), total=len(rows))
    message = f"{cause} {count(len(rows), 'row')}: {names}. {advice}"
    return InputError("unfit-for-kind", message, *remedies, as_plain(settings))


def leave_out(rows: Indices, settings: Settings) -> Remedy:
    left_out = tuple(sorted({*settings.excluded_rows, *rows.tolist()}))
    label = "Leave that row out" if len(rows) == 1 else "Leave those rows out"
    return Remedy(label, {"excluded_rows": left_out})


def odd_totals(
    data: Matrix, totals: Floats, odd: Mask, settings: Settings, so: str
) -> list[Notice]:
    """About the rows whose totals are `odd`, and what follows from that."""
    if not odd.any():
        return []
    rows, first, usual = data.rows[odd], totals[odd][0], np.nanmedian(totals)
    name, *others = data.labels.of(rows[:4])
    also = f", and {listing(others, 3, len(rows) - 1)} {'are' if others[1:] else 'is'} far off too"
    message = (
        f"The total is {amount(first)} in {shorten(name)}, against {amount(usual)} in a typical row"
        f"{also if others else ''}. {so}"
    )
    return [Notice(ODD_TOTALS, "warning", message, (leave_out(rows, settings),))]


def logged_already(data: Matrix, settings: Settings) -> list[Notice]:
    """Amounts reach far above their median. Their logarithms do not, and are small fractions."""
    some = data.values[np.ix_(*(spread_out(size, 300) for size in data.values.shape))]
    some = some[some > 0]
    if not len(some) or some.max() > min(50, 8 * np.median(some)) or np.mean(some % 1 > 0) < 0.5:
        return []
    message = (
        "These values look like logarithms already. Taking them again blows up the noise of the "
        "smallest, and can hide real differences."
    )
    return [Notice("logged-already", "warning", message, (as_plain(settings),))]
