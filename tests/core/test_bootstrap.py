from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core import DataError, fit
from pca_core.bootstrap import bootstrap


def test_intervals_cover_the_truth(random):
    axes = np.linalg.qr(random.normal(size=(4, 4)))[0]
    variances = np.array([10, 4, 1, 0.5])
    shares, loadings = variances[:2] / variances.sum(), (axes * np.sqrt(variances))[:, :2]
    share_hits, loading_hits = [], []
    for seed in range(60):
        X = random.normal(size=(200, 4)) * np.sqrt(variances) @ axes.T
        model = fit(X, "none")
        model = model.flipped(np.flatnonzero((model.weights * axes).sum(axis=0) < 0))
        result = bootstrap(X, model, 2, repeats=79, seed=seed)
        share_hits.append((result.share_low < shares) & (shares < result.share_high))
        loading_hits.append((result.loading_low < loadings) & (loadings < result.loading_high))
    assert 0.88 < np.mean(share_hits) < 0.995
    assert 0.90 < np.mean(loading_hits) < 0.985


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


def test_a_wide_tables_intervals_hold_its_shares(factor_table):
    X = factor_table(20, 300, noise=3)
    model = fit(X)
    result = bootstrap(X, model, 3, repeats=40)
    assert ((result.share_low < model.shares[:3]) & (model.shares[:3] < result.share_high)).all()


def test_too_few_rows(four_points):
    with pytest.raises(DataError, match="four rows"):
        bootstrap(four_points[:3], fit(four_points[:3]), 1)
