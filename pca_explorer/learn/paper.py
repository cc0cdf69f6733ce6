"""Numbers as they are written on paper: lines of arithmetic, and the corners of matrices."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from pca_explorer.arrays import Floats
from pca_explorer.notice import shorten
from pca_explorer.topics import findings

ROWS, COLUMNS = 6, 4  # of a corner
MOST_WHOLE_ROWS = 12


@dataclass(frozen=True)
class Working:
    title: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Tableau:
    """Text in rows and columns. The first row and the first column are headings."""

    title: str
    cells: Sequence[Sequence[str]]
    marked: int = 0  # how many leading columns stand out
    note: str = ""


Paper = Sequence[Working | Tableau]


def written(value: float) -> str:
    text = findings.number(value + 0.0).replace(",", "").replace("-", "−")
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def factor(value: float) -> str:
    """In brackets if negative, so that it can follow a sign."""
    return f"({written(value)})" if value < 0 else written(value)


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(written, values))


def products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(f"{factor(a)} × {factor(b)}" for a, b in zip(left, right, strict=True))


def tidy(values: Floats) -> Floats:
    """With 0 for what is only rounding beside the rest of its column."""
    return np.where(np.abs(values) < 1e-13 * np.abs(values).max(axis=0), 0.0, values)


def matrix(
    title: str,
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    shape: tuple[int, int] | None = None,
    marked: int = 0,
) -> Tableau:
    """The corner of a matrix. `shape` is that of the whole, if `values` is only a part."""
    height, width = shape or values.shape
    corner = tidy(values[: height if height <= MOST_WHOLE_ROWS else ROWS, :COLUMNS])
    cells = [["", *(shorten(name, 20) for name in columns[: corner.shape[1]])]]
    cells += [[shorten(n, 20), *map(written, row)] for n, row in zip(rows, corner, strict=False)]
    if width > corner.shape[1]:
        cells = [[*row, "…"] for row in cells]
    if height > len(corner):
        cells.append(["⋮"] * len(cells[0]))
    if (height, width) != corner.shape:
        title += f" (a corner of {height:,} × {width:,})"
    return Tableau(title, cells, min(marked, corner.shape[1]))
