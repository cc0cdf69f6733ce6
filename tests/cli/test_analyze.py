import json
import socket
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.cli import main
from tests.data import VARIABLES, animals, csv, reference


@pytest.fixture
def analyze(tmp_path, capsys):
    def command(*options, content=None):
        path = tmp_path / "table.csv"
        path.write_bytes(csv(animals()) if content is None else content)
        status = main(["analyze", str(path), *options])
        return status, *capsys.readouterr()

    return command


def test_json_holds_the_analysis(analyze):
    found, pca = json.loads(analyze("--json")[1]), reference(animals()[VARIABLES])[0]
    assert (found["rows"], found["variables"], found["k"]) == (60, VARIABLES, 2)
    assert found["groups"]["kind"] == {"cat": 20, "dog": 20, "fox": 20}
    assert_allclose(found["eigenvalues"], pca.explained_variance_)
    assert_allclose(found["shares"], pca.explained_variance_ratio_)
    assert_allclose(found["weights"], pca.components_[:2].T)


def test_the_summary_is_readable_and_notices_go_to_standard_error(analyze):
    status, out, err = analyze("--scaling", "none")
    assert status == 0
    assert f"{reference(animals()[VARIABLES], False)[0].explained_variance_[1]:.4f}" in out
    assert "--scaling=standard" in err


def test_roles_and_exclusions(analyze):
    options = ["--ignore", "HEAT", "--exclude-row", "animal a0", "--exclude-group", "kind", "fox"]
    found = json.loads(analyze("--json", "--k", "3", "--exclude-number", "2", *options)[1])
    kept = animals()[2:].query("kind != 'fox'")[VARIABLES[:3]]
    assert_allclose(found["weights"], reference(kept)[0].components_.T)
    assert [notice["code"] for notice in found["notices"]] == ["rows-excluded"]


def test_diagnostics(analyze):
    found = json.loads(analyze("--json", "--diagnostics")[1])
    chi2 = -(59 - 13 / 6) * np.log(np.linalg.det(animals()[VARIABLES].corr()))
    assert (found["bartlett"]["chi2"], found["bartlett"]["df"]) == (pytest.approx(chi2), 6)
    assert found["suggested_k"] == 2
    assert np.shape(found["rotated_loadings"]) == (4, 2)
    assert "Varimax" in analyze("--diagnostics")[1]


def test_undefined_diagnostics_are_null_with_a_reason(analyze):
    status, out, err = analyze("--json", "--diagnostics", content=csv(animals(2)))
    found = json.loads(out)
    assert status == 0
    assert [found[name] for name in ("kmo", "bartlett", "t2_limit", "q_limit")] == [None] * 4
    assert "more rows than variables" in err


def test_new_rows(analyze, tmp_path):
    new = animals(2, seed=5)
    new.loc[1, "heat"] = 50
    (tmp_path / "new.csv").write_bytes(csv(new))
    found = json.loads(analyze("--json", "--new-rows", str(tmp_path / "new.csv"))[1])["new_rows"]
    assert (found["labels"], found["flagged"]) == (new["name"].tolist(), [False, True])


@pytest.mark.parametrize(
    ("options", "content", "cause"),
    [
        ([], b"", "empty"),
        ([], b"a,b\n1.5,2.5\n", "at least two"),
        (["--k", "9"], None, "4 components"),
        (["--ignore", "weight"], None, "No column is named “weight”"),
        (["--exclude-row", "nobody"], None, "No row is labelled “nobody”"),
        (["--new-rows", "absent.csv"], None, "Cannot open absent.csv"),
        (["--new-rows", "."], None, "Cannot open .: it is a folder"),
    ],
)
def test_bad_input_gives_status_2_and_a_plain_message(analyze, options, content, cause):
    status, out, err = analyze(*options, content=content)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_port_in_use_gets_a_plain_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1]), "--no-browser"]) == 2
    assert "Choose another" in capsys.readouterr().err


def test_a_small_file_needs_no_slow_library(tmp_path):
    (tmp_path / "t.csv").write_bytes(csv(animals()))
    script = (
        "import sys; from pca_explorer.cli import main; assert main(sys.argv[1:]) == 0;"
        "print(sorted({'sklearn', 'streamlit', 'pandas', 'plotly'} & sys.modules.keys()))"
    )
    command = [sys.executable, "-c", script, "analyze", tmp_path / "t.csv", "--json"]
    assert subprocess.check_output(command, text=True).splitlines()[-1] == "[]"
