"""Whether to turn a table, to spread it, or to leave it and perhaps ask."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from pca_explorer import limits
from pca_explorer.notice import InputError, Notice, Remedy, count
from pca_explorer.tables import notices as reading
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.orientation import Turning, guess_turning, names_indicators
from pca_explorer.tables.shapes.long_guess import (
    is_remark,
    is_titled_value,
    may_name_variables,
    signal_column,
    value_column,
)
from pca_explorer.tables.shapes.marks import with_flags, without_units
from pca_explorer.tables.shapes.packed_keys import unpacked
from pca_explorer.tables.shapes.spreading import (
    Plan,
    make_plan,
    other_names,
    read_text,
    spread,
    usual_year,
)
from pca_explorer.tables.shapes.titles import (
    SPECTRAL_AXIS,
    UNIT,
    VARIABLE,
    distinct_titles,
    is_year,
    words,
)
from pca_explorer.tables.shapes.turning import turn
from pca_explorer.tables.table import Table

_MOST_TITLES = 400  # a wider table is neither long nor by year
_MOST_RIVALS = 6  # columns of other numbers beside one that is called the value


def reshape(grid: Grid, for_turning: Callable[[], Grid]) -> Grid:
    """One sample a row, with the options saying how that came about."""
    return without_units(_reshaped(unpacked(grid), lambda: unpacked(for_turning())))


def _reshaped(grid: Grid, for_turning: Callable[[], Grid]) -> Grid:
    options = grid.options
    if options.samples_in == "columns":
        return turn(with_flags(grid))
    may_guess = not options.first_guesses
    asked = bool(options.spread_rows or options.spread_names or options.spread_values)
    asked = options.spread or (asked and options.spread is None)
    turning, plan, must = _guess(grid, asked)
    if plan and (asked or (must and may_guess and options.spread is None)):
        return spread(_without_doubts(grid), plan)

    fits = len(grid.places.numbers) <= limits.COLUMNS.value
    clear = turning >= Turning.PROBABLE
    wanted = clear or options.sample_block or options.feature_names
    if wanted and fits and may_guess and options.samples_in is None:
        options = replace(options, samples_in="columns")
        # The rows under the header describe the samples, and were left out as units.
        has_more = any(each.code == "extra-header" for each in grid.notices)
        grid = for_turning() if has_more else replace(_without_doubts(grid), options=options)
        return turn(with_flags(grid), sure=turning != Turning.PROBABLE)

    grid = with_flags(grid)
    doubts = [_may_be_long(plan, must or options.spread is None)] if plan else []
    if clear and not fits:
        doubts.append(_too_many_features(len(grid.places.numbers)))
    elif turning:
        unanswered = turning == Turning.LIKELY and options.samples_in is None
        doubts.append(reading.samples_may_be_in_columns(unanswered or clear))
    return replace(
        grid,
        options=replace(grid.options, samples_in="rows", spread=False),
        notices=[*_without_doubts(grid).notices, *doubts],
        finish=lambda table: _offering_to_spread(grid.finish(table)),
    )


def _offering_to_spread(table: Table) -> Table:
    repeated = any(1 < len(text.values) <= table.rows / 2 for text in table.texts.values())
    return replace(table, offers={**table.offers, "spread": ()}) if repeated else table


def _without_doubts(grid: Grid) -> Grid:
    return replace(grid, notices=[each for each in grid.notices if each.code != reading.TURN])


def _guess(grid: Grid, asked: bool) -> tuple[Turning, Plan | None, bool]:
    """How likely samples in columns are; how the table would be spread, and whether it must be."""
    titles = distinct_titles(grid.names) if asked or len(grid.names) <= _MOST_TITLES else []
    if indicators := _indicator_column(grid, titles):
        frame = read_text(grid)
        years = [title for title in titles if is_year(title)]
        rows = frame.filter(
            np.any([frame[each].is_not_null().to_numpy() for each in years], axis=0)
        )
        distinct = rows[indicators].drop_nulls().n_unique()
        if distinct > 1 and (asked or distinct <= len(rows) / 2):
            plan = _plan(grid, frame, usual_year(rows, years, indicators), asked)
            return Turning.NO, plan, plan is not None
        if distinct > 1 and names_indicators(indicators, rows[indicators]):
            # Items may as well be the things that are compared.
            return Turning.PROBABLE if "item" in words(indicators) else Turning.CLEAR, None, False

    value, rivals = value_column(grid, titles) or (None, 0)
    signal = None if value and is_titled_value(value) else signal_column(titles)
    if asked:
        return Turning.NO, make_plan(grid, read_text(grid), signal or value or titles[-1]), True
    spoken = [words(title) for title in titles] if value else []
    named = any(
        each.fullmatch(title) for each in (VARIABLE, UNIT, SPECTRAL_AXIS) for title in spoken
    )
    allowed = _MOST_RIVALS if value and named and is_titled_value(value) else 0
    plan = _plan(grid, read_text(grid), value, asked) if value and rivals <= allowed else None
    if plan and (must := _must_spread(plan, named, alone=not rivals)) is not None:
        return Turning.NO, plan, must
    if signal and (plan := _plan(grid, read_text(grid), signal, asked)) and plan.filled > 0.6:
        return Turning.NO, plan, False
    return guess_turning(grid), None, False


def _must_spread(plan: Plan, named: bool, alone: bool) -> bool | None:
    """False is to ask, and None not even that. `alone`: no other column is a measurement."""
    titled, evidence = is_titled_value(plan.value), plan.rivals[0][1]
    single = (plan.cells.max() + 1) / len(plan.cells) > 0.9
    hinted = titled or named or may_name_variables(plan.variable[0])
    if not (titled or ((single or hinted) and _uses_all_numbers(plan))):
        return None
    if titled and ((evidence >= 1 and (alone or _uses_all_numbers(plan))) or (alone and single)):
        return True
    if alone and evidence >= 1 and plan.filled > (0.7 if hinted else 0.9):
        return True
    return False if hinted or plan.filled > 0.6 else None


def _indicator_column(grid: Grid, titles: list[str]) -> str | None:
    """In a table with a column for each year, the one that may name several indicators."""
    years = sum(map(is_year, titles))
    if years < max(2, (len(titles) - 12) / 2):
        return None
    sample = grid.sample
    numeric = sample.numbers.sum(axis=0) > sample.words.sum(axis=0)
    if numeric.sum() > 2 * years + 3:
        return None
    found = [
        title
        for at, title in enumerate(titles)
        if sample.words[:, at].any() and not numeric[at] and not is_year(title)
        if names_indicators(title, sample.text.gather_every(len(titles), at))
    ]
    return min(found, key=lambda title: "code" in words(title), default=None)


def _plan(grid: Grid, frame: pl.DataFrame, value: str, asked: bool) -> Plan | None:
    """Unless it was asked for, only a plan that gives a table worth analysing."""
    if asked:
        return make_plan(grid, frame, value)
    unchosen = replace(grid.options, spread_rows=(), spread_names=None, spread_values=None)
    try:
        plan = make_plan(replace(grid, options=unchosen), frame, value)
    except InputError:
        return None
    height, width = plan.shape
    return plan if height > 2 and 1 < width <= limits.COLUMNS.value else None


def _uses_all_numbers(plan: Plan) -> bool:
    """Whether spreading would lose no column of numbers, besides limits and a count of the rows."""
    long = plan.long
    return all(
        long.is_text(title)
        or is_remark(title)
        or (codes.max() == len(codes) and not long.cells[title].str.contains("[.,]").any())
        or long.follows(title, plan.samples)
        or long.follows(title, plan.names)
        for title, codes in long.codes.items()
    )


def _may_be_long(plan: Plan, likely: bool) -> Notice:
    height, width = plan.shape
    return Notice(
        "long-table",
        reading.severity(likely),
        f"Each row was taken as a sample, but it may be one measurement: spread by "
        f"{reading.quote(plan.variable[0])}, the table has {count(height, 'sample')} and "
        f"{count(width, 'variable')}.",
        (Remedy("Spread it into columns", {"spread": True}), *other_names(plan, spread=True)),
    )


def _too_many_features(rows: int) -> Notice:
    return Notice(
        reading.TURN,
        "warning",
        f"Each row was taken as a sample, though the samples seem to be in columns: {rows:,} "
        f"variables would be more than the limit of {limits.COLUMNS.value:,.0f}. To compare the "
        "columns, keep fewer rows in the file, such as those that vary most.",
    )
