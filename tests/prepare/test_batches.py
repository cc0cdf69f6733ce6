"""Looking past a batch, against group means taken by pandas."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.explanation import explain, reasons
from pca_explorer.analysis.outliers import screen
from pca_explorer.analysis.reconstruction import rebuild
from pca_explorer.analysis.variables import suitability
from pca_explorer.cli import main
from pca_explorer.exports import methods
from pca_explorer.exports.command import command
from pca_explorer.notice import InputError
from tests.data import VARIABLES, analysed, animals, codes, csv, reference, source


def demeaned(frame, column="kind", columns=VARIABLES):
    return frame[columns] - frame.groupby(column)[columns].transform("mean")


def message(result, code):
    return next(each.message for each in result.notices if each.code == code)


def test_the_components_are_those_within_the_batches():
    result = analysed(animals(), adjust_for="kind")
    assert_allclose(result.model.eigenvalues, reference(demeaned(animals()))[0].explained_variance_)
    assert "adjusted for kind" in methods.paragraph(result)
    assert "--adjust-for=kind" in command(result).text


@pytest.mark.parametrize("log", ["none", "all"])
def test_rebuilt_rows_are_back_in_their_own_batch(log):
    result = analysed(animals(), adjust_for="kind", log=log, k=4)
    assert_allclose(rebuild(result, slice(None)).rebuilt, animals()[VARIABLES])


def test_a_wrong_value_is_quoted_as_the_file_has_it():
    frame = animals()
    frame.loc[5, "mass"] = 40_000
    result = analysed(frame, adjust_for="kind")
    assert message(result, "lone-value").startswith("mass is 40,000 in")
    assert reasons(result, explain(result, screen(result), 5))[0].value == pytest.approx(40_000)


def test_new_rows_get_the_fitted_batches_means_or_a_warning():
    old, new = animals(), animals(4, seed=1).assign(kind=["cat", "DOG", "owl", None])
    result = analysed(old, adjust_for="kind", new_rows=source(new.rename(columns=str.upper)))
    shifts = old.groupby("kind")[VARIABLES].mean() - old[VARIABLES].mean()
    expected = new[VARIABLES] - shifts.reindex(["cat", "dog", "", ""]).fillna(0).to_numpy()
    assert_allclose(result.new.values, expected)
    assert message(result, "batch-unknown").startswith("2 new rows")
    without = analysed(old, adjust_for="kind", new_rows=source(new.drop(columns="kind")))
    assert message(without, "batch-unknown").startswith("4 new rows")


def test_a_gap_is_filled_with_its_own_batchs_mean():
    frame = animals()
    frame.loc[2, "mass"] = np.nan
    result = analysed(frame, adjust_for="kind", missing="mean")
    foxes = frame.loc[frame["kind"] == "fox", "mass"].mean()
    assert rebuild(result, np.array([2])).original[0, 1] == pytest.approx(foxes)


def test_rows_without_a_batch_are_left_out():
    frame = animals()
    frame.loc[:1, "kind"] = [None, "owl"]
    result = analysed(frame, adjust_for="kind")
    assert_allclose(result.model.eigenvalues, reference(demeaned(frame[2:]))[0].explained_variance_)
    assert message(result, "batch-lacking").startswith("Left out 2 rows")


def test_a_variable_that_differs_only_between_batches_goes():
    frame = animals().assign(dose=np.array([-0.3, 0.1, 0.2])[np.arange(60) % 3])
    assert analysed(frame, adjust_for="kind", roles={"dose": "variable"}).variables == (*VARIABLES,)


def test_categories_are_adjusted_too():
    frame = animals().assign(coat=np.where(animals()["mass"] > 4600, "long", "short"))
    result = analysed(frame, adjust_for="kind", roles={"coat": "variable"})
    assert_allclose(pd.DataFrame(result.data.values).groupby(frame["kind"]).mean(), 0, atol=1e-12)


def test_a_group_that_goes_with_the_batch_is_named():
    assert "batch-confounded" not in codes(analysed(animals(), adjust_for="kind").notices)
    frame = animals().assign(diet=np.where(np.arange(60) % 3, "meat", "fish"))
    told = message(analysed(frame, adjust_for="kind"), "batch-confounded")
    assert "every difference by diet" in told
    told = message(analysed(frame, adjust_for="diet"), "batch-confounded")
    assert "part of any difference by kind (49%)" in told  # 1 − (20/58)/(40/59)


@pytest.mark.parametrize(
    ("column", "code"), [("name", "no-batches"), ("mass", "batch-is-variable")]
)
def test_a_column_without_batches_is_refused(column, code):
    with pytest.raises(InputError) as raised:
        analysed(animals(), adjust_for=column)
    assert raised.value.notice.code == code


def test_the_option_takes_numbered_batches(tmp_path, capsys):
    frame = animals().assign(foo=np.arange(60) % 3 * 1.5)
    (path := tmp_path / "a.csv").write_bytes(csv(frame))
    main(["analyze", str(path), "--adjust-for", "FOO", "--json"])
    found = json.loads(capsys.readouterr().out)["eigenvalues"]
    assert_allclose(found, reference(demeaned(frame))[0].explained_variance_)


def test_pairs_that_mirror_each_other_are_not_twice_the_evidence():
    """Less its mean, a pair says what its difference says."""
    values = np.random.default_rng(0).normal(size=(60, 4))
    frame = pd.DataFrame(values).add_prefix("v").assign(pair=[f"p{n // 2}" for n in range(60)])
    found = suitability(analysed(frame, adjust_for="pair", roles={"pair": "group"}))
    differences = values[::2] - values[1::2]
    unit = differences / np.linalg.norm(differences, axis=0)
    assert found.chi2 == pytest.approx(-(30 - 13 / 6) * np.log(np.linalg.det(unit.T @ unit)))
