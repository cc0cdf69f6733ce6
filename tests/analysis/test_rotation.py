"""Rotation as a choice for the whole analysis, on a survey with planted scales."""

import io
import json
import re
import runpy
import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.associations import associations
from pca_explorer.analysis.comparison import setup
from pca_explorer.analysis.reconstruction import rebuild
from pca_explorer.analysis.run import run
from pca_explorer.analysis.scales import has_scales, scales, sorting
from pca_explorer.analysis.separation import separating
from pca_explorer.choices import Source
from pca_explorer.cli import main
from pca_explorer.exports import methods
from pca_explorer.exports.project import project_bytes, project_from
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.scores import new_rows_csv, scores_csv
from pca_explorer.exports.scripts import scripts_zip
from pca_explorer.exports.workbook import tables_zip
from pca_explorer.tables.samples.questionnaire import ITEMS, survey
from pca_explorer.topics import findings, scale_words
from tests.data import analysed, animals, codes, source
from tests.exports.everything import whole
from tests.ui.pages import ANALYSE, Pages

FRAME = pd.read_csv(io.BytesIO(survey()))
LEADERS = {
    "Pay": "paid fairly",
    "Team": "colleagues help",
    "Manager": "manager listens",
    "Strain": "too much to do",
}


def then(result, **changes):
    return run(result.project.changed(changes), result)


def home(result, item):
    return int(np.abs(result.solution.loadings[result.variables.index(item), : result.k]).argmax())


@cache
def named():
    result = analysed(FRAME, k=4, rotation="oblimin")
    names = {home(result, item): name for name, item in LEADERS.items()}
    return then(result, names=names, flips=(home(result, LEADERS["Strain"]),))


def assert_in_place(result):
    assert result.view.names == {home(result, item): name for name, item in LEADERS.items()}
    for name, item in LEADERS.items():
        r = np.corrcoef(FRAME[item][result.data.rows], result.score(home(result, item)))[0, 1]
        assert r * (-1 if name == "Strain" else 1) > 0.7


def alpha(items):
    covariances = items.cov().to_numpy()
    return len(covariances) / (len(covariances) - 1) * (1 - covariances.trace() / covariances.sum())


@pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin"])
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_the_planted_scales_are_found(rotation, scaling):
    result = analysed(FRAME, k=4, rotation=rotation, scaling=scaling)
    found, items = sorting(result), [*ITEMS]
    assert found.home[:16].reshape(4, 4).std(axis=1).max() == 0 and len({*found.home[:16]}) == 4
    assert [items[at] for at in found.crossing] == ["effort is rewarded"]
    assert [items[at] for at in found.homeless] == ["like the canteen"]
    reversed_ = {at for each in scales(result) for at in each.items[each.reversed]}
    assert reversed_ == {3, 7, 11, 15}


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_alpha_is_that_of_the_measured_answers(gaps):
    frame = FRAME[[*ITEMS]].mask(np.random.default_rng(0).random((600, 18)) < gaps)
    result = analysed(frame, k=4, rotation="promax", missing="mean")
    team = scales(result)[home(result, "colleagues help")]
    answers = frame.iloc[:, 4:8].assign(**{"often left out": 6 - frame["often left out"]})
    without = [alpha(answers.drop(columns=result.variables[at])) for at in team.items]
    assert_allclose([team.alpha, *team.without], [alpha(answers), *without], atol=gaps / 20 + 1e-9)


def test_measurements_in_unlike_units_get_a_standardized_alpha():
    result = analysed(animals(), rotation="varimax")
    size, r = scales(result)[home(result, "mass")], animals()["mass"].corr(animals()["length"])
    assert size.standardized and size.alpha == pytest.approx(2 * r / (1 + r))
    assert np.isnan(size.without).all() and not has_scales(analysed(animals()))


def test_a_rotation_fits_nothing_and_moves_no_row():
    plain = analysed(FRAME, k=4)
    turned = then(then(plain, rotation="promax"), flips=(1,))
    assert turned.fitted is plain.fitted and then(turned, k=3).fitted is plain.fitted
    assert_allclose(rebuild(turned, slice(None)).rebuilt, rebuild(plain, slice(None)).rebuilt)
    before, after = (pd.read_csv(io.BytesIO(scores_csv(each))) for each in (plain, turned))
    assert_allclose(after[["T2", "Q"]], before[["T2", "Q"]])
    assert_allclose(after[["RC1", "RC2", "RC3", "RC4"]].std(), 1)
    assert findings.kept(turned) == findings.kept(plain)
    assert turned.solution.shares[:4].sum() > turned.kept_share + 0.02
    assert "overlap" in findings.meanings(turned)[-1] and "overlap" in scale_words.results(turned)


@pytest.mark.parametrize(
    "detour",
    [
        [{"rotation": "varimax"}],
        [{"k": 5}],
        [{"k": 3}, {"k": 2}, {"k": 1}, {"k": 4}],
        [{"rotation": "none"}, {"k": 2}, {"k": 4}, {"rotation": "promax"}],
        [{"roles": {"like the canteen": "ignored"}}, {"excluded_rows": tuple(range(200))}],
    ],
)
def test_names_and_flips_stay_with_their_scales(detour):
    result = named()
    for changes in detour:
        result = then(result, **changes)
    assert_in_place(result)


def test_names_never_pass_between_rotated_and_principal_components():
    plain = then(named(), rotation="none")
    assert (plain.view.names, plain.flips, codes(plain.told)) == ({}, (), ["names-waiting"])
    plain = then(plain, names={0: "Content"}, flips=(0,))
    reopened = run(project_from(Source("saved.pca", project_bytes(plain.project))))
    assert_in_place(turned := then(reopened, rotation="oblimin"))
    back = then(turned, rotation="none")
    assert (back.view.names, back.flips) == ({0: "Content"}, (0,))
    assert codes(then(back, scaling="none").told) == ["names-dropped"]


def test_groups_are_compared_on_the_rotated_components():
    plain = analysed(FRAME, k=4)
    associations(plain, 4), separating(plain, setup(plain))
    result = then(plain, rotation="oblimin")
    strain = home(result, "too much to do")
    expected = np.corrcoef(FRAME["shift"] == "night", result.score(strain))[0, 1] ** 2
    assert associations(result, 4)[0].measure[strain] == pytest.approx(expected)
    assert next(iter(separating(result, setup(result)))) == strain


def test_named_scales_reach_every_export(tmp_path, monkeypatch):
    result = then(named(), new_rows=source(FRAME[:5]))
    names = result.component_names(4)
    tables = zipfile.ZipFile(io.BytesIO(tables_zip(result)))
    rows, table, items, eigenvalues = (
        pd.read_csv(tables.open(f"{name}.csv"), index_col=0)
        for name in ("Rows", "Loading table", "Scales", "Eigenvalues")
    )
    assert [*table] == [*names, "Communality", "KMO"] and {*items["Scale"]} == {*names}
    assert table.loc["like the canteen", names].isna().all() and eigenvalues.index[0] == "PC1"
    assert table.loc[f"Correlation with {names[1]}", names[0]] == pytest.approx(
        rows[names[0]].corr(rows[names[1]])
    )
    divided = table.loc["% of variance, overlap divided", names].sum()
    assert divided == pytest.approx(100 * eigenvalues["Cumulative"].iloc[3])
    assert_allclose(pd.read_csv(io.BytesIO(new_rows_csv(result)))[names], rows[names][:5])
    assert "Correlation with RC4" in report_bytes(whole(result)).decode()
    zipfile.ZipFile(io.BytesIO(scripts_zip(result))).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    script = runpy.run_path("pca.py")
    assert_allclose(script["scores"][names], rows[names], atol=1e-9)
    assert_allclose(script["loadings"], result.solution.loadings[:, :4], atol=1e-9)


def test_the_texts_say_when_k_is_not_the_suggested_one():
    three = then(named(), k=3)
    assert "analysis suggested four components, not the number kept" in scale_words.results(three)
    assert "not the number kept" in methods.paragraph(three)
    assert "not the number kept" not in (text := methods.paragraph(named()))
    assert "not common factor analysis" in text and "oblimin" in text


@pytest.mark.parametrize("k", [3, 4, 5, 6])
def test_the_advice_on_k_leads_to_one_place(k):
    """Two more items go together enough for parallel analysis, and too little for a scale."""
    random = np.random.default_rng(0)
    hidden = np.repeat(random.normal(size=(3000, 5)), [4, 4, 4, 4, 2], axis=1)
    values = hidden * np.repeat([1, 0.6], [16, 2]) + random.normal(size=hidden.shape)
    plain = analysed(pd.DataFrame(np.clip(np.rint(3 + values), 1, 5)).add_prefix("q"))
    assert scale_words.offer(plain)[0].remedies[0].changes["k"] == 4
    (notice,) = scale_words.other_k(then(plain, k=k, rotation="oblimin"))
    assert "suggests five" in notice.message
    assert [each.changes for each in notice.remedies] == [{"k": 4}] * (k != 4)


def test_one_suggested_component_is_not_answered_with_keep_two():
    result = analysed(FRAME[[*ITEMS][:4]], rotation="varimax")
    (notice,) = scale_words.other_k(result)
    result = then(result, **notice.remedies[0].changes)
    assert result.k == 1 and scale_words.offer(result) == scale_words.other_k(result) == []


def test_a_background_question_among_the_ratings_is_pointed_out():
    (notice,) = scale_words.strangers(named())
    assert notice.remedies[0].changes == {"roles": {"like the canteen": "ignored"}}
    assert not scale_words.strangers(then(named(), **notice.remedies[0].changes))


def test_age_and_what_goes_only_with_it_are_set_aside_before_any_k():
    age = np.random.default_rng(0).integers(18, 70, len(FRAME))
    frame = FRAME.drop(columns="like the canteen").assign(age=age, grade=age // 15)
    frame.loc[0, "paid fairly"] = 44  # a typing error leaves it an item
    result = analysed(frame, roles={"age": "variable", "grade": "variable"})
    (first,) = scale_words.offer(result)
    assert first.remedies[0].changes == {"roles": {"age": "ignored", "grade": "ignored"}}
    assert scale_words.advice(then(result, rotation="oblimin")) == [first]
    (second,) = scale_words.offer(then(result, **first.remedies[0].changes))
    assert second.remedies[0].label == "Rotate four components"


def test_one_mistyped_answer_leaves_an_item_a_rating():
    frame = FRAME.head(150).copy()
    frame.loc[3, "paid fairly"] = 55
    result = analysed(frame, k=4, rotation="oblimin")
    assert "possible-unrated-columns" not in codes(result.notices)
    assert not any(each.standardized for each in scales(result))


def test_a_scale_led_by_its_reversed_item_is_offered_a_flip():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(size=(500, 2)), 4, axis=1) * [-2, 1, 1, 1, 1, 1, 1, 1]
    frame = pd.DataFrame(np.rint(values + random.normal(size=values.shape))).add_prefix("q")
    (notice,) = scale_words.advice(result := analysed(frame, rotation="oblimin"))
    result = then(result, **notice.remedies[0].changes, names={home(result, "q0"): "Calm"})
    assert np.corrcoef(frame.q1, result.score(home(result, "q0")))[0, 1] > 0.5
    assert scale_words.advice(result) == []
    assert re.search(r"\. Calm has [^.]*, and the reverse of q0: α", scale_words.results(result))


def test_a_flip_on_the_command_line_is_of_the_final_components(tmp_path, capsys):
    (file := tmp_path / "survey.csv").write_bytes(survey())
    options = ["--rotation=promax", "--k=auto", "--flip=4", "--diagnostics", "--json"]
    assert not main(["analyze", str(file), *options])
    found = json.loads(capsys.readouterr().out)
    loadings = np.array(found["rotated_loadings"])
    assert np.sign(loadings[np.abs(loadings).argmax(axis=0), range(4)]).tolist() == [1, 1, 1, -1]
    between, weights = np.array(found["component_correlations"]), np.array(found["weights"])
    assert_allclose(loadings @ between @ loadings.T, weights * found["eigenvalues"][:4] @ weights.T)


def test_from_the_offer_through_every_page_and_back():
    pages = Pages("variables", data="survey").click("Rotate four components")
    assert "In each of the four components" in pages.text and "Communality" in pages.text
    pages.set("name 0", "<b>Boss")
    for page in ANALYSE:
        pages.go(page)
    assert "RC1: <b>Boss" in pages.restart().go("explore").text
    assert "Boss" not in pages.go("step_by_step").text
    pages.go("variables").set("k", 1)
    assert "Nothing is rotated" in pages.text
    assert pages.click("Undo").result.component_name(0) == "RC1: <b>Boss"
