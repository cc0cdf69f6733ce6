"""How quickly the pages answer, beside the checkout of an earlier release that BASELINE names."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import Browser, sync_playwright

from benchmarks.driving import KEYS, VIEWPORT, median_until_still, megabytes, table, until_still
from benchmarks.timing import Result
from benchmarks.visitor import Visitor
from tests.browser.driver import ROOT, App, app_command, free_port, launch, running

IN_BOTH = ("Data", "Components", "Variables", "Reconstruction", "Outliers", "Export", "Explore")
NEWER = ("Groups", "Ranking", "Tour")
FORGET_AFTER = 3  # seconds that the server waits for a visitor to come back


@contextmanager
def opened(browser: Browser, tree: Path) -> Iterator[App]:
    port = free_port()
    command = [sys.executable, "-P", *app_command(port)[1:]]  # -P: not the working folder's code
    with running(command, port, {"PYTHONPATH": str(tree)}):
        app = App(browser.new_page(viewport=VIEWPORT), f"http://127.0.0.1:{port}")
        app.page.set_default_timeout(120_000)
        app.open()
        yield app
        app.page.close()


def steps_of_k(app: App) -> float:
    return median_until_still(app, [partial(app.page.get_by_role("slider").press, k) for k in KEYS])


def controls(browser: Browser, tree: Path, file: Path, pages: tuple[str, ...]) -> dict[str, float]:
    with opened(browser, tree) as app:
        for title in pages:  # the browser fetches each page's scripts once
            app.go(title)
        app.go("Explore")
        app.upload(file)
        found = {"A step of k": steps_of_k(app)}
        for visit in ("first", "second"):
            times = {title: until_still(app, partial(app.follow, title)) for title in pages}
            found[f"A change of page, {visit} visit"] = statistics.mean(times.values())
        for work, label, name in ("axes", "Up", "PC"), ("colour", "Colour by", "v"):
            picks = [partial(app.pick, label, f"{name}{number}") for number in range(3, 8)]
            found[f"A change of {work}"] = median_until_still(app, picks)
        return found


def genes(browser: Browser, file: Path, count: int) -> dict[str, float]:
    """Logged expression, so that every gene stays a variable."""
    values = table(count, 200).drop("group")
    names = pl.Series("gene", [f"ENSG{number:011}" for number in range(count)])
    values.rename(lambda name: f"sample {name}").insert_column(0, names).write_csv(file)
    with opened(browser, ROOT) as app:
        session = app.page.context.new_cdp_session(app.page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def metric(name: str) -> float:
            found = session.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in found if each["name"] == name)

        before = metric("TaskDuration")
        app.upload(file)
        turning = metric("TaskDuration") - before
        assert "200 rows" in app.page.evaluate("pcaKeeper.data.about"), "it was not turned"
        return {"Browser's time to open and turn": turning, "A step of k": steps_of_k(app)}


def memory_after_visitors() -> Result:
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    patience = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(FORGET_AFTER)}
    with running(app_command(port), port, patience) as server:
        with Visitor(address):
            idle = megabytes(server.pid)
        with ExitStack() as present:
            for rows in np.linspace(27_000, 215_000, 6, dtype=int):  # 4 to 32 MB
                visitor = present.enter_context(Visitor(address))
                visitor.upload(table(rows, 20, seed=rows).write_csv().encode())
                for page in ("data", "components", "variables", "groups", "outliers", "export"):
                    visitor.go(page)
        time.sleep(3 * FORGET_AFTER)
        left = megabytes(server.pid)
    return Result("Memory once six visitors have left", "idle", left, idle, 1 / 1.5, "MB")


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, file = launch(playwright), Path(folder, "table.csv")
        if "BASELINE" in os.environ:
            table(20_000, 14).write_csv(file)
            ours = controls(browser, ROOT, file, NEWER + IN_BOTH)
            theirs = controls(browser, Path(os.environ["BASELINE"]), file, IN_BOTH)
            for work, seconds in ours.items():
                yield Result(f"{work}, 20,000 x 14", "the baseline", seconds, theirs[work], 2)
        few, many = genes(browser, file, 6000), genes(browser, file, 60_000)
        for work, seconds in many.items():
            yield Result(f"{work}, 60,000 genes x 200", "6,000 genes", seconds, few[work], 0.5)
    yield memory_after_visitors()
