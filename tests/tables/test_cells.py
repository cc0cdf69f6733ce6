"""Numbers however they are written, gaps, and oddities far down a file."""

import numpy as np
import pytest

from pca_explorer.tables.formats import body


def column(*cells, delimiter="\t"):
    lines = [f"r{at}{delimiter}{cell}{delimiter}{at * at % 7}" for at, cell in enumerate(cells)]
    return "\n".join([delimiter.join(["name", "x", "y"]), *lines])


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,234.5", 1234.5),
        ("1,234", 1234),
        ("1 234 567", 1234567),
        ("1\u202f234", 1234),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("$1,200 ", 1200),
        ("-$5", -5),
        ("$-5", -5),
        ("R$ 5", 5),
        ("5 €", 5),
        ("CHF 5", 5),
        ("12.5%", 12.5),
        ("−3", -3),
        ("3.5-", -3.5),
        ("(1,200)", -1200),
        ("($3)", -3),
        ("１２．５", 12.5),
        ("'12", 12),
        ("+7.", 7),
        ("1.5E−3", 0.0015),
        ("1.5D+02", 150),
        ("4.2*", 4.2),
    ],
)
def test_numbers_in_costume(read, cell, value):
    assert read(column("0.5", cell, "2.25")).column("x").tolist() == [0.5, value, 2.25]


@pytest.mark.parametrize(
    ("cell", "value"), [("1.234,5", 1234.5), ("1.234", 1234), ("1,234", 1.234), ("-1,5E3", -1500)]
)
def test_numbers_beside_decimal_commas(read, cell, value):
    assert read(column("0,5", cell, "2,25")).column("x").tolist() == [0.5, value, 2.25]


@pytest.mark.parametrize(
    "cell", ["", "NA", "n/a", "NaN", "null", "?", ".", "..", "-", "—", "#DIV/0!", "#N/A", "#WERT!"]
)
def test_spellings_of_a_gap(read, cell):
    table = read(column("0.5", cell, "2.25"))
    np.testing.assert_array_equal(table.column("x"), [0.5, np.nan, 2.25])
    assert all(each.severity == "routine" for each in table.notices)


@pytest.mark.parametrize(
    "cell", ["n.d.", "<LOD", "1-2", "(5", "-5-", "1.2.3", "10²", "5k", "1 2", "1,2,3"]
)
def test_a_stray_word_is_a_reported_gap(read, notice, cell):
    table = read(column("0.5", cell, "2.25"))
    np.testing.assert_array_equal(table.column("x"), [0.5, np.nan, 2.25])
    assert f"“{cell}” in file row 3 of x" in notice(table, "stray-words").message


@pytest.mark.parametrize("cell", ["1.5 ± 0.2", "1.5±0.2ab", "1.5[3]", "1.5†", "'1.5'", "1.5;;"])
def test_what_follows_a_number_is_dropped(read, notice, cell):
    table = read(column("0.5", cell, "2.25"))
    assert table.column("x").tolist() == [0.5, 1.5, 2.25]
    assert cell in notice(table, "dressed-numbers").message


def test_means_with_errors_decide_the_decimal_mark(read):
    assert read(column("0,5 ± 0,1", "1,234 ± 0,2")).column("x").tolist() == [0.5, 1.234]


@pytest.mark.parametrize("cells", [("1.5 kg", "200.5 g", "7 lb"), ("1.5 M", "20 mM", "0.5 M")])
def test_amounts_in_several_units_are_pointed_out(read, notice, cells):
    assert notice(read(column(*cells)), "text-amounts").severity == "warning"


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "∞", "1e999"])
def test_infinity_is_a_reported_gap(read, notice, cell):
    table = read(column("0.5", cell, "2.25"))
    assert np.isnan(table.column("x")[1])
    assert "row 3" in notice(table, "infinity").message


@pytest.mark.parametrize(("delimiter", "first", "other"), [("\t", 1234, 1.234), (";", 1.234, 1234)])
def test_an_undecidable_comma_is_said_to_be_so(read, notice, delimiter, first, other):
    content = column("1,234", "2,500", "17", delimiter=delimiter)
    table = read(content)
    assert table.column("x")[0] == first
    changes = notice(table, "decimal-in-doubt").remedies[0].changes
    assert read(content, **changes).column("x")[0] == other


@pytest.mark.parametrize(
    ("early", "late", "value"),
    [("1,234", "0,5", 1.234), ("1.234", "0,5", 1234), ("1,234", "0.5", 1234)],
)
def test_the_end_of_the_file_decides_the_decimal_mark(read, early, late, value):
    table = read(column(*[early] * 400, late))
    assert table.column("x")[[0, -1]].tolist() == [value, 0.5]
    assert "decimal-in-doubt" not in [each.code for each in table.notices]


def test_a_column_with_its_own_decimal_mark(read, notice):
    table = read("a\tb\tc\n1.5\t2.5\t1,5\n2.5\t1.5\t1,234\n3.5\t0.5\t2,25\n")
    assert table.column("c").tolist() == [1.5, 1.234, 2.25]
    assert notice(table, "mixed-decimal-marks").severity == "warning"


def test_points_survive_in_text_beside_decimal_commas(read):
    table = read("name;a;b\nSt. Ives;1,5;2\nN. Uist;2,5;1\n")
    assert table.texts["name"].at(np.arange(2)) == ["St. Ives", "N. Uist"]


@pytest.mark.parametrize("cells", [("$5", "€6", "$7"), ("50%", "0.2", "10%")])
def test_mixed_units_are_pointed_out(read, notice, cells):
    assert " x." in notice(read(column(*cells)), "mixed-units").message


def test_one_unit_in_every_cell(read):
    table = read(column("1.5 kg", "2 kg", "NA", "7.25 kg"))
    assert table.roles["x"] == "variable"
    np.testing.assert_array_equal(table.column("x"), [1.5, 2, np.nan, 7.25])
    assert not read(column("1.5 kg", "200 g", "7 kg")).can_be_variable("x")


def test_many_words_make_text_that_can_still_be_a_variable(read, notice):
    table = read(column("1.5", "<LOD", "2.5", "<LOD", "3.5", "<LOD", "4.5", "5.5"))
    assert notice(table, "text-numbers").remedies[0].changes == {"roles": {"x": "variable"}}
    np.testing.assert_array_equal(table.column("x")[:3], [1.5, np.nan, 2.5])


def test_lists_of_choices_are_not_decimals(read):
    assert "x" in read(column("1,2", "2", "1,2,3", "1,3", "2", "3")).texts


def test_text_that_looks_missing_stays_text(read, notice):
    content = column("NA", "FR", "NA", "FR", "None", "FR")
    table = read(content)
    assert table.texts["x"].values == ["FR", "NA", "None"]
    changes = notice(table, "gap-lookalikes").remedies[0].changes
    assert read(content, **changes).texts["x"].codes.tolist() == [1, 0, 1, 0, -1, 0]


def test_a_missing_code_is_matched_by_value(read):
    content = column("1,5", "-20", "2,5", "-20,0", "3,5", "2,0")
    assert np.isnan(read(content, missing_codes=("-20",)).column("x")).sum() == 2


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(body, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(body, "_BYTES_PER_COLUMN", 1)


@pytest.mark.usefixtures("small_blocks")
class TestFarDown:
    values = (np.arange(900) * 7 % 101 + 0.5).tolist()

    def test_a_word_and_a_costume(self, read, notice):
        table = read(column(*self.values, "oops", *self.values, "$1,200"))
        np.testing.assert_array_equal(table.column("x"), [*self.values, np.nan, *self.values, 1200])
        assert "row 902 of x" in notice(table, "stray-words").message

    def test_rows_are_counted_past_blank_and_multiline_ones(self, read, notice):
        content = column(*self.values, "oops", 1).replace("r5\t", '\n"r\n5"\t')
        assert "row 903 of x" in notice(read(content), "stray-words").message

    def test_cells_of_several_lines_across_blocks(self, read):
        content = "x,y,note\n" + "".join(f'{x},1,"a\nb\nc {x}"\n' for x in self.values)
        assert read(content).column("x").tolist() == self.values

    def test_a_long_row(self, refusal):
        assert "Row 902 has 4 cells" in refusal(column(*self.values, "1\t2")).message

    def test_numbers_that_turn_into_text(self, read):
        table = read(column(*["1.50"] * 400, *["a"] * 400))
        assert table.texts["x"].values == ["1.50", "a"]

    def test_leading_zeros(self, read):
        codes = [str(90_000 - 7 * at) for at in range(900)]
        content = column(*codes, "02134").replace("x", "zip", 1)
        assert read(content).text("zip").at(np.array([900])) == ["02134"]
        assert "zip" in read(content.replace("02134", "2134")).number_names

    def test_text_that_starts_late(self, read):
        assert read(column(*[""] * 400, *["a", "b"] * 300)).roles["x"] == "group"

    def test_numbers_that_start_late(self, read):
        assert read(column(*["n.d."] * 310, *self.values * 2)).roles["x"] == "variable"


def test_wide_files_get_one_notice_for_each_kind(read, notice):
    rows = [
        [f"v{at}" for at in range(2000)],
        *([f"${at + row}.5" for at in range(2000)] for row in range(3)),
    ]
    table = read("\n".join(map(",".join, rows)))
    assert table.numbers.shape == (3, 2000)
    assert len(table.notices) == 1
    assert "1,995 more" in notice(table, "dressed-numbers").message
