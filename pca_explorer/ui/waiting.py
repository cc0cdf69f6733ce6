"""Long work: its progress, and a way to stop it."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from pca_core import DataError, Progress
from pca_explorer.analysis.jobs import Job
from pca_explorer.notices import diagnostics
from pca_explorer.ui import show

Found = TypeVar("Found")

_PATIENCE = 0.6
_TICK = 0.2


@contextmanager
def progress(label: str, on_stop: Callable[[], None] | None = None) -> Iterator[Progress]:
    """A spinner, then a bar once the work reports. Any click ends the work at its next report."""
    place, due = st.empty(), time.monotonic() + _PATIENCE
    bar = None

    def report(fraction: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            row = place.container(horizontal=True, vertical_alignment="center")
            bar = row.progress(0.0)
            row.button("Stop", key=f"stop {label}", on_click=on_stop)
        bar.progress(min(max(fraction, 0.0), 1.0))
        due = time.monotonic() + _TICK

    with st.spinner(label):
        yield report
    place.empty()


def on_request(job: Job[Found]) -> Found | None:
    """The job's result: at once if it is quick, else after a click."""
    with st.container():
        button = st.empty()
        label = f"{job.label} ({_duration(job.seconds)})"
        if not job.ready and not button.button(label, key=job.label, type="primary"):
            return None
        button.empty()
        try:
            with progress(f"{job.label}…") as report:
                return job.run(report)
        except DataError as error:
            show.notice(diagnostics.undefined(str(error)), job.label)
            return None


def _duration(seconds: float) -> str:
    return f"about {math.ceil(seconds)} s" if seconds < 90 else f"about {seconds / 60:.0f} min"
