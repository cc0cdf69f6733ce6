"""A refusal shows how the file was read, and has the controls and remedies that would change it."""

import os

import pytest

from pca_explorer.choices import Source
from pca_explorer.cli import main
from tests.tables.test_formats import TABLE, xlsx, zipped
from tests.ui.pages import Pages

Q = '"' if os.name == "nt" else "'"
THIN = "id,year,size\n1,2001,4.5\n2,2002,3.1\n3,2002,8.2\n4,2005,1.7\n"
RAGGED = "name,a,b\np,1.5,2\nq, r,3.5,1\ns,2.5,7\n"
LONE = [["size"], *([at + 0.5] for at in range(20))]


def shown(pages):
    return pages.app.dataframe[0].value


def test_a_table_that_cannot_be_analysed_is_shown_with_its_roles():
    pages = Pages().upload(THIN.encode())
    assert shown(pages)["size"].tolist() == [4.5, 3.1, 8.2, 1.7]
    assert pages.app.get_by_key("retry delimiter").options[0] == "Automatic: Comma"
    assert pages.app.get_by_key("retry roles").value == ["size"]
    assert pages.set("retry roles", ["size", "year"]).result.variables == ("year", "size")


def test_a_file_that_cannot_be_read_shows_its_first_lines():
    pages = Pages().upload(zipped(**{"a.csv": RAGGED * 2, "b.csv": "x,y\n1.5,2\n3.5,1\n2.5,7"}))
    assert shown(pages)["As written"].tolist()[:4] == RAGGED.splitlines()
    assert pages.app.get_by_key("retry header_row").placeholder == "Automatic: 1"
    assert pages.set("retry sheet", "b.csv").result.variables == ("x", "y")


def test_another_sheet_can_be_chosen():
    pages = Pages().upload(xlsx(Lone=LONE, Other=TABLE))
    assert pages.app.get_by_key("retry sheet").options[0] == "Automatic: Lone"
    assert pages.set("retry sheet", "Other").result.variables == ("a", "b")


def test_an_encoding_is_chosen_by_sight():
    pages = Pages().upload("Français,b\n1.5,2\n3.5,1\n2.5,7".encode("mac_roman"))
    assert "Français" in pages.app.get_by_key("retry encoding by sight").options[0]
    assert pages.set("retry encoding by sight", "mac-roman").result.variables == ("Français", "b")


def test_a_second_file_is_mended_where_it_was_refused():
    pages = Pages().upload(b"name,a,b\np,1.5,2\nq,3.5,1\ns,2.5,7\n")
    groups = Source("groups.csv", "name,côté\np,ç\nq,è\ns,ç\n".encode("mac_roman"))
    pages.space.change({"joined": groups})
    assert len(shown(pages.run())) == 4
    assert pages.set("retry encoding by sight", "mac-roman").result.labels.groups == ["côté"]


def test_no_controls_where_none_would_help():
    boxes = Pages().upload(b"%PDF-1.7").app.selectbox
    assert not [each for each in boxes if each.key.startswith("retry")]


@pytest.mark.parametrize(
    ("content", "options", "remedy"),
    [
        (xlsx(Lone=LONE, Other=TABLE), [], "--sheet=Other"),
        (b"1.5;2\n3.5;1\n2.5;7\n", ["--delimiter=,", "--header-row=0"], f"{Q}--delimiter=;{Q}"),
        (b"a,b\n1.5,2\nTotal,\n", ["--samples-in=columns"], "--samples-in=rows"),
        (
            b"a,b,c\n1.5,,\n,2.5,\n,,3.5\n4.5,,\n,1.5,\n,,1.5\n",
            ["--variable=a", "--variable=b", "--variable=c", "--keep-blanks"],
            "--keep-sparse",
        ),
        (THIN.encode(), ["--header-row=9"], "leaving out --header-row"),
    ],
    ids=["sheet", "delimiter", "turned", "sparse", "taken back"],
)
def test_the_command_line_names_a_way_out(tmp_path, capsys, content, options, remedy):
    (path := tmp_path / "file").write_bytes(content)
    assert main(["analyze", str(path), *options]) == 2
    assert remedy in capsys.readouterr().err
