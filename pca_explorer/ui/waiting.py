"""Long work: its progress, and a way to stop it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from pca_core import DataError, Progress
from pca_explorer.analysis.cache import Job
from pca_explorer.notice import Notice, out_of_memory
from pca_explorer.process import Found
from pca_explorer.stoppable import throttled
from pca_explorer.ui import show

_PATIENCE = 0.6


@contextmanager
def progress(label: str, on_stop: Callable[[], None] | None = None) -> Iterator[Progress]:
    """A spinner with the time, then a bar once the work reports.

    After a click or a closed tab, Streamlit raises in the next report, which ends the work.
    """
    place, bar = st.empty(), None

    def draw(done: float) -> None:
        nonlocal bar
        if bar is None:
            row = place.container(horizontal=True, vertical_alignment="center")
            bar = row.progress(0.0)
            row.button("Stop", key=f"stop {label}", on_click=on_stop)
        bar.progress(done)

    try:
        with st.spinner(label, show_time=True):
            yield throttled(draw, _PATIENCE)
    except Exception:
        place.empty()
        raise
    place.empty()


def on_request(job: Job[Found]) -> Found | None:
    """The job's result: at once if it needs no request and was not stopped, else after a click."""
    by_memo = st.session_state.setdefault("stopped jobs", WeakKeyDictionary())
    stopped = by_memo.setdefault(job.memo, set())
    with st.container():
        button = st.empty()
        unasked = job.done or (job.ready and job.key not in stopped)
        if not unasked and not button.button(job.label, key=job.label, type="primary"):
            return None
        button.empty()
        try:
            with progress(f"{job.label}…", partial(stopped.add, job.key)) as report:
                return job.run(report)
        except DataError as error:
            show.notice(Notice("undefined", "warning", str(error)), job.label)
        except MemoryError:
            show.notice(out_of_memory().notice, job.label)
        return None


def all_run(jobs: Iterable[Job[Any]]) -> bool:
    return all(on_request(job) is not None for job in jobs)
