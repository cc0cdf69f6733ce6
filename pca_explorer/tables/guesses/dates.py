"""Columns of dates as numbers, to put rows in order of time."""

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats
from pca_explorer.tables.guesses.roles import is_date
from pca_explorer.tables.table import Text

_DAYS = [
    *(mark.join(["%Y", "%m", "%d"]) for mark in "-/."),
    *(
        mark.join([*parts, year])
        for year in ("%y", "%Y")
        for parts in (("%d", "%m"), ("%m", "%d"), ("%d", "%b"))
        for mark in "/.- "
    ),
    "%b %d, %Y",
]
_CLOCK = r"[ T]+(\d\d?)[:.](\d\d).*$"
_TRIED = 500


def days(text: Text) -> Floats | None:
    """(rows,): each row's time in days since 1970, with NaN for a gap. None if it holds no dates.

    Of the spellings that fit, such as day or month first, the one is taken that keeps the dates
    closest together.
    """
    if not is_date(text):
        return None
    written = text.packed.str.replace(_CLOCK, "")
    sample = written.gather_every(-(-len(written) // _TRIED))

    def misfit(spelling: str) -> tuple[int, float]:
        found = _parsed(sample, spelling)
        known = found[~np.isnan(found)]
        return len(found) - len(known), float(np.ptp(known)) if len(known) else 0.0

    best = min(_DAYS, key=misfit)
    if 5 * misfit(best)[0] > len(sample):
        return None
    hours, minutes = (text.packed.str.extract(_CLOCK, part).cast(pl.Float64) for part in (1, 2))
    clock = ((hours + minutes / 60) / 24).fill_null(0).to_numpy()
    return np.append(_parsed(written, best) + clock, np.nan)[text.codes]


def _parsed(written: pl.Series, spelling: str) -> Floats:
    return written.str.to_date(spelling, strict=False).cast(pl.Float64).to_numpy()
