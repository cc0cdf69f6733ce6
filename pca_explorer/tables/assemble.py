"""From columns that have been read to the finished Table: names, roles and their notices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Mask
from pca_explorer.choices import Role
from pca_explorer.notice import Notice, count, listing
from pca_explorer.tables import gaps
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cell_notices import cell_notices, limit_cells, unread_cells
from pca_explorer.tables.cells import Kind, read_cells
from pca_explorer.tables.columns import CODE, Columns, read_columns
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.guesses.bookkeeping import reconsider
from pca_explorer.tables.guesses.codes import find_codes
from pca_explorer.tables.guesses.merged_cells import fill_down
from pca_explorer.tables.guesses.names import tell_apart, tidy
from pca_explorer.tables.guesses.roles import Guess, are_serials, holds_features, numeric_roles
from pca_explorer.tables.guesses.text_columns import type_texts, unread_rows
from pca_explorer.tables.role_notices import role_notices
from pca_explorer.tables.table import Table
from pca_explorer.tables.texts import encode


def assemble(grid: Grid, columns: Columns, kept: Mask) -> Table:
    options, written = grid.options, [tidy(name) for name in grid.names]
    if not options.first_guesses:
        columns = _retyped(grid, columns, kept)
    merged, about_merged = fill_down(grid, columns, kept, written)
    # Spreadsheets leave columns with neither name nor content around a table.
    blank = [
        place
        for place, column in enumerate(columns.numeric.tolist())
        if not written[column] and np.isnan(columns.numbers[:, place][kept]).all()
    ]
    columns.keep(kept, ~np.isin(np.arange(len(columns.numeric)), blank))
    numeric = columns.numeric.tolist()
    present = sorted([*numeric, *columns.texts])
    if not present:
        raise reading.empty_file()
    unique, notices = tell_apart(
        [written[column] for column in present],
        lambda place: grid.column_places.title(present[place]),
    )
    names = dict(zip(present, unique, strict=True))
    number_names = [names[column] for column in numeric]
    if blank:
        notices.append(_blank_columns(len(blank)))
    notices += about_merged
    notices += cell_notices(grid, columns, kept, names)

    places = grid.places if kept.all() else grid.places.only(np.flatnonzero(kept))
    span = gaps.extent(columns.numbers)
    more = gaps.blank_codes(
        columns.numbers, span, number_names, options.missing_codes, grid.decimal.mark
    )
    if infinite := gaps.blank_infinite(columns.numbers, span, number_names):
        first = grid.places.sample(np.flatnonzero(kept)[next(iter(infinite.values()))[0]])
        more.append(_infinite(sum(map(len, infinite.values())), [*infinite], first))
    if more:
        span = gaps.extent(columns.numbers)
    notices += more
    numeric_written = [written[column] for column in numeric]
    guess_roles = partial(
        numeric_roles,
        columns.numbers,
        numeric_written,
        edges=(present[0] not in columns.texts, present[-1] not in columns.texts),
        options=options,
    )
    guesses = guess_roles(filled=span.filled)
    # An identifier or a group called 999 is a name, not a gap.
    not_measured = [place for place, (_, reason) in guesses.items() if reason != "sparse"]
    measured = ~np.isin(np.arange(len(numeric)), not_measured)
    found = find_codes(columns.numbers, span.low, span.high, measured)
    code_columns, more = gaps.blank_found(columns.numbers, number_names, found, options)
    notices += more
    if code_columns:
        guesses = guess_roles(filled=gaps.extent(columns.numbers).filled)
    verdicts = {place: Guess(*guess) for place, guess in guesses.items()}
    verdicts |= {numeric.index(at): Guess("group", "merged") for at in merged if at in numeric}
    texts = {names[at]: encode(cells, options.missing_codes) for at, cells in columns.texts.items()}
    identified = _identified(columns.numbers, verdicts)
    texts, text_roles, more = type_texts(texts, options, identified, first=unique[0])
    if not options.first_guesses:
        features, in_text = holds_features(options), [*text_roles.values()].count("variable")
        verdicts = reconsider(columns.numbers, numeric_written, verdicts, features, in_text)
    named = {number_names[place]: verdicts[place] for place in sorted(verdicts)}
    roles: dict[str, Role] = dict.fromkeys(unique, "variable")
    roles |= {name: guess.role for name, guess in named.items() if guess.sure} | text_roles
    notices += role_notices(named, len(numeric), [*roles.values()].count("variable")) + more

    return Table(
        roles,
        columns.numbers,
        tuple(number_names),
        texts,
        places.numbers,
        (*grid.notices, *notices),
        replace(options, code_columns={**options.code_columns, **code_columns}),
        grid.sheets,
        unread_cells(columns, kept, names, infinite)
        | {name: rows for name in texts if len(rows := unread_rows(texts[name], roles[name]))},
        limits=limit_cells(columns, kept, names),
    )


def _identified(numbers: Floats, guesses: Mapping[int, Guess]) -> bool:
    """Whether a column of numbers names the rows, and does more than count them."""
    labels = [at for at, guess in guesses.items() if guess == Guess("label", "identifier")]
    return bool((np.diff(numbers[:30, labels], axis=0) != 1).any())


def _retyped(grid: Grid, columns: Columns, kept: Mask) -> Columns:
    freed = [] if kept.all() else _freed_numbers(grid, columns, kept)
    serials = [] if holds_features(grid.options) else _serials(columns, kept)
    if not (freed or serials):
        return columns
    numeric = np.isin(np.arange(len(grid.names)), [*columns.numeric, *freed])
    numeric[serials] = False
    return read_columns(grid, numeric, grid.decimal.mark)


def _serials(columns: Columns, kept: Mask) -> list[int]:
    """Columns in which a cell such as "F3" is a name like the others, and no gap."""
    if not len(columns.words):
        return []
    words = columns.words.filter(
        kept[columns.words["row"].to_numpy()], pl.col("text").str.contains(r"\pL.?[0-9]")
    )
    return [
        column
        for (column,), own in words.group_by("column")
        if are_serials(columns.numbers[kept, columns.numeric.searchsorted(column)], own["text"])
    ]


def _freed_numbers(grid: Grid, columns: Columns, kept: Mask) -> list[int]:
    """A column such as "1, 2, 3, Mean, SD" holds only numbers once the summaries are left out."""
    sample, top = grid.sample, kept[: len(grid.sample.kinds)]
    words = sample.words[: len(top)]
    return [
        column
        for column in np.flatnonzero(words.any(axis=0) & ~words[top].any(axis=0)).tolist()
        if column in columns.texts and _plain_numbers(columns.texts[column].filter(kept), grid)
    ]


def _plain_numbers(text: pl.Series, grid: Grid) -> bool:
    kinds = read_cells(text, grid.decimal.mark, grid.options.missing_codes).kinds
    return Kind.PLAIN in kinds and Kind.WORD not in kinds and not text.str.contains(CODE).any()


def _blank_columns(number: int) -> Notice:
    message = f"Left out {count(number, 'column')} with no name and no values."
    return Notice("blank-columns", "routine", message)


def _infinite(cells: int, names: Sequence[str], first_row: str) -> Notice:
    message = f"Infinity was read as a gap in {count(cells, 'cell')} of {listing(names)}, "
    return Notice("infinity", "warning", f"{message}such as in {first_row}.")
