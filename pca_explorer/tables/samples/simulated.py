"""Simulated data of four kinds, each with a planted truth that only the right recipe shows.

The numbers come from `RandomState`, whose stream NumPy never changes, so links stay the same.
"""

from collections.abc import Sequence

import numpy as np

from pca_explorer.arrays import Indices
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import Column, csv_bytes


def counts() -> bytes:
    """A treatment changes 150 of 2,000 genes, and some samples were read five times as deeply."""
    random, treated = np.random.RandomState(0), np.arange(12) % 2
    depth = np.array([0.4, 1.9, 1.1, 0.5, 2.0, 0.9, 0.7, 1.4, 1.6, 0.4, 0.6, 1.2])
    effect = np.zeros(2000)
    effect[:150] = random.choice([-1, 1], 150) * random.uniform(1, 2.5, 150)  # in doublings
    means = np.outer(depth, random.lognormal(6, 1.4, 2000)) * 2 ** np.outer(treated, effect)
    reads = random.poisson(means * random.gamma(25, 1 / 25, means.shape))
    return csv_bytes(
        [
            _names("sample", len(treated)),
            ("treatment", _text(treated, ["control", "treated"])),
            *((f"gene{number:04}", column) for number, column in enumerate(reads.T, 1)),
        ]
    )


def spectra() -> bytes:
    """Protein takes the place of starch, while coarser grinding lifts and stretches a spectrum."""
    random, wavelengths = np.random.RandomState(0), np.arange(1100, 2500, 8)

    def bands(*centres: int) -> np.ndarray:
        return np.asarray(np.exp(-(((wavelengths - np.c_[[*centres]]) / 45) ** 2)).sum(axis=0))

    protein, water = random.uniform(8, 18, (60, 1)), random.normal(12, 0.6, (60, 1))
    pure = protein * bands(1510, 2055, 2180) + 2 * water * bands(1450, 1940)
    pure += (100 - protein - water) / 3 * bands(1200, 1580, 2100, 2290) + wavelengths / 50
    stretch, lift = random.lognormal(0, 0.15, (60, 1)), random.normal(0.1, 0.05, (60, 1))
    measured = random.normal(stretch * pure / 100 + lift, 0.001).round(4)
    return csv_bytes(
        [
            _names("flour", 60),
            ("protein (%)", protein[:, 0].round(1)),
            *zip(map(str, wavelengths), measured.T, strict=True),
        ]
    )


def composition() -> bytes:
    """Each river has its own ratios of minerals, and more or less quartz dilutes them all."""
    random, river = np.random.RandomState(0), np.arange(90) % 3
    minerals = ["quartz", "feldspar", "clay", "calcite", "mica", "garnet", "zircon", "rutile"]
    usual = [
        [50, 20, 12, 8, 4, 3.0, 0.3, 0.5],
        [50, 20, 12, 8, 4, 0.3, 2.0, 0.5],
        [50, 20, 12, 8, 4, 0.6, 0.3, 2.5],
    ]
    parts = random.lognormal(np.log(usual)[river], [0.6, *[0.15] * 7])
    shares = (100 * parts / parts.sum(axis=1, keepdims=True)).round(3)
    return csv_bytes(
        [
            _names("sand", len(river)),
            ("river", _text(river, ["North", "East", "South"])),
            *zip(minerals, shares.T, strict=True),
        ]
    )


def customers() -> bytes:
    """Three segments, of which two have the same numbers and differ only in their categories."""
    random = np.random.RandomState(0)
    segment = random.permutation(np.repeat([0, 1, 2], [250, 200, 150]))

    def number(students: float, others: float, spread: float) -> np.ndarray:
        return random.lognormal(np.log(np.where(segment == 2, students, others)), spread)

    def category(*values: str) -> Text:
        """Nine in ten have the value that is their segment's own."""
        strays = random.random_sample(len(segment)) < 0.1
        return _text((segment + strays * random.randint(1, 3, len(segment))) % 3, values)

    return csv_bytes(
        [
            _names("customer", len(segment)),
            ("age", number(25, 44, 0.16).round()),
            ("income", number(21_000, 52_000, 0.3).round(-2)),
            ("basket", number(24, 65, 0.35).round(2)),
            ("visits", number(40, 24, 0.35).round()),
            ("household", category("family", "couple", "single")),
            ("channel", category("store", "website", "app")),
            ("favourite", category("groceries", "wine", "snacks")),
            ("payment", category("debit card", "credit card", "phone")),
            ("planted segment", _text(segment, ["families", "gourmets", "students"])),
        ]
    )


def _text(codes: Indices, values: Sequence[str]) -> Text:
    return Text(codes.astype(np.int32), [*values])


def _names(noun: str, count: int) -> Column:
    return noun, _text(np.arange(count), [f"{noun} {each + 1}" for each in range(count)])
