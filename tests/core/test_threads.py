from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from pca_core import fit
from pca_core._solver import threads
from pca_core._solver.threads import THREADED_CELLS, share_out


def thread_counts():
    return {info["filepath"]: info["num_threads"] for info in threadpool_info()}


def test_overlapping_fits_agree_and_leave_blas_as_it_was(factor_table):
    X = factor_table(80_000, 10)
    with threadpool_limits(2):
        before, alone = thread_counts(), fit(X)
        with ThreadPoolExecutor(6) as pool:
            for model in pool.map(fit, [X] * 24):
                assert_array_equal(model.weights, alone.weights)
        assert thread_counts() == before


def test_a_failure_in_any_run_arrives_and_restores_blas():
    with threadpool_limits(2):
        before = thread_counts()
        with pytest.raises(ZeroDivisionError):
            share_out(lambda run: [1 / item for item in run], [3, 2, 1, 0], THREADED_CELLS)
        assert thread_counts() == before


@pytest.mark.parametrize(("limit", "runs"), [("", 3), ("2", 2)])
def test_a_blas_that_cannot_be_asked_leaves_no_core_idle(monkeypatch, limit, runs):
    monkeypatch.setattr(threads, "_blas", lambda: ThreadpoolController().select(user_api="none"))
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", limit)
    assert share_out(len, range(6), THREADED_CELLS) == [6 // runs] * runs
