"""Work in a process of its own, which is the only way to end it inside a library's long call.

The caller's `progress` is called several times a second. If it raises, the process is killed.
This module loads no NumPy, for which a workbook's process has no memory to spare.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, TypeVar

from pca_explorer.notice import InputError

Found = TypeVar("Found")
Work = Callable[[Callable[[float], None] | None], Found]

_TICK = 0.1
_KILLED = -9  # as the system does when memory runs out


class CrashError(RuntimeError):
    """The process ended without an answer."""


def in_process(
    work: Work[Found],
    progress: Callable[[float], None] | None = None,
    most_seconds: float = float("inf"),
) -> Found:
    """What `work` gives or raises; or else TimeoutError, MemoryError or CrashError.

    The work and its outcome must be fit for pickling.
    """
    # The search path is passed on, so the process runs this same copy of the package.
    program = f"import sys; sys.path[:] = {sys.path!r}; import {__name__} as m; m.serve()"
    command, pipe = [sys.executable, "-c", program], subprocess.PIPE
    deadline, done = time.monotonic() + most_seconds, [0.0]
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child,
        ThreadPoolExecutor(2) as pool,
    ):
        try:
            assert child.stdin and child.stdout and child.stderr
            complaints = pool.submit(child.stderr.read)
            answer = pool.submit(_ask, work, child.stdin, child.stdout, done)
            while not wait([answer], _TICK).done:
                if time.monotonic() > deadline:
                    raise TimeoutError
                if progress:
                    progress(done[0])
            if (outcome := answer.result()) is None:
                text = complaints.result().decode(errors="replace")
                out_of_memory = child.wait() == _KILLED or "memory" in text.lower()
                raise MemoryError if out_of_memory else CrashError(text)
        finally:
            child.kill()
    match outcome:
        case "refused", notice:
            raise InputError(notice.code, notice.message, *notice.remedies)
        case "failed", error:
            raise error
    found: Found = outcome[1]
    return found


def _ask(
    work: Work[Any], question: IO[bytes], answers: IO[bytes], done: list[float]
) -> tuple[str, Any] | None:
    """Send the work, and keep `done` up to date until the outcome comes. None if it never does."""
    with suppress(OSError, EOFError, pickle.UnpicklingError), answers:
        with question:
            pickle.dump(work, question, protocol=5)  # which does not copy arrays first
        while isinstance(message := pickle.load(answers), float):
            done[0] = message
        return tuple(message)
    return None


def serve() -> None:
    """The other end of `in_process`."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no answer
    work = pickle.load(sys.stdin.buffer)
    sending, done = threading.Lock(), 0.0

    def send(message: object) -> None:
        with sending:
            pickle.dump(message, answers, protocol=5)
            answers.flush()

    def note(fraction: float) -> None:
        nonlocal done
        done = float(fraction)

    def keep_in_touch() -> None:
        with suppress(OSError):
            while True:
                time.sleep(_TICK)
                send(done)
        os._exit(1)  # the caller is gone, so nobody waits

    threading.Thread(target=keep_in_touch, daemon=True).start()
    try:
        send(("found", work(note)))
    except InputError as error:
        send(("refused", error.notice))
    except Exception as error:
        error.add_note(traceback.format_exc())
        send(("failed", error))
