import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core import DataError, fit
from pca_core.bootstrap import bootstrap
from pca_core.missing import complete_rows, estimate
from pca_core.permutation import Ties, permuted_eigenvalues
from pca_core.prediction import leave_one_out_errors
from pca_core.selection import (
    broken_stick,
    close_pairs,
    cross_validation,
    kaiser,
    parallel_analysis,
)


def model_with(eigenvalues, copies=1):
    axes = np.diag(np.sqrt(eigenvalues))
    return fit(np.tile(np.vstack([axes, -axes]), (copies, 1)), "none")


@pytest.mark.parametrize("method", [parallel_analysis, cross_validation])
@pytest.mark.parametrize("shape", [(300, 20), (40, 2_600), (12_001, 15)])
@pytest.mark.parametrize("factors", [0, 3])
def test_the_hidden_factors_are_counted(factor_table, method, shape, factors):
    X = factor_table(*shape, factors, noise=1)
    assert method(X, fit(X)).k == factors


@pytest.mark.parametrize("shape", [(200, 6), (15, 40), (30_000, 4)])
def test_draws_are_distributed_like_plain_permutations(random, shape):
    X = np.sort(random.exponential(size=shape), axis=0)
    model, draws = fit(X, "pareto"), 400 if len(X) < 1000 else 150
    Z = model.prepare(X)
    plain = [np.linalg.eigvalsh(np.cov(random.permuted(Z, axis=0).T))[-1] for _ in range(draws)]
    ours = permuted_eigenvalues(X, model, draws, 0, None)
    assert_allclose(ours.sum(axis=1), model.total_variance)
    assert abs(ours[:, 0].mean() - np.mean(plain)) < 0.35 * np.std(plain)
    assert_allclose(ours[:, 0].std(), np.std(plain), rtol=0.3)


def test_noise_passes_parallel_analysis_one_time_in_twenty(random):
    tables = random.normal(size=(200, 100, 5))
    found = [parallel_analysis(X, fit(X), seed=seed).k > 0 for seed, X in enumerate(tables)]
    assert 0.02 <= np.mean(found) <= 0.1


def test_the_seed_decides_the_thresholds(factor_table):
    X = factor_table(50, 5)
    first, again, other = (parallel_analysis(X, fit(X), seed=s).thresholds for s in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).all()


def test_a_held_out_cell_is_predicted_as_if_it_were_a_gap(factor_table):
    X = factor_table(50, 6)
    model, row = fit(X[1:]), X[:1]
    predicted = complete_rows(model, np.where(np.eye(6), np.nan, row), 2).diagonal()
    errors = leave_one_out_errors(model, model.prepare(row), 2)
    assert_allclose(errors, (row - predicted) / model.scale, atol=1e-6)


def test_the_validated_error_rises_again(factor_table):
    X = factor_table(40, 20, noise=1)
    errors = cross_validation(X, fit(X)).errors
    assert errors[0] == 1
    assert errors[3] < 0.6
    assert errors[-1] > 1.2 * errors[3]


def test_rules_of_thumb():
    # The average is 25, and the stick's pieces are 52.1, 27.1, 14.6 and 6.3.
    assert kaiser(model_with([55, 26, 15, 4])) == 2
    assert broken_stick(model_with([55, 26, 15, 4])) == 1
    assert broken_stick(model_with([55, 28, 10, 7])) == 2
    assert kaiser(model_with([1, 1, 1])) == broken_stick(model_with([1, 1, 1])) == 0


def test_close_pairs():
    # With 200 rows the sampling error is a tenth of the eigenvalue.
    assert close_pairs(model_with([100, 89, 81, 10], copies=25)) == (1,)


def test_too_little_data_is_named(four_points):
    with pytest.raises(DataError, match="four rows"):
        cross_validation(four_points[:3], fit(four_points[:3]))
    with pytest.raises(DataError, match="two variables"):
        cross_validation(four_points[:, :1], fit(four_points[:, :1]))
    line = np.outer([-1, 0, 0, 1], [1, 2, 3])  # only the first batch varies
    with pytest.raises(DataError, match="rows that differ"):
        cross_validation(line, fit(line), ties=Ties(batches=np.array([0, 1, 1, 0])))


@pytest.mark.parametrize(
    "work",
    [
        lambda X, progress: parallel_analysis(X, fit(X), progress=progress),
        lambda X, progress: cross_validation(X, fit(X), progress=progress),
        lambda X, progress: bootstrap(X, fit(X), 2, repeats=20, progress=progress),
        lambda X, progress: estimate(np.where(X > 10, np.nan, X), progress=progress),
    ],
)
def test_progress_rises_to_one_and_can_stop_the_work(factor_table, work):
    X, reports = factor_table(60, 6), []
    work(X, reports.append)
    assert len(reports) > 5
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        work(X, lambda done: 1 / (done < 0.5))
