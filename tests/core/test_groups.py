import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial import ConvexHull, Delaunay

from pca_core import DataError, fit
from pca_core.groups import column_correlations, contrast, eta_squared, outline

TILT = np.array([[3, 1], [0, 0.5]])


@pytest.mark.parametrize(("kind", "factor"), [("new-row", 2 * 143 / 120), ("mean", 2 * 11 / 120)])
def test_an_ellipse_has_the_stated_radius(random, kind, factor):
    points = random.normal(size=(12, 2)) @ TILT
    result = outline(points, kind, 0.9)
    offsets = result.points - points.mean(axis=0)
    radii = (offsets @ np.linalg.inv(np.cov(points.T)) * offsets).sum(axis=1)
    assert result.kind == kind
    assert result.inside == np.count_nonzero(Delaunay(result.points).find_simplex(points) >= 0)
    assert_allclose(radii, factor * stats.f.ppf(0.9, 2, 10))
    assert_array_equal(result.points[0], result.points[-1])


@pytest.mark.parametrize("rows", [5, 30])
@pytest.mark.parametrize("kind", ["new-row", "mean"])
def test_an_ellipse_covers_what_it_claims(random, kind, rows):
    hits = []
    for points in random.normal(size=(1500, rows + 1, 2)) @ TILT:
        x, y = (outline(points[1:], kind).points - (points[0] if kind == "new-row" else 0)).T
        hits.append((x[:-1] * y[1:] > y[:-1] * x[1:]).all())
    assert_allclose(np.mean(hits), 0.95, atol=0.017)


@pytest.mark.parametrize("rows", [3, 4, 50, 20_000])
@pytest.mark.parametrize("on_a_grid", [False, True])
def test_the_hull(random, rows, on_a_grid):
    points = random.normal(size=(rows, 2)) @ TILT
    points = np.round(points * 4) if on_a_grid else points
    path = outline(points, "hull").points
    x, y = path.T
    assert_array_equal(path[0], path[-1])
    assert_allclose((x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2, ConvexHull(points).volume)
    assert (Delaunay(path).find_simplex(points, tol=1e-9) >= 0).all()


def test_groups_too_small_or_flat_for_an_ellipse(random):
    assert outline(random.normal(size=(4, 2)), "mean").kind == "hull"
    line = outline(np.outer(np.arange(9), [1, 2]), "new-row")
    assert (line.kind, line.points.tolist()) == ("hull", [[0, 0], [8, 16], [0, 0]])
    assert outline(np.outer(random.normal(size=99), [0.1, 0.7]), "new-row").kind == "hull"
    for rows in (0, 1, 9):
        assert outline(np.ones((rows, 2)), "new-row") is None


def test_eta_squared():
    scores = np.array([[1.0, 1], [3, 3], [5, 1], [7, 3], [99, 99]])
    assert_allclose(eta_squared(scores, np.array([0, 0, 2, 2, -1], np.int8)), [0.8, 0])
    for codes in ([0, 0, 0, 0, -1], [0, 1, 2, 3, 4], [-1] * 5):
        assert eta_squared(scores, np.array(codes)) is None


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_a_correlation_does_not_depend_on_the_unit(size):
    found = column_correlations([[1], [3], [5], [7]], size * np.array([1, 2, 4, 3]))
    assert_allclose(found, [0.8])  # 8 / sqrt(20 · 5)


def test_column_correlations(random):
    scores, values = random.normal(size=(20, 3)), np.r_[np.nan, random.normal(size=19) + 1e6]
    assert_allclose(
        column_correlations(scores, values), np.corrcoef(values[1:], scores[1:].T)[0, 1:]
    )
    assert column_correlations(scores, np.full(20, 0.1)) is None
    assert column_correlations(scores, np.full(20, np.nan)) is None


@pytest.mark.parametrize("rows", [30, 130_001])
def test_contrast(factor_table, rows):
    X, chosen = factor_table(rows, 4), [2, 5, rows - 1]
    inside, outside = X[chosen].mean(axis=0), np.delete(X, chosen, axis=0).mean(axis=0)
    result = contrast(X, fit(X, "pareto"), chosen)
    assert_allclose([result.inside, result.outside], [inside, outside])
    assert_allclose(result.difference, (inside - outside) / X.std(axis=0, ddof=1))


@pytest.mark.parametrize("rows", [[], [0, 1, 2, 3]])
def test_a_contrast_needs_two_sides(four_points, rows):
    with pytest.raises(DataError, match="inside"):
        contrast(four_points, fit(four_points), rows)


@pytest.mark.parametrize("end", [[0, 3], [3, 0], [3, -6]])
def test_the_hull_of_a_line_is_its_ends(end):
    points = np.outer([1, 3, 0, 2], end) / 3
    assert outline(points, "hull").points.tolist() == [[0, 0], end, [0, 0]]


def test_the_hull_does_not_depend_on_units(random):
    points, units = random.normal(size=(50, 2)), [1e-20, 1e20]
    assert_allclose(outline(points * units, "hull").points, outline(points, "hull").points * units)
