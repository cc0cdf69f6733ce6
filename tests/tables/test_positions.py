"""Intervals, ranks, codes and other columns or rows that do not belong with the measurements."""

import numpy as np
import pandas as pd
import pytest

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source, formerly
from pca_explorer.notice import InputError
from pca_explorer.short_names import numbered_features

ROWS = 120
RNG = np.random.default_rng(8)
MEASURED = pd.DataFrame(RNG.normal(50, 9, (ROWS, 4)).round(1), columns=list("abcd"))
DEPTHS = np.concatenate([top + 2 * np.arange(30) for top in (11, 40, 7, 23)])
EDGES = RNG.uniform(0.3, 3, (4, 31)).cumsum(axis=1).round(2)
CLASSES = pd.Series(RNG.integers(0, 3, ROWS))
EAST, NORTH = RNG.integers(0, 9000, (2, ROWS)) + np.array([[430_000], [6_120_000]])
BIBS = [f"F{n}" if at % 17 == 3 else n for at, n in enumerate(RNG.permutation(9000)[:ROWS])]


def table_with(**columns):
    return pd.DataFrame(columns).join(MEASURED).to_csv(index=False)


def variables(table):
    return [name for name, role in table.roles.items() if role == "variable"]


def warnings(table):
    return [each for each in table.notices if each.severity == "warning"]


@pytest.mark.parametrize(
    "columns",
    [
        {"od": DEPTHS, "do": DEPTHS + 2},
        {"od": EDGES[:, :-1].ravel(), "do": EDGES[:, 1:].ravel()},
        {"x": EAST, "y": NORTH, "z": RNG.normal(300, 20, ROWS).round(1)},
        {"pořadí": CLASSES.groupby(CLASSES).cumcount() + 1},
        {"stanice": 500 + RNG.permutation(200)[:ROWS]},
        {"číslo": BIBS},
    ],
)
def test_what_is_clear_is_set_aside(read, columns):
    table = read(content := table_with(**columns))
    assert variables(table) == list("abcd")
    (told,) = warnings(table)
    assert told.remedies[0].changes == {"roles": dict.fromkeys(columns, "variable")}
    assert not table.unread
    assert variables(read(content, **vars(formerly()))) == [*columns, *"abcd"]


@pytest.mark.parametrize(
    "columns",
    [
        {"hloubka": DEPTHS + 0.5},
        {"od": (mixed := RNG.permutation(DEPTHS) + 0.5), "do": mixed + 2},
        {"číslo": RNG.integers(10**7, 10**8, ROWS)},
    ],
)
def test_what_is_unclear_is_asked_about(read, columns):
    table = read(table_with(**columns))
    assert variables(table) == [*columns, *"abcd"]
    (asked,) = warnings(table)
    assert set(asked.remedies[0].changes["roles"]) == set(columns)


@pytest.mark.parametrize(
    "columns",
    [
        {"open": (price := RNG.normal(0, 1, ROWS + 1).cumsum().round(2))[:-1], "close": price[1:]},
        {"visits": RNG.geometric(0.25, ROWS)},
        {"height": RNG.integers(150, 200, ROWS)},
        {"NumEarlyClass": RNG.integers(0, 6, ROWS)},
        {"Lat line scales": RNG.integers(40, 60, ROWS), "Long axis": MEASURED.a[::-1].to_numpy()},
        {"pH": [None if at % 3 == 1 else 6 + at / 100 for at in range(ROWS)]},
    ],
)
def test_measurements_stay(read, columns):
    table = read(table_with(**columns))
    assert variables(table) == [*columns, *"abcd"]
    assert not warnings(table)


def test_ranks_beside_durations(read):
    times = {
        name: [f"{h}:{10 + at // 4}:{at * at % 60:02}" for at in range(ROWS)]
        for h, name in enumerate("pqr", 1)
    }
    places = {"all": np.arange(ROWS) + 1, "own": CLASSES.groupby(CLASSES).cumcount() + 1}
    assert variables(read(pd.DataFrame(times | places).to_csv(index=False))) == list("pqr")


def test_the_few_beside_a_spectrum_are_asked_about(read, notice):
    spectra = pd.DataFrame(RNG.uniform(size=(ROWS, 40)), columns=[f"w{at}.5" for at in range(40)])
    table = read(MEASURED[["a", "b"]].join(spectra).to_csv(index=False))
    (remedy,) = notice(table, "possible-response-columns").remedies
    assert remedy.changes == {"roles": {"a": "ignored", "b": "ignored"}}


def test_the_world_among_countries(read, notice):
    names = ["South Africa", "South Asia", "World", *(f"Land {at}" for at in range(ROWS - 3))]
    (remedy,) = notice(read(content := table_with(n=names)), "possible-wholes").remedies
    assert remedy.changes == {"excluded_rows": (1, 2)}
    assert not read(content, **vars(formerly())).notices
    assert not read(table_with(section=["World", "Sport", "Arts", "Home"] * 30)).notices


def test_a_row_as_large_as_all_the_others(read, notice):
    amounts = MEASURED.copy()
    amounts.loc[40] = (1.1 * amounts.sum()).round(1)
    (remedy,) = notice(read(amounts.to_csv(index=False)), "possible-wholes").remedies
    assert remedy.changes == {"excluded_rows": (40,)}


def test_a_letter_multiplies_as_in_the_column_beside_it(read):
    table = read("p,q,r,s\n3.3k,475m,8.7m,1.5 m\n6.9k,366m,665k,1.7 m\n0.8k,357m,6.8m,1.6 m\n")
    assert [table.column(name)[0] for name in "pqrs"] == pytest.approx([3300, 475e6, 8.7e6, 1.5])


def test_a_survey_of_numbered_answers():
    frame = pd.DataFrame(RNG.integers(1, 9, (ROWS, 4))).map("Answer {}".format).add_prefix("q")
    frame.insert(0, "Ended", [f"2021-01-22 {10 + at // 60}:{at % 60:02}:00" for at in range(ROWS)])
    frame.insert(0, "Respondent ID", RNG.integers(10**9, 10**10, ROWS))
    frame["Email"] = frame["Phone"] = None
    project = Project(Source("survey.csv", frame.to_csv(index=False).encode()))
    with pytest.raises(InputError) as caught:
        run(project)
    assert "Email" not in caught.value.notice.message
    remedy = caught.value.notice.remedies[0]
    assert remedy.changes == {"answer_orders": {"q0": tuple(f"Answer {n}" for n in range(1, 9))}}
    assert run(project.changed(remedy.changes)).labels.label_column == "Respondent ID"


def test_progress_and_duration_alone_are_a_survey_tools(read):
    record = {"Progress": RNG.integers(50, 101, ROWS), "Duration (in seconds)": MEASURED.a * 10}
    assert variables(read(table_with(**record))) == list("abcd")


def test_a_design_with_a_run_missing_holds_no_answers(read):
    levels = pd.MultiIndex.from_product([["Low", "Medium", "High"]] * 3, names=list("pqr"))
    table = read(table_with(**levels.to_frame(index=False)[1:].reset_index(drop=True)))
    assert variables(table) == list("abcd")


@pytest.mark.parametrize("first", ["Standard,1.1,2.3,1.4,2.1", "Control,0.5,0.2,1,2"])
def test_a_first_row_that_may_be_a_sample_is_only_asked_about(read, notice, first):
    head, rest = table_with(name=[f"T{at}" for at in range(ROWS)]).split("\n", 1)
    table = read(f"{head}\n{first}\n{rest}")
    assert table.rows == ROWS + 1
    assert notice(table, "possible-limits")


def test_features_that_have_only_a_number():
    assert numbered_features(["Sample", "780", "14", "5982", "31"])["14"] == "No. 14"
    assert numbered_features(map(str, range(1, 90)))["14"] == "No. 14"
    assert not numbered_features(map(str, range(400, 900, 2)))
    assert not numbered_features(map(str, range(2020, 1960, -1)))


def test_a_sorted_pace_with_many_ties_is_a_duration(read):
    table = read(table_with(Pace=[f"0:05:{at // 4:02}" for at in range(ROWS)]))
    assert table.roles["Pace"] == "variable"


def test_an_interval_stays_if_little_else_would(read):
    frame = pd.DataFrame(
        {"od": DEPTHS, "do": DEPTHS + 2, "k": np.arange(ROWS) % 30 + 1, "a": MEASURED.a}
    )
    assert variables(read(frame.to_csv(index=False))) == ["od", "do", "a"]
