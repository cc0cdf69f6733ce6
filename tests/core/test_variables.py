import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core import fit, variables
from pca_core.reconstruction import error_by_k, error_by_variable

every_scaling = pytest.mark.parametrize("scaling", ["standard", "none", "pareto"])


@every_scaling
def test_correlations_are_those_with_the_scores(factor_table, scaling):
    X = factor_table(40, 5)
    padded = np.insert(X, 5, 0.1, axis=1)
    model = fit(padded, scaling)
    expected = np.corrcoef(X.T, model.project(padded).T)[:5, 5:]
    assert_allclose(variables.correlations(model), np.vstack([expected, np.zeros(5)]))


@every_scaling
def test_an_arrow_ends_at_the_row_rebuilt_two_deviations_out(factor_table, scaling):
    model = fit(factor_table(40, 3), scaling)
    tips = model.reconstruct(np.diag(2 * np.sqrt(model.eigenvalues)))
    assert_allclose(model.mean + variables.arrows(model).T, tips)


def test_correlation_matrix(factor_table):
    X = factor_table(40, 4) + 1e8
    expected = np.eye(5)
    expected[:4, :4] = np.corrcoef(X.T)
    assert_allclose(variables.correlation_matrix(np.insert(X, 4, 0.1, axis=1)), expected)
    for unit in (1e-150, 1e150):
        assert_allclose(variables.correlation_matrix(X * unit), np.corrcoef(X.T))
    assert_allclose(variables.correlation_matrix(np.ones((3, 2))), np.eye(2))


@pytest.mark.parametrize("rows", [30, 150_000])
def test_moments_pass_over_gaps(random, rows):
    X = random.exponential(size=(rows, 4)) + 1e6
    X[random.random(X.shape) < 0.2] = np.nan
    X[2:-1, 3], X[:2, 3], X[-1, 3] = np.nan, [1, 2], 6
    one_value = np.r_[np.nan, 5, np.full(rows - 2, np.nan)]
    padded = np.column_stack([X, np.full(rows, 0.1), np.full(rows, np.nan), one_value])
    assert_allclose(variables.variances(padded), [*np.nanvar(X, axis=0, ddof=1), 0, 0, 0])
    expected = stats.skew(X, nan_policy="omit")
    assert_allclose(variables.skewness(padded), [*expected, 0, 0, 0], rtol=1e-6)


def test_only_units_make_a_variable_dominant(random):
    X = random.normal(size=(100, 4))
    assert variables.dominant_variable(fit(X * [1, 1, 50, 2], "none")) == 2
    assert variables.dominant_variable(fit(X * [1, 1, 50, 2])) is None
    assert variables.dominant_variable(fit(X[:, :2] * [1, 2], "none")) is None
    assert variables.dominant_variable(fit(X[:, :1], "none")) is None


@every_scaling
@pytest.mark.parametrize("most", [None, 3])
@pytest.mark.parametrize("shape", [(30, 6), (6, 30)])
def test_errors_equal_those_of_rebuilding(factor_table, shape, most, scaling):
    X = factor_table(*shape)
    model = fit(X, scaling, most)
    assert len(error_by_k(model)) == len(model.eigenvalues) + 1
    for k, share in enumerate(error_by_k(model)):
        residual = X - model.reconstruct(model.project(X, k))
        errors = error_by_variable(model, k)
        assert_allclose(errors.rmse, np.sqrt((residual**2).mean(axis=0)), atol=1e-9)
        assert_allclose(errors.lost, residual.var(axis=0) / X.var(axis=0), atol=1e-9)
        lost = ((residual / model.scale) ** 2).sum() / (model.prepare(X) ** 2).sum()
        assert_allclose(share, lost, atol=1e-12)
