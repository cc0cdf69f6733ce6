import numpy as np
import pandas as pd

from pca_explorer.analysis.run import run
from pca_explorer.cli import main
from pca_explorer.exports.project import project_bytes
from tests.data import analysed, codes

SIZE, SALTS, COLOUR = ["a1", "a2", "a3", "a4", "a5"], ["b1", "b2", "b3", "b4"], ["c1", "c2", "c3"]


def table():
    random = np.random.default_rng(0)
    hidden = np.linalg.qr(random.normal(size=(300, 3)))[0] * 17
    values = np.repeat(hidden, [5, 4, 3], axis=1) + random.normal(0, 0.3, (300, 12))
    return pd.DataFrame(values, columns=[*SIZE, *SALTS, *COLOUR])


def ignoring(result, names):
    return run(result.project.changed({"roles": dict.fromkeys(names, "ignored")}), result)


def test_names_and_flips_move_with_their_components():
    before = analysed(table(), names={0: "Size", 1: "Salts"}, flips=(1,))
    after = ignoring(before, SIZE[:3])
    assert after.view.names == {0: "Salts", 2: "Size"}
    assert after.flips == (0,)
    assert np.corrcoef(before.score(1), after.score(0))[0, 1] > 0.95
    assert after.told == ()


def test_a_name_goes_with_a_notice_when_its_component_does():
    after = ignoring(analysed(table(), names={1: "Salts", 2: "Colour"}, flips=(1,)), SALTS)
    assert (after.view.names, after.flips) == ({1: "Colour"}, ())
    assert "PC2: Salts" in after.notices[-1].message
    assert "names-dropped" in codes(run(after.project.changed({"k": 3}), after).notices)


def test_a_named_component_keeps_its_direction_when_the_sign_rule_turns_it():
    frame = table().drop(columns="b4").assign(a1=lambda each: -each[SIZE].sum(axis=1))
    before = analysed(frame, names={0: "Size"})
    after = ignoring(before, ["a1"])
    assert after.view.names == {0: "Size"} and after.flips == (0,)
    assert np.corrcoef(before.score(0), after.score(0))[0, 1] > 0.95


def test_going_back_to_an_earlier_project_takes_its_names_as_they_were():
    before = analysed(table(), names={1: "Salts"})
    assert run(before.project, ignoring(before, SIZE)).view.names == {1: "Salts"}


def test_a_refit_that_changes_little_changes_no_choice():
    before = analysed(table(), names={1: "Salts"}, flips=(0,))
    project = before.project.changed({"excluded_rows": (3,)})
    assert run(project, before).project is project


def test_options_on_a_saved_project_move_its_names_too(tmp_path, capsys):
    saved = tmp_path / "saved.pca"
    saved.write_bytes(project_bytes(analysed(table(), names={1: "Salts"}).project))
    assert main(["analyze", str(saved), *(f"--ignore={name}" for name in SIZE)]) == 0
    assert "PC1: Salts" in capsys.readouterr().out
