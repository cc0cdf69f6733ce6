"""The slips are worked here by the school formulas, apart from the code that recognizes them."""

import math
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.learn.practice.marking import marked
from pca_explorer.learn.practice.solution import Solution
from pca_explorer.tables.samples.exercise import exercise
from pca_explorer.tables.samples.generators import Recipe, generate
from pca_explorer.tables.samples.written import read

FOUR = np.array([[4.0, 11], [8, 4], [13, 5], [7, 14]])
THREE = np.array([[2.0, 9, 1], [4, 3, 7], [7, 5, 2], [1, 1, 4], [9, 8, 9], [3, 6, 2]])
TABLES = [exercise(np.random.default_rng(seed)) for seed in range(16)]


def by_hand(table, centre=True, less=1, root=1, normalize=True, row=False, digits=12):
    """Each step goes on from the last one as it was rounded."""
    mean = table.mean(axis=0).round(digits)
    x, y = (table - mean * centre).T
    a, b, d = (np.array([x @ x, x @ y, y @ y]) / (len(table) - less)).round(digits)
    roots = ((a + d + np.array([root, -root]) * math.hypot(a - d, 2 * b)) / 2).round(digits)
    vector = np.array([b, roots[0] - a])
    vector = (vector / (math.hypot(*vector) if normalize else 1)).round(digits)
    if row:  # of the matrix with the columns (p, q) and (−q, p)
        vector = vector * [1, -1]
    steps = {"mean": mean, "covariance": [a, b, d], "eigenvalues": roots, "eigenvector": vector}
    return steps | {"scores": x * vector[0] + y * vector[1]}


def mark(table, steps, digits=3, standardized=False):
    texts = {
        step: each.split() if isinstance(each, str) else [f"{x:.{digits}f}" for x in each]
        for step, each in steps.items()
    }
    found = marked(Solution(table, standardized), texts)
    return {step: " or ".join(found[step].causes) or found[step].verdict for step in steps}


def test_exercises_are_friendly():
    assert len({each.tobytes() for each in TABLES}) == len(TABLES)
    for table in TABLES:
        steps = by_hand(table)
        whole = np.r_[table.ravel(), steps["mean"], steps["covariance"], steps["eigenvalues"]]
        assert_allclose(whole, whole.round(), atol=1e-9)
        assert 5 <= len(table) <= 6 and table.min() >= 0 and table.max() < 32
        assert round(min(steps["eigenvector"] ** 2), 6) in (0.36, 0.2)


def test_a_link_that_was_handed_out_keeps_its_numbers():
    assert generate("exercise", Recipe(seed=7)).data.split()[1:] == [
        b"20,8",
        b"16,0",
        b"9,6",
        b"21,0",
        b"18,9",
        b"12,7",
    ]


@pytest.mark.parametrize(("digits", "sign"), [(2, 1), (4, -1)])
def test_right_answers_with_either_sign_and_carried_rounding(digits, sign):
    others = np.random.default_rng(0).integers(0, 30, (16, 7, 2)).astype(float)
    for table in [*TABLES, *others]:
        steps = by_hand(table, digits=digits)
        steps |= {step: sign * steps[step] for step in ("eigenvector", "scores")}
        assert {*mark(table, steps, digits).values()} == {"right"}


@pytest.mark.parametrize(
    ("slip", "cause", "shows_in"),
    [
        ({"less": 0}, "by n", "covariance eigenvalues"),
        ({"centre": False}, "not centred", "covariance eigenvalues eigenvector scores"),
        ({"normalize": False}, "not normalized", "eigenvector scores"),
        ({"root": -1}, "smaller", "eigenvector scores"),
        ({"row": True}, "row", "eigenvector scores"),
    ],
)
def test_each_slip_is_named_and_no_other(slip, cause, shows_in):
    for table, (digits, sign) in zip([*TABLES, FOUR], [(2, 1), (3, -1)] * 99, strict=False):
        steps = by_hand(table, **slip, digits=3)
        steps |= {step: sign * steps[step] for step in ("eigenvector", "scores")}
        expected = {step: cause if step in shows_in.split() else "right" for step in steps}
        if "root" in slip:
            expected["eigenvalues"] = "smallest first"
        assert mark(table, steps, digits) == expected
        last = shows_in.split()[-1]  # also with nothing entered before it
        assert mark(table, {last: steps[last]}, digits) == {last: cause}


def test_scores_of_rows_that_were_not_centred():
    for table in TABLES:
        scores = table @ by_hand(table)["eigenvector"]
        assert mark(table, {"scores": scores}) == {"scores": "not centred"}


def test_the_published_slip_whatever_the_signs():
    assert mark(FOUR, {"scores": "0.154 3.736 0.119 −4.009"}) == {"scores": "row"}
    first, second = np.array([-0.5574, 0.8303]), np.array([0.8303, 0.5574])
    for a, b in product((1, -1), repeat=2):
        row = np.column_stack([a * first, b * second])[0]
        said = "right" if a == b else "row"  # a symmetric matrix has its columns for rows
        steps = {"eigenvector": row, "scores": (FOUR - [8, 8.5]) @ row}
        assert mark(FOUR, steps) == dict.fromkeys(steps, said)


@pytest.mark.parametrize(
    ("step", "text", "said"),
    [
        ("mean", "8 8", "rough"),
        ("mean", "8 9", "rough"),
        ("mean", "8 7", "wrong"),
        ("mean", "32 34", "sum"),
        ("mean", "32/3 34/3", "mean by n − 1"),
        ("mean", "8 eight", "unreadable"),
        ("mean", "8", "open"),
        ("covariance", "14 11 23", "signs"),
        ("covariance", "11 -8 17", "by n"),
        ("covariance", "99 80 120", "not centred"),
        ("covariance", "3.74 -11 4.8", "deviation"),
        ("covariance", "14 -0.61 23", "correlation"),
        ("eigenvalues", "23 14", "diagonal"),
        ("eigenvalues", "91.15 19.85", "not divided"),
        ("eigenvalues", "30 6", "rough"),
        ("eigenvalues", "31 6.6", "wrong"),
        ("covariance", "42 -33 69", "not divided"),
        ("covariance", "1 -0.613 1", "standardized"),
        ("eigenvalues", "(37+√565)/2 (37-sqrt(565))/2", "right"),
        ("eigenvalues", "30,385 6,615", "right"),
        ("eigenvalues", "30.4 6.6", "right"),
        ("eigenvalues", "30.83 6.62", "wrong"),
        ("eigenvector", "0.55 -0.83", "right"),
        ("eigenvector", "-11/19.73 16.38/19.73", "right"),
        ("eigenvector", "-0.5 0.9", "rough"),
        ("eigenvector", "0 0", "wrong"),
        ("eigenvector", "1 -1.49", "not normalized"),
        ("scores", "4.3 -3.7 -5.7 5.1", "right"),
        ("scores", "4.315 -3.735 -5.705 5.125", "right"),  # from the weights −0.56 and 0.83
        ("scores", "4.3 3.7 -5.7 5.1", "signs"),
    ],
)
def test_entries_on_the_four_points(step, text, said):
    assert mark(FOUR, {step: text}) == {step: said}


def test_a_wrong_answer_is_not_carried_as_right():
    steps = {"covariance": "14 -10 23", "eigenvalues": "29.47 7.53"}
    assert mark(FOUR, steps) == {"covariance": "wrong", "eigenvalues": "follows"}
    steps = {"covariance": "14 11 23", "eigenvector": "0.557 0.830"}  # which a row gives too
    assert mark(FOUR, steps) == {"covariance": "signs", "eigenvector": "follows"}


@pytest.mark.parametrize("means", ["62 125", "61 124", "61.5 120"])
def test_whole_numbers_are_rounded_as_at_school(means):
    table = np.array([[61, 120.25], [62, 129]])  # 61.5 and 124.625
    assert mark(table, {"mean": means}) == {"mean": "right"}


def test_a_miscopied_number_gets_no_cause():
    random = np.random.default_rng(0)
    for table in TABLES:
        for step, right in by_hand(table).items():
            wrong = np.array(right)
            wrong[random.integers(len(wrong))] += 0.07 if step == "eigenvector" else 1
            assert mark(table, {step: wrong}) == {step: "wrong"}


def test_with_equal_eigenvalues_any_direction_is_right():
    square = np.array([[1.0, 1], [1, 3], [3, 1], [3, 3]])
    for vector in ([1, 0], [0, 1], [0.6, -0.8]):
        steps = {"eigenvalues": "4/3 4/3", "eigenvector": vector, "scores": (square - 2) @ vector}
        assert {*mark(square, steps).values()} == {"right"}
    assert mark(square, {"eigenvector": "1 1"}) == {"eigenvector": "not normalized"}


@pytest.mark.parametrize("standardized", [False, True])
def test_three_variables(standardized):
    def said(**steps):
        return [*mark(THREE, steps, 2, standardized).values()]

    deviation = THREE.std(axis=0, ddof=1)
    Z = (THREE - THREE.mean(axis=0)) / (deviation if standardized else 1)
    _, singular, rows = np.linalg.svd(Z)
    covariance, vector = np.cov(Z.T)[np.triu_indices(3)], rows[0].round(2)
    steps = {"covariance": covariance, "eigenvalues": singular**2 / 5, "eigenvector": vector}
    assert said(mean=THREE.mean(axis=0), **steps, scores=Z @ vector) == ["right"] * 5
    assert said(eigenvector=rows[2], scores=Z @ rows[1]) == ["smaller"] * 2
    assert said(eigenvector=rows[:, 0], scores=Z @ rows[:, 0]) == ["row"] * 2
    assert said(covariance=covariance * 5 / 6) == ["by n"]
    if standardized:
        assert said(deviation=THREE.std(axis=0), scores=Z @ vector * 1.2**0.5) == ["by n"] * 2
        assert said(deviation=deviation, covariance=np.cov(THREE.T)[np.triu_indices(3)]) == [
            *("right", "not standardized")
        ]
        assert said(deviation="0 0 0", eigenvalues="9 9 9", scores="9 " * 6) == ["wrong"] * 3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("−2,5", -2.5), ("– 3", -3), (".5", 0.5), ("007", 7), ("-1 1/2", -1.5), ("1e-03", 0.001)],
        *[("2/√5", 2 / 5**0.5), ("2√5/5", 2 / 5**0.5), ("SQRT 4", 2), ("1/2√4", 0.25), ("= 3", 3)],
        *[("2/5^0.5", 2 / 5**0.5), ("4^(1/2)", 2), ("8½", 8.5), ("−¾", -0.75)],
        *[(text, None) for text in ("", "1/0", "√-1", "9**9**9", "True", "1 2", "1e999", "1,2,3")],
        *[(text, None) for text in ("2020-01-05", "3/4/2020", "5–10", "(3)", "0x10", "1_0", "3in")],
    ],
)
def test_how_numbers_are_written(text, value):
    found = read(text, decimal_comma=True)
    assert (found and found.value) == pytest.approx(value)
