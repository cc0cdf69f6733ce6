import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine

from pca_core import DataError, constant_columns, fit
from pca_core.missing import complete_rows, estimate, fill_with_means
from pca_core.prediction import predict_gaps


def blanked(X, random, fraction=0.15):
    return np.where(random.random(X.shape) < fraction, np.nan, X)


def error_against_the_mean(filled, gappy, X):
    def error(table):
        return np.linalg.norm((table - X) / X.std(axis=0))

    return error(filled) / error(fill_with_means(gappy))


def test_fill_with_means():
    assert_allclose(fill_with_means([[1, np.nan], [np.nan, 4], [5, 8]]), [[1, 6], [3, 4], [5, 8]])


@pytest.mark.parametrize("scaling", ["standard", "none", "pareto"])
@pytest.mark.parametrize("shape", [(200, 12), (30, 600), (30_000, 12)])
def test_estimating_beats_the_mean(factor_table, random, shape, scaling):
    X = factor_table(*shape, noise=0.3)
    gappy = blanked(X, random)
    gappy.flags.writeable = False
    result, known = estimate(gappy, scaling=scaling), ~np.isnan(gappy)
    assert result.converged
    assert result.rank >= 3
    assert_array_equal(result.filled[known], X[known])
    assert error_against_the_mean(result.filled, gappy, X) < 0.4


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_the_chosen_rank_is_nearly_the_best(random, load):
    X = load().data
    gappy = blanked(X, random)
    chosen, *fixed = (
        error_against_the_mean(estimate(gappy, rank).filled, gappy, X)
        for rank in (None, *range(1, X.shape[1]))
    )
    assert chosen < min(0.85, 1.1 * min(fixed))


def test_estimating_noise_does_no_harm(random):
    X = random.normal(size=(100, 10))
    gappy = blanked(X, random)
    assert error_against_the_mean(estimate(gappy).filled, gappy, X) < 1.05


def test_noise_is_estimated_at_rank_0(random):
    tables = [blanked(X, random, 0.3) for X in random.normal(size=(20, 100, 10))]
    assert sum(estimate(gappy).rank == 0 for gappy in tables) >= 18
    assert_allclose(estimate(tables[0], rank=0).filled, fill_with_means(tables[0]))


def test_estimates_stay_within_the_observed_values(random):
    X = random.lognormal(size=(150, 1)) * random.lognormal(0, 0.3, (150, 6)) * [1, 1, 1, 1, -1, -1]
    gappy = blanked(X, random, 0.3)
    filled = estimate(gappy).filled
    assert (filled >= np.nanmin(gappy, axis=0)).all() and (filled <= np.nanmax(gappy, axis=0)).all()


def test_a_few_extreme_rows_change_neither_the_rank_nor_other_rows_estimates(factor_table, random):
    X = factor_table(300, 14, factors=2)
    gappy = blanked(X, random)
    wild = gappy.copy()
    wild[:4] += 1000 * random.normal(size=(4, 14)) * (random.random((4, 14)) < 0.3)
    plain, found = estimate(gappy), estimate(wild)
    assert found.rank <= plain.rank + 2
    assert error_against_the_mean(
        found.filled[4:], gappy[4:], X[4:]
    ) < 1.25 * error_against_the_mean(plain.filled[4:], gappy[4:], X[4:])


def test_the_result_is_that_of_the_textbook_iteration(factor_table, random):
    gappy = blanked(factor_table(80, 8), random)
    filled = fill_with_means(gappy)
    for _ in range(300):
        mean, scale = filled.mean(axis=0), filled.std(axis=0)
        left, singular, right = np.linalg.svd((filled - mean) / scale, full_matrices=False)
        shrunk = singular[:2] - np.mean(singular[2:] ** 2) / singular[:2]
        filled = np.where(np.isnan(gappy), (left[:, :2] * shrunk) @ right[:2] * scale + mean, gappy)
        filled = filled.clip(np.nanmin(gappy, axis=0), np.nanmax(gappy, axis=0))
    assert np.abs((estimate(gappy, rank=2).filled - filled) / scale).max() < 0.01


def test_awkward_gaps(factor_table, random):
    gappy = blanked(np.insert(factor_table(40, 5), 0, 0.1, axis=1), random)
    gappy[7] = np.nan
    result = estimate(gappy, rank=99)
    assert result.rank == 4
    assert constant_columns(result.filled).tolist() == [True] + [False] * 5
    assert_allclose(result.filled[7], result.filled.mean(axis=0), atol=0.02)


def test_any_small_table_is_filled(random):
    for _ in range(150):
        X = random.integers(3, size=random.integers(2, 7, size=2)).astype(float)
        gappy = blanked(X, random, 0.3)
        if not np.isnan(gappy).all(axis=0).any():
            assert np.isfinite(estimate(gappy).filled).all()


def test_what_cannot_be_filled_is_named():
    with pytest.raises(DataError, match="Variable 2 has no values"):
        estimate([[1, np.nan], [2, np.nan]])
    with pytest.raises(DataError, match="infinite"):
        fill_with_means([[1, np.inf], [np.nan, 2]])


@pytest.mark.parametrize("k", [1, 3, 7])
def test_new_rows_get_the_conditional_mean(factor_table, random, k):
    X = factor_table(120, 7)
    model, gappy = fit(X[:100]), blanked(X[100:], random, 0.4)
    spectrum = model.eigenvalues.copy()
    spectrum[k:] = spectrum[min(k, 6) :].mean()
    covariance = model.weights * spectrum @ model.weights.T
    completed = model.prepare(complete_rows(model, gappy, k))
    for row, ours in zip(model.prepare(gappy), completed, strict=True):
        known = ~np.isnan(row)
        solved = np.linalg.solve(covariance[np.ix_(known, known)], row[known])
        assert_allclose(ours, covariance[:, known] @ solved, atol=1e-4)


def test_new_rows_of_exact_structure_are_recovered(factor_table):
    X = factor_table(30, 8, noise=0)
    gappy = X[25:].copy()
    gappy[:, [1, 4]] = np.nan
    assert_allclose(complete_rows(fit(X[:25]), gappy, 3), X[25:], atol=1e-5)


def test_a_small_far_group_is_estimated_like_its_own_members(random):
    X = random.normal(size=(300, 1)) + random.normal(size=(300, 8))
    X[:20, :4] += 20
    gappy = blanked(X, random, 0.1)
    missed = (estimate(gappy).filled - X)[:20, :4][np.isnan(gappy[:20, :4])]
    assert abs(np.median(missed)) < 2.5


def test_rows_that_settle_early_and_late_each_solve_their_own_equations():
    random = np.random.default_rng(0)
    basis = np.linalg.qr(random.normal(size=(30, 12)))[0] * 0.99
    gaps = random.random((200, 30)) < random.random((200, 1)) ** 3 / 2
    rows = np.where(gaps, 0, random.normal(size=gaps.shape))
    expected = [
        basis @ np.linalg.solve(np.eye(12) - basis[gap].T @ basis[gap], basis.T @ row)
        for row, gap in zip(rows, gaps, strict=True)
    ]
    assert_allclose(predict_gaps(rows, gaps, basis), expected, atol=1e-4)
