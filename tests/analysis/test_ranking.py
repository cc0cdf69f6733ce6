"""The index, its direction, its doubts and its exports."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata

from pca_core import fit
from pca_core.ranking import rank_ranges, ranks, ranks_among
from pca_explorer.analysis import ranking as analysis
from pca_explorer.analysis.ranking import ranking
from pca_explorer.analysis.run import run
from pca_explorer.choices import Source
from pca_explorer.cli import main
from pca_explorer.exports import methods
from pca_explorer.exports.command import command
from pca_explorer.exports.project import project_bytes, project_from
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.scores import new_rows_csv, scores_csv
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.topics import overview
from pca_explorer.topics import ranking as topic
from pca_explorer.topics import ranking_words as words
from tests.data import VARIABLES, analysed, animals, codes, csv, reference, source
from tests.exports.everything import Report, read_csv, read_sheets
from tests.ui.pages import Pages


def planted(loadings, rows=80, seed=0):
    """Variables a, b, c... from (factors, variables) loadings, with noise."""
    random, loadings = np.random.default_rng(seed), np.atleast_2d(loadings)
    values = random.normal(size=(rows, len(loadings))) @ loadings
    values += random.normal(20, 0.4, values.shape)
    frame = pd.DataFrame(values.round(3), columns=[*"abcdefghij"][: values.shape[1]])
    return frame.assign(name=[f"place {chr(97 + row % 26)}{row}" for row in range(rows)])


def changed(result, **changes):
    return run(result.project.changed(changes), result)


def expected_index(values, component=0):
    scores = reference(values)[1][:, component]
    return 100 * (scores - scores.min()) / np.ptp(scores)


def test_ties_share_the_best_place():
    values = np.array([3, 0.1 + 0.2, 9, 0.3, -1])
    assert ranks(values).tolist() == [2, 3, 1, 3, 5]
    assert ranks_among(np.array([10, 3, 0.3, 0, -2]), values).tolist() == [1, 2, 3, 5, 6]


def test_equal_rows_are_joint_in_words_fifths_and_ranges():
    frame = planted([1, 1, 1])
    top = expected_index(frame[[*"abc"]]).argmax()
    result = analysed(pd.concat([frame, frame.iloc[[top]].assign(name="twin")]))
    assert f"{frame.name[top]} and twin are joint first of 81" in words.answer(result)
    assert words.place(result, 80) == "twin is joint 1st of 81."
    assert_array_equal(*analysis.ranges(result).T[[top, 80]])


def test_a_crowd_tied_at_the_bottom_is_not_in_the_top_fifth():
    frame = planted([1, 1, 1], rows=50)
    frame.loc[5:, [*"abc"]] = 15
    result = analysed(frame, new_rows=source(frame.tail(1)))
    assert ranking(result).fifths.codes.tolist() == [0] * 5 + [2] * 45  # places 6 to 50
    assert analysis.of_new_rows(result).fifths.codes.tolist() == [2]


def test_the_other_direction_has_the_same_ranges_without_a_new_job():
    frame = planted([1, 0.8, -0.5, 0.2])
    result = analysed(pd.concat([frame, frame.iloc[[7, 7]]]))
    analysis.ranges(result)
    flipped = changed(result, flips=(0,))
    assert analysis.ranges_job(flipped).done
    expected = rank_ranges(result.data.values, result.model, -result.model.weights[:, 0], 1)
    assert_array_equal(analysis.ranges(flipped), expected)


def test_a_weak_later_component_does_not_condemn_the_data():
    result = analysed(planted([1, 1, 1, 1]), rank_by=1)
    assert (
        words.answer(result) == words.caution(result) == "PC2 gives no order that can be trusted."
    )


def test_an_index_with_categories_can_be_worked_out_from_the_file():
    result = analysed(frame := animals(), roles={"kind": "categories"})
    cells = pd.get_dummies(frame, columns=["kind"], prefix_sep=": ", dtype=float)
    recipe, index = topic.recipe(result), ranking(result).index
    by_hand = (cells[recipe.index] - recipe.Mean) @ recipe["Points per unit"]
    assert_allclose(by_hand, index - index.mean(), atol=1e-9)


def test_ordinals():
    found = map(words.ordinal, [1, 2, 3, 11, 12, 13, 21, 112, 1003])
    assert " ".join(found) == "1st 2nd 3rd 11th 12th 13th 21st 112th 1,003rd"


def test_ranges_are_those_of_a_plain_bootstrap():
    X = planted([1, 0.8, -0.5, 0.2])[[*"abcd"]].to_numpy()
    model, random, draws = fit(X), np.random.default_rng(1), []
    for _ in range(1000):
        some = X[random.integers(80, size=80)]
        weights = np.linalg.eigh(np.corrcoef(some.T))[1][:, -1]
        draws.append(rankdata(-X / some.std(axis=0) @ weights * np.sign(weights[0])))
    expected = np.quantile(draws, [0.025, 0.975], axis=0)
    found = rank_ranges(X, model, model.weights[:, 0] * np.sign(model.weights[0, 0]), 1)
    assert np.abs(found - expected).mean() < 0.4 and np.ptp(expected, axis=0).mean() > 2


def test_the_command_line_gives_index_rank_and_fifth(tmp_path, capsys):
    (file := tmp_path / "t.csv").write_bytes(csv(frame := animals()))
    options = ["analyze", str(file), "--rank-by", "2", "--flip", "2", "--json"]
    assert main([*options, "--out", str(tmp_path / "out")]) == 0
    scores, index = pd.read_csv(tmp_path / "out/scores.csv"), expected_index(frame[VARIABLES], 1)
    assert_allclose(scores.Index, 100 - index, atol=1e-9)
    assert_array_equal(scores.Rank, rankdata(index))
    assert (scores.Fifth == "top").tolist() == (scores.Rank <= 12).tolist()
    assert json.loads(capsys.readouterr().out)["ranking"]["component"] == 2
    assert main(["analyze", str(file), "--rank-by", "5"]) != 0
    assert "no component 5" in capsys.readouterr().err


def test_lifts_add_up_and_name_the_planted_cause():
    frame = planted([1, 1, -1, 1])
    frame.loc[0, [*"abcd"]] = frame[[*"abcd"]].mean() + np.array([2, 0, 1.5, 0])
    result, index = analysed(frame), expected_index(frame[[*"abcd"]])
    if result.model.weights[0, 0] < 0:
        result, index = changed(result, flips=(0,)), 100 - index
    assert analysis.row_at(result, 0).lifts.sum() == pytest.approx(index[0] - index.mean())
    assert words.standing(result, 0)[-1] == "Lifted most by high a. Lowered most by high c."
    assert words.meaning(result).endswith("and less c.")
    recipe = topic.recipe(result)
    by_hand = (frame[recipe.index] - recipe.Mean) @ recipe["Points per unit"] + index.mean()
    assert_allclose(by_hand, index, atol=1e-9)


def test_a_refit_does_not_reverse_the_ranking():
    frame = planted([-2, 0.6, 0.6, 0.6])
    before = analysed(frame, rank_by=0, scaling="none")
    after = changed(before, roles={"a": "ignored"})
    assert after.flips == (0,)
    assert np.corrcoef(ranking(before).index, ranking(after).index)[0, 1] > 0.8
    assert changed(after, roles={"a": None}).flips == ()


def test_the_ranking_moves_with_its_component_or_says_that_it_cannot():
    frame = planted([[1, 1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 1, 1]], rows=300)
    before = analysed(frame, rank_by=1)
    after = changed(before, roles=dict.fromkeys("abc", "ignored"))
    assert after.view.rank_by == 0 and not after.told
    gone = changed(before, roles=dict.fromkeys("efg", "ignored"))
    assert gone.view.rank_by is None and codes(gone.told) == ["ranking-dropped"]


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
def test_a_rotated_component_is_ranked_and_followed(rotation):
    frame = planted([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]], rows=150)
    truth = frame[[*"def"]].sum(axis=1)
    result = analysed(frame, rotation=rotation, new_rows=source(frame.head(3)))
    own = int(np.abs(result.solution.loadings[4, :2]).argmax())
    result = changed(result, rank_by=own, flips=(own,))
    assert words.doubts(result) == [] and "more" not in words.meaning(result)
    assert np.median(np.ptp(analysis.ranges(result), axis=0)) < 20
    assert_allclose(analysis.of_new_rows(result).index, ranking(result).index[:3])
    for each in (result, changed(result, roles={"a": "ignored"}), changed(result, k=3)):
        assert np.corrcoef(ranking(each).index, truth)[0, 1] < -0.9
    plain = changed(result, rotation="none")
    assert np.corrcoef(ranking(plain).index, truth)[0, 1] < -0.6


def test_a_rotation_says_that_the_ranking_has_moved():
    frame = planted([[1, 1, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]], rows=300)
    turned = changed(analysed(frame, rank_by=0, names={0: "Need"}), rotation="varimax")
    assert "now uses RC1 in place of PC1: Need" in turned.told[-1].message
    assert changed(turned, rotation="none").component_name(0) == "PC1: Need"


@pytest.mark.parametrize("component", range(4))
def test_trying_a_rotation_leaves_the_ranking_as_it_was(component):
    frame = planted(np.random.default_rng(1).normal(size=(4, 9)))
    first = result = analysed(frame, k=4, rank_by=component, flips=(component,))
    for step in ({"rotation": "varimax"}, {"k": 2}, {"k": 4}, {"rotation": "none"}):
        result = changed(result, **step)
    assert_allclose(ranking(result).index, ranking(first).index)


def test_a_ranking_chosen_under_a_rotation_replaces_the_earlier_one():
    frame = planted([[1, 1, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]], rows=300)
    turned = changed(analysed(frame, rank_by=0), rotation="varimax")
    assert changed(changed(turned, rank_by=1), rotation="none").ranked == 1


def test_rows_outside_the_reference_period_are_not_called_unranked():
    result = analysed(planted([1, 1, 1]), rank_by=0, time="rows", reference_to="50")
    assert read_csv(scores_csv(result))["Rank"].notna().all()
    assert "not ranked" not in words.details(result)[1]
    assert "not ranked" in words.details(changed(result, excluded_rows=(0,)))[1]


@pytest.mark.parametrize("name", ["Rank", "Fifth", "PC1", "Q"])
def test_a_column_named_like_ours_is_kept_beside_a_reference_period(name):
    own = [7, 8] * 40 if name != "Fifth" else ["x", "y"] * 40
    frame, period = planted([1, 1, 1]).assign(**{name: own}), {"time": "rows", "reference_to": "50"}
    result = analysed(frame, roles={name: "group"}, rank_by=0, **period)
    assert read_csv(scores_csv(result)).iloc[:, 1].tolist() == own


TWO_TOPICS = [[30, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]]


def typo(frame, columns, factor):
    frame.loc[5, [*columns]] *= factor
    return frame


@pytest.mark.parametrize(
    ("frame", "choices", "doubts"),
    [
        (planted([1, 1, 1, 1]), {}, []),
        (planted([0, 0, 0, 0]), {}, ["index-noise"]),
        (planted([1, 1, 1, 1]), {"rank_by": 1}, ["index-noise"]),
        (planted([[1, 1, 0, 0], [0, 0, 1, 1]]), {}, ["index-tied"]),
        (typo(planted([1, 1, 1, 1]), "abcd", 10), {}, ["index-one-row"]),
        (typo(planted([1, 1, 1, 1]), "a", 10), {}, ["index-lone-value"]),
        (typo(planted([1, 1, 1, 1], 300), "abcd", 1.5), {}, ["index-scale-set"]),
        (planted([30, 1, 1, 1]), {"scaling": "none"}, ["index-one-variable"]),
        (planted(TWO_TOPICS), {"scaling": "none", "rotation": "oblimin"}, ["index-one-variable"]),
    ],
)
def test_doubts(frame, choices, doubts):
    result = analysed(frame, **choices)
    found = words.doubts(result)
    assert codes(found) == doubts
    for remedy in (each for notice in found for each in notice.remedies):
        assert words.doubts(changed(result, **remedy.changes)) == []


def test_estimated_rows_are_marked_and_less_certain():
    frame = planted([1, 1, 1, 1])
    middle = int(np.argsort(expected_index(frame[[*"abcd"]]))[40])
    frame.loc[middle, [*"ab"]] = np.nan
    result = analysed(frame, missing="estimate", row=middle)
    widths = np.ptp(analysis.ranges(result), axis=0)
    assert widths.argmax() == middle
    table = topic.slide_table(result, topic.shown_places(result))
    assert [name for name in table.name if "*" in name] == [f"{frame.name[middle]} *"]
    assert "2 of its 4 values are estimated" in words.standing(result, middle)[0]


def test_new_rows_are_placed_on_the_same_scale():
    frame = planted([1, 1, 1, 1])
    new = frame.head(3).copy()
    new.loc[2, [*"abcd"]] = 30
    result = analysed(frame, rank_by=0, new_rows=source(new))
    found, index = read_csv(new_rows_csv(result)), expected_index(frame[[*"abcd"]])
    assert_allclose(found.Index[:2], index[:2])
    assert found.Rank.tolist() == [*rankdata(-index)[:2], 1] and found.Index[2] > 100
    assert "Off the scale of 0 to 100: 1 new row." in words.new_rows(result)[0]


def test_a_new_row_is_explained_and_its_typing_error_named():
    frame = animals()
    new = frame.head(3).assign(name=["twin", "typo", "fine"])
    new.loc[1, "length"] = 765
    result = analysed(frame, roles={"kind": "categories"}, new_rows=source(new))
    assert words.standing(result, 0, new=True)[-1] == words.standing(result, 0)[-1]
    assert "kind: cat" in words.standing(result, 0)[-1]
    told = words.new_rows(result)[-1]
    assert told.startswith("typo stands far out") and "length is 765" in told
    pages = Pages("ranking").upload(csv(frame))
    pages.space.change({"new_rows": source(new)})
    assert "twin would be" in pages.go("ranking").set("page own new row", "twin").restart().text


def test_exports_have_the_ranking_only_when_it_is_asked_for():
    frame = planted([1, 1, 1, 1], rows=30)
    plain = analysed(frame)
    assert "Index" not in read_csv(scores_csv(plain)) and "index" not in methods.paragraph(plain)
    result = changed(plain, rank_by=0, flips=(0,), row=4, new_rows=source(frame.head(2)))
    sheets, index = read_sheets(workbook_bytes(result)), 100 - expected_index(frame[[*"abcd"]])
    assert sheets["Ranking"].name.tolist() == frame.name[np.argsort(-index)].tolist()
    assert {"Best rank", "Worst rank", "Fifth"} < {*sheets["Ranking"]}
    assert_allclose(sheets["Rows"].Index, index, atol=1e-9)
    assert_allclose(sheets["New rows"].Index, index[:2], atol=1e-9)
    report = Report(report_bytes(result))
    assert report.tables["Top and bottom"][1][:3] == ["1", frame.name[index.argmax()], "100.0"]
    assert (
        f"lifts and lowers {frame.name[4]}" in report.text
        and "higher value means less" in report.text
    )
    assert "--rank-by=1" in command(result).text
    reopened = run(project_from(Source("a.pca", project_bytes(result.project))))
    assert_allclose(ranking(reopened).index, index, atol=1e-9)


def test_the_page_from_the_example_to_a_ranking_in_use():
    pages = Pages("ranking", data="towns")
    truth = pages.result.table.column("planted wellbeing")
    assert "Higher means more unemployment" in str(pages.charts[0]["figure"])
    assert pages.result.view.rank_by is None
    pages.set("higher means", True).set("row", 7).restart()
    assert pages.result.view.rank_by == 0 and "What lifts and lowers" in pages.charts[1]["title"]
    assert np.corrcoef(truth, ranking(pages.result).index)[0, 1] > 0.9
    pages.space.leave_out(np.array([7]))
    assert "is left out, and so has no rank" in pages.run().text
    assert pages.click("Stop using it").result.view.rank_by is None


def test_a_slip_among_several_is_not_first_without_a_word():
    frame = planted([1, 1, 1, 1], rows=600)
    frame.loc[:5, "a"] = [32, 35, 38, 42, 46, 60]  # no gap sets any of them apart
    frame.loc[5, ["b", "c", "d"]] = 22
    result = analysed(frame)
    assert not len(result.fitted.extremes.points)
    assert words.answer(result).startswith("place f5 is first")
    assert "far-out a of place f5" in words.doubts(result)[0].message
    assert "place f5" in next(each for each in overview.sentences(result) if "extreme" in each)


def test_a_far_value_that_does_not_move_its_row_is_not_blamed():
    frame = planted([1, 1, 1, 1, 0], rows=600)
    frame.loc[:5, "e"] = [23, 24, 25, 26, 28, 32]
    frame.loc[5, [*"abcd"]] = 24
    result = analysed(frame)
    assert words.answer(result).startswith("place f5 is first") and not words.doubts(result)
