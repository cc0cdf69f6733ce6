import io
import json
import os
import runpy
import shlex
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.run import run
from pca_explorer.choices import Source
from pca_explorer.cli import main
from pca_explorer.exports.command import command
from pca_explorer.exports.scores import new_rows_csv, scores_csv
from pca_explorer.exports.scripts import scripts_zip
from tests.data import analysed, animals, codes
from tests.exports.everything import everything, read_csv
from tests.programs import needed

QUOTED = 'it\'s "$HOME" \\ `x` é'
PORTABLE = "it's δ13C (%), a & b; <c|d> ^ ($) #1 @{x} ~ *"


def quoted():
    frame = animals().rename(columns={"mass": QUOTED, "heat": "--heat"}).replace({"cat": PORTABLE})
    frame.loc[::4, "speed"] = np.nan
    choices = {"roles": {"--heat": "ignored"}, "excluded_groups": {"kind": (PORTABLE,)}}
    project = analysed(frame, **choices, names={1: QUOTED}, estimate_rank=1).project
    return run(replace(project, source=Source("-my 'data'.csv", project.source.data)))


def dashes():
    frame = animals().astype({"mass": object})
    frame.loc[3, "mass"] = "--"
    tabbed = Source("Prepared.csv", frame.to_csv(index=False, sep="\t").encode())
    project = analysed(frame).project.changed({"delimiter": "\t"})
    choices = {"missing_codes": ("--",), "scaling": "none", "most_variable": 3}
    return run(replace(project, source=tabbed).changed(choices))


CASES = {
    "everything": lambda: run(everything()),
    "quoted": quoted,
    "dashes": dashes,
    "two variables, which tie": lambda: analysed(animals()[["speed", "heat"]], k=2),
    "spellings and totals kept": lambda: analysed(
        animals().replace({"dog": "CAT", "animal h59": "Total"}),
        merge_spellings=False,
        keep_totals=True,
    ),
    "stale choices": lambda: analysed(
        animals(),
        k=9,
        flips=(0, 7),
        roles={"gone": "group"},
        excluded_rows=(1, 99),
        excluded_groups={"kind": ("owl",)},
    ),
}


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda result: zipfile.ZipFile(io.BytesIO(scripts_zip(result))).extractall(tmp_path)


def run_command(folder):
    program, *words = shlex.split((folder / "command.txt").read_text("utf-8"))
    assert program == "pca-explorer" and main(words) == 0
    return (folder / "results" / "scores.csv").read_bytes()


def numbers(result):
    """Scores, T² and Q."""
    return read_csv(scores_csv(result)).loc[:, :"Q"].iloc[:, -result.k - 2 :].fillna(0)


@pytest.mark.parametrize("case", CASES)
def test_the_command_gives_the_same_rows_and_numbers(case, unpack, tmp_path):
    result = CASES[case]()
    unpack(result)
    assert not (tmp_path / "analysis.pca").exists()
    assert run_command(tmp_path).splitlines()[1:] == scores_csv(result).splitlines()[1:]
    if result.new:
        found = (tmp_path / "results" / "new-rows.csv").read_bytes()
        assert found.splitlines()[1:] == new_rows_csv(result).splitlines()[1:]


@pytest.mark.parametrize(
    "choices",
    [
        {"excluded_rows": tuple(range(300))},
        {"excluded_groups": {"kind": ("-ve",)}},
        {"excluded_groups": {"kind": (QUOTED,)}},
    ],
)
def test_what_no_option_can_hold_goes_through_the_project(choices, unpack, tmp_path):
    result = analysed(animals(400).replace({"cat": "-ve", "dog": QUOTED}), **choices)
    assert codes(command(result).notices) == ["not-in-command"]
    unpack(result)
    assert run_command(tmp_path) == scores_csv(result)


def test_the_command_is_short_and_admits_to_leaving_out_the_looks():
    plain = command(analysed(animals()))
    assert (plain.text, plain.notices) == ("pca-explorer analyze table.csv --k=2 --out=results", ())
    assert codes(command(analysed(animals(), names={0: "Size"})).notices) == [
        "looks-not-in-command"
    ]


@pytest.mark.parametrize("case", CASES)
def test_the_python_script_gives_the_same_numbers(case, unpack):
    result = CASES[case]()
    unpack(result)
    found = runpy.run_path("pca.py")
    assert [*found["scores"]] == result.component_names(result.k)
    assert_allclose(found["eigenvalues"], result.model.eigenvalues[: result.k])
    both = np.column_stack([found["scores"], found["T2"], found["Q"]])
    assert_allclose(both, numbers(result), rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("case", CASES)
def test_the_r_script_gives_the_same_numbers(case, unpack):
    needed(shutil.which("Rscript"), "R")
    result = CASES[case]()
    unpack(result)
    program = 'source("pca.R"); cat("[", paste(cbind(scores, T2, Q), collapse = ","), "]")'
    printed = subprocess.run(["Rscript", "-e", program], capture_output=True, check=True).stdout
    found = np.reshape(json.loads(printed.splitlines()[-1]), (-1, result.rows)).T
    assert_allclose(found, numbers(result), rtol=1e-6, atol=1e-9)


def test_the_command_keeps_a_column_that_a_recipe_would_set_aside():
    amounts = np.random.default_rng(0).lognormal(size=(12, 20))
    parts = pd.DataFrame(amounts).add_prefix("Otu").assign(depth=20)
    assert "depth" not in analysed(parts, kind="composition").variables
    kept = analysed(parts, kind="composition", roles={"depth": "variable"})
    assert "depth" in kept.variables and "--variable=depth" in command(kept).text


def test_this_systems_shell_passes_on_the_commands_words():
    text = command(quoted()).text.removeprefix("pca-explorer")
    echo = f'"{sys.executable}" -c "import json, sys; print(json.dumps(sys.argv))"'
    words = json.loads(subprocess.check_output(echo + text, shell=True))
    assert {"_my 'data'.csv", PORTABLE, "--ignore=--heat"} <= set(words)


@pytest.mark.parametrize(
    ("given", "stored"),
    [("PCA.r", "_PCA.r"), ("Aux.csv", "_Aux.csv"), ("auxin.csv", "auxin.csv"), ("a.", "a_")],
)
def test_file_names_suit_windows_and_macos(given, stored):
    project = analysed(animals()).project
    result = run(replace(project, source=Source(given, project.source.data)))
    assert [*command(result).files] == [stored]


@pytest.mark.parametrize(
    "words", [["pca.py"], ["-m", "pca_explorer", "analyze", "table.csv", "--diagnostics"]]
)
def test_greek_letters_reach_a_file_from_a_windows_code_page(words, unpack, pytestconfig):
    unpack(analysed(animals().rename(columns={"mass": "δ13C"})))
    windows = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(pytestconfig.rootpath)}
    assert "δ13C" in subprocess.check_output([sys.executable, *words], env=windows).decode()
