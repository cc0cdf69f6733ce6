import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_explorer.learn.applications import classify
from pca_explorer.learn.applications.classify import Contest, Entry
from pca_explorer.notice import InputError


def task(sizes, gaps=0):
    codes = np.repeat(np.arange(-1, len(sizes)), [gaps, *sizes])
    values = np.random.default_rng(0).normal(size=(len(codes), 3))
    return classify.task(values, codes, "abcdef", "kind", "standard")


def test_accuracy_is_that_of_a_pipeline_fitted_inside_each_fold():
    X, y = load_wine(return_X_y=True)
    found = classify.contest(classify.task(X, y, "abc", "cultivar", "standard"))

    def accuracy(*steps):
        pipeline = make_pipeline(StandardScaler(), *steps, KNeighborsClassifier(5))
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        return np.mean(cross_val_predict(pipeline, X, y, cv=folds) == y)

    assert found.without.accuracy == pytest.approx(accuracy())
    assert [*found.with_pca] == [1, 2, 3, 4, 5, 7, 10]
    for k, entry in found.with_pca.items():
        assert entry.accuracy == pytest.approx(accuracy(PCA(k, svd_solver="full")))


def test_small_classes_and_gaps_are_left_out_and_named():
    found = task([5, 4, 9], gaps=2)
    assert np.bincount(found.classes).tolist() == [5, 0, 9]
    assert [each.message.split(": ")[-1] for each in found.notices] == ["2 rows.", "b."]


def test_two_classes_need_enough_rows():
    with pytest.raises(InputError, match="at least two groups need 5 rows"):
        task([20, 4, 4])


def test_many_rows_are_sampled():
    found = task([4000, 4000])
    assert len(set(found.rows)) == 5000
    assert "5,000 of the 8,000" in found.notices[0].message


def test_a_fold_in_which_nothing_varies_is_a_message():
    values = np.zeros((10, 2))
    values[0] = 1
    with pytest.raises(InputError, match="held back"):
        classify.contest(classify.task(values, np.arange(10) % 2, "ab", "kind", "none"))


@pytest.mark.parametrize(
    ("accuracy", "seconds", "helps"),
    [(0.9, 0.5, True), (0.9, 0.95, False), (0.8, 0.1, False), (0.95, 2.0, True)],
)
def test_pca_helps_if_more_accurate_or_as_accurate_and_faster(accuracy, seconds, helps):
    assert Contest(Entry(0.9, 1.0), {2: Entry(accuracy, seconds)}, 0.5).helps(2) == helps
