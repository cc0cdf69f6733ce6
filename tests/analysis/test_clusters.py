"""Clusters and saved groups: found, described, named, followed through changes, and exported."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

from pca_explorer.analysis.clusters import clusters
from pca_explorer.analysis.derived.cluster import naming
from pca_explorer.analysis.derived.saved import saving
from pca_explorer.analysis.row_sets import packed, unpacked
from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from pca_explorer.cli import main
from pca_explorer.exports.methods import paragraph
from pca_explorer.exports.project import project_bytes, project_from
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.scores import new_rows_csv, scores_csv
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.topics import cluster_words
from pca_explorer.topics.selection import selection
from tests.data import analysed, codes, csv, source
from tests.exports.everything import Report, read_csv, read_sheets
from tests.ui.pages import Pages

SIZES = {"farm": 60, "town": 40, "port": 20}
PLACES = np.repeat([*SIZES], [*SIZES.values()])


def places(seed=0):
    """Towns earn more and spend more. Ports have more rain and wind."""
    random = np.random.default_rng(seed)
    values = 10 * np.column_stack([PLACES == "town"] * 2 + [PLACES == "port"] * 2)
    values = values + 50 + random.normal(size=values.shape)
    frame = pd.DataFrame(values.round(3), columns=["income", "spending", "rain", "wind"])
    return frame.assign(place=PLACES, coin=random.choice(["heads", "tails"], len(frame)))


def cloud():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4))).add_prefix("v")


SORTED = cloud().assign(kind=["a", "b"] * 100, batch=["x"] * 100 + ["y"] * 100)


def changed(result, **changes):
    return run(result.project.changed(changes), result)


def named(frame=None):
    result = analysed(places() if frame is None else frame, cluster_count="auto")
    for code, name in enumerate(SIZES):
        result = changed(result, **naming(result, code, name))
    return result


def names_are_right(result, column="Cluster"):
    scores = read_csv(scores_csv(result))
    return scores[column].tolist() == scores["place"].tolist()


def test_each_is_described_by_what_was_planted():
    frame, result = places(), named()
    assert cluster_words.verdict(result)[0] == "The rows fall into 3 clusters, clearly apart."
    port = cluster_words.named_sentences(result, "Cluster")[2]
    assert port.startswith("port, 20 rows (17%): high ") and port.endswith("place always port.")
    assert {*port.split("high ")[1].split(";")[0].split(" and ")} == {"rain", "wind"}
    assert "coin" not in port
    sheets = read_sheets(workbook_bytes(result))
    means = sheets["Clusters, means"].set_index("Mean, or share of")
    assert_allclose(means.loc["wind"], frame.groupby("place")["wind"].mean()[[*SIZES]])
    assert sheets["Clusters"]["Rows"].tolist() == [60, 40, 20]
    assert [*sheets][:2] == ["Rows", "Clusters"]
    assert sheets["Rows"].iloc[:, 1].tolist() == PLACES.tolist()
    assert port in Report(report_bytes(result)).text
    assert "k-means (Euclidean distances) into 3 clusters of 60, 40 and 20" in paragraph(result)


def test_the_wines_have_their_three_cultivars_in_any_order_of_the_rows():
    wine = load_wine(as_frame=True)
    for seed in range(3):
        frame = wine.data.sample(frac=1, random_state=seed)
        found = clusters(analysed(frame, cluster_count="auto"))
        assert found.count == 3 and adjusted_rand_score(wine.target[frame.index], found.codes) > 0.8


def test_a_typing_error_is_no_cluster_and_moves_no_mean():
    frame = places()
    frame.loc[0, "income"] *= 10
    result = analysed(frame, cluster_count=3, k=3)
    assert min(cluster_words.document(result)["sizes"]) > 10
    means = read_sheets(workbook_bytes(result))["Clusters, means"].set_index("Mean, or share of")
    assert means.loc["income"].tolist() == pytest.approx([50, 60, 50], abs=0.6)


def test_names_stay_with_their_rows_when_the_order_of_the_clusters_changes():
    result = named()
    for changes in ({"excluded_rows": tuple(range(45))}, {"k": 4}, {"cluster_method": "ward"}):
        assert names_are_right(result := changed(result, **changes))
        assert [*result.labels.text("Cluster").values] == [*SIZES]  # and so keep their colours


def test_a_name_waits_while_its_cluster_is_gone():
    merged = changed(named(), cluster_count=2)
    assert len({*read_csv(scores_csv(merged))["Cluster"]} & {"town", "port"}) == 1
    assert "cluster-names-waiting" in codes(merged.notices)
    back = changed(merged, cluster_count="auto")
    assert names_are_right(back) and "cluster-names-waiting" not in codes(back.notices)
    without = changed(back, excluded_groups={"Cluster": ("farm",)})
    assert names_are_right(without) and without.rows == 60


def test_two_clusters_never_share_a_name():
    result = named()
    result = changed(result, **naming(result, 2, "farm"))
    assert cluster_words.document(result)["names"] == ["farm", "town", "farm (2)"]


def test_names_and_groups_follow_their_rows_through_a_project_and_another_reading():
    head, body = csv(places()).split(b"\n", 1)
    text = b"\n".join([head, b"k,k,mm,mph,,", body])
    result = run(Project(Source("t.csv", text)).changed({"cluster_count": "auto"}))
    result = changed(result, **naming(result, 2, "port"))
    result = changed(result, saved_groups=saving(result, np.arange(60, 100), "town"))
    reopened = run(project_from(Source("a.pca", project_bytes(result.project))))
    shifted = changed(reopened, keep_units=True)
    assert shifted.table.rows == reopened.table.rows + 1
    for each in (reopened, shifted):
        scores = read_csv(scores_csv(each))
        assert (scores["Cluster"] == "port").equals(scores["place"] == "port")
        assert (scores["Selection"] == "town").equals(scores["place"] == "town")


def test_new_rows_get_the_name_of_their_cluster_whatever_is_flipped():
    result = changed(named(), new_rows=source(places(1)[::-7]), flips=(0,))
    expected = PLACES[::-7].tolist()
    assert read_csv(new_rows_csv(result))["Cluster"].tolist() == expected
    assert read_sheets(workbook_bytes(result))["New rows"]["Cluster"].tolist() == expected


def test_rows_with_gaps_get_their_cluster_unless_they_are_mostly_gaps():
    frame = places()
    frame.loc[[0, 70, 110], "income"] = frame.loc[111, ["income", "spending", "rain"]] = np.nan
    result = changed(named(frame), new_rows=source(frame))
    assert result.rows == 116
    sheets = read_sheets(workbook_bytes(result))
    for sheet in ("Rows", "New rows"):
        assert sheets[sheet]["Cluster"].fillna("").tolist() == [*PLACES[:111], "", *PLACES[112:]]
    assert "19 to port, 1 to none" in cluster_words.new_rows(result)[0]


def test_clusters_beyond_the_kept_components_are_pointed_out():
    frame = cloud().assign(
        v1=lambda f: f["v0"] + 0.1 * f["v1"], v2=lambda f: f["v0"] + 0.1 * f["v2"]
    )
    frame["v3"] += 12 * (np.arange(200) % 2)
    (notice,) = cluster_words.notices(result := analysed(frame, cluster_count="auto", k=1))
    assert cluster_words.verdict(result)[0].endswith("component kept, but 2 in 2 components.")
    assert notice.remedies[0].changes == {"k": 2}


def test_of_two_variables_both_components_are_clustered():
    truth = np.arange(200) % 4
    frame = cloud()[["v0", "v1"]] + np.array([[-20, -20], [20, 20], [-8, 8], [8, -8]])[truth]
    result = analysed(frame, cluster_count="auto", new_rows=source(frame))
    found = cluster_words.document(result)
    assert result.k == 1 and found["sizes"] == [50] * 4
    assert found["new_rows"] == found["new_rows"][:4] * 50


def test_the_middle_is_average_and_a_rare_category_describes_nobody():
    step = np.repeat([-1, 0, 1], [400, 500, 400])
    frame = pd.DataFrame(np.random.default_rng(0).normal(10 * step[:, None], size=(1300, 3)))
    frame = frame.add_prefix("v").assign(mark=np.where(np.arange(1300) < 30, "odd", "usual"))
    sentences = cluster_words.sentences(analysed(frame, cluster_count="auto"), "Cluster")
    assert sentences[0].startswith("500 rows (38%): near the average in every number")
    assert "odd" not in " ".join(sentences)


def test_a_segment_of_two_rows_offers_to_leave_them_out():
    frame = cloud()
    frame.loc[[3, 8], ["v0", "v1"]] = 6
    (notice,) = cluster_words.notices(analysed(frame, cluster_count=6, k=4, scaling="none"))
    assert notice.remedies[0].changes == {"excluded_rows": (3, 8)}


def test_a_selection_is_described_by_its_categories_too():
    details = selection(analysed(places()), np.arange(100, 120)).details
    assert details[3:] == ["place is port in 100%, against 0% of the other rows."]


def test_a_set_of_rows_comes_back_whole_and_a_damaged_one_empty():
    assert np.flatnonzero(unpacked(packed(np.array([0, 9, 70])), 80)).tolist() == [0, 9, 70]
    assert not any(unpacked(text, 80).any() for text in ("", "é", "abcd"))


@pytest.mark.parametrize(
    ("frame", "options", "k", "sizes"),
    [
        (places(), ["--clusters=auto", "--k=auto"], 2, [60, 40, 20]),
        (SORTED, ["--clusters=auto", "--k=auto", "--within=batch"], 1, [200]),
    ],
)
def test_the_command_line(frame, options, k, sizes, tmp_path, capsys):
    (path := tmp_path / "t.csv").write_bytes(csv(frame))
    assert main(["analyze", str(path), "--json", *options]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["k"], found["clusters"]["count"]) == (k, len(sizes))
    assert found["clusters"]["sizes"] == sizes


def test_one_cloud_is_cut_into_named_segments_on_the_page():
    pages = Pages("groups", groups_tab="Find clusters").upload(csv(cloud()))
    assert "No natural clusters" in pages.text and pages.result.derived is None
    assert "3 segments, which are not natural clusters" in pages.set("clusters", 3).text
    pages.set("cluster 1", "*middle*").restart()
    assert {*read_csv(scores_csv(pages.result))["Cluster"]} == {
        "Segment 1",
        "*middle*",
        "Segment 3",
    }
    assert "coloured by Cluster" in pages.go("explore").text
    assert pages.go("groups").click("Stop using them").result.derived is None


def test_a_link_tells_them_from_those_of_the_generator():
    pages = Pages(data="clusters", clusters="4", cluster_count="2")
    assert [len(pages.result.labels.text(each).values) for each in pages.result.labels.groups] == [
        4,
        2,
    ]


def test_a_selection_is_saved_as_a_group_and_removed():
    pages = Pages().upload(csv(places()))
    for rows, name in ((np.arange(50, 100), "town"), (np.arange(60), "farm")):
        pages.space.select(rows)
        pages.run().app.get_by_key("group name").set_value(name)
        pages.click("Save as a group")
    assert "coloured by Selection" in pages.text
    saved = read_csv(scores_csv(pages.result))["Selection"]
    assert saved.replace("Other rows", "port").tolist() == PLACES.tolist()
    pages.space.choose({"groups_tab": "Saved groups"})
    assert "town, 40 rows (33%): high" in pages.go("groups").text
    assert pages.go("explore").click("town").click("farm").result.derived is None
