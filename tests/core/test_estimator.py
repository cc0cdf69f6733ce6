import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition
from sklearn.datasets import load_iris
from sklearn.utils.estimator_checks import parametrize_with_checks

from pca_core.estimator import PCA


@parametrize_with_checks([PCA(), PCA(2, "none")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_stands_in_for_scikit_learn():
    X = load_iris(as_frame=True).data
    ours, theirs = PCA(2, "none").fit(X), decomposition.PCA(2, svd_solver="full").fit(X)
    for name in ["components", "explained_variance", "explained_variance_ratio", "singular_values"]:
        assert_allclose(getattr(ours, f"{name}_"), getattr(theirs, f"{name}_"))
    scores = ours.transform(X)
    assert_allclose(scores, theirs.transform(X))
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores))
    assert list(ours.get_feature_names_out()) == ["pca0", "pca1"]


def test_a_fraction_is_not_a_count(four_points):
    with pytest.raises(ValueError, match="whole number"):
        PCA(0.9).fit(four_points)
