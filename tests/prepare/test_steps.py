"""A step that the product does not have works everywhere, once it is in the list."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer import prepare
from pca_explorer.analysis.cloud import original_space
from pca_explorer.analysis.reconstruction import rebuild
from pca_explorer.exports import methods
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.notice import InputError, Notice
from pca_explorer.prepare.step import Scale, Step
from tests.data import VARIABLES, analysed, animals, codes, reference, source
from tests.exports.everything import Report, read_sheets


@dataclass(frozen=True, eq=False)
class Root(Step):
    def apply(self, data):
        return replace(data, values=np.sqrt(data.values))

    def undo(self, values, variables):
        return values**2

    def scale(self, variable):
        return Scale("square root", "√{}", str)


@dataclass(frozen=True, eq=False)
class PartOfTotal(Step):
    columns: tuple

    def apply(self, data):
        return replace(data, values=data.values / data.values.sum(axis=1, keepdims=True))

    def sources(self, variables):
        return self.columns


def first(monkeypatch, make):
    def learn(data, context):
        step = make(data)
        return step.apply(data).after(step)

    monkeypatch.setattr(prepare, "STEPS", (learn, *prepare.STEPS))


def test_a_new_step_is_fitted_replayed_undone_and_reported(monkeypatch):
    told = Notice("roots", "routine", "Took roots.")
    first(monkeypatch, lambda data: Root(notices=(told,), methods="Roots were taken."))
    old, new = animals()[VARIABLES], animals(5, seed=1)[VARIABLES]
    result = analysed(old, k=4, log="all", new_rows=source(new))
    assert_allclose(result.model.eigenvalues, reference(np.log10(old**0.5))[0].explained_variance_)
    assert_allclose(result.new.values, np.log10(new**0.5))
    assert_allclose(rebuild(result, slice(None)).rebuilt, old)
    assert codes(result.notices) == ["roots", "logged"]
    assert "Roots were taken. Base-10" in methods.paragraph(result)


def test_new_rows_need_every_column_that_a_kept_variable_is_made_from(monkeypatch):
    first(monkeypatch, lambda data: PartOfTotal(data.variables))
    old, new = animals()[VARIABLES], animals(5, seed=1)[VARIABLES]
    result = analysed(old, most_variable=2, new_rows=source(new))
    assert_allclose(result.new.values, new.div(new.sum(axis=1), axis=0)[[*result.variables]])
    unused = next(name for name in VARIABLES if name not in result.variables)
    with pytest.raises(InputError, match=f"no column named {unused}"):
        analysed(old, most_variable=2, new_rows=source(new.drop(columns=unused)))


@dataclass(frozen=True, eq=False)
class Doubled(Step):
    def apply(self, data):
        return replace(data, values=2 * data.values)

    def undo(self, values, variables):
        return values / 2


@pytest.mark.parametrize("log", ["none", "all"])
def test_a_step_that_names_no_scale_is_not_taken_for_original_units(monkeypatch, log):
    first(monkeypatch, lambda data: Doubled())
    result = analysed(animals(), log=log)
    assert_allclose(original_space(result, [0]).columns[0], animals()[VARIABLES[0]])
    assert result.variable_title(0) == f"prepared {VARIABLES[0]}"


@dataclass(frozen=True, eq=False)
class Differences(Step):
    columns: tuple

    def apply(self, data):
        names = tuple(f"rise to {name}" for name in self.columns[1:])
        return replace(data, values=np.diff(data.values), variables=names)

    def sources(self, variables):
        return self.columns


def test_a_step_that_makes_new_columns_can_be_exported(monkeypatch):
    first(monkeypatch, lambda data: Differences(data.variables))
    frame = animals()
    frame.loc[3, VARIABLES[0]] = np.nan
    result = analysed(frame, missing="estimate")
    assert f"rise to {VARIABLES[1]}" in Report(report_bytes(result)).text
    assert len(read_sheets(workbook_bytes(result))["Loadings"]) == 3


@dataclass(frozen=True, eq=False)
class LessGroupMean(Step):
    means: object

    def apply(self, data):
        kinds = data.labels.cells("kind", data.rows)
        return replace(data, values=data.values - self.means.loc[kinds].to_numpy())


def test_a_step_sees_the_groups_of_the_rows_that_it_is_given(monkeypatch):
    old, new = animals(), animals(5, seed=1)
    means = old.groupby("kind")[VARIABLES].mean()
    first(monkeypatch, lambda data: LessGroupMean(means))
    result = analysed(old, new_rows=source(new))
    for values, frame in ((result.data.values, old), (result.new.values, new)):
        assert_allclose(values, frame[VARIABLES] - means.loc[frame["kind"]].to_numpy())
