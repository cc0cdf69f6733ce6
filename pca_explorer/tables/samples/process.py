"""A simulated log of a boiler, with a planted fault."""

import numpy as np

from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import csv_bytes

# Each sensor's usual value, its spread, and how it follows the load and the weather.
_SENSORS = {
    "fuel flow": (120, 6, 1.0, -0.2),
    "air flow": (1350, 60, 0.9, -0.3),
    "steam flow": (1700, 80, 1.0, 0.0),
    "drum pressure": (12, 0.3, 0.8, 0.1),
    "flue temperature": (185, 4, 0.8, 0.5),
    "feedwater temperature": (80, 2, -0.2, 1.0),
    "intake temperature": (14, 2, 0.0, 1.0),
    "oxygen": (3.5, 0.3, -0.7, 0.6),
}


def boiler() -> bytes:
    """Four days, every five minutes. From 14:00 on the third, soot warms the flue more and more."""
    random, rows = np.random.RandomState(0), np.arange(4 * 288)
    usual, spread, *follows = np.array([*_SENSORS.values()]).T
    causes = random.normal(0, 0.44, (len(rows), 2))
    for row in rows[1:]:
        causes[row] += 0.9 * causes[row - 1]
    values = causes @ follows + random.normal(0, 0.2, (len(rows), len(_SENSORS)))
    values[:, 4] += 4 * -np.expm1(-np.maximum(rows - (2 * 288 + 168), 0) / 24)
    times = np.datetime64("2026-05-04T00:00") + np.timedelta64(5, "m") * rows
    return csv_bytes(
        [
            ("time", Text(rows.astype(np.int32), [str(each).replace("T", " ") for each in times])),
            *zip(_SENSORS, (usual + spread * values).round(2).T, strict=True),
        ]
    )
