"""A real server and a real browser, driven as a user would."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-c", "from pca_explorer.cli import main; raise SystemExit(main())"]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
LAN_NAME = "pca.test"  # this machine, under a name that the browser does not trust as localhost
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# A busy server may take a while to say that it has begun, and until then the page looks calm.
WATCH_REQUESTS = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    window.askedAt = performance.now();
    this.addEventListener("message", () => delete window.askedAt, { once: true });
    send.call(this, message);
  };
}"""

# Streamlit has finished its run, every figure has been drawn, and the work is stored.
SETTLED = """() => {
  const app = document.querySelector('[data-testid=stApp]');
  const plots = [...document.querySelectorAll('.pca-chart .plot')];
  const calm = app?.dataset.testScriptState === 'notRunning'
    && document.querySelector('.pca-text')
    && (!window.pcaKeeper || (pcaKeeper.live && !pcaKeeper.asked && !pcaKeeper.saving))
    && !(performance.now() - window.askedAt < 5000)
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
    && plots.every((plot) => plot.themed && plot.drawn === plot.themed);
  window.calmSince = calm ? window.calmSince ?? performance.now() : null;
  return calm && performance.now() - window.calmSince > 400;
}"""


def browser_path():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright):
    options = ["--enable-unsafe-swiftshader", f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1"]
    return playwright.chromium.launch(executable_path=browser_path(), args=[*QUIET, *options])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, environment=None):
    """Run a server until the block ends. Gives its process."""
    process = subprocess.Popen(
        command, cwd=ROOT, env=os.environ | (environment or {}), stdout=subprocess.DEVNULL
    )
    try:
        while True:
            assert process.poll() is None, "the server stopped"
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        yield process
    finally:
        process.kill()
        process.wait()


def app_command(port):
    return [*PROGRAM, "--port", str(port), "--no-browser"]


@contextmanager
def serving(**environment):
    """Start `pca-explorer` on a free port. Gives its address."""
    port = free_port()
    with running(app_command(port), port, environment):
        yield f"http://127.0.0.1:{port}"


class App:
    def __init__(self, page, address):
        self.page, self.address = page, address
        page.set_default_timeout(30_000)
        page.add_init_script(WATCH_REQUESTS)

    def settle(self):
        self.page.evaluate("window.calmSince = null")
        self.page.wait_for_function(SETTLED, polling=50)
        assert "through a fault" not in self.text()

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def go(self, title):
        self.follow(title)
        self.settle()

    def follow(self, title):
        """Follow the menu, opening whichever part of it holds the page."""
        usable = self.page.locator(":visible:not([inert], [inert] *)")
        link = self.page.locator("a[data-testid^=stTopNav]").filter(has_text=title).and_(usable)
        for menu in self.page.get_by_test_id("stTopNavSection").and_(usable).all():
            if not link.count():
                menu.click()
                self.page.wait_for_timeout(300)
        link.first.click()

    def upload(self, path, label="Drop your spreadsheet here"):
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            box.locator("input[type=file]").set_input_files(path)
        self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def toggle(self, label):
        self.page.get_by_test_id("stCheckbox").get_by_text(label, exact=True).click()
        self.settle()

    def choose(self, label, option):
        self.pick(label, option)
        self.settle()

    def pick(self, label, option):
        box = self.page.get_by_role(
            "combobox", name=re.compile(rf"(^|\. ){re.escape(label)}$")
        ).first
        box.scroll_into_view_if_needed()  # scrolling would close the list again
        box.click()
        box.fill("")
        box.press_sequentially(option)
        self.page.get_by_role("option", name=option).first.click()

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True).first
        box.fill(text)
        box.press("Enter")
        self.settle()

    def step(self, label, steps):
        """Move a slider with the arrow keys."""
        for _ in range(abs(steps)):
            self.page.get_by_role("slider", name=label).press(
                "ArrowRight" if steps > 0 else "ArrowLeft"
            )
            self.settle()

    def select_cell(self, x, y):
        """A grid is drawn after the page has settled, and misses a click that comes too soon."""
        grid = self.page.get_by_test_id("stDataFrame").first
        grid.locator("[role=gridcell]").first.wait_for(state="attached")
        grid.hover(position={"x": x, "y": y})
        grid.click(position={"x": x, "y": y}, delay=80)
        grid.locator("[role=gridcell][aria-selected=true]").wait_for(state="attached")
        self.page.wait_for_function("document.activeElement.closest('[data-testid=stDataFrame]')")

    def download(self, button):
        with self.page.expect_download() as download:
            button.click()
        return Path(download.value.path()).read_bytes()

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def chart(self, key):
        return self.page.locator(f".st-key-chart-{key} .pca-chart")

    def traces(self, key):
        """What Plotly has drawn."""
        return self.chart(key).locator(".plot").evaluate("plot => plot.data")

    def pixel(self, key, x, y):
        """Where on the screen a plot shows these coordinates."""
        plot = self.chart(key).locator(".plot")
        plot.scroll_into_view_if_needed()
        return plot.evaluate(
            """(plot, [x, y]) => {
              const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
              const along = (axis, value) => axis._offset + axis.l2p(value);
              return [box.left + along(xaxis, x), box.top + along(yaxis, y)];
            }""",
            [x, y],
        )

    def drag(self, key, corners):
        first, *rest = [self.pixel(key, x, y) for x, y in corners]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for corner in rest:
            self.page.mouse.move(*corner, steps=4)
        self.page.mouse.up()
        self.settle()


def places(trace):
    return np.array([trace["x"], trace["y"]], float).T


def points(traces):
    """The rows' points, in the table's order."""
    rows = [trace for trace in traces if "customdata" in trace]
    order = np.argsort(np.concatenate([trace["customdata"] for trace in rows]))
    return np.concatenate([places(trace) for trace in rows])[order]


def upload_of(frame, name="table.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
