import base64
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from pca_explorer.analysis.run import run
from pca_explorer.choices import Source
from pca_explorer.cli import main
from pca_explorer.exports.project import project_bytes, project_from
from pca_explorer.exports.report import report_bytes
from tests.browser.driver import points, upload_of
from tests.browser.test_saving import unfold
from tests.data import VARIABLES, analysed, animals, csv, reference
from tests.exports.everything import Report, everything, read_csv, read_sheets


def save(app, label):
    return app.download(app.page.get_by_role("button", name=label).first)


def open_project(app, data):
    app.open("export")
    app.upload({"name": "saved.pca", "mimeType": "application/octet-stream", "buffer": data})


def coloured(image):
    return np.count_nonzero(np.asarray(image.convert("HSV"))[..., 1] > 100)


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def test_page_command_line_workbook_and_report_give_the_same_numbers(app, tmp_path, capsys):
    frame = animals()
    pca, scores = reference(frame[VARIABLES], standardize=False)
    app.open("export")
    app.upload(upload_of(frame))
    app.toggle("Standardize")
    (tmp_path / "table.csv").write_bytes(csv(frame))
    main(["analyze", f"{tmp_path}/table.csv", "--scaling=none", "--json", f"--out={tmp_path}"])

    assert_allclose(points(app.traces("scores")), scores[:, :2], rtol=1e-6)
    assert_allclose(json.loads(capsys.readouterr().out)["eigenvalues"], pca.explained_variance_)
    saved = [save(app, label) for label in ("Scores (CSV)", "Excel workbook", "Report")]
    written = [(tmp_path / n).read_bytes() for n in ("scores.csv", "results.xlsx", "report.html")]
    for table, workbook, page in (saved, written):
        sheets, report = read_sheets(workbook), Report(page)
        assert_allclose(read_csv(table)[["PC1", "PC2"]], scores[:, :2])
        assert_allclose(sheets["Rows"][["PC1", "PC2"]], scores[:, :2])
        assert_allclose(sheets["Eigenvalues"]["Eigenvalue"], pca.explained_variance_)
        drawn = json.loads(report.drawings[0])["figure"]["data"]
        assert_allclose(points(drawn), scores[:, :2], rtol=1e-6)
        eigenvalues = report.numbers("Eigenvalues and shares")[:, 0]
        assert_allclose(eigenvalues, pca.explained_variance_, atol=1e-4)
        assert_allclose(report.numbers("Weights"), pca.components_[:2].T, atol=1e-4)


def test_a_saved_project_reopens_in_a_new_browser_as_it_was(visit):
    first, second = visit(), visit()
    open_project(first, project_bytes(everything()))
    first.step("Components kept", -1)
    first.type("Title", "Mine")
    unfold(first, "Colours and points")
    first.choose("Palette", "Bright")
    picker = first.page.get_by_test_id("stColorPickerBlock").first
    assert (
        picker.evaluate("block => getComputedStyle(block).backgroundColor") == "rgb(68, 119, 170)"
    )
    picker.click()
    first.page.get_by_test_id("stColorPickerPopover").locator("input").first.fill("#ff0000")
    first.page.get_by_text("How do I take").click()
    first.settle()
    saved = save(first, "Project")

    open_project(second, saved)
    wanted = {"k": 2, "titles": {"scores": "Mine"}, "palette": "bright"}
    wanted = everything().changed(wanted | {"group_colours": {"fish": "#ff0000"}})
    again = project_from(Source("again", save(second, "Project")))
    for part in ("options", "settings", "view", "style"):
        assert getattr(again, part) == getattr(wanted, part)
    assert second.traces("scores") == first.traces("scores")
    assert second.page.get_by_label("Title", exact=True).input_value() == "Mine"
    assert save(second, "New rows") == save(first, "New rows")

    second.upload({"name": "cut.pca", "mimeType": "application/zip", "buffer": saved[:-50]})
    assert "project file is damaged" in second.text()


def test_figures_are_saved_whole_and_on_white_from_a_dark_page(visit):
    app = visit(color_scheme="dark")
    rows = 3500  # more than the screen draws
    choices = {
        "arrows": 0,
        "width_cm": 10,
        "height_cm": 8,
        "dpi": 254,
        "titles": {"scores": "<b>1%"},
    }
    open_project(app, project_bytes(analysed(animals(rows), **choices).project))
    assert len(points(app.traces("scores"))) < rows
    assert elements(save(app, "↓ SVG"), "image")  # as on screen: a sample, over the density
    app.toggle("Draw every row (up to 20,000)")
    assert "are drawn as points" not in app.text()  # the caption is the saved figure's

    svg = save(app, "↓ SVG")
    drawn = [path for path in elements(svg, "path") if "point" in path.get("class", "").split()]
    assert len(drawn) == rows and not elements(svg, "image")
    assert ElementTree.fromstring(svg).get("width") == "10cm"
    assert "<b>1%" in ["".join(text.itertext()) for text in elements(svg, "text")]
    assert {*re.findall(rb"font-family: ([^;]*)", svg)} == {
        b"Arial, Helvetica, 'Liberation Sans', sans-serif"
    }
    assert b"non-scaling-stroke" not in svg

    png = Image.open(io.BytesIO(save(app, "↓ PNG")))
    assert_allclose(png.size, [1000, 800], atol=2)
    assert_allclose(png.info["dpi"], 254, atol=0.02)
    assert png.convert("RGBA").getpixel((2, 2)) == (255, 255, 255, 255)
    assert np.asarray(png.convert("L"))[:80].min() < 60  # the title is in dark ink


def test_a_download_has_the_value_that_was_just_typed(app):
    def fill(label, text):
        app.settle()
        app.page.get_by_label(label, exact=True).first.fill(text)  # and no Enter

    app.open("export?data=tilted-2d")
    unfold(app, "Exact size")
    fill("Rows", "50")
    assert len(read_csv(save(app, "Download as CSV"))) == 50
    fill("Title", "Just typed")
    assert b"Just typed" in save(app, "↓ SVG")
    fill("Resolution (dpi)", "100")
    assert project_from(Source("saved", save(app, "Project"))).style.dpi == 100
    fill("Resolution (dpi)", "9000")
    app.page.get_by_role("button", name="↓ PNG").click()
    expect(app.page.get_by_label("Resolution (dpi)", exact=True)).to_be_focused()


def test_a_3d_figure_is_embedded_as_pixels_and_another_can_be_chosen(app):
    open_project(app, project_bytes(analysed(animals(), axes=(0, 1, 2), dpi=96).project))
    (image,) = elements(save(app, "↓ SVG"), "image")
    address = image.get("{http://www.w3.org/1999/xlink}href")
    pixels = Image.open(io.BytesIO(base64.b64decode(address.split(",")[1])))
    assert coloured(pixels) > 500
    app.choose("Topic", "Contributions")
    app.choose("Figure", "Quality")
    assert "cos² on PC1" in save(app, "↓ SVG").decode()


def test_a_slow_file_is_prepared_on_request_and_dropped_when_it_is_out_of_date(app):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 1200))).add_prefix("v")
    open_project(app, project_bytes(analysed(wide).project))
    assert "Prepare: Excel workbook" in app.text()
    app.click("Prepare: Excel workbook")
    assert len(read_sheets(save(app, "Excel workbook"))["Weights"]) == 1200
    app.toggle("Standardize")
    assert "Prepare: Excel workbook" in app.text()


def test_the_report_draws_and_saves_its_figures_offline(visit, tmp_path):
    app, troubles = visit(offline=True), []
    (tmp_path / "report.html").write_bytes(
        report_bytes(run(everything().changed({"axes": (0, 1, 2)})))
    )
    app.page.on("pageerror", troubles.append)
    app.page.on("console", lambda message: message.type == "error" and troubles.append(message))
    app.page.on("request", lambda to: to.url.startswith("http") and troubles.append(to.url))
    app.page.goto((tmp_path / "report.html").as_uri())
    app.page.evaluate("window.drawn")
    assert app.page.locator(".js-plotly-plot").count() == app.page.locator("figure").count() > 10
    assert_allclose(Image.open(io.BytesIO(save(app, "↓ PNG"))).size, [738, 591], atol=2)
    app.page.emulate_media(media="print")
    assert coloured(Image.open(io.BytesIO(app.page.locator(".still").first.screenshot()))) > 200
    assert not troubles
