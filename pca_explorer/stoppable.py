"""Work that can be stopped: between its steps if they are short, and else by ending its process.

Work stops when its `progress` raises. A page's does once nobody waits, and Ctrl-C does anywhere.
"""

import time
from functools import partial

from pca_core import Progress
from pca_explorer.process import Found, Work, in_process

_QUICK = 5e10  # multiplications, which two cores do in about a second


def is_quick(shape: tuple[int, ...], fits: float = 1) -> bool:
    """Whether this many fits of a table of this shape are done before anyone has to wait."""
    cells, side = shape[0] * shape[1], min(shape)
    return fits * (cells * (200 + side) + 5 * side**3) < _QUICK


def stoppable(work: Work[Found], shape: tuple[int, ...], fits: float = 1) -> Work[Found]:
    """For work whose longest step is like this many fits of a table of this shape."""
    return work if is_quick(shape, fits) else partial(in_process, work)


def throttled(show: Progress, patience: float) -> Progress:
    """Passes on the furthest fraction so far, five times a second once `patience` has run out."""
    due, done = time.monotonic() + patience, 0.0

    def report(fraction: float) -> None:
        nonlocal due, done
        done = max(done, min(fraction, 1.0))  # a second pass does not move a bar back
        if time.monotonic() >= due:
            show(done)
            due = time.monotonic() + 0.2

    return report
