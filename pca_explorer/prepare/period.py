"""Learn from a reference period only. The other rows are then checked against it."""

import numpy as np

from pca_explorer.notice import InputError, Notice, count
from pca_explorer.prepare.step import Context, Matrix, Step
from pca_explorer.tables.times import ALL_ROWS, times_of

OUTSIDE = "outside the reference period"

_FEWEST = 3


def learn(data: Matrix, context: Context) -> Matrix:
    settings = context.settings
    first, last = settings.reference_from, settings.reference_to
    if not (first or last):
        return data
    if (times := times_of(data.labels, settings)) is None:
        raise _no_time()
    own = times.values[data.rows]
    inside = own >= (times.meant(first, last=False) if first else -np.inf)
    inside &= own <= (times.meant(last, last=True) if last else np.inf)
    if (rows := int(np.count_nonzero(inside))) < _FEWEST:
        raise _too_short(rows, times.said(times.known.min()), times.said(times.known.max()))
    span = f"from {times.said(own[inside].min())} to {times.said(own[inside].max())}"
    message = (
        f"The components are learned from the reference period alone: {count(rows, 'row')}, {span}."
    )
    step = Step(
        notices=(Notice("reference-period", "warning", message, (ALL_ROWS,)),),
        methods=f"The reference period ran {span}.",
    )
    return (data if inside.all() else data.without_rows(~inside, OUTSIDE)).after(step)


def _no_time() -> InputError:
    message = "A reference period needs a time, and no column gives one. Choose the time first."
    return InputError("no-time", message, ALL_ROWS)


def _too_short(rows: int, first: str, last: str) -> InputError:
    return InputError(
        "too-few-rows",
        f"That reference period has {count(rows, 'row')}, which is too few. Choose a longer one "
        f"between {first} and {last}.",
        ALL_ROWS,
    )
