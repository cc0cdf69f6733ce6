"""Tables whose samples stand in columns: noticing them, and turning them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pca_explorer import limits
from pca_explorer.arrays import Floats, Mask
from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.grid import Block, Grid, sample_of

_VARIABLES = re.compile(
    r"(?i)\W*(genes?|probes?(et)?|id_ref|transcript|proteins?|metabolites?|compounds?|features?"
    r"|variables?|parameters?|analytes?|otu|asv|taxon|wave(length|number)s?|raman shift|m/z|ppm|nm)"
    r"([\W_]*(id|name|symbol)s?|\W.*)?"
)
_CELLS_AT_ONCE = 5_000_000
_SAMPLE = re.compile(r"(?i)(sample|subject|patient|specimen|gsm|srr|tcga)[\W_]*\w?\d.*")


def turn(grid: Grid) -> Grid:
    """Each column of numbers becomes a row. Rows of text, such as classes, become columns."""
    limits.COLUMNS.check(len(grid.places.numbers), "Turned on its side, this table")
    frame = pl.concat(block.frame.cast(pl.String) for block in grid.unparsed())
    used = grid.sample.kinds.any(axis=0) | np.array([bool(name) for name in grid.names])
    numeric = _sample_columns(grid)
    first = int(used.argmax())
    has_names = not numeric[first] or _is_axis(
        grid.names[first], grid.sample.values[:, first], grid
    )
    numeric[first] &= not has_names
    samples = np.flatnonzero(numeric)
    if not len(samples):
        raise _nothing_to_turn()

    pieces, step = [], 1 + _CELLS_AT_ONCE // max(1, len(frame))
    for start in range(0, len(samples), step):
        pieces.append(frame[:, samples[start : start + step]].transpose())
        grid.report(len(frame))
    turned = pl.concat(pieces)
    names = frame.to_series(first).fill_null("").to_list() if has_names else [""] * len(frame)
    labels = [grid.names[column] for column in samples]
    if any(labels):
        turned = turned.insert_column(0, pl.Series("sample", labels))
        names = ["Sample", *names]
    notes = [
        grid.names[column] or f"Column {column + 1}"
        for column in np.flatnonzero(used & ~numeric)
        if column != first
    ]
    return replace(
        grid,
        names=names,
        sample=sample_of(turned, grid.decimal.mark, grid.options.missing_codes),
        places=reading.Places("column", samples + 1),
        blocks=lambda _: [Block(turned)],
        notices=[*grid.notices, _turned(len(samples), notes)],
        column_places=reading.Places("row", range(grid.places.numbers[0] - any(labels), 2**62)),
        unit_rows=0,
    )


def _sample_columns(grid: Grid) -> Mask:
    """Columns with numbers in the rows that are mostly numbers. Other rows describe samples."""
    sample = grid.sample
    rows = sample.numbers.sum(axis=1) >= sample.numbers.sum(axis=1).max() / 2
    numbers, words = sample.numbers[rows].sum(axis=0), sample.words[rows].sum(axis=0)
    return np.asarray((numbers >= words) & (numbers > 0))


def _is_axis(name: str, values: Floats, grid: Grid) -> bool:
    """Whether a first column of numbers names the variables, as wavelengths do."""
    steps = np.diff(values[~np.isnan(values)])
    ordered = len(steps) > 3 and ((steps > 0).all() or (steps < 0).all())
    titled = _VARIABLES.fullmatch(name) or re.search(r"(?i)\b(id|year|time)\b", name)
    return bool(
        ordered or titled or (not name and any(grid.names)) or grid.sample.words[:, 0].any()
    )


def suggest_turning(corner: str, variables: list[str], top: Floats) -> list[Notice]:
    """`corner` is the first column's name, and `top` the first rows of the variables."""
    if len(variables) < 2 or len(top) < 3:
        return []
    sample_names = sum(bool(_SAMPLE.fullmatch(name)) for name in variables[:50])
    if _VARIABLES.fullmatch(corner) or 2 * sample_names > len(variables[:50]):
        return [reading.samples_may_be_in_columns(likely=True)]
    # Variables differ in size and samples are alike, so it is the rows here that are variables.
    if len(variables) > 2 and (top > 0).all() and not any(name[0].isdigit() for name in variables):
        sizes = np.log(top)
        between_rows, between_columns = sizes.mean(axis=1).std(), sizes.mean(axis=0).std()
        if between_rows > max(0.5, 5 * between_columns, 2 * sizes.std(axis=1).mean()):
            return [reading.samples_may_be_in_columns(likely=False)]
    return []


def _nothing_to_turn() -> InputError:
    return InputError(
        "nothing-to-turn",
        "No column holds numbers, so the samples cannot be in columns.",
        Remedy("Samples are in rows", {"samples_in": "rows"}),
    )


def _turned(samples: int, left_out: Sequence[str]) -> Notice:
    message = f"Each of {count(samples, 'column')} was taken as a sample, and each row as a column."
    if left_out:
        message += f" Left out, as columns without numbers: {listing(left_out)}."
    return Notice(
        "turned", "routine", message, (Remedy("Samples are in rows", {"samples_in": "rows"}),)
    )
