import re

import pytest

from pca_explorer.exports.report import report_bytes
from tests.browser.test_ranking import CLIPBOARD
from tests.data import analysed, animals


@pytest.fixture
def report(visit, tmp_path):
    frame = animals(60).add_prefix("A question that goes on for long, as those of forms do, about ")
    frame.iloc[:9, 3], frame.iloc[12, 4], frame.iloc[20:24, 5] = None, 9e4, -999
    choices = {"rank_by": 0, "cluster_count": 2, "excluded_rows": (30,), "scaling": "none"}
    (tmp_path / "report.html").write_bytes(report_bytes(analysed(frame, **choices)))
    page = visit(width=375, permissions=["clipboard-read"]).page
    page.goto((tmp_path / "report.html").as_uri(), timeout=120_000)
    page.evaluate("window.drawn")
    return page


def test_a_crowded_report_fits_a_phone_copies_its_tables_and_prints_its_summary_on_a_page(report):
    assert report.locator(".summary .warning").count() > 2
    assert report.evaluate("document.documentElement.scrollWidth") == 375
    report.get_by_role("button", name="Copy table").first.click()
    assert report.evaluate(CLIPBOARD)[0] == ["Component", "Eigenvalue", "Share", "Cumulative"]
    report.evaluate("document.querySelector('main').remove()")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", report.pdf(format=paper))) == 1
