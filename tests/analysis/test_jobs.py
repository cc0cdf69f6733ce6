"""Long work reports, gives the same answer in a process of its own, and really ends."""

import os
import signal
import socket
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core import DataError, fit
from pca_explorer import stoppable
from pca_explorer.analysis.jobs import bootstrap_job, parallel_job, validation_job
from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, ReadOptions, Source
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.learn.steps import check
from pca_explorer.notice import InputError
from pca_explorer.process import CrashError, in_process
from pca_explorer.tables.formats import apart, body, sheet_export
from pca_explorer.tables.read import read_table
from tests import busy
from tests.browser.driver import ROOT
from tests.data import VARIABLES, analysed, animals, reference, source


class Stop(BaseException):
    """As Streamlit's and Ctrl-C's are, which no `except Exception` may swallow."""


def stop(_):
    raise Stop


def test_large_work_gives_the_same_answers_from_another_process(monkeypatch):
    frame = animals().mask(np.eye(60, 7, 1, bool) & (np.arange(7) < 5))
    here = analysed(frame, missing="estimate", flips=(0,))
    expected = [parallel_job(here).run().k, here.fitted.rotation(2, "oblimin").loadings]
    started = []
    monkeypatch.setattr(stoppable, "_QUICK", 0)
    monkeypatch.setattr(stoppable, "in_process", lambda *a: started.append(a) or in_process(*a))
    there = analysed(frame, missing="estimate", flips=(0,))
    assert_allclose(there.model.eigenvalues, reference(here.data.values)[0].explained_variance_)
    jobs = [job(there) for job in (parallel_job, validation_job, bootstrap_job)]
    assert [job.if_ready() for job in jobs] == [None] * 3
    started.clear()
    found = [job.run() for job in [*jobs, check.job(there)]]
    assert_allclose(there.fitted.rotation(2, "oblimin").loadings, expected[1])
    assert len(started) == 5 and jobs[0].if_ready().k == expected[0]
    assert "the same answer" in check.against_scikit_learn(there, found[3])[0].answer


def test_small_and_tall_tables_start_no_process():
    assert stoppable.is_quick((150, 4), fits=300) and stoppable.is_quick((1_000_000, 50))
    assert not stoppable.is_quick((7000, 7000))


def test_errors_come_back_as_they_were_raised():
    with pytest.raises(DataError, match="No variable varies"):
        in_process(partial(fit, np.ones((3, 2)), "none", None))
    with pytest.raises(CrashError):
        in_process(busy.crash)


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


def test_stopping_ends_the_process_inside_one_long_call(listener):
    def stop_once_begun(done):
        if done == 0.25:
            raise Stop

    with pytest.raises(Stop):
        in_process(partial(busy.spin, listener.getsockname()[1]), stop_once_begun)
    assert busy.ends(listener.accept()[0])


@pytest.mark.parametrize("how", ["killed", "interrupted"])
def test_the_process_ends_with_its_caller(listener, how):
    if how == "interrupted" and os.name == "nt":
        pytest.skip("Windows sends Ctrl-C only to a whole console")
    program = f"from tests import busy; busy.call({listener.getsockname()[1]})"
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT) as caller:
        try:
            line = listener.accept()[0]
            caller.kill() if how == "killed" else caller.send_signal(signal.SIGINT)
            assert busy.ends(line)
        finally:
            caller.kill()


@pytest.mark.parametrize("samples_in", ["rows", "columns"])
def test_reading_reports_and_can_be_stopped(monkeypatch, samples_in):
    monkeypatch.setattr(body, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(body, "_BYTES_PER_COLUMN", 1)
    file, options, seen = source(animals(200)[VARIABLES]), ReadOptions(samples_in=samples_in), []
    read_table(file, options, seen.append)
    assert len(set(seen)) > 5 and seen[0] < 0.3 and max(seen) == 1
    with pytest.raises(Stop):
        run(Project(file, options), progress=stop)


@pytest.mark.parametrize("shape", [(500, 450), (450, 500)])
def test_the_search_for_leading_components_reports_its_progress(shape):
    random, seen = np.random.default_rng(0), []
    values = random.normal(random.normal(size=(shape[0], 2)) @ random.normal(size=(2, shape[1])))
    fit(values, max_components=2, progress=seen.append)
    assert len(set(seen)) > 2 and seen == sorted(seen) and 0 <= seen[0] < seen[-1] <= 1


def test_a_rotation_can_be_stopped_and_started_again():
    before = analysed(animals(), k=3)
    project = before.project.changed({"rotation": "oblimin"})
    with pytest.raises(Stop):
        run(project, before, stop)
    assert run(project, before).component_names(4) == ["RC1", "RC2", "RC3", "PC4"]


def test_a_workbook_that_takes_too_long_is_not_called_damaged(monkeypatch):
    book = Source("book.xlsx", workbook_bytes(analysed(animals())))
    monkeypatch.setattr(sheet_export, "export_within", busy.sleep)
    with pytest.raises(Stop):
        read_table(book, progress=stop)
    monkeypatch.setattr(apart, "_BASE_SECONDS", 0)
    with pytest.raises(InputError, match="given up") as caught:
        read_table(book)
    assert "damaged" not in caught.value.notice.message
