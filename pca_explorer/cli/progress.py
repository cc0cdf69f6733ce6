"""Progress on a terminal. Standard error carries only notices when a program reads it."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pca_core import Progress
from pca_explorer.stoppable import throttled

_PATIENCE = 1.0


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    start, shown = time.monotonic(), ""

    def show(done: float) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            share = f" {done:.0%}," if done else ""  # one long call cannot say how far it is
            shown = f"{label}…{share} {time.monotonic() - start:.0f} s"
            print(shown, end="\r", file=sys.stderr, flush=True)

    try:
        yield throttled(show, _PATIENCE)
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
