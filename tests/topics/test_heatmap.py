import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from pca_core.trees import ward_tree
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.heatmap import heatmap_job
from pca_explorer.analysis.run import run
from pca_explorer.exports.report import report_bytes
from pca_explorer.topics.heatmap import CLUSTERED, values
from pca_explorer.ui.samples import sample_project
from tests.data import VARIABLES, analysed, animals
from tests.exports.everything import Report, whole
from tests.ui.pages import Pages


def drawn(frame, **choices):
    section = CLUSTERED.section(analysed(frame, **choices), Focus())
    go.Figure(section.charts[0].figure)  # validates it
    return section


def cells(section):
    """What the figure shows, under the names on its axes."""
    figure = section.charts[0].figure
    rows, variables = (figure["layout"][axis].get("ticktext") for axis in ("xaxis", "yaxis"))
    return pd.DataFrame(figure["data"][0]["z"].T, rows, variables)


def standardized(frame):
    values = frame.set_index("name")[VARIABLES]
    return (values - values.mean()) / values.std()


def two_kinds(rows, variables=6, small=0.25):
    """The rare kind is higher in v0 and lower in v1."""
    random = np.random.default_rng(0)
    rare = random.permutation(rows) < small * rows
    values = random.normal(size=(rows, variables))
    values[:, :2] += np.outer(rare, [12, -12])
    return pd.DataFrame(values).add_prefix("v").assign(kind=np.where(rare, "rare", "usual"))


def test_a_tree_by_hand():
    points = np.array([[10.0], [0], [13], [1], [4]])
    tree = ward_tree(points, points[:, 0], 5)
    assert tree.leaves.tolist() == [3, 0, 4, 1, 2] and tree.first_split == 3
    # The root of 2ab/(a + b), times the distance between the means of a and b points.
    assert_allclose(tree.heights, [1, 3, (4 / 3) ** 0.5 * 3.5, (12 / 5) ** 0.5 * (11.5 - 5 / 3)])
    top = ward_tree(points, -points[:, 0], 3)
    assert top.leaves.tolist() == [0, 2, 0, 2, 1] and top.joins.tolist() == [[1, 2], [0, 3]]


def test_cells_names_strips_and_tree_belong_together():
    frame = animals()
    section, expected = drawn(frame), standardized(frame)
    shown = cells(section)
    assert_allclose(shown, expected.loc[shown.index, shown.columns], atol=1e-3)
    traces = section.charts[0].figure["data"]
    (cats,) = (trace for trace in traces if trace.get("name") == "cat")
    assert {*shown.index[cats["x"].astype(int)]} == {*frame.name[frame.kind == "cat"]}
    branches = fcluster(linkage(expected.loc[shown.index], "ward"), 7, "maxclust")
    assert np.count_nonzero(np.diff(branches)) == 6  # each lies in one piece


def test_the_answer_names_the_planted_rows_and_variables():
    section = drawn(two_kinds(80), scaling="none")
    assert "the 20 rows" in section.answer and "higher in v0, and lower in v1" in section.answer
    side = slice(-20, None) if "right" in section.answer else slice(20)
    assert cells(section).v0[side].min() > 5
    assert section.details[0] == "Each group of kind is a branch of its own."
    mislabelled = two_kinds(80)
    mislabelled.loc[mislabelled.kind.eq("usual").idxmax(), "kind"] = "rare"
    details = drawn(mislabelled, scaling="none").details
    assert details[0] == "They are 20 of the 21 rows whose kind is rare." and len(details) == 2
    shuffled = two_kinds(80).assign(kind=["rare", "usual"] * 40)
    assert "kind" not in " ".join(drawn(shuffled).details)


@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_a_typo_flattens_neither_colours_nor_tree(scaling):
    frame = animals()
    clean = drawn(frame, scaling=scaling)
    frame.loc[9, "mass"] *= 1000
    spoiled = drawn(frame, scaling=scaling)
    before, after = (each.charts[0].figure["data"] for each in (clean, spoiled))
    assert after[0]["zmax"] == pytest.approx(before[0]["zmax"], rel=0.15)
    assert cells(spoiled).mass.drop("animal j9").std() == pytest.approx(
        cells(clean).mass.std(), 0.05
    )
    assert np.nanmean(after[1]["y"]) > np.nanmean(before[1]["y"]) / 2
    assert cells(spoiled).mass["animal j9"] > 1000 and "animal j9" in spoiled.charts[0].caption


def test_beside_categories_a_typo_flattens_nothing_either():
    frame = animals()
    frame.loc[9, "mass"] *= 1000
    shown = cells(drawn(frame, roles={"home": "variable"}))
    assert shown.mass.drop("animal j9").std() == pytest.approx(1, abs=0.01)
    assert {*shown.index[shown["home: north"] > 0]} == {*frame.name[frame.home == "north"]}


def test_estimates_are_not_shown_as_values():
    frame = animals()
    frame.loc[::4, "speed"] = np.nan
    section = drawn(frame, missing="estimate")
    shown = cells(section)
    assert shown.isna().sum().sum() == 15 and shown.speed[frame.name[::4]].isna().all()
    assert "Grey cells were not measured" in section.charts[0].caption
    assert values(analysed(frame, missing="estimate")).isna().sum().sum() == 15


def test_bands_are_true_averages_of_every_row():
    frame = two_kinds(12_000)
    frame.loc[::3, "v2"] = np.nan
    result = analysed(frame, scaling="none", missing="mean")
    found, section = heatmap_job(result).run(), CLUSTERED.section(result, Focus())
    numbers = frame.drop(columns="kind")
    expected = (numbers - numbers.mean()).groupby(found.bands).mean()
    assert_allclose(cells(section), expected[cells(section).columns], atol=0.01)
    assert_allclose(np.diff(section.charts[0].figure["data"][0]["x"]), np.bincount(found.bands))
    assert adjusted_rand_score(frame.kind, found.bands < found.row_tree.first_split) == 1
    assert "the 3,000 rows" in section.answer and "100 bands" in section.charts[0].caption


@pytest.mark.parametrize(("scaling", "why"), [("none", "vary most"), ("standard", "go most with")])
def test_of_many_variables_those_that_matter_are_shown(scaling, why):
    frame = two_kinds(60, 100)
    frame[["v70", "v80", "v90"]] += frame[["v0"]].to_numpy()
    section = drawn(frame, scaling=scaling, k=1, heatmap_variables=5)
    assert {*cells(section)} == {"v0", "v1", "v70", "v80", "v90"}
    assert f"Of 100 variables, these are the 5 that {why}" in section.charts[0].caption


def test_the_variables_can_be_those_that_differ_between_groups():
    frame = two_kinds(60, 100).assign(dose=["low", "high"] * 30, day=[*"abc"] * 20)
    frame[["v70", "v80"]] += 3 * frame[["dose"]].eq("high").to_numpy()
    choices = {"heatmap_variables": 2, "heatmap_by_groups": True, "compare": "dose"}
    section = drawn(frame, scaling="none", within="day", **choices)
    assert {*cells(section)} == {"v70", "v80"} and "dose" not in " ".join(section.details)
    assert "the 2 that differ most by dose. Chosen that way" in section.charts[0].caption
    assert section.notices[0].remedies[0].changes == {"adjust_for": "day"}


def test_a_number_that_colours_the_points_gets_a_strip():
    frame = animals()
    section = drawn(frame, colour="mass")
    expected = frame.set_index("name").mass[cells(section).index]
    assert_allclose(section.charts[0].figure["data"][-1]["z"][0], expected)


def test_a_spectrum_is_shown_from_end_to_end():
    result = run(sample_project("spectra").changed({"heatmap_variables": 6}))
    assert sorted(map(int, values(result))) == [1100, 1380, 1660, 1932, 2212, 2492]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"a": [1.5, 2.5], "b": [4.5, 1.5]}),
        pd.DataFrame({"a": [1.5, 2.5] * 300, "b": [4.5, 1.5] * 300}),
        pd.DataFrame({"a": [0.5] * 2999 + [2.5], "b": [1.5] * 2999 + [7.5]}),
        animals().assign(mass=lambda frame: frame.mass * 1e200),
        animals(500).assign(kind=[f"<b>{row % 200}" for row in range(500)]),
    ],
    ids=["two rows", "repeats", "one differs", "huge", "many groups"],
)
def test_odd_tables(frame):
    assert np.isfinite(cells(drawn(frame))).all().all()


def test_rows_that_are_nearly_all_the_same_are_not_split_at_random():
    result = analysed(pd.DataFrame({"a": [0.5] * 49_999 + [2.5], "b": [1.5] * 49_999 + [7.5]}))
    assert CLUSTERED.build(result, Focus()).answer.startswith("Nearly all rows are the same")


def test_the_number_of_variables_can_be_changed_where_there_are_many():
    pages = Pages("groups", data="counts", groups_tab="Heatmap")
    assert "these are the 40 that" in pages.text
    assert "these are" not in pages.set("heatmap_variables", 500).text
    assert "these are the 10 that" in pages.reload().set("heatmap_variables", 10).text


def test_it_is_on_its_page_and_in_the_report():
    pages = Pages("groups", groups_tab="Heatmap")
    assert pages.charts[0]["title"] == "Clustered heatmap" and "setosa" in pages.text
    assert "Ward's method" in Report(report_bytes(whole(pages.result))).text


def test_variables_that_one_row_has_are_passed_over_and_that_row_is_named():
    frame = two_kinds(80).assign(**{f"rare{i}": 2.5 * (np.arange(80) == 6) for i in range(9)})
    assert {*cells(drawn(frame, heatmap_variables=2))} == {"v0", "v1"}
    assert "(Row 7)" in drawn(frame.drop(columns=["v0", "v1"])).answer
