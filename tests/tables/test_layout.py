"""Delimiters, encodings, headers, and rows that are not data."""

import numpy as np
import pytest

ROWS = [[1.5, 20, 3.25], [4.5, 10, 6.75], [2.5, 70, 1.5], [8.5, 30, 2.25]]
HEADER = "name,a,b,c\n"
BODY = "p,1.5,20,3.25\nq,4.5,10,6.75\nr,2.5,70,1.5\ns,8.5,30,2.25\n"
PLAIN = HEADER + BODY


def variables(table):
    return [name for name, role in table.roles.items() if role == "variable"]


def codes(table):
    return {each.code for each in table.notices}


SAME_TABLE = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace(",", "   "),
    "indented": "  " + PLAIN.replace(",", " ").replace("\n", " \n  "),
    "spaces and decimal commas": PLAIN.replace(",", " ").replace(".", ","),
    "spaces in aligned names": PLAIN.replace(",", "   ").replace("p ", "New York "),
    "numbers in aligned names": PLAIN.replace(",", "   ").replace("\n", "\nPlot 7")[:-6],
    "numbers in last labels": "a,b,c,name\n"
    + "".join(f"{a},{b},{c},St. {b}\n" for a, b, c in ROWS),
    "unnamed class column": "a,b,c\n" + BODY.replace("q", "p"),
    "settings nearly as wide": "Sample,x,y\nOperator,Bo,Cy\n" + PLAIN,
    "numbers in tabbed labels": PLAIN.replace(",", "\t").replace("\n", "\nPlot 7")[:-6],
    "doubled tab": PLAIN.replace(",", "\t").replace("q\t", "q\t\t"),
    "quoted row names and spaces in cells": '"","a","b","c",'
    + '"x","y"\n'
    + "".join(f'"{b}",{a},{b},{c},"up and down","left"\n' for a, b, c in ROWS),
    "each line one quoted cell": '"name;""a"";b;c"\n'
    + "".join(f'"{line}"\n' for line in BODY.replace(",", ";").splitlines()),
    "arff": "% notes\n@relation r\n@attribute 'the name' string\n"
    + "".join(f"@ATTRIBUTE {name} numeric\n" for name in "abc")
    + f"@data\n%\n{BODY}",
    "more statistics": PLAIN + "Mean,4,32,3\nStd. Error,1,13,1\nVariance,9,690,5\nCV (%),7,8,6\n",
    "space after comma": PLAIN.replace(",", ", "),
    "space around comma": PLAIN.replace(",", " , "),
    "space before quote": PLAIN.replace(",", ", ").replace("20", '"20"'),
    "markdown": "|name|a|b|c|\n|:--|--:|---|---|\n|"
    + BODY.replace(",", "|").replace("\n", "|\n|")[:-1],
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "cr cr lf": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN[:-1],
    "end-of-file mark": PLAIN + "\x1a",
    "byte-order mark": "\ufeff" + PLAIN,
    "utf-16": PLAIN.encode("utf-16"),
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "comments": "# made by x, y, z, w\n# v2\n" + PLAIN.replace("r,", "# a, b, c, d, e, f\nr,"),
    "many comments": "!series\tx\n" * 900 + PLAIN,
    "commented header": "# name a b c\n" + BODY.replace(",", " "),
    "titles": "Survey of things\n\nYear,2019\n\n" + PLAIN,
    "quoted titles": '"Things, by place"\n' * 6 + PLAIN + '"From 1, 2, 3, 4, 5"\n',
    "padded titles": "Survey of things,,,\n,,,\n" + PLAIN,
    "title with other delimiter": "Things, places, and so on\n" + PLAIN.replace(",", ";"),
    "settings": "".join(f"Setting {at},{at}.5\n" for at in range(40)) + PLAIN,
    "settings like data": "Range,400,700,2\n" + PLAIN,
    "units": HEADER + ",cm,kg,%\n" + BODY,
    "one unit": HEADER + ",,kg,\n" + BODY,
    "survey export": HEADER + 'Who?,"How, and\nwhy?",B?,C?\n{1},{2},{3},{4}\n' + BODY,
    "bands above": ",Size,,Other\n" + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n\n").replace("q,", ",,,\n  \nq,"),
    "empty columns": "," + PLAIN.replace(",", ",,").replace("\n", ",\n,"),
    "header ends in a comma": "name,a,b,c,\n" + BODY,
    "rows end in a comma": HEADER + BODY.replace("\n", ",\n"),
    "one row ends in commas": PLAIN.replace("6.75", "6.75,,"),
    "row names": "a,b,c\n" + BODY,
    "total": PLAIN + "Total,17,130,13.75\n",
    "unnamed total": PLAIN + ",17,130,13.75\n",
    "total on top": HEADER + "World,17,130,13.75\n" + BODY,
    "statistics": PLAIN + "\nMean,4.25,32.5,3.4\nSD,3.1,26.3,2.3\n",
    "footnotes": PLAIN + "\nSource: us\nNotes, long, with, many, commas, in them\n",
    "footnote with a number": PLAIN + "\nExported,2024\n",
    "repeated header": PLAIN.replace("r,", HEADER + "r,"),
    "section heading": PLAIN.replace("r,", "Europe,,,\nr,"),
    "inch marks": PLAIN.replace("p,", '5" p,').replace("r,", '7" r,'),
    "line break in a cell": PLAIN.replace("p,", '"p\nmore, and more",'),
    "looks compressed": PLAIN.replace("p,", "x^2,").replace("name", "x^"),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_same_table_in_another_form(read, content):
    table = read(content)
    assert variables(table) == ["a", "b", "c"]
    assert table.matrix(["a", "b", "c"]).tolist() == ROWS
    again = read(content, **vars(table.options))
    assert again.roles == table.roles
    assert again.numbers.tolist() == table.numbers.tolist()


def test_a_doubled_tab_among_many_regular_rows(read):
    content = (HEADER + BODY * 100 + BODY.replace("4.5", "4.5,")).replace(",", "\t")
    assert read(content).numbers[-4:].tolist() == ROWS


def test_a_repeated_header_of_years_is_not_data(read, notice):
    header = "country,2019,2020,2021\n"
    table = read((header + BODY) * 2)
    assert table.numbers.tolist() == ROWS * 2
    assert "row 6" in notice(table, "note-rows").message


def test_rising_numbers_under_a_short_header_are_row_names(read):
    table = read("a b\n" + "".join(f'"{1990 + at / 4}" {at % 3}.5 {at % 5}\n' for at in range(8)))
    assert table.roles == {"Column 1": "label", "a": "variable", "b": "variable"}
    assert table.column("a")[0] == 0.5


@pytest.mark.parametrize("content", [PLAIN, PLAIN + "\n,,,\n", PLAIN.removeprefix("name")])
def test_a_plain_file_needs_no_notice(read, content):
    table = read(content)
    assert table.notices == ()
    assert (table.options.delimiter, table.options.decimal, table.options.header_row) == (
        ",",
        ".",
        1,
    )


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        "1.5,20,3.25\n4.5,10,6.75\n2.5,70,1.5\n8.5,30,2.25\n",
        "1,5;20;3,25\n4,5;10;6,75\n2,5;70;1,5\n8,5;30;2,25\n",
        "A title\n" + BODY,
    ],
)
def test_no_header_keeps_the_first_row(read, notice, content):
    table = read(content)
    assert table.numbers.tolist() == ROWS
    assert table.options.header_row == 0
    assert read(content, **notice(table, "no-header").remedies[0].changes).rows == 3


@pytest.mark.parametrize(
    "header",
    [
        "country,2019,2020",
        ",0,1,2",
        "strain,0,0.1,1,10",
        "nm,400,402,404",
        "400.5,402.1,403.8,405.4,407,408.7,410.3,412",
        "id,age,1,2,3,4",
        "m/z,301.1,95.2,512.7",
    ],
)
def test_a_header_of_numbers(read, header):
    names = header.split(",")
    rows = np.random.default_rng(0).random((8, len(names))).round(2).astype(str).astype(object)
    if not names[0][:1].isdigit():
        rows[:, 0] = list("pqrstuvw")
    table = read("\n".join([header, *map(",".join, rows)]))
    assert table.rows == 8
    assert list(table.roles)[1:] == names[1:]


def test_rows_that_all_rise_are_data(read):
    rows = np.random.default_rng(0).random((6, 12)).cumsum(axis=1).round(2)
    assert read("\n".join(",".join(map(str, row)) for row in rows)).rows == 6


def test_small_whole_numbers_under_a_header_are_data(read):
    assert read("a,b,c\n1,2,3\n5,1,4\n2,2,1\n").numbers[0].tolist() == [1, 2, 3]


@pytest.mark.parametrize("header", ["name,a,b", "name,2019,2020"])
def test_a_header_and_one_row(read, header):
    table = read(f"{header}\nnew,1,2.5")
    assert list(table.roles) == header.split(",")
    assert list(table.roles.values()) == ["label", "variable", "variable"]
    assert table.numbers.tolist() == [[1, 2.5]]


def test_a_table_of_text(read):
    table = read("sample;group\ns1;a\ns2;b\ns3;a\ns4;b\n")
    assert table.roles == {"sample": "label", "group": "group"}
    assert table.numbers.shape == (4, 0)


def test_commas_inside_tabbed_labels(read):
    table = read("freq,unit,geo\\time\t2019 \t2020 \nA,NR,AT\t1.5 p\t: \nA,NR,BE\t2.5 \t3 e\n")
    np.testing.assert_array_equal(table.numbers, [[1.5, np.nan], [2.5, 3]])


def test_names_are_tidied_and_told_apart(read):
    table = read('x,x,," y\nz ",x (2)\n1.5,2,3,4,5\n6.5,3,1,9,2\n')
    assert list(table.roles) == ["x", "x (3)", "Column 3", "y z", "x (2)"]
    assert {"repeated-names", "unnamed-columns"} <= codes(table)


@pytest.mark.parametrize("top", [",Left,,Right,", "name,Left,Left,Right,Right"])
def test_two_header_rows_make_one_name(read, top):
    table = read(f"{top}\nname,x,y,x,y\np,1.5,2,3,4\nq,5.5,1,8,2\n")
    assert variables(table) == ["Left x", "Left y", "Right x", "Right y"]


def test_a_chosen_header_row(read):
    table = read("x,y\n" * 500 + "a,b\n1.5,2\n3.5,1\n", header_row=501)
    assert (list(table.roles), table.rows) == (["a", "b"], 2)


def test_a_total_can_be_kept(read, notice):
    content = PLAIN + "Total,17,130,13.75\n"
    found = notice(read(content), "total-rows")
    assert "row 6 (Total)" in found.message
    assert read(content, **found.remedies[0].changes).rows == 5


@pytest.mark.parametrize(
    "labels", [("Ann", "Bo", "Cy", "Max"), ("Good", "Average", "Good", "Average")]
)
def test_a_last_row_that_only_sounds_like_a_total(read, labels):
    lines = [label + line[1:] for label, line in zip(labels, BODY.splitlines(), strict=True)]
    assert read(HEADER + "\n".join(lines)).rows == 4


def test_a_total_in_the_middle_is_pointed_out(read, notice):
    table = read(PLAIN.replace("r,", "Subtotal,6,30,10\nr,"))
    assert "row 4" in notice(table, "possible-totals").message


def test_a_row_of_gaps_keeps_its_groups(read):
    table = read("kind,site,a,b\nx,n,1.5,2\nx,s,NA,NA\ny,n,2.5,1\ny,s,3.5,7\n")
    assert table.texts["kind"].at(np.arange(4)) == list("xxyy")


def test_a_first_row_below_the_detection_limit_is_data(read):
    assert read(HEADER + "o,<0.1,<0.1,2\n" + BODY).rows == 5


def test_a_long_row_of_text_is_reported(read, notice):
    assert (
        "row 3" in notice(read("name,kind,site\np,x,n\nQ, Ltd,x,n\nr,y,s\n"), "uneven-rows").message
    )


def test_a_stray_quote_far_below_the_header(refusal):
    assert "row 42" in refusal(HEADER + BODY * 10 + '"' + BODY * 20_000).message


def test_more_names_than_cells_is_reported(read):
    assert "uneven-rows" in codes(read("name,a,b,c,d\n" + BODY))


def test_a_short_row_is_reported(read, notice):
    assert "row 3" in notice(read(PLAIN.replace("4.5,", "")), "uneven-rows").message
    assert "uneven-rows" not in codes(read(PLAIN.replace("6.75", "").replace("p,", '"p,p",')))


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        ("", "empty-file", "empty"),
        (" \n,,\n", "empty-file", "empty"),
        (HEADER, "no-rows", "row 1"),
        ("Dear all\nhere is nothing\n", "not-a-table", "one column"),
        (PLAIN.replace("q,", "Q, Ltd,"), "long-row", "Row 3 has 5 cells"),
        (PLAIN.replace("q,4.5,10", "Q, Ltd,NA,NA"), "long-row", "Row 3"),
        (PLAIN.replace(".", ","), "long-row", "Row 2"),
        (PLAIN.replace("q,", '"q,'), "open-quote", "row 3"),
        (PLAIN.replace("q,", '",').replace("r,", '",'), "open-quote", "row 3"),
        (b"%PDF-1.7 ...", "other-format", "PDF"),
        (b"Rar!\x1a\x07", "other-format", "Unpack"),
        ('[{"a": 1, "b": 2}]', "other-format", "JSON"),
        ("<html><table>", "other-format", "web page"),
        (bytes(range(256)) * 4, "unknown-encoding", "not a table"),
        (PLAIN.encode("utf-16-le"), "unknown-encoding", "encoding"),
    ],
)
def test_a_refusal_names_its_cause(refusal, content, code, words):
    found = refusal(content)
    assert found.code == code
    assert words in found.message


@pytest.mark.parametrize(
    "options",
    [
        {"header_row": 99},
        {"header_row": -1},
        {"delimiter": "ab"},
        {"decimal": ";"},
        {"encoding": "hex"},
        {"encoding": "none"},
    ],
)
def test_an_impossible_option(refusal, options):
    assert refusal(PLAIN, **options).code == "bad-option"


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-8", "Größe −"), ("utf-8", "€ £"), ("cp1252", "Coût €"), ("utf-16", "名前")],
)
def test_encodings(read, encoding, name):
    table = read((f"{name};b\n" + "€1,5;3 €\n€2,5;4 €\n" * 20).encode(encoding))
    assert list(table.roles) == [name, "b"]


def test_an_unrecognized_encoding_can_be_chosen(read, notice):
    content = "Имя,вес,рост\nМосква,1.5,2\nКиев,3.5,1\n".encode("cp1251")
    found = notice(read(content), "encoding")
    assert found.severity == "warning"
    assert {"encoding": "cp1251"} in [remedy.changes for remedy in found.remedies]
    assert list(read(content, encoding="cp1251").roles) == ["Имя", "вес", "рост"]


def test_a_file_cut_off_at_a_quote(read, capfd):
    assert np.isnan(read(PLAIN + 't,1.5,2,"').numbers[-1, -1])
    assert capfd.readouterr().err == ""


def test_a_null_byte_where_delimiters_tie(read):
    assert read("a,\0b;c\nd,e;f\ng,h;i\n").rows == 2


TURNED = "gene,kind,s1,s2,s3,s4\nClass,,ill,ill,well,well\ng1,x,1.5,2,3,4\ng2,y,5,n.d.,7,1.5\n"


def test_samples_in_columns(read, notice):
    changes = notice(read(TURNED), "samples-in-columns").remedies[0].changes
    table = read(TURNED, **changes)
    assert table.roles == {"Sample": "label", "Class": "group", "g1": "variable", "g2": "variable"}
    np.testing.assert_array_equal(table.numbers.T, [[1.5, 2, 3, 4], [5, np.nan, 7, 1.5]])
    assert table.texts["Class"].at(np.arange(4)) == ["ill", "ill", "well", "well"]
    assert "sample “s2” of g2" in notice(table, "stray-words").message
    assert "kind" in notice(table, "turned").message


def test_spectra_in_columns_are_named_by_wavelength(read):
    content = "Wavelength (nm),p,q,r\n400,.1,.5,.2\n402,.3,.1,.9\n404,.7,.2,.3\n"
    assert "samples-in-columns" in codes(read(content))
    assert variables(read(content, samples_in="columns")) == ["400", "402", "404"]


def test_a_turned_table_drops_its_totals(read):
    content = "x,p,q,r,Total\na,1,2,4,7\nb,5,3,1,9\nTotal,6,5,5,16\n"
    table = read(content, samples_in="columns")
    assert table.matrix(variables(table)).tolist() == [[1, 5], [2, 3], [4, 1]]


def test_units_do_not_suggest_turning(read):
    assert "samples-in-columns" not in codes(
        read("n,a,b,c,d\n,cm,cm,kg,kg\np,1.5,2,3,4\nq,2.5,1,1,7")
    )


def test_a_blank_row_chosen_as_the_header_is_refused(refusal):
    assert "Row 1 is empty" in refusal("\n\na;b;c\n1;2;3\n", header_row=1).message
