import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis import fitted
from pca_explorer.analysis import run as running
from pca_explorer.analysis.grouping import group_sizes
from pca_explorer.analysis.reconstruction import rebuild, variable_errors
from pca_explorer.analysis.run import run
from pca_explorer.notice import InputError
from tests.data import VARIABLES, analysed, animals, codes, reference


def assert_fits(result, values, standardize=True):
    pca, scores = reference(values, standardize)
    assert_allclose(result.model.eigenvalues, pca.explained_variance_, rtol=1e-7)
    assert_allclose(result.scores(2), scores[:, :2], rtol=1e-6, atol=1e-6)


def remedied(result, code, index=0):
    notice = next(each for each in result.notices if each.code == code)
    return run(result.project.changed(notice.remedies[index].changes), result)


def test_defaults_are_standardized_with_two_components():
    result = analysed(animals())
    assert (result.k, result.variables, result.colour) == (2, tuple(VARIABLES), "kind")
    assert_fits(result, animals()[VARIABLES])
    assert result.kept_share == pytest.approx(
        reference(animals()[VARIABLES])[0].explained_variance_ratio_[:2].sum()
    )


def test_two_variables_start_at_one_component():
    assert analysed(animals()[["length", "mass"]]).k == 1


@pytest.mark.parametrize("value", [7, 0.1])
def test_a_constant_column_is_named_and_its_gaps_cost_no_rows(value):
    frame = animals().assign(same=value)
    frame.loc[3, "same"] = np.nan
    result = analysed(frame)
    assert "same" in next(n.message for n in result.notices if n.code == "constant-columns")
    assert_fits(result, frame[VARIABLES])


def test_a_column_that_only_varied_in_dropped_rows_is_constant():
    frame = animals().assign(rare=2.5)
    frame.loc[0, ["rare", "mass"]] = 3.5, np.nan
    assert_fits(analysed(frame), frame.loc[1:, VARIABLES])


def test_a_huge_offset_changes_nothing():
    frame = animals()[VARIABLES]
    found = analysed(frame + 1e9, scaling="none").model.eigenvalues
    assert_allclose(found, reference(frame, False)[0].explained_variance_, rtol=1e-5)


def test_dropped_rows_leave_every_label_and_group_on_its_own_point():
    frame = animals()
    frame.loc[[0, 31], "mass"] = np.nan
    frame.loc[5, "home"] = None
    result, kept = analysed(frame), frame.dropna(subset=VARIABLES)
    assert_fits(result, kept[VARIABLES])
    assert result.row_names(np.arange(58)) == kept["name"].tolist()
    assert group_sizes(result, "kind") == {"cat": 19, "dog": 19, "fox": 20}


@pytest.mark.parametrize(
    ("incomplete", "rows", "code"), [(6, 54, "rows-dropped"), (7, 60, "cells-estimated")]
)
def test_auto_drops_up_to_a_tenth_of_the_rows(incomplete, rows, code):
    frame = animals()
    frame.loc[: incomplete - 1, "mass"] = np.nan
    result = analysed(frame)
    assert result.rows == rows
    assert code in codes(result.notices)
    assert remedied(result, code).rows == (60 if rows < 60 else 53)


def test_the_mean_fills_gaps_and_they_are_marked():
    frame = animals()
    frame.loc[[2, 9], "speed"] = np.nan
    result = analysed(frame, missing="mean")
    assert_fits(result, frame[VARIABLES].fillna(frame["speed"].mean()))
    assert np.argwhere(result.data.filled).tolist() == [[2, 2], [9, 2]]


def test_a_row_with_no_values_is_never_invented():
    frame = animals()
    frame.loc[4, VARIABLES] = np.nan
    assert 4 not in analysed(frame, missing="estimate").data.rows


@pytest.mark.parametrize("missing", ["auto", "estimate", "mean"])
def test_a_row_that_is_mostly_gaps_does_not_shape_the_components(missing):
    frame = animals()
    frame.loc[10:20, "speed"] = np.nan
    without = analysed(frame.drop(4), missing=missing)
    frame.loc[4, VARIABLES] = 60, np.nan, np.nan, np.nan
    result = analysed(frame, missing=missing)
    assert_allclose(result.model.weights, without.model.weights)
    assert "1 row with mostly gaps: animal e4" in result.notices[0].message


@pytest.mark.parametrize(
    "column", [[0] * 57 + [1] * 3, [*np.linspace(1, 2, 59), 20], [*np.linspace(0.1, 2.5, 59), 25]]
)
def test_logarithms_are_not_suggested_for_yes_or_no_or_a_typo(column):
    result = analysed(animals().assign(extra=column), roles={"extra": "variable"})
    assert "log-suggested" not in codes(result.notices)


def test_rows_are_left_out_by_position_and_group_and_come_back():
    frame = animals()
    result = analysed(frame, excluded_rows=(0,), excluded_groups={"kind": ("dog",)})
    assert_fits(result, frame.loc[1:].query("kind != 'dog'")[VARIABLES])
    assert remedied(result, "rows-excluded").rows == 60


def test_logarithms_are_suggested_safe_for_zeros_and_undone():
    counts = np.random.default_rng(1).lognormal(1, 2, (200, 3)).round()
    frame = pd.DataFrame(counts, columns=["moss", "fern", "reed"])
    result = remedied(analysed(frame), "log-suggested")
    assert_fits(result, np.log10(counts + 1))
    assert_allclose(
        rebuild(run(result.project.changed({"k": 3}), result), slice(None)).rebuilt,
        counts,
        atol=1e-7,
    )
    errors = np.sqrt(((rebuild(result, slice(None)).rebuilt - counts) ** 2).mean(axis=0))
    assert_allclose(variable_errors(result).original_rmse, errors)


def test_negative_variables_are_not_logged():
    frame = animals()[VARIABLES].assign(heat=lambda each: each["heat"] - 37)
    expected = np.column_stack([np.log10(frame[VARIABLES[:3]]), frame["heat"]])
    assert_fits(analysed(frame, log="all"), expected)


def test_the_most_variable_are_kept_in_their_order():
    assert analysed(animals(), most_variable=2).variables == ("mass", "speed")


def test_a_dominant_variable_comes_with_its_fix():
    result = analysed(animals(), scaling="none")
    assert "mass" in next(n.message for n in result.notices if n.code == "dominant-variable")
    assert_fits(remedied(result, "dominant-variable"), animals()[VARIABLES])


def test_a_notice_about_a_role_goes_once_its_remedy_is_taken():
    result = analysed(animals().assign(year=[2001, 2002, 2005] * 20))
    (notice,) = result.notices
    after = remedied(result, notice.code)
    assert (after.variables[-1], after.notices) == ("year", ())


def test_large_tables_get_leading_components_with_true_shares(monkeypatch):
    monkeypatch.setattr(fitted, "_LARGE_SIDE", 20)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 30))).add_prefix("v")
    result = analysed(frame, k=25)
    assert result.k == result.components == 10
    assert_allclose(result.model.shares, reference(frame)[0].explained_variance_ratio_[:10])
    assert remedied(result, "leading-components").components == 30


def test_each_change_costs_only_its_own_step(monkeypatch):
    result = analysed(animals())
    monkeypatch.delattr(running, "read_table")
    assert run(result.project.changed({"scaling": "none"}), result).fitted is not result.fitted
    monkeypatch.delattr(fitted, "fit")
    view = {"k": 3, "colour": "mass", "axes": (1, 2), "flips": (0,), "font_size": 20}
    assert run(result.project.changed(view), result).k == 3


def test_choices_about_rows_and_columns_do_not_outlive_them():
    project = analysed(animals(), excluded_rows=(1,), roles={"mass": "ignored"}, k=3).project
    assert project.changed({"decimal": "."}).settings.excluded_rows == (1,)
    turned = project.changed({"samples_in": "columns"})
    assert (turned.settings.excluded_rows, turned.settings.roles, turned.view.k) == ((), {}, None)


@pytest.mark.parametrize(
    ("frame", "choices", "code"),
    [
        (animals()[["name", "mass"]], {}, "too-few-variables"),
        (animals()[:1], {}, "too-few-rows"),
        (animals(), {"excluded_rows": tuple(range(59))}, "too-few-rows"),
        (animals()[["mass"]].assign(a=1.5, b=2.5), {}, "no-variation"),
    ],
)
def test_what_cannot_be_analysed_names_its_cause(frame, choices, code):
    with pytest.raises(InputError) as raised:
        analysed(frame, **choices)
    assert raised.value.notice.code == code


@pytest.mark.parametrize(("gappy_rows", "offered"), [(30, True), (59, False)])
def test_leaving_out_rows_with_gaps_is_offered_only_if_some_would_remain(gappy_rows, offered):
    frame = animals()
    for row in range(gappy_rows):
        frame.loc[row, VARIABLES[row % 4]] = np.nan
    (told,) = [each for each in analysed(frame).notices if each.code == "cells-estimated"]
    assert bool(told.remedies) == offered
