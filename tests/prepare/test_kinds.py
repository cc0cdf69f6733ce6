"""Each kind's recipe, against the figures that tests/reference/kinds.R stored, and by hand."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from pca_core.counts import Stabilizer, stabilizer
from pca_core.selection import parallel_analysis
from pca_core.spectra import regions
from pca_explorer.analysis.cloud import Focus, cloud, original_space
from pca_explorer.analysis.explanation import explain
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.outliers import screen
from pca_explorer.analysis.reconstruction import rebuild, rebuilt_rows
from pca_explorer.analysis.run import run
from pca_explorer.choices import Source
from pca_explorer.cli import main
from pca_explorer.exports.project import project_bytes, project_from
from pca_explorer.notice import InputError
from pca_explorer.prepare.kinds.looks import Look, look
from pca_explorer.prepare.kinds.spectra import wavelengths
from pca_explorer.topics import findings, flags, kinds
from tests.data import analysed, codes, csv, source
from tests.ui.pages import Pages

R = json.loads((Path(__file__).parents[1] / "reference" / "kinds.json").read_text())
KINDS = [*R]


def table(kind, values=None):
    values = np.array(R[kind]["X"] if values is None else values, float)
    frame = pd.DataFrame(values).add_prefix("gene" if kind == "counts" else "w")
    frame.insert(
        0, "name", [f"sample {chr(65 + row % 26)}{row // 26 or ''}" for row in frame.index]
    )
    return frame


def genes_in_rows():
    return table("counts").set_index("name").T.reset_index(names="gene")


def prepared(kind, frame=None, /, **choices):
    frame = table(kind) if frame is None else frame
    return analysed(frame, **{"kind": kind, "samples_in": "rows"} | choices)


def notice(result, code):
    (found,) = [each for each in result.notices if each.code == code]
    return found


def taken(result, remedy):
    return run(result.project.changed(remedy.changes), result)


# Known answers


def test_size_factors_and_the_transform_are_deseq2s():
    X = np.array(R["counts"]["X"], float)
    counted = X.any(axis=0)
    depths = stabilizer(X[:, counted]).depths
    assert_allclose(depths.factors(X[:, counted]), R["counts"]["factors"], rtol=1e-10)
    stable = Stabilizer(depths, *R["counts"]["trend"]).apply(X[:, counted])
    assert_allclose(
        stable[:, : counted[:20].sum()], np.compress(counted[:20], R["counts"]["stable"], 1)
    )


def test_counts_need_no_choice_to_give_deseq2s_distances():
    result = analysed(genes_in_rows())
    assert (result.data.kind, result.scaling, result.data.values.shape) == (
        "counts",
        "none",
        (6, 500),
    )
    assert_allclose(pdist(result.scores(5)), R["counts"]["distances"], rtol=0.2)


@pytest.mark.parametrize("kind", ["intensities", "composition"])
def test_eigenvalues_are_rs(kind):
    assert_allclose(prepared(kind).model.eigenvalues[:3], R[kind]["eigenvalues"], rtol=1e-9)


@pytest.mark.parametrize("derivative", [0, 1, 2])
def test_spectra_give_rs_eigenvalues_without_their_response(derivative):
    frame = table("spectra").assign(sugar=[12.5, 9.1, 14.2, 8.8, 11.3, 15.9, 10.4, 13.7])
    result = prepared("spectra", frame, derivative=derivative)
    assert_allclose(
        result.model.eigenvalues[:3], R["spectra"]["eigenvalues"][derivative], rtol=1e-8
    )
    assert result.labels.roles["sugar"] == "ignored"


def test_sparse_counts_are_compared_by_their_totals():
    X = np.array([[0, 4, 6], [15, 0, 5], [10, 20, 0.0]])
    assert_allclose(stabilizer(X).depths.factors(X), [0.5, 1, 1.5])


def test_a_zero_part_is_replaced_multiplicatively():
    frame = table("composition", [[0, 40, 60], [10, 50, 40], [20, 20, 60], [30, 30, 40]])
    logs = np.log([0.065, 0.4 * 0.935, 0.6 * 0.935])
    assert_allclose(prepared("composition", frame).data.values[0], logs - logs.mean())


def test_an_undetected_intensity_is_half_the_lowest_or_a_gap():
    X = [
        [0, 10, 20, 80, 0],
        [8, 40, 50, 0, 0],
        [2, 15, 5, 3, 0],
        [4, 30, 10, 90, 7],
        [1, 2, 9, 3, 0],
    ]
    data = prepared("intensities", table("intensities", X)).data
    assert data.variables == ("w0", "w1", "w2", "w3")
    assert data.values[0, 0] == pytest.approx(data.values[1:, 0].min() - 1)
    data = prepared("intensities", table("intensities", X), zeros_as_gaps=True).data
    assert np.argwhere(data.filled).tolist() == [[0, 0], [1, 3]]


def test_a_gap_does_not_shift_the_other_parts():
    frame = table("composition")
    frame.loc[0, "w0"] = np.nan  # the largest
    whole, gappy = (prepared("composition", each, missing="mean").data for each in (None, frame))
    assert np.abs(gappy.values - whole.values)[0, 1:].max() < 0.2


# New rows, and the way back


@pytest.mark.parametrize("kind", KINDS)
def test_new_rows_are_replayed_whatever_their_size_and_company(kind):
    frame = table(kind)
    new = frame.iloc[[3, 1], ::-1].copy()
    new.iloc[0, :-1] *= 3
    result = prepared(kind, frame, new_rows=source(new, "new.csv"))
    assert_allclose(result.new.values, result.data.values[[3, 1]], atol=1e-9)
    assert not result.new.faults


def test_new_counts_may_lack_genes_that_are_not_analysed_and_have_others():
    frame = table("counts").assign(silent=0)
    unused = frame.columns[1:].difference(prepared("counts").variables)
    new = frame.drop(columns=unused[:30]).copy().assign(silent=3)
    result = prepared("counts", frame, new_rows=source(new, "new.csv"))
    assert_allclose(result.new.values, result.data.values, atol=0.03)
    assert not result.new.faults


def test_a_new_row_that_the_recipe_cannot_take_fails_with_its_cause():
    new = table("intensities")[:3].copy()
    new.iloc[0, 1:], new.loc[1, "w2"] = 0, -5
    faults = prepared("intensities", new_rows=source(new, "new.csv")).new.faults
    assert {each.cause[-8:]: each.points.tolist() for each in faults} == {
        "negative": [False, True, False],
        "are zero": [True, False, False],
    }


def test_a_composition_comes_back_in_its_own_units():
    X, result = np.array(R["composition"]["X"]), prepared("composition", k=4)
    assert result.data.units == "original units"
    assert_allclose(rebuild(result, slice(None)).rebuilt, X, rtol=1e-4)
    assert_allclose(original_space(result, [1, 3]).columns, X.T[[1, 3]], rtol=1e-4)
    assert prepared("composition", most_variable=3).data.units == "centred log-ratios"


def test_counts_come_back_at_the_typical_depth():
    result = prepared("counts", k=5)
    counts = table("counts")[[*result.variables]].to_numpy()
    expected = counts / np.array(R["counts"]["factors"])[:, None]
    assert_allclose(rebuild(result, slice(None)).rebuilt, expected, rtol=1e-7, atol=1e-7)
    assert result.data.units == "normalized counts"


# Refusals


@pytest.mark.parametrize(
    ("kind", "cells", "value", "cause"),
    [
        ("counts", 5, -1, "negative"),
        ("intensities", slice(1, None), 0, "zero"),
        ("intensities", 3, 1e300, "too large"),
        ("composition", 2, -1, "negative"),
        ("spectra", slice(1, None), 0.7, "the same"),
    ],
)
def test_a_refusal_names_the_row_and_its_remedies_work(kind, cells, value, cause):
    frame = table(kind)
    frame.iloc[2, cells] = value
    with pytest.raises(InputError, match=f"{cause}.* 1 row: sample C") as refused:
        prepared(kind, frame)
    ways = {each.label: each.changes for each in refused.value.notice.remedies}
    without = prepared(kind, frame, **ways["Leave that row out"])
    assert_allclose(without.data.values, prepared(kind, frame.drop(2)).data.values)
    assert ways["Treat as ordinary measurements"]["kind"] == "plain"


def test_a_column_of_negative_values_can_be_left_out():
    frame = table("composition").assign(age=-np.random.default_rng(0).uniform(900, 1500, 10))
    with pytest.raises(InputError) as refused:
        prepared("composition", frame)
    result = prepared("composition", frame, **refused.value.notice.remedies[0].changes)
    assert_allclose(result.model.eigenvalues[:3], R["composition"]["eigenvalues"])


@pytest.mark.parametrize("kind", ["counts", "intensities", "composition"])
def test_a_recipe_leaves_out_the_numbers_that_describe_the_samples(kind):
    random = np.random.default_rng(0)
    counts = table("counts", random.poisson(random.uniform(20, 900, 40), (12, 40)))
    frame = counts.assign(label=0.03, numOtus=40, Tube=random.integers(2e6, 3e6, 12))
    result = prepared(kind, frame)
    assert_allclose(result.data.values, prepared(kind, counts).data.values)
    assert "possible-response-columns" not in codes(result.notices)
    assert "Tube" in taken(result, notice(result, "not-amounts").remedies[0]).variables


def test_a_part_that_was_set_in_steps_stays_a_part():
    first = np.repeat([10, 20, 30, 40], 6)
    rest = (100 - first)[:, None] * np.random.default_rng(0).dirichlet([5, 4, 3], 24)
    frame = table("composition", np.column_stack([first, rest]))
    assert any(code.startswith("possible-") for code in codes(prepared("plain", frame).notices))
    assert len(prepared("composition", frame).variables) == 4


def test_a_typing_error_is_named_and_does_not_change_what_a_zero_counts_as():
    X = (100 * np.random.default_rng(0).dirichlet([60, 20, 9, 3], 30)).round(1)
    X[10:20, 0], X[10:20, 3] = X[10:20, 0] + X[10:20, 3], 0
    clean = prepared("composition", table("composition", X))
    X[2, 0] *= 100
    result = prepared("composition", table("composition", X))
    assert_allclose(result.data.values[3:], clean.data.values[3:], atol=0.01)
    assert "in sample C, against 100 in" in notice(result, "odd-totals").message
    assert "odd-totals" not in codes(clean.notices)


def test_a_failed_library_is_told_as_such_and_not_as_a_typing_error():
    X = np.array(R["counts"]["X"])
    X[2] = np.random.default_rng(0).binomial(X[2], 1 / 500)
    result = prepared("counts", table("counts", X))
    assert f"{X[2].sum()} in sample C" in notice(result, "odd-totals").message
    assert not {"lone-value", "one-row-drives", "possible-wholes"} & {*codes(result.notices)}
    assert taken(result, notice(result, "odd-totals").remedies[0]).rows == 5


@pytest.mark.parametrize("kind", ["counts", "intensities"])
def test_logarithms_are_not_taken_again_in_silence(kind):
    logs = table(kind, np.log2(1 + np.array(R[kind]["X"])))
    assert "logged-already" in codes(prepared(kind, logs).notices)
    assert "logged-already" not in codes(prepared(kind).notices)


def test_undetected_features_do_not_shift_the_others():
    random = np.random.default_rng(0)
    sizes = np.sort(random.lognormal(15, 2, 400))
    X = sizes * random.lognormal(0, 0.05, (8, 400)) * random.lognormal(0, 1, (8, 1))
    X[4:, :80] = 0  # which raises the median of the rest by 0.7 on the log2 scale
    result = prepared("intensities", table("intensities", X))
    shared = result.data.values[:, 80:]
    assert abs(shared[:4].mean() - shared[4:].mean()) < 0.05
    assert taken(result, notice(result, "follows-detection").remedies[0]).data.filled.sum() == 320


def test_a_recipe_acts_on_the_numbers_beside_categories():
    frame = table("composition").assign(site=[*"aabbbaabab"])
    roles = {"site": "categories"}
    result = prepared("composition", frame, roles=roles, new_rows=source(frame[3:5], "new.csv"))
    logs = np.log(R["composition"]["X"])
    by_hand = table("composition", logs - logs.mean(axis=1, keepdims=True)).assign(site=frame.site)
    assert_allclose(result.data.values, prepared("plain", by_hand, roles=roles).data.values)
    assert_allclose(result.new.values, result.data.values[3:5])
    whole = prepared("composition", frame, roles=roles, k=result.components)
    assert_allclose(rebuild(whole, slice(None)).rebuilt[:, :5], R["composition"]["X"], rtol=1e-4)
    two = rebuilt_rows(whole, slice(None), [3, 0])
    assert_allclose(two, np.array(R["composition"]["X"])[:, [3, 0]], rtol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_rows_that_differ_only_in_size_leave_nothing(kind):
    with pytest.raises(InputError, match="differ only in overall size"):
        prepared(kind, table(kind, np.outer([1, 3, 7, 11], R["intensities"]["X"][0])))


def test_guessed_counts_with_an_empty_sample_still_open():
    frame = table("counts")
    frame.iloc[2, 1:] = 0
    result = prepared("auto", frame)
    told = notice(result, "kind-offered")
    assert result.data.kind == "plain" and "sample C" in told.message
    assert taken(result, told.remedies[0]).data.kind == "counts"


# What the data look like


def _tables():
    random = np.random.default_rng(0)
    sizes = np.exp(random.normal(4, 2, 1500))
    bands = np.exp(-(((np.arange(200) - random.uniform(0, 200, (4, 1))) / 9) ** 2))
    smooth = random.uniform(1, 2, (20, 4)) @ bands + random.normal(0, 0.002, (20, 200))
    shares = random.dirichlet([20, 5, 3, 1], 30)
    return {
        "ratings": (random.integers(1, 6, (30, 1500)), "v", None),
        "pixels": (random.integers(0, 256, (30, 1024)) * (sizes[:1024] > 9), "", None),
        "deep pixels": (random.integers(0, 2**16, (30, 1024)), "", None),
        "whole numbers": (np.rint(sizes * random.uniform(0.7, 1.3, (30, 1500))), "v", None),
        "words": (random.poisson(sizes / 400, (30, 1500)), "v", None),
        "sales": (random.poisson(sizes, (30, 1500)), "SKU", None),
        "ranks": (random.permuted(np.tile(np.arange(1, 6), (30, 1)), axis=1), "v", None),
        "one box": (np.eye(4)[random.integers(0, 4, 30)], "v", None),
        "days": (smooth, "day", None),
        "other counts": (random.poisson(sizes, (30, 1500)), "v", Look("counts")),
        "places": (random.poisson(sizes, (30, 1500)), "", None),
        "normalized": (random.poisson(sizes, (30, 1500)) / 1.37, "ENSG0", Look("counts")),
        "few counts": (random.poisson(sizes[:300], (30, 300)), "v", Look("counts")),
        "genes": (random.poisson(sizes[:300], (30, 300)), "gene", Look("counts", True)),
        "peaks": (1e4 * sizes * random.lognormal(0, 0.5, (9, 1500)), "m", Look("intensities")),
        "spectra": (smooth, "", Look("spectra")),
        "percentages": ((100 * shares).round(1), "v", Look("composition")),
        "minutes": (np.rint(1440 * shares), "v", Look("composition")),
    }


def test_each_kind_is_known_by_its_look_and_ordinary_data_by_none():
    for title, (values, prefix, expected) in _tables().items():
        names = [f"{prefix}{index}" for index in range(values.shape[1])]
        assert look(values.astype(float), names) == expected, title


def test_counts_are_prepared_unasked_only_if_their_names_or_title_speak_of_genes():
    counts = np.array(R["counts"]["X"], float)
    names = [f"AB{index}" for index in range(counts.shape[1])]
    assert not look(counts, names).clear and not look(counts, names, "Product").clear
    assert look(counts, names, "Geneid").clear
    assert look(counts, ["Rpl3", "Slc2a1", "Tmem9", "Cyp1a1", *names[4:]]).clear


def test_depth_is_named_when_it_is_all_that_pc1_shows():
    plain = prepared("plain", table("counts"))
    told = notice(plain, "follows-total")
    r = np.corrcoef(plain.score(0), np.sum(R["counts"]["X"], axis=1))[0, 1]
    assert told.severity == "warning" and f"{abs(r):.2f}" in told.message
    assert "follows-total" not in codes(taken(plain, told.remedies[0]).notices)


def suggested(kind, X):
    result = prepared(kind, table(kind, X))
    return parallel_analysis(result.data.values, result.model, 20, ties=result.data.ties).k


def test_shallow_samples_are_noisier_but_make_no_components():
    def counts(seed, change):
        random = np.random.default_rng(seed)
        means = np.outer(np.geomspace(0.3, 3, 12), random.lognormal(4, 2, 1000))
        means[::2, :50] *= random.lognormal(0, change, 50)
        return random.poisson(random.gamma(10, means / 10))

    assert sum(suggested("counts", counts(seed, 0)) for seed in range(6)) == 0
    assert suggested("counts", counts(0, 1)) in (1, 2)  # a weak effect can bring the next along


def test_what_the_median_missed_is_no_component_and_hides_none():
    def intensities(seed, change):
        random = np.random.default_rng(seed)
        X = random.lognormal(9, 2, 60) * random.lognormal(0, 0.3, (100, 60))
        X[::2, np.argsort(X[0])[-12:]] *= np.exp(change * np.resize([1, -1], 12))
        return X

    assert sum(suggested("intensities", intensities(seed, 0)) > 0 for seed in range(8)) <= 1
    result = prepared("intensities", table("intensities", intensities(0, 0.4)))
    assert abs(np.corrcoef(result.score(1), np.arange(100) % 2)[0, 1]) > 0.8  # after the level
    told = findings.recommendation(result, parallel_job(result).run())
    assert told.startswith("Keep two") and "except PC1" in told


def test_what_the_median_missed_is_told_from_a_real_rise():
    random = np.random.default_rng(0)
    X = random.lognormal(9, 2, 60) * random.lognormal(0, 0.3, (40, 60))
    assert "moves-all" in codes(prepared("intensities", table("intensities", X)).notices)
    X[:20, np.argsort(X[0])[-12:]] *= 5
    assert "moves-all" not in codes(prepared("intensities", table("intensities", X)).notices)


def test_logarithms_go_instead_of_a_guess_and_not_on_top_of_a_recipe():
    assert prepared("auto", table("counts"), log="all").data.kind == "plain"
    twice = prepared("intensities", log="all")
    assert_allclose(twice.data.values, prepared("intensities").data.values)
    assert "choice-unused" in codes(twice.notices)


def test_all_counts_can_be_kept():
    result = prepared("counts")
    more = taken(result, notice(result, "most-variable").remedies[0])
    assert len(more.variables) == np.any(R["counts"]["X"], axis=0).sum()


# Spectra


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["pH", "900 cm-1", "898,5 cm-1", "897 cm-1"], [900, 898.5, 897]),
        (["wl1", "wl10", "wl2", "batch 3"], [1, 2, 10]),
        (["-0.5", "0", "0.5"], [-0.5, 0, 0.5]),
        (["sugar", "acid"], []),
    ],
)
def test_wavelengths_are_read_from_the_names(names, expected):
    assert [*wavelengths(names).values()] == expected


def test_a_range_is_cut_before_the_correction():
    result = prepared("spectra", spectrum_from=5, spectrum_to=20.5)
    X = np.array(R["spectra"]["X"])[:, 5:21].T
    assert_allclose(result.data.values.T, (X - X.mean(axis=0)) / X.std(axis=0, ddof=1))
    with pytest.raises(InputError, match="run from 0 to 29"):
        prepared("spectra", spectrum_from=500)


def test_regions_end_at_a_change_of_sign_or_a_hole():
    weights = np.array([0, 0.7, 0.9, 0.8, -1, -0.2, 0, 0.6, 0.6, 0.6])
    assert regions(weights, np.array([*range(9), 12])) == [(1, 3), (4, 4), (7, 8), (9, 9)]


def test_a_component_is_described_by_the_band_that_varies():
    band, other = (np.exp(-(((np.arange(100) - at) / 5) ** 2)) for at in (30, 70))
    X = np.outer(np.linspace(0, 0.2, 8), band) + 9 * other
    sentence = findings.meaning(prepared("spectra", table("spectra", X)), 0)
    assert "rises with the region w27–w33" in sentence  # where the band is above 55%


def test_an_odd_spectrum_is_explained_by_its_region():
    random, places = np.random.default_rng(0), np.arange(100)
    band, other, stray = (np.exp(-(((places - at) / 5) ** 2)) for at in (20, 80, 50))
    X = np.outer(random.uniform(0, 3, 40), band) + 9 * other + random.normal(0, 0.002, (40, 100))
    X[7] += 0.3 * stray
    result = prepared("spectra", table("spectra", X), k=1)
    found = screen(result)
    reason, _ = flags.because(result, found, 7, explain(result, found, 7))
    assert reason.startswith("The region w47–w53 is high: w50 is")


def test_spectra_in_columns_after_a_counter_are_named_by_their_rounded_wavelengths():
    frame = pd.DataFrame(np.transpose(R["spectra"]["X"]))
    frame.insert(0, "Wavelength (nm)", np.linspace(900, 1000, 30))
    result = analysed(frame.reset_index(names=""), kind="spectra")
    assert_allclose(result.model.eigenvalues[:3], R["spectra"]["eigenvalues"][0], rtol=1e-8)
    assert result.short_names([0, 1, 2]) == ["900", "903", "907"]
    assert "possible-response-columns" not in codes(result.notices)


# Pages, projects and the command line


def test_the_guess_is_undone_in_one_click_and_kinds_bring_their_scaling():
    pages = Pages().upload(csv(genes_in_rows()))
    assert "These look like sequencing counts" in pages.text
    assert pages.click("Treat as ordinary measurements").result.scaling == "standard"
    pages.space.change({"scaling": "pareto"})
    pages.space.choose({"data_tab": "Prepare"})
    assert pages.go("data").set("kind", "counts").result.scaling == "none"
    assert len(pages.charts) == 2 and "Keep the 500 variables" in pages.text
    assert pages.set("any scaling", "standard").restart().result.scaling == "standard"

    frame = table("composition")
    frame.iloc[4, 2] = -1
    pages.upload(csv(frame), "rocks.csv").set("kind", "composition")
    assert "sample E" in pages.text
    assert pages.result.data.kind == pages.app.get_by_key("kind").value == "plain"


def test_the_picture_shows_what_the_recipe_evens_out():
    before, after = (
        each.figure["data"][0] for each in kinds.section(prepared("intensities")).charts
    )
    assert_allclose(before["median"], np.median(np.log2(R["intensities"]["X"]), axis=1))
    assert np.ptp(after["median"]) < 1e-9


def test_a_project_keeps_the_kind_that_was_guessed(monkeypatch):
    saved = project_bytes(prepared("auto", table("counts")).project)
    monkeypatch.setattr("pca_explorer.prepare.kinds.look", lambda *_: None)
    assert run(project_from(Source("saved.pca", saved))).data.kind == "counts"


def test_a_derivative_on_the_command_line_means_spectra(tmp_path, capsys):
    (path := tmp_path / "spectra.csv").write_bytes(csv(table("spectra")))
    assert main(["analyze", str(path), "--samples-in=rows", "--derivative=1", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["kind"] == "spectra"
    assert_allclose(found["eigenvalues"][:3], R["spectra"]["eigenvalues"][1], rtol=1e-8)


def test_a_gene_colours_by_its_share_and_not_by_the_depth_of_each_sample():
    depths = np.array([1, 2, 4, 8, 1, 2, 4, 8])
    counts = np.outer(depths, np.arange(100, 1300, 100))
    counts[4:, 0] *= 3
    counts[::2, 1] *= 2
    result = prepared("counts", table("counts", counts), colour="gene0")
    drawn = cloud(result, original_space(result, [0, 1]), Focus())
    assert drawn.colour == "gene0, normalized"
    assert_allclose(drawn.values / drawn.values[0], [1] * 4 + [3] * 4, rtol=1e-3)
