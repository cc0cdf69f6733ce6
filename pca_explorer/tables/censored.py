"""Cells such as "<1.3", which give a limit in place of a measurement."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats
from pca_explorer.choices import CHOICES, ReadOptions
from pca_explorer.notice import Notice, Remedy, count, listing
from pca_explorer.tables.cells import LIMIT, UNSTATED, Cells, Kind, read_cells
from pca_explorer.tables.notices import severity

BELOW = r"^[^>≥⩾＞]*$"
TAKE_WORDS = Remedy("They lie below the least measured value", {"word_limits": True})

_SHARES = {"half": 0.5, "root": 0.5**0.5, "limit": 1.0, "zero": 0.0, "gap": np.nan}
_TAKEN_AS = {
    "half": "half the limit",
    "root": "the limit ÷ √2",
    "limit": "the limit",
    "zero": "zero",
    "gap": "a gap",
}
_WORDS_TAKEN = Notice(
    "word-limits",
    "routine",
    "Where a cell such as “<LOD” or “ND” gives no limit, the least value that was measured in its "
    "column was taken as the limit.",
    (Remedy("Read such cells as gaps", {"word_limits": False}),),
)


def reads_limits(options: ReadOptions) -> bool:
    """Otherwise they are words like any other, as they were in the first version."""
    return not (options.first_guesses and options.censored == "gap")


def with_limits(cells: Cells, options: ReadOptions) -> Cells:
    """The cells with each limit counted by the chosen rule."""
    words = np.flatnonzero(cells.kinds == Kind.WORD)
    at = words[cells.text.gather(words).str.contains(LIMIT).to_numpy()]
    if not len(at):
        return cells
    written = cells.text.gather(at)
    bare = read_cells(written.str.extract(LIMIT), options.decimal or ".")
    found = bare.kinds >= Kind.PLAIN
    values, kinds, limits = cells.values.copy(), cells.kinds.copy(), np.zeros(len(cells.text), bool)
    values[at] = counted(bare.values, written.str.contains(BELOW).to_numpy(), options.censored)
    kinds[at[found]], limits[at[found]] = bare.kinds[found], True
    return replace(cells, values=values, kinds=kinds, limits=limits)


def counted(limits: Floats, below: np.ndarray, rule: str) -> Floats:
    # Half of "<-5" would lie above it.
    share = np.where(below & (limits > 0), _SHARES[rule], np.nan if rule == "gap" else 1)
    return np.asarray(limits * share)


def how_counted(columns: Sequence[pl.Series], rule: str) -> str:
    """'12 cells below a limit, such as “<1.3”, counted as half the limit'."""
    written = pl.concat(columns)
    below = written.str.contains(BELOW)
    sides = (
        ("below", written.filter(below), _TAKEN_AS[rule]),
        ("above", written.filter(~below), _TAKEN_AS["gap" if rule == "gap" else "limit"]),
    )
    return ", and ".join(
        f"{count(len(cells), 'cell')} {side} a limit, such as “{cells[0]}”, counted as {taken}"
        for side, cells, taken in sides
        if len(cells)
    )


def limit_notices(
    written: pl.Series, shares: Mapping[str, float], options: ReadOptions
) -> list[Notice]:
    """`shares` says how much of each column is limits."""
    wording = CHOICES["censored"].wording
    assert wording is not None
    rules = list(wording.values) if written.str.contains(BELOW).any() else ["limit", "gap"]
    current = options.censored if options.censored in rules else "limit"
    remedies = [
        Remedy(wording.values[rule], {"censored": rule}) for rule in rules if rule != current
    ]
    message = f"In {listing([*shares])}, {how_counted([written], options.censored)}."
    if options.censored == "gap":
        message += " An estimate for such a gap may lie on the wrong side of its limit."
    notices = [Notice("limits", severity(options.censored == "gap"), message, tuple(remedies))]
    if written.str.contains(UNSTATED).any():
        notices.append(_WORDS_TAKEN)
    if mostly := [name for name, share in shares.items() if share > 0.5]:
        notices.append(_mostly_limits(mostly, shares[mostly[0]]))
    return notices


def _mostly_limits(names: Sequence[str], share: float) -> Notice:
    one = len(names) == 1
    return Notice(
        "mostly-limits",
        "warning",
        f"{f'{share:.0%}' if one else 'Most'} of the values in {listing(names)} are limits, not "
        f"measurements, so {'it says' if one else 'they say'} little more than where something "
        "was detected.",
        (
            Remedy(
                f"Leave {'it' if one else 'them'} out", {"roles": dict.fromkeys(names, "ignored")}
            ),
        ),
    )
