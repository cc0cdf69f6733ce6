"""One line in the registry puts a topic everywhere, and slow jobs run where they can be stopped."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import DataError
from pca_explorer import stoppable
from pca_explorer.analysis import jobs, norm
from pca_explorer.analysis.cache import job
from pca_explorer.analysis.cloud import SCREEN_POINTS
from pca_explorer.analysis.selection import differences
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.workbook import plans, tables_zip, workbook_bytes
from pca_explorer.figures import charts
from pca_explorer.topics import catalogue
from pca_explorer.topics.section import Chart, Section
from pca_explorer.topics.topic import Topic, Worksheet
from tests.analysis.test_jobs import Stop, stop
from tests.data import analysed, animals, csv, source
from tests.exports.everything import Report, read_sheets, whole
from tests.ui.pages import Pages


def ranges_topic(page, quick=True):
    def ranges_job(result):
        return job("Find the ranges", result, lambda _: np.ptp(result.data.values, 0), quick=quick)

    def section(result, _):
        bars = [charts.bar("Range", ranges_job(result).run())]
        figure = charts.ranked_bars(result.variables, bars, "Range")
        return Section("Some range wider.", charts=[Chart("ranges", "Ranges", figure, "Extents.")])

    def sheets(result):
        def frame():
            index = pd.Index(result.variables, name="Variable")
            return pd.DataFrame({"Range": ranges_job(result).run()}, index)

        return [Worksheet("Ranges", len(result.variables), 2, frame)]

    return Topic("Ranges", section, page, jobs=lambda result: [ranges_job(result)], sheets=sheets)


@pytest.fixture
def register():
    before = [*catalogue.TOPICS]
    yield catalogue.TOPICS.append
    catalogue.TOPICS[:] = before


@pytest.mark.parametrize(
    "page", ["explore", "components", "variables", "reconstruction", "outliers"]
)
def test_a_registered_topic_is_on_its_page(register, page):
    register(ranges_topic(page))
    tab = {f"{page}_tab": "Ranges"} if page not in ("explore", "outliers") else {}
    text = Pages(page, **tab).text
    assert "Some range wider." in text and "Extents." in text


def test_a_registered_topic_is_in_the_report_the_workbook_and_the_figures(register):
    register(ranges_topic("variables"))
    result = analysed(animals())
    assert "Some range wider." in Report(report_bytes(result)).text
    ranges = read_sheets(workbook_bytes(result))["Ranges"]["Range"]
    assert_allclose(ranges, np.ptp(animals().iloc[:, 1:5], axis=0))
    assert "Ranges.csv" in zipfile.ZipFile(io.BytesIO(tables_zip(result))).namelist()
    assert Pages("export").set("page topic", "Ranges").charts[0]["title"] == "Ranges"


def test_a_slow_topic_is_left_out_until_it_is_asked_for(register):
    register(ranges_topic("variables", quick=False))
    pages = Pages("export").set("page topic", "Ranges")
    text = Report(report_bytes(pages.result)).text
    assert "Some range wider." not in text and "taking long on these data: Ranges" in text
    assert not pages.charts and "Ranges" not in read_sheets(workbook_bytes(pages.result))
    assert pages.click("Find the ranges").charts[0]["title"] == "Ranges"
    text = Report(report_bytes(pages.result)).text
    assert "Some range wider." in text and "taking long" not in text
    assert "Ranges" in read_sheets(workbook_bytes(pages.result))


def test_a_topic_that_the_data_do_not_allow_says_why(register):
    def section(*_):
        raise DataError("Too few rows for ranges.")

    register(Topic("Ranges", section, "outliers"))
    assert "Too few rows for ranges." in Pages("outliers").text
    assert "Too few rows for ranges." in Pages("export").set("page topic", "Ranges").text


def test_no_two_sheets_share_a_name():
    names = [plan.name.lower() for plan in plans(unseen("new"))]
    assert len(names) == len(set(names)) > 10


def test_the_report_says_when_no_group_goes_with_a_component():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4))).add_prefix("v")
    result = analysed(frame.assign(site=["north", "south"] * 30))
    assert "None of the components goes with" in Report(report_bytes(whole(result))).text


def test_a_rotation_outlasts_many_selections():
    result = analysed(animals())
    found = result.fitted.rotation(2, "varimax")
    for row in range(50):
        differences(result, np.array([row, row + 1]))
    assert result.fitted.rotation(2, "varimax") is found


def unseen(rows):
    frame = animals()
    if rows == "new":
        return analysed(frame, new_rows=source(animals(5, 1)))
    frame.loc[3, "mass"] = np.nan
    return analysed(frame, missing="drop")


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        ("new", "new-rows.csv"),
        *(
            (rows, name)
            for rows in ("new", "dropped")
            for name in ("results.xlsx", "tables.zip", "report.html")
        ),
    ],
)
def test_slow_limits_are_learned_where_they_can_be_stopped(monkeypatch, rows, name):
    learning = []

    def held_out(usual, k, progress):
        learning.append(True)
        progress(0.5)

    monkeypatch.setattr(jobs.resampling, "held_out", held_out)
    result = unseen(rows)
    assert exports(result)[name].quick
    monkeypatch.setattr(jobs, "is_quick", lambda shape, fits: False)
    export = exports(result)[name]
    assert not export.quick
    with pytest.raises(Stop):
        export.build(lambda done: learning and stop(done))


def test_the_refit_without_a_wild_row_can_be_stopped(monkeypatch):
    frame = animals()
    frame.loc[9, "mass"] *= 1000
    result = analysed(frame)
    monkeypatch.setattr(stoppable, "_QUICK", 0)
    slow = [each(result) for each in (jobs.parallel_job, jobs.held_out_job)]
    for each in slow:
        with pytest.raises(Stop):
            each.run(stop)
        assert not norm.norm_job(result).done
    elsewhere = norm.norm(result)
    monkeypatch.undo()
    assert elsewhere.without == "animal j9"
    assert_allclose(elsewhere.model.eigenvalues, analysed(frame.drop(9)).model.eigenvalues)


@pytest.mark.parametrize("page", ["explore", "outliers", "export"])
def test_no_page_learns_the_limits_of_new_rows_without_progress(monkeypatch, page):
    reporters, held_out = [], jobs.resampling.held_out
    monkeypatch.setattr(
        jobs.resampling, "held_out", lambda *given: reporters.append(given[-1]) or held_out(*given)
    )
    pages = Pages("data").upload(csv(animals()))
    pages.space.change({"new_rows": source(animals(SCREEN_POINTS + 1, 1))})
    pages.space.choose({"topic": "New rows"})
    assert pages.go(page).charts
    assert len(reporters) == 1 and reporters[0] is not None
