"""Progress on a terminal. Standard error carries only notices when a program reads it."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pca_core import Progress

_PATIENCE = 1.0
_TICK = 0.2


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    due, shown = time.monotonic() + _PATIENCE, ""

    def report(fraction: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr.isatty():
            due, shown = time.monotonic() + _TICK, f"{label}… {fraction:.0%}"
            print(shown, end="\r", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
