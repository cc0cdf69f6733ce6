"""The preview on Export is the file: in its ranges, labels and legend, at any size."""

import base64
import io
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from pca_explorer.exports.project import project_bytes
from tests.data import VARIABLES, analysed, animals, reference

TITLE = "δ13C in <b>twelve</b> groups of cores from the shelf, 5% of all that were taken that year"
SITES = [f"Agricultural research station of the north, plot {number}" for number in range(1, 13)]

# Every text as the browser sets it, and whether it lies on the paper.
TEXTS = """(svg) => {
  const holder = document.body.appendChild(document.createElement("div"));
  holder.innerHTML = svg;
  const paper = holder.firstChild.getBoundingClientRect();
  const texts = [...holder.querySelectorAll("text")].map((text) => {
    const { left, right, top, bottom } = text.getBoundingClientRect();
    const past = [paper.left - left, right - paper.right, paper.top - top, bottom - paper.bottom];
    return [text.textContent, Math.max(...past) < 2];
  });
  holder.remove();
  return texts;
}"""

WATCH_STATUS = """() => {
  const status = document.querySelector(".pca-chart .status");
  const look = (done) => /^(Copying…)?$/.test(status.textContent) || done(status.textContent);
  window.told = new Promise((done) =>
    new MutationObserver(() => look(done)).observe(status, { childList: true }));
}"""

PASTE = """() => { window.pasted = new Promise((done) => addEventListener("paste", (event) => {
  const held = event.clipboardData;
  done([held.getData("text/html"), [...held.files].map((file) => file.type)]);
})) }"""


def start(app, frame, path="export", **choices):
    app.open(path)
    data = project_bytes(analysed(frame, **choices).project)
    app.upload({"name": "saved.pca", "mimeType": "application/octet-stream", "buffer": data})


def preview(app):
    app.settle()
    image = app.page.locator(".preview[aria-busy=false]")
    image.wait_for()
    return image.evaluate("async (image) => (await fetch(image.src)).text()")


def saved(app, kind):
    return app.download(app.page.locator(f"[data-format={kind}]").first)


def unfold(app, name):
    app.page.get_by_test_id("stExpander").get_by_text(name).click()
    app.settle()


def parts(svg, kind):
    every = ElementTree.fromstring(svg).iter()
    return [each for each in every if kind in each.get("class", "").split()]


def words(svg, kind):
    texts = [text for part in parts(svg, kind) for text in part.findall(".//{*}text")]
    seen = [text for text in texts if not re.search(r"(^| )opacity: 0;", text.get("style", ""))]
    return ["".join(text.itertext()) for text in seen if text.get("class") != "halo"]


def place(element):
    return np.array(re.match(r"translate\((.*?),(.*?)\)", element.get("transform")).groups(), float)


def read_off(svg):
    """The x of each point, as a reader would take it from the ticks."""
    ticks = [place(tick.find("{*}text"))[0] for tick in parts(svg, "xtick")]
    numbers = [float(text.replace("−", "-")) for text in words(svg, "xtick")]
    (plot,) = ElementTree.fromstring(svg).findall(".//*[@class='scatterlayer mlayer']/..")
    across = [place(each)[0] for each in parts(svg, "plotly-customdata")]
    return np.sort(np.polyval(np.polyfit(ticks, numbers, 1), place(plot)[0] + np.array(across)))


def difference(one, other):
    size = (one.width // 2, one.height // 2)
    small = (each.convert("RGB").resize(size, Image.Resampling.BOX) for each in (one, other))
    first, second = (np.asarray(each.filter(ImageFilter.BoxBlur(1)), float) for each in small)
    return np.abs(first - second).max()


def test_preview_and_files_agree_over_sizes_and_palettes(app):
    frame = animals().assign(site=SITES * 5)
    choices = {"colour": "site", "arrows": 0, "point_labels": True, "dpi": 254}
    start(app, frame, titles={"scores": TITLE}, **choices)
    scores = np.sort(reference(frame[VARIABLES])[1][:, 0])
    unfold(app, "Exact size")
    unfold(app, "Colours and points")
    for width, height, palette, colour in [
        (8.5, 7, "Muted", "rgb(204, 102, 119)"),
        (17, 10, "Greys", "rgb(85, 85, 85)"),
    ]:
        app.type("Width (cm)", str(width))
        app.type("Height (cm)", str(height))
        app.choose("Palette", palette)
        shown, svg = preview(app), saved(app, "svg").decode()
        assert svg == shown
        assert_allclose(read_off(svg), scores, atol=0.03)
        assert {*words(svg, "textpoint")} <= {*frame["name"]} and words(svg, "textpoint")
        heading, *legend = words(svg, "legend")
        assert heading == "site" and sorted(int(n.split()[-1]) for n in legend) == [*range(1, 13)]
        assert colour in ElementTree.tostring(parts(svg, "legend")[0]).decode()
        assert " ".join(words(svg, "title")) == TITLE
        assert [text for text, whole in app.page.evaluate(TEXTS, svg) if not whole] == []
        assert f'width="{width}cm" height="{height}cm"' in svg

        png = Image.open(io.BytesIO(saved(app, "png")))
        assert png.size == (100 * width, 100 * height)
        app.page.mouse.move(0, 0)
        expect(app.page.locator(".pca-chart .status")).to_be_hidden()
        screen = Image.open(io.BytesIO(app.page.locator(".preview").screenshot()))
        assert difference(screen, png) < 90

    pdf = saved(app, "pdf")
    box = re.search(rb"/MediaBox ?\[([^]]*)", pdf)[1].split()
    assert_allclose(np.array(box, float)[2:] * 2.54 / 72, [17, 10], atol=0.01)
    assert b"/FontFile" in pdf and not re.search(rb"/Subtype ?/Image", pdf)


def test_a_hidden_group_stays_hidden_and_a_selection_is_saved_only_if_asked(app):
    frame = animals()
    start(app, frame, "", colour="kind", arrows=0, point_labels=False)
    app.type("Find a row", "animal a0")
    plot = app.chart("scores").locator(".plot")
    plot.locator(".traces").filter(has_text="dog").locator(".legendtoggle").click()
    drawn = plot.locator(".scatterlayer .trace").filter(has=app.page.locator(".point"))
    expect(drawn).to_have_count(3)
    from_explore = saved(app, "svg").decode()
    app.go("Export")
    svg = preview(app)
    scores = reference(frame[VARIABLES])[1][frame["kind"] != "dog", 0]
    for each in (svg, from_explore):
        assert words(each, "legend") == ["kind", "cat", "fox"] and "animal a0" not in each
        assert_allclose(read_off(each), np.sort(scores), atol=0.03)
    assert not plot.locator(".main-svg").count()  # until it is asked for
    app.click("Zoom or hide groups")
    plot.locator(".traces").filter(has_text="fox").locator(".legendtoggle").click()
    expect(drawn).to_have_count(2)
    app.click("Slide", "radio")  # which brings the preview back
    assert words(preview(app), "legend") == ["kind", "cat"]
    assert "Not shown: dog; fox." in app.page.get_by_text("Copy caption").get_attribute("data-copy")
    app.page.get_by_label("Save selection").check()
    assert words(preview(app), "textpoint") == ["animal a0"]

    unfold(app, "Axes and legend")
    app.type("Axis title across", "Size & <i>shape")
    app.choose("Legend", "None")
    app.toggle("Grid lines")
    bare = preview(app)
    assert words(bare, "g-xtitle") == ["Size & <i>shape"] and not words(bare, "legend")
    assert parts(svg, "xgrid") and not parts(bare, "xgrid")


def test_a_small_heatmap_lists_every_group(app):
    frame = animals(48).assign(kind=[f"kind {number}" for number in range(24)] * 2)
    start(app, frame.drop(columns="home"), colour="kind", width_cm=8, height_cm=6, font_size=20)
    app.choose("Topic", "Clustered")
    svg = preview(app)
    assert {*words(svg, "legend")} == {*frame["kind"]}
    assert all(whole for _, whole in app.page.evaluate(TEXTS, svg))
    assert "The text was reduced" in app.text()
    cells = Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]*)', svg)[1])))
    assert cells.height > 100  # one pixel for each of the four variables would be blurred
    app.choose("Topic", "Correlations")
    assert words(preview(app), "xtick") == VARIABLES  # the last one too, which slants past the plot


def test_text_shrinks_rather_than_print_one_name_on_another(app):
    size = {"width_cm": 7, "height_cm": 6, "font_size": 16}
    start(app, animals(), named_rows=tuple(range(10)), arrows=0, point_labels=False, **size)
    app.page.evaluate("(svg) => (document.body.innerHTML = svg)", preview(app))
    boxes = [each.bounding_box() for each in app.page.locator(".textpoint text:not(.halo)").all()]
    assert len(boxes) == 10
    for a, b in combinations(sorted(boxes, key=lambda box: box["x"]), 2):
        assert b["x"] > a["x"] + a["width"] - 2 or abs(a["y"] - b["y"]) > a["height"] / 2


def test_a_copied_figure_pastes_as_a_picture_of_its_size(app):
    app.open("export")
    assert pasted(app) == ["image/png"]
    app.page.evaluate("delete Navigator.prototype.clipboard")  # as without HTTPS
    assert pasted(app) == []


def pasted(app):
    """Copies and pastes. Gives the types of the files that come with the HTML."""
    app.page.evaluate(WATCH_STATUS)
    app.page.locator("[data-format=copy]").click()
    assert app.page.evaluate("window.told") == "Copied: now paste it"
    app.page.evaluate(PASTE)
    app.page.keyboard.press("ControlOrMeta+V")
    html, files = app.page.evaluate("window.pasted")
    assert re.search(r"width: ?18cm; ?height: ?13cm", html)
    image = Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]*)', html)[1])))
    assert image.size == (2126, 1535)
    return files
