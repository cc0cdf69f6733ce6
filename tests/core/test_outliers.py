import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core import DataError, fit, outliers
from pca_core.outliers import distances, driving_rows, limits, new_row_limits, row_contributions


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(30, 6), (8, 40), (90_001, 6)])
def test_distances_follow_their_definitions(factor_table, shape, order):
    X = np.asarray(factor_table(*shape) + 1e9, order=order)
    model = fit(X, "pareto")
    Z, V = (X - model.mean) / model.scale, model.weights[:, :2]
    found = distances(model, X, 2)
    assert_allclose(found.t2, ((Z @ V) ** 2 / model.eigenvalues[:2]).sum(axis=1))
    assert_allclose(found.q, ((Z - Z @ V @ V.T) ** 2).sum(axis=1))
    parts = row_contributions(model, X[3], 2)
    assert_allclose([parts.t2.sum(), parts.q.sum()], [found.t2[3], found.q[3]])


def test_limits_follow_their_formulas(factor_table):
    X = factor_table(25, 6)
    model = fit(X)
    found = distances(model, X, 2)
    mean, variance = found.q.mean(), found.q.var(ddof=1)
    result = limits(model, found, 2, 0.99)
    assert_allclose(result.t2, 24**2 / 25 * stats.beta.ppf(0.99, 1, 11))
    assert_allclose(result.q, variance / 2 / mean * stats.chi2.ppf(0.99, 2 * mean**2 / variance))
    expected = 2 * 624 / (25 * 23) * stats.f.ppf(0.99, 2, 23)
    assert_allclose(new_row_limits(X, model, 2, 0.99).t2, expected)


@pytest.mark.parametrize(("rows", "repeats"), [(20, 200), (100, 60), (2_500, 4)])
def test_limits_flag_one_ordinary_row_in_twenty(factor_table, rows, repeats):
    rates = []
    for _ in range(repeats):
        X, new = np.split(factor_table(rows + 1000, 10), [rows])
        model = fit(X)
        fitted, unseen = distances(model, X, 3), distances(model, new, 3)
        inner, outer = limits(model, fitted, 3), new_row_limits(X, model, 3)
        flags = fitted.t2 > inner.t2, fitted.q > inner.q, unseen.t2 > outer.t2, unseen.q > outer.q
        rates.append([flagged.mean() for flagged in flags])
    assert_allclose(np.mean(rates, axis=0), 0.05, atol=0.016)


def test_ample_rows_need_no_cross_validation(factor_table, monkeypatch):
    X = factor_table(outliers.AMPLE_ROWS * 8, 8)
    quick = new_row_limits(X, fit(X), 2).q
    monkeypatch.setattr(outliers, "AMPLE_ROWS", np.inf)
    assert_allclose(quick, new_row_limits(X, fit(X), 2).q, rtol=0.01)


def test_the_broken_variable_is_blamed(factor_table):
    X = factor_table(200, 12, noise=0.1)
    row = X[0] + 3 * X[:, 7].std() * np.eye(12)[7]
    assert row_contributions(fit(X), row, 3).q.argmax() == 7


def test_nothing_is_left_at_full_rank(factor_table):
    X = factor_table(4, 9)
    model = fit(X)
    found = distances(model, X, 3)
    assert found.q is None
    assert limits(model, found, 3) == outliers.Limits(None, None)
    assert new_row_limits(X, model, 3).q is None
    assert row_contributions(model, X[0], 3).q is None


def test_bad_settings(four_points):
    with pytest.raises(DataError, match="confidence"):
        new_row_limits(four_points, fit(four_points), 1, 95)
    with pytest.raises(DataError, match="one component"):
        distances(fit(four_points), four_points, 0)


def test_a_wild_row_drives_a_component(factor_table):
    X = factor_table(40, 6)
    X[17] -= 500
    model = fit(X)
    ((component, row, fraction),) = driving_rows(model, model.project(X, 2))
    assert (component, row) == (0, 17)
    assert 0.95 < fraction <= 39 / 40


@pytest.mark.parametrize("shape", [(2, 3), (3, 3), (4, 17), (6, 3), (10, 200), (30, 4)])
def test_ordinary_rows_drive_nothing(random, shape):
    tables = random.normal(size=(200, *shape))
    assert sum(bool(driving_rows(fit(X), fit(X).project(X))) for X in tables) <= 1
