"""Whose label is it? Measured on what the browser has drawn, and again on the saved SVG."""

import json
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from pca_explorer.analysis.cloud import Focus
from pca_explorer.figures.theme import to_json
from pca_explorer.topics import explore
from tests.browser.driver import upload_of
from tests.data import analysed

DRAW = """async ([figure, width, height]) => {
  document.body.innerHTML = "<div id=plot></div><div id=saved></div>";
  await Plotly.newPlot(plot, figure.data, { ...figure.layout, width, height });
  pcaLabels.untangle(plot, "#fff");
  pcaLabels.untangle(plot, "#fff");
  const rows = [...plot.querySelectorAll(".trace")].map((e) => e.__data__[0].trace.customdata);
  saved.innerHTML = Plotly.Snapshot.toSVG(plot, "svg", 1);
  const box = (each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    return [left, top, right, bottom];
  };
  const ends = (line) => [1, 2].map((end) => {
    const [x, y] = ["x", "y"].map((letter) => line[letter + end].baseVal.value);
    const place = new DOMPoint(x, y).matrixTransform(line.getScreenCTM());
    return [place.x, place.y];
  });
  return [plot, saved].map((root) => ({
    area: box(root.querySelector("svg")),
    points: [...root.querySelectorAll(".trace")].flatMap((trace, at) =>
      (rows[at] ?? []).map((row, index) => [row, box(trace.querySelectorAll(".point")[index])])),
    labels: [...root.querySelectorAll(".textpoint text")]
      .filter((text) => text.style.visibility !== "hidden")
      .map((text) => [
        text.textContent, box(text), [...text.parentNode.querySelectorAll("line")].map(ends),
      ]),
    titles: [...root.querySelectorAll(".xtitle, .ytitle")].map(box),
  }));
}"""


@pytest.fixture(scope="module")
def draw(browser):
    page = browser.new_page()
    page.add_script_tag(path=files("plotly") / "package_data/plotly.min.js")
    page.add_script_tag(path=files("pca_explorer") / "figures/labels.js")
    yield lambda figure, *size: page.evaluate(DRAW, [json.loads(to_json(figure)), *size])
    page.close()


def places(rows, seed):
    rng = np.random.default_rng(seed)
    values = rng.standard_t(5, (rows, 2)) @ rng.normal(size=(2, 4)) + rng.normal(size=(rows, 4))
    frame = pd.DataFrame(values).add_prefix("quite a long measurement ")
    return frame.assign(place=[f"P{'w' * rng.integers(12)} {row}" for row in range(rows)])


def distances(box, points):
    return np.hypot(*(points - np.clip(points, box[:2], box[2:])).T)


def owners(drawn):
    """The rows that are named, each checked to be the one that a reader would take."""
    centres = {row: np.reshape(box, (2, 2)).mean(axis=0) for row, box in drawn["points"]}
    everyone, found = np.array([*centres.values()]), []
    for name, box, leaders in drawn["labels"]:
        if not name.startswith("P"):
            continue
        found.append(row := int(name.split()[1]))
        if leaders:
            ((start, end),) = np.array(leaders)
            assert np.hypot(*(start - centres[row])) < 7 and distances(box, end[None]) < 2, name
        else:
            assert distances(box, centres[row][None]) <= distances(box, everyone).min() + 0.5, name
    return found


@pytest.mark.parametrize(
    ("seed", "rows", "labels", "size"),
    [
        (0, 40, True, (660, 380)),
        (1, 170, True, (900, 600)),
        (2, 170, "extremes", (302, 265)),
        (3, 1200, "extremes", (660, 380)),
        (4, 400, False, (500, 400)),
    ],
)
def test_a_label_is_nearest_its_own_point_or_has_a_line_to_it(draw, seed, rows, labels, size):
    result = analysed(places(rows, seed), point_labels=labels)
    buried = np.argsort(np.hypot(result.score(0), result.score(1)))[:3]
    screen, saved = draw(explore.scores(result, Focus(np.sort(buried))).figure, *size)
    named = owners(screen)
    assert named == owners(saved) and len(named) == len({*named})
    assert {*buried} <= {*named}
    assert len(named) >= {True: 25, "extremes": 7, False: 3}[labels]
    left, top, right, bottom = screen["area"]
    for box in [*screen["titles"], *(box for _, box, _ in screen["labels"])]:
        assert box[0] > left - 1 and box[1] > top - 2 and box[2] < right + 1 and box[3] < bottom + 1


def test_the_names_of_a_hidden_group_go_with_it(draw):
    frame = places(30, 0).assign(side=["east", "west"] * 15)
    figure = explore.scores(analysed(frame), Focus()).figure
    next(each for each in figure["data"] if each["name"] == "west")["visible"] = "legendonly"
    named = owners(draw(figure, 900, 600)[0])
    assert len(named) > 10 and not any(row % 2 for row in named)


def test_a_found_row_is_named_and_counted_on_a_laptop(app):
    app.page.set_viewport_size({"width": 1366, "height": 650})
    app.open()
    frame = places(170, 1)
    name = frame["place"][np.abs(frame.iloc[:, :4]).sum(axis=1).argmin()]
    app.upload(upload_of(frame))
    label = app.chart("scores").get_by_text(name, exact=True).filter(visible=True)
    assert label.count() == 0
    app.type("Find a row", name)
    assert label.count() == 1
    assert 0 < app.page.get_by_text("1 row selected:").bounding_box()["y"] < 620
    app.click("Keep named")
    app.click("Clear selection")
    assert label.count() == 1
