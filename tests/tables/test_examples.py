import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets

from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.reconstruction import pictures
from pca_explorer.analysis.run import run
from pca_explorer.notice import InputError
from pca_explorer.tables.samples.generators import GENERATORS, Recipe, generate
from pca_explorer.ui.samples import SAMPLES, sample_project
from tests.data import codes, reference


@pytest.mark.parametrize(
    ("key", "eigenvalues"),
    [("four-points", [30.38486432, 6.61513568]), ("cloud", [0.7625315, 0.0184779])],
)
def test_the_worked_examples(key, eigenvalues):
    assert_allclose(run(sample_project(key)).model.eigenvalues, eigenvalues, rtol=1e-6)


@pytest.mark.parametrize("key", ["iris", "wine", "breast-cancer", "digits"])
def test_examples_match_scikit_learn(key):
    values = getattr(datasets, f"load_{key.replace('-', '_')}")().data
    result = run(sample_project(key))
    expected = reference(values, standardize=key != "digits")[0].explained_variance_
    assert_allclose(result.model.eigenvalues[:4], expected[:4])
    assert result.colour


def test_a_digit_is_a_picture():
    picture = pictures(run(sample_project("digits").changed({"k": 61})), 5)
    assert_allclose(picture.rebuilt, datasets.load_digits().images[5], atol=1e-8)


@pytest.mark.parametrize("key", sorted(GENERATORS.keys() - {"exercise"}))
def test_generators_follow_their_seed_and_size(key):
    assert generate(key, Recipe()).data == generate(key, Recipe()).data
    assert generate(key, Recipe()).data != generate(key, Recipe(seed=1)).data
    assert run(sample_project(key, Recipe(size=41))).rows == 41


def test_each_generator_teaches_its_lesson():
    tilted = run(sample_project("tilted-2d", Recipe(size=5000, angle=60, spread=4))).model
    assert np.degrees(np.arctan2(*tilted.weights[::-1, 0])) == pytest.approx(60, abs=1)
    assert np.sqrt(tilted.eigenvalues) == pytest.approx([4, 0.3], rel=0.05)
    assert parallel_job(run(sample_project("factors", Recipe(factors=4)))).run().k == 4
    assert "dominant-variable" in codes(run(sample_project("mixed-units")).notices)
    assert run(sample_project("curve")).kept_share < 0.7


@pytest.mark.parametrize("key", sorted(SAMPLES.keys() - {"mixed-units"}))
def test_no_sample_opens_with_a_warning(key):
    assert [n.message for n in run(sample_project(key)).notices if n.severity != "routine"] == []


def test_generators_obey_the_limits():
    with pytest.raises(InputError, match="100,000,000 cells"):
        generate("factors", Recipe(size=1_000_000, variables=20_000))
