"""Rows of a feature table that describe its samples: over the header, or coded just under it."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from pca_explorer.arrays import Floats, Indices
from pca_explorer.notice import Notice, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.guesses.roles import named_like_codes
from pca_explorer.tables.shapes.blocks import names_quantity

MOST_CODES = 10


def filled_out(row: Sequence[str], width: int) -> list[str]:
    """A merged cell's text stands only in its first column, but holds for them all."""
    cells = [cell.strip() for cell in row[:width]] + [""] * (width - len(row))
    filled: Iterable[str] = accumulate(cells, lambda last, cell: cell or last)
    return list(filled)


def with_quantities(names: Sequence[str], above: Sequence[Sequence[str]]) -> list[str]:
    """A row over the header may tell what a column holds: "Raw abundance", or "Average"."""
    twice = len(set(names)) < len(names)
    for row in above:
        if twice and sum(map(names_quantity, row)) > 1:
            over = filled_out(row, len(names))
            return [f"{top} {name}".strip() for top, name in zip(over, names, strict=True)]
    last = [*above[-1], *[""] * len(names)] if above else [""] * len(names)
    return [
        f"{top} {name}" if re.fullmatch(r"(?i)average|mean|stdev", top) else name
        for top, name in zip(last, names, strict=False)
    ]


def described_above(
    above: Sequence[Sequence[str]], names: Sequence[str], samples: Indices
) -> dict[str, list[str]]:
    """By title, the rows over the header that say something of each sample."""
    found: dict[str, list[str]] = {}
    first, labels = int(samples[0]), [names[column] for column in samples]
    for row in above:
        if not (len(row) > first and row[first].strip()) or len(row) > len(names):
            continue
        filled = filled_out(row, len(names))
        cells, title = [filled[column] for column in samples], filled[first - 1] if first else ""
        # A row that stops short of the last samples is a remark, such as "Date, 1 May, 12:00".
        reaches = len(row) > samples[-1] and (row[samples[-1]].strip() or not row[0].strip())
        if not reaches or len(set(cells)) < 2 or cells == labels or "://" in cells[0]:
            continue
        if len(keys := {cell.partition(": ")[0] for cell in cells}) == 1:  # GEO's "age: 21"
            title, cells = keys.pop(), [cell.partition(": ")[2] for cell in cells]
        title = re.sub(r"^[!#]\s*(Sample_)?", "", title)
        title = title if title and not names_quantity(title) else "Group"
        found[unused(title, {"Sample", *found})] = cells
    return found


def coded_classes(titles: Sequence[str], values: Floats) -> list[str]:
    """The first rows, while they are codes for groups. Those named so are known anyway."""
    found, named = [], named_like_codes(titles[:MOST_CODES])
    below = values[MOST_CODES:]
    measured = below.size > 0 and np.mean(below % 1 > 0) > 0.5
    for title, row, is_named in zip(titles, values[:-2], named, strict=False):
        codes = np.unique(row[~np.isnan(row)])
        few = 1 < len(codes) <= min(MOST_CODES, len(row) / 3) and not (codes % 1).any()
        if len(codes) and not (few and (is_named or (measured and np.ptp(codes) <= MOST_CODES))):
            break
        if len(codes) and title.strip() and not is_named:
            found.append(title.strip())
    return found


def above_notice(titles: Sequence[str]) -> Notice:
    message = (
        f"Of the rows above the table, these were kept to describe the samples: {listing(titles)}."
    )
    return Notice("sample-rows", "routine", message)


def classes_notice(names: Sequence[str]) -> Notice:
    message = f"Not analysed, as codes for groups above the measurements: {listing(names)}."
    return Notice("class-rows", "warning", message, (reading.as_variables(names),))
