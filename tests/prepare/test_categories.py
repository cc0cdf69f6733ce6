"""Categories as variables. The figures are FactoMineR 2.7's for `animals()`, without its names."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import fit
from pca_core.prediction import leave_one_out_errors
from pca_explorer.analysis.categories import associations, centres, rescaling
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.jobs import parallel_job, validation_job
from pca_explorer.analysis.outliers import screen, screen_new
from pca_explorer.analysis.run import run
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.methods import paragraph
from pca_explorer.notice import InputError
from pca_explorer.topics import (
    components,
    explore,
    findings,
    flags,
    outliers,
    reconstruction,
    variables,
)
from tests.data import VARIABLES, analysed, animals, codes, csv, reference, source
from tests.exports.everything import read_sheets
from tests.ui.pages import ANALYSE, LEARN, Pages

BOTH = {"kind": "variable", "home": "variable"}
EIGENVALUES = [3.011338289, 1.953118778, 1.009887125, 0.706341608, 0.231825567]
AS_FACTOMINER = np.sqrt(60 / 59)  # which divides by n


def with_size():
    frame = animals()
    return frame.assign(size=np.where(frame["mass"] > 4500, "heavy", "slight"))


def remedied(result, code, label):
    (notice,) = (each for each in result.notices if each.code == code)
    (remedy,) = (each for each in notice.remedies if each.label == label)
    return run(result.project.changed(remedy.changes), result)


def test_famd_agrees_with_factominer():
    result = analysed(animals(), roles=BOTH, new_rows=source(animals(3, 1)))
    assert result.components == 4 + 2 + 1
    assert_allclose(result.model.eigenvalues[:5], EIGENVALUES, rtol=1e-8)
    fitted = [[-1.801258246, -0.201736864], [0.812038301, -0.998982691]]
    new = [[-2.10744961, 0.458591419], [1.24684166, -2.2774568], [2.2689136, 1.433488768]]
    places = [[-2.1523092, 0.0600951], [0.591076965, -1.144467428], [1.561232235, 1.084372328]]
    factor = AS_FACTOMINER * np.sign(result.scores()[0] / fitted[0])
    assert_allclose(result.scores()[:2] * factor, fitted, rtol=1e-7)
    assert_allclose(result.model.project(result.new.values, 2) * factor, new, rtol=1e-7)
    assert_allclose(centres(result, (0, 1)).places[:3] * factor, places, rtol=1e-7)
    parts = variables.shares(result).listings[0].frame()
    assert_allclose(parts.loc[["length", "kind"], "PC1"], [27.420009374, 27.272178562])


def test_mca_agrees_with_factominer():
    result = analysed(with_size()[["kind", "home", "size"]], roles=BOTH | {"size": "variable"})
    assert_allclose(result.model.eigenvalues / 3, [0.5840466015, 1 / 3, 1 / 3, 0.0826200651])
    assert "multiple correspondence analysis" in paragraph(result)
    assert components.rules(result, None, None).loc["Kaiser: above average", "k"] == "1"


def test_associations_agree_with_r():
    result = analysed(with_size(), roles=BOTH | {"size": "variable"})
    found = associations(result, np.array([1, 4, 6]))  # mass, kind, size
    assert_allclose([found[0, 1], found[1, 2]], [0.823341786, 0.751379683])


def test_numbers_can_be_the_names_of_categories():
    frame = animals()
    frame["kind"] = frame["kind"].map({"cat": 7, "dog": 1, "fox": 2})
    result = analysed(frame, roles=BOTH | {"kind": "categories"})
    assert_allclose(result.model.eigenvalues[:5], EIGENVALUES, rtol=1e-8)


def test_sentences_speak_of_the_column_and_follow_a_flip():
    result = analysed(animals(), roles=BOTH)
    assert findings.meaning(result, 0).endswith("goes with kind (from “cat” to “fox”).")
    flipped = run(result.project.changed({"flips": (0,)}), result)
    assert findings.meaning(flipped, 0).endswith("goes with kind (from “fox” to “cat”).")


def test_any_groups_centres_go_on_an_ordinary_map():
    frame = animals()
    figure = explore.scores(analysed(frame, centres="kind"), Focus()).figure
    (marks,) = (each for each in figure["data"] if "kind: cat, 20 rows" in [*each.get("text", ())])
    means = pd.DataFrame(reference(frame[VARIABLES])[1]).groupby(frame["kind"]).mean()
    assert_allclose(sorted(marks["x"]), sorted(means[0]))


def test_a_gap_costs_its_row_or_is_estimated_as_one_cell():
    frame = animals()
    frame.loc[[0, 2], "kind"] = [None, "NA"]
    dropped = analysed(frame, roles=BOTH)
    assert dropped.rows == 58
    assert "kind: NA" in remedied(dropped, "category-gaps", "Make it a category").variables
    result = remedied(dropped, "rows-dropped", "Estimate the gaps")
    assert screen(result).estimates.sum() == 2 and result.components == 7
    chances = result.data.undo(result.data.values[[0, 2]])[:, 4:7]
    assert_allclose(chances.sum(axis=1), 1)
    assert chances[0].argmax() == 0 and chances[1].argmax() > 0  # the first was a cat


def test_na_among_codes_is_a_category():
    frame = animals()
    frame["kind"] = frame["kind"].map({"cat": "EU", "dog": "NA", "fox": "AS"})
    assert analysed(frame, roles=BOTH).rows == 60


def test_rare_categories_are_named_and_can_be_pooled_or_left_out():
    frame = animals(200)
    frame.loc[:3, "kind"] = ["owl", "owl", "yak", "yak"]
    result = analysed(frame, roles=BOTH)
    assert not screen(result).far_out.any()
    assert "as in only 2 analysed rows" in outliers.why(result, screen(result), 0).details[0]
    pooled = remedied(result, "rare-categories", "Pool the rare ones")
    by_hand = analysed(frame.replace({"owl": "yak"}), roles=BOTH)
    assert_allclose(pooled.model.eigenvalues, by_hand.model.eigenvalues)
    assert remedied(result, "rare-categories", "Leave those rows out").rows == 196
    frame.loc[:1, "home"] = "moon"  # now the owls make a component of their own
    frame.loc[:1, "heat"] += 2
    assert "rare-categories-drive" in codes(analysed(frame, roles=BOTH).notices)


def test_a_typing_error_still_stands_far_out_in_a_new_row():
    new = animals(3, 1)
    new.loc[1, "mass"] *= 10
    result = analysed(animals(), roles=BOTH, new_rows=source(new))
    assert screen_new(result).far_out.tolist() == [False, True, False]


def test_a_wrong_category_is_blamed():
    frame = animals(150)
    row = frame["length"].idxmax()
    frame.loc[row, "kind"] = "cat"
    result = analysed(frame, roles={"kind": "variable"})
    told = outliers.why(result, screen(result), row).details[0]
    assert told == "kind is “cat”, where its other values predict “fox”."


def test_new_rows_with_another_spelling_a_gap_or_an_unseen_category():
    new = animals(1, 1).loc[[0] * 4].assign(kind=["cat", "CAT", None, "owl"], name=[*"abcd"])
    result = analysed(animals(), roles=BOTH, new_rows=source(new.rename(columns=str.upper)))
    found = screen_new(result)
    assert_allclose(found.values[0], found.values[1])
    assert found.estimates.tolist() == [0, 0, 1, 1]
    assert found.faulty.tolist() == [False, False, False, True]
    assert "“owl”, which no analysed row has" in outliers.why(result, found, 3).details[0]
    with pytest.raises(InputError, match="no column named kind"):
        analysed(animals(), roles=BOTH, new_rows=source(new.drop(columns="kind")))


def test_too_many_categories_are_refused_with_the_cause():
    frame = animals(400)
    with pytest.raises(InputError, match=r"400 different values.*too few rows share one"):
        analysed(frame, roles={"name": "variable"})
    frame.loc[:69, "kind"] = [
        f"beast {number // 10}{'abcdefghij'[number % 10]}" for number in range(70)
    ]
    with pytest.raises(InputError, match=r"73 different values.*the limit is 60") as refusal:
        analysed(frame, roles=BOTH)
    pooled = analysed(frame, roles=BOTH, **refusal.value.notice.remedies[0].changes)
    assert pooled.data.categories[0].sizes.tolist() == [110, 110, 110, 70]


def test_indicators_do_not_give_each_other_away():
    random = np.random.default_rng(0)
    noise = pd.DataFrame({name: random.choice([*"pqrs"], 300) + name for name in "abcd"})
    result = analysed(noise, roles=dict.fromkeys(noise, "categories"))
    assert parallel_job(result).run().k == validation_job(result).run().k == 0


def test_with_every_component_a_block_is_predicted_as_by_regression():
    result = analysed(animals(), roles=BOTH)
    values = result.data.values
    errors = leave_one_out_errors(fit(values, "none"), values, 6, result.data.owners)
    others, block = np.delete(values, [4, 5, 6], axis=1), values[:, 4:7]
    assert_allclose(errors[:, 4:7], block - others @ np.linalg.lstsq(others, block)[0], atol=1e-8)


def test_exports_give_categories_back_and_scripts_the_same_numbers(tmp_path, monkeypatch):
    frame = animals()
    result = analysed(frame, roles=BOTH, k=7)
    sheets = read_sheets(exports(result)["results.xlsx"].build(None))
    pd.testing.assert_frame_equal(sheets["Reconstructed"], frame)
    assert sheets["Categories"]["Rows"].tolist() == [20, 20, 20, 30, 30]
    zipfile.ZipFile(io.BytesIO(exports(result)["reproduce.zip"].build(None))).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    exec((tmp_path / "pca.py").read_text("utf-8"), found := {})
    assert_allclose(found["eigenvalues"][:5], EIGENVALUES, rtol=1e-7)


def test_errors_are_in_the_numbers_own_units():
    frame = animals()
    sheets = read_sheets(exports(analysed(frame, roles=BOTH))["results.xlsx"].build(None))
    rebuilt, errors = sheets["Reconstructed"], sheets["Error by variable"].set_index("Variable")
    misses = ((rebuilt[VARIABLES] - frame[VARIABLES]) ** 2).mean() ** 0.5
    assert_allclose(errors["Typical error (RMSE)"][VARIABLES], misses)
    assert errors["Share right"]["kind"] == (rebuilt["kind"] == frame["kind"]).mean()


def test_unscaled_numbers_are_said_to_drown_the_categories():
    result = analysed(animals(), roles=BOTH, scaling="none")
    (told,) = (each.message for each in result.notices if each.code == "categories-unbalanced")
    assert "under 0.1% of the variation, in place of 43%" in told  # 3 of 7


def test_a_batch_that_takes_a_variable_with_it_is_warned_of():
    frame = animals()
    result = analysed(frame.assign(pen=frame["kind"] + "s"), roles=BOTH, adjust_for="pen")
    assert "batch-confounded" in codes(result.notices)


def test_a_miss_is_told_as_a_factor_after_logarithms():
    result = analysed(animals(), roles=BOTH, log="all")
    assert "off by a factor of 1.0" in reconstruction.overlay(result, Focus()).details[0]


def test_a_table_without_numbers_is_offered_its_categories_and_every_page_works():
    pages = Pages().upload(csv(with_size()[["kind", "home", "size"]]))
    pages.click("Analyse the categories")
    assert pages.restart().result.data.columns == ("kind", "home", "size")
    for page in ANALYSE + LEARN[:2]:
        assert "through a fault" not in pages.go(page).text
    assert "comes back right in" in pages.go("reconstruction").text


def test_categories_are_offered_only_beside_few_numbers():
    assert "categories-offered" not in codes(analysed(with_size()).notices)
    few = analysed(with_size().drop(columns=["speed", "heat"]).assign(year=[2020, 2021] * 30))
    assert len(remedied(few, "categories-offered", "Analyse the categories").data.columns) == 5


CODED = {"cat": "1. White", "dog": "2. Black", "fox": "3. Asian"}


@pytest.mark.parametrize("names", [CODED, {"cat": "red", "dog": "2", "fox": "blue"}])
def test_a_code_is_no_order(names):
    frame = animals().replace(names)
    assert "answer-scales" not in codes(analysed(frame).notices)
    assert_allclose(analysed(frame, roles=BOTH).model.eigenvalues[:5], EIGENVALUES, rtol=1e-8)


def test_codes_are_numbers_for_older_projects_and_once_the_user_orders_them():
    frame = animals().replace(CODED)
    for choice in ({"first_guesses": True}, {"answer_orders": {"kind": (*CODED.values(),)}}):
        result = analysed(frame, roles={"kind": "variable"}, **choice)
        assert result.data.values[:, result.variables.index("kind")].tolist() == [1, 2, 3] * 20


def test_a_guessed_order_is_not_used_unasked_and_the_offer_follows_the_roles():
    answers = np.random.default_rng(0).choice(["Yes", "No", "No service"], (60, 3))
    frame = animals().assign(tv=answers[:, 0], web=answers[:, 1], fax=answers[:, 2])
    result = analysed(frame, roles={"tv": "variable"})
    assert [each.column for each in result.data.categories] == ["tv"]
    (told,) = (each.message for each in result.notices if each.code == "answer-order")
    assert "(web and fax)" in told
    taken = remedied(result, "answer-order", "Analyse as categories")
    assert len(taken.data.categories) == 3 and "answer-order" not in codes(taken.notices)


@pytest.mark.parametrize("scaling", ["standard", "pareto", "none"])
def test_the_bootstrap_weights_each_draw_as_a_table_of_its_own(scaling):
    frame, rows = animals().drop(columns="name"), np.random.default_rng(0).integers(60, size=60)
    whole, drawn = (analysed(f, roles=BOTH, scaling=scaling) for f in (frame, frame.loc[rows]))
    found = fit(rescaling(whole)(whole.data.values[rows]), "none")
    assert_allclose(found.eigenvalues[:5], drawn.model.eigenvalues[:5])


def test_rows_that_only_a_small_category_puts_past_a_limit_are_counted_apart():
    frame = animals(200)
    frame.loc[:3, "kind"] = "owl"
    frame.loc[0, "mass"] *= 10
    result = analysed(frame, roles=BOTH)
    assert screen(result).past[:4].all()
    assert ", 3 of them only for being in a small" in flags.verdict(result, screen(result))[1]


@pytest.mark.parametrize(
    ("name", "doubted"), [("feild", True), ("field B", False), ("moon", False)]
)
def test_a_misspelled_category_is_pointed_out(name, doubted):
    frame = animals().assign(home=["field", "field A"] * 30)
    frame.loc[0, "home"] = name
    (told,) = (
        n.message for n in analysed(frame, roles=BOTH).notices if n.code == "rare-categories"
    )
    assert ("may be a misspelling of “field" in told) == doubted


def test_the_workbook_has_estimated_categories_but_keeps_an_unknown_one():
    frame, new = animals(), animals(1, 1).loc[[0, 0]].assign(KIND=[None, "owl"], name=[*"ab"])
    frame.loc[0, "kind"] = None
    new_rows = source(new.drop(columns="kind"))
    result = analysed(frame, roles=BOTH, missing="estimate", new_rows=new_rows)
    sheets = read_sheets(exports(result)["results.xlsx"].build(None))
    assert sheets["Rows"]["kind"].tolist() == animals()["kind"].tolist()
    assert sheets["New rows"]["KIND"].tolist() == ["cat", "owl"]


def test_scaling_is_said_to_have_no_effect_without_numbers():
    result = analysed(animals()[["kind", "home"]], roles=BOTH, scaling="none")
    assert "no-numbers" in codes(result.notices)


@pytest.mark.parametrize("kind", ["counts", "intensities", "composition"])
def test_a_recipe_prepares_the_numbers_beside_categories(kind):
    frame = animals()
    parts = np.random.default_rng(0).poisson(np.outer(frame["length"], range(1, 9))) + 1
    frame = frame[["kind", "home"]].join(pd.DataFrame(parts, columns=[*"abcdefgh"]))
    numbers = analysed(frame, kind=kind).data.values
    dummies = pd.get_dummies(frame[["kind", "home"]], dtype=float)
    by_hand = np.hstack([numbers / numbers.std(axis=0), dummies / np.sqrt(dummies.mean())])
    expected = np.linalg.eigvalsh(np.cov(by_hand.T, ddof=0))[::-1]
    result = analysed(frame, roles=BOTH, kind=kind, new_rows=source(frame[:5]))
    assert_allclose(result.model.eigenvalues[:5], expected[:5])
    assert_allclose(result.new.values, result.data.values[:5], atol=1e-9)


def test_no_offer_leads_to_a_refusal():
    frame = with_size().drop(columns=["speed", "heat"]).assign(coat=["long", "short"] * 30)
    offered = remedied(
        analysed(frame, adjust_for="home"), "categories-offered", "Analyse the categories"
    )
    assert offered.data.columns == ("length", "mass", "kind", "size", "coat")
    alone = analysed(frame[["kind", "home"]], roles=BOTH)
    assert not any(each.remedies for each in alone.notices if each.code == "categories")


@pytest.mark.parametrize("answers", [["3+", "3+", "0", "1", "2"], ["none", "many", "many", "1"]])
def test_a_few_numbers_among_categories_do_not_move_the_header(answers):
    frame = animals()[["kind", "home"]].assign(band=np.resize(answers, 60))
    result = analysed(frame, roles=dict.fromkeys(frame, "categories"))
    assert result.rows == 60 and result.data.columns == ("kind", "home", "band")
