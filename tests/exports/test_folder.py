import errno
import json
import subprocess
import sys

import pytest

from pca_explorer.cli import main
from pca_explorer.exports import catalogue
from pca_explorer.exports.project import project_bytes
from pca_explorer.tables import writing_xlsx
from tests.data import animals, csv
from tests.exports.everything import everything

USUAL = {"scores.csv", "results.xlsx", "report.html", "analysis.pca"}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_bytes(csv(animals()))
    return tmp_path / "table.csv"


def analyze(*words):
    return main(["analyze", *map(str, words)])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_out_writes_four_files_and_its_project_repeats_the_analysis(table, tmp_path, capsys):
    out = tmp_path / "new" / "folder"
    assert analyze(table, "--k", 3, "--ignore", "heat", "--json", "--out", out) == 0
    first = capsys.readouterr().out
    assert contents(out).keys() == USUAL
    assert analyze(out / "analysis.pca", "--json") == 0
    assert capsys.readouterr().out == first


def test_options_override_a_project_and_the_rest_of_it_stays(tmp_path, capsys):
    (tmp_path / "saved").write_bytes(project_bytes(everything()))
    analyze(tmp_path / "saved", "--k", 1, "--scaling", "standard", "--exclude-number", 4, "--json")
    found = json.loads(capsys.readouterr().out)
    assert (found["k"], found["rows"], len(found["new_rows"]["labels"])) == (1, 17, 5)
    assert sum(found["eigenvalues"]) == pytest.approx(4)


@pytest.mark.parametrize("option", [None, "--new-rows"])
def test_an_input_is_never_overwritten(table, tmp_path, capsys, option):
    (tmp_path / "scores.csv").write_bytes(table.read_bytes())
    before = contents(tmp_path)
    inputs = [table, option] if option else []
    assert analyze(*inputs, tmp_path / "scores.csv", "--out", tmp_path / ".." / tmp_path.name) == 2
    assert "is an input" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_a_failure_leaves_the_folder_as_it_was(table, tmp_path, monkeypatch, capsys):
    def disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "scores.csv").write_text("from before")
    before = contents(tmp_path)
    monkeypatch.setattr(catalogue, "report_bytes", disk_full)
    assert analyze(table, "--out", tmp_path) == 2
    assert "No space left" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_a_file_in_the_folders_place_gets_a_message(table, capsys):
    assert analyze(table, "--out", table) == 2
    assert capsys.readouterr().err.startswith("Cannot write to")


def test_too_many_rows_for_excel_are_also_written_as_csv(table, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(writing_xlsx, "MOST_ROWS", 50)
    assert analyze(table, "--out", tmp_path / "out") == 0
    assert contents(tmp_path / "out").keys() == USUAL | {"tables.zip"}
    assert "Excel's limit" in capsys.readouterr().err


def test_without_out_the_exports_libraries_are_not_loaded(table):
    program = "import sys, pca_explorer.cli as c; c.main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program, "analyze", table], text=True)
    assert {"pandas", "jinja2", "xlsxwriter", "plotly", "numpy"} & {*loaded.split()} == {"numpy"}
