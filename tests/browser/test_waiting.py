"""Long work on the page shows that it runs, and its process ends when nobody waits for it."""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import app_command, free_port, running, upload_of


def workers(server):
    """The server's child processes."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            parent = path.read_text().rpartition(")")[2].split()[1]
        except OSError:  # it has just ended
            continue
        if int(parent) == server.pid:
            found.append(path.parent.name)
    return found


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")
def test_stop_another_page_and_a_closed_tab_each_end_the_work(visit):
    random = np.random.default_rng(0)
    values = random.normal(size=(2100, 10)) @ random.normal(size=(10, 2100))
    table = pd.DataFrame(random.normal(values).astype(int)).add_prefix("gene ")
    with running(app_command(port := free_port()), port) as server:
        app = visit(f"http://127.0.0.1:{port}")
        app.open()
        app.upload(upload_of(table))
        start = app.page.get_by_role("button", name="Compare with shuffled data")
        stop = app.page.get_by_role("button", name="Stop", exact=True).and_(
            app.page.get_by_test_id("stMain").locator("button")
        )
        for leave in (stop.click, lambda: app.go("Export"), app.page.close):
            app.go("Components")
            start.click()
            expect(stop).to_be_visible()
            expect(app.page.get_by_role("progressbar")).to_be_visible()
            assert len(workers(server)) == 1
            leave()
            until(lambda: not workers(server))
