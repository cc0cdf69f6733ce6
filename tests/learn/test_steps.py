import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_core import fit
from pca_explorer.learn.steps import comparison, numbers
from pca_explorer.notice import InputError
from pca_explorer.tables.samples.typed import typed_source

FOUR = np.array([[4.0, 11], [8, 4], [13, 5], [7, 14]])


def table(rows=40, variables=5):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, variables)) @ random.normal(size=(variables, variables)) + 9


def test_the_covariance_is_of_the_data_as_fitted():
    X = table()
    assert_allclose(numbers.covariance(X, fit(X, "none"), 3), np.cov(X[:, :3].T))
    assert_allclose(numbers.covariance(X, fit(X), 10), np.corrcoef(X.T))


@pytest.mark.parametrize("units", [(1, 1), (3, 1), (1e6, 1e-6), (1e-6, 1e6)])
def test_the_paper_route_reaches_the_eigenvector(units):
    X = FOUR * units
    found = numbers.quadratic(np.cov(X.T), fit(X, "none"))
    reference = PCA(svd_solver="full").fit(X).components_[0]
    assert_allclose(found.unit * np.sign(found.unit @ reference), reference, atol=1e-14)
    assert found.trace == pytest.approx(np.cov(X.T).trace())


def test_uncorrelated_variables_have_an_axis_for_pc1():
    X = np.array([[1.0, 0], [-1, 0], [0, 2], [0, -2]])
    model = fit(X, "none")
    found = numbers.quadratic(np.cov(X.T), model)
    assert found.direction is None
    assert_allclose(found.unit, [0, 1], atol=1e-15)
    assert numbers.slip(X, model) is None


def test_the_slip_gives_the_published_wrong_scores():
    found = numbers.slip(FOUR, fit(FOUR, "none"))
    assert_allclose(found.scores, [0.154, 3.736, 0.119, -4.009], atol=5e-4)
    assert found.variance == pytest.approx(found.scores.var(ddof=1))


@pytest.mark.parametrize("scaling", ["standard", "none", "pareto"])
@pytest.mark.parametrize("shape", [(40, 5), (4, 17), (2, 2)])
def test_scikit_learn_agrees(shape, scaling):
    X = table(*shape)
    assert comparison.compare(comparison.fit_both(X, fit(X, scaling)), 2).agrees


def test_the_check_notices_a_wrong_fit():
    X = table()
    found = comparison.compare(comparison.fit_both(X, fit(X[1:], "none")), 2)
    assert not any(pair.agrees for pair in (found.eigenvalues, found.scores, found.rebuilt))


def test_a_flip_is_reported_and_is_no_disagreement():
    X = table()
    found = comparison.compare(comparison.fit_both(X, fit(X)), 2, flips=(1,))
    assert found.flipped == [1]
    assert found.agrees


def test_only_very_large_tables_are_checked_in_part(monkeypatch):
    assert comparison.checked_shape(1_000_000, 20) == (1_000_000, 20)
    assert comparison.checked_shape(200, 20_000) == (200, 20_000)
    monkeypatch.setattr(comparison, "_MOST_CELLS", 100)
    X = table()
    fits = comparison.fit_both(X, fit(X))
    assert fits.values.shape == (20, 5)
    assert comparison.compare(fits, 2).agrees


def test_the_conventions_of_other_tools():
    X = table()
    found = comparison.conventions(X[0], fit(X, "none"), fit(X))
    Z = StandardScaler().fit_transform(X)
    reference = PCA(svd_solver="full").fit(Z)
    scores = reference.transform(Z)[:, 0]
    loading = np.corrcoef(scores, X[:, 0])[0, 1]
    assert_allclose(
        found["StandardScaler"],
        [reference.explained_variance_[0], scores[0], reference.components_[0, 0]],
    )
    assert_allclose(found["FactoMineR"], [scores.var(), scores[0], loading])
    assert_allclose(found["psych"], [scores.var(), scores[0] / scores.std(ddof=1), loading])
    assert found["divisor n"][0] == pytest.approx(np.linalg.eigvalsh(np.cov(X.T, ddof=0))[-1])


def test_typed_cells_skip_what_is_wholly_empty():
    cells = {"x": ["1,5", "", "−2"], "y": ["", " ", ""], "z": [" 3", "", "4"]}
    source, names = typed_source(cells)
    assert names == ["x", "z"]
    assert source.data.decode("utf-8-sig").split() == ["x,z", "1.5,3", "-2.0,4"]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["1", "ten"], "Row 2 of column y holds “ten”"),
        (["inf", "1"], "Row 1 of column y holds “inf”"),
        (["1", ""], "Row 2 of column y is empty"),
        (["", ""], "at least two columns"),
    ],
)
def test_a_bad_typed_cell_is_named(y, message):
    with pytest.raises(InputError, match=message):
        typed_source({"x": ["1", "2"], "y": y})


@pytest.mark.parametrize(
    ("x", "numbers"),
    [
        (["1,000", "2.5"], [1000, 2.5]),
        (["1,250", "2,5"], [1.25, 2.5]),
        (["1,250", "0,125"], [1.25, 0.125]),
        (["1,234,567", "1,000.5"], [1234567, 1000.5]),
        (["1.000,5", "1 000"], [1000.5, 1000]),
        (["3/4", "1e3"], [0.75, 1000]),
    ],
)
def test_commas_in_a_typed_table(x, numbers):
    source, _ = typed_source({"x": x, "y": ["1", "2"]})
    assert [float(line.split(b",")[0]) for line in source.data.split()[1:]] == numbers
