"""The header of a table of text: the row that is unlike those under it."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pca_explorer.arrays import Indices
from pca_explorer.tables.table import Text

_ROWS = 300
_MOST_ABOVE = 50  # full rows that may stand above the data


class Top:
    """The first rows of a table. Rows are positions in it."""

    def __init__(self, cells: pl.DataFrame, lengths: Indices, labels: Sequence[Text]) -> None:
        self.cells, self.lengths = cells, lengths
        self.rows = np.array(cells.head(_ROWS).rows(), object)
        written = self.rows != ""
        self.filled = written.sum(axis=1)
        ranked = np.sort(self.filled)  # by cells, or a long preamble would outvote the table
        usual = ranked[np.searchsorted(ranked.cumsum(), ranked.sum() / 2)]
        self.corner = int((2 * written.sum(axis=0) > np.count_nonzero(self.filled)).argmax())
        # The corner above the labels is often left empty.
        self.width = self.filled + (~written[:, self.corner] & (self.filled > 0))
        known = _known(self.rows[written].tolist(), labels)
        self.labelled = np.array([not known.isdisjoint(row) for row in self.rows], bool)
        self.full = np.flatnonzero((2 * self.width > usual) | self.labelled).tolist()

    def start(self) -> int:
        return int(self.full[0]) if self.full else 0

    def header(self) -> int | None:
        first = next((row for row in self.full[:_MOST_ABOVE] if self.is_data(row)), None)
        above = [row for row in self.full[:_MOST_ABOVE] if first is None or row < first]
        if not above:
            return first - 1 if first and self.is_short(first - 1) else None
        if first is not None:  # settings and titles usually end with an empty line
            gap = max(np.flatnonzero(self.filled[: above[-1]] == 0), default=-1)
            above = [row for row in above if row > gap]
        # Of equals the first, since units and descriptions stand under the names.
        return int(max(above, key=lambda row: (not self.is_setting(row), self.width[row])))

    def is_data(self, row: int) -> bool:
        """Whether it has a label of the data, or cells like those under it."""
        cells, below = self.rows[row], self.rows[row + 1 :]
        if self.labelled[row] or not cells[self.corner]:
            return bool(self.labelled[row])
        below = below[(below != cells).any(axis=1)]  # the header may come again
        columns = np.flatnonzero(cells != "")
        again = [cells[at] in below[:, at] for at in columns]
        shaped = [_shape(cells[at]) in map(_shape, below[:, at]) for at in columns[:_MOST_ABOVE]]
        if shaped[0]:
            return 2 * sum(shaped) >= len(shaped)
        return len(shaped) > 1 and all(shaped[1:]) and any(again)

    def is_setting(self, row: int) -> bool:
        return bool(re.fullmatch(r".*[:=]|#\s.*", self.rows[row, self.corner]))

    def is_short(self, row: int) -> bool:
        """R writes no name, and no empty cell either, above its rows' names."""
        width, below = self.cells.width, self.cells[row + 1 :]
        return bool(
            self.lengths[row] == width - 1
            and "" not in self.cells.row(row)[:-1]
            and (self.lengths[row + 1 :] == width).sum() > len(below) / 2
            and below.to_series(0).is_unique().sum() > len(below) / 2
        )

    def names(self, row: int) -> list[str]:
        names = list(self.cells.row(row))
        return ["", *names[:-1]] if self.is_short(row) else names


def _known(cells: list[str], labels: Sequence[Text]) -> set[str]:
    """Those that are labels of the data. A number could be anything."""
    asked = pl.Series(cells, dtype=pl.String).unique()
    asked = asked.filter(asked.str.contains(r"\pL"))
    found = [asked.filter(asked.is_in(each.packed.implode())) for each in labels]
    return {cell for each in found for cell in each}


def _shape(cell: str) -> str:
    return re.sub(r"[-+]?\d[\d.,]*", "0", cell)
