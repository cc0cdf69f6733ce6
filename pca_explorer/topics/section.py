"""The parts that a section is made of. All text in them is plain, never markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isnan

import pandas as pd

from pca_explorer.figures.theme import Figure
from pca_explorer.notice import Notice

SHARES = (
    "Share",
    "Cumulative",
    "Share kept",
    "Share lost",
    "Share right",
)  # columns shown as percentages


@dataclass(frozen=True)
class Chart:
    key: str  # names the saved file, and finds the user's own title
    title: str
    figure: Figure
    caption: str
    brief: str = ""  # on screen in place of the caption, which is then its tooltip


@dataclass(frozen=True)
class Listing:
    """A table, built only if it is opened."""

    title: str
    frame: Callable[[], pd.DataFrame]
    printed: bool = False  # whole and open, to two decimals, as in a journal


def printed(frame: pd.DataFrame) -> list[list[str]]:
    """Its header and its rows."""

    def cell(value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        return "" if isnan(value) else f"{value:z,.2f}".replace("-", "−")

    rows = [[*map(cell, row)] for row in frame.itertuples(name=None)]
    return [[str(frame.index.name), *frame.columns], *rows]


@dataclass(frozen=True)
class Section:
    """The answer comes first, then the picture, then the table."""

    answer: str
    details: Sequence[str] = ()
    notices: Sequence[Notice] = ()
    charts: Sequence[Chart] = ()
    listings: Sequence[Listing] = ()
