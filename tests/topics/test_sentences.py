"""Sentences that must stay true with a typo, gaps or a partial fit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from pca_explorer.analysis import jobs
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.explanation import explain, reasons
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.outliers import screen
from pca_explorer.analysis.reconstruction import rebuild
from pca_explorer.analysis.selection import differences
from pca_explorer.analysis.variables import correlations_among
from pca_explorer.exports import methods
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.learn.steps import workings
from pca_explorer.notice import amount
from pca_explorer.topics import components, explore, findings, outliers, reconstruction, variables
from tests.data import VARIABLES, analysed, animals, codes, reference
from tests.exports.everything import read_sheets


def noise(rows, width, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, width))).add_prefix("v")


def gappy():
    frame = animals()
    frame.loc[::4, "mass"] = np.nan
    return frame


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("rows", [[7], [7, 30]])
def test_wrong_values_are_named_on_every_page(rows, scaling):
    frame = animals()
    frame.loc[rows, "heat"] *= [100, 99][: len(rows)]
    notice = analysed(frame, scaling=scaling).notices[-1]
    assert notice.message.startswith(f"heat is {amount(frame['heat'][7])} in animal h7")
    assert notice.remedies[0].changes == {"excluded_rows": tuple(rows)}


def test_a_component_that_is_one_row_is_not_given_a_meaning():
    frame = animals()
    frame.loc[7, VARIABLES] += [8, -1200, 20, 2]
    result = analysed(frame, k=3)
    assert "is mostly one row, animal h7" in findings.meaning(result, 2)
    assert "one-row-drives" in codes(outliers.fitted_rows(result, Focus()).notices)


def test_the_row_that_chance_cannot_explain_comes_before_the_count():
    frame = animals(150)
    frame.loc[7, "mass"] += 1500
    part = outliers.fitted_rows(analysed(frame), Focus())
    assert part.answer.startswith("animal h7 stands far out, at ")
    assert "chance alone gives about 15" in part.details[0]
    assert "past a 95% limit" in outliers.fitted_rows(analysed(animals(150)), Focus()).answer


def test_only_a_row_that_keeps_to_the_pattern_is_an_extreme_case_of_it():
    frame = animals(300)
    along = 9 * np.array([2, 270, -1.5, 0.05])
    frame.loc[[0, 1], VARIABLES] = frame[VARIABLES].mean().to_numpy() + np.array([along, 3 * along])
    frame.loc[1, "heat"] += 1.5
    result = analysed(frame)
    assert screen(result).excess[0][1] > screen(result).excess[1][1] > 1
    assert "usual pattern" in outliers.why(result, screen(result), 0).answer
    assert "extreme case" not in outliers.why(result, screen(result), 1).answer


def test_a_value_is_compared_with_what_the_rest_of_its_row_predicts():
    random = np.random.default_rng(1)
    frame = noise(400, 6) * 0.5 + random.normal(size=(400, 1))
    row = int(frame.sum(axis=1).idxmax())
    frame.loc[row, "v2"] = 0  # typical of all rows, but not of this one
    others = frame.drop(columns="v2")
    predicted = LinearRegression().fit(others, frame["v2"]).predict(others)[row]
    result = analysed(frame)
    (reason,) = reasons(result, explain(result, screen(result), row))
    assert (reason.variable, reason.usual) == ("v2", pytest.approx(predicted, rel=1e-4))
    said = outliers.why(result, screen(result), row).details
    assert said == [f"v2 is 0, where its other values predict {predicted:.4g}."]


def test_two_numbers_in_a_comparison_differ_in_print():
    assert (amount(1.10004, 1.10012), amount(1.10012, 1.10004)) == ("1.10004", "1.10012")
    assert amount(1234.5678, 5) == "1235"


def test_a_row_dropped_for_a_gap_is_still_screened():
    frame = animals()
    frame.loc[[3, 9], "speed"] = np.nan
    frame.loc[9, "mass"] *= 10
    result = analysed(frame)
    assert result.rows == 58
    assert "animal j9 stands far out" in outliers.fitted_rows(result, Focus()).answer
    assert "Q" in read_sheets(workbook_bytes(result))["Rows"]["Past limit"][9]


def test_ellipses_promise_nothing_about_new_rows():
    def caption(width):
        frame = noise(60, width).assign(kind=[*"ab"] * 30)
        return explore.scores(analysed(frame, outline="new-row"), Focus()).caption

    assert "new rows" not in caption(4)
    assert "new rows would lie nearer the centre" in caption(2000)


def test_a_loss_on_the_log_scale_comes_with_an_error_on_it():
    result = analysed(animals(), log="all", k=1)
    both = rebuild(result, slice(None))
    misses = np.log10(both.original / both.rebuilt)
    lost = (misses**2).mean(axis=0) / np.log10(both.original).var(axis=0)
    factor = 10 ** np.sqrt((misses**2).mean(axis=0))[lost.argmax()]
    part = reconstruction.overlay(result, Focus())
    assert "on the log scale" in part.answer
    assert (
        f"loses {lost.max():.0%}, and is typically off by a factor of {factor:.2f}"
        in part.details[0]
    )


def test_unscaled_the_worst_variable_is_the_one_in_the_table():
    result = analysed(animals(), scaling="none", k=1)
    table = reconstruction.errors(result).listings[0].frame()
    worst = table["Share lost"].idxmax()
    assert worst != table["Typical error (RMSE)"].idxmax()
    assert reconstruction.overlay(result, Focus()).details[0].startswith(f"{worst} suffers most")


def test_a_rule_that_ran_out_of_components_says_so():
    assert (
        components.rules(analysed(noise(80, 40), max_components=3), None, None)["k"].to_dict()[
            "Kaiser: above average"
        ]
        == "3 or more"
    )


def test_the_methods_text_is_the_same_whatever_has_been_run(monkeypatch):
    monkeypatch.setattr(jobs, "is_quick", lambda shape, fits: False)
    result = analysed(animals())
    before = methods.paragraph(result)
    parallel_job(result).run()
    assert methods.paragraph(result) == before


@pytest.mark.parametrize("pair", [["length", "mass"], ["speed", "heat"]])
def test_kmo_of_two_variables_is_not_judged(pair):
    assert "any two variables" in variables.correlation(analysed(animals()[pair])).details[0]


def test_statistics_of_groups_and_pairs_use_measured_cells_only():
    frame = gappy()
    result, chosen = analysed(frame), np.arange(20)
    assert_allclose(correlations_among(result, np.arange(4)), frame[VARIABLES].corr())
    mass = next(each for each in differences(result, chosen) if each.variable == "mass")
    assert_allclose(
        [mass.selected, mass.others], [frame["mass"][:20].mean(), frame["mass"][20:].mean()]
    )


def test_estimates_look_different_and_are_never_called_original():
    result = analysed(gappy(), shown_variables=("length", "mass"), row=4)
    for chart in explore.scores(result, Focus()), reconstruction.overlay(result, Focus()).charts[0]:
        traces = [trace for trace in chart.figure["data"] if "customdata" in trace]
        hollow = [t["customdata"] for t in traces if t["marker"]["symbol"].endswith("-open")]
        assert sorted(np.concatenate(hollow)) == [*range(0, 60, 4)]
    part = reconstruction.one_row(result)
    lines = {trace["name"]: trace["y"] for trace in part.charts[0].figure["data"]}
    table = part.listings[0].frame()
    for cells in lines, table:
        assert np.isnan(cells["Original"]).tolist() == [False, True, False, False]
        assert np.isnan(cells["Estimated"]).tolist() == [True, False, True, True]
    marked = [
        [cell.endswith("*") for cell in row[1:]] for row in workings.data(result)[0].cells[1:]
    ]
    assert np.argwhere(marked).tolist() == [[0, 1], [4, 1]]


@pytest.mark.parametrize("cells", [2, 10])
def test_one_wild_row_does_not_make_structure_of_noise(cells):
    frame = noise(100, 10, seed=1) + 10
    frame.iloc[3, :cells] *= 10
    result = analysed(frame)
    assert components.how_many(result, parallel_job(result).run()).answer.startswith(
        "Without Row 4, no component stands out"
    )
    assert "no more correlated" in variables.correlation(result).details[1]
    assert codes(result.notices) == ["lone-value"]


@pytest.mark.parametrize(
    ("columns", "scaling"),
    [(["length", "mass"], "standard"), (["length", "speed", "heat"], "none")],
)
def test_one_typo_does_not_make_noise_of_structure(columns, scaling):
    frame = animals(150)[columns]
    frame.loc[5, "length"] *= 100
    result = analysed(frame, scaling=scaling)
    assert findings.recommendation(result, parallel_job(result).run()).startswith(
        "Without Row 6, keep one"
    )


def test_a_dropped_row_leads_when_it_is_the_furthest():
    frame = animals()
    frame.loc[3, ["speed", "mass"]] = np.nan, 4e6
    frame.loc[9, "heat"] *= 10
    part = outliers.fitted_rows(analysed(frame), Focus())
    assert "animal d3 stands far out" in part.answer and "animal j9" in part.details[0]


@pytest.mark.parametrize(("rows", "claimed"), [(20, False), (60, True)])
def test_few_rows_make_no_loading_clearly_different_from_zero(rows, claimed):
    result = analysed(animals(rows))
    [detail] = components.stability(result, jobs.bootstrap_job(result).run()).details
    assert ("clearly different" in detail, "few rows" in detail) == (claimed, not claimed)


@pytest.mark.parametrize("shape", [(30, 3), (120, 7), (20, 60)])
def test_the_range_of_a_share_in_noise_is_possible_and_holds_other_samples(shape):
    random = np.random.default_rng(0)
    result = analysed(pd.DataFrame(random.normal(size=shape)).add_prefix("v"))
    found = jobs.bootstrap_job(result).run().intervals
    others = [reference(random.normal(size=shape))[0].explained_variance_ratio_[0] for _ in "12345"]
    assert 1 / min(shape) <= found.share_low[0] < np.median(others) < found.share_high[0]


def test_the_report_does_not_explain_a_column_called_weight():
    result = analysed(animals().rename(columns={"mass": "weight"}))
    assert b">weight</abbr>" not in report_bytes(result)


def test_a_typing_error_is_not_passed_off_as_the_typical_miss():
    frame = animals().assign(width=np.random.default_rng(3).normal(50, 5, 60))
    frame.loc[40, "width"] *= 10
    detail = reconstruction.overlay(analysed(frame, k=1), Focus()).details[0]
    assert detail.startswith("width suffers most") and "typically" not in detail


def test_a_miss_is_not_called_typical_when_a_few_rows_make_it():
    frame = noise(2000, 3)
    frame.iloc[:, :2] = frame.iloc[:, :2] + 3 * frame.iloc[:, [0]].to_numpy()
    assert "typically off" in reconstruction.overlay(analysed(frame, k=1), Focus()).details[0]
    frame.iloc[::10, 2] = 20 * frame.iloc[::10, 2]
    assert "a few rows" in reconstruction.overlay(analysed(frame, k=1), Focus()).details[0]
