"""A long table, of one measurement a row, spread so that each sample is a row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from pca_explorer import limits
from pca_explorer.arrays import Indices
from pca_explorer.choices import EVERY_COLUMN, ReadOptions, Role
from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import Cells, Kind, read_cells
from pca_explorer.tables.censored import with_limits
from pca_explorer.tables.columns import Columns
from pca_explorer.tables.grid import Block, Grid, sample_of
from pca_explorer.tables.guesses.merged_cells import fill_down
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.shapes.finishing import described
from pca_explorer.tables.shapes.long_guess import (
    TITLED,
    Long,
    key_columns,
    may_name_variables,
    naming_columns,
    paired,
    qualifiers,
)
from pca_explorer.tables.shapes.marks import with_signs
from pca_explorer.tables.shapes.repeats import combine
from pca_explorer.tables.shapes.titles import CASE, UNIT, distinct_titles, is_year, words
from pca_explorer.tables.shapes.totals import with_total_groups
from pca_explorer.tables.shapes.units import in_usual_units
from pca_explorer.tables.shapes.whole import trimmed, written
from pca_explorer.tables.table import Table

_MOST_GROUPS = 30
_ENOUGH_SAMPLES = 20  # for one year to be analysed by itself
LEAVE = Remedy("Do not spread them", {"spread": False})


@dataclass(frozen=True)
class Plan:
    """The part that each column plays, and where each row goes."""

    long: Long
    text: pl.Series  # the values as written
    value: str
    variable: list[str]  # the column that names the variables, then those that qualify it
    keys: list[str]
    rivals: list[tuple[str, float]]  # every column that might name them, with its evidence
    titles: list[str]
    years: list[str]
    samples: Indices  # for each row
    names: Indices
    cells: Indices
    notices: Sequence[Notice]

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.samples.max()) + 1, int(self.names.max()) + 1

    @property
    def filled(self) -> float:
        return (int(self.cells.max()) + 1) / (self.shape[0] * self.shape[1])


def read_text(grid: Grid) -> pl.DataFrame:
    frame = pl.concat(written(block.frame, grid.decimal.mark) for block in grid.unparsed())
    frame.columns = distinct_titles(grid.names)
    return pl.DataFrame([trimmed(column) for column in frame.get_columns()])


def make_plan(grid: Grid, frame: pl.DataFrame, value: str) -> Plan:
    """The user's choices, completed by guesses. `value` is the guess at the column of values."""
    options, titles = grid.options, frame.columns
    years = [title for title in titles if is_year(title) and frame[title].count()]
    years *= len(years) > 1
    value = options.spread_values or value
    _check(options.spread_names, "spread_names", titles)
    _check(None if value == EVERY_COLUMN and years else value, "spread_values", titles)
    frame, notices = _filled_down(
        grid, frame, years[0] if value in (*years, EVERY_COLUMN) and years else value
    )
    frame, text = _with_values(frame, value, years)
    text = with_signs(text, frame)
    frame = frame.drop(_units_of_others(titles, value), strict=False)
    cells = _counted(grid, text)
    given = cells.kinds > Kind.GAP
    if options.spread_names in frame.columns:
        given &= frame[options.spread_names].is_not_null().to_numpy()
    # Words will do where they are a few that recur, as the answers in a survey are.
    if np.isnan(cells.values[given]).all() and not _are_answers(text.filter(given), value):
        raise _no_values(value, options)
    long = Long(frame.filter(given), cells.values[given])
    asked = bool(options.spread or options.spread_rows or options.spread_values)
    rivals = [each for each in naming_columns(long, asked) if each[0] not in options.spread_rows]
    naming = options.spread_names or (rivals[0][0] if rivals else None)
    if naming not in frame.columns:
        raise _no_names(options, [*long.codes])
    # A column that was given another part since is no longer a key.
    keys = [key for key in dict.fromkeys(options.spread_rows) if key not in (naming, value)]
    for key in keys:
        _check(key, "spread_rows", frame.columns)
    long, text = _with_units(long, naming), text.filter(given)
    variable = [naming, *qualifiers(long, naming, keys)]
    keys = keys or key_columns(long, variable)
    samples = long.groups(keys)
    others, text, converted = in_usual_units(grid, long.cells, text, variable, samples)
    if converted:
        long, notices = Long(others, _counted(grid, text).values), [*notices, *converted]
    names = long.groups(variable)
    titles = list(dict.fromkeys([*frame.columns, *titles]))
    where = samples, names, paired(samples, names)
    return Plan(long, text, value, variable, keys, rivals, titles, years, *where, notices)


def _units_of_others(titles: Sequence[str], value: str) -> list[str]:
    """ "Depth unit" after "Depth value" says nothing of what was measured."""
    return [
        unit
        for before, unit in pairwise(titles)
        if UNIT.fullmatch(words(unit)) and words(before).endswith(" value")
        if before != value and words(unit).split()[0] == words(before).split()[0]
    ]


def _counted(grid: Grid, text: pl.Series) -> Cells:
    cells = read_cells(text, grid.decimal.mark, grid.options.missing_codes)
    return with_limits(cells, replace(grid.options, decimal=grid.decimal.mark))


def _filled_down(grid: Grid, frame: pl.DataFrame, value: str) -> tuple[pl.DataFrame, list[Notice]]:
    """Merged cells to the left of the values must be filled before they can identify rows."""
    width = frame.columns.index(value)
    kept = np.any([column.is_not_null().to_numpy() for column in frame.get_columns()], axis=0)
    if not (width and kept.any()):
        return frame, []
    texts = dict(enumerate(frame.get_columns()[:width]))
    columns = Columns(np.empty(0, np.intp), np.empty((len(frame), 0)), texts)
    left = replace(grid, sample=grid.sample.part(0, width))
    filled, notices = fill_down(left, columns, kept, frame.columns)
    return frame.with_columns(columns.texts[at] for at in filled), notices


def _are_answers(text: pl.Series, title: str) -> bool:
    few = 1 < text.n_unique() <= min(_MOST_GROUPS, len(text) / 2)
    return few and not (may_name_variables(title) or CASE.fullmatch(words(title)))


def _with_units(long: Long, naming: str) -> Long:
    """A unit that is left out, or written in other capitals, is not another unit."""
    filled = []
    for title in long.codes:
        if title != naming and UNIT.fullmatch(words(title)):
            pair = pl.DataFrame({"name": long.cells[naming], "unit": long.cells[title]})
            unit = pl.col("unit").fill_null(pl.col("unit").drop_nulls().first().over("name"))
            pair = pair.with_columns(unit).with_columns(same=pl.col("unit").str.to_lowercase())
            filled.append(
                pair.select(pl.col("unit").first().over("name", "same"))["unit"].alias(title)
            )
    return Long(long.cells.with_columns(filled), long.values) if filled else long


def usual_year(frame: pl.DataFrame, years: Sequence[str], naming: str) -> str:
    """The latest that is well filled, or all of them where one would leave few samples."""
    filled = {year: int(frame[year].str.contains(r"\d").sum()) for year in years}
    if len(frame) < _ENOUGH_SAMPLES * frame[naming].drop_nulls().n_unique():
        return EVERY_COLUMN
    return max(year for year in years if filled[year] >= 0.85 * max(filled.values()))


def _with_values(
    frame: pl.DataFrame, value: str, years: Sequence[str]
) -> tuple[pl.DataFrame, pl.Series]:
    """The other columns, and the values. All years stand one under the other."""
    others = frame.select(frame[title] for title in frame.columns if title not in (value, *years))
    if not others.width:
        raise _no_names(ReadOptions(), [])
    if value in frame.columns:
        return others, frame[value]
    year = pl.Series(unused("Year", frame.columns), years)
    stacked = others[np.tile(np.arange(len(frame)), len(years))]
    stacked = stacked.with_columns(year.gather(np.arange(len(years)).repeat(len(frame))))
    return stacked, pl.concat(frame[each] for each in years)


def spread(grid: Grid, plan: Plan) -> Grid:
    options, long, (height, width) = grid.options, plan.long, plan.shape
    if not plan.keys:
        raise _no_keys(plan)
    limits.COLUMNS.check(width, "Spread into columns, this table")
    limits.CELLS.check(height * width, "Spread into columns, this table")
    firsts = np.unique(plan.cells, return_index=True)[1]
    combined, repeats = combine(grid, plan.text, plan.long.values, plan.names, plan.cells)
    source = np.full((width, height), len(firsts))
    source[plan.names[firsts], plan.samples[firsts]] = np.arange(len(firsts))
    absent = pl.Series(["0" if options.absent_zero else None], dtype=pl.String)
    cells = pl.concat([combined, absent]).gather(source.ravel())

    leading, roles = _describing(plan)
    columns = [*leading, *(cells.slice(at * height, height) for at in range(width))]
    frame = pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])
    known = {*plan.variable, *(column.name for column in leading)}
    lost = [title for title in long.codes if title not in known]
    told = [_spread(grid, plan, lost), *repeats, *_about_absent(grid, plan)]

    def finish(table: Table) -> Table:
        return with_total_groups(grid.finish(described(table, roles, _offers(plan))), plan.keys)

    return replace(
        grid,
        names=[*(column.name for column in leading), *_variable_names(grid, plan)],
        sample=sample_of(frame, grid.decimal.mark, options.missing_codes),
        places=reading.Places("sample", range(1, height + 1)),
        blocks=lambda _: [Block(frame)],
        options=replace(
            options,
            samples_in="rows",
            spread=True,
            spread_rows=tuple(plan.keys),
            spread_names=plan.variable[0],
            spread_values=plan.value,
        ),
        notices=[*grid.notices, *plan.notices, *told],
        unit_rows=0,
        finish=finish,
    )


def _offers(plan: Plan) -> dict[str, Sequence[str]]:
    others = [title for title in plan.long.cells.columns if title != plan.variable[0]]
    return {
        "spread_rows": others,
        "spread_names": [*dict.fromkeys([*plan.long.codes, plan.variable[0]])],
        "spread_values": [*plan.years, EVERY_COLUMN] if plan.years else plan.titles,
    }


def _describing(plan: Plan) -> tuple[list[pl.Series], dict[str, Role]]:
    """A label for each sample, its keys, and whatever else is the same in all its rows."""
    long, firsts = plan.long, np.unique(plan.samples, return_index=True)[1]
    carried = [
        title
        for title in long.codes
        if title not in (*plan.keys, *plan.variable) and long.follows(title, plan.samples)
    ]
    columns = [long.cells[title].gather(firsts) for title in (*plan.keys, *carried)]
    if len(plan.keys) > 1:
        parts = map(pl.lit, columns[: len(plan.keys)])
        label = pl.select(pl.concat_str(parts, separator=" · ", ignore_nulls=True)).to_series()
        columns.insert(0, label.alias(unused("Sample", plan.titles)))
    few = min(_MOST_GROUPS, len(firsts) / 2)
    roles: dict[str, Role] = {columns[0].name: "label"}
    for column in columns[1:]:
        roles[column.name] = "group" if column.n_unique() <= few else "ignored"
    return columns, roles


def _variable_names(grid: Grid, plan: Plan) -> list[str]:
    firsts = np.unique(plan.names, return_index=True)[1]
    columns = [plan.long.cells[title].gather(firsts) for title in plan.variable]
    if worded := grid.code_words.get(plan.variable[0]):
        columns[0] = columns[0].replace({f"{code:.15g}": word for code, word in worded.items()})
    parts = zip(*columns, strict=True)
    return [
        f"{name or ''} ({', '.join(filter(None, more))})" if any(more) else name or ""
        for name, *more in parts
    ]


def _spread(grid: Grid, plan: Plan, lost: Sequence[str]) -> Notice:
    height, width = plan.shape
    value = "every year" if plan.value == EVERY_COLUMN else reading.quote(plan.value)
    message = (
        f"The file has one measurement a row. Its values, from {value}, were spread into "
        f"{count(width, 'variable')} by {reading.quoted(plan.variable)}, and "
        f"{count(height, 'sample')} by {reading.quoted(plan.keys)}."
    )
    if lost:
        message += f" Not used: {listing(lost)}."
    remedies = [] if grid.options.spread_rows else other_names(plan)
    if plan.years:
        every = plan.value != EVERY_COLUMN
        label = "Use every year" if every else f"Use {max(plan.years)} only"
        remedies.append(
            Remedy(label, {"spread_values": EVERY_COLUMN if every else max(plan.years)})
        )
    guessed = grid.options.spread_names is None
    return Notice("spread", reading.severity(guessed), message, (*remedies, LEAVE))


def other_names(plan: Plan, **more: bool) -> list[Remedy]:
    """What might name the variables instead: the keys, or any column if no title settled it."""
    best = plan.rivals[0][1] if plan.rivals else 0
    return [
        Remedy(f"Take the variables from {reading.quote(title)}", {**more, "spread_names": title})
        for title, evidence in plan.rivals
        if (title in plan.keys and (best < 1 or evidence > best / 8))
        or (best < TITLED and evidence >= 0.3 and not plan.long.follows(title, plan.names))
    ][:2]


def _about_absent(grid: Grid, plan: Plan) -> list[Notice]:
    """Lists of what was found leave out what was not, and so hold no zeros."""
    if plan.filled == 1:
        return []
    absent = count(round((1 - plan.filled) * plan.shape[0] * plan.shape[1]), "pair")
    message = f"The file has no value for {absent} of sample and variable. "
    if grid.options.absent_zero:
        remedy = Remedy("They are gaps", {"absent_zero": False})
        return [Notice("absent", "routine", message + "They count as zero.", (remedy,))]
    units = any(UNIT.fullmatch(words(title)) for title in plan.titles)
    found_only = plan.filled < 0.9 and not units and not (plan.long.values <= 0).any()
    severity = reading.severity(found_only or plan.filled < 0.5)
    remedies = (Remedy("They are zeros", {"absent_zero": True}),)
    return [Notice("absent", severity, message + "They are gaps.", remedies)]


def _check(chosen: str | None, option: str, titles: Sequence[str]) -> None:
    if chosen is not None and chosen not in titles:
        raise InputError(
            "bad-option",
            f"There is no column called {reading.quote(chosen)} to spread the table by. "
            f"It has {listing(titles, 12)}.",
            Remedy("Find the column", {option: () if option == "spread_rows" else None}),
            LEAVE,
        )


def _no_values(value: str, options: ReadOptions) -> InputError:
    message = f"{reading.quote(value)} holds no numbers to spread. Choose the column of values."
    remedies = [Remedy("Find the values", {"spread_values": None})] * bool(options.spread_values)
    return InputError("nothing-to-spread", message, *remedies, LEAVE)


def _no_names(options: ReadOptions, titles: Sequence[str]) -> InputError:
    message = "No column was found that says what was measured, so the values cannot be spread."
    remedies = [
        Remedy(f"Take the variables from {reading.quote(title)}", {"spread_names": title})
        for title in sorted(titles, key=lambda title: title in options.spread_rows)[:3]
    ]
    if options.spread_names:
        remedies.insert(0, Remedy("Find the column", {"spread_names": None}))
    return InputError("nothing-to-spread", message, *remedies, LEAVE)


def _no_keys(plan: Plan) -> InputError:
    others = [title for title in plan.long.codes if title not in plan.variable][:3]
    return InputError(
        "nothing-to-spread",
        f"Nothing says which rows of {reading.quote(plan.variable[0])} belong to one sample. "
        "Choose the columns that identify a sample.",
        *(Remedy(f"Use {reading.quote(each)}", {"spread_rows": (each,)}) for each in others),
        LEAVE,
    )
