"""Logs of a calm process, for planting faults in."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from tests.data import analysed, source

START = pd.Timestamp("2026-03-01")


def log(rows, seed=0, memory=0.8, noise_memory=0.0):
    """Two causes that wander, in eight sensors of spread 1, every three minutes."""
    random = np.random.default_rng(seed)

    def wandering(columns, kept):
        shocks = random.normal(size=(rows + 500, columns))
        return lfilter([np.sqrt(1 - kept**2)], [1, -kept], shocks, axis=0)[500:]

    angles = random.uniform(0, 2 * np.pi, 8)
    values = 0.93 * wandering(2, memory) @ [np.cos(angles), np.sin(angles)]
    frame = pd.DataFrame(50 + values + 0.37 * wandering(8, noise_memory)).add_prefix("sensor ")
    frame.insert(0, "when", pd.date_range(START, periods=rows, freq="3min"))
    return frame.round(dict.fromkeys(frame.columns[1:], 4))


def checked(frame, reference, **choices):
    """Its first rows as the table, and the others as new rows."""
    return analysed(frame[:reference], new_rows=source(frame[reference:], "new.csv"), **choices)
