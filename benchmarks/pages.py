"""Every page and the command line, on tables of several shapes and at ten times the size."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.driving import redrawn, table, timed, until_still
from benchmarks.timing import Result, seconds
from tests.browser.driver import PROGRAM, App, launch, serving

PAGES = (
    "Data",
    "Components",
    "Variables",
    "Groups",
    "Ranking",
    "Reconstruction",
    "Outliers",
    "Export",
)
LESSONS = ("Tour", "Step by step")
SHAPES = {  # a tenth of the size, then the size: rows, variables, gaps
    "small": ((100, 10, 0), (1000, 10, 0)),
    "tall": ((100_000, 20, 0), (1_000_000, 20, 0)),
    "wide": ((200, 2000, 0), (200, 20_000, 0)),
    "gappy": ((20_000, 30, 0.1), (200_000, 30, 0.1)),
}


def visit(app: App, file: Path) -> dict[str, float]:
    page = app.page
    app.open()
    upload = partial(page.locator("input[type=file]").set_input_files, file)
    found = {"Upload": timed(page, upload, redrawn(page, "scores"))}
    for title in (*PAGES, *LESSONS, "Explore"):
        found[title] = until_still(app, partial(app.follow, title))
    analyze = partial(subprocess.run, [*PROGRAM, "analyze", file], capture_output=True, check=True)
    return found | {"`analyze`": seconds(analyze)}


def run() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving() as address,
        sync_playwright() as playwright,
    ):
        app = App(launch(playwright).new_page(viewport={"width": 1400, "height": 900}), address)
        file = Path(folder, "table.csv")
        table(50, 5).write_csv(file)
        visit(app, file)  # the browser fetches each page's scripts once
        for name, sizes in SHAPES.items():
            times = []
            for size in sizes:
                table(*size).write_csv(file)
                times.append(visit(app, file))
            (tenth, whole), shape = times, f"{name} ({size[0]:,} x {size[1]:,})"
            for work in ("Upload", "`analyze`"):
                yield Result(
                    f"{work}, {shape}", "a tenth of the size", whole[work], tenth[work], 0.1
                )
            for title in sorted((*PAGES, *LESSONS), key=whole.get)[-2:]:
                yield Result(
                    f"Slowest pages: {title}, {name}",
                    "opening Explore",
                    whole[title],
                    whole["Explore"],
                    1 / 3,
                )
