"""Flags beside values, limits in a laboratory's spelling, and headers under rows of numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.choices import formerly
from pca_explorer.tables.formats.sheet_choice import Survey, pick

FORMERLY = vars(formerly())
LEAD, ZINC = [3.1, 1, 4.7, 1, 2.6, 5.2, 1, 3.9], [20, 31.5, 44.1, 20, 27.3, 52.8, 36.4, 20]
NOISE = np.random.default_rng(0).uniform(1, 9, (30, 12)).round(2)


def sheet(header, row, sign="<"):
    rows = (
        row.format(at=at, pb=pb, zn=zn, p=sign * (pb == 1), z=sign * (zn == 20), ph=NOISE[at, 0])
        for at, (pb, zn) in enumerate(zip(LEAD, ZINC, strict=True))
    )
    return "\n".join([header, *rows])


def codes(table):
    return [each.code for each in table.notices]


def lines(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("header", "row", "sign"),
    [
        ("Well,Code,Pb,Code,Zn", "w{at},{p},{pb},{z},{zn}", "<"),
        ("Well,pH,,Pb,,Zn", "w{at},{ph},{p},{pb},{z},{zn}", "<"),
        ("Well,Pb,,Zn,,pH", "w{at},{pb},{p},{zn},{z},{ph}", "<"),
        ("Well,Pb,Q,Zn,Q,pH", "w{at},{pb},{p},{zn},{z},{ph}", "U"),
        ("Well,Pb,Zn,pH,Pb_flag,Zn_flag", "w{at},{pb},{zn},{ph},{p},{z}", "ND"),
    ],
)
def test_flags_find_their_values(read, notice, header, row, sign):
    content = sheet(header, row, sign)
    table = read(content)
    assert_allclose(table.column("Pb"), np.where(np.equal(LEAD, 1), 0.5, LEAD))
    assert_allclose(table.column("Zn"), np.where(np.equal(ZINC, 20), 10, ZINC))
    assert set(table.roles) <= {"Well", "Pb", "Zn", "pH"} and "pH" not in table.limits
    assert_allclose(read(content, **vars(table.options)).numbers, table.numbers)
    ignored = read(content, **notice(table, "flag-columns").remedies[-1].changes)
    assert ignored.column("Pb").tolist() == LEAD
    assert notice(ignored, "flags-unread").remedies[0].changes == {
        "flag_columns": table.options.flag_columns
    }
    assert read(content, **FORMERLY).column("Pb").tolist() == LEAD


def test_letters_without_a_title_for_flags_are_groups(read):
    table = read(sheet("Well,Sex,Pb,State,Zn", "w{at},{p},{pb},{z},{zn}", "U"))
    assert not table.limits and "flags-unread" not in codes(table)


def test_a_first_flag_far_down_and_flags_in_a_turned_table(read):
    rows = [("Well", "Pb", "Flag", "Zn"), *((f"w{n}", 2 + n % 7, "", n % 11) for n in range(400))]
    assert read(lines([*rows, ("last", 1, "U", 5)])).column("Pb")[-1] == 0.5
    turned = read(sheet("Metal,A,Q,B,Q", "m{at},{pb},{p},{zn},{z}", "U"), samples_in="columns")
    assert turned.column("m3").tolist() == [0.5, 10]


def test_names_come_from_all_the_rows_of_a_header(read):
    header = "CAS,,,7439,,7440\nName,,Code,Pb,Code,Zn\n\nWell,Depth,,,,"
    table = read(sheet(header.replace("74", "c74"), "w{at},{ph},{p},{pb},{z},{zn}"))
    assert [*table.roles] == ["Well", "Depth", "c7439 Pb", "c7440 Zn"]


@pytest.mark.parametrize(
    "cell",
    ["ND<0.5", "ND (<0.5)", "nd(0.5)", "<0.5 U", "<0.5 mg/L", "<LOD (0.5)", "(<0.5)", "<0.5*"],
)
def test_limits_as_laboratories_write_them(read, cell):
    content = lines(zip("abcde", ["x", 2, cell, 3, cell], ["y", 1, 4, 2, 8], strict=True))
    assert read(content).column("x").tolist() == [2, 0.25, 3, 0.25]
    assert not read(content, **FORMERLY).limits


def test_a_unit_is_dropped_only_if_the_column_has_no_other(read):
    def table(last):
        cells = ["x", "2 mg/L", "<0.5 mg/L", "3.5 mg/L", last]
        return read(lines(zip("abcde", cells, ["y", 1, 4, 2, 8], ["z", 3, 1, 2, 7], strict=True)))

    assert table("<1 mg/l").column("x").tolist() == [2, 0.25, 3.5, 0.5]
    assert not table("<1 µg/L").limits and not table("<5K").limits.get("y")


def test_a_header_under_the_order_of_injection(read):
    above = [("", "", "Class", *"AABBAABBAABB"), ("", "", "Order", *range(1, 13))]
    header = ("Alignment ID", "Average Mz", "Name", *(f"run_{n}" for n in range(12)))
    peaks = [(n, 50.5 + n, f"m{n}", *row * 3**n) for n, row in enumerate(NOISE[:12])]
    assert read(lines([*above, header, *peaks])).options.header_row == 3


def test_a_header_under_weights_and_the_other_candidates(read, notice):
    above = [("", "Weights", 253, 52, 253, 52), ("", "", "In", "In", "Out", "Out")]
    header = ("Station", "Zone", "Week", "Sunday", "Week", "Sunday")
    content = lines([*above, header, *((f"s{n}", "A", *NOISE[n, :4]) for n in range(30))])
    table = read(content)
    assert table.rows == 30 and "Out Sunday" in table.roles
    assert "row 2 as the header (“In, In, Out…”)" in notice(table, "header").remedies[1].label
    assert read(content, **FORMERLY).options.header_row != 3


def test_a_sheet_called_data_is_preferred_unless_it_is_tiny():
    sheets = {"raw": Survey(9000, 9000), "Data": Survey(3000, 3000)}
    assert (pick(sheets).sheet, pick(sheets, by_size_alone=True).sheet) == ("Data", "raw")
    assert pick({**sheets, "Data": Survey(30, 30)}).sheet == "raw"


def test_commas_are_offered_only_where_they_might_split_the_rows(read, notice):
    assert not notice(read("a\tb\n1\t2\n3\t5\n4\t1\n"), "delimiter").remedies


@pytest.mark.parametrize("title", ["ppm CO2", "Lambda"])
def test_a_title_does_not_turn_unlike_measurements(read, title):
    rows = [(400 + 7 * n, *NOISE[n, :4] * [1, 30, 900, 0.01]) for n in range(30)]
    assert read(lines([(title, "Temp", "Damp", "Light", "Noise"), *rows])).rows == 30
