"""A matrix on its way to the fit, and what every step of that way can do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from pca_core import Progress, Scaling
from pca_core.permutation import Ties, offset_each_other
from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import Kind, Settings
from pca_explorer.notice import Notice, amount
from pca_explorer.tables.labels import Labels

ORIGINAL_UNITS = "original units"


@dataclass(frozen=True)
class Context:
    settings: Settings
    progress: Progress | None = None


@dataclass(frozen=True)
class Scale:
    """What a variable's values are, once they are no longer in its own units."""

    name: str  # as in "on the log scale"
    title: str  # with {} for the variable's name
    miss: Callable[[float], str]  # a difference on this scale, to follow "off by"

    def then(self, later: "Scale") -> "Scale":
        """Of two steps in turn."""
        if not isinstance(later, Divided):
            return _PREPARED
        title = later.title.format(self.title)
        return Scale(self.name, title, lambda miss: self.miss(miss * later.divisor))


@dataclass(frozen=True)
class Divided(Scale):
    """Only shifted and divided, which needs no name: a miss is told in the units from before."""

    divisor: float


_PREPARED = Scale("prepared", "prepared {}", lambda miss: f"{amount(miss)} on that scale")


@dataclass(frozen=True, eq=False)
class Fault:
    """What is wrong with a column in some rows, whatever their distances say."""

    column: str
    cause: str  # follows the column's name
    points: Mask


@dataclass(frozen=True, eq=False)
class Categories:
    """A column that is analysed as one indicator for each of its categories."""

    column: str
    names: tuple[str, ...]
    places: slice  # of the indicators, among the variables
    codes: Indices  # (analysed rows,) into `names`; -1 is a gap
    sizes: Indices
    rare: tuple[str, ...]

    @property
    def shares(self) -> Floats:
        return self.sizes / float(self.sizes.sum())


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """What was learned from the reference rows. Unless overridden, it leaves other rows alone."""

    notices: tuple[Notice, ...] = ()
    methods: str = ""  # a sentence for a paper

    def apply(self, data: "Matrix") -> "Matrix":
        """The same for any other rows. They have only the columns that later steps need."""
        return data

    def undo(self, values: Floats, variables: Sequence[str]) -> Floats:
        """(..., variables) values as they were before this step, where that has a meaning."""
        return values

    def undo_rows(
        self, values: Floats, variables: Sequence[str], labels: Labels, rows: Indices
    ) -> Floats:
        """As `undo`, for the values of these rows of a table. Their groups may matter."""
        return self.undo(values, variables)

    def sources(self, variables: Sequence[str]) -> Sequence[str]:
        """The columns before this step that these of its results are made from."""
        return variables

    def watched(self) -> Sequence[str]:
        """Columns that it checks in other rows, but can do without."""
        return ()

    def scale(self, variable: str) -> Scale | None:
        """None if the variable keeps its units. A step that has something to undo changes them."""
        return None if type(self).undo is Step.undo else _PREPARED


@dataclass(frozen=True, eq=False)
class Matrix:
    """Values, where each row and variable came from, and the steps that led here."""

    labels: Labels  # the table that the rows are from, with its groups
    values: Floats  # (rows, variables)
    rows: Indices  # in that table, ascending
    variables: tuple[str, ...]
    steps: tuple[Step, ...] = ()
    scaling: Scaling = "standard"  # the user's, or else the one that a recipe asks for
    categories: tuple[Categories, ...] = ()  # their indicators come after the numbers
    levelled: bool = False  # each row's own level was taken out of its numbers
    batches: Indices | None = None  # (rows,): the groups whose means were taken out
    kind: Kind = "plain"  # the one in effect
    units: str = ORIGINAL_UNITS  # of what `undo` gives, to follow "in"
    left_out: tuple[tuple[str, Indices], ...] = ()  # each reason with its table rows
    filled: Mask | None = None  # cells that were gaps; None if there are none
    rank: int = 0  # the components that those were estimated from
    faults: tuple[Fault, ...] = ()  # found in rows that the steps were replayed on
    unchecked: Mapping[str, Mask] = field(default_factory=dict)  # their gaps in watched columns

    # For the steps

    def after(self, step: Step) -> Self:
        return replace(self, steps=(*self.steps, step))

    def without_rows(self, unwanted: Mask, reason: str) -> Self:
        return replace(
            self,
            values=np.compress(~unwanted, self.values.T, axis=1).T,  # stays column-major
            rows=self.rows[~unwanted],
            left_out=(*self.left_out, (reason, self.rows[unwanted])),
        )

    def without_variables(self, unwanted: Mask) -> Self:
        if not unwanted.any():
            return self
        values = self.values[:, np.flatnonzero(~unwanted)]
        return replace(self, values=values, variables=self.names(~unwanted))

    def with_faults(self, *faults: Fault) -> Self:
        return replace(self, faults=(*self.faults, *(each for each in faults if each.points.any())))

    def names(self, chosen: Mask | np.bool_) -> tuple[str, ...]:
        return tuple(self.variables[index] for index in np.flatnonzero(chosen).tolist())

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values.max()))

    # What the steps add up to

    @property
    def notices(self) -> list[Notice]:
        return [notice for step in self.steps for notice in step.notices]

    @property
    def fit_scaling(self) -> Scaling:
        """What is left for the fit to do. With categories, a step has scaled everything."""
        return "none" if self.categories else self.scaling

    @property
    def numbers(self) -> int:
        """How many of the variables, from the first, are not indicators."""
        return self.categories[0].places.start if self.categories else len(self.variables)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The variables as the user knows them: a column of categories is one."""
        return (*self.variables[: self.numbers], *(each.column for each in self.categories))

    @cached_property
    def owners(self) -> Indices:
        """(variables,): positions in `columns`."""
        widths = [1] * self.numbers + [len(each.names) for each in self.categories]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def ties(self) -> Ties | None:
        """What the steps have tied together, and a test must not take for structure."""
        closed = None
        # A median misses some of the level, so that even all of the variables are not quite closed.
        whole = self.kind == "intensities" and self.numbers > 0.9 * len(self.sources())
        if whole or (self.levelled and offset_each_other(self.values[:, : self.numbers])):
            closed = np.arange(len(self.variables)) < self.numbers
        uneven = self.kind == "counts" and not self.categories
        if not (self.categories or uneven) and closed is None and self.batches is None:
            return None
        return Ties(self.owners if self.categories else None, self.batches, closed, uneven)

    def spent(self, rows: int | None = None) -> int:
        """The degrees of freedom that went with the batches' means; or so many rows' part."""
        if self.batches is None:
            return 0
        return int(self.batches.max()) * (rows or len(self.rows)) // len(self.rows)

    def column_gaps(self, gaps: Mask) -> Mask:
        """(rows, variables) as (rows, columns): a missing category is one gap."""
        firsts = [*range(self.numbers), *(each.places.start for each in self.categories)]
        return gaps[:, firsts] if self.categories else gaps

    def columns_with(self, gaps: Mask) -> list[str]:
        """Those that have any of these (rows, columns) gaps."""
        return [self.columns[index] for index in np.flatnonzero(gaps.any(axis=0)).tolist()]

    @cached_property
    def scales(self) -> dict[str, Scale]:
        """Of the variables that are not in their own units."""
        found: dict[str, Scale] = {}
        for step, name in product(self.steps, self.variables):
            if scale := step.scale(name):
                found[name] = found[name].then(scale) if name in found else scale
        return found

    @property
    def about_units(self) -> list[str]:
        """A sentence for wherever values are quoted that the file does not have."""
        return [] if self.units == ORIGINAL_UNITS else [f"These values are in {self.units}."]

    def sources(self) -> Sequence[str]:
        """The table's columns that other rows must have."""
        names: Sequence[str] = self.variables
        for step in reversed(self.steps):
            names = step.sources(names)
        return names

    def watched(self) -> list[str]:
        return [name for step in self.steps for name in step.watched()]

    def replay(self, other: "Matrix") -> "Matrix":
        """Other rows, prepared as these were. Their gaps stay open."""
        for step in self.steps:
            other = step.apply(other)
        return other

    def undo_rows(
        self,
        values: Floats,
        rows: Indices,
        variables: Sequence[int] | None = None,
        labels: Labels | None = None,
    ) -> Floats:
        """As `undo`, for these rows of this table or another: each is back in its own batch."""
        names = self.variables if variables is None else [self.variables[i] for i in variables]
        for step in reversed(self.steps):
            values = step.undo_rows(values, names, labels or self.labels, rows)
        return values

    def undo(self, values: Floats, variables: Sequence[int] | None = None) -> Floats:
        """(..., variables) values in `units`. Of all variables, unless told."""
        names = self.variables if variables is None else [self.variables[i] for i in variables]
        for step in reversed(self.steps):
            values = step.undo(values, names)
        return values

    def original(self, variables: Sequence[int]) -> Floats:
        """These variables of every row, in `units`."""
        return self.undo_some(self.values, self.rows, variables)

    def undo_some(self, values: Floats, rows: Indices, variables: Sequence[int]) -> Floats:
        """Some variables of whole rows, in `units`. A part of a whole needs its row for that."""
        if self.kind == "composition":
            return self.undo_rows(values, rows)[:, variables]
        return self.undo_rows(values[:, variables], rows, variables)
