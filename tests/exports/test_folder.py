import errno
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from pca_explorer.cli import main
from pca_explorer.exports import catalogue
from pca_explorer.exports.project import project_bytes
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.tables.writing import xlsx
from tests.data import analysed, animals, csv
from tests.exports.everything import everything

USUAL = {"scores.csv", "results.xlsx", "report.html", "analysis.pca", ".pca-explorer.json"}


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

    assert analyze(table, "--k", 3, "--out", tmp_path) == 0
    before = contents(tmp_path)
    monkeypatch.setattr(catalogue, "report_bytes", disk_full)
    assert analyze(table, "--out", tmp_path) == 2
    assert "No space left" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", sorted(USUAL))
def test_a_file_of_the_users_is_never_replaced(table, tmp_path, capsys, name):
    (tmp_path / name).write_text("my own")
    before = contents(tmp_path)
    assert analyze(table, "--out", tmp_path) == 2
    assert f"already has {name}," in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.fixture(params=["this release", "format 1"])
def earlier(request, table, tmp_path):
    """A folder of earlier results, with new rows."""
    out = tmp_path / "out"
    if request.param == "this release":
        assert analyze(table, "--new-rows", table, "--k", 3, "--out", out) == 0
    else:  # as it wrote them, but for the report, which is cut short
        zipfile.ZipFile(Path(__file__).parent / "version-1-folder.zip").extractall(out)
    return out


def test_repeating_replaces_earlier_results_and_nothing_else(table, earlier):
    (earlier / "notes.txt").write_text("mine")
    (earlier / "tables.zip").write_text("mine")
    assert analyze(table, "--out", earlier) == 0
    after = contents(earlier)
    assert after.keys() == USUAL | {"notes.txt", "tables.zip"}
    assert after["scores.csv"].splitlines()[0].endswith(b"home,PC1,PC2,T2,Q")


@pytest.mark.parametrize("fault", ["no report", "an older download"])
def test_downloads_that_look_like_earlier_results_are_the_users(table, tmp_path, fault):
    out = tmp_path / "Downloads"
    zipfile.ZipFile(Path(__file__).parent / "version-1-folder.zip").extractall(out)
    if fault == "no report":
        (out / "report.html").unlink()
    else:
        os.utime(out / "scores.csv", (0, (out / "scores.csv").stat().st_mtime - 86_400))
    before = contents(out)
    assert analyze(table, "--out", out) == 2
    assert contents(out) == before


@pytest.mark.parametrize("edit", ["replaced", "added to later"])
def test_a_result_that_the_user_changed_is_theirs(table, earlier, edit):
    scores = earlier / "scores.csv"
    if edit == "replaced":
        scores.write_text("pupil,score\nAda,9\n")
    else:
        scores.write_bytes(scores.read_bytes() + b"my remark\n")
        os.utime(scores, (0, scores.stat().st_mtime + 3600))
    before = contents(earlier)
    assert analyze(table, "--out", earlier) == 2
    assert contents(earlier) == before


def test_a_project_saved_from_the_page_is_the_users(table, earlier):
    for path in earlier.iterdir():
        if path.name != "analysis.pca":
            path.unlink()
    assert analyze(table, "--out", earlier) == 2


def test_an_earlier_result_that_is_the_input_stays(table, tmp_path):
    assert analyze(table, "--new-rows", table, "--out", tmp_path) == 0
    assert analyze(tmp_path / "new-rows.csv", "--out", tmp_path) == 0
    assert (tmp_path / "new-rows.csv").exists()


@pytest.mark.parametrize("moving", ["out", "in"])
def test_a_locked_file_leaves_no_mixture(table, earlier, monkeypatch, capsys, moving):
    def replace(source, target):
        drafted = source.parent.name.startswith(".unfinished")
        if source.name == "report.html" and (
            drafted if moving == "in" else source.parent == earlier
        ):
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        os.replace(source, target)  # noqa: PTH105

    before = contents(earlier)
    monkeypatch.setattr(Path, "replace", replace)
    assert analyze(table, "--out", earlier) == 2
    assert "report.html is locked" in capsys.readouterr().err
    assert contents(earlier) == before


def test_only_files_that_hold_a_workbook_warn_of_it():
    plain = analysed(animals())
    book = run(Project(Source("zoo.xlsx", workbook_bytes(plain))))
    cautions = {
        name: each.caution for name, each in catalogue.exports(book).items() if each.caution
    }
    assert cautions.keys() == {"analysis.pca", "reproduce.zip"}
    assert "the whole of zoo.xlsx" in cautions["analysis.pca"]
    assert not any(each.caution for each in catalogue.exports(plain).values())


def test_a_file_in_the_folders_place_gets_a_message(table, capsys):
    assert analyze(table, "--out", table) == 2
    assert capsys.readouterr().err.startswith("Cannot write to")


def test_too_many_rows_for_excel_are_also_written_as_csv(table, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 50)
    assert analyze(table, "--out", tmp_path / "out") == 0
    assert contents(tmp_path / "out").keys() == USUAL | {"tables.zip"}
    assert "Excel's limit" in capsys.readouterr().err


def test_without_out_the_exports_libraries_are_not_loaded(table):
    program = "import sys, pca_explorer.cli as c; c.main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program, "analyze", table], text=True)
    assert {"pandas", "jinja2", "xlsxwriter", "plotly", "numpy"} & {*loaded.split()} == {"numpy"}


def test_an_edited_file_of_new_rows_stays_with_a_warning(table, tmp_path, capsys):
    out = tmp_path / "out"
    assert analyze(table, "--new-rows", table, "--out", out) == 0
    (out / "new-rows.csv").write_text("mine")
    assert analyze(table, "--k", 3, "--out", out) == 0
    assert (out / "new-rows.csv").read_text() == "mine"
    assert "new-rows.csv in that folder is not from this analysis" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="there, a terminated process gets no warning")
def test_a_terminated_run_leaves_no_drafts(table, tmp_path):
    program = (
        "import os, sys; from pca_explorer.cli import main;"
        "from pca_explorer.exports import folder;"
        "folder.record_of = lambda _: os.kill(os.getpid(), 15); sys.exit(main())"
    )
    command = [sys.executable, "-c", program, "analyze", table, "--out", tmp_path / "out"]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 130
    assert contents(tmp_path / "out") == {}
