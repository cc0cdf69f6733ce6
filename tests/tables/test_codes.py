"""Codes for missing values: single cases, then how often planted ones are missed or made up."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from pca_explorer.tables.guesses.codes import find_codes
from tests.data import codes, csv

RANDOM = np.random.default_rng(0)
AGES = [*range(18, 90, 2)] * 2
RATINGS = [1, 2, 5, 3, 4, 4, 3, 2] * 5


def beside_measurements(values):
    others = np.random.default_rng(0).normal(5, 1, (len(values), 3)).round(2)
    return csv(pd.DataFrame(others, columns=[*"abc"]).assign(x=values, d=others.sum(axis=1)))


def gaps(table):
    counts = {name: int(np.isnan(table.column(name)).sum()) for name in table.number_names}
    return {name: count for name, count in counts.items() if count}


@pytest.mark.parametrize("rows", [4, 10, 150])
@pytest.mark.parametrize("code", [-999, -99, -9999, -99.9])
def test_one_negative_code_in_iris_is_missing(read, rows, code):
    frame = pd.DataFrame(load_iris().data[:rows], columns=[*"abcd"])
    frame.loc[2, "c"] = code
    table = read(csv(frame))
    assert gaps(table) == {"c": 1} and table.unread == {}


@pytest.mark.parametrize(
    ("values", "planted"),
    [
        (RATINGS, [99]),
        (RATINGS, [98, 99, 99]),
        (RATINGS, [77, 88, 99]),
        (RATINGS, [-9, -8]),
        (RATINGS, [-999, 999]),
        ([*range(11)] * 4, [99]),
        ([0, 1, 1] * 9, [99]),
        (AGES, [999]),
        ([*AGES, 97, 98, 99], [999]),
        (AGES, [-9] * 3),
        (RANDOM.lognormal(8, 2, 50).round(), [-999]),
        (RANDOM.normal(0, 300, 50).round(1), [-9999]),
        (RANDOM.normal(10, 8, 200).round(1), [-200] * 9),
    ],
)
def test_an_unmistakable_code_is_missing(read, values, planted):
    table = read(beside_measurements([*values, *planted]))
    assert gaps(table) == {"x": len(planted)}
    assert np.isnan(table.column("x")[len(values) :]).all()


@pytest.mark.parametrize(
    "values",
    [
        *([*AGES, old] for old in (97, 98, 99)),
        [*range(20, 61), 97],
        [*range(20, 61), 99],
        [80, 95, 60, 99],
        [*RANDOM.integers(60, 99, 50), 99, 99, 99, 99],
        [199, 249, 99, 149, 299, 199, 249, 149, 999],
        [4.99, 9.99, 14.99, 19.99, 9.99, 4.99, 24.99, 99.99],
        [1, 1, 2, 3, 5, 8, 13, 30, 70, 150, 2, 4, 1, 999],
        [0] * 90 + [1, 2, 3, 1, 5, 8, 2, 13, 4, 99],
        [0] * 40 + [99],
        [3, 2, 4, 3, 2, 97],
        [-1, 0, 1] * 9,
        [*range(-999, 1000, 37)],
        [*range(3, 900, 31), -100],
        [*range(1, 10)] * 4,
        [1, 3, 5, 7, 9] * 8,
        [0, 1, 0, 0, 1, 9],
        [300, 500, 100, 1200, 800, 400, 900, 200, 700, 600, -200],
        [-100, -35, 12, 40, -8, 66, -51, 5, 20, -17],
    ],
)
def test_an_ordinary_value_is_neither_blanked_nor_raised(read, values):
    table = read(beside_measurements(values))
    assert gaps(table) == {} and not any("code" in code for code in codes(table.notices))


@pytest.mark.parametrize(
    ("values", "planted"),
    [(RATINGS, [9] * 4), (RATINGS, [-1] * 4), ([*range(18, 70)] * 3, [99] * 9)],
)
def test_a_doubtful_code_is_asked_about_and_accepted_only_there(read, notice, values, planted):
    x = [*values, *planted]
    ordinary = (np.arange(len(x)) * 7 % len(x) - len(x) // 2) + planted[0]
    content = csv(pd.DataFrame({"a": 5 + np.sin(x), "x": x, "y": ordinary}))
    table = read(content)
    assert gaps(table) == {} and planted[0] in table.column("y")
    accept = notice(table, "likely-missing-code").remedies[0].changes
    assert gaps(read(content, **accept)) == {"x": len(planted)}


def survey():
    answers = np.random.default_rng(1).integers(1, 6, (40, 4))
    frame = pd.DataFrame(answers, columns=["q1", "q2", "q3", "q4"])
    frame.loc[[3, 9], "q1"], frame.loc[5, "q3"], frame.loc[7, "q4"] = 99, 99, -999
    return frame.assign(age=[*range(21, 100, 2)][::-1], id=[*range(1, 40), 999])


def test_a_code_is_missing_only_where_it_is_one(read):
    table = read(csv(survey()))
    assert gaps(table) == {"q1": 2, "q3": 1, "q4": 1}
    assert table.options.code_columns == {"-999": ("q4",), "99": ("q1", "q3")}


def test_each_code_is_reversed_alone_and_the_way_back_is_offered(read, notice):
    content = csv(survey())
    table = read(content, kept_codes={"99": True})
    assert gaps(table) == {"q4": 1}
    back = notice(table, "missing-code-kept").remedies[0].changes
    assert gaps(read(content, **back)) == gaps(read(content))
    assert gaps(read(content, kept_codes={"all": True})) == {}
    assert gaps(read(content, kept_codes={"all": True, "-999": False})) == {"q4": 1}


def test_the_users_code_applies_to_every_column_and_its_reversal_to_the_guess_too(read, notice):
    table = read(csv(survey()), missing_codes=("99.0",))
    assert gaps(table) == {"q1": 2, "q3": 1, "q4": 1, "age": 1}
    reverse = notice(table, "missing-code").remedies[0].changes
    assert gaps(read(csv(survey()), **reverse)) == {"q4": 1}


def test_a_column_of_mostly_codes_is_set_aside(read):
    table = read(beside_measurements([*RATINGS, *[-200] * 90]))
    assert table.roles["x"] == "ignored"


def counts(random, shape):
    means = random.lognormal(3, 2, shape[1])
    return random.poisson(means * random.gamma(2, 0.5, shape))


KINDS = {
    "normal": lambda r, s: r.normal(r.uniform(0, 90, s[1]), r.uniform(1, 15, s[1]), s).round(1),
    "whole": lambda r, s: r.normal(r.uniform(0, 90, s[1]), r.uniform(1, 40, s[1]), s).round(),
    "lognormal": lambda r, s: r.lognormal(
        r.uniform(0, 5, s[1]), r.uniform(0.3, 2, s[1]), s
    ).round(),
    "counts": counts,
    "sparse": lambda r, s: counts(r, s) * (r.random(s) < 0.2),
    "percentages": lambda r, s: (100 * r.beta(*r.uniform(0.5, 6, (2, s[1])), s)).round(),
    "ratings": lambda r, s: r.binomial(r.choice([4, 6, 10]), r.uniform(0.3, 0.8, s[1]), s),
}
SHAPES = [(12, 5), (40, 10), (300, 20), (6, 400), (30, 400)]
ROUNDS = 20


def found_in(values):
    values = np.asfortranarray(values, float)
    return find_codes(values, values.min(0), values.max(0), np.ones(values.shape[1], bool))


@pytest.mark.parametrize("kind", KINDS)
def test_tables_without_codes_hardly_ever_get_one(kind):
    random = np.random.default_rng(2)
    found = [found_in(KINDS[kind](random, shape)) for shape in SHAPES * ROUNDS]
    assert np.mean([bool(each.sure) for each in found]) <= 0.01
    assert np.mean([bool(each.doubtful) for each in found]) <= 0.03


@pytest.mark.parametrize(
    ("kind", "code"),
    [*((kind, -999) for kind in KINDS), ("ratings", 99), ("percentages", 9999), ("normal", 999)],
)
def test_a_single_planted_code_is_hardly_ever_missed(kind, code):
    random, right = np.random.default_rng(3), []
    for shape in SHAPES * ROUNDS:
        values = KINDS[kind](random, shape).astype(float)
        values[2, 3] = code
        right.append(found_in(values).sure == {code: [3]})
    assert np.mean(right) >= 0.95
