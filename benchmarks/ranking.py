"""The Ranking page, with the ranges of its ranks, and the same for a million rows."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.analysed import analysed, table_of
from benchmarks.driving import table, timed
from benchmarks.pages import OPENED
from benchmarks.timing import Result, seconds
from pca_explorer.analysis.ranking import ranges_job
from pca_explorer.topics.ranking import overview
from tests.browser.driver import App, launch, serving


def opening_explore(rows: int, variables: int) -> float:
    """The best of three, from the menu."""
    with (
        tempfile.TemporaryDirectory() as folder,
        serving() as address,
        sync_playwright() as playwright,
    ):
        app = App(launch(playwright).new_page(viewport={"width": 1400, "height": 900}), address)
        table(rows, variables).write_csv(file := Path(folder, "table.csv"))
        app.open()
        app.upload(file)
        times = []
        for _ in range(3):
            app.go("Data")
            times.append(timed(app.page, partial(app.follow, "Explore"), OPENED % "Explore"))
        return min(times)


def run() -> Iterator[Result]:
    small, large = (table_of(table(n, 10).select("^v.*$").to_numpy(), {}) for n in (200, 10**6))
    ranges = min(seconds(ranges_job(analysed(small)).run) for _ in range(3))
    yield Result("Ranges of 200 ranks", "opening Explore", ranges, opening_explore(200, 10), 1)
    fit, result = seconds(partial(analysed, large)), analysed(large)
    yield Result("Ranking 1,000,000 x 10", "its analysis", seconds(partial(overview, result)), fit)
    yield Result("Its ranges, on request", "its analysis", seconds(ranges_job(result).run), fit)
