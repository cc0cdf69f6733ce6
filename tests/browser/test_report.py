import re
from urllib.parse import unquote

import pytest

from pca_explorer.exports.report import report_bytes
from tests.browser.test_ranking import CLIPBOARD
from tests.browser.test_saving import SITES, words
from tests.data import analysed, animals


def pages(report, paper):
    return len(re.findall(rb"/Type /Page\b", report.pdf(format=paper)))


@pytest.fixture
def report(visit, tmp_path):
    frame = animals(60)
    frame.loc[:8, "mass"], frame.loc[12, "speed"], frame.loc[20:23, "heat"] = None, 9e4, -999
    frame = frame.add_suffix(", as it was measured on the first day of the study")
    frame["site"] = SITES * 5
    choices = {"excluded_rows": (30,), "scaling": "none", "names": {0: "Far too long a name " * 12}}
    choices["colour"] = "site"
    choices["report_topics"] = dict.fromkeys(["Loadings", "Outliers", "How many components"], False)
    (tmp_path / "report.html").write_bytes(report_bytes(analysed(frame, **choices)))
    page = visit(width=375, permissions=["clipboard-read"]).page
    page.goto((tmp_path / "report.html").as_uri(), timeout=120_000)
    page.evaluate("window.drawn")
    return page


def test_a_crowded_report_fits_a_phone_copies_its_tables_and_prints_its_summary_on_a_page(report):
    assert report.locator(".summary .warning").count() > 2
    assert report.evaluate("document.documentElement.scrollWidth") == 375
    picture = report.locator(".summary .still:visible").get_attribute("src").partition(",")[2]
    assert len({*words(unquote(picture), "legend")}) == 1 + len(SITES)
    report.get_by_role("button", name="Copy table").first.click()
    assert report.evaluate(CLIPBOARD)[0] == ["Component", "Eigenvalue", "Share", "Cumulative"]
    report.evaluate("document.querySelector('main').remove()")
    for paper in ("A4", "Letter"):
        assert pages(report, paper) == 1
    report.evaluate("document.querySelector('.summary').style.setProperty('--fit', 1)")
    assert pages(report, "Letter") == 2, "or it was not crowded"
