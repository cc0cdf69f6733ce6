"""Everything a user can choose, split by what a change costs: read, fit, or only a new view."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, Literal, Self, TypeVar

from msgspec import Meta

from pca_core import Scaling
from pca_explorer.tables.table import ReadOptions, Role, Source

# The bounds are checked where choices arrive from outside: in a link or a project file.
Position = Annotated[int, Meta(ge=0, lt=2**31)]
Count = Annotated[int, Meta(ge=1, lt=2**31)]
Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")]

Missing = Literal["auto", "drop", "mean", "estimate"]
Log = Literal["none", "skewed", "all"]
Outline = Literal["none", "new-row", "mean", "hull"]
Palette = Literal["clear", "muted", "bright", "grey"]


@dataclass(frozen=True)
class Settings:
    """What is fitted. Rows are positions in the table, from 0."""

    scaling: Scaling = "standard"
    roles: Mapping[str, Role] = field(default_factory=dict)  # over the reader's guesses
    missing: Missing = "auto"
    estimate_rank: Position | None = None  # 0 fills in the mean
    log: Log = "none"
    most_variable: Annotated[int, Meta(ge=2)] | None = None
    excluded_rows: tuple[Position, ...] = ()
    excluded_groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    max_components: Count | None = None  # None: all, unless both sides of the table are large


@dataclass(frozen=True)
class View:
    """Which slices of the fit are shown. Components are counted from 0."""

    k: Count | None = None
    colour: str | None = None  # None: the first group. "": no colour
    shape: str = ""
    axes: Annotated[tuple[Position, ...], Meta(min_length=2, max_length=3)] = (0, 1)
    shown_variables: Annotated[tuple[str, ...], Meta(max_length=3)] = ()
    arrows: Annotated[int, Meta(ge=0, le=50)] = 10
    outline: Outline = "none"
    point_labels: bool | None = None  # None: when the rows have names and are few
    component: Position = 0
    row: Position | None = None
    names: Mapping[Position, str] = field(default_factory=dict)
    flips: tuple[Position, ...] = ()
    confidence: Annotated[float, Meta(ge=0.5, le=0.9999)] = 0.95


@dataclass(frozen=True)
class Style:
    """How figures look, and the size at which they are saved."""

    titles: Mapping[str, str] = field(default_factory=dict)  # by chart key
    font_size: Annotated[int, Meta(ge=8, le=28)] = 13
    point_size: Annotated[int, Meta(ge=2, le=20)] = 7
    palette: Palette = "clear"
    group_colours: Mapping[str, Colour] = field(default_factory=dict)
    width_cm: Annotated[int, Meta(ge=8, le=40)] = 18
    height_cm: Annotated[int, Meta(ge=6, le=40)] = 13
    dpi: Annotated[int, Meta(ge=72, le=600)] = 300


Choices = TypeVar("Choices", ReadOptions, Settings, View, Style)

# Read options after which the old rows and columns are no longer the same ones.
_RESHAPING = ("sheet", "delimiter", "header_row", "samples_in")


@dataclass(frozen=True)
class Project:
    """The files and every choice. A new file means a new Project, so nothing old survives."""

    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    style: Style = field(default_factory=Style)
    joined: Source | None = None
    new_rows: Source | None = None
    # The reading in which rows were chosen, if it has changed since. `run` then finds them again.
    counted_under: ReadOptions | None = None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Apply changes, named by field, to whichever part holds each."""
        options, settings, view = self.options, self.settings, self.view
        if changes.get("sheet", options.sheet) != options.sheet:  # it has a layout of its own
            options = ReadOptions(decimal=options.decimal, missing_codes=options.missing_codes)
        options, counted_under = _changed(options, changes), self.counted_under
        if settings.excluded_rows or settings.excluded_groups or view.row is not None:
            counted_under = counted_under or self.options
        if any(getattr(options, name) != getattr(self.options, name) for name in _RESHAPING):
            # What names no row and no column still holds.
            settings = Settings(settings.scaling, missing=settings.missing, log=settings.log)
            view, counted_under = View(), None
        return replace(
            self,
            options=options,
            settings=_changed(settings, changes),
            view=_changed(view, changes),
            style=_changed(self.style, changes),
            joined=changes.get("joined", self.joined),
            new_rows=changes.get("new_rows", self.new_rows),
            counted_under=None if counted_under == options else counted_under,
        )


def _changed(part: Choices, changes: Mapping[str, Any]) -> Choices:
    updates: dict[str, Any] = {}
    for name in changes.keys() & {each.name for each in fields(part)}:
        updates[name] = changes[name]
        if isinstance(changes[name], Mapping):  # merged, and None takes an entry away
            merged = {**getattr(part, name), **changes[name]}
            updates[name] = {key: value for key, value in merged.items() if value is not None}
    return replace(part, **updates)
