"""Each of the reader's guesses is reversed alone, and chosen rows stay the same rows."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from pca_explorer.cli import main
from pca_explorer.exports.command import command
from pca_explorer.exports.project import project_bytes, project_from
from tests.data import VARIABLES, animals, codes, csv, reference, source

PLANTS = """name,height,width,leaves,kind
,cm,cm,count,
ash,12,3.5,7,Tree
box,15,4.5,9,shrub
# second visit
elm,11,2.5,4,Tree
fig,19,6.5,8,tree
oak,14,3.0,12,Tree
rue,10,5.5,6,shrub
yew,17,4.0,11,shrub
ivy,13,5.0,5,shrub
Total,111,34.5,62,
"""
NAMES = ["ash", "box", "elm", "fig", "oak", "rue", "yew", "ivy"]


def plants(**choices):
    return run(Project(Source("plants.csv", PLANTS.encode())).changed(choices))


def remedied(result, code):
    (notice,) = [each for each in result.notices if each.code == code]
    return run(result.project.changed(notice.remedies[0].changes), result)


def analysed_names(result):
    return result.labels.of(result.data.rows)


@pytest.fixture
def analyze(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def analyze(*words):
        assert main(["analyze", *words, "--json"]) == 0
        out, err = capsys.readouterr()
        remedies = re.findall(r"(?m)^  (.*?): ('?--.*)$", err)
        return json.loads(out), {label: shlex.split(words) for label, words in remedies}

    return analyze


@pytest.mark.parametrize(
    ("guess", "kept", "file_row"),
    [
        ("extra-header", "units-kept", 2),
        ("note-rows", "notes-kept", 5),
        ("total-rows", "totals-kept", 12),
    ],
)
def test_one_kind_of_row_comes_in_and_goes_out_again(guess, kept, file_row):
    usual = plants(excluded_rows=(1, 4), row=5, missing="drop")
    reversed_ = remedied(usual, guess)
    assert set(reversed_.table.places) - set(usual.table.places) == {file_row}
    assert {"extra-header", "note-rows", "total-rows"} - set(codes(reversed_.notices)) == {guess}
    for result in (reversed_, back := remedied(reversed_, kept)):
        assert result.labels.of(np.array(result.project.settings.excluded_rows)) == ["box", "oak"]
        assert result.row_names(np.array([result.point])) == ["rue"]
    assert back.project == usual.project


def test_a_left_out_row_that_goes_takes_no_other_with_it():
    result = plants(keep_notes=True, excluded_rows=(2,), row=2)
    result = remedied(result, "notes-kept")
    assert analysed_names(result) == NAMES
    assert result.row_names(np.array([result.point])) == ["elm"]


def test_a_left_out_group_keeps_its_rows_when_spellings_are_parted_or_merged():
    apart = remedied(plants(excluded_groups={"kind": ("Tree",)}), "merged-spellings")
    assert analysed_names(apart) == ["box", "rue", "yew", "ivy"]
    assert apart.project.settings.excluded_groups == {"kind": ("Tree", "tree")}
    only_fig = plants(merge_spellings=False, excluded_groups={"kind": ("tree",)})
    assert set(NAMES) - set(analysed_names(remedied(only_fig, "spellings-kept"))) == {"fig"}


def test_the_rows_stay_in_a_project_and_in_the_command(analyze):
    usual = plants(excluded_rows=(1, 4))
    changed = usual.project.changed({"keep_units": True})
    expected = [name for name in NAMES if name not in ("box", "oak")]
    for project in (changed, run(changed).project):
        result = run(
            project_from(Source("saved", project_bytes(project))).changed({"missing": "drop"})
        )
        assert analysed_names(result) == expected
    Path("plants.csv").write_text(PLANTS)
    Path("saved.pca").write_bytes(project_bytes(usual.project))
    rows = [line.split(",")[1:4] for line in PLANTS.splitlines() if line[:3] in expected]
    for words in (shlex.split(command(result).text)[2:-1], ["saved.pca", "--keep-units"]):
        assert_allclose(analyze(*words)[0]["eigenvalues"], reference(rows)[0].explained_variance_)


def test_keep_rows_reverses_all_three_and_each_has_its_way_back(analyze):
    Path("plants.csv").write_text(PLANTS)
    found, _ = analyze("plants.csv", "--keep-rows")
    assert {"units-kept", "notes-kept", "totals-kept"} <= {n["code"] for n in found["notices"]}
    assert found["rows"] == 9
    assert analyze("plants.csv", "--keep-rows", "--no-keep-totals")[0]["rows"] == 8


def coded():
    frame = animals()
    frame.loc[7, "speed"] = -999
    return frame


@pytest.mark.parametrize("first", [[], ["--missing-code=-999"], ["--missing-in=Speed=-999.0"]])
def test_the_offered_options_reverse_a_code_and_restore_it(analyze, first):
    Path("t.csv").write_bytes(csv(coded()))
    words, values = ["t.csv", *first], coded()[VARIABLES]
    for label, rows in [("as a number", values.drop(7)), ("as missing", values)] * 2:
        found, remedies = analyze(*words)
        assert_allclose(found["eigenvalues"], reference(rows)[0].explained_variance_)
        words += remedies[f"Treat -999 {label}"]


def test_a_remedy_is_never_cut_short(analyze):
    answers = np.random.default_rng(0).integers(1, 6, (60, 12))
    answers[:6] = 9
    np.savetxt("t.csv", answers, "%d", ",", header=",".join("abcdefghijkl"), comments="")
    found, remedies = analyze("t.csv")
    assert found["rows"] == 60 and len(accept := remedies["Treat 9 as missing there"]) == 12
    assert analyze("t.csv", *accept)[0]["rows"] == 54


@pytest.mark.parametrize(
    "option", ["--missing-in=speed", "--missing-in=sped=9", "--missing-in=speed=x"]
)
def test_a_bad_column_code_gets_a_message(tmp_path, capsys, option):
    (tmp_path / "t.csv").write_bytes(csv(animals()))
    assert main(["analyze", str(tmp_path / "t.csv"), option]) == 2
    assert re.search("must be a column and a number|No column is named", capsys.readouterr().err)


def test_a_code_and_its_reversal_carry_over_to_a_single_new_row():
    new = animals(1).assign(speed=-999, length=-999).rename(columns={"speed": "SPEED"})
    result = run(Project(source(coded()), new_rows=source(new)))
    table = result.new.labels.table
    assert np.isnan(table.column("SPEED")[0]) and table.column("length")[0] == -999
    kept = run(result.project.changed({"kept_codes": {"-999": True}}), result)
    assert kept.new.labels.table.column("SPEED")[0] == -999
