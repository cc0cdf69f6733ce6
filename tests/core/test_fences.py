import numpy as np

from pca_core.extremes import fences, tamed


def test_rows_that_repeat_in_a_cycle_are_all_ordinary():
    X = np.random.default_rng(0).normal(size=(40_000, 2))
    X[::4, 0] = np.nan  # a gap every fourth quarter
    X[:, 1] += np.tile([0, 50, 100, 150], 10_000)  # four sites in turn
    np.testing.assert_array_equal(tamed(X), X)


def test_a_column_without_values_has_no_fences():
    assert fences(np.full((10, 1), np.nan)).tolist() == [[-np.inf], [np.inf]]
