"""A simulated staff survey, with a planted truth. `RandomState` keeps its numbers the same."""

import numpy as np

from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import csv_bytes

# How each answer follows four attitudes: to pay, to the team, to the manager, and strain.
ITEMS = {
    "paid fairly": (0.8, 0, 0, 0),
    "good benefits": (0.7, 0, 0, 0),
    "raises are regular": (0.7, 0, 0, 0),
    "underpaid": (-0.75, 0, 0, 0),
    "colleagues help": (0, 0.8, 0, 0),
    "friends at work": (0, 0.7, 0, 0),
    "we share ideas": (0, 0.7, 0, 0),
    "often left out": (0, -0.65, 0, 0),
    "manager listens": (0, 0, 0.8, 0),
    "clear goals": (0, 0, 0.7, 0),
    "useful feedback": (0, 0, 0.7, 0),
    "treated unfairly": (0, 0, -0.65, 0),
    "too much to do": (0, 0, 0, 0.8),
    "tired after work": (0, 0, 0, 0.75),
    "tight deadlines": (0, 0, 0, 0.7),
    "time for breaks": (0, 0, 0, -0.65),
    "effort is rewarded": (0.5, 0, 0.45, 0),
    "like the canteen": (0, 0, 0, 0),
}
_BETWEEN = [[1, 0.1, 0.3, -0.1], [0.1, 1, 0.4, -0.2], [0.3, 0.4, 1, -0.2], [-0.1, -0.2, -0.2, 1]]


def survey(rows: int = 600) -> bytes:
    """Ratings from 1 to 5. The night shift is under more strain."""
    random, night = np.random.RandomState(0), np.arange(rows) % 3 == 2
    attitudes = random.normal(size=(rows, 4)) @ np.linalg.cholesky(_BETWEEN).T
    attitudes[:, 3] += 0.9 * night - 0.3
    shared = attitudes @ np.array([*ITEMS.values()]).T
    felt = shared + random.normal(size=shared.shape) * np.sqrt(1 - shared.var(axis=0))
    answers = np.clip(np.rint(3 + 1.1 * felt), 1, 5).astype(int)
    shift = Text(night.astype(np.int32), ["day", "night"])
    return csv_bytes([("shift", shift), *zip(ITEMS, answers.T, strict=True)])
