"""A long table, of one measurement a row, spread so that each sample is a row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pca_explorer import limits
from pca_explorer.arrays import Floats, Indices
from pca_explorer.choices import EVERY_COLUMN, Role
from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import Kind, read_cells
from pca_explorer.tables.censored import with_limits
from pca_explorer.tables.grid import Block, Grid, sample_of
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.guesses.suspects import are_codes
from pca_explorer.tables.shapes.finishing import finishing
from pca_explorer.tables.shapes.long_guess import (
    Long,
    key_columns,
    naming_columns,
    paired,
    qualifiers,
)
from pca_explorer.tables.shapes.marks import with_signs
from pca_explorer.tables.shapes.titles import UNIT, distinct_titles, is_year, words
from pca_explorer.tables.shapes.whole import spelled, trimmed, written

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
    frame, text = _with_values(frame, value, years)
    text = with_signs(text, frame)
    cells = read_cells(text, grid.decimal.mark, options.missing_codes)
    cells = with_limits(cells, replace(options, decimal=grid.decimal.mark))
    given = cells.kinds > Kind.GAP
    if options.spread_names in frame.columns:
        given &= frame[options.spread_names].is_not_null().to_numpy()
    if np.isnan(cells.values[given]).all():
        raise _no_values(value)
    long = Long(frame.filter(given), cells.values[given])
    rivals = [each for each in naming_columns(long) if each[0] not in options.spread_rows]
    naming = options.spread_names or (rivals[0][0] if rivals else None)
    if naming not in frame.columns:
        raise _no_names()
    # A column that was given another part since is no longer a key.
    keys = [key for key in dict.fromkeys(options.spread_rows) if key not in (naming, value)]
    for key in keys:
        _check(key, "spread_rows", frame.columns)
    long = _with_units(long, naming)
    variable = [naming, *qualifiers(long, naming, keys)]
    keys = keys or key_columns(long, variable)
    samples, names = long.groups(keys), long.groups(variable)
    titles = list(dict.fromkeys([*frame.columns, *titles]))
    where = samples, names, paired(samples, names)
    return Plan(long, text.filter(given), value, variable, keys, rivals, titles, years, *where)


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
        raise _no_names()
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
    combined, repeats = _combined(grid, plan, firsts)
    source = np.full((width, height), len(firsts))
    source[plan.names[firsts], plan.samples[firsts]] = np.arange(len(firsts))
    absent = pl.Series(["0" if options.absent_zero else None], dtype=pl.String)
    cells = pl.concat([combined, absent]).gather(source.ravel())

    described, roles = _describing(plan)
    columns = [*described, *(cells.slice(at * height, height) for at in range(width))]
    frame = pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])
    known = {*plan.variable, *(column.name for column in described)}
    lost = [title for title in long.codes if title not in known]
    return replace(
        grid,
        names=[*(column.name for column in described), *_variable_names(plan)],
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
        notices=[*grid.notices, _spread(grid, plan, lost), *repeats, *_about_absent(grid, plan)],
        unit_rows=0,
        finish=finishing(roles, _offers(plan)),
    )


def _offers(plan: Plan) -> dict[str, Sequence[str]]:
    others = [title for title in plan.long.cells.columns if title != plan.variable[0]]
    return {
        "spread_rows": others,
        "spread_names": [*plan.long.codes],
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


def _variable_names(plan: Plan) -> list[str]:
    firsts = np.unique(plan.names, return_index=True)[1]
    parts = zip(*(plan.long.cells[title].gather(firsts) for title in plan.variable), strict=True)
    return [
        f"{name or ''} ({', '.join(filter(None, more))})" if any(more) else name or ""
        for name, *more in parts
    ]


def _combined(grid: Grid, plan: Plan, firsts: Indices) -> tuple[pl.Series, list[Notice]]:
    """One text for each cell. A value that stands alone stays as written, as "<0.5" must."""
    if len(firsts) == len(plan.cells):
        return plan.text, []
    how, values = grid.options.repeats, _without_codes(grid, plan)
    rows = pl.DataFrame({"cell": plan.cells, "text": plan.text, "value": values}, nan_to_null=True)
    value, text = pl.col("value"), pl.col("text")
    cells = rows.group_by("cell", maintain_order=True).agg(
        getattr(value.drop_nulls(), how)(),
        getattr(text.filter(value.is_not_null()), "last" if how == "last" else "first")(),
        first=text.first(),
        numbers=value.count(),
        size=pl.len(),
        same=text.n_unique() == 1,
    )
    as_written = (
        (cells["numbers"] < 2) | (cells["same"] & (how != "sum")) | (how in ("first", "last"))
    )
    worked_out = spelled(cells["value"].round_sig_figs(15).to_numpy(), grid.decimal.mark)
    result = cells["text"].fill_null(cells["first"]).zip_with(as_written, worked_out)
    skipped = int((cells["size"] - cells["numbers"]).filter(cells["numbers"] > 0).sum())
    return result, [_repeats(int((cells["size"] > 1).sum()), skipped, how)]


def _without_codes(grid: Grid, plan: Plan) -> Floats:
    """A code for "missing" must not go into a mean, where nothing could find it again."""
    values, options = plan.long.values, grid.options
    chosen = read_cells(pl.Series(options.missing_codes, dtype=pl.String), grid.decimal.mark).values
    usual = (values <= -99) & are_codes(values) & (not any(options.kept_codes.values()))
    negative = np.bincount(plan.names, (values < 0) & ~usual) > 0
    return np.where(np.isin(values, chosen) | (usual & ~negative[plan.names]), np.nan, values)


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
    remedies = [
        Remedy(f"Take the variables from {reading.quote(title)}", {"spread_names": title})
        for title, evidence in plan.rivals
        if title in plan.keys and evidence > plan.rivals[0][1] / 8 and not grid.options.spread_rows
    ][:2]
    if plan.years:
        every = plan.value != EVERY_COLUMN
        label = "Use every year" if every else f"Use {max(plan.years)} only"
        remedies.append(
            Remedy(label, {"spread_values": EVERY_COLUMN if every else max(plan.years)})
        )
    guessed = grid.options.spread_names is None
    return Notice("spread", reading.severity(guessed), message, (*remedies, LEAVE))


def _repeats(cells: int, skipped: int, how: str) -> Notice:
    message = f"A sample has the same variable more than once in {count(cells, 'case')}. "
    message += f"The {how} {'value ' * (how in ('first', 'last'))}was taken"
    message += f", without {count(skipped, 'word or code', 'words or codes')}." if skipped else "."
    others = [each for each in ("mean", "median", "sum") if each != how]
    remedies = tuple(Remedy(f"Take the {each}", {"repeats": each}) for each in others)
    return Notice("repeats", "warning", message, remedies)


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
    remedies = (Remedy("They are zeros", {"absent_zero": True}),)
    return [Notice("absent", reading.severity(found_only), message + "They are gaps.", remedies)]


def _check(chosen: str | None, option: str, titles: Sequence[str]) -> None:
    if chosen is not None and chosen not in titles:
        raise InputError(
            "bad-option",
            f"There is no column called {reading.quote(chosen)} to spread the table by. "
            f"It has {listing(titles, 12)}.",
            Remedy("Find the column", {option: () if option == "spread_rows" else None}),
            LEAVE,
        )


def _no_values(value: str) -> InputError:
    message = f"{reading.quote(value)} holds no numbers to spread. Choose the column of values."
    return InputError(
        "nothing-to-spread", message, Remedy("Find the values", {"spread_values": None}), LEAVE
    )


def _no_names() -> InputError:
    message = "No column besides the values says what was measured, so they cannot be spread."
    return InputError(
        "nothing-to-spread", message, Remedy("Find the column", {"spread_names": None}), LEAVE
    )


def _no_keys(plan: Plan) -> InputError:
    others = [title for title in plan.long.codes if title not in plan.variable][:3]
    return InputError(
        "nothing-to-spread",
        f"Nothing says which rows of {reading.quote(plan.variable[0])} belong to one sample. "
        "Choose the columns that identify a sample.",
        *(Remedy(f"Use {reading.quote(each)}", {"spread_rows": (each,)}) for each in others),
        LEAVE,
    )
