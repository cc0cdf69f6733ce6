import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core import DataError, fit, outliers
from pca_core.extremes import driving_rows
from pca_core.outliers import distances, limits, new_row_limits, row_contributions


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


def test_the_limits_of_t2_follow_their_formulas(factor_table):
    X = factor_table(25, 6)
    model = fit(X)
    result = limits(model, distances(model, X, 2), 2, 0.99)
    assert_allclose(result.t2, 24**2 / 25 * stats.beta.ppf(0.99, 1, 11))
    expected = 2 * 624 / (25 * 23) * stats.f.ppf(0.99, 2, 23)
    assert_allclose(new_row_limits(X, model, 2, 0.99).t2, expected)


def plane_and_noise(random, rows):
    """Q at k = 2 is chi-squared with six degrees of freedom."""
    return random.normal(size=(rows, 8)) * [1000, 500, 1, 1, 1, 1, 1, 1]


@pytest.mark.parametrize("confidence", [0.9, 0.95, 0.999])
@pytest.mark.parametrize("spoiled", [0, 1, 200])
def test_the_limit_of_q_is_the_true_one_whatever_odd_rows_there_are(random, confidence, spoiled):
    X = plane_and_noise(random, 2000)
    X[:spoiled, 2:] += 12 * random.choice([-1, 1], (spoiled, 6))
    model, truth = fit(X, "none"), stats.chi2.ppf(confidence, 6)
    found = limits(model, distances(model, X, 2), 2, confidence).q
    assert_allclose([found, new_row_limits(X, model, 2, confidence).q], truth, rtol=0.12)


def test_a_limit_is_extrapolated_where_too_few_rows_would_pass_it(random):
    tables = [plane_and_noise(random, 150) for _ in range(40)]
    found = [limits(m := fit(X, "none"), distances(m, X, 2), 2, 0.999).q for X in tables]
    assert_allclose(np.median(found), stats.chi2.ppf(0.999, 6), rtol=0.12)


def test_long_tails_do_not_collapse_a_limit(random):
    X, new = np.split(random.lognormal(size=(30_000, 8)), [20_000])
    model = fit(X)
    inner, outer = limits(model, distances(model, X, 2), 2), new_row_limits(X, model, 2)
    for rows, bounds in ((X, inner), (new, outer)):
        found = distances(model, rows, 2)
        assert_allclose(
            [np.mean(found.t2 > bounds.t2), np.mean(found.q > bounds.q)], 0.05, atol=0.025
        )


def test_rows_on_a_ring_refute_the_formula_for_t2(random):
    angles = random.uniform(0, 2 * np.pi, 500)
    X = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) + random.normal(
        0, 0.1, (500, 3)
    )
    model = fit(X, "none")
    found = distances(model, X, 2)
    result = limits(model, found, 2)
    assert not result.t2_by_formula
    assert_allclose(np.mean(found.t2 > result.t2), 0.05, atol=0.01)


def test_estimated_cells_have_no_part_in_q():
    model = fit(np.vstack([np.diag([9.0, 3, 2, 1]), -np.diag([9.0, 3, 2, 1])]), "none")
    estimated = np.array([[0, 0, 0, 0], [0, 1, 0, 0], [0, 1, 1, 1]], bool)
    found = distances(model, [[5, 1, 2, 3], [5, 99, 2, 3], [5, 1, 2, 3]], 1, estimated)
    assert_allclose(found.q, [14, 13 / 0.75, 0], atol=1e-12)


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


def test_a_few_coarse_ratings_are_not_flagged_wholesale(random):
    rates = []
    for _ in range(30):
        X = np.digitize(random.normal(size=(300, 1)) + random.normal(size=(300, 3)), [-0.6, 0.6])
        found = distances(model := fit(X), X, 2)
        rates.append(np.mean(found.q > limits(model, found, 2).q))
    assert np.mean(rates) < 0.08
