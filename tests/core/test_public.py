"""What every public function promises: a docstring that runs, named errors, columns by name."""

import doctest
import inspect
import pkgutil
from dataclasses import asdict, is_dataclass
from importlib import import_module

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import pca_core
from pca_core import DataError, Model, fit
from pca_core.estimator import PCA
from pca_core.groups import eta_squared
from pca_core.missing import fill_with_means, observed_range
from pca_core.outliers import Distances, distances, row_contributions
from pca_core.rotation import varimax
from pca_core.selection import Ties

MODULES = [pca_core] + [
    import_module(f"pca_core.{each.name}") for each in pkgutil.iter_modules(pca_core.__path__)
]
MEMBERS = {name: getattr(each, name) for each in MODULES for name in getattr(each, "__all__", [])}
PUBLIC = {
    name: member
    for name, member in (MEMBERS | vars(Model)).items()
    if inspect.isfunction(member) and not name.startswith("_")
}

X = np.random.default_rng(0).normal(size=(20, 3)) @ [[3, 1, 0], [0, 1, 2], [1, 0, 1]]
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])
MODEL = fit(FRAME)
MASK = np.eye(20, 3, dtype=bool)
SCORES, FOUND = MODEL.project(X, 2), distances(MODEL, X, 2)


def spoiled(values, value):
    copy = np.array(values, float)
    copy.flat[-1] = value
    return copy


def bad_arrays(good):
    """Each with a pattern for the cause that its error must name."""
    return [
        (spoiled(good, np.nan), "NaN"),
        (spoiled(good, np.inf), "infinite"),
        (spoiled(good, -np.inf), "infinite"),
        (good.astype(str), "real numbers"),
        (good + 1j, "real numbers"),
        ([[1, 2], [3]], "real numbers"),
        (np.stack([good, good]), "dimensions|shape|variables"),
    ]


def bad_counts(name, *others):
    return [(value, name) for value in (-1, 1.5, "2", np.nan, *others)]


NOT_A_MODEL = [(X, "Model"), (None, "Model")]
BAD_DISTANCES = [
    (FOUND.t2, "Distances"),
    (Distances(spoiled(FOUND.t2, np.nan), None), "NaN"),
    (Distances(FOUND.t2, spoiled(FOUND.q, np.inf)), "infinite"),
    (Distances(FOUND.t2, FOUND.q[1:]), "shape"),
]
# For each name of a parameter, a good value and the bad ones.
ARGUMENTS = {
    "self": (MODEL, []),
    "model": (MODEL, NOT_A_MODEL),
    "X": (X, [*bad_arrays(X), (None, "dimensions"), (FRAME.assign(b="text"), "'b'")]),
    "row": (X[0], bad_arrays(X[0])),
    "scores": (SCORES, bad_arrays(SCORES)),
    "points": (SCORES, [*bad_arrays(SCORES), (X, "two coordinates")]),
    "values": (X[:, 0], [*bad_arrays(X[:, 0]), (X[1:, 0], "shape")]),
    "column": (X[:, 0], [*bad_arrays(X[:, 0]), (np.full(20, -2), "codes")]),
    "codes": (np.arange(20) % 2, [(each, "codes") for each in (X[:, 0], [0], [np.nan] * 20)]),
    "blocks": (None, [(each, "codes") for each in (X[:, 0], [0])]),
    "spent": (0, bad_counts("spent")),
    "rows": ([0, 1], [(each, "rows") for each in ([20], [0.5], [True], ["a"], None)]),
    "components": ([1], [(each, "components") for each in ([3], [-4], [0.5], "a", None)]),
    "estimated": (MASK, [(each, "estimated") for each in (MASK[1:], MASK[0], MASK * 1, "a")]),
    "bounds": (observed_range(X), [(each, "bounds") for each in (X, X[0], X[:2] * np.nan)]),
    "k": (2, bad_counts("k must|cannot be kept", 4, True)),
    "max_components": (2, bad_counts("component", 0)),
    "rank": (1, bad_counts("rank")),
    "repeats": (5, bad_counts("repeats", 1)),
    "permutations": (5, bad_counts("permutations", 0)),
    "new_rows": (1, bad_counts("new_rows")),
    "seed": (0, bad_counts("seed")),
    "confidence": (0.9, bad_counts("confidence", 0, 1, None)),
    "share": (0.8, bad_counts("share", None)),
    "length": (1, [("2", "length"), (np.inf, "length")]),
    "scaling": ("none", [("unit", "scaling"), (None, "scaling"), (X, "scaling")]),
    "kind": ("mean", [("circle", "kind"), (None, "kind")]),
    "method": ("oblimin", [("quartimax", "method"), (None, "method"), (X, "method")]),
    "progress": (None, [(1, "progress")]),
    "rescale": (None, [(1, "rescale")]),
    "rotation": (varimax(MODEL, 2), [(np.eye(2), "Rotation")]),
    "distances": (FOUND, BAD_DISTANCES),
    "ties": (None, [((), "Ties"), (Ties(batches=np.zeros(3, int)), "ties")]),
    "held_out": (FOUND, BAD_DISTANCES),
}
TAKE_GAPS = {
    *[(name, "X") for name in ("constant_columns", "variances", "skewness")],
    *[(name, "X") for name in pca_core.missing.__all__],
    ("column_correlations", "values"),
    ("link", "column"),
    ("prepare", "X"),
}


def parameters(name):
    return list(inspect.signature(PUBLIC[name]).parameters)


def call(name, **changes):
    """The answer, as one flat array."""
    answer = PUBLIC[name](**{each: ARGUMENTS[each][0] for each in parameters(name)} | changes)
    parts = asdict(answer).values() if is_dataclass(answer) else [answer]
    arrays = [np.ravel(part) for part in parts]
    return np.concatenate([[], *(each for each in arrays if each.dtype.kind in "fib")])


TAKE_ROWS = [n for n in PUBLIC if "X" in parameters(n) and {"self", "model"} & {*parameters(n)}]


@pytest.mark.parametrize("name", [*PUBLIC, "PCA"])
def test_the_example_runs(name):
    member = (PUBLIC | MEMBERS)[name]
    names = dict(vars(inspect.getmodule(member)))
    example = doctest.DocTestParser().get_doctest(member.__doc__, names, name, None, 0)
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_lists_every_parameter(name):
    listed, _ = inspect.getdoc(PUBLIC[name]).split("Parameters\n---")[1].split("Returns\n---")
    heads = [line.split(" : ")[0] for line in listed.splitlines() if " : " in line]
    assert set(", ".join(heads).split(", ")) == set(parameters(name)) - {"self"}


@pytest.mark.parametrize(("name", "parameter"), [(n, p) for n in PUBLIC for p in parameters(n)])
def test_a_wrong_argument_is_named(name, parameter):
    assert np.isfinite(call(name)).all()
    for value, cause in ARGUMENTS[parameter][1]:
        if cause == "NaN" and (name, parameter) in TAKE_GAPS:
            assert np.isnan(call(name, **{parameter: value})).sum() == (name == "prepare")
        else:
            with pytest.raises(DataError, match=cause):
                call(name, **{parameter: value})


@pytest.mark.parametrize("name", [name for name in PUBLIC if "X" in parameters(name)])
@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (20, 0), (0, 0)])
def test_a_table_of_next_to_nothing_gives_numbers_or_a_data_error(name, shape):
    unmasked = {"estimated": None} if "estimated" in parameters(name) else {}
    try:
        assert np.isfinite(call(name, X=np.ones(shape), **unmasked)).all()
    except DataError as error:
        assert str(error)


@pytest.mark.parametrize("name", TAKE_ROWS)
@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_are_matched_by_name(name, library):
    other = library({"c": X[:, 2], "a": X[:, 0], "note": ["text"] * 20, "b": X[:, 1]})
    changes = [{}]
    if "estimated" in parameters(name):
        named = pd.DataFrame(MASK, columns=FRAME.columns)[["b", "c", "a"]]
        changes = [{"estimated": MASK[:, [2, 0, 0, 1]]}, {"estimated": named}]
    for change in changes:
        assert_allclose(call(name, X=other, **change), call(name), atol=1e-9)


@pytest.mark.parametrize("name", TAKE_ROWS)
def test_columns_that_do_not_match_are_refused(name):
    for table, cause in [
        (FRAME.rename(columns={"b": "z"}), "lacks.*'b'"),
        (FRAME[["a", "b", "c", "b"]], "several are named 'b'"),
        (X[:, :2], "2 variables"),
    ]:
        with pytest.raises(DataError, match=cause):
            call(name, X=table)


@pytest.mark.parametrize(
    "name", ["adequacy", "bootstrap", "cross_validation", "held_out_distances", "parallel_analysis"]
)
def test_other_rows_than_the_fitted_are_refused(name):
    with pytest.raises(DataError, match="fitted on 20 rows"):
        call(name, X=X[1:], estimated=None)


def test_one_row_is_matched_by_name():
    turned = FRAME[["c", "a", "b"]]
    for row in turned.iloc[0], turned[:1]:
        assert_allclose(call("row_contributions", row=row), call("row_contributions"))
    with pytest.raises(DataError, match="one row"):
        row_contributions(MODEL, turned, 2)


def test_names_outlast_changes_to_the_model():
    assert MODEL.leading(2).flipped([0]).names == ("a", "b", "c")
    assert fit(X).names is None


@pytest.mark.parametrize("rows", [1, 20, 300_000])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_weight_of_zero_hides_no_bad_value(rows, value):
    model, table = fit(np.c_[X, np.ones(20)]), spoiled(np.ones((rows, 4)), value)
    for name in "project", "distances":
        own = {"self": model} if name == "project" else {"model": model, "estimated": None}
        with pytest.raises(DataError, match=f"Variable 4 is .* in row {rows}"):
            call(name, X=table, k=1, **own)


def test_other_kinds_of_gap_count_as_nan():
    nullable = pd.DataFrame({"a": [1, None, 3], "b": [1.5, 2, 3]}).convert_dtypes()
    masked = np.ma.masked_equal([[1, 1.5], [-9, 2], [3, 3]], -9)
    for table in nullable, masked:
        assert fill_with_means(table)[1, 0] == 2
        with pytest.raises(DataError, match=r"Variable 1 is missing \(NaN\) in row 2"):
            fit(table)


def test_group_codes_may_be_large():
    assert_allclose(eta_squared([[1], [3], [5], [7], [9]], [5, 5, 10**15, 10**15, -1]), [0.8])


def test_the_estimator_matches_columns_or_refuses():
    with pytest.raises(DataError, match="same order"):
        PCA().fit(FRAME).transform(FRAME[["c", "a", "b"]])
    numbered = pd.DataFrame(X)
    assert_allclose(PCA(2).fit(numbered).transform(numbered[[2, 0, 1]]), SCORES)
    for method in PCA().fit, PCA().fit(X).transform, PCA().fit(X).inverse_transform:
        with pytest.raises(DataError, match="NaN"):
            method(spoiled(X, np.nan))
