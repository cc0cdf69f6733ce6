import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

from pca_core import DataError, fit
from pca_core.adequacy import SingularError, adequacy
from pca_core.missing import estimate
from pca_core.selection import cross_validation, parallel_analysis


@pytest.mark.parametrize("scaling", ["standard", "none", "pareto"])
@pytest.mark.parametrize("most", [None, 2])
def test_units_and_scaling_do_not_matter(factor_table, scaling, most):
    X = factor_table(60, 6)
    expected, X = adequacy(X, fit(X)), X * np.logspace(-8, 8, 6)
    result = adequacy(X, fit(X, scaling, most))
    assert_allclose(result.kmo_by_variable, expected.kmo_by_variable)
    assert_allclose(result.chi2, expected.chi2)


def test_a_complete_model_needs_no_data(four_points):
    result = adequacy(np.full((4, 2), np.nan), fit(four_points))
    assert_allclose([result.kmo, result.chi2, result.df], [0.5, -1.5 * np.log(201 / 322), 1])


@pytest.mark.parametrize("most", [None, 2])
@pytest.mark.parametrize("mix", [[1, 0, 0], [2, -1, 3], [0, 0, 0]])
def test_the_redundant_variable_is_named(factor_table, mix, most):
    X = factor_table(60, 6)
    X = np.insert(X, 3, X[:, :3] @ mix, axis=1)
    with pytest.raises(SingularError, match="Variable 4") as raised:
        adequacy(X, fit(X, max_components=most))
    assert raised.value.variable == 3


def test_too_few_rows(factor_table):
    X = factor_table(6, 6)
    with pytest.raises(SingularError, match="more rows") as raised:
        adequacy(X, fit(X))
    assert raised.value.variable is None


def test_uncorrelated_variables_have_no_kmo():
    X = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    with pytest.raises(DataError, match="no two variables"):
        adequacy(X, fit(X))


def test_with_gaps_kmo_is_nearly_that_of_the_whole_table(random):
    X = load_iris().data
    estimated = random.random(X.shape) < 0.1
    filled = estimate(np.where(estimated, np.nan, X)).filled
    assert_allclose(adequacy(filled, fit(filled), estimated).kmo, 0.540, atol=0.04)  # psych::KMO


@pytest.mark.parametrize("in_blocks", [False, True])
def test_estimates_do_not_fool_bartlett_or_the_count_of_components(random, in_blocks):
    fooled = []
    for X in random.normal(size=(60, 100, 10)):
        estimated = random.random(X.shape) < 0.3
        if in_blocks:
            estimated = np.outer(np.arange(100) < 50, np.arange(10) < 5)
        filled = estimate(np.where(estimated, np.nan, X), rank=3).filled
        model = fit(filled)
        fooled.append(
            [
                adequacy(filled, model, estimated).p < 0.05,
                parallel_analysis(filled, model, 40, estimated=estimated).k > 0,
                cross_validation(filled, model, estimated=estimated).k > 0,
            ]
        )
    assert (np.mean(fooled, axis=0) < 0.14).all()
