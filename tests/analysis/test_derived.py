"""A registered column stands wherever a group of the file can, and follows the view."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis import derived
from pca_explorer.analysis.cloud import Focus, cloud, outlines, score_space
from pca_explorer.analysis.derived.column import Derived
from pca_explorer.analysis.run import run
from pca_explorer.cli.printing import document
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.scores import rows_csv, scores_csv
from pca_explorer.exports.workbook import plans, workbook_bytes
from pca_explorer.tables.table import Text
from pca_explorer.topics.links import links
from tests.data import VARIABLES, analysed, animals, reference
from tests.exports.everything import Report, read_csv, read_sheets, whole
from tests.ui.pages import Pages


def side(result, _):
    return Text((result.score(result.k - 1) > 0).astype(np.int32), ["low", "high"])


def rank(result, _):
    return result.score(0).argsort().argsort() + 1


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    columns = [
        Derived("Side", side, ("k", "flips")),
        Derived("Unwanted", lambda result, _: None),
        Derived("Rank", rank, ("flips",)),
    ]
    monkeypatch.setattr(derived, "DERIVED", columns)


def sides(frame, component):
    return np.where(reference(frame[VARIABLES])[1][:, component] > 0, "high", "low").tolist()


def test_it_colours_shapes_and_outlines_and_follows_k_without_a_refit():
    frame = animals()
    first = analysed(frame, colour="Side", shape="Side", outline="hull", excluded_rows=(0,))
    second = run(first.project.changed({"k": 3}), first)
    assert second.fitted is first.fitted
    for result in (first, second):
        expected, space = sides(frame[1:], result.k - 1), score_space(result, (0, 1))
        rows = cloud(result, space, Focus())
        assert rows.colour_cells == expected
        for groups in (rows.colours, rows.shapes):
            assert [groups.names[code] for code in groups.codes] == expected
        sizes = {"low": expected.count("low"), "high": expected.count("high")}
        assert [each.rows for each in outlines(result, space).values()] == [*sizes.values()]
        assert document(result, False)["groups"]["Side"] == sizes
        strength = links(result).listings[0].frame().loc["Side"]
        assert strength[f"PC{result.k}"] > 0.4


def test_numbers_are_a_colour_scale_and_no_group():
    result = analysed(animals(), colour="Rank")
    rows = cloud(result, score_space(result, (0, 1)), Focus())
    assert rows.colours is None and rows.value_range == (1, 60)
    assert [*document(result, False)["groups"]] == ["kind", "home", "Side"]
    assert links(result).listings[0].frame().loc["Rank", "PC1"] > 0.9
    assert "For Side and Rank, which the analysis" in Report(report_bytes(whole(result))).text


def test_it_is_exported_and_a_row_that_is_left_out_has_none():
    frame = animals()
    result, expected = analysed(frame, excluded_rows=(0,)), sides(frame[1:], 1)
    found = read_csv(scores_csv(result))
    assert [*found][:6] == ["name", "kind", "home", "Side", "Rank", "PC1"]
    assert found["Side"].tolist() == expected
    assert_allclose(found["Rank"], found["PC1"].rank())
    rows = read_sheets(workbook_bytes(result))["Rows"]
    assert rows["Side"].fillna("").tolist() == ["", *expected] and np.isnan(rows["Rank"][0])
    assert read_csv(rows_csv(result, np.array([1, 2])))["Side"].tolist() == expected[:2]
    assert all(len(plan.build().columns) <= plan.columns for plan in plans(result))


def test_a_column_of_the_file_keeps_its_name():
    frame = animals().rename(columns={"home": "Side"})
    found = read_csv(scores_csv(analysed(frame)))
    assert found["Side"].equals(frame["Side"]) and found["Side (2)"].tolist() == sides(frame, 1)


def test_it_is_computed_once_for_what_it_depends_on_with_progress(monkeypatch):
    reporters = []
    counted = Derived("Side", lambda *both: reporters.append(both[1]) or side(*both), ("k",))
    monkeypatch.setattr(derived, "DERIVED", [counted])
    result, seen = analysed(animals()), []
    for changes in ({"colour": "home"}, {"k": 3}, {"k": 2}):
        result = run(result.project.changed(changes), result, seen.append)
    assert len(reporters) == 2
    reporters[1](0.25)
    assert seen[-1] == 0.25


def test_every_page_works_when_it_is_chosen_in_the_sidebar():
    pages = Pages().set("colour", "Rank")
    assert "coloured by Rank" in pages.text
    assert "coloured by Side" in pages.set("colour", "Side").text
    for page in ["data", "components", "variables", "reconstruction", "outliers", "export"]:
        pages.go(page)
    assert "coloured by Side" in pages.go("step_by_step").go("explore").text


def test_it_is_never_reported_as_a_finding():
    section = links(analysed(animals()))
    assert not any("Side" in each or "Rank" in each for each in (section.answer, *section.details))
    assert links(analysed(animals()[VARIABLES])).answer.startswith("Only columns that the analysis")


def test_leaving_out_a_group_leaves_out_the_rows_that_it_had():
    frame = animals()
    first = analysed(frame)
    second = run(first.project.changed({"excluded_groups": {"Side": ("high",)}}), first)
    low = np.flatnonzero(np.array(sides(frame, 1)) == "low")
    assert second.data.rows.tolist() == run(second.project).data.rows.tolist() == low.tolist()
