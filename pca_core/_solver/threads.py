"""Use every core for work that BLAS shares out badly or not at all."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MOST_THREADS, RUNS_PER_CORE = 8, 4
# Starting a thread costs about as much as working through this many cells.
THREADED_CELLS = 500_000
# BLAS starts no threads of its own for fewer.
SMALL_CELLS = 5_000


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _cores() -> int:
    """For a BLAS that threadpoolctl cannot ask, such as Apple's Accelerate."""
    wanted = os.environ.get("VECLIB_MAXIMUM_THREADS") or os.environ.get("OMP_NUM_THREADS", "")
    return max(int(wanted), 1) if wanted.isdecimal() else os.cpu_count() or 1


class _Cores:
    """BLAS's thread count belongs to the whole process, so overlapping callers share one change.

    The first in sets it to one and the last out restores it. Other BLAS calls made meanwhile
    run on one core.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._borrowers = 0
        self._count = 1
        self._limit: Any = None

    @contextmanager
    def borrowed(self) -> Iterator[int]:
        """Yields the number of threads that BLAS had."""
        with self._lock:
            if self._borrowers == 0:
                seen = [info["num_threads"] for info in _blas().info()]
                self._count = min(seen) if seen else _cores()
                self._limit = _blas().limit(limits=1)
            self._borrowers += 1
        try:
            yield min(self._count, MOST_THREADS)
        finally:
            with self._lock:
                self._borrowers -= 1
                if self._borrowers == 0:
                    self._limit.restore_original_limits()


# BLAS's own threads wait for each other by spinning, which on a busy machine can cost far more
# than small work does.
without_blas_threads = _Cores().borrowed


def share_out(
    work: Callable[[Sequence[Item]], Outcome], items: Sequence[Item], cells: int
) -> list[Outcome]:
    """`work` done on consecutive runs of the items, in order; on every core if `cells` are many.

    Large work that is all one item is left for BLAS to share out.
    """
    if cells < SMALL_CELLS or (len(items) < 2 and cells >= THREADED_CELLS):
        return [work(items)]
    with without_blas_threads() as cores:
        if cells < THREADED_CELLS or cores == 1:
            return [work(items)]
        # With several runs each, a core that is busy elsewhere does not hold up the others.
        count = min(len(items), cores * min(RUNS_PER_CORE, 1 + len(items) // (16 * cores)))
        edges = [run * len(items) // count for run in range(count + 1)]
        with ThreadPoolExecutor(cores) as pool:
            # The context carries NumPy's error settings.
            runs = [pool.submit(copy_context().run, work, items[a:b]) for a, b in pairwise(edges)]
            return [run.result() for run in runs]
