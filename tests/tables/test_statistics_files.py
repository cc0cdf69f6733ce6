"""SPSS, Stata and SAS files, with their labels and codes for missing values."""

from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from pca_explorer.process import CrashError
from pca_explorer.tables.formats import apart, statistics_export
from pca_explorer.tables.guesses.value_labels import non_answers
from pca_explorer.tables.read import read_table

SIZES = {"mass": [1.5, 2.25, 9.0, 4.5, 3.0, 7.5], "span": [20.5, 11.0, 70.0, 31.5, 8.0, 44.0]}
ANSWERS = [2, 5, 1, 4, 3, 2]


def steps(*words):
    return dict(enumerate(words, 1))


@pytest.fixture
def written(tmp_path):
    def written(ending="sav", more=None, **options):
        path = tmp_path / "file"
        getattr(pyreadstat, f"write_{ending}")(pd.DataFrame(SIZES | (more or {})), path, **options)
        return path.read_bytes()

    return written


@pytest.mark.parametrize(
    ("ending", "options"),
    [
        ("sav", {"compress": True}),
        ("por", {}),
        ("dta", {}),
        ("dta", {"version": 10}),
        ("xport", {}),
    ],
)
def test_each_format(read, refusal, written, ending, options):
    content = written(ending, {"who": [*"abcdef"]}, **options)
    table = read(content)
    assert table.numbers.T.tolist() == [*SIZES.values()]
    assert [*table.roles.values()] == ["variable", "variable", "label"]
    assert refusal(content[:330]).code == "damaged-file"


def test_codes_are_groups_with_their_words_and_ratings_stay_numbers(read, written, notice):
    scale = steps("nada", "poco", "algo", "bastante", "mucho")
    more = {"v1": [1, 2, 2, 1, 2, 1], "v2": ANSWERS, "v3": ANSWERS[::-1], "v4": ANSWERS}
    more |= {"v5": [3, 1, 2, 4, 1, 2], "v6": ANSWERS, "when": [date(2024, 1, 5)] * 6}
    labels = {
        "v1": steps("man", "woman"),
        "v2": scale,
        "v3": scale,
        "v4": {1: "cold", 5: "hot"},
        "v5": steps("North East", "North West", "South East", "South West"),
        "v6": steps("mycket bra", "bra", "varken eller", "dålig", "mycket dålig"),
    }
    table = read(written("sav", more, variable_value_labels=labels))
    assert [name for name in table.roles if table.roles[name] == "group"] == ["v1", "v5"]
    assert table.text("v1").at(np.arange(2)) == ["man", "woman"]
    assert table.matrix(["v2", "v4", "v6"]).T.tolist() == [ANSWERS] * 3
    assert table.column("v1").tolist() == more["v1"]  # so that it can be a variable after all
    assert "1 = nada, 5 = mucho" in notice(table, "labelled-ratings").message
    assert table.text("when").at(np.arange(1)) == ["2024-01-05"]


def test_declared_codes_are_gaps_until_they_are_kept(read, written, notice):
    more = {"a": [1, 3, 2, 0, 2, 3], "b": [0, 40, 97, 98, 31, 12]}
    content = written("sav", more, missing_ranges={"a": [0], "b": [{"lo": 97, "hi": 99}]})
    table = read(content)
    assert np.isnan(table.matrix(["a", "b"])).nonzero()[0].tolist() == [2, 3, 3]
    (remedy,) = notice(table, "declared-missing").remedies
    kept = read(content, **remedy.changes)
    assert kept.matrix(["a", "b"]).T.tolist() == [*more.values()]
    (back,) = notice(kept, "declared-missing").remedies
    np.testing.assert_array_equal(read(content, **back.changes).numbers, table.numbers)


def test_a_labelled_non_answer_that_is_not_declared(read, written, notice):
    labels = {"a": {1: "bas", 5: "haut", 8: "ne sait pas"}}
    table = read(written("dta", {"a": [2, 5, 8, 4, 3, 1]}, variable_value_labels=labels))
    np.testing.assert_array_equal(table.column("a"), [2, 5, np.nan, 4, 3, 1])
    assert notice(table, "labelled-missing").severity == "warning"


@pytest.mark.parametrize(
    ("present", "words", "expected"),
    [
        ([1, 2, 9], {1: "yes", 2: "no", 9: "9. refused", -1: "not asked"}, [-1, 9]),
        ([1, 5, 9], steps(*"abcdefghi"), []),
        ([0, 4, 10, 88], {0: "left", 10: "right", 88: "unsure"}, [88]),
        ([-2, 0, 2], dict(zip(range(-2, 3), "abcde", strict=True)), []),
        ([-3, 0, 1, 3], {-3: "bad", 3: "good"}, []),
        ([-1, 0, 1], {-1: "worse", 0: "same", 1: "better"}, []),
        ([1, 3, 5, 9], {1: "a", 3: "b", 5: "c", 7: "d", 9: "e"}, []),
        ([18, 60, 99], {99: "99 or older"}, []),
    ],
)
def test_which_labelled_codes_are_no_answers(present, words, expected):
    assert sorted(non_answers(np.array(present, float), words)) == expected


def test_new_rows_have_the_same_gaps(written):
    more = {"a": [2, 5, 8, 4, 3, 1], "b": [1, 0, 4, 2, 3, 3]}
    labels = {"a": {1: "bas", 5: "haut", 8: "ne sait pas"}}
    content = written("sav", more, variable_value_labels=labels, missing_ranges={"b": [0]})
    result = run(Project(Source("old", content), new_rows=Source("new", content)))
    np.testing.assert_array_equal(result.new.labels.table.numbers, result.table.numbers)
    assert np.isnan(result.table.numbers).sum() == 2


def test_labels_as_names(read, written, notice):
    content = written(column_labels={"mass": "Body mass (kg)"})
    (remedy,) = notice(read(content), "column-labels").remedies
    table = read(content, **remedy.changes)
    assert [*table.roles] == ["Body mass (kg)", "span"]
    assert read_table(Source("again", content), table.options).roles == table.roles


@pytest.mark.parametrize(("limit", "value"), [("CELLS", 11), ("COLUMNS", 1)])
def test_limits(refusal, written, monkeypatch, limit, value):
    monkeypatch.setenv(f"PCA_EXPLORER_MAX_{limit}", str(value))
    assert f"PCA_EXPLORER_MAX_{limit}" in refusal(written()).message


@pytest.mark.parametrize("ending", ["sav", "dta", "xport", "por"])
def test_a_long_file_is_read_in_pieces(written, monkeypatch, ending):
    monkeypatch.setattr(statistics_export, "_CELLS_AT_ONCE", 6)
    content = written(ending, {"who": [*"abcdef"]})
    mass, _, who = statistics_export.export_columns(content, ending, None, None)
    assert (mass.cells.tolist(), who.cells) == (SIZES["mass"], [*"abcdef"])


def test_a_crash_of_the_library_is_a_refusal(refusal, written, monkeypatch):
    def crash(*_):
        raise CrashError

    monkeypatch.setattr(apart, "in_process", crash)
    assert "SPSS file cannot be opened" in refusal(written()).message
