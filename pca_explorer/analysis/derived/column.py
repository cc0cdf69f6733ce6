"""What a derived column declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pca_core import Progress
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.notice import Notice
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.writing.csv import Cells


@dataclass(frozen=True)
class Derived:
    """`compute` gives a cell for each analysed row, or None while the column is not wanted.

    Text makes groups, and numbers a colour scale. `depends` is as in `cached`.
    """

    name: str
    compute: Callable[[Result, Progress | None], Cells | None]
    depends: tuple[str, ...] = ()
    of_new_rows: Callable[[Result, Screening], Cells] | None = None
    notices: Callable[[Result], Sequence[Notice]] = lambda _: ()

    def name_in(self, result: Result) -> str:
        """A column of the file keeps its name."""
        return unused(self.name, result.table.roles)
