"""Compare with the figures that figures.R stored from prcomp, FactoMineR and psych."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine

from pca_core import fit, variables
from pca_core.adequacy import adequacy
from pca_core.groups import column_correlations, eta_squared
from pca_core.outliers import distances
from pca_core.rotation import rotated_scores, varimax
from pca_core.selection import parallel_analysis

FIGURES = json.loads(Path(__file__).with_name("figures.json").read_text())
K, SHOWN = 3, 8


def table(name):
    return load_wine().data if name == "wine" else np.array(FIGURES[name]["X"])


def our_signs(columns):
    """R's signs are arbitrary. These make each column's largest entry positive."""
    columns = np.array(columns)
    return np.sign(columns[np.abs(columns).argmax(axis=0), range(K)])


@pytest.fixture(params=[(name, scaling) for name in FIGURES for scaling in ("standard", "none")])
def case(request):
    name, scaling = request.param
    X = table(name)
    return X, fit(X, scaling), FIGURES[name][scaling] | {"groups": FIGURES[name]["groups"]}


def test_prcomp(case):
    X, model, r = case
    signs, found = our_signs(r["weights"]), distances(model, X, K)
    assert_allclose(model.eigenvalues, r["eigenvalues"])
    assert_allclose(model.weights[:, :K], r["weights"] * signs)
    assert_allclose(model.project(X[:SHOWN], K), r["scores"] * signs)
    assert_allclose([found.t2[:SHOWN], found.q[:SHOWN]], [r["t2"], r["q"]])


def test_factominer(case):
    X, model, r = case
    signs = our_signs(r["correlations"] * np.sqrt(model.variances)[:, None])
    scores = model.project(X, K)
    assert_allclose(variables.correlations(model)[:, :K], r["correlations"] * signs)
    assert_allclose(variables.contributions(model)[:, :K], r["contributions"])
    assert_allclose(variables.cos2(model)[:, :K], r["cos2"])
    assert_allclose(eta_squared(scores, np.array(r["groups"])), r["eta_squared"])
    assert_allclose(column_correlations(scores, np.arange(len(X))), r["extra_correlations"] * signs)


def test_varimax(case):
    _, model, r = case
    theirs = r["varimax"] * our_signs(r["varimax"])
    theirs = theirs[:, np.argsort(-(theirs**2).sum(axis=0))]
    spread = np.sqrt(model.variances)[:, None]
    assert_allclose(varimax(model, K).loadings / spread, theirs / spread, atol=1e-6)


@pytest.mark.parametrize("name", ["wine", "tall"])
def test_psych(name):
    X, r = table(name), FIGURES[name]["psych"]
    model = fit(X)
    result, rotation, signs = adequacy(X, model), varimax(model, K), our_signs(r["loadings"])
    for field in ("kmo", "kmo_by_variable", "chi2", "df", "p"):
        assert_allclose(getattr(result, field), r[field])
    assert_allclose(rotation.loadings, r["loadings"] * signs, atol=1e-6)
    assert_allclose(rotation.shares, r["shares"], atol=1e-6)
    scores = rotated_scores(model, rotation, model.project(X[:SHOWN], K))
    assert_allclose(scores, r["scores"] * signs, atol=1e-5)
    assert parallel_analysis(X, model).k == r["parallel_k"]
