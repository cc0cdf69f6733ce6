"""Bytes to typed table, beside pandas.read_csv."""

import io
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import Result, race
from pca_explorer.choices import Source
from pca_explorer.tables.read import read_table

SHAPES = ((1_000_000, 20), (100_000, 50), (200, 20_000))
DISTINCT_ROWS = 20_000  # repeated, since writing a million rows takes longer than the race


def clean_csv(rows: int, columns: int) -> bytes:
    values = np.random.default_rng(0).normal(size=(min(rows, DISTINCT_ROWS), columns))
    body = io.BytesIO()
    np.savetxt(body, values, fmt="%.4f", delimiter=",")
    header = ",".join(f"x{column}" for column in range(columns))
    return f"{header}\n".encode() + body.getvalue() * (rows // len(values))


def with_pandas(data: bytes) -> object:
    return pd.read_csv(io.BytesIO(data))


def run() -> Iterator[Result]:
    for rows, columns in SHAPES:
        data = clean_csv(rows, columns)
        clean = partial(read_table, Source("clean.csv", data))
        times = race(clean, partial(with_pandas, data))
        yield Result(f"Read {rows:,} x {columns:,}", "pandas.read_csv", *times, goal=2)

        european = Source("european.csv", data.replace(b",", b";").replace(b".", b","))
        times = race(partial(read_table, european), clean, budget=2)
        work = f"Read {rows:,} x {columns:,}, decimal commas"
        yield Result(work, "our clean read", *times, goal=0.5)
