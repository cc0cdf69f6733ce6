from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core import DataError, fit
from pca_core.bootstrap import bootstrap
from pca_core.missing import estimate


def test_intervals_cover_the_truth(random):
    axes = np.linalg.qr(random.normal(size=(4, 4)))[0]
    variances = np.array([10, 4, 1, 0.5])
    loadings, hits = (axes * np.sqrt(variances))[:, :2], []
    for seed in range(60):
        X = random.normal(size=(200, 4)) * np.sqrt(variances) @ axes.T
        model = fit(X, "none")
        model = model.flipped(np.flatnonzero((model.weights * axes).sum(axis=0) < 0))
        result = bootstrap(X, model, 2, repeats=79, seed=seed)
        hits.append((result.loading_low < loadings) & (loadings < result.loading_high))
    assert 0.90 < np.mean(hits) < 0.985


def test_intervals_follow_the_models_signs_and_order(factor_table):
    X = factor_table(100, 6)
    model = fit(X)
    swapped = replace(
        model, eigenvalues=model.eigenvalues[[1, 0]], weights=model.weights[:, [1, 0]] * [1, -1]
    )
    plain, other = bootstrap(X, model, 2), bootstrap(X, swapped, 2)
    assert_allclose(other.share_low, plain.share_low[::-1])
    assert_allclose(other.loading_low[:, 0], plain.loading_low[:, 1])
    assert_allclose(other.loading_low[:, 1], -plain.loading_high[:, 0])


@pytest.mark.parametrize(("shape", "gaps"), [((200, 5), 0), ((40, 200), 0), ((100, 8), 0.3)])
def test_intervals_hold_the_share_of_another_sample(random, shape, gaps):
    def sample():
        X = random.normal(size=(shape[0], 1)) + random.normal(size=shape)
        estimated = random.random(shape) < gaps
        return estimate(np.where(estimated, np.nan, X), rank=1).filled, estimated

    others, hits = np.array([fit(sample()[0]).shares[0] for _ in range(100)]), []
    for seed in range(20):
        X, estimated = sample()
        result = bootstrap(X, fit(X), 1, 39, seed, estimated=estimated if gaps else None, rank=1)
        hits.append((result.share_low < others) & (others < result.share_high))
    assert 0.88 < np.mean(hits) < 0.995


def test_too_few_rows(four_points):
    with pytest.raises(DataError, match="four rows"):
        bootstrap(four_points[:3], fit(four_points[:3]), 1)
