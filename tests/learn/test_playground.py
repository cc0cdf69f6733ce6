import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.learn.playground import numbers, sections


@pytest.mark.parametrize("name", numbers.SHAPES)
def test_the_sweep_is_the_variance_of_the_projections(name):
    points = numbers.SHAPES[name]
    sweep = numbers.sweep(numbers.fitted(points))
    turn = np.radians(sweep.degrees)
    assert_allclose(sweep.along, (points @ [np.cos(turn), np.sin(turn)]).var(axis=0, ddof=1))
    assert_allclose(sweep.along + sweep.across, np.cov(points.T).trace())
    assert sweep.along[sweep.best] == pytest.approx(np.linalg.eigvalsh(np.cov(points.T))[-1])


@pytest.mark.parametrize("points", [*numbers.SHAPES.values(), np.empty((0, 2))])
def test_points_survive_an_address(points):
    assert_allclose(numbers.from_text(numbers.as_text(points)), points)


@pytest.mark.parametrize(
    "text", ["x", "1-2_3", "1-2-3", "21-1", "-1-2", "nan-1", "1-1_" * 60 + "1-1"]
)
def test_other_text_is_not_points(text):
    assert numbers.from_text(text) is None


@pytest.mark.parametrize("count", [0, 1, 3])
def test_equal_points_have_no_components(count):
    assert numbers.fitted(np.ones((count, 2))) is None


def test_points_on_a_line_have_a_second_eigenvalue_of_zero():
    model = numbers.fitted(np.array([[0.0, 0], [3, 4]]))
    assert_allclose(numbers.both_eigenvalues(model), [12.5, 0])


@pytest.mark.parametrize("name", numbers.SHAPES)
def test_a_flat_curve_has_no_peak(name):
    model = numbers.fitted(numbers.SHAPES[name])
    _, drawing = sections.turning(model, numbers.sweep(model), 0)
    assert ("peaks" in drawing["caption"]) == (name != "Ring")
