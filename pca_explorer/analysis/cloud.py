"""The rows of a scatter plot: which are drawn, what they are called, and how they are grouped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pca_core.outlines import Outline, outline
from pca_core.rows import row_medians
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.grouping import Grouping, dates_of, grouping, is_continuous, values_of
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.thinning import Density, thin
from pca_explorer.arrays import Floats, Indices, spread_out
from pca_explorer.notice import amount

SCREEN_POINTS = 3000
VECTOR_POINTS = 20_000
_MARKED = 300
_MOST_STRETCH = 12
_NORMALIZING = 1000  # variables

Window = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Focus:
    """What the reader is pointing at. It comes and goes, so it is not part of a project."""

    selected: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # table rows
    windows: Mapping[str, Window] = field(default_factory=dict)  # zoomed plots, by Space.name
    most_points: int = SCREEN_POINTS


@dataclass(frozen=True, eq=False)
class Space:
    """Two or three coordinates for each analysed row. The name stands for their values."""

    name: str
    columns: Sequence[Floats]
    titles: Sequence[str]
    variables: Sequence[int] | None = None  # that the coordinates come from, if not from all
    meanings: Sequence[str] = ()  # of each axis's ends
    beyond: Indices | None = None  # points that the plot need not reach
    spoken_of: Sequence[int] = ()  # points that the words name, so that the plot must too

    @property
    def cache_key(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Cloud:
    """Everything but `bounds`, `total` and `density` is about the drawn rows only."""

    space: str
    titles: Sequence[str]
    bounds: Floats  # (dimensions, 2), of all rows that must be in view
    total: int
    points: Indices
    coordinates: Floats  # (drawn, dimensions)
    rows: Indices
    names: list[str]
    selected: Indices  # among the drawn
    estimates: Indices  # how many estimated cells each row's place rests on
    colour: str
    colour_cells: list[str]
    colours: Grouping | None
    values: Floats | None
    value_range: tuple[float, float]
    shapes: Grouping | None
    density: Density | None
    value_names: Mapping[float, str] = field(default_factory=dict)  # where the values are dates
    named: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # among the drawn
    meanings: Sequence[str] = ()

    @property
    def thinned(self) -> bool:
        return len(self.points) < self.total


def cloud(result: Result, space: Space, focus: Focus) -> Cloud:
    colour, colours, values = result.colour, colour_groups(result), colour_values(result)
    shapes = grouping(result, result.shape) if result.shape else None
    window = focus.windows.get(space.name)
    bounds, points, density, value_range = _drawn(result, space, window, focus.most_points)
    selected = result.points_of(focus.selected)
    named = np.union1d(result.named_points[:_MARKED], np.array(space.spoken_of, np.intp))
    marked = np.union1d(named, selected[spread_out(len(selected), _MARKED)])
    points = np.union1d(points, marked)
    if space.beyond is not None:
        reach = np.hstack([bounds, [column[marked] for column in space.columns]])
        bounds = np.column_stack([reach.min(axis=1), reach.max(axis=1)])
    rows = result.data.rows[points]
    return Cloud(
        space=space.name,
        titles=space.titles,
        bounds=bounds,
        total=result.rows,
        points=points,
        coordinates=np.column_stack([column[points] for column in space.columns]),
        rows=rows,
        names=result.labels.of(rows),
        selected=np.flatnonzero(np.isin(points, selected)),
        estimates=_estimates(result, space, points),
        colour=result.table.short(colour) + ", normalized" * _is_normalized(result),
        colour_cells=_colour_cells(result, points),
        colours=colours and replace(colours, codes=colours.codes[points]),
        values=None if values is None else values[points],
        value_range=value_range,
        shapes=shapes
        and replace(shapes, column=result.table.short(shapes.column), codes=shapes.codes[points]),
        density=density,
        value_names=dated.ticks(*value_range) if (dated := dates_of(result, colour)) else {},
        named=np.searchsorted(points, named),
        meanings=space.meanings,
    )


def colour_groups(result: Result) -> Grouping | None:
    colour = result.colour
    return grouping(result, colour) if colour and not is_continuous(result, colour) else None


def colour_values(result: Result) -> Floats | None:
    colour = result.colour
    if not (colour and is_continuous(result, colour)):
        return None
    values = values_of(result, colour, dates_of(result, colour))
    return values * _normalizers(result) if _is_normalized(result) else values


def _is_normalized(result: Result) -> bool:
    """A gene's raw counts would colour the samples by little but their depth."""
    is_variable = result.labels.roles.get(result.colour) == "variable"
    return is_variable and result.data.kind in ("counts", "intensities")


@cached(long=True)
def _normalizers(result: Result) -> Floats:
    """What each row was multiplied by. It holds for the variables that were not analysed too."""
    some = spread_out(result.data.numbers, _NORMALIZING).tolist()
    raw = np.column_stack([values_of(result, result.variables[index]) for index in some])
    return row_medians(result.data.original(some) / np.where(raw > 0, raw, np.nan))


def _colour_cells(result: Result, points: Indices) -> list[str]:
    if _is_normalized(result) and (values := colour_values(result)) is not None:
        return ["" if np.isnan(value) else amount(value) for value in values[points].tolist()]
    return result.labels.cells(result.colour, result.data.rows[points]) if result.colour else []


@cached("colour", "derived_from")
def _drawn(
    result: Result, space: Space, window: Window | None, most: int
) -> tuple[Floats, Indices, Density | None, tuple[float, float]]:
    colours, values = colour_groups(result), colour_values(result)
    columns = space.columns
    if space.beyond is not None:
        columns = [column.copy() for column in columns]
        for column in columns:
            column[space.beyond] = 0  # the centre
    ends = np.array([[column.argmin(), column.argmax()] for column in columns])
    bounds = np.array([column[end] for column, end in zip(columns, ends, strict=True)])
    if space.beyond is not None and len(columns) == 2:
        window = window or (tuple(bounds[0]), tuple(bounds[1]))
    known = (0.0, 0.0) if values is None else (np.fmin.reduce(values), np.fmax.reduce(values))
    codes = colours.codes if colours else None
    points, density = _choose(space.columns, bounds, window, codes, values, most)
    return bounds, np.union1d(points, ends), density, known


def _estimates(result: Result, space: Space, points: Indices) -> Indices:
    if result.data.filled is None:
        return np.zeros(len(points), np.intp)
    cells = result.data.filled[points]
    cells = cells[:, space.variables] if space.variables else result.data.column_gaps(cells)
    return np.asarray(cells.sum(axis=1))


def _choose(
    columns: Sequence[Floats],
    bounds: Floats,
    window: Window | None,
    codes: Indices | None,
    values: Floats | None,
    most: int,
) -> tuple[Indices, Density | None]:
    if len(columns[0]) <= most:
        return np.arange(len(columns[0])), None
    if window is None:
        return thin(columns, bounds, codes, values)
    bounds = np.clip(np.sort(window), bounds[:, :1], bounds[:, 1:])
    inside = within(columns, bounds)
    points, density = _choose(
        [column[inside] for column in columns],
        bounds,
        None,
        None if codes is None else codes[inside],
        None if values is None else values[inside],
        most,
    )
    return inside[points], density


def within(columns: Sequence[Floats], bounds: Floats) -> Indices:
    (x, y), ((left, right), (bottom, top)) = columns, bounds
    return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def score_titles(result: Result, components: Sequence[int]) -> list[str]:
    return [f"{result.component_name(i)} ({result.solution.shares[i]:.1%})" for i in components]


def score_space(result: Result, components: Sequence[int]) -> Space:
    flips = [index for index in components if index in result.flips]
    titles = score_titles(result, components)
    columns = [result.score(index) for index in components]
    if len(columns) == 1:  # a single component: the rows lie on a line
        columns.append(np.zeros(result.rows))
        titles.append("")
    turn = f" {result.rotation} {result.k}" if result.rotation else ""
    return Space(f"scores {list(components)} {flips}{turn}", columns, titles)


def variable_space(result: Result, variables: Sequence[int]) -> Space:
    columns = [result.data.values[:, index] for index in variables]
    return Space(
        f"variables {variables}", columns, [*map(result.variable_title, variables)], variables
    )


def fitted_units(result: Result, variables: Sequence[int]) -> Floats | None:
    """What to draw equally long on each axis, for right angles to look right.

    None where that cannot be had: some variable is not shown, or the plot would flatten to a line.
    """
    spreads = np.sqrt(result.model.variances)
    if len(variables) < len(spreads) or spreads.max() > _MOST_STRETCH * spreads.min():
        return None
    return result.model.scale[list(variables)]


def original_space(result: Result, variables: Sequence[int]) -> Space:
    """As `variable_space`, but in the original units."""
    if not any(result.variables[index] in result.data.scales for index in variables):
        return variable_space(result, variables)
    names = result.short_names(variables)
    return Space(f"original {variables}", list(_original(result, variables).T), names, variables)


@cached(long=True)
def _original(result: Result, variables: Sequence[int]) -> Floats:
    return result.data.original(variables)


@cached("view.outline", "colour", "derived_from")
def outlines(result: Result, space: Space) -> dict[int, Outline]:
    """An ellipse or hull around each colour group, from all of its rows."""
    kind, groups, found = result.view.outline, colour_groups(result), dict[int, Outline]()
    if kind == "none" or len(space.columns) != 2 or result.components < 2:
        return found
    for code, slot in enumerate(groups.slots if groups else [0]):
        members = np.flatnonzero(groups.codes == code) if groups else slice(None)
        points = np.array([column[members] for column in space.columns]).T
        if slot is not None and (shape := outline(points, kind)):
            found[code] = shape
    return found
