import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_argmin

from pca_explorer.learn.applications import digits

X, LABELS = load_digits(return_X_y=True)


def sorted_share(view):
    centres = [view[digit == LABELS].mean(axis=0) for digit in range(10)]
    return np.mean(pairwise_distances_argmin(view, np.array(centres)) == LABELS)


def test_the_error_is_against_the_clean_digits():
    found = digits.noisy(4)
    assert found.error == pytest.approx(4, rel=0.01)
    for k in (1, found.best_k, 64):
        reference = PCA(k, svd_solver="full").fit(found.values)
        rebuilt = reference.inverse_transform(reference.transform(found.values))
        assert found.errors[k - 1] == pytest.approx(np.sqrt(np.mean((rebuilt - X) ** 2)))


def test_more_noise_calls_for_fewer_components():
    assert 1 < digits.noisy(8).best_k < digits.noisy(2).best_k < 64


def test_components_sort_the_digits_as_scikit_learns_do():
    reference = PCA(2, svd_solver="full").fit_transform(X)
    assert digits.by_components(2).share == pytest.approx(sorted_share(reference))


def test_no_pair_of_pixels_beats_the_best():
    best = digits.by_pixels(2)
    assert best.share == pytest.approx(sorted_share(X[:, best.columns]))
    pairs = [(kept, other) for kept in best.columns for other in range(64)]
    assert max(sorted_share(X[:, pair]) for pair in pairs) == pytest.approx(best.share)
