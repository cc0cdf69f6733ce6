import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis import resampling
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.explanation import explain, reasons
from pca_explorer.analysis.outliers import screen, screen_new
from pca_explorer.analysis.run import run
from pca_explorer.notice import InputError
from pca_explorer.topics import explore, flags, outliers
from tests.data import VARIABLES, analysed, animals, codes, reference, source


def test_columns_are_matched_by_name_and_prepared_as_the_fitted_ones():
    old, new = animals(), animals(5, seed=1)
    shuffled = new[["heat", "name", "mass", "speed", "length"]].rename(columns={"mass": "MASS"})
    result = analysed(old, log="all", new_rows=source(shuffled))
    logs = np.log10(old[VARIABLES])
    expected = reference(logs)[0].transform(
        ((np.log10(new[VARIABLES]) - logs.mean()) / logs.std()).to_numpy()
    )
    assert_allclose(result.model.project(screen_new(result).values), expected, atol=1e-9)


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="no column named speed"):
        analysed(animals(), new_rows=source(animals().drop(columns="speed")))


def test_a_gap_is_estimated_from_the_rest_of_its_row_and_marked():
    new = animals(3, seed=2)
    hidden, new.loc[2, "mass"] = new.loc[2, "mass"], np.nan
    result = analysed(animals(), new_rows=source(new))
    found = screen_new(result)
    assert np.argwhere(found.filled).tolist() == [[2, 1]]
    assert abs(found.values[2, 1] - hidden) < abs(animals()["mass"].mean() - hidden) / 2
    assert "new-rows-estimated" in codes(result.notices)


def test_a_single_faulty_row_is_flagged_and_its_variable_blamed():
    new = animals(1, seed=3).assign(mass=lambda each: each["mass"] + 3000)
    result = analysed(animals(), new_rows=source(new))
    found = screen_new(result)
    assert found.flagged.tolist() == [True]
    first = reasons(result, explain(result, found, 0))[0]
    assert (first.variable, first.value) == ("mass", pytest.approx(new["mass"][0]))
    assert first.usual == pytest.approx(first.value - 3000, abs=300)


def test_answers_count_as_they_did_in_the_fitted_rows():
    scale = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    old = animals().assign(happy=scale * 12)
    new = pd.concat([animals(1).assign(happy="AGREE"), animals(1).assign(happy="Agree")])
    result = analysed(old, roles={"happy": "variable"}, new_rows=source(new))
    assert screen_new(result).values[:, -1].tolist() == [result.data.values[3, -1]] * 2


@pytest.mark.parametrize("rows", [1, 3])
def test_values_with_a_unit_are_read_if_it_is_the_fitted_one(rows):
    def with_unit(frame, unit):
        return frame.assign(length=frame["length"].astype(str) + unit)

    old, new = with_unit(animals(), " cm"), animals(rows, seed=1)
    same = analysed(old, new_rows=source(with_unit(new, " cm")))
    assert_allclose(same.new.values, new[VARIABLES])
    other = analysed(old, new_rows=source(with_unit(new, " mm")))
    assert screen_new(other).flagged.all()
    assert "length is unreadable, or in another unit" in headline(other)


def headline(result):
    return flags.verdict(result, screen_new(result))[0]


def typical(rows):
    """New rows that pass every limit."""
    middle = animals()[VARIABLES].median()
    return animals(rows).assign(**middle).astype({"mass": object})


@pytest.mark.parametrize("rows", [1, 12])
@pytest.mark.parametrize(
    ("value", "choices", "cause"),
    [
        (0, {"log": "all"}, "too low to have a logarithm"),
        (-3, {"log": "all"}, "too low to have a logarithm"),
        (">4500", {}, "only a limit"),
        ("<9000", {}, "only a limit"),
        (">9000", {"censored": "gap"}, "only a limit"),
        ("over 9000", {}, "unreadable"),
        ("heavy", {}, "unreadable"),
        ("inf", {}, "unreadable"),
    ],
)
def test_a_value_that_cannot_be_used_is_flagged_not_estimated_away(rows, value, choices, cause):
    new = typical(rows)
    new.loc[0, "mass"] = value
    result = analysed(animals(), new_rows=source(new), **choices)
    assert screen_new(result).flagged.tolist() == [True] + [False] * (rows - 1)
    assert f"mass is {cause}" in headline(result)


@pytest.mark.parametrize(("gaps", "spelling"), [(1, None), (1, "NA"), (12, None), (12, "n/a")])
def test_the_headline_says_what_could_not_be_checked(gaps, spelling):
    new = typical(12)
    new.loc[: gaps - 1, "mass"] = spelling
    result = analysed(animals(), new_rows=source(new))
    assert not screen_new(result).flagged.any()
    assert re.search(
        rf"{gaps} new rows? could not be fully checked, for lack of mass", headline(result)
    )


def test_a_change_in_a_column_that_was_constant_is_flagged():
    old = animals().assign(valve=2.5)
    result = analysed(old, new_rows=source(typical(3).assign(Valve=[2.5, 7.5, None])))
    assert screen_new(result).flagged.tolist() == [False, True, False]
    assert "valve is not 2.5" in headline(result)
    assert "1 new row could not be fully checked, for lack of valve" in headline(result)
    assert not screen_new(analysed(old, new_rows=source(typical(3)))).flagged.any()


def test_a_typo_in_the_reference_neither_fails_good_rows_nor_hides_bad_ones():
    old, new = animals(500), animals(400, seed=1)
    new.loc[0, "heat"] += 3
    clean = screen_new(analysed(old.drop(7), new_rows=source(new)))
    old.loc[7, "heat"] *= 10
    found = screen_new(analysed(old, new_rows=source(new)))
    assert found.flagged[0] and 0.04 < found.flagged.mean() < 0.16
    assert found.flagged.tolist() == clean.flagged.tolist()


def test_gaps_in_a_wide_reference_do_not_fail_ordinary_rows():
    random, rates = np.random.default_rng(0), []
    for _ in range(6):
        values = random.normal(size=(140, 2)) @ random.normal(size=(2, 300))
        frame = pd.DataFrame(values + random.normal(size=values.shape)).add_prefix("v").round(3)
        old = frame[:40].mask(random.random((40, 300)) < 0.2)
        rates.append(screen_new(analysed(old, new_rows=source(frame[40:]))).excess[1] > 1)
    assert 0.01 < np.mean(rates) < 0.1


@pytest.mark.parametrize(("wrong", "missing"), [(1, "mean"), (1, "estimate"), (40, "auto")])
def test_wrong_values_in_a_gappy_reference_do_not_blind_the_check(wrong, missing):
    old, new = animals(500), animals(50, seed=1)
    old.loc[100::4, "heat"] = np.nan
    old.loc[: wrong - 1, "heat"] *= 1000
    new["heat"] += 5
    result = analysed(old, missing=missing, new_rows=source(new))
    assert screen_new(result).flagged.all()
    lone = next(each for each in result.notices if each.code == "lone-value")
    assert f"to {old['heat'][wrong:].max():.4g}." in lone.message


def test_a_shift_of_all_new_rows_is_the_headline():
    new = animals(200, seed=1)
    new["heat"] += 0.5
    new.loc[0, "heat"] += 5
    assert re.match(
        r"\d+ of 200 new rows are past", headline(analysed(animals(300), new_rows=source(new)))
    )


def test_a_row_with_no_usable_value_is_explained_by_that():
    new = animals(3, seed=1)
    new.loc[0, VARIABLES] = 0
    result = analysed(animals(), log="all", new_rows=source(new))
    part = outliers.why(result, screen_new(result), 0)
    assert (part.details[0], part.charts) == ("length is too low to have a logarithm.", ())


def test_drawing_new_rows_or_changing_the_level_learns_no_limits_again(monkeypatch):
    result = analysed(animals(), new_rows=source(animals(5, seed=1)))
    with monkeypatch.context() as patch:
        patch.delattr(resampling, "held_out_distances")
        explore.scores(result, Focus())
    loose = screen_new(result).limits.q
    monkeypatch.delattr(resampling, "held_out_distances")
    assert screen_new(run(result.project.changed({"confidence": 0.99}), result)).limits.q > loose


def test_a_dropped_row_is_checked_where_the_others_are_constant():
    frame = animals().assign(valve=0.0)
    frame.loc[4, ["valve", "mass"]] = 1000, np.nan
    result = analysed(frame)
    assert "its valve is not 0" in flags.verdict(result, screen(result))[0]


@pytest.mark.parametrize(("written", "worth"), [("< 4000", 2000), ("<3990", 1995), ("ND", None)])
def test_a_limit_like_those_of_the_table_counts_as_they_did(written, worth):
    old, new = animals().astype({"mass": object}), typical(3)
    old.loc[:9, "mass"], old.loc[10:19, "mass"], new.loc[0, "mass"] = "<4000", "ND", written
    result = analysed(old, new_rows=source(new), word_limits=True)
    assert not result.new.faults
    assert result.new.values[0, VARIABLES.index("mass")] == (worth or old["mass"][20:].min() / 2)


def test_no_remedy_for_a_new_row_leaves_out_a_fitted_one():
    new = animals(12, 1)
    new.loc[5, "name"] = "Total"
    told = analysed(animals(), new_rows=source(new)).new.notices
    assert "possible-totals" in [each.code for each in told]
    assert not any("excluded_rows" in remedy.changes for each in told for remedy in each.remedies)


def test_rows_with_no_value_count_among_those_left_out_for_gaps():
    frame = animals()
    frame.loc[0, VARIABLES], frame.loc[1, VARIABLES[1:]] = np.nan, np.nan
    result = analysed(frame)
    assert "the 2 rows left out for gaps" in flags.verdict(result, screen(result))[-1]
