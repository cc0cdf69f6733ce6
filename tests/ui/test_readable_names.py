import io
import json
import re
import zipfile

import pytest

from pca_explorer.analysis.renaming import reworded
from pca_explorer.analysis.run import run
from pca_explorer.exports import methods
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.command import command
from tests.data import analysed, animals, source
from tests.exports.everything import Report, read_csv, read_sheets
from tests.ui.pages import ANALYSE, Pages

CODES = {name: f"zq_{name}" for name in ("length", "mass", "speed", "heat", "kind", "home")}
NAMES = {code: name.title() for name, code in CODES.items()}
CODED = animals().rename(columns=CODES)
CHOICES = {"log": "all", "cluster_count": 2, "rank_by": 0, "roles": {"zq_home": "variable"}}


def renamed(result, names):
    return run(result.project.changed({"column_names": names}), result)


def test_no_page_keeps_a_name_of_the_file_and_undo_brings_them_back():
    pages = Pages("outliers").upload(CODED.to_csv(index=False).encode())
    pages.space.change(CHOICES)
    pages.space.choose(dict.fromkeys(["second_open", "odd_open", "why_open"], "True"))
    fitted = pages.run().result.fitted
    pages.space.change({"column_names": NAMES})
    for page in {*ANALYSE} - {"data"}:
        app = pages.go(page).app
        shown = [pages.text, *(each.value.to_csv() for each in app.dataframe)]
        shown += [json.dumps(chart["figure"]) for chart in pages.charts]
        shown += [option for box in app.selectbox for option in box.options]
        assert not re.findall(".{,40}zq_.{,20}", "\n".join(shown)), page
    assert pages.result.fitted is fitted
    assert "Mass" in pages.restart().result.titles
    pages.space.change({"column_names": {"zq_mass": "Weight"}})
    pages.run().space.undo()
    assert "Mass" in pages.run().result.titles


def test_files_for_people_have_the_names_and_those_for_programs_have_the_files_own():
    before = analysed(CODED, **CHOICES, new_rows=source(CODED[:4], "new.csv"))
    old = {name: each.build(None) for name, each in exports(before).items()}
    result = renamed(before, NAMES)
    new = {name: each.build(None) for name, each in exports(result).items()}
    report = Report(new["report.html"])
    assert "zq_" not in report.text.partition("Names in the file")[0] + "".join(report.drawings)
    assert "logarithms were taken of Length, Mass, Speed and Heat" in methods.paragraph(result)
    coded = [name for name, s in read_sheets(new["results.xlsx"]).items() if "zq_" in s.to_csv()]
    assert coded == ["Rows", "New rows", "Settings"]
    assert all(new[name] == old[name] for name in ("scores.csv", "new-rows.csv"))
    assert command(result).text == command(before).text
    prepared = zipfile.ZipFile(io.BytesIO(new["reproduce.zip"])).read("prepared.csv")
    assert all("zq_" in name for name in read_csv(prepared).columns[1:])


def test_no_topic_keeps_the_files_name_for_a_label_a_colour_or_a_column_that_took_no_part():
    frame = animals().assign(age=range(60), nest=[f"n{row % 12}" for row in range(60)])
    coded = frame.add_prefix("zq_")
    choices = {"roles": {"zq_age": "ignored"}, "colour": "zq_mass", "centres": "zq_home"}
    choices |= {"compare": "zq_kind", "cluster_count": 2, "rank_by": 0, "whole_report": True}
    choices["column_names"] = {f"zq_{name}": name.title() for name in frame}
    result = analysed(coded, **choices, new_rows=source(coded[:4], "new.csv"))
    report = Report(exports(result)["report.html"].build(None))
    shown = report.text.partition("Names in the file")[0] + "".join(report.drawings)
    assert '"Age"' in shown and not re.findall(".{,40}zq_.{,20}", shown)


@pytest.mark.parametrize(
    ("names", "titles"),
    [
        ({"mass": " ", "heat": " Body\nheat ", "gone": "x"}, ("mass", "speed", "Body heat")),
        ({"mass": "Size", "heat": "Size"}, ("Size (mass)", "speed", "Size (heat)")),
        ({"mass": "speed"}, ("speed (mass)", "speed", "heat")),
        ({"mass": "speed", "speed": "mass"}, ("speed", "mass", "heat")),
    ],
)
def test_names_stay_different_and_never_empty(names, titles):
    assert renamed(analysed(animals()), names).titles[1:] == titles


def test_a_message_from_the_fit_changes_only_where_a_name_is_surely_meant():
    frame = animals().rename(columns={"length": "GDP", "speed": "GDP growth", "heat": "3"})
    table = renamed(analysed(frame), {"GDP": "Income", "mass": "Weight", "3": "Third"}).table
    assert (
        reworded("GDP and GDP growth lack 3 rows.", table) == "Income and GDP growth lack 3 rows."
    )
    assert reworded("A mass of gaps.", table) == "A mass of gaps. Here mass is called “Weight”."
