"""The cuts against scikit-learn, and the search against planted truths."""

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

from pca_core import fit
from pca_core.clusters import ward
from pca_core.valleys import blurred, separation
from pca_explorer.analysis.k_means import k_means, natural_cut
from tests.data import reference

WINE = reference(load_wine().data)[1][:, :3]


@pytest.mark.parametrize("count", [2, 3, 5])
def test_ward_is_that_of_scikit_learn(count):
    assert (
        adjusted_rand_score(ward(WINE, count), AgglomerativeClustering(count).fit_predict(WINE))
        == 1
    )


def test_there_are_no_more_centres_than_different_rows():
    assert len(k_means(np.repeat(np.eye(3), 5, axis=0) + 1e-16 * WINE[:15], 6)) == 3


def species(random, places):
    """Counts of species that each like one stretch of a gradient, as Hellinger's roots."""
    counts = random.poisson(60 * np.exp(-(((places[:, None] - np.linspace(0, 1, 30)) / 0.3) ** 2)))
    return np.sqrt(counts / counts.sum(axis=1, keepdims=True))


CLOUDS = {
    "horseshoe": lambda r: fit(X := species(r, r.random(300))).project(X, 2),
    "three quarters of a ring": lambda r: (
        np.cos(4.7 * r.random((300, 1)) + [0, np.pi / 2]) + 0.1 * r.normal(size=(300, 2))
    ),
    "cigar": lambda r: r.normal(size=(500, 2)) @ [[1, 1], [0, 0.05]],
    "square": lambda r: r.random((500, 2)),
    "line": lambda r: r.random((500, 1)) + 0.01 * r.normal(size=(500, 2)),
    "two tails": lambda r: r.lognormal(size=(500, 2)),
    "two ratings": lambda r: np.clip(np.rint(3 + r.normal(size=(2000, 2))), 1, 5),
    "yes or no": lambda r: 1.0 * (r.random((500, 3)) < 0.4),
    "few rows, many components": lambda r: r.normal(size=(40, 20)),
}


@pytest.mark.parametrize("shape", CLOUDS)
def test_one_cloud_has_one_centre(shape):
    tables = [CLOUDS[shape](np.random.default_rng(seed)) for seed in range(5)]
    counts = [len(natural_cut(fit(each).project(blurred(each, None)))) for each in tables]
    assert counts == [1] * 5


@pytest.mark.parametrize("sizes", [(8, 8), (950, 40, 10), (30,) * 12])
def test_planted_clusters_are_found_whatever_their_sizes(sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    points = 12.0 * np.column_stack(np.divmod(truth, 4))
    points += np.random.default_rng(0).normal(size=points.shape)
    assert adjusted_rand_score(truth, natural_cut(points).parts(points)) == 1


def test_clusters_along_a_horseshoe_are_found():
    random, truth = np.random.default_rng(0), np.arange(150) % 3
    X = species(random, random.normal(0.15 + 0.35 * truth, 0.04))
    points = fit(X).project(X, 2)
    assert adjusted_rand_score(truth, natural_cut(points).parts(points)) == 1


def test_long_clusters_side_by_side_are_found():
    truth = np.arange(300) % 2
    points = np.random.default_rng(0).normal(size=(300, 2)) * [15, 1] + np.outer(truth, [15, 9])
    assert adjusted_rand_score(truth, natural_cut(points).parts(points)) == 1


@pytest.mark.parametrize(("between", "apart"), [(20, "clear"), (300, "touching"), (700, None)])
def test_two_blocks_of_a_thousand_rows_with_fewer_between(between, apart):
    line = np.r_[np.linspace(0, 1, 1000), np.linspace(1, 2, between), np.linspace(2, 3, 1000)]
    assert separation(line[:, None], 1 * (line > 1.5)) == apart
