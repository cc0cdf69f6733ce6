"""Cells such as <1.3, 1.2K and 1:23:45, and capitals that are meant."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis import frames
from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source, formerly
from pca_explorer.exports.methods import paragraph

FORMERLY = vars(formerly())


def column(*cells, name="x"):
    rows = [f"r{at}\t{cell}\t{at * at % 7}.5\t{at * 5 % 11}.5" for at, cell in enumerate(cells)]
    return "\n".join([f"name\t{name}\ty\tz", *rows]).replace(
        ".5", ",5" if "," in cells[0] else ".5"
    )


def analysed(content, new=None):
    new_rows = new and Source("new.tsv", new.encode())
    return run(Project(Source("old.tsv", content.encode()), new_rows=new_rows))


def codes(table):
    return [each.code for each in table.notices]


@pytest.mark.parametrize(
    ("rule", "below", "above"),
    [("half", 2, 9), ("root", 8**0.5, 9), ("limit", 4, 9), ("zero", 0, 9), ("gap", np.nan, np.nan)],
)
def test_limits_count_by_the_chosen_rule(read, notice, rule, below, above):
    table = read(column("5.25", "<4", "6", "≤ 4", "> 9", "7", ">=9"), censored=rule)
    assert_allclose(table.column("x"), [5.25, below, 6, below, above, 7, above])
    assert table.limits["x"].rows.tolist() == [1, 3, 4, 6]
    told = notice(table, "limits")
    assert "2 cells below a limit" in told.message and "2 cells above a limit" in told.message
    assert len({each.changes["censored"] for each in told.remedies} - {rule}) == 4


def test_limits_follow_the_decimal_mark_and_stay_below_a_negative_limit(read):
    assert read(column("1,25", "< 0,5", "<-4", "2,75")).column("x").tolist() == [
        1.25,
        0.25,
        -4,
        2.75,
    ]


def test_a_variable_of_mostly_limits_is_kept_with_a_warning(read, notice):
    table = read(column(*["<2"] * 400, "3", "4"))
    assert table.roles["x"] == "variable" and table.column("x")[0] == 1
    assert notice(table, "mostly-limits").remedies[0].changes == {"roles": {"x": "ignored"}}
    assert "mostly-limits" not in codes(read(column("<2", "3", "4")))


def test_a_first_sample_of_limits_is_data_but_names_and_a_row_of_limits_are_not(read):
    rest = "B,1,2,3\nC,<1,5,4\nD,3,2,8\n"
    assert read(f"Well,Cu,Zn,Ni\nA,<1,<2,<3\n{rest}").numbers[0].tolist() == [0.5, 1, 1.5]
    assert read(f"Well,Cu,Zn,Ni\nLOD,<1,<2,<3\n{rest}").rows == 3
    assert read(f"Town,<18,18-65,>65\n{rest}").number_names == ("<18", "18-65", ">65")


@pytest.mark.parametrize("bands", [("<30", ">30"), ("<18", "18-65", ">65"), (">7", ">8", "Norm")])
def test_bands_are_groups(read, bands):
    table = read(column(*bands * 6))
    assert table.roles["x"] == "group" and set(table.texts["x"].values) == set(bands)


def test_a_band_that_most_rows_are_in_is_a_group_too(read):
    assert read(column(*[">64"] * 20, "18-64", "18-64")).roles["x"] == "group"


@pytest.mark.parametrize(("times", "code"), [(1, "stray-words"), (4, "text-numbers")])
def test_limits_without_a_number_are_gaps_until_the_user_says(read, notice, times, code):
    content = column("6", "4", "7", "5.25", *("<LOD", "BDL") * times)
    assert np.isnan(read(content).column("x")[4:]).all()
    table = read(content, **notice(read(content), code).remedies[-1].changes)
    assert table.roles["x"] == "variable" and set(table.column("x")[4:]) == {2}
    assert notice(table, "word-limits").remedies[0].changes == {"word_limits": False}


def test_limits_are_marked_told_in_the_methods_and_read_in_new_rows():
    result = analysed(column("5", "<4", "6", "8", "7"), new=column("<3"))
    shown = frames.as_read(result.table, np.arange(3), ["x"])["x"].tolist()
    assert shown == ["5", "2 (<4)", "6"]
    assert "counted as half the limit" in paragraph(result)
    assert result.new.values[0, 0] == 1.5


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("1.5M", "200.5K", "$7B"), (1.5e6, 200_500, 7e9)),
        (("$5M", "$3M", "-$12M"), (5e6, 3e6, -12e6)),
        (("1,5 Mio.", "2 Mrd.", "800 Mio."), (1.5e6, 2e9, 8e8)),
        ((*map(str, range(900, 990, 7)), "1.2k", "15k"), (*range(900, 990, 7), 1200, 15_000)),
        (("1:23:45", "2:01:07", "58:10"), (5025, 7267, 3490)),
        (("4:12.3", "4:09.8", "58.25"), (252.3, 249.8, 58.25)),
        (("3:41", "2:58", "4:07"), (221, 178, 247)),
        (("2h 5m", "45m", "1h", "1 d 3 s"), (7500, 2700, 3600, 86_403)),
        (("5 M", "2.5 M", "12 M"), (5, 2.5, 12)),
        (("12 m", "7.25 m", "300 m"), (12, 7.25, 300)),
        (("300K", "310", "295K"), (300, 310, 295)),
    ],
)
def test_amounts_and_durations(read, cells, values):
    table = read(column(*cells))
    assert table.roles["x"] == "variable"
    assert_allclose(table.column("x"), values)


@pytest.mark.parametrize(
    "cells",
    [
        ("09:15", "13:40", "18:02"),
        ("08:15:22", "14:02:10", "23:40:07"),
        tuple(f"00:00:{second:02}" for second in range(1, 20, 2)),
        ("1B", "1T", "2B", "2T"),
        ("6'5\"", "5'11\"", "5'2\""),
        ("6h", "24h", "3d") * 4,
    ],
)
def test_clock_times_labels_and_a_few_time_points_are_not_variables(read, cells):
    assert read(column(*cells)).roles["x"] != "variable"


def test_times_that_may_be_of_day_are_offered_and_a_name_can_settle_it(read, notice):
    cells = ("9:12:33", "11:40:02", "15:03:41")
    assert notice(read(column(*cells)), "text-times").remedies[0].changes["roles"]
    assert read(column(*cells, name="Duration")).roles["Duration"] == "variable"


def test_new_rows_are_converted_as_the_fitted_ones_were():
    amounts = analysed(column("1.5M", "200K", "7.25B", "3M"), new=column("522M", "4M"))
    assert amounts.new.values[:, 0].tolist() == [522e6, 4e6]
    times = analysed(column("2h 5m", "45m", "1h", "3h"), new=column("10m", "20m"))
    assert times.new.values[:, 0].tolist() == [600, 1200]


@pytest.mark.parametrize("kinds", [("AA", "Aa", "aa"), ("AaBb", "aabb", "AABB"), ("R", "r")])
def test_genotypes_stay_apart(read, notice, kinds):
    table = read(column(*kinds * 4))
    assert sorted(table.texts["x"].values) == sorted(kinds)
    merged = read(column(*kinds * 4), **notice(table, "spellings-kept").remedies[0].changes)
    assert len(merged.texts["x"].values) == 1


def test_slips_in_capitals_still_merge(read):
    assert read(column(*("Control", "control", "Drug") * 4)).texts["x"].values == [
        "Control",
        "Drug",
    ]
    assert read(column(*("M", "m", "F", "F") * 4)).texts["x"].values == ["F", "M"]


def test_older_projects_are_read_as_they_were(read):
    assert np.isnan(read(column("5", "<4", "6"), **FORMERLY).column("x")[1])
    assert read(column(*("5", "<4", "6") * 4), **FORMERLY).roles["x"] == "group"
    assert read(column("1.5M", "200.5K", "$7B"), **FORMERLY).roles["x"] == "ignored"
    assert read(column("4:12.3", "4:09.8", "5:01.2"), **FORMERLY).roles["x"] == "ignored"
    assert len(read(column(*("AA", "Aa", "aa") * 4), **FORMERLY).texts["x"].values) == 1
