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
    start = time.monotonic()
    due, done, shown = start + _PATIENCE, 0.0, ""

    def report(fraction: float) -> None:
        nonlocal due, done, shown
        now, done = time.monotonic(), max(done, fraction)
        if now >= due and sys.stderr.isatty():
            share = f" {done:.0%}," if done else ""  # one long call cannot say how far it is
            due, shown = now + _TICK, f"{label}…{share} {now - start:.0f} s"
            print(shown, end="\r", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
