import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core import DataError, fit


@pytest.mark.parametrize("order", "CF")
def test_chosen_scores_keep_their_digits_under_a_huge_offset(factor_table, order):
    X = np.asarray(factor_table(70_001, 9) + 1e12, order=order)
    model = fit(X)
    scores = model.scores(X, [4, 1])
    assert scores.flags.f_contiguous
    assert (
        np.abs(scores - ((X - model.mean) / model.scale) @ model.weights[:, [4, 1]]).max() < 1e-12
    )


def test_no_rows_have_no_scores(four_points):
    assert fit(four_points).project(np.empty((0, 2))).shape == (0, 2)


def test_a_flip_only_mirrors(factor_table):
    X = factor_table(20, 3)
    model = fit(X)
    flipped = model.flipped({1})
    assert_allclose(flipped.project(X), model.project(X) * [1, -1, 1])
    assert_allclose(flipped.reconstruct(flipped.project(X)), X)


@pytest.mark.parametrize(("share", "k"), [(0, 1), (9 / 14, 1), (0.65, 2), (0.93, 3), (1, 3)])
def test_k_for_share(share, k):
    axes = np.diag([3, 2, 1])
    assert fit(np.vstack([axes, -axes]), "none").k_for_share(share) == k


def test_wrong_sizes_are_named(four_points):
    model = fit(four_points)
    with pytest.raises(DataError, match="3 variables"):
        model.project(np.ones((1, 3)))
    with pytest.raises(DataError, match="2 components"):
        model.project(four_points, 3)
