"""Do my groups differ? Planted truths, in the words that the user reads."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.comparison import batch_columns, comparison_job
from pca_explorer.analysis.grouping import grouping
from pca_explorer.analysis.run import run
from pca_explorer.cli import main
from pca_explorer.exports import methods
from pca_explorer.exports.command import command
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.topics.comparison import COMPARISON, better_axes
from pca_explorer.topics.links import links
from tests.data import VARIABLES, analysed, animals, codes, csv
from tests.exports.everything import Report, read_sheets
from tests.ui.pages import Pages


def noise(rows, seed=0, width=6, **columns):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, width))).add_prefix("v")
    return frame.round(5).assign(**columns)


def shifted(frame, by):
    return frame.assign(**{name: frame[name] + by for name in frame if name[0] == "v"})


def section(frame, **choices):
    return COMPARISON.build(analysed(frame, **choices), Focus())


def told(frame, **choices):
    found = section(frame, **choices)
    return " ".join([found.answer, *found.details, *(each.message for each in found.notices)])


def share(frame, column):
    standardized = stats.zscore(frame[VARIABLES].to_numpy())
    return (pd.DataFrame(standardized).groupby(frame[column]).transform("mean") ** 2).mean(
        axis=None
    )


def test_the_answer_has_its_size_and_means_in_original_units():
    frame = animals()
    found, means = section(frame), frame.groupby("kind")[VARIABLES].mean()
    assert found.answer == (
        "The three groups of kind differ (p = 0.001), and account for "
        f"{share(frame, 'kind'):.0%} of the variation."
    )
    table = found.listings[0].frame()
    assert_allclose(table.loc[VARIABLES, "Mean in fox"], means.loc["fox"])
    assert f"averages {means.loc['fox', table.index[0]]:.4g} in fox" in " ".join(found.details)
    assert "no more than chance" in section(frame, compare="home").answer


def test_boxes_have_the_quartiles_of_the_scores():
    result = analysed(animals(), flips=(0,))
    traces = COMPARISON.build(result, Focus()).charts[0].figure["data"]
    box = next(each for each in traces if each["type"] == "box")
    expected = np.percentile(result.scores()[::3, 0], [25, 50, 75])
    assert_allclose([*box["q1"], *box["median"], *box["q3"]], expected)
    assert sum(len(each["x"]) for each in traces if each["type"] == "scatter") == 60


def test_pairs_name_the_groups_that_are_alike():
    frame = shifted(noise(60, g=[*"abc"] * 20), 2 * (np.arange(60) % 3 == 2))
    assert "2 of 3 pairs differ. The test cannot tell a from b." in told(frame)


def test_three_against_three_cannot_give_a_low_p():
    text = told(shifted(noise(6, g=[*"aaabbb"]), np.repeat([0, 50], 3)), roles={"g": "group"})
    assert "too few rows to rule out chance (p = 0.100)" in text
    assert "only 10 distinct ways" in text and "With four rows in each group" in text


def test_a_small_wide_group_differs_in_spread_and_not_in_position():
    frame = noise(110, seed=1)
    frame[:10] *= 5
    frame["g"] = ["wide"] * 10 + ["narrow"] * 100
    assert comparison_job(analysed(frame)).run().test.p < 0.05
    assert "differ in spread, but not clearly in position. " in told(frame)
    assert "No single variable differs" in told(frame)
    assert "They also differ in spread: rows of wide" in told(
        shifted(frame, 9 * (frame.index < 10))
    )


def test_pairs_show_a_difference_that_the_subjects_hide():
    subjects = np.repeat(np.random.default_rng(1).normal(0, 20, 12), 2)
    frame = noise(24, g=["before", "after"] * 12, who=[f"p{row // 2}" for row in range(24)])
    frame = shifted(frame, subjects + 2 * (np.arange(24) % 2))
    assert "no more than chance" in told(frame, compare="g")
    assert told(frame, compare="g", within="who").startswith(
        "Within who, the two groups of g differ ("
    )
    before, after = section(frame, compare="g", within="who").charts[0].figure["data"][:2]
    assert_allclose(before["x"], -after["x"], atol=1e-6)  # each pair about its own mean


def test_repeats_of_one_subject_count_once():
    who = np.arange(80) // 10
    frame = noise(80, g=np.where(who < 4, "a", "b"), who=[f"p{each}" for each in who])
    frame.iloc[:, :6] += 3 * np.random.default_rng(0).normal(size=(8, 6))[who]
    naive = section(frame, compare="g")
    assert " differ (" in naive.answer and codes(naive.notices) == ["groups-nested"]
    fair = section(frame, compare="g", **naive.notices[0].remedies[0].changes).answer
    assert fair.startswith("Counting each who once") and "no more than chance" in fair
    frame["week"] = [f"week {row % 10}" for row in range(80)]
    assert "80 rows are repeats of only 8" in told(frame, compare="g", within="week")


def test_looking_past_a_batch_costs_its_degrees_of_freedom():
    frame = noise(12, g=[*"ab"] * 6, day=[f"day {row // 2}" for row in range(12)])
    result = analysed(frame, adjust_for="day", roles={"day": "group"})
    found = comparison_job(result).run()
    assert (found.test.residual_df, found.test.draws) == (5, 2**6)
    assert "day" not in links(result).listings[0].frame().index
    assert "no difference left" in told(frame, adjust_for="day", compare="day")


def test_groups_that_went_with_the_batch_get_no_test():
    frame = animals().assign(diet=np.where(np.arange(60) % 3, "meat", "fish"))
    assert "the two go together" in told(frame, adjust_for="kind", compare="diet")
    offers = {each.remedies[0].label: each.message for each in links(analysed(frame)).notices}
    assert "every difference by diet" in offers["Look past kind"]
    frame.loc[0, "diet"] = "meat"
    assert f"Check for a wrong entry in {frame['name'][0]}." in told(
        frame, adjust_for="kind", compare="diet"
    )
    assert "Tried: home," in links(analysed(frame, adjust_for="kind")).details[0]


def test_a_slip_in_a_subjects_group_or_name_is_pointed_out():
    frame = noise(16, g=[*"a" * 9, *"b" * 7], who=[f"p{row // 4}" for row in range(16)])
    text = told(frame, compare="g", within="who")
    assert "The test rests on 4 rows" in text and "a wrong entry in Row 9." in text
    frame = noise(16, g=[*"ab"] * 8, who=["p0", "po", *(f"p{row // 2}" for row in range(2, 16))])
    assert "no difference: p0 and po." in told(frame, compare="g", within="who")


def test_means_that_a_typo_sways_are_marked():
    frame = animals()
    frame.loc[0, "mass"] *= 100
    notes = section(frame).listings[0].frame()["Note"]
    assert [*notes.index[notes != ""]] == ["mass"]


def test_adjusting_for_a_batch_makes_no_count_negative():
    """A linear model puts a at −2.5: 10 below b, about an overall mean of 5."""
    frame = noise(40, g=[*"a" * 10, *"b" * 30], day=["late"] * 30 + ["early"] * 10)
    frame["v0"] = np.repeat([0, 10, 0], [10, 20, 10])
    for choice in "within", "adjust_for":
        means = section(frame, compare="g", **{choice: "day"}).listings[0].frame().loc["v0"]
        assert (means["Mean in a"], means["Mean in b"]) == (0, pytest.approx(7.5))


def test_a_column_of_categories_counts_as_one_variable():
    frame = noise(40, g=[*"ab"] * 20, answer=["yes please", "no thanks"] * 20)
    assert "1 of 7 variables differs" in told(frame, compare="g", roles={"answer": "variable"})


def test_the_same_groups_under_another_name_are_no_repeats():
    found = section(animals().assign(twin=lambda each: each["kind"] + "s"), compare="kind")
    assert codes(found.notices) == ["groups-coincide"]


def test_a_group_that_has_none_averages_zero():
    frame = noise(30, g=[*"abc"] * 10)
    frame["v0"] = np.where(frame["g"] == "a", 0, 15.3 + frame["v0"])
    assert " and 0 in a." in told(frame)
    assert section(frame).listings[0].frame().loc["v0", "Mean in a"] == 0


def test_na_is_a_gap_in_the_test_and_the_plots_alike_until_it_is_kept():
    frame = noise(30, g=["high", "low", "NA"] * 10)
    result = analysed(frame)
    assert grouping(result, "g").names == ("high", "low", "(no value)")
    assert "gap-lookalikes" not in codes(result.notices)
    found = COMPARISON.build(result, Focus())
    assert "two groups" in found.answer
    kept = found.notices[0].remedies[0].changes
    assert "three groups" in section(frame, **kept).answer
    assert "NA" in grouping(analysed(frame, **kept), "g").names
    assert "NA" in grouping(analysed(frame, first_guesses=True), "g").names  # as in old projects


def test_a_pair_that_only_spreads_differently_does_not_differ():
    frame = noise(210, seed=1, g=["wide"] * 10 + ["narrow"] * 100 + ["far"] * 100)
    frame.iloc[:10, :6] *= 5
    assert "cannot tell narrow from wide" in told(shifted(frame, 9 * (frame["g"] == "far")))


@pytest.mark.parametrize(
    "choices",
    [
        {"cluster_count": 3, "compare": "Cluster"},
        {"roles": {"kind": "variable"}, "compare": "kind"},
    ],
)
def test_groups_that_the_fit_has_seen_get_no_p_value(choices):
    result = analysed(animals(), **choices)
    found = COMPARISON.build(result, Focus())
    assert "no p-value" in found.details[0] and "p =" not in found.answer
    assert not any("p" in name.split() for each in found.listings for name in each.frame())
    assert "PERMANOVA" not in methods.paragraph(result)


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["a"] * 1000, "only one group, a,"),
        ([f"g{row}" for row in range(1000)], "No two rows"),
        ([f"g{row // 2}" for row in range(1000)], "Random groups would account for about 50%"),
        (["a", None, "n/a"] + ["b"] * 997, "2 rows with no g. In g, “n/a” was taken for a"),
        (["a"] + ["b"] * 999, "a has one row only"),
    ],
)
def test_odd_groups_get_a_plain_answer(groups, expected):
    assert expected in told(noise(1000, g=groups), roles={"g": "group"})


def hidden():
    """Two strong factors, and groups that differ only along a third direction."""
    random, side = np.random.default_rng(0), np.arange(80) % 2
    values = np.repeat(random.normal(size=(80, 2)), [4, 3], axis=1)
    values = np.c_[values, side, side] + random.normal(0, 0.2, (80, 9))
    return pd.DataFrame(values).add_prefix("v").assign(g=np.array([*"ab"])[side])


def test_explore_offers_the_components_that_separate():
    assert not better_axes(analysed(animals()))
    pages = Pages().upload(csv(hidden()))
    assert "The groups of g lie furthest apart on PC3." in pages.text
    assert pages.click("Show it").result.axes == (0, 2)
    assert "furthest apart" not in pages.text


def test_a_batch_is_looked_past_and_brought_back_on_the_page():
    pages = Pages("groups", groups_tab="Groups and batches").upload(csv(animals()))
    assert pages.click("Look past kind").result.data.batches is not None
    pages.space.choose({"groups_tab": "Compare"})
    assert "Within kind, the two groups of home" in pages.restart().text
    assert "The three groups of kind differ" in pages.click("Stop looking past it").text


def test_the_comparison_on_screen_is_the_one_that_is_exported():
    result = analysed(animals())
    assert "--compare" not in command(result).text
    result = run(result.project.changed({"colour": "home", "within": "kind"}), result)
    assert "--compare=home --within=kind" in command(result).text
    assert "999 permutations within kind" in methods.paragraph(result)
    assert "Within kind, the two groups of home" in Report(report_bytes(result)).text
    tests = read_sheets(workbook_bytes(result))["Group tests"]
    assert tests["R²"].iloc[0] == pytest.approx(share(animals(), "home"))


def test_the_command_line(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_bytes(csv(animals()))

    def document(column):
        main(["analyze", str(path), "--compare", column, "--json"])
        return json.loads(capsys.readouterr().out)

    found, r2 = document("KIND")["comparison"], share(animals(), "kind")
    assert_allclose([found["r2"], found["f"], found["p"]], [r2, r2 / 2 / (1 - r2) * 57, 0.001])
    undefined = document("name")
    assert undefined["comparison"] is None and undefined["notices"][-1]["code"] == "not-compared"


def test_means_within_batches_are_those_of_a_linear_model():
    """b lies 3 above a in each batch, and below it overall."""
    late = np.arange(40) >= 20
    b = (np.arange(40) % 5 == 0) == late
    frame = noise(40, g=np.where(b, "b", "a"), day=np.where(late, "late", "early"))
    frame = shifted(frame, 3 * b + 20 * late)
    slope = np.linalg.lstsq(np.c_[np.ones(40), late, b], frame["v0"])[0][2]
    for choice in "within", "adjust_for":
        found = section(frame, compare="g", **{choice: "day"})
        means = found.listings[0].frame().loc["v0"]
        assert means["Mean in b"] - means["Mean in a"] == pytest.approx(slope)
        assert "spread" not in " ".join(found.details)


def test_a_difference_that_larger_variation_drowns_is_still_told():
    frame = hidden()
    frame.iloc[:, :7] *= 30
    found = section(frame, scaling="none")
    assert found.answer.startswith("Over all variables together") and "chance" in found.answer
    assert "2 of 9 variables differ" in " ".join(found.details)


def test_a_yes_or_no_among_the_variables_can_become_the_groups():
    frame = shifted(noise(40, took=[0, 1] * 20), np.arange(40) % 2 * 3)
    pages = Pages("groups").upload(csv(frame))
    (box,) = (each for each in pages.app.selectbox if each.label == "Compare the groups of")
    box.set_value("took")
    assert "no p-value" in pages.run().text
    assert "The two groups of took differ (" in pages.click("Use it as a group").text


def test_a_measurement_that_is_mostly_gaps_is_no_block():
    schooling = np.where(np.arange(200) < 60, np.arange(200) / 7, np.nan)
    frame = noise(200, schooling=schooling, subject=np.arange(200) // 2)
    roles = {"schooling": "ignored", "subject": "ignored"}
    assert batch_columns(analysed(frame, roles=roles)) == ["subject"]
