"""What each column is taken for, and how text is kept."""

import numpy as np
import pytest

from pca_explorer.tables.table import Strings

ROWS = 24
RNG = np.random.default_rng(0)
WHOLE = RNG.permutation(400)[:ROWS] + 20
RATINGS = RNG.integers(1, 6, ROWS)
MEASURED = RNG.normal(size=(2, ROWS)).round(3)


def table_with(name, values, header=True):
    rows = zip(np.resize(values, ROWS), *MEASURED, strict=True)
    return f"{name},a,b\n" * header + "\n".join(",".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("id", WHOLE, "label"),
        ("PassengerId", WHOLE, "label"),
        ("Sample code number", WHOLE, "label"),
        ("Sample", RATINGS, "group"),
        ("subject", RATINGS, "group"),
        ("anything", range(1, ROWS + 1), "label"),
        ("", np.sort(WHOLE), "label"),
        ("", WHOLE, "label"),
        ("EmployeeNumber", WHOLE, "label"),
        ("Rank", [1, 2, 2, *range(4, ROWS + 1)], "label"),
        ("Period", 202001 + np.arange(ROWS) // 12 * 100 + np.arange(ROWS) % 12, "ignored"),
        ("progress", WHOLE, "variable"),
        ("Year", [2007, 2008, 2009], "group"),
        ("year_built", WHOLE + 1600, "ignored"),
        ("when", 20240101 + np.arange(ROWS) * 7 % 25, "ignored"),
        ("Timestamp", WHOLE + 1_700_000_000, "ignored"),
        ("month", RATINGS, "group"),
        ("class", RATINGS, "group"),
        ("Wine", np.repeat([1, 2, 3], 8), "group"),
        ("sparse", [1.5, "", ""], "ignored"),
        ("empty", [""], "ignored"),
        ("quality", RATINGS, "variable"),
        ("weight", WHOLE, "variable"),
        ("acid", WHOLE, "variable"),
        ("NO", WHOLE, "variable"),
        ("number of rooms", RATINGS, "variable"),
        ("years of school", WHOLE % 20, "variable"),
        ("deaths per year", WHOLE + 1600, "variable"),
        ("time", WHOLE / 10, "variable"),
        ("smoker", [0, 1, 1], "variable"),
        ("constant", [7], "variable"),
    ],
)
def test_numeric_columns(read, name, values, role):
    table = read(table_with(name, values))
    assert list(table.roles.values()) == [role, "variable", "variable"]
    assert table.numbers.shape == (ROWS, 3)


@pytest.mark.parametrize(
    ("values", "role"), [(WHOLE * 9973, "label"), ([0, 1, 1], "group"), (WHOLE, "variable")]
)
def test_a_first_column_without_a_header(read, values, role):
    assert read(table_with("", values, header=False)).roles["Column 1"] == role


def test_a_survey_tools_own_columns_are_not_answers(read):
    header = "Progress,Duration (in seconds),Finished,Q1,Q2\n"
    table = read(header + "100,310,1,4,2\n80,95,0,1,5\n100,122,1,3,3\n")
    assert list(table.roles.values()) == ["ignored"] * 3 + ["variable"] * 2


@pytest.mark.parametrize("repeats", [1, 400])
def test_short_and_long_columns_of_text_are_read_alike(read, repeats):
    table = read(
        "g,a,b\n" + "y ,1.5,2\nx,2.5,1\n,3.5,7\n?,1,1\ny,2,4\n" * repeats, missing_codes=("?",)
    )
    assert table.texts["g"].at(np.arange(5)) == ["y", "x", "", "", "y"]


def test_a_class_after_whole_numbers_without_a_header(read):
    content = "".join(f"{a},{a * 7 % 11},{2 + 2 * (a % 2)}\n" for a in WHOLE)
    assert list(read(content).roles.values()) == ["variable", "variable", "group"]


def test_counting_up_beside_one_variable_is_a_measurement(read):
    assert set(read("x,y\n1,2.5\n2,1\n3,7\n4,4\n").roles.values()) == {"variable"}


@pytest.mark.parametrize(
    ("values", "role"),
    [
        ([f"s{at}" for at in range(ROWS)], "label"),
        (["x", "y", "z"], "group"),
        (["same"], "ignored"),
        (["note", "other", "", "", ""], "ignored"),
        (["2024-01-05", "2024-01-06"], "ignored"),
        (["10 mg", "20 mg"], "group"),
        (["1st", "2nd", "3rd"], "group"),
        (["18-24", "25-34", "65+"], "group"),
    ],
)
def test_text_columns(read, values, role):
    assert read(table_with("text", values)).roles["text"] == role


@pytest.mark.parametrize("pattern", ["{:05}", "90071992547409{:05}"])
def test_codes_that_a_float_would_spoil_stay_text(read, pattern):
    written = [pattern.format(value) for value in WHOLE]
    table = read(table_with("key", written))
    assert table.text("key").at(np.arange(ROWS)) == written
    assert table.can_be_variable("key")


def test_spellings_of_a_group_merge_in_natural_order(read, notice):
    content = table_with(
        "site", ["Plot 10", "plot  10 ", "Plot 10", "Plot 2", "Café", "Café", "Cafe\u0301", "Café."]
    )
    table = read(content)
    assert table.texts["site"].values == ["Café", "Plot 2", "Plot 10"]
    apart = read(content, **notice(table, "merged-spellings").remedies[0].changes)
    assert len(apart.texts["site"].values) == 6


def test_labels_that_differ_by_case_stay_different(read):
    written = [f"{name}{at}" for at in range(ROWS // 2) for name in ("ab", "AB")]
    assert read(table_with("name", written)).texts["name"].at(np.arange(ROWS)) == written


@pytest.mark.parametrize(
    "answers",
    [
        {"Strongly disagree": 1, "Disagree": 2, "Neutral": 3, "agree": 4, "Don’t know": np.nan},
        {"Disagree": 2, "Somewhat agree": 5, "Strongly Agree": 7},
        {"Yes": 1, "No": 0},
        {"TRUE": 1, "FALSE": 0},
        {"Never": 0, "Often": 1},
        {"1. Never": 1, "2. Sometimes": 2, "4. Always": 4},
        {"1 - Hate it": 1, "2": 2, "5 - Love it": 5},
    ],
)
def test_answer_scales_are_offered_as_numbers(read, notice, answers):
    table = read(table_with("q", list(answers)))
    assert table.roles["q"] == "group"
    assert notice(table, "answer-scales").remedies[0].changes == {"roles": {"q": "variable"}}
    np.testing.assert_array_equal(table.column("q")[: len(answers)], list(answers.values()))


def test_questions_share_their_scale(read):
    table = read("p,q\nAgree,Agree\nDisagree,Somewhat agree\nAgree,Disagree\nAgree,Agree\n")
    assert table.column("p")[0] == table.column("q")[0] == 6


def test_many_labels_stay_packed_and_can_be_searched(read):
    table = read(
        "name,a,b\n" + "".join(f"Row {at},{at % 7}.5,{at % 5}\n" for at in range(1500)) + ",1,2"
    )
    text = table.texts["name"]
    assert isinstance(text.values, Strings)
    assert text.values[text.codes[7]] == "Row 7"
    assert text.at(np.array([1499, 1500])) == ["Row 1499", ""]
    assert text.find("ROW 149").tolist() == [149, *range(1490, 1500)]
    assert np.flatnonzero(text.rows_of(["Row 3", "row 4"])).tolist() == [3]


def test_features_of_a_turned_table_may_be_named_like_anything(read):
    content = (
        "gene,s1,s2,s3,s4,s5,s6\nLabel,0,0,0,1,1,1\nabc,9,4,7,1,8,3\nID,5,9,2,6,4,1\n"
        "sex,0,3,0,3,0,0\nday,1,2,3,4,5,6\nrare,1,,,,,\nTotal,16,18,12,14,17,10\n"
    )
    roles = list(read(content, samples_in="columns").roles.values())
    assert roles == ["label", "group", *["variable"] * 4, "ignored", "ignored"]
    assert read(content, samples_in="columns", first_guesses=True).roles["sex"] == "group"
