"""The app in Chromium, beside the usual one. Set USUAL_APP to measure another peer script."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.driving import KEYS, VIEWPORT, median_until_still, megabytes, redrawn, table, timed
from benchmarks.timing import Result, race
from tests.browser.driver import PROGRAM, App, app_command, free_port, launch, running

USUAL_APP = os.environ.get("USUAL_APP", str(Path(__file__).with_name("usual_app.py")))
PEER = "the usual app"


def ours(browser: Browser, file: Path) -> dict[str, float]:
    port, found = free_port(), {}
    page, start = browser.new_page(viewport=VIEWPORT), time.perf_counter()
    with running(app_command(port), port) as server:
        app = App(page, f"http://127.0.0.1:{port}")
        page.goto(app.address)
        page.wait_for_function("document.querySelector('.plot')?.drawn")
        found["start"] = time.perf_counter() - start
        app.settle()
        upload = partial(page.locator("input[type=file]").set_input_files, file)
        found["upload"] = timed(page, upload, redrawn(page, "scores"))
        slider = page.get_by_role("slider")
        found["k"] = median_until_still(app, [partial(slider.press, key) for key in KEYS])
        found["memory"] = megabytes(server.pid, "VmHWM")
        for change, label, name in ("axes", "Up", "PC"), ("colour", "Colour by", "v"):
            picks = [partial(app.pick, label, f"{name}{number}") for number in range(3, 8)]
            found[change] = median_until_still(app, picks)
    page.close()
    return found


def theirs(browser: Browser, file: Path, repeats: int) -> dict[str, float]:
    port, found = free_port(), {}
    command = [sys.executable, "-m", "streamlit", "run", USUAL_APP, f"--server.port={port}"]
    command += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    page, start = browser.new_page(viewport=VIEWPORT), time.perf_counter()
    page.set_default_timeout(300_000)
    with running(command, port) as server:
        page.goto(f"http://127.0.0.1:{port}")
        page.get_by_test_id("stFileUploader").wait_for()
        found["start"] = time.perf_counter() - start
        shows = "document.querySelector('.gtitle')?.textContent === 'k={}'".format
        upload = partial(page.locator("input[type=file]").set_input_files, file)
        found["upload"], times = timed(page, upload, shows(2)), []
        for k in range(3, 3 + repeats):
            page.wait_for_timeout(1000)
            times.append(
                timed(page, partial(page.get_by_role("slider").press, "ArrowRight"), shows(k))
            )
        found["k"], found["memory"] = statistics.median(times), megabytes(server.pid, "VmHWM")
    page.close()
    return found


def command_line(file: Path) -> Iterator[Result]:
    def python(*arguments: str) -> None:
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True)

    program = partial(python, *PROGRAM[1:])
    sklearn = partial(python, "-c", "import sklearn")
    yield Result(
        "`analyze`, 1,000 x 10",
        "`import sklearn`",
        *race(partial(program, "analyze", str(file)), sklearn),
        1,
    )
    yield Result(
        "`--help`",
        "an empty Python",
        *race(partial(program, "--help"), partial(python, "-c", ""), 1),
    )


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch(playwright)
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        table(1000, 10).write_csv(small)
        table(1_000_000, 20).write_csv(large)
        yield from command_line(small)

        few, peer = ours(browser, small), theirs(browser, small, repeats=5)
        yield Result(
            "Start to first plot", f"{PEER}'s empty page + 1 s", few["start"], peer["start"] + 1, 1
        )
        yield Result("Upload to plot, 1,000 x 10", PEER, few["upload"], peer["upload"])
        yield Result("Change k, 1,000 x 10", PEER, few["k"], peer["k"], 2)

        many, peer = ours(browser, large), theirs(browser, large, repeats=2)
        yield Result("Upload to plot, 1,000,000 x 20", PEER, many["upload"], peer["upload"], 10)
        yield Result("Change k, 1,000,000 x 20", PEER, many["k"], peer["k"], 40)
        yield Result(
            "Peak server memory, 1,000,000 x 20", PEER, many["memory"], peer["memory"], 2, "MB"
        )
        for change in ("k", "axes", "colour"):
            yield Result(
                f"Change {change}, 1,000,000 x 20",
                "ours at 1,000 x 10",
                many[change],
                few[change],
                1 / 1.5,
            )
