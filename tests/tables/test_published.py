"""Kinds of published file that were once misread, each made up afresh."""

import numpy as np
import pytest


def csv(names, rows):
    return "\n".join(",".join(map(str, row)) for row in [names, *rows])


def variables(table):
    return [name for name, role in table.roles.items() if role == "variable"]


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], ["t_First Click", "t_Last Click", "t_Page Submit", "t_Click Count"]),
        (["lastpage", "seed"], ["interviewtime", "groupTime12", "Q1Time"]),
    ],
)
def test_a_survey_tools_timers_are_no_answers(read, rng, before, after):
    names = [*before, "Q1", "Q2", "sleepTime", *after]
    text = csv(names, rng.uniform(1, 9, (30, len(names))).round(2))
    assert variables(read(text)) == ["Q1", "Q2", "sleepTime"]
    assert variables(read(text, first_guesses=True)) == names


def test_seeds_and_clicks_are_measurements_elsewhere(read, rng):
    names = ["seed", "Click count", "Total time"]
    assert variables(read(csv(names, rng.uniform(1, 9, (30, 3)).round(2)))) == names


def test_a_total_may_stand_among_its_parts(read, rng):
    parts = rng.integers(1, 90, (40, 6))
    text = csv([*"abcΣdef"], np.insert(parts, 3, parts.sum(axis=1), axis=1))
    assert variables(read(text)) == [*"abcdef"]


def test_a_total_may_be_known_without_its_parts(read, rng, notice):
    rows = [[m + f, m, f, x, y] for m, f, x, y in rng.integers(100, 900, (40, 4))]
    rows[0][1:3] = rows[1][1:3] = "", ""
    table = read(csv(["pupils", "boys", "girls", "x", "y"], rows))
    assert notice(table, "possible-sum-columns").message.startswith("pupils was")


@pytest.mark.parametrize(("level", "asked"), [(99.5, True), (60, False)])
def test_a_total_of_about_a_hundred_is_asked_about(read, rng, level, asked):
    values = np.column_stack([rng.uniform(1, 30, (30, 6)), rng.normal(level, 0.5, 30)]).round(2)
    table = read(csv([*"abcdef", "Total_pct"], values))
    assert any(each.code == "possible-total-columns" for each in table.notices) == asked


@pytest.mark.parametrize("form", ["{}", "({})", "{})"])
@pytest.mark.parametrize("ends", [{7: "very much"}, {1: "I don't", 7: "very much"}])
def test_steps_keep_their_numbers_beside_labelled_ends(read, rng, form, ends):
    given = rng.integers(3 - len(ends), 8, (60, 4))
    rows = [[f"{form.format(n)} {ends.get(n, '')}".strip() for n in row] for row in given]
    table = read(csv([*"abcd"], rows))
    assert variables(table) == [*"abcd"]
    for name, column in zip("abcd", given.T, strict=True):
        text = table.texts[name]
        assert text.numbers[text.codes].tolist() == column.tolist()


def proteins(rng):
    values = (rng.lognormal(8, 2, (40, 1)) * rng.lognormal(0, 0.1, (40, 8))).round(1)
    return [[f"Protein{at}", *row] for at, row in enumerate(values.tolist())]


RUNS = ["", *"ABCDEFGH"]


def test_a_word_among_the_numbers_of_many_features_is_a_gap(read, rng, notice):
    rows = proteins(rng)
    for at, row in enumerate(rows[:25]):
        row[1 + at % 6 : 4 + at % 6] = ["Filtered"] * 3
    table = read(csv(RUNS, rows), samples_in="columns")
    assert len(variables(table)) == 40
    assert np.isnan(table.numbers).sum() == 75
    assert "Filtered" in notice(table, "gap-spellings").message
