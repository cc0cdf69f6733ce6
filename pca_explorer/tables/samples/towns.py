"""Simulated towns to rank, with the planted truth beside them."""

from itertools import product

import numpy as np

from pca_explorer.tables.writing.csv import csv_bytes, text_cells

_STARTS = ("Alder", "Birch", "Cold", "Elm", "Fern", "Glen", "Hazel", "Lark", "Mill", "Oak")
_ENDS = ("bridge", "brook", "combe", "dale", "field", "ford", "gate", "haven", "mere", "wick")
# Each with its mean, its spread, and its correlation with wellbeing.
_INDICATORS = {
    "income": (31_000, 5000, 0.8),
    "life expectancy": (80, 2, 0.8),
    "graduates (%)": (32, 7, 0.7),
    "green space (%)": (20, 5, 0.4),
    "unemployment (%)": (8, 2, -0.92),
    "crimes per 1,000": (60, 14, -0.7),
    "commute (minutes)": (28, 6, -0.1),
}


def towns() -> bytes:
    """Unemployment follows wellbeing most closely, so PC1 starts out with the worst town on top."""
    random = np.random.RandomState(0)
    names = random.permutation(["".join(each) for each in product(_STARTS, _ENDS)]).tolist()
    wellbeing = random.normal(size=len(names))
    mean, spread, link = np.array([*_INDICATORS.values()]).T
    own = random.normal(size=(len(names), len(link))) * np.sqrt(1 - link**2)
    values = (mean + spread * (np.outer(wellbeing, link) + own)).round(1)
    values[:, 0] = values[:, 0].round(-2)
    return csv_bytes(
        [
            ("town", text_cells(names)),
            *zip(_INDICATORS, values.T, strict=True),
            ("planted wellbeing", wellbeing.round(2)),
        ]
    )
