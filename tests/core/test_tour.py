"""Every frame of the tour is a true picture, held against scikit-learn in all the variables."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from pca_core import fit
from pca_core.rotation import rotate, with_rotation
from pca_core.tour import tour
from tests.data import reference


def table(rows, variables):
    random = np.random.default_rng(variables)
    mixed = random.normal(size=(rows, 8)) * 0.7 ** np.arange(8) @ random.normal(size=(8, variables))
    return (mixed + random.normal(0, 0.2, mixed.shape)) * random.uniform(1, 50, variables) + 100


def standardized(X):
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


def views(path):
    """Nine on each way, ending where the spins lead."""
    for before, pose in pairwise(path.poses):
        for part in np.linspace(0, 1, 9):
            view = before.view
            for spin in pose.spins:
                view = spin.of(view, part)
            yield view
        assert_allclose(view, pose.view, atol=1e-6)


def picture(path, model, X, stop):
    pose = [each for each in path.poses if each.stop == stop][-1]
    rows = path.coordinates(model, X)
    return (rows @ path.kept if pose.flat else rows) @ pose.view @ pose.lens


CASES = [
    # rows, variables, k, axes, flips
    (30, 1, 1, [0], [0]),
    (30, 2, 1, [0, 1], []),
    (30, 2, 1, [0, 1], [1]),  # this or the one before is a mirror image
    (30, 2, 2, [1, 0], [0, 1]),
    (30, 3, 2, [0, 1], [0]),
    (30, 3, 3, [2, 0], []),
    (90, 64, 2, [0, 1], []),
    (90, 64, 10, [11, 3], [3]),
    (9, 3000, 3, [0, 1], [1]),
]


@pytest.mark.parametrize(("rows", "variables", "k", "axes", "flips"), CASES)
def test_frames_are_orthogonal_projections_that_end_on_the_scores(rows, variables, k, axes, flips):
    X, shown = table(rows, variables), [*dict.fromkeys([variables - 1, 0, variables // 2])]
    model, (pca, scores), Z = fit(X).flipped(flips), reference(X), standardized(X)
    signs = np.sign((pca.components_[: len(model.eigenvalues)] * fit(X).weights.T).sum(axis=1))
    signs[flips] *= -1
    path = tour(model, model, k, shown, axes)
    coordinates = path.coordinates(model, X)
    assert coordinates.shape[1] <= 16
    assert_allclose(coordinates, Z @ path.basis, atol=1e-9)
    whole = np.vstack([path.basis, np.eye(coordinates.shape[1])[-2:]])  # with the spare dimensions
    for view in views(path):
        assert_allclose((whole @ view).T @ (whole @ view), np.eye(2), atol=1e-9)
        assert (pdist(coordinates @ view) <= pdist(Z) + 1e-9).all()

    for stop in 3, 6:
        drawn = picture(path, model, X, stop)[:, : len(axes)]
        assert_allclose(drawn, scores[:, axes] * signs[axes], atol=1e-8)
    across, widest = np.linalg.eigvalsh(np.cov(picture(path, model, X, 2).T))
    assert_allclose(widest, pca.explained_variance_[0])
    assert variables == 1 or across > 0.499 * pca.explained_variance_[1]
    rebuilt = scores[:, :k] @ pca.components_[:k]
    assert_allclose((coordinates @ path.kept)[:, : len(shown)], rebuilt[:, shown], atol=1e-8)
    home = path.poses[0].view[: len(shown)]
    assert_allclose(picture(path, model, X, 0), Z[:, shown] @ home, atol=1e-8)
    assert_allclose(picture(path, model, X, 5), rebuilt[:, shown] @ home, atol=1e-8)


def test_two_variables_turn_in_their_plane_and_only_a_mirror_image_leaves_it():
    X, left = table(30, 2), []
    for model in fit(X), fit(X).flipped([1]):
        path = tour(model, model, 1, [0, 1], [0, 1])
        drawn = [path.coordinates(model, X) @ view for view in views(path)]
        left.append(not all(np.allclose(pdist(each), pdist(standardized(X))) for each in drawn))
        assert left[-1] == (np.linalg.det(model.weights) < 0)
    assert sorted(left) == [False, True]


@pytest.mark.parametrize("method", ["varimax", "promax"])
@pytest.mark.parametrize("axes", [[0, 1], [2, 4]])
def test_rotated_scores_need_a_stretch_which_is_a_move_of_its_own(method, axes):
    X = table(60, 7)
    model, (pca, scores) = fit(X), reference(X)
    rotation = rotate(model, 3, method)
    path = tour(model, with_rotation(model, rotation), 3, [0, 1, 2], axes)
    scores[:, :3] = scores[:, :3] / np.sqrt(pca.explained_variance_[:3]) @ rotation.matrix
    for stop in 3, 6:
        assert_allclose(picture(path, model, X, stop), scores[:, axes], atol=1e-8)
    for view in views(path):
        assert_allclose(view.T @ view, np.eye(2), atol=1e-9)
    for before, pose in pairwise(path.poses):
        assert np.allclose(before.view, pose.view) or np.allclose(before.lens, pose.lens)


def test_the_flattening_is_seen_even_if_the_next_component_was_not_computed():
    X = table(40, 9)
    for k in 1, 2, 3:
        model = fit(X, max_components=k)
        path = tour(model, model, k, [0, 1, 2], [0, 1][:k])
        side = [each for each in path.poses if each.stop == 4][-1].view
        assert np.linalg.norm(side - path.kept @ side) > 0.9
        assert_allclose(side.T @ side, np.eye(2), atol=1e-9)
