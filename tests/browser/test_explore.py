import re
import urllib.error
import urllib.request

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.driver import places, points, serving, upload_of
from tests.data import VARIABLES, animals, reference


def named(traces, name):
    return next(trace for trace in traces if trace.get("name") == name)


def x_range(app, key):
    return app.chart(key).locator(".plot").evaluate("plot => plot._fullLayout.xaxis.range")


def test_upload_k_and_standardize_give_the_right_numbers_in_all_four_plots(visit):
    app, frame = visit(), animals()
    values = frame[VARIABLES].to_numpy()
    app.open()
    app.upload(upload_of(frame))
    for fold in ("Explained variance and eigenvalues", "Original variables and eigenvectors"):
        app.page.get_by_text(fold).click()
        app.settle()
    app.choose("Variable across", "length")
    app.choose("Variable up", "speed")
    for k, standardize in [(2, True), (3, False)]:
        if not standardize:
            app.go("Explore")
            app.step("Components kept (k)", 1)
            app.toggle("Standardize")
        pca, scores = reference(values, standardize)
        scale = values.std(axis=0, ddof=1) if standardize else 1
        assert_allclose(points(app.traces("scores")), scores[:, :2], atol=1e-6)
        assert_allclose(
            named(app.traces("variance"), "Kept")["y"], pca.explained_variance_ratio_[:k]
        )
        arrows = 2 * np.sqrt(pca.explained_variance_)[:, None] * pca.components_ * scale
        tips = (values.mean(axis=0) + arrows)[:k, [0, 2]]
        labels = [each for each in app.traces("eigenvectors") if "PC1" in each.get("text", ())]
        assert_allclose(places(labels[-1]), tips)
        app.go("Reconstruction")
        rebuilt = scores[:, :k] @ pca.components_[:k] * scale + values.mean(axis=0)
        assert_allclose(points(app.traces("overlay")), values[:, [0, 2]])
        assert_allclose(places(named(app.traces("overlay"), "rebuilt")), rebuilt[:, [0, 2]])


def test_a_deep_link_works_on_a_cold_server_under_a_base_path(visit):
    with serving(STREAMLIT_SERVER_BASE_URL_PATH="class/pca") as address:
        app = visit(f"{address}/class/pca")
        app.open("reconstruction?data=four-points")
        assert_allclose(places(named(app.traces("overlay"), "rebuilt"))[0], [5.600332, 12.074385])
        app.step("Components kept (k)", 1)
        app.reload()
        assert "come back exactly" in app.text()
        assert b"<svg" in app.download(app.chart("overlay").get_by_role("button", name="SVG"))


def test_a_lasso_on_grouped_points_selects_exactly_those_rows(app):
    frame = animals()
    frame.loc[0, "mass"] = np.nan
    app.open()
    app.upload(upload_of(frame))
    kept = frame.dropna()
    x = reference(kept[VARIABLES])[1][:, 0]
    middle = np.sort(x)[20:40]
    cut = (middle[1:] + middle[:-1])[np.diff(middle).argmax()] / 2  # well clear of any point
    low, high = (f(reference(kept[VARIABLES])[1][:, 1]) for f in (np.min, np.max))
    app.drag(
        "scores",
        [
            (cut, low - 0.1),
            (cut, high + 0.1),
            (x.max() + 0.2, high + 0.1),
            (x.max() + 0.2, low - 0.1),
        ],
    )
    assert f"{np.sum(x > cut)} rows selected" in app.text()
    saved = app.download(app.page.get_by_role("button", name="Download these rows"))
    assert re.findall(r"animal \w+", saved.decode()) == kept["name"][x > cut].tolist()

    kind = app.traces("scores")[0]["name"]
    app.chart("scores").locator(".legendtoggle").first.click()
    app.page.wait_for_function("document.querySelector('.plot').data[0].visible === 'legendonly'")
    left, right = x.min() - 0.2, x.max() + 0.2
    app.drag(
        "scores", [(left, low - 0.1), (left, high + 0.1), (right, high + 0.1), (right, low - 0.1)]
    )
    assert f"{np.sum(kept['kind'] != kind)} rows selected" in app.text()
    assert app.traces("scores")[0]["visible"] == "legendonly"


def test_zoom_and_selection_survive_colour_and_k_on_a_large_table(app):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 3))).add_prefix("v").round(4)
    scores = reference(frame)[1]
    app.open()
    app.upload(upload_of(frame.assign(side=np.resize(["east", "south", "west"], len(frame)))))
    assert app.page.get_by_role("slider").input_value() == "2"  # though its end has moved
    assert len(points(app.traces("scores"))) < 3000
    app.drag("scores", [(-1, -1), (-1, 1), (1, 1), (1, -1)])
    selected = int(re.search(r"([\d,]+) rows selected", app.text())[1].replace(",", ""))
    assert selected == pytest.approx((np.abs(scores[:, :2]) < 1).all(axis=1).sum(), rel=0.05)

    app.chart("scores").get_by_role("button", name="Zoom").click()
    app.drag("scores", [(1.5, 1.5), (2.5, 2.2)])
    zoomed = x_range(app, "scores")
    inside = (np.abs(scores[:, :2] - [2, 1.85]) < 0.25).all(axis=1)
    drawn = [row for trace in app.traces("scores") for row in trace.get("customdata", [])]
    assert set(np.flatnonzero(inside)) <= set(drawn)
    app.choose("Colour by", "v1")
    app.step("Components kept (k)", 1)
    assert x_range(app, "scores") == pytest.approx(zoomed, abs=0.05)
    assert f"{selected:,} rows selected" in app.text()
    app.go("Data")
    app.go("Explore")
    assert x_range(app, "scores") == pytest.approx(zoomed, abs=0.05)
    app.click("Reset view")
    assert x_range(app, "scores")[0] < scores[:, 0].min()
    assert "density of all rows" in app.chart("scores").inner_text()

    app.choose("Colour by", "side")
    shading = app.chart("scores").locator(".imagelayer image")
    expect(shading).to_have_count(1)
    app.chart("scores").locator(".legendtoggle").first.click()
    expect(shading).to_have_count(2)
    shown = "plot => plot.layout.images.filter((each) => each.visible).map((each) => each.name)"
    assert app.chart("scores").locator(".plot").evaluate(shown) == ["1", "2"]


def test_the_3d_camera_survives_a_change_of_colour(app):
    app.open("?data=wine&axes=[0,1,2]")
    plot = app.chart("scores").locator(".plot")
    eye = "plot => plot._fullLayout.scene._scene.getCamera().eye"
    before, box = plot.evaluate(eye), plot.bounding_box()
    app.page.wait_for_timeout(500)  # for so long after drawing, Plotly moves the camera itself
    app.page.mouse.move(box["x"] + 200, box["y"] + 200)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 320, box["y"] + 220, steps=3)
    app.page.mouse.up()
    app.settle()
    turned = plot.evaluate(eye)
    assert turned != pytest.approx(before, abs=0.1)
    app.choose("Colour by", "alcohol")
    assert plot.evaluate(eye) == pytest.approx(turned, abs=0.05)


def test_labels_do_not_overlap_and_follow_the_dark_theme(visit):
    app = visit(width=800, color_scheme="dark")
    app.open("?data=breast-cancer&arrows=30&point_labels=true")
    labels = app.chart("scores").locator(".textpoint text").filter(visible=True)
    boxes = labels.evaluate_all("all => all.map((each) => each.getBoundingClientRect().toJSON())")
    clashes = [
        (a, b)
        for index, a in enumerate(boxes)
        for b in boxes[:index]
        if min(a["right"], b["right"]) > max(a["left"], b["left"])
        and min(a["bottom"], b["bottom"]) > max(a["top"], b["top"]) + 4.5
    ]
    assert len(boxes) > 10
    assert clashes == []
    assert int(re.search(r"\d+", labels.first.evaluate("each => each.style.fill"))[0]) > 200


def test_other_host_names_are_refused(address):
    assert urllib.request.urlopen(address).status == 200
    with pytest.raises(urllib.error.HTTPError, match="400"):
        urllib.request.urlopen(urllib.request.Request(address, headers={"Host": "other.example"}))


def test_widgets_follow_when_their_wording_changes_or_they_were_hidden(app):
    app.open()
    app.upload(upload_of(animals(), "first.csv"))
    app.upload(upload_of(animals(seed=1), "second.csv"))
    app.toggle("Standardize")
    assert app.page.get_by_role("combobox", name="Data shown").input_value() == "Yours: second.csv"
    app.click("Show more")
    assert app.page.get_by_role("slider", name="Most arrows").input_value() == "1"  # of mass
    app.page.keyboard.press("Escape")
    app.go("Variables")
    app.type("Name it", "Size")
    app.toggle("Flip")
    assert app.page.get_by_role("combobox", name="Component").input_value() == "PC1: Size"


def test_back_goes_to_the_previous_page(app):
    app.open("?data=wine")
    app.go("Variables")
    app.go("Data")
    app.step("Components kept (k)", 1)
    app.page.go_back()
    app.settle()
    assert "What does each component mean?" in app.text()
