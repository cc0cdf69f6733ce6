"""A step that the product does not have works everywhere, once it is in the list."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer import prepare
from pca_explorer.analysis.reconstruction import rebuild
from pca_explorer.exports import methods
from pca_explorer.notice import InputError, Notice
from pca_explorer.prepare.step import Scale, Step
from tests.data import VARIABLES, analysed, animals, codes, reference, source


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
