"""A saved project gives the same analysis when guesses and defaults have changed."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis import run as analysis
from pca_explorer.analysis import second_files
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.run import run
from pca_explorer.choices import CHOICES, Project, ReadOptions, Source
from pca_explorer.cli import main
from pca_explorer.declaration import Formerly, Trait
from pca_explorer.exports.archive import zip_bytes
from pca_explorer.exports.command import command
from pca_explorer.exports.options import options
from pca_explorer.exports.project import project_bytes
from pca_explorer.tables import assemble, read
from pca_explorer.tables.formats import delimited
from pca_explorer.tables.groups import matching
from pca_explorer.tables.groups.header import Top
from pca_explorer.tables.guesses.codes import Codes
from pca_explorer.tables.shapes import features
from pca_explorer.ui.keeping.document import parts_of, work_from
from pca_explorer.ui.work import Work
from tests.data import VARIABLES, analysed, animals, codes, reference, source
from tests.exports.test_project import opened, refusal

# None of these is ever saved again: every later release must open them.
FORMAT_1 = Path(__file__).with_name("format-1")
FORMAT_2 = Path(__file__).with_name("version-2.pca")
FIGURES = json.loads((FORMAT_1 / "figures.json").read_text())
CORRECTED = ("gaps-estimated",)


def format_1(name):
    return opened((FORMAT_1 / f"{name}.pca").read_bytes())


def names(result):
    return result.labels.of(result.data.rows)


@pytest.mark.parametrize("name", [name for name in FIGURES if name not in CORRECTED])
def test_format_1_gives_the_figures_of_its_release_also_when_saved_again(name):
    first, then = run(format_1(name)), FIGURES[name]
    for result in (first, run(opened(project_bytes(first.project)))):
        assert (names(result), [*result.variables]) == (then["rows"], then["variables"])
        assert result.labels.groups == then["groups"]
        assert result.component_names(result.k) == then["components"]
        assert_allclose(result.model.eigenvalues, then["eigenvalues"])
        assert_allclose(result.scores()[0], then["first_scores"])
        if then["new_scores"]:
            assert_allclose(result.model.project(result.new.values, result.k), then["new_scores"])
        assert not {"gaps-corrected", "read-as-saved"} & set(codes(result.notices))


@pytest.mark.parametrize("name", CORRECTED)
def test_format_1_with_filled_gaps_says_that_its_numbers_may_differ(name, capsys):
    result = run(format_1(name))
    assert "gaps-corrected" in codes(result.notices)
    assert_allclose(result.model.eigenvalues[0], FIGURES[name]["eigenvalues"][0], rtol=0.05)
    assert "gaps-corrected" not in codes(run(opened(project_bytes(result.project))).notices)
    assert main(["analyze", str(FORMAT_1 / f"{name}.pca"), "--k=3"]) == 0
    assert "has since been corrected" in capsys.readouterr().err


def another_k(patch):
    patch.setattr(Result, "k", property(lambda self: self.view.k or self.components))


@pytest.mark.parametrize(("name", "k"), [("plain", 2), ("two-variables", 1), ("names", 3)])
def test_format_1_keeps_its_k(monkeypatch, name, k):
    another_k(monkeypatch)
    assert run(format_1(name)).k == k


def test_a_choice_that_is_newer_than_a_project_takes_its_former_value(monkeypatch):
    log = CHOICES["log"]
    monkeypatch.setitem(CHOICES, "log", replace(log, said=(*log.said, Formerly("all"))))
    assert opened(FORMAT_2.read_bytes()).settings.log == "none"
    older = edited(FORMAT_2.read_bytes(), lambda document: document["settings"].pop("log"))
    assert opened(older).settings.log == "all"


def test_every_choice_since_format_1_says_what_was_done_before_it():
    with zipfile.ZipFile(FORMAT_1 / "plain.pca") as archive:
        then = json.loads(archive.read("project.json"))
    newer = [each for each in CHOICES.values() if each.name not in then.get(each.part, ())]
    silent = {each.name for each in newer if not (each.formerly or each.has(Trait.LOOKS))}
    assert silent == set()


def edited(data, edit):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    edit(document := json.loads(members["project.json"]))
    return zip_bytes(members | {"project.json": json.dumps(document).encode()})


def survey(**choices):
    """With a title, a note, a code, a year and a total, for the reader to guess."""
    frame = animals(30).round(2).assign(year=[2020, 2021] * 15)
    frame.loc[9, "speed"] = -999
    head, *rows = frame.to_csv(index=False).splitlines()
    total = ",".join(["Total", *("1000" if each.kind == "f" else "" for each in frame.dtypes[1:])])
    lines = ["A survey", head, *rows[:2], "# second visit", *rows[2:], total]
    source = Source("survey.csv", "\n".join(lines).encode())
    return Project(source).changed({"excluded_rows": (1, 4), "row": 6} | choices)


def another_header(patch):
    usual = delimited.find_layout
    patch.setattr(
        delimited,
        "find_layout",
        lambda sample, header, *more: usual(sample, header or 2, *more),
    )


def unreadable(patch):
    patch.setattr(delimited, "guess_delimiter", lambda head: ";")


def another_role(patch):
    patch.setattr(assemble, "numeric_roles", lambda *_, **__: {0: ("ignored", "total")})


def no_codes(patch):
    patch.setattr(assemble, "find_codes", lambda *_: Codes())


def rows_guessed(patch, change):
    usual = read.data_rows

    def data_rows(columns, grid):
        kept, notices = usual(columns, grid)
        change(kept, grid.options)
        return kept, notices

    patch.setattr(read, "data_rows", data_rows)


def more_rows(patch):
    rows_guessed(patch, lambda kept, _: kept.fill(True))


def fewer_rows(patch):
    rows_guessed(patch, lambda kept, options: kept.put(0, options.keep_totals))


def gaps_estimated(patch):
    patch.setattr("pca_explorer.prepare.gaps._AFFORDABLE_LOSS", 0)


GUESSES = [another_header, another_role, no_codes, more_rows, fewer_rows, gaps_estimated, another_k]


def outcome(result):
    looked_into = result.row_names(np.array([result.point]))
    return names(result), result.variables, looked_into, result.scores().round(9).tolist()


@pytest.mark.parametrize("change", GUESSES)
def test_it_opens_as_saved_when_a_guess_has_changed(monkeypatch, change):
    then = run(survey())
    saved, stored = project_bytes(then.project), parts_of(Work(then.project), "Data")
    expected = outcome(then)
    change(monkeypatch)
    assert outcome(run(survey())) != expected
    now = run(opened(saved))
    assert outcome(now) == expected
    assert outcome(run(work_from(stored)[0].project)) == expected
    assert outcome(run(opened(project_bytes(now.project)))) == expected
    assert outcome(run(now.project)) == expected  # as after an undo


def test_it_opens_when_todays_guesses_cannot_read_the_file(monkeypatch):
    then = run(survey())
    unreadable(monkeypatch)
    now = run(opened(project_bytes(then.project)))
    assert outcome(now) == outcome(then) and "read-as-saved" in codes(now.notices)


def test_a_code_that_is_guessed_only_today_stays_a_number(monkeypatch):
    with monkeypatch.context() as patch:
        no_codes(patch)
        then = run(survey())
    assert outcome(run(survey())) != outcome(then)
    assert outcome(run(opened(project_bytes(then.project)))) == outcome(then)


def test_a_row_that_cannot_be_read_again_is_reported_and_shifts_no_other(monkeypatch):
    then = run(survey())
    rows_guessed(monkeypatch, lambda kept, _: kept.put(0, False))
    now = run(opened(project_bytes(then.project)))
    assert names(now) == names(then)[1:] and "not-as-saved" in codes(now.notices)


def test_guesses_that_still_hold_stay_guesses():
    then = run(chosen := survey())
    now = run(opened(project_bytes(then.project)))
    assert replace(now.project, source=chosen.source) == chosen
    assert now.notices == then.notices


def test_a_project_of_format_2_still_opens():
    result = run(opened(FORMAT_2.read_bytes()))
    expected = animals(30).round(2).drop([1, 4, 9])
    assert (names(result), result.k) == (expected["name"].tolist(), 2)
    assert_allclose(result.model.eigenvalues, reference(expected[VARIABLES])[0].explained_variance_)


@pytest.mark.parametrize("guess", [another_header, another_role, no_codes, another_k])
@pytest.mark.parametrize(
    ("changes", "option"),
    [
        ({"keep_totals": True}, "--keep-totals"),
        ({"kept_codes": {"-999": True}}, "--keep-code=-999"),
        ({"roles": {"year": "variable"}}, "--variable=year"),
        ({"k": 3}, "--k=3"),
    ],
)
def test_changes_and_options_apply_to_what_was_saved(
    monkeypatch, tmp_path, capsys, guess, changes, option
):
    (path := tmp_path / "saved.pca").write_bytes(project_bytes(run(survey()).project))
    result = run(survey().changed(changes))
    expected, weights = outcome(result), result.model.weights[:, : result.k]
    guess(monkeypatch)
    now = run(opened(path.read_bytes()))
    assert outcome(run(now.project.changed(changes), now)) == expected
    assert outcome(run(opened(path.read_bytes()).changed(changes))) == expected
    assert main(["analyze", str(path), option, "--json"]) == 0
    assert_allclose(json.loads(capsys.readouterr().out)["weights"], weights)


@pytest.mark.parametrize("name", FIGURES)
def test_what_the_reader_resolved_reads_the_same_table_as_a_choice(name):
    guessed = run(format_1(name))
    chosen = run(replace(guessed.project, options=guessed.table.options))
    assert outcome(chosen) == outcome(guessed)


@pytest.mark.parametrize("rows", [[], [[5, 3]], [[3, 9], [7, 12]], [[-1, 4]]])
def test_impossible_rows_are_damage(rows):
    data = edited(FORMAT_2.read_bytes(), lambda document: document["resolved"].update(rows=rows))
    assert refusal(data).code == "damaged-project"


def test_a_column_that_is_read_under_another_name_is_pointed_out(monkeypatch):
    saved = project_bytes(analysed(animals()).project)
    assert "not-as-saved" not in codes(run(opened(saved)).notices)
    tidy = assemble.tidy
    monkeypatch.setattr(assemble, "tidy", lambda name: tidy(name).replace("mass", "Mass"))
    [warning] = [each for each in run(opened(saved)).notices if each.code == "not-as-saved"]
    assert "Mass and mass" in warning.message


def as_format_1(project):
    def edit(document):
        then = json.loads(zipfile.ZipFile(FORMAT_1 / "plain.pca").read("project.json"))
        files = document["files"]
        document.clear()
        document.update(then, files=files)

    return opened(edited(project_bytes(project), edit))


def with_second_files():
    frame = animals(12)
    sheet = frame[["name"]].assign(dose=[1, 10, 100] * 4, twin=frame["name"].to_numpy()[::-1])
    return Project(source(frame), joined=source(sheet), new_rows=source(animals(3, 1)))


def test_format_1_reads_its_groups_as_it_did_until_the_user_moves_on(tmp_path, capsys):
    then = run(as_format_1(with_second_files()))
    assert then.labels.roles["dose"] == "ignored"
    assert run(opened(project_bytes(then.project))).labels.roles["dose"] == "ignored"
    assert "--join-first-guesses" in command(then).text
    ways = [each.remedies[0].changes for each in then.notices if each.code == "first-guesses"]
    now = run(then.project.changed(ways[0]).changed(ways[1]), then)
    assert (now.project.options, now.labels.roles["dose"]) == (ReadOptions(), "group")
    assert "first-guesses" not in codes(now.notices)
    (path := tmp_path / "old.pca").write_bytes(project_bytes(then.project))
    assert main(["analyze", str(path), *options(ways[0] | ways[1]), "--json"]) == 0
    assert "dose" in json.loads(capsys.readouterr().out)["groups"]


def test_format_1_names_turned_new_rows_by_their_first_column_whatever_its_title():
    frame = animals(12).set_index("name")[VARIABLES].T
    table, new = (source(frame.rename_axis(title).reset_index()) for title in ("what", "trait"))
    project = as_format_1(Project(table, new_rows=new)).changed({"samples_in": "columns"})
    assert len(run(project).new.rows) == 12


def another_key(patch):
    patch.setattr(matching, "other_keys", lambda other: ["twin"])


def another_header_of_groups(patch):
    patch.setattr(Top, "header", lambda self: 1)


def no_key(patch):
    patch.setattr(matching, "other_keys", lambda other: [])


def another_header_of_new_rows(patch):
    usual = second_files.readings

    def readings(project, *more):
        header_row = project.new_rows_options.header_row or 2
        return [replace(usual(project, *more)[0], header_row=header_row)]

    patch.setattr(second_files, "readings", readings)


@pytest.mark.parametrize(
    "change", [another_key, no_key, another_header_of_groups, another_header_of_new_rows]
)
def test_second_files_open_as_saved_when_a_guess_has_changed(monkeypatch, change):
    def seen(result):
        return result.labels.cells("dose", np.arange(12)), result.new.values.tolist()

    then = run(with_second_files())
    assert "read-as-saved" not in codes(run(opened(project_bytes(then.project))).notices)
    change(monkeypatch)
    now = run(opened(project_bytes(then.project)))
    assert seen(now) == seen(then) and "read-as-saved" in codes(now.notices)
    assert seen(run(now.project)) == seen(then)


def counts():
    random = np.random.default_rng(0)
    values = random.poisson(np.exp(random.normal(5, 2, (200, 1)) + random.normal(0, 0.2, (200, 6))))
    frame = pd.DataFrame(values, [f"G{n}" for n in range(200)], [f"S{n}" for n in range(6)])
    frame.insert(0, "Length", random.integers(300, 9000, 200))
    return frame.assign(Reverse=["+"] * 3 + [""] * 197).rename_axis("gene").reset_index()


def one_a_row():
    return animals(12).melt("name", VARIABLES, "parameter", "value")


def answers():
    steps = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])
    return pd.DataFrame(steps[np.random.default_rng(0).integers(0, 5, (30, 4))], columns=[*"abcd"])


def genotypes():
    return animals(30).assign(kind=["AA", "Aa", "aa"] * 10)


def unless_chosen(patch, **other):
    """As if the reader now guessed these values."""
    usual = analysis.read_table

    def read_table(source, options, progress):
        left_open = {n: each for n, each in other.items() if vars(options)[n] in (None, (), {})}
        return usual(source, replace(options, **left_open), progress)

    patch.setattr(analysis, "read_table", read_table)


@pytest.mark.parametrize(
    ("table", "guess"),
    [
        (counts, {"samples_in": "rows"}),
        (counts, {"sample_block": "all"}),
        (counts, {"feature_names": "Length"}),
        (animals, {"samples_in": "columns"}),
        (one_a_row, {"spread": True, "spread_names": "name", "spread_rows": ("parameter",)}),
        (answers, {"answer_orders": {"a": ("Often", "Never", "Always", "Rarely", "Sometimes")}}),
        (genotypes, {"merge_spellings": True}),
    ],
)
def test_shapes_and_scales_open_as_saved(monkeypatch, table, guess):
    def seen(result):
        groups = [result.labels.text(name).values for name in result.labels.groups]
        return outcome(result), groups

    then = analysed(table())
    assert run(opened(project_bytes(then.project))).notices == then.notices
    unless_chosen(monkeypatch, **guess)
    assert seen(analysed(table())) != seen(then)
    now = run(opened(project_bytes(then.project)))
    assert seen(now) == seen(then) and "read-as-saved" in codes(now.notices)


def test_features_that_are_flagged_only_today_stay(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(features, "_flagged", lambda *_: {})
        then = analysed(counts())
    assert outcome(analysed(counts())) != outcome(then)
    assert outcome(run(opened(project_bytes(then.project)))) == outcome(then)


def test_format_1_says_what_was_corrected_and_offers_to_drop_its_sparse_rows():
    result = run(format_1("gaps-mostly"))
    assert "tests-corrected" in codes(result.notices)
    [kept] = [each for each in result.notices if each.code == "sparse-kept"]
    assert run(result.project.changed(kept.remedies[0].changes)).rows < result.rows


def afresh(frame, **choices):
    then = run(as_format_1(Project(source(frame))).changed(choices))
    return run(then.project.changed({"first_guesses": False}), then)


def test_reading_afresh_keeps_the_choices_unless_the_table_is_another():
    result = afresh(animals(), excluded_rows=(1, 2), k=3, roles={"heat": "ignored"})
    assert (result.rows, result.k, len(result.variables)) == (58, 3, 3)
    genes = animals(30)[VARIABLES].set_axis([f"Sample {n}" for n in range(4)], axis=1)
    genes = (genes / genes.mean()).assign(gene=[f"ENSG{n:011}" for n in range(30)])
    turned = afresh(genes.iloc[:, ::-1], excluded_rows=(1, 2))
    assert turned.table.options.samples_in == "columns" and turned.rows == 4
