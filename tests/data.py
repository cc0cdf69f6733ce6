"""Small tables of the tests' own, and quick ways to analyse them."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source

VARIABLES = ["length", "mass", "speed", "heat"]


def animals(rows=60, seed=0):
    """Two hidden factors in four variables of unlike size, with a label and two groups."""
    random = np.random.default_rng(seed)
    kind = np.arange(rows) % 3
    hidden = random.normal(size=(rows, 2)) + np.outer(kind, [2, 0])
    values = hidden @ [[1, 0.9, -0.3, 0.1], [0.1, 0.3, 1, -0.8]] + random.normal(0, 0.3, (rows, 4))
    frame = pd.DataFrame(values * [2, 300, 5, 0.5] + [20, 4000, 50, 37], columns=VARIABLES)
    frame.insert(0, "name", [f"animal {chr(97 + row % 26)}{row}" for row in range(rows)])
    frame["kind"] = np.array(["cat", "dog", "fox"])[kind]
    frame["home"] = np.array(["north", "south"])[np.arange(rows) // 2 % 2]
    return frame.round(4)


def csv(frame):
    return frame.to_csv(index=False).encode()


def source(frame, name="table.csv"):
    return Source(name, csv(frame))


def analysed(frame, **choices):
    return run(Project(source(frame)).changed(choices))


def reference(values, standardize=True):
    """scikit-learn's exact PCA, and its scores. Its sign rule is the same as ours."""
    values = np.asarray(values, float)
    if standardize:
        values = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    pca = PCA(svd_solver="full").fit(values)
    return pca, pca.transform(values)


def codes(notices):
    return [notice.code for notice in notices]
