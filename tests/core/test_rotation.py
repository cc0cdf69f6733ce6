import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

from pca_core import fit
from pca_core.rotation import PATIENCE, rotate, rotated_scores, varimax


def criterion(loadings):
    return (loadings**2 / (loadings**2).sum(axis=1, keepdims=True)).var(axis=0).sum()


@pytest.mark.parametrize("k", [1, 2, 4])
def test_rotating_keeps_the_variance_and_the_meaning_of_loadings(factor_table, k):
    X = factor_table(80, 8)
    model = fit(X)
    rotation = varimax(model, k)
    scores = rotated_scores(model, rotation, model.project(X))
    assert_allclose(rotation.shares.sum(), model.shares[:k].sum())
    assert (np.diff(rotation.shares) <= 0).all()
    assert_allclose(scores.T @ scores / 79, np.eye(k), atol=1e-10)
    assert_allclose(np.corrcoef(X.T, scores.T)[:8, 8:], rotation.loadings)


@pytest.mark.parametrize("variables", [2, 3, 4, 9])
def test_no_other_angle_is_simpler(factor_table, variables):
    angles = np.linspace(0, np.pi / 2, 90)
    turns = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]]).T
    for _ in range(10):
        model = fit(factor_table(30, variables))
        best = max(criterion(model.loadings[:, :2] @ turn) for turn in turns)
        assert criterion(varimax(model, 2).loadings) >= best - 1e-9


def test_a_constant_does_not_steer_the_rotation(factor_table):
    X = factor_table(50, 6)
    padded = varimax(fit(np.insert(X, 6, 1, axis=1)), 3).loadings
    assert_allclose(padded[:6], varimax(fit(X), 3).loadings, atol=1e-7)


@pytest.mark.parametrize(
    ("method", "pattern", "between"),
    [  # R: promax and GPArotation::oblimin, on loadings divided by their rows' lengths
        (
            "promax",
            [[1.00777, 0.01685, 0.93217, 0.92791], [0.21629, 1.00073, -0.15292, -0.10594]],
            -0.320629,
        ),
        (
            "oblimin",
            [[0.99404, -0.0257, 0.93445, 0.92822], [0.19705, 0.9883, -0.16642, -0.11994]],
            -0.266332,
        ),
    ],
)
def test_oblique_rotations_of_the_irises(method, pattern, between):
    X = load_iris().data
    rotation = rotate(model := fit(X), 2, method)
    assert_allclose(rotation.loadings.T, pattern, atol=2e-5)
    scores = rotated_scores(model, rotation, model.project(X))
    assert_allclose([rotation.correlations[0, 1], np.cov(scores.T)[0, 1]], between, atol=2e-5)
    assert_allclose(rotation.shares, (np.corrcoef(X.T, scores.T)[:4, 4:] ** 2).mean(axis=0))


def test_varimax_of_noise_ends_on_the_peak_that_r_crawls_to():
    X = np.random.default_rng(3).standard_normal((40, 600))
    steps = []
    first = varimax(fit(X), 5, steps.append).loadings[0]
    # R: varimax(loadings, eps = 1e-14)
    assert_allclose(first, [-0.21425, -0.24231, 0.02948, -0.0492, -0.04065], atol=2e-5)
    assert PATIENCE < len(steps) < 2 * PATIENCE
