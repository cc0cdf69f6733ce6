"""Whole jobs, done by clicking alone."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import upload_of
from tests.data import animals


def test_samples_in_columns_with_gaps_to_a_score_plot_with_ellipses(app):
    random = np.random.default_rng(0)
    tissue = np.repeat(["liver", "lung"], 8)
    values = random.normal(8, 1, (40, 16)) + np.outer(random.normal(0, 2, 40), tissue == "lung")
    frame = pd.DataFrame(values.round(3)).mask(random.random((40, 16)) < 0.05).add_prefix("sample ")
    frame = pd.concat([pd.DataFrame([tissue], columns=frame.columns), frame])
    frame.insert(0, "gene", ["Tissue", *(f"gene{number}" for number in range(40))])
    app.open()
    app.upload(upload_of(frame))
    assert "Estimated" in app.text()
    app.click("Show more")
    app.choose("Outline the groups", "Ellipse: 95% of rows")
    traces = app.traces("scores")
    # Rows with estimates are drawn by a second trace of their group.
    liver, lung = (
        [x for trace in traces if trace.get("name") == name for x in trace["x"]]
        for name in ("liver", "lung")
    )
    assert (len(liver), len(lung)) == (8, 8) and max(liver) * min(lung) < 0
    assert [t.get("name") for t in traces].count("outline") == 2


def test_a_questionnaire_to_a_recommended_k_and_rotated_loadings(app):
    random = np.random.default_rng(0)
    scale = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    attitudes = np.repeat(random.normal(size=(300, 3)), 4, axis=1)
    answers = np.clip(np.round(2 + random.normal(attitudes, 0.6)), 0, 4).astype(int)
    names = [f"{topic} {number}" for topic in ("pay", "team", "boss") for number in range(1, 5)]
    app.open()
    app.upload(upload_of(pd.DataFrame(scale[answers], columns=names)))
    app.go("Variables")
    app.click("Rotate three components")
    app.click("Heatmap", "tab")
    loadings = np.abs(app.traces("loading-map")[0]["z"])
    assert (loadings > 0.7).sum(axis=0).tolist() == [4, 4, 4]
    assert np.sort(loadings)[:, :2].max() < 0.25


def test_reference_and_new_batches_to_the_flagged_ones_and_the_variable_to_blame(app):
    random = np.random.default_rng(1)
    names = ["feed", "flow", "pressure", "yield", "acid", "viscosity"]

    def batches(count, prefix, spread):
        hidden = np.repeat(random.normal(0, spread, (count, 2)), 3, axis=1)
        frame = pd.DataFrame(random.normal(50 + hidden, 0.2 * spread), columns=names).round(3)
        return frame.assign(batch=[f"{prefix}-{number}" for number in range(count)])

    new = batches(6, "new", 0.5)
    new.loc[4, "pressure"] += 5
    new.loc[1, "acid"] -= 3
    app.open()
    app.upload(upload_of(batches(80, "good", 1)))
    app.go("Outliers")
    app.click("New rows", "tab")
    app.upload(upload_of(new), "New rows to check")
    expect(app.page.get_by_role("heading", level=1)).to_be_in_viewport()
    assert "2 of 6 new rows are past a 95% limit" in app.text()
    assert re.search("2 new rows stand far out, led by new-4, .* mainly in pressure", app.text())
    past = app.traces("new-outliers")[1]
    app.page.mouse.click(*app.pixel("new-outliers", past["x"][0], past["y"][0]), delay=100)
    app.settle()
    assert "new-1 breaks the pattern of the other rows.\n\nacid is" in app.text()


def test_markup_is_shown_as_typed_and_nothing_leaves_the_machine(app):
    # The links point at this server, so that a leak would be seen without reaching anything else.
    image, tag = f"![a]({app.address}/leak)", "<img src=leak><b>x</b>"
    frame = animals().rename(
        columns={
            "length": "![a](leak)**b**",
            "mass": tag,
            "speed": "$a$ %{x} :red[y]",
            "kind": "[k](leak) <a href=leak>",
        }
    )
    frame.iloc[:, 5] = np.array([image, tag, "**bold** www.leak"])[np.arange(60) % 3]
    frame["name"] = [f"<img src=leak{row}>![](leak)" for row in range(60)]
    requests = []
    app.page.on("request", lambda request: requests.append(request.url))
    app.open()
    app.upload(upload_of(frame, "![n](leak)<i>.csv"))
    for typed in (tag, "![a](leak)**b**", "$a$ %{x} :red[y]", "**bold** www.leak"):
        assert typed in app.chart("scores").locator(".plot").text_content()
    assert tag in app.text()
    analyse = ["Data", "Components", "Variables", "Reconstruction", "Outliers", "Export"]
    for page in [*analyse, "Step by step", "Playground", "Applications"]:
        app.go(page)
        for tab in [None, *app.page.get_by_role("tab").all()[1:]]:
            if tab:
                tab.click()
                app.settle()
            assert app.page.locator("img[src*=leak], a[href*=leak]").count() == 0
    own = (app.address, "data:", "blob:")
    assert [url for url in requests if "leak" in url or not url.startswith(own)] == []
