"""On tiny tables full of ties, every statistic is a number, None or a DataError."""

from contextlib import suppress
from dataclasses import astuple, is_dataclass

import numpy as np

from pca_core import DataError, fit, outliers, reconstruction, selection, variables
from pca_core.adequacy import adequacy
from pca_core.bootstrap import bootstrap
from pca_core.missing import complete_rows
from pca_core.rotation import varimax

STATISTICS = [
    lambda X, model, k: adequacy(X, model),
    lambda X, model, k: bootstrap(X, model, k, repeats=5),
    lambda X, model, k: complete_rows(model, np.where(X == 1, np.nan, X), k),
    lambda X, model, k: outliers.driving_rows(model, model.project(X, k)),
    lambda X, model, k: outliers.limits(model, outliers.distances(model, X, k), k),
    lambda X, model, k: outliers.new_row_limits(X, model, k),
    lambda X, model, k: reconstruction.error_by_variable(model, k),
    lambda X, model, k: selection.cross_validation(X, model),
    lambda X, model, k: selection.parallel_analysis(X, model, 5),
    lambda X, model, k: variables.cos2(model),
    lambda X, model, k: variables.skewness(X),
    lambda X, model, k: varimax(model, k),
]


def test_nothing_is_nan(random):
    answers = []
    for _ in range(150):
        X = random.integers(random.integers(2, 4), size=random.integers([2, 1], 8))
        if not np.ptp(X, axis=0).any():
            continue
        model = fit(X, random.choice(["standard", "none", "pareto"]))
        assert len(model.eigenvalues) == np.linalg.matrix_rank(X - X[0])
        k = int(random.integers(len(model.eigenvalues))) + 1
        for statistic in STATISTICS:
            with suppress(DataError):
                answer = statistic(X, model, k)
                answers += astuple(answer) if is_dataclass(answer) else [answer]
    assert len(answers) > 2000
    assert all(np.isfinite(answer).all() for answer in answers if answer is not None)
