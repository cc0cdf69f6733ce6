from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_explorer.learn.applications import classify
from pca_explorer.learn.applications.classify import Contest, Entry
from pca_explorer.learn.applications.classify_sections import outcome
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


def contest(won, lost, rows, seconds, ks=1):
    """With PCA, `won` rows become right and `lost` rows wrong."""
    without, with_pca = np.arange(rows) >= won, np.arange(rows) < rows - lost
    return Contest(
        Entry(without, 1.0), dict.fromkeys(range(1, ks + 1), Entry(with_pca, seconds)), 0.5
    )


@pytest.mark.parametrize(
    ("won", "lost", "rows", "seconds", "verdict"),
    [
        (3, 3, 90, 0.5, "helps: about as accurate, and 2.0 times as fast"),
        (3, 3, 90, 0.95, "does not help: about as accurate, and not clearly faster"),
        (0, 9, 90, 0.1, "does not help: less accurate"),
        (50, 0, 1000, 2.0, "helps: more accurate, and slower"),
        (1, 0, 90, 2.0, "does not clearly help: not clearly more accurate"),
        (0, 4, 90, 0.5, "does not clearly help: not clearly less accurate"),
    ],
)
def test_the_verdict_allows_for_chance(won, lost, rows, seconds, verdict):
    assert verdict in outcome(task([5, 5]), contest(won, lost, rows, seconds), 1, "").answer


def test_chance_is_judged_by_the_sign_test_and_allows_for_every_k_tried():
    for won, lost in product(range(1, 14), repeat=2):
        p = binomtest(won, won + lost).pvalue * (10 if won > lost else 1)
        assert contest(won, lost, 90, 1.0, ks=10).beyond_chance(1) == (p < 0.05)
