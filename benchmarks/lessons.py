"""The Learn pages in a real browser: the tour, moving k on a photo, and letting go of a point."""

import io
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.timing import Result
from pca_explorer.learn.applications.photo import sample_photo
from tests.browser.driver import App, launch, serving

ROUNDS = 12

# Seconds from the next `event` to the first frame in which `state` is new and `done` holds.
WATCH = """() => {
  const state = () => %(state)s, done = () => %(done)s, before = state();
  window.timed = new Promise((resolve) => addEventListener('%(event)s', ({ timeStamp }) => {
    const look = () => state() !== before && done()
      ? resolve((performance.now() - timeStamp) / 1000)
      : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
PLOTS = "[...document.querySelectorAll('.pca-chart .plot')]"
WORDS = "document.querySelector('[data-testid=stMain]').textContent"  # the plot may stay as it is
REBUILT = "document.querySelectorAll('.st-key-photos img')[1]"
PLAY = """async ({ tour }) => {
  let frames = 0;
  const start = performance.now();
  for (let stop = 1; stop <= tour.last; stop++)
    for (tour.go(stop); tour.place < stop; frames++) await new Promise(requestAnimationFrame);
  return [frames, performance.now() - start];
}"""


def watch(app: App, event: str, state: str, done: str) -> None:
    app.page.evaluate(WATCH % {"event": event, "state": state, "done": done})


def moving_k(app: App, label: str, steps: list[int], state: str, done: str) -> float:
    times = []
    for step in islice(cycle(steps), ROUNDS):
        watch(app, "keydown", state, done)
        app.step(label, step)
        times.append(app.page.evaluate("window.timed"))
    return median(times)


def letting_go(app: App) -> float:
    times, mouse, board = [], app.page.mouse, app.page.locator(".playground")
    board.evaluate("root => window.board = root")
    for turn in range(ROUNDS):
        box = board.locator(".point").last.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        watch(app, "pointerup", "board.board.sent?.id", "board.ariaBusy === 'false'")
        mouse.move(x, y)
        mouse.down()
        mouse.move(x, y + (60 if turn % 2 else -60), steps=10)
        mouse.up()
        times.append(app.page.evaluate("window.timed"))
        app.settle()
    return median(times)


def touring(app: App) -> tuple[float, float]:
    """Milliseconds a frame through all the stops: as they pass, and of all the browser's CPU."""
    browser = app.page.context.browser
    assert browser is not None
    session = browser.new_browser_cdp_session()

    def cpu() -> float:
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return float(sum(each["cpuTime"] for each in processes))

    before = cpu()
    frames, passed = app.page.locator(".pca-tour").evaluate(PLAY)
    return passed / frames, 1000 * (cpu() - before) / frames


def megapixel_photo() -> dict[str, object]:
    buffer = io.BytesIO()
    Image.fromarray(sample_photo().pixels).resize((1224, 817)).save(buffer, "JPEG", quality=95)
    return {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": buffer.getvalue()}


def run() -> Iterator[Result]:
    with serving() as address, sync_playwright() as playwright:
        app = App(launch(playwright).new_page(viewport={"width": 1400, "height": 900}), address)
        app.open()
        drawn = f"{PLOTS}.every((plot) => plot.drawn === plot.themed)"
        iris = moving_k(app, "Components kept (k)", [1, -1], WORDS, drawn)

        app.open("applications")
        app.upload(megapixel_photo(), "Try a photo of your own")
        # Always a new k, so that the browser has never seen the picture.
        photo = moving_k(app, "for each tile", [1], f"{REBUILT}.src", f"{REBUILT}.complete")
        yield Result("Move k on a 1-megapixel photo", "Explore on iris", photo, iris, 0.5)

        app.open("playground")
        yield Result("Let go of a dragged point", "a fifth of a second", letting_go(app), 0.2, 1.0)

        app = App(launch(playwright).new_page(viewport={"width": 1400, "height": 900}), address)
        app.open("tour?data=clusters&size=2000&variables=64")
        for what, time in zip(("time", "CPU time"), touring(app), strict=True):
            work = f"A frame of the tour on 2,000 points, {what}"
            yield Result(work, "30 frames a second", time, 1000 / 30, 1.0, "ms")
