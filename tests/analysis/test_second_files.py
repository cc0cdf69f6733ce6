"""New rows are read as the table was, and both second files can be corrected."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from pca_explorer.cli import main
from pca_explorer.exports.command import command
from pca_explorer.exports.project import project_bytes, project_from
from pca_explorer.notice import InputError
from tests.data import VARIABLES, analysed, animals, codes, csv, source


def assert_scores_of_its_own_rows(result, rows):
    assert_allclose(result.model.project(result.new.values, 2), result.scores()[rows], atol=1e-9)


def genes(samples):
    """Counts of 200 genes, with a length and a score that are no samples."""
    random = np.random.default_rng(0)
    level = np.exp(random.normal(5, 2, (200, 1)))
    counts = random.poisson(level * np.exp(random.normal(0, 0.2, (200, 8)))) + 1
    about = {"gene": [f"G{n}" for n in range(200)], "Length": random.integers(300, 9000, 200)}
    return pd.DataFrame(about | {f"S{n}": counts[:, n] for n in samples})


@pytest.mark.parametrize("samples", [[3], [1, 6], [0, 2, 5]])
def test_a_few_new_samples_of_a_table_that_was_turned(samples):
    result = analysed(genes(range(8)), new_rows=source(genes(samples)))
    assert result.rows == 8
    assert_scores_of_its_own_rows(result, samples)


def test_a_new_sample_that_is_unlike_the_others_is_checked_too():
    new = genes([0, 1, 2, 3]).assign(swab=np.random.default_rng(1).random(200) / 100)
    assert len(analysed(genes(range(8)), new_rows=source(new)).new.rows) == 5


def proteins(samples):
    counts = genes(range(8))
    blocks = {f"Peptides S{n}": np.log(counts[f"S{n}"]).round() for n in samples}
    blocks |= {f"LFQ intensity S{n}": counts[f"S{n}"] * 1000 for n in samples}
    return counts[["gene"]].assign(**blocks)


@pytest.mark.parametrize("samples", [[3], [1, 6]])
@pytest.mark.parametrize("other_block", [False, True])
def test_new_samples_come_from_the_same_block(samples, other_block):
    result = analysed(proteins(range(8)), new_rows=source(proteins(samples)))
    if other_block:
        block = next(each for each in result.table.offers["sample_block"] if "Peptides" in each)
        result = run(result.project.changed({"sample_block": block}), result)
    assert_scores_of_its_own_rows(result, samples)


def long(frame):
    return frame.melt("name", VARIABLES, "parameter", "value")


@pytest.mark.parametrize("shape", [long, lambda frame: frame])
@pytest.mark.parametrize("rows", [[4], [2, 9]])
def test_new_rows_of_a_table_that_was_spread(shape, rows):
    frame = animals(20)
    result = analysed(long(frame), new_rows=source(shape(frame.iloc[rows])))
    assert result.table.options.spread
    assert_scores_of_its_own_rows(result, rows)


def test_new_rows_may_stand_the_other_way_round():
    turned = animals(3).set_index("name")[VARIABLES].T.reset_index()
    result = analysed(animals(), new_rows=source(turned))
    assert_allclose(result.new.values, turned.iloc[:, 1:].T)


@pytest.mark.parametrize(("rule", "value"), [("half", 10), ("limit", 20)])
def test_a_limit_in_one_new_row_counts_as_in_the_table(rule, value):
    result = analysed(animals(), censored=rule, new_rows=source(animals(1).assign(length="<20")))
    assert result.new.values[0, 0] == value


def test_the_decimal_mark_and_the_header_of_the_table_settle_a_single_row():
    rows = "".join(f"s{n}\t{n},5\t{n * n % 7},25\t{n % 4},75\n" for n in range(12))
    head = "name\t410\t450\t530\n"
    table, new = (Source("t", (head + each).encode()) for each in (rows, "x\t411\t1,234\t533\n"))
    result = run(Project(table, new_rows=new).changed({"header_row": 1}))
    assert result.new.values.tolist() == [[411, 1.234, 533]]


def test_an_odd_number_among_new_rows_is_no_code_until_the_user_says():
    new = animals(40, 1)
    new.loc[3, "speed"] = -999
    result = analysed(animals(), new_rows=source(new))
    assert result.new.values[3, 2] == -999
    [told] = [each for each in result.notices if "-999" in each.message]
    assert told.message.startswith("In the new rows: ")
    for _ in range(2):
        result = run(result.project.changed(told.remedies[0].changes), result)
        assert np.isnan(result.new.values[3, 2]) and not result.project.options.kept_codes


def test_a_remedy_for_the_new_rows_changes_them_alone_and_fits_nothing():
    new = animals(4, 1)
    new.loc[4] = {"name": "Total", **new[VARIABLES].sum()}
    before = analysed(animals(), new_rows=source(new))
    [told] = [each for each in before.notices if "Total" in each.message]
    after = run(before.project.changed(told.remedies[0].changes), before)
    assert (len(before.new.rows), len(after.new.rows)) == (4, 5)
    assert after.fitted is before.fitted and "totals-kept" in codes(after.notices)


def test_a_file_that_cannot_be_read_can_be_left():
    for field in ("joined", "new_rows"):
        with pytest.raises(InputError) as caught:
            analysed(animals(), **{field: Source("empty.csv", b"")})
        assert caught.value.notice.remedies[-1].changes == {field: None}


def test_their_choices_travel_in_the_command_and_in_the_project(tmp_path, monkeypatch, capsys):
    frame = animals(12)
    sheet = "x|y|z\nno|dose|site\n" + "".join(f"{n}|{n % 2}|{'ab-'[n % 3]}\n" for n in range(12))
    result = analysed(
        frame,
        joined=Source("groups.txt", sheet.encode()),
        joined_options={"header_row": 2, "delimiter": "|", "missing_codes": ("-",)},
        match_by="numbers",
        join_column="no",
        new_rows=Source("new.csv", csv(animals(3, 1).assign(heat=[37, 7, 38]))),
        new_rows_options={"code_columns": {"7": ("heat",)}, "header_row": 1},
    )
    monkeypatch.chdir(tmp_path)
    same = command(result)
    for name, file in same.files.items():
        (tmp_path / name).write_bytes(file.data)
    (tmp_path / "saved.pca").write_bytes(project_bytes(result.project))
    for words in (shlex.split(same.text)[1:-1], ["analyze", "saved.pca"]):
        assert main([*words, "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert found["groups"]["dose"] == {"0": 6, "1": 6}
        assert "-" not in found["groups"]["site"]
        assert [*map(bool, found["new_rows"]["estimated"])] == [False, True, False]
    back = project_from(Source("p", project_bytes(result.project)))
    assert back.matching == result.project.matching
    assert main(["analyze", "table.csv", "--join-header-row=2"]) == 2
