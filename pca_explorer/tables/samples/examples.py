"""Well-known data to start from. Each becomes a CSV file and is read like any other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from pca_explorer.choices import Source
from pca_explorer.tables.samples import questionnaire, simulated
from pca_explorer.tables.samples.process import boiler
from pca_explorer.tables.samples.towns import towns
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import csv_bytes


@dataclass(frozen=True)
class Example:
    title: str
    look_for: str
    credit: str
    csv: Callable[[], bytes]
    choices: Mapping[str, Any] = field(default_factory=dict)


def _four_points() -> bytes:
    return b"x,y\n4,11\n8,4\n13,5\n7,14\n"


def _cloud() -> bytes:
    random = np.random.RandomState(1)
    x, y = random.random_sample((2, 2)) @ random.normal(size=(2, 200))
    return csv_bytes([("x", x), ("y", y)])


def _bundled(name: str, group: str) -> bytes:
    from sklearn import datasets  # slow to import, and an uploaded file never needs it

    bunch = getattr(datasets, f"load_{name}")()
    classes = Text(bunch.target.astype(np.int32), [str(each) for each in bunch.target_names])
    return csv_bytes(
        [*zip(map(str, bunch.feature_names), bunch.data.T, strict=True), (group, classes)]
    )


_UCI = "UCI Machine Learning Repository, through scikit-learn"
_SIMULATED = "simulated, not real"
_PIXELS = {f"pixel_{row}_{column}": "variable" for row in range(8) for column in range(8)}

EXAMPLES = {
    "iris": Example(
        "Iris flowers",
        "Petal size alone almost sorts the three species.",
        f"Fisher (1936) and Anderson; {_UCI}",
        # A copy of scikit-learn's, so that the first screen does not wait for that import.
        (Path(__file__).parents[1] / "iris.csv").read_bytes,
    ),
    "wine": Example(
        "Wines",
        "Switch Standardize off, and proline takes over the picture.",
        f"Forina and others; {_UCI}",
        partial(_bundled, "wine", "cultivar"),
    ),
    "breast-cancer": Example(
        "Breast cancer",
        "Thirty measurements, yet two components nearly separate the diagnoses.",
        f"Wolberg, Street and Mangasarian; {_UCI}",
        partial(_bundled, "breast_cancer", "diagnosis"),
    ),
    "digits": Example(
        "Handwritten digits",
        "Raise k on the Reconstruction page, and watch a digit come back.",
        f"Alpaydin and Kaynak; {_UCI}",
        partial(_bundled, "digits", "digit"),
        {"scaling": "none", "k": 10, "arrows": 0, "roles": {**_PIXELS, "digit": "group"}},
    ),
    "counts": Example(
        "Simulated gene counts",
        "PC1 is the treatment. Call them ordinary measurements (Data, Prepare), and it is only "
        "how deeply each sample was read.",
        _SIMULATED,
        simulated.counts,
        {"kind": "counts"},
    ),
    "spectra": Example(
        "Simulated spectra of flour",
        "PC1 is the protein. Call them ordinary measurements (Data, Prepare), and it is only how "
        "coarsely each flour was ground.",
        _SIMULATED,
        simulated.spectra,
        {"kind": "spectra", "roles": {"protein (%)": "ignored"}, "colour": "protein (%)"},
    ),
    "composition": Example(
        "Simulated minerals in sand",
        "PC1 and PC2 tell the rivers apart. Call these percentages ordinary measurements (Data, "
        "Prepare), and PC1 is only how much quartz dilutes the rest.",
        _SIMULATED,
        simulated.composition,
        {"kind": "composition"},
    ),
    "customers": Example(
        "Simulated customers",
        "Find the three segments on the Groups page. It takes the categories: the numbers alone "
        "cannot tell families from gourmets.",
        _SIMULATED,
        simulated.customers,
        {"roles": dict.fromkeys(("household", "channel", "favourite", "payment"), "variable")},
    ),
    "towns": Example(
        "Simulated towns",
        "Rank them on the Ranking page. The data cannot say which end is the good one: that is "
        "for you to choose.",
        _SIMULATED,
        towns,
        {"roles": {"planted wellbeing": "ignored"}},
    ),
    "survey": Example(
        "Simulated staff survey",
        "Rotate the components on the Variables page: the 18 ratings fall into four scales, with "
        "one item on two of them and one on none.",
        _SIMULATED,
        questionnaire.survey,
    ),
    "boiler": Example(
        "Simulated boiler log",
        "The Outliers page tells when the flue began to run hot. Drag over a calm day there, and "
        "make it the reference.",
        _SIMULATED,
        boiler,
        {"colour": "time"},
    ),
    "four-points": Example(
        "Worked example: four points",
        "Small enough to do by hand: follow it on the Step by step page.",
        "A textbook exercise",
        _four_points,
        {"scaling": "none"},
    ),
    "cloud": Example(
        "Worked example: 200 points",
        "The long arrow lies along the cloud, and the short one across it.",
        "Seeded random numbers",
        _cloud,
        {"scaling": "none"},
    ),
}


@cache
def example_source(key: str) -> Source:
    return Source(f"{key}.csv", EXAMPLES[key].csv())
