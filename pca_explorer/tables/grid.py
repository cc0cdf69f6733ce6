"""A table whose names and edges are known and whose cells are still as the file had them.

Text files, workbooks and Parquet all become a Grid, and are treated alike from there on.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from pca_core import Progress
from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import Mark, ReadOptions
from pca_explorer.notice import Notice
from pca_explorer.tables.cells import TopRows, read_cells, stack
from pca_explorer.tables.guesses.decimal_mark import Decimal
from pca_explorer.tables.notices import Places
from pca_explorer.tables.table import Table

SAMPLE_ROWS = 300
SAMPLE_CELLS = 200_000
FEWEST_SAMPLE_ROWS = 10
COLUMNS = Places("column", range(1, 2**62))


@dataclass(frozen=True)
class Shortcut:
    """The columns expected to hold plain numbers, which a parser may deliver as numbers."""

    plain: Mask
    mark: Mark = "."
    gap: str | None = None  # how the file spells a gap


@dataclass
class Block:
    """Some consecutive rows. Each column is text or Float64."""

    frame: pl.DataFrame
    lengths: Indices | None = None  # each row's cells, when some rows may be short

    @property
    def height(self) -> int:
        return len(self.frame)

    def is_text(self) -> Mask:
        return np.array([type(dtype) is pl.String for dtype in self.frame.dtypes])

    def numbers(self, at: Indices) -> Floats:
        # In a wide file, dropping a few columns is far quicker than choosing thousands.
        others = np.delete(np.arange(self.frame.width), at).tolist()
        return (self.frame.drop(self.columns(others).columns) if others else self.frame).to_numpy()

    def columns(self, at: Iterable[int]) -> pl.DataFrame:
        return self.frame[:, list(at)]


class ArrayBlock(Block):
    """Numbers, but for some columns of text. A frame of 60,000 columns takes a second to make."""

    def __init__(self, values: Floats, texts: Mapping[int, pl.Series]) -> None:
        self._values, self._texts = values, texts

    @cached_property
    def frame(self) -> pl.DataFrame:  # type: ignore[override]
        return self.columns(range(self._values.shape[1]))

    @property
    def height(self) -> int:
        return len(self._values)

    def is_text(self) -> Mask:
        return np.isin(np.arange(self._values.shape[1]), [*self._texts])

    def numbers(self, at: Indices) -> Floats:
        first, last = at[0], at[-1]
        return self._values[:, slice(first, last + 1) if last - first < len(at) else at]

    def columns(self, at: Iterable[int]) -> pl.DataFrame:
        cells = {str(each): self._texts.get(each, self._values[:, each]) for each in at}
        return pl.DataFrame(cells, nan_to_null=True)


@dataclass(frozen=True)
class Grid:
    names: list[str]  # as written: perhaps empty or repeated
    sample: TopRows
    decimal: Decimal
    places: Places  # one for each row that `blocks` can give
    blocks: Callable[[Shortcut], Iterable[Block]]
    options: ReadOptions
    notices: Sequence[Notice] = ()
    column_places: Places = COLUMNS  # where a column without a name is found
    sheets: tuple[str, ...] = ()
    marks_added: bool = False  # true numbers were written out as text, with the guessed mark
    finish: Callable[[Table], Table] = lambda table: table  # adds what only the format knows
    above: Callable[[], list[list[str]]] = list  # the cells of the rows over the header
    not_samples: Sequence[str] = ()  # titles that were none in the table which this one follows
    unit_rows: int = 0  # the first rows, which look like units and are data by the user's choice
    # By title, the file's words for the codes in a column.
    code_words: Mapping[str, Mapping[float, str]] = field(default_factory=dict)
    progress: Progress | None = None

    def report(self, rows: float) -> None:
        """Tell whoever waits that this many rows are done. They may end the reading here."""
        if self.progress:
            self.progress(rows / max(1, len(self.places.numbers)))

    def each_block(self, shortcut: Shortcut) -> Iterator[Block]:
        rows = 0
        for block in self.blocks(shortcut):
            yield block
            self.report(rows := rows + block.height)

    def unparsed(self) -> Iterator[Block]:
        return self.each_block(Shortcut(np.zeros(len(self.names), bool)))


def sample_height(width: int) -> int:
    return min(SAMPLE_ROWS, max(FEWEST_SAMPLE_ROWS, SAMPLE_CELLS // width))


def frame_of(sample: TopRows) -> pl.DataFrame:
    width = sample.kinds.shape[1]
    return pl.DataFrame({str(at): sample.text.gather_every(width, at) for at in range(width)})


def sample_of(frame: pl.DataFrame, mark: Mark, missing_codes: Sequence[str]) -> TopRows:
    top = frame.head(sample_height(frame.width))
    by_row = np.arange(top.height * top.width).reshape(top.width, top.height).T.ravel()
    text = stack(top.cast(pl.String)).gather(by_row)
    return TopRows.of(read_cells(text, mark, missing_codes), frame.width)
