import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from msgspec import json
from PIL import Image

import pca_core.fitting
from pca_explorer.exports.project import project_bytes
from tests.data import animals, csv
from tests.ui.pages import Pages

WORKED = {
    "four-points": {
        2: ["(4 + 8 + 13 + 7) / 4 = 8", "(11 + 4 + 5 + 14) / 4 = 8.5"],
        3: ["/ 3 = 14", "/ 3 = −11", "/ 3 = 23"],
        4: [
            "λ² − 37λ + 201 = 0",
            "λ₁ = 30.3849 and λ₂ = 6.6151",
            "(−11, 16.3849)",
            "(−0.5574, 0.8303)",
            "variance is 10.02",
        ],
        5: ["= 4.3052", "= −3.7361", "= −5.6928", "= 5.1238"],
        6: ["= 5.6003", "= 12.0744"],
        7: ["the same answer", "30.38486430.384864", "−0.55738997−0.55738997"],
    },
    "cloud": {
        3: ["0.6822", "0.2309", "0.0988"],
        4: ["λ₁ = 0.7625 and λ₂ = 0.0185", "(0.9445, 0.3286)"],
        5: ["−0.6768", "1.0712", "−0.7279", "−2.3096", "−0.6301"],
        6: ["−0.6057", "−0.2265", "1.0452", "0.3479"],
        7: ["the same answer", "0.7625315"],
    },
}


def noise(rows, variables):
    values = np.random.default_rng(rows).normal(size=(rows, variables))
    return pd.DataFrame(values).add_prefix("v")


AWKWARD = {
    "two by two": noise(2, 2),
    "wide": noise(4, 17),
    "one component": noise(9, 1).assign(v1=lambda each: 2 * each["v0"]),
    "huge and tiny": noise(9, 2) * [1e100, 1e-100],
    "tiny": noise(9, 2) * 1e-140,
    "500 groups": animals(1000).assign(kind=[f"g{row // 2}" for row in range(1000)]),
    "thinned": noise(3500, 12),
}


def choose(pages, **choices):
    pages.space.choices.update({name: str(value) for name, value in choices.items()})
    return pages.run()


def picture(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return buffer.getvalue()


def upload_photo(pages, content):
    pages.app.main.file_uploader[0].set_value(("mine.png", content, "image/png"))
    return pages.run()


def validate_figures(pages):
    for chart in pages.charts:
        if "figure" in chart:
            go.Figure(json.decode(chart["figure"]))


@pytest.mark.parametrize("example", WORKED)
def test_the_worked_examples_are_on_the_page(example):
    pages = Pages("step_by_step").click({"cloud": "200 points"}.get(example, "Four points"))
    for step in range(2, 8):
        text = pages.click("Next").text
        assert f"Step {step} of 7" in text
        assert [each for each in WORKED[example].get(step, []) if each not in text] == []
        validate_figures(pages)
    assert "Step 6 of 7" in pages.click("Back").text


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables(name):
    pages = Pages("step_by_step").upload(csv(AWKWARD[name]))
    for standardize in (True, False):
        pages.set("scaling", standardize)
        assert pages.space.rejection is None
        for step in range(1, 8):
            assert not re.search(r"\b(nan|inf)\b", choose(pages, step=step).text)
        assert "the same answer" in pages.text
    assert "PC1 holds" in pages.go("playground").click("The data in the sidebar").text


def test_names_stay_text():
    name = "<i>$x$</i> **b**"
    pages = Pages("step_by_step").upload(csv(noise(5, 2).rename(columns={"v0": name})))
    for step in (1, 2, 3, 4, 6, 7):
        assert name in choose(pages, step=step).text
        assert not any("**b**" in each.value for each in [*pages.app.latex, *pages.app.markdown])


def type_in(pages, **cells):
    """AppTest has no grid, so this sends what the browser's would."""
    edits = {}
    for name, column in cells.items():
        for row, text in enumerate(column):
            edits.setdefault(row, {})[name] = text
    states = pages.app._tree.get_widget_states()
    edited = {"edited_rows": edits, "added_rows": [], "deleted_rows": []}
    states.widgets.add(id=pages.app.dataframe[0].proto.id, string_value=json.encode(edited))
    pages.app._run(states)
    return pages


def grid(pages):
    return pages.app.session_state["typed cells"]


def typing(pages):
    return pages.set("page own typing", True)


def test_a_typed_table_loses_nothing():
    pages = choose(Pages("step_by_step").upload(csv(animals())), step=3)
    type_in(typing(pages), x=["1", "2", "3", ""], y=["1", "two", "3", ""])
    pages.go("explore").go("step_by_step")
    assert "Row 2 of column y holds “two”" in pages.click("Use this table").text
    assert pages.result.rows == 60
    type_in(pages, y=["1", "5", "6"]).go("explore").go("step_by_step").click("Use this table")
    assert "cov(x, y) = ((−1) × (−3) + 0 × 1 + 1 × 2) / 2 = 2.5" in pages.text
    assert not pages.app.query_params
    assert pages.set("data", "own").set("k", 3).result.rows == 60
    assert pages.set("data", "typed").result.rows == 3
    assert pages.set("data", "own").result.k == 3


def test_the_grid_follows_a_reopened_typed_table_and_undo():
    pages = type_in(typing(Pages("step_by_step")).click("Use this table"), x=["2.5"])
    saved = project_bytes(pages.result.project)
    pages = typing(Pages("step_by_step").upload(saved, "analysis.pca"))
    assert grid(pages)["x"] == ["2.5", "8", "13", "7"]
    assert type_in(pages, x=["9"]).result.data.values[0, 0] == 9
    assert pages.click("Undo").result.data.values[0, 0] == 2.5
    assert grid(pages)["x"][0] == "2.5"
    assert grid(pages.click("Redo"))["x"][0] == "9"


def test_cells_that_are_not_in_use_are_own_work_and_can_be_undone():
    pages = typing(Pages("step_by_step"))
    assert not pages.space.work.own_names
    type_in(type_in(pages, x=["1"]), x=["2"])
    assert pages.space.work.own_names == ["Typed table"] and pages.result.rows == 150
    assert [grid(pages.click(each))["x"][0] for each in ("Undo", "Undo", "Redo")] == ["1", "4", "1"]


def test_the_line_goes_to_pc1():
    pages = Pages("playground", playground="Turn a line", line="0").click("Four points")
    assert "This line keeps 38%" in pages.text  # 14 of 37
    assert "This is PC1: it keeps 82%" in pages.click("Go to PC1").text


def test_a_unit_changes_only_the_unstandardized_pc1():
    pages = Pages("playground", playground="Change a unit").click("Four points")
    for unit, factor in [("centimetres", 1), ("millimetres", 10)]:
        covariance = [[14 * factor**2, -11 * factor], [-11 * factor, 23]]
        weight = abs(np.linalg.eigh(covariance)[1][0, -1])
        plain, standardized = pages.set("page unit", unit).charts
        assert f"{weight:.4f}" in plain["caption"]
        assert "(0.7071, −0.7071)" in standardized["caption"]
    validate_figures(pages)


@pytest.mark.parametrize("tab", ["Drag the points", "Turn a line", "Change a unit"])
def test_too_few_points(tab):
    assert "needs two points" in Pages("playground", playground=tab, points="1-1").text


@pytest.mark.parametrize(
    ("page", "name"),
    [("playground", "points"), ("step_by_step", "step"), ("applications", "photo_k")],
)
def test_a_bad_link_falls_back(page, name):
    assert f"a value for {name} that cannot be used" in Pages(page, **{name: "99"}).text


def test_points_from_a_file_never_reach_an_address():
    pages = Pages("playground").upload(csv(animals())).click("The data in the sidebar")
    assert not pages.app.query_params
    board = pages.charts[0]["points"]
    assert dict(pages.set("data", "wine").app.query_params).keys() == {"data"}
    assert pages.charts[0]["points"] == board
    assert "points" in pages.click("Ring").app.query_params


def test_the_playgrounds_address_stays_while_a_file_is_open():
    pages = Pages("playground", playground="Turn a line").upload(csv(animals())).click("Ring")
    address = dict(choose(pages.set("page line", 30), target="kind").app.query_params)
    assert address.keys() == {"playground", "points", "line"}
    assert Pages("playground", **address).charts == pages.charts
    assert "as you see it" in pages.text
    assert "cannot carry points from your table" in pages.click("The data in the sidebar").text
    assert "cannot carry your table" in pages.go("step_by_step").text


def test_a_bad_photo_leaves_the_last_one():
    pixels = np.random.default_rng(0).integers(0, 256, (40, 48), np.uint8)
    pages = upload_photo(Pages("applications", photo_k="3"), picture(pixels))
    stored = f"Rebuilt: {30 * 3 + 64 * 3 + 64} numbers"
    assert stored in pages.text
    assert "mine.png is not a picture" in upload_photo(pages, b"words").text
    assert stored in pages.text
    assert "640 × 427" in pages.click("Back to the sample photo").text
    assert stored in pages.click("Undo").text


@pytest.mark.parametrize(
    ("tab", "slider", "k", "expected"),
    [
        ("Compression", "photo_k", 2, "With two components"),
        ("Noise reduction", "noise_k", 64, "keeps all of the noise"),
        ("Faster machine learning", "classify_k", 1, "PCA does not help: less accurate"),
        ("Visualization", "view_k", 3, "Three components sort"),
    ],
)
def test_moving_k_fits_nothing(tab, slider, k, expected, monkeypatch):
    pages = Pages("applications", application=tab)
    monkeypatch.setattr(pca_core.fitting, "fit_rows", None)
    assert expected in pages.set(f"page {slider}", k).text
    validate_figures(pages)


def test_classifying_the_users_groups():
    pages = Pages("applications", application="Faster machine learning").upload(csv(animals()))
    assert "Each of 60 rows" in pages.set("page target", "kind").text
    pages.upload(csv(animals(6)))
    pages.space.change({"roles": {"kind": "group"}})
    assert "kind has too few rows" in pages.run().set("page target", "kind").text


def test_classifying_opens_on_a_gain_with_the_digits_one_click_away():
    pages = Pages("applications", application="Faster machine learning")
    assert "PCA helps: more accurate" in pages.text
    assert "Each of 150 rows" in pages.set("page target", "species").text
    assert "about as accurate" in pages.set("task", "Digits").text
    assert "Each of 1,797 rows" in pages.text


def test_a_typed_table_starts_unstandardized_and_keeps_its_choices_and_names():
    pages = typing(Pages("step_by_step")).click("Use this table")
    assert pages.result.model.eigenvalues[0] == pytest.approx(30.38486432)
    type_in(pages.set("k", 2).set("scaling", True), x=["1,000"])
    assert "1,000 is read as 1000" in pages.text and pages.result.data.values[0, 0] == 1000
    assert (pages.result.k, pages.result.scaling) == (2, "standard")
    for names in (["2019", "id"], ['a, "b"', "_index"], ["**mean**", "höhe"]):
        pages.set("typed name 0", names[0]).set("typed name 1", names[1])
        assert ([*pages.result.variables], pages.result.rows, pages.result.k) == (names, 4, 2)
    assert len({*pages.set("typed name 0", "höhe").result.variables}) == 2
    saved = project_bytes(pages.click("Undo").result.project)
    assert [*grid(typing(Pages("step_by_step").upload(saved, "a.pca")))][:2] == names


def test_practice_checks_each_step_and_shows_no_answer():
    pages = Pages("step_by_step", data="four-points", step="4", practice="True")

    def enter(*texts, start):
        for place, text in enumerate(texts, start):
            pages.app.main.text_input[place].set_value(text).run()
        return pages.text

    assert not re.search(r"30\.|8\.5|557|82%", pages.text) and not pages.charts
    assert "1 of 5 steps is right" in enter("8", "17/2", start=0)
    assert "you divided by n" in enter("10,5", "−8,25", "17,25", start=2)
    assert "/ 3 = −11" in pages.click("See it worked out").text
    pages.set("page step", 4).set("page practice", True)
    assert "took a row" in enter("0.154", "3.736", "0.119", "-4.009", start=9)
    assert "took a row" in pages.go("explore").go("step_by_step").restart().text
    assert not any("17" in text for text in pages.app.query_params.values())
    assert "Find the first" in pages.click("New exercise").text
    assert "took a row" in pages.click("Undo").text
    assert "Find the first" in pages.click("Clear my answers").text
    assert "30.3849" in pages.set("page practice", False).text


def test_a_link_gives_the_same_exercise():
    pages = Pages("step_by_step").upload(csv(animals())).set("page practice", True)
    assert "Start with a small, complete table" in pages.text
    gappy = animals(7).astype({"mass": float}).mask(lambda rows: rows == rows.loc[2, "mass"])
    assert "with no gaps" in pages.upload(csv(gappy)).text and pages.result.rows == 7
    other = Pages("step_by_step", **pages.click("New exercise").app.query_params)
    assert "Find the first" in other.text
    assert other.result.data.values.tolist() == pages.result.data.values.tolist()


def test_a_typed_table_from_the_first_release_keeps_its_numbers():
    """Its first cell was typed as 1,000, which was then read as 1."""
    saved = Path(__file__).with_name("released-typed.pca").read_bytes()
    pages = typing(Pages("step_by_step").upload(saved, "analysis.pca"))
    correlations = np.corrcoef([[1, 8, 13, 7], [11, 4.5, 5, 14], [1, 2, 9, 3]])
    assert pages.result.model.eigenvalues == pytest.approx(np.linalg.eigvalsh(correlations)[::-1])
    assert grid(pages)["x"] == ["1", "8", "13", "7"]


def test_a_worked_matrix_is_copied_as_numbers():
    pages = Pages("step_by_step", data="four-points", step="3")
    held = re.findall(
        r"data-copy='(.*?)'", "".join(each.proto.body for each in pages.app.get("html"))
    )
    assert json.decode(held[0])["rows"] == [["", "x", "y"], ["x", "14", "-11"], ["y", "-11", "23"]]
