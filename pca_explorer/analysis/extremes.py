"""Single values and rows that decide the fit by themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_core import Model
from pca_core.extremes import LoneCells, could_be_driven, driving_rows, lone_cells, reaches
from pca_explorer.arrays import Floats, Indices
from pca_explorer.notice import Notice, Remedy, amount, as_name, listing, percent, shorten
from pca_explorer.prepare.categories import RARE
from pca_explorer.prepare.kinds.recipe import ODD_TOTALS
from pca_explorer.prepare.step import Matrix
from pca_explorer.tables.labels import Labels

_SEARCHED = 10  # components
PLOTTED = 2  # the components on every first screen
_MOST_NOTICES = 3
_MUCH_FOR_FEW = 0.25


@dataclass(frozen=True, eq=False)
class Extremes:
    """Rows here are points. `drivers` gives a component its row, and the fraction that it holds."""

    cells: list[LoneCells]
    drivers: dict[int, tuple[int, float]]
    rare: Floats  # the part of each plotted component that rare categories make up

    @classmethod
    def of(cls, data: Matrix, model: Model) -> Self:
        leading = model.leading(min(len(model.eigenvalues), _SEARCHED))
        reach, drivers = reaches(data.values, model), {}
        if could_be_driven(leading, reach):
            found = driving_rows(leading, leading.project(data.values))
            drivers = {component: (point, fraction) for component, point, fraction in found}
        cells = lone_cells(data.values, model, reach, data.filled)
        return cls(
            [each for each in cells if each.variable < data.numbers], drivers, _rare(data, model)
        )

    @property
    def points(self) -> Indices:
        """The rows that have a lone value, or make one of the plotted components."""
        driving = [point for component, (point, _) in self.drivers.items() if component < PLOTTED]
        return np.unique(np.concatenate([driving, *(each.rows for each in self.cells)])).astype(int)

    @property
    def told(self) -> list[LoneCells]:
        """The gravest few, and one variable for any row."""
        by_row = {int(each.rows[0]): each for each in reversed(self.cells)}
        return sorted(by_row.values(), key=lambda each: -each.fraction)[:_MOST_NOTICES]


def _rare(data: Matrix, model: Model) -> Floats:
    places = [e.places.start + e.names.index(name) for e in data.categories for name in e.rare]
    return np.asarray((model.weights[places, :PLOTTED] ** 2).sum(axis=0))


def extreme_notices(
    found: Extremes, labels: Labels, data: Matrix, excluded: tuple[int, ...]
) -> list[Notice]:
    """What any reader of the first plot must know, the gravest last."""
    told = [_about_cells(each, found, labels, data, excluded) for each in found.told]
    told += driver_notices(found, labels, data, excluded, range(PLOTTED))
    for odd in (each for each in data.notices if each.code == ODD_TOTALS):  # which is the cause
        rows = {*odd.remedies[0].changes["excluded_rows"]}
        told = [each for each in told if not {*each.remedies[0].changes["excluded_rows"]} <= rows]
    if found.rare.max() > _MUCH_FOR_FEW and not told:
        remedies = [r for each in data.notices if each.code == RARE for r in each.remedies]
        told.append(_rare_drive(f"PC{found.rare.argmax() + 1}", found.rare.max(), remedies))
    return told[::-1]


def _rare_drive(component: str, fraction: float, remedies: Sequence[Remedy]) -> Notice:
    return Notice(
        "rare-categories-drive",
        "warning",
        f"Rare categories make up {percent(fraction)} of {component}, so that component says "
        "much about a few rows.",
        tuple(remedies),
    )


def driver_notices(
    found: Extremes, labels: Labels, data: Matrix, excluded: tuple[int, ...], components: range
) -> list[Notice]:
    """For those of these components that are one row, unless a lone value already tells why."""
    explained = {int(each.rows[0]) for each in found.told}
    return [
        _one_row_drives(
            labels.of(data.rows[[point]])[0],
            f"PC{component + 1}",
            fraction,
            (*excluded, int(data.rows[point])),
        )
        for component, (point, fraction) in found.drivers.items()
        if component in components and point not in explained
    ]


def _about_cells(
    cells: LoneCells, found: Extremes, labels: Labels, data: Matrix, excluded: tuple[int, ...]
) -> Notice:
    rows, point = data.rows[cells.rows], int(cells.rows[0])
    values = np.array([[data.values[point, cells.variable], *cells.others]]).T
    value, low, high = data.undo_rows(values, rows[:1], [cells.variable])[:, 0]
    if data.kind == "composition":  # a share depends on the rest of its own row
        shares = data.original([cells.variable])[:, 0]
        value, (low, high) = shares[point], np.quantile(np.delete(shares, cells.rows), [0, 1])
    made = [(f"PC{at + 1}", part) for at, (row, part) in found.drivers.items() if row == point]
    notice = _lone_values(
        labels.table.short(data.variables[cells.variable]),
        [*map(as_name, labels.of(rows[:3]))],
        len(rows),
        (value, low, high),
        made[0] if made else ("its variation", cells.fraction),
        (*excluded, *rows.tolist()),
    )
    return replace(notice, message=" ".join([notice.message, *data.about_units]))


def _one_row_drives(row: str, component: str, fraction: float, excluded: tuple[int, ...]) -> Notice:
    return Notice(
        "one-row-drives",
        "warning",
        f"{as_name(shorten(row))} alone makes up {percent(fraction)} of {component}, so that "
        "component describes this row more than the data.",
        (Remedy("Leave it out", {"excluded_rows": excluded}),),
    )


def _lone_values(
    variable: str,
    rows: Sequence[str],
    total: int,
    values: tuple[float, float, float],
    makes: tuple[str, float],
    excluded: tuple[int, ...],
) -> Notice:
    """`values` are the furthest one, and the lowest and highest of the others."""
    (value, low, high), (whole, fraction) = values, makes
    also = f" and also far out in {listing(rows[1:], total=total - 1)}" if total > 1 else ""
    subject = "Those rows make" if total > 1 and not whole.startswith("PC") else "That row makes"
    causes = ", another unit or a group of their own" if total > 2 else " or another unit"
    label = "Leave those rows out" if total > 1 else "Leave that row out"
    return Notice(
        "lone-value",
        "warning",
        f"{shorten(variable)} is {amount(value, high)} in {shorten(rows[0])}{also}, where the "
        f"other rows have {amount(low, high)} to {amount(high, low)}. {subject} up "
        f"{percent(fraction)} of {whole}. Check for a typing error{causes}.",
        (Remedy(label, {"excluded_rows": excluded}),),
    )
