"""Whether a file writes one and a half as 1.5 or as 1,5."""

from dataclasses import dataclass

import polars as pl

from pca_explorer.choices import Mark
from pca_explorer.tables.cells import OTHER_MARK

_DRESS = r"[^\d\pL.,]*"
_END = rf"{_DRESS}(?:(?:±|\+/-|\[).*)?$"  # an error or a footnote may follow
_EITHER_WAY = rf"^{_DRESS}[1-9]\d{{0,2}}[.,]\d{{3}}{_END}"


@dataclass(frozen=True)
class Decimal:
    mark: Mark
    sure: bool
    doubt: str | None = None  # a cell such as "1,234", when nothing says how to read it


def guess_decimal(text: pl.Series, chosen: Mark | None, delimiter: str | None = None) -> Decimal:
    """Let the cells that can be read only one way decide for those that can be read both ways."""
    if mark := chosen or vote(text):
        return Decimal(mark, sure=True)
    doubts = text.filter(text.str.contains(_EITHER_WAY))
    with_comma = doubts.filter(doubts.str.contains(",", literal=True))
    if len(with_comma):
        # Semicolons are what spreadsheets use where the comma is taken.
        return Decimal("," if delimiter == ";" else ".", sure=False, doubt=with_comma[0])
    if len(doubts):
        return Decimal(".", sure=delimiter == ",", doubt=doubts[0])
    return Decimal(".", sure=False)


def vote(text: pl.Series) -> Mark | None:
    points, commas = (text.str.contains(_only_with(mark)).sum() for mark in OTHER_MARK)
    return "," if commas > points else "." if points else None


def _only_with(mark: Mark) -> str:
    """A pattern for the numbers that need this decimal mark."""
    other = OTHER_MARK[mark]
    forms = (
        rf"\d*[{mark}](?:\d\d?|\d{{4,}}|\d+[eE][-+]?\d+)",
        rf"(?:0|\d{{4,}})?[{mark}]\d{{3}}",
        rf"\d{{1,3}}(?:[{other}'’\s]\d{{2,3}})+[{mark}]\d+",
        rf"\d{{1,3}}(?:[{other}]\d{{3}}){{2,}}",
    )
    return rf"^{_DRESS}(?:{'|'.join(forms)}){_END}"
