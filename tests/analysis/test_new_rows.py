import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.outliers import explain, screen_new
from pca_explorer.notices import InputError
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
    why = explain(result, found, 0)
    assert "mass" in why.variables[:2]
    place = why.variables.index("mass")
    assert (why.values[place], why.typical[place]) == pytest.approx(
        (new["mass"][0], animals()["mass"].mean())
    )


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
    assert np.isnan(other.new.values[:, 0]).all()
    assert "new-rows-estimated" in codes(other.notices)
