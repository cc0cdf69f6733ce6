import subprocess
import sys
import tracemalloc
from decimal import Decimal, getcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from pca_core import DataError, constant_columns, fit

POWERS = {"standard": 1, "pareto": 0.5, "none": 0}
SHAPES = [(60, 7), (7, 60), (12, 12), (13, 12), (2, 5), (30, 1)]
every_scaling = pytest.mark.parametrize("scaling", POWERS)
tall_and_wide = pytest.mark.parametrize("shape", [(80, 9), (9, 80)])


def prepared(X, scaling):
    centred = X.astype(float) - X[0]
    centred -= centred.mean(axis=0)
    return centred / centred.std(axis=0, ddof=1) ** POWERS[scaling]


def assert_agrees_with_svd(X, scaling, rank=None, max_components=None):
    model = fit(X, scaling, max_components)
    rank = rank or min(len(X) - 1, X.shape[1])
    count = min(rank, max_components or rank)
    expected = np.linalg.svd(prepared(X, scaling), compute_uv=False) ** 2 / (len(X) - 1)
    assert_allclose(model.eigenvalues, expected[:count], rtol=1e-6)
    assert_allclose(model.total_variance, expected.sum(), rtol=1e-9)
    assert_allclose(model.weights.T @ model.weights, np.eye(count), atol=1e-7)
    assert model.complete == (count == rank)
    return model


def with_spectrum(random, shape, singular):
    left = random.normal(size=(shape[0], len(singular)))
    left = np.linalg.qr(left - left.mean(axis=0))[0]
    return (left * singular) @ np.linalg.qr(random.normal(size=(shape[1], len(singular))))[0].T


def test_four_points(four_points):
    model = fit(four_points, "none")
    assert_allclose(model.mean, [8, 8.5])
    assert_allclose(model.eigenvalues, [30.38486432, 6.61513568])
    assert_allclose(model.weights[:, 0], [-0.55738997, 0.83025082])
    scores = model.project(four_points, 1)
    assert_allclose(scores[:, 0], [4.30518692, -3.73612869, -5.69282771, 5.12376947])
    assert_allclose(model.reconstruct(scores)[0], [5.600332, 12.074385])


def test_cloud_of_200_points():
    random = np.random.RandomState(1)
    X = (random.random_sample((2, 2)) @ random.normal(size=(2, 200))).T
    model = fit(X, "none")
    assert_allclose(model.eigenvalues, [0.7625315, 0.0184779], atol=1e-7)
    assert_allclose(model.weights[:, 0], [0.94446029, 0.32862557])
    scores = model.project(X, 1)
    assert_allclose(scores[:3, 0], [-0.67676923, 1.07121393, -0.72791236])
    rebuilt = [[-0.60566999, -0.22648439], [1.0452307, 0.34794757]]
    assert_allclose(model.reconstruct(scores)[:2], rebuilt)


@every_scaling
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("noise", [0.5, 0])
@pytest.mark.parametrize("shape", [*SHAPES, (30_001, 21), (41, 13_001)])
def test_matches_scikit_learn_with_signs(factor_table, shape, noise, order, scaling):
    X = np.asarray(factor_table(*shape, noise=noise), order=order)
    X.flags.writeable = False
    rank = min(shape[0] - 1, shape[1], 99 if noise else 3)
    model, Z = fit(X, scaling), prepared(X, scaling)
    peer = PCA(rank, svd_solver="full").fit(Z)
    assert_allclose(model.eigenvalues, peer.explained_variance_, rtol=1e-8)
    assert_allclose(model.shares, peer.explained_variance_ratio_, rtol=1e-8)
    if (len(X), scaling) != (2, "standard"):  # there every weight ties
        assert np.abs(model.weights - peer.components_.T).max() < 1e-7
        assert np.abs(model.project(X) - peer.transform(Z)).max() < 1e-6


@every_scaling
@pytest.mark.parametrize("shape", SHAPES)
def test_properties(factor_table, random, shape, scaling):
    X = factor_table(*shape)
    model = assert_agrees_with_svd(X, scaling)
    assert_allclose(model.shares.sum(), 1)
    for k in range(len(model.eigenvalues) + 1):
        residual = (X - model.reconstruct(model.project(X, k))) / model.scale
        assert_allclose((residual**2).sum() / (len(X) - 1), model.eigenvalues[k:].sum(), atol=1e-9)
    moved = fit(random.permutation(X) + 50, scaling)
    assert_allclose(moved.eigenvalues, model.eigenvalues)
    assert_allclose(moved.weights, model.weights, atol=1e-8)


AWKWARD = {
    "huge offset": lambda X: X + 1e9,
    "tiny units": lambda X: X * 1e-100,
    "huge units": lambda X: X * 1e100,
    "wild scales": lambda X: X * np.logspace(7, -2, X.shape[1]),
    "integers": lambda X: (X * 1000).astype(np.int64) + 10**15,
    "bytes": lambda X: np.clip(X * 5 + 128, 0, 255).astype(np.uint8),
    "single precision": lambda X: (X + 1000).astype(np.float32),
    "sorted": lambda X: X[np.argsort(X[:, 0])],
    "drifting": lambda X: X + 1e5 * np.linspace(0, 1, len(X))[:, None] ** 4,
    "wild first row": lambda X: X + 1e6 * (np.arange(len(X)) == 0)[:, None],
    "strided view": lambda X: np.repeat(X, 2, axis=1)[::-1, ::2],
}


@every_scaling
@pytest.mark.parametrize("shape", [(80, 9), (9, 80), (60_000, 9)])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data(factor_table, kind, shape, scaling):
    assert_agrees_with_svd(AWKWARD[kind](factor_table(*shape)), scaling)


@every_scaling
@pytest.mark.parametrize("shape", [(300, 30), (31, 300), (20_000, 30)])
@pytest.mark.parametrize("decades", [3, 3.9, 4.1, 6, 9])
def test_spread_spectrum(random, decades, shape, scaling):
    assert_agrees_with_svd(with_spectrum(random, shape, np.logspace(0, -decades, 30)), scaling)


@every_scaling
@pytest.mark.parametrize("shape", [(300, 30), (30, 300)])
def test_spread_and_deficient_at_once(random, shape, scaling):
    assert_agrees_with_svd(with_spectrum(random, shape, np.logspace(0, -7, 8)), scaling, rank=8)


def test_scales_beyond_the_svd(factor_table):
    """The eigenvalues' product is the determinant, which units change by a known factor."""
    X, units = factor_table(200, 40), np.random.default_rng(1).permutation(np.logspace(-9, 9, 40))
    expected = np.linalg.slogdet(np.cov(X.T))[1] + 2 * np.log(units).sum()
    assert_allclose(np.log(fit(X * units, "none").eigenvalues).sum(), expected, atol=1e-8)


def test_two_variables_twenty_orders_apart(four_points):
    getcontext().prec = 100
    a, b, c = Decimal(14) * 10**20, Decimal(-11), Decimal(23) / 10**20
    gap = ((a - c) ** 2 + 4 * b * b).sqrt()
    expected = [float((a + c + gap) / 2), float((a + c - gap) / 2)]
    assert_allclose(fit(four_points * [1e10, 1e-10], "none").eigenvalues, expected, rtol=1e-10)


@every_scaling
@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_total_column_adds_no_component(factor_table, offset, scaling):
    X = factor_table(500, 5) + offset
    assert_agrees_with_svd(np.column_stack([X, X.sum(axis=1), X[:, 0]]), scaling, rank=5)


@every_scaling
@pytest.mark.parametrize("offset", [0, 1e9])
def test_repeated_rows_add_no_component(factor_table, offset, scaling):
    X = factor_table(6, 50) + offset
    assert_agrees_with_svd(np.vstack([X, X[:3], X[:2].mean(axis=0)]), scaling, rank=5)


@tall_and_wide
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_too_extreme_to_square(factor_table, shape, unit):
    X = factor_table(*shape)
    assert_allclose(fit(X * unit).project(X * unit), fit(X).project(X), atol=1e-9)
    with pytest.raises(DataError, match="too large or too small"):
        fit(X * unit, "none")


@every_scaling
@tall_and_wide
@pytest.mark.parametrize("values", [[7], [0], [0.1], [0.3, 0.1 + 0.2], [1e300]])
def test_a_constant_has_no_weight(factor_table, shape, values, scaling):
    X = factor_table(*shape)
    padded = np.insert(X, 2, np.resize(values, len(X)), axis=1)
    model, plain = fit(padded, scaling), fit(X, scaling)
    assert np.flatnonzero(constant_columns(padded)).tolist() == [2]
    assert not model.weights[2].any()
    assert (model.variances[2], model.scale[2]) == (0, 1)
    assert_allclose(model.eigenvalues, plain.eigenvalues)
    assert_allclose(model.reconstruct(model.project(padded)), padded)


def test_one_odd_cell_makes_a_variable():
    X = np.ones((100_000, 4))
    X[77_777, 1], X[5, 2], X[:, 3] = 1.001, np.nan, np.nan
    assert constant_columns(X).tolist() == [True, False, True, True]


def test_a_tie_in_sign_goes_to_the_first_variable(random):
    for _ in range(50):
        assert (fit(random.normal(size=(9, 2))).weights[0] > 0).all()


@pytest.mark.parametrize("shape", [(700, 420), (420, 700)])
@pytest.mark.parametrize(
    ("factors", "noise", "scaling"),
    [(3, 0.5, "standard"), (40, 0.5, "none"), (0, 1, "standard"), (3, 0, "none"), (5, 0, "pareto")],
)
def test_leading_components(factor_table, shape, factors, noise, scaling):
    X = factor_table(*shape, factors, noise)
    leading = assert_agrees_with_svd(X, scaling, None if noise else factors, max_components=5)
    assert_allclose(leading.weights, fit(X, scaling).weights[:, :5], atol=1e-5)


@pytest.mark.parametrize("shape", [(700, 420), (420, 700)])
def test_leading_components_with_equal_eigenvalues_and_a_constant(random, shape):
    X = with_spectrum(random, shape, np.r_[[9.0] * 4, np.linspace(3, 1, 200)]) + 1e6
    model = fit(np.insert(X, 0, 0.1, axis=1), "none", 5)
    assert_allclose(model.eigenvalues * (len(X) - 1), [81, 81, 81, 81, 9], rtol=1e-6)
    assert not model.weights[0].any()


def test_leading_components_among_noise_in_a_large_table(factor_table):
    X = factor_table(1300, 1250, factors=2)
    expected = np.linalg.eigvalsh(np.corrcoef(X.T))[:-7:-1]
    assert_allclose(fit(X, max_components=6).eigenvalues, expected, rtol=1e-9)


@tall_and_wide
@pytest.mark.parametrize("most", [1, 3, 4, 8, 9, 500])
def test_max_components(factor_table, shape, most):
    assert_agrees_with_svd(factor_table(*shape), "standard", max_components=most)
    assert_agrees_with_svd(factor_table(*shape, noise=0), "none", rank=3, max_components=most)


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[1, 2]], "two rows"),
        (np.empty((0, 3)), "two rows"),
        (np.empty((3, 0)), "No variable varies"),
        ([[1, 2], [1, 2]], "No variable varies"),
        ([[1, np.nan], [1, 2]], "Variable 2 is missing"),
        ([[1, 2], [3, np.nan], [4, 1]], r"Variable 2 is missing \(NaN\) in row 2"),
        ([[1, 2, np.inf], [3, 4, np.inf]], "Variable 3 is infinite"),
        ([[1, 2], [3, 1], [-np.inf, 5]], "Variable 1 is infinite in row 3"),
        ([1, 2, 3], "two dimensions"),
        ([["a", "b"], ["c", "d"]], "real numbers"),
        ([[1j, 2], [3, 4]], "real numbers"),
        ([[1, 2], [3]], "real numbers"),
    ],
)
def test_bad_data_names_its_cause(X, cause):
    with pytest.raises(DataError, match=cause):
        fit(X)


def test_a_gap_far_down_a_large_table(factor_table):
    X = factor_table(100_000, 8)
    X[99_998, 5] = np.inf
    with pytest.raises(DataError, match="Variable 6 is infinite in row 99999"):
        fit(X)


def test_bad_settings(four_points):
    with pytest.raises(DataError, match="scaling"):
        fit(four_points, "unit")
    with pytest.raises(DataError, match="one component"):
        fit(four_points, max_components=0)


@pytest.mark.parametrize("order", "CF")
def test_a_tall_table_is_not_copied(random, order):
    X = np.asarray(random.random((600_000, 20)), order=order)
    before = X[::1000].copy()
    tracemalloc.start()
    fit(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < X.nbytes / 5
    assert_array_equal(X[::1000], before)


def test_a_few_components_of_square_noise_need_little_memory(random):
    X = random.standard_normal((1300, 1350))
    tracemalloc.start()
    model = fit(X, "none", max_components=3)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2.6 * X.nbytes
    with threadpool_limits(1):
        expected = np.linalg.eigvalsh(np.cov(X.T))[:-4:-1]
    assert_allclose(model.project(X).var(axis=0, ddof=1), expected)


def test_an_ordinary_analysis_imports_neither_scipy_nor_scikit_learn():
    code = """
import sys
from pca_core import adequacy, bootstrap, fit, groups, missing, outliers, rotation, selection
fit([[1, 2], [3, 1], [4, 4]])
assert not {"scipy", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
