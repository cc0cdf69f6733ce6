import os
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition
from sklearn.datasets import load_iris

from pca_core.estimator import PCA


def test_every_scikit_learn_check_passes():
    """In a new process, since one check runs only if SciPy is imported with this variable set."""
    code = """
from sklearn.utils.estimator_checks import check_estimator
from pca_core.estimator import PCA
for estimator in PCA(), PCA(2, "none"):
    assert {result["status"] for result in check_estimator(estimator)} == {"passed"}
"""
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"SCIPY_ARRAY_API": "1"}, check=True
    )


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
