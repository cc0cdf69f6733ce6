"""Files to upload, and a stopwatch that runs inside the browser."""

import re
import statistics
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import Page

from tests.browser.driver import App

VIEWPORT = {"width": 1400, "height": 900}
KEYS = ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight"]

# From the user's last key, click or file, to the frame after the one in which `done` holds.
STOPWATCH = """() => {
  window.acted = window.stopwatch = null;
  for (const kind of ['keydown', 'pointerup', 'change'])
    addEventListener(kind, (event) => { window.acted = event.timeStamp; }, { capture: true });
  const frame = () => new Promise(requestAnimationFrame);
  (async () => {
    while (window.acted === null || !(%s)) await frame();
    await frame();
    window.stopwatch = (performance.now() - window.acted) / 1000;
  })();
}"""

# The same, to the frame after the last one in which the page or any of its plots was changing.
UNTIL_STILL = """() => {
  window.acted = window.stopwatch = null;
  for (const kind of ['keydown', 'pointerup', 'change'])
    addEventListener(kind, (event) => { window.acted = event.timeStamp; }, { capture: true });
  const frame = () => new Promise(requestAnimationFrame);
  const showing = () => [ // the sentences too, since a quick run may pass between two frames
    [...document.querySelectorAll('.pca-text')].map((each) => each.textContent).join(),
    ...[...document.querySelectorAll('.plot')].map((plot) => plot.drawn),
  ];
  const busy = () => window.askedAt
    || document.querySelector('[data-testid=stApp]').dataset.testScriptState !== 'notRunning'
    || document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
    || document.querySelector('.preview[aria-busy=true]')
    || [...document.querySelectorAll('.plot')].some((plot) => plot.drawn !== plot.themed);
  (async () => {
    let [last, before] = [0, showing()];
    while (!(window.acted && last > window.acted && performance.now() - last > 800)) {
      const now = showing(), changing = busy() || now.some((each, at) => each !== before[at]);
      before = now;
      await frame();
      if (changing) last = performance.now();
    }
    window.stopwatch = (last - window.acted) / 1000;
  })();
}"""


def table(rows: int, variables: int, gaps: float = 0.0, seed: int = 0) -> pl.DataFrame:
    """Three hidden factors plus noise, to four decimals, with a group of five values."""
    random = np.random.default_rng(seed)
    group = random.integers(5, size=rows)
    hidden = random.normal(size=(rows, 3)) + random.normal(size=(5, 3))[group]
    values = random.normal(hidden @ random.normal(size=(3, variables))).round(4)
    if gaps:
        values[random.random(values.shape) < gaps] = np.nan
    frame = pl.DataFrame(values, [f"v{index + 1}" for index in range(variables)], nan_to_null=True)
    return frame.with_columns(group=pl.Series(list("ABCDE")).gather(group))


def timed(page: Page, act: Callable[[], object], done: str) -> float:
    page.evaluate(STOPWATCH % done)
    act()
    return page.wait_for_function("window.stopwatch", polling=100).json_value()


def until_still(app: App, act: Callable[[], object]) -> float:
    app.settle()
    app.page.evaluate(UNTIL_STILL)
    act()
    return app.page.wait_for_function("window.stopwatch", polling=300).json_value()


def median_until_still(app: App, acts: Iterable[Callable[[], object]]) -> float:
    return statistics.median(until_still(app, act) for act in acts)


def redrawn(page: Page, key: str) -> str:
    """A condition that holds once this chart shows something other than it does now."""
    drawn = f"document.querySelector('.st-key-chart-{key} .plot')?.drawn"
    page.evaluate(f"() => {{ window.before = {drawn}; }}")
    return f"{drawn} && {drawn} !== window.before"


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """A process's memory now, or at its peak with "VmHWM". Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024
