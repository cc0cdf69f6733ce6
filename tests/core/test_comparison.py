"""PERMANOVA and its companions, against vegan's adonis2, SciPy and counting by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core import DataError
from pca_core.comparison import benjamini_hochberg, holm, permanova, variable_tests
from pca_core.design import Design

ROW = np.arange(24)
GROUP, BLOCK = (ROW * ROW + ROW // 5) % 3, ROW // 6
X = np.c_[np.sin(ROW), np.cos(2 * ROW) + (ROW % 3 == 0) * 0.6, ROW * 7 % 11 / 5 + BLOCK / 2]


@pytest.mark.parametrize(
    ("rows", "blocks", "expected", "slack"),
    [
        # adonis2(X ~ g, method = "euclidean"), with 99,999 permutations
        (24, None, (0.296993725392, 0.0275070758533, 0.9406, 21), 0.01),
        # adonis2(X ~ b + g, by = "terms", permutations = how(blocks = b))
        (24, BLOCK, (0.38297682111, 0.0337535757077, 0.8914, 18), 0.01),
        (7, None, (1.61078791163, 0.446104271714, 0.161904761905, 4), 1e-9),  # every permutation
    ],
)
@pytest.mark.parametrize("copies", [1, 400])
def test_the_figures_are_vegans(rows, blocks, expected, slack, copies):
    """Copies of the variables make the table wide, and change no ratio."""
    found = permanova(np.tile(X[:rows] + 1e4, copies), GROUP[:rows], blocks, 9999)
    assert_allclose([found.f, found.r2], expected[:2], rtol=1e-9)
    assert found.p == pytest.approx(expected[2], abs=slack)
    assert found.residual_df == expected[3]


@pytest.mark.parametrize(
    ("codes", "blocks", "least"),
    [
        ([0, 0, 0, 1, 1, 1], None, 2 / 20),
        ([0, 0, 1, 1, 1], None, 1 / 10),
        ([0, 0, 1, 1, 2, 2], None, 6 / 90),
        ([0, 1] * 4, [0, 0, 1, 1, 2, 2, 3, 3], 2 / 16),
    ],
)
def test_the_clearest_difference_gives_the_least_p(codes, blocks, least):
    values = 100 * np.eye(3)[codes] + X[: len(codes)]
    found = permanova(values, codes, blocks)
    assert (found.p, found.least_p) == pytest.approx((least, least))


@pytest.mark.parametrize("small", [0, 3])
def test_many_rows_get_the_p_of_an_analysis_of_variance(small):
    random = np.random.default_rng(1)
    codes = np.r_[np.arange(20_000) % 3, [3] * small]
    values = random.normal(size=len(codes)) + 0.02 * codes
    expected = stats.f_oneway(*(values[codes == each] for each in set(codes)))
    found = permanova(np.c_[values, values, -values], codes, permutations=4000)
    assert found.method == "limit" and found.f == pytest.approx(expected.statistic)
    assert 0.01 < expected.pvalue < 0.9 and found.p == pytest.approx(expected.pvalue, abs=0.025)


def test_among_many_rows_a_small_group_keeps_the_long_tail():
    """One row in fifty is as far out as this group of one, which a normal curve would not allow."""
    values = (np.arange(10_000) % 50 == 0)[:, None]
    assert permanova(values, np.arange(10_000) == 0).p == pytest.approx(0.02, abs=0.012)


def test_rows_without_a_group_take_no_part():
    codes = np.where(ROW < 7, GROUP, -1)
    assert permanova(X, codes).f == pytest.approx(1.61078791163)


@pytest.mark.parametrize(("codes", "blocks"), [(ROW * 0, None), (ROW, None), (BLOCK // 2, BLOCK)])
def test_a_design_with_nothing_to_compare_is_refused(codes, blocks):
    with pytest.raises(DataError, match="two groups"):
        permanova(X, codes, blocks)


def test_variables_get_an_analysis_of_variance_of_their_measured_cells():
    values = np.random.default_rng(0).uniform(size=(24, 3))
    values[:6, 0] = values[ROW % 3 == 2, 1] = np.nan
    for column, p in zip(values.T, variable_tests(values, Design(ROW % 3)).p, strict=True):
        parts = [column[(each == ROW % 3) & ~np.isnan(column)] for each in range(3)]
        assert p == pytest.approx(stats.f_oneway(*filter(len, parts)).pvalue)


def test_pairs_get_the_paired_t_test():
    values = (np.sin(ROW) * (ROW % 2) + ROW // 2)[:, None]
    found = variable_tests(values, Design(ROW % 2, ROW // 2))
    assert_allclose(found.p, stats.ttest_rel(values[::2], values[1::2]).pvalue)


def test_a_small_wide_group_gets_welchs_test():
    values = np.sin(np.arange(110.0)) + np.r_[[0.7] * 10, [0] * 100]
    values[:10] += np.cos(np.arange(10) * 2.5) * 1.5
    assert stats.ttest_ind(values[:10], values[10:]).pvalue < 0.005
    welch = stats.ttest_ind(values[:10], values[10:], equal_var=False).pvalue
    found = variable_tests(values[:, None], Design((np.arange(110) < 10) * 1))
    assert found.p[0] == pytest.approx(welch, rel=0.02)


def test_one_rare_value_in_a_small_group_is_no_finding():
    """An F test gives p < 1e-6, but one row in 25 has that value."""
    values = (np.arange(200) % 25 == 0)[:, None] * 1.0
    assert 0.03 < variable_tests(values, Design((np.arange(200) < 1) * 1)).p[0] < 0.06


def test_among_many_ratings_of_few_rows_only_planted_ones_differ():
    """F tests alone find some in a fifth of these tables."""
    tables = np.random.default_rng(0).integers(1, 6, (100, 8, 500)) * 1.0
    design = Design(np.arange(8) // 4)

    def differ(table):
        return benjamini_hochberg(variable_tests(table, design).p) < 0.05

    assert sum(differ(table).any() for table in tables) <= 7
    tables[0, 4:, :10] += 15
    assert differ(tables[0])[:10].all()


def test_a_yes_or_no_that_follows_the_groups_survives_a_long_list():
    groups = (np.arange(200) < 60) * 1
    assert variable_tests(groups[:, None] * 1.0, Design(groups)).p[0] < 1e-9


def test_the_corrections():
    p = np.array([0.04, np.nan, 0.01, 0.03, 0.7])
    assert_allclose(holm(p), [0.09, np.nan, 0.04, 0.09, 0.7])
    known = ~np.isnan(p)
    assert_allclose(benjamini_hochberg(p)[known], stats.false_discovery_control(p[known]))
