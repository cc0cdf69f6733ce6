import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core import fit
from pca_core.rotation import rotated_scores, varimax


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
