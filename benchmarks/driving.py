"""Files to upload, and a stopwatch that runs inside the browser."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import Page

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


def redrawn(page: Page, key: str) -> str:
    """A condition that holds once this chart shows something other than it does now."""
    drawn = f"document.querySelector('.st-key-chart-{key} .plot')?.drawn"
    page.evaluate(f"() => {{ window.before = {drawn}; }}")
    return f"{drawn} && {drawn} !== window.before"


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """A process's memory now, or at its peak with "VmHWM". Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024
