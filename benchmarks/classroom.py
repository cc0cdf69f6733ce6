"""Thirty visitors at once, memory over many uploads, and a neighbour's heavy job."""

import html
import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from benchmarks.driving import megabytes, table
from benchmarks.timing import Result
from benchmarks.visitor import Visitor
from tests.browser.driver import app_command, free_port, running

VISITORS, ACTIONS, PAUSE = 30, 12, 5.0
PAGES = ["components", "variables", "reconstruction", "outliers", "data"]
FORGET_AFTER = 5  # seconds that the server waits for a visitor to come back


def lesson_file(seed: int) -> tuple[bytes, np.ndarray]:
    frame = table(10_000, 30, seed=seed)
    shares = PCA(svd_solver="full").fit(scale(frame.drop("group"))).explained_variance_ratio_
    return frame.write_csv().encode(), shares


def student(address: str, seed: int, content: bytes, shares: np.ndarray) -> list[float]:
    """An upload, then one action every five seconds, checking their own numbers throughout."""
    chance = random.Random(seed)
    time.sleep(chance.uniform(0, PAUSE))
    with Visitor(address) as visitor:
        times, k = [visitor.upload(content)], 2
        for _ in range(ACTIONS):
            if not visitor.page:
                layout = json.loads(visitor.charts["The rows on the components"]["figure"])[
                    "layout"
                ]
                for axis, share in zip("xy", shares, strict=False):
                    assert f"({share:.1%})" in html.unescape(layout[f"{axis}axis"]["title"]["text"])
            time.sleep(max(0, PAUSE - times[-1]))
            if chance.random() < 0.4:
                times.append(visitor.go("" if visitor.page else chance.choice(PAGES)))
            else:
                k = chance.choice([each for each in range(2, 9) if each != k])
                times.append(visitor.set("Components kept", double_array_value={"data": [k]}))
    return times


def heavy_job(address: str, content: bytes) -> None:
    with Visitor(address) as visitor:
        visitor.upload(content)
        visitor.go("components")
        visitor.set("Compare with shuffled", trigger_value=True)


def beside_a_heavy_job(address: str, content: bytes) -> float:
    large, times = table(1_000_000, 20).write_csv().encode(), []
    with Visitor(address) as visitor, ThreadPoolExecutor() as pool:
        visitor.upload(content)
        job = pool.submit(heavy_job, address, large)
        while not job.done():
            times.append(
                visitor.set("Components kept", double_array_value={"data": [2 + len(times) % 5]})
            )
            time.sleep(0.2)
        job.result()
    return max(times)


def after_leaving(pid: int) -> float:
    time.sleep(2 * FORGET_AFTER)
    return megabytes(pid)


def run() -> Iterator[Result]:
    files, port = [lesson_file(seed) for seed in range(VISITORS)], free_port()
    address = f"http://127.0.0.1:{port}"
    patience = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(FORGET_AFTER)}
    with running([*app_command(port), "--host", "127.0.0.1"], port, patience) as server:
        with Visitor(address) as visitor:
            memory = []
            for count in range(200):
                visitor.upload(files[count % VISITORS][0])
                memory.append(megabytes(server.pid))
        yield Result("Memory after 200 uploads", "after 20", memory[-1], memory[19], 0.9, "MB")

        with ThreadPoolExecutor(VISITORS) as pool:
            lessons = [
                pool.submit(student, address, seed, *file) for seed, file in enumerate(files)
            ]
            times = np.concatenate([lesson.result() for lesson in lessons])
        busy = megabytes(server.pid)
        yield Result(
            f"30 visitors, 95th percentile of {len(times)} actions",
            "the goal",
            np.quantile(times, 0.95),
            2,
            1,
        )
        yield Result(
            "Memory once they have left",
            "with all 30",
            after_leaving(server.pid),
            busy,
            unit="MB",
        )
        yield Result(
            "Slowest redraw beside a heavy job",
            "the goal",
            beside_a_heavy_job(address, files[0][0]),
            2,
            1,
        )
        peak = megabytes(server.pid, "VmHWM")
        yield Result(
            "Memory once that visitor has left",
            "its peak",
            after_leaving(server.pid),
            peak,
            unit="MB",
        )
