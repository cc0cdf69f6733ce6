import gc
import weakref

import numpy as np
import pytest

from pca_explorer.analysis import fitted
from pca_explorer.analysis import run as running
from pca_explorer.choices import Source
from tests.data import VARIABLES, animals, csv, reference
from tests.ui.pages import ANALYSE, LEARN, Pages


def eigenvalues(frame, standardize=True):
    found = reference(frame[VARIABLES], standardize)[0].explained_variance_
    return ", ".join(f"{value:,.4f}" for value in found)


@pytest.fixture
def pages():
    return Pages(variance_open="True").upload(csv(animals()))


def test_the_first_screen_is_a_finished_example():
    assert "Two components keep 96% of the variation." in Pages().text


def test_an_upload_needs_no_click_and_no_repeat(pages):
    assert eigenvalues(animals()) in pages.text
    assert eigenvalues(animals(), standardize=False) in pages.set("scaling", False).text
    assert eigenvalues(animals()) in pages.click("Standardize").text


def test_changing_k_or_page_neither_reads_nor_fits_and_choices_survive(pages, monkeypatch):
    monkeypatch.delattr(running, "read_table")
    monkeypatch.delattr(fitted, "fit")
    pages.set("k", 3).set("colour", "home")
    for page in ANALYSE:
        assert pages.go(page).app.slider(key="k").value == 3
    assert pages.result.colour == "home"


def test_k_by_share(pages):
    shares = np.cumsum(reference(animals()[VARIABLES])[0].explained_variance_ratio_)
    for target in (40, 80, 97, 100):
        assert pages.set("keep share", target).result.k == 1 + np.sum(shares < target / 100 - 1e-9)


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\0\0", b"a,b\n1.5,2\n", b"a\n1.5\n2.5\n4\n"]
)
def test_bad_input_leaves_the_analysis_and_the_choices(pages, content):
    pages.set("k", 3).upload(content, "bad.csv")
    assert ("bad.csv could not be analysed" in pages.text) != ("bad.csv is a picture" in pages.text)
    assert eigenvalues(animals()) in pages.text
    assert pages.result.k == 3


def test_a_rejected_file_can_be_read_another_way(pages):
    pages.upload(b"id,year,size\n1,2001,4.5\n2,2002,3.1\n3,2002,8.2\n4,2005,1.7\n", "thin.csv")
    assert "thin.csv could not be analysed" in pages.text
    assert pages.set("retry decimal", ".").space.rejection.project.options.decimal == "."
    assert pages.click("Make them variables").result.variables == ("id", "year", "size")


def test_nothing_of_an_old_file_survives(pages):
    pages.set("k", 3).set("scaling", False).set("colour", "home")
    pages.space.leave_out(np.array([1]))
    pages.space.select(np.array([2]))
    pages.run()
    other = animals()
    other.loc[30, "mass"] += 500
    pages.upload(csv(other))
    assert eigenvalues(other) in pages.text
    assert eigenvalues(other) != eigenvalues(animals())
    assert (pages.result.k, pages.result.colour, pages.result.rows) == (2, "kind", 60)
    assert len(pages.space.page.focus.selected) == 0


def test_an_old_table_is_released_whichever_pages_showed_it(pages):
    pages.space.select(np.array([2]))
    for page in ANALYSE + LEARN[:2]:
        pages.go(page)
    old = weakref.ref(pages.result.table), weakref.ref(pages.result.fitted)
    pages.go("explore").upload(csv(animals(seed=1))).run()
    gc.collect()
    assert [each() for each in old] == [None, None]


def test_own_data_waits_while_an_example_is_shown(pages):
    pages.set("k", 3).set("data", "wine")
    assert pages.result.rows == 178
    assert (pages.set("data", "own").result.rows, pages.result.k) == (60, 3)


def test_find_leave_out_and_undo(pages):
    pages.set(f"find {pages.space.tables_seen}", "ANIMAL B27")
    assert "1 row selected" in pages.text
    assert eigenvalues(animals().drop(27)) in pages.click("Leave out and refit").text
    assert eigenvalues(animals()) in pages.click("Undo").text


def test_find_prefers_the_exact_label():
    pages = Pages().upload(csv(animals().assign(name=[f"S{row}" for row in range(60)])))
    key = f"find {pages.space.tables_seen}"
    assert pages.set(key, "s1").space.page.focus.selected.tolist() == [1]
    assert len(pages.set(key, "S").space.page.focus.selected) == 60
    assert pages.click("Clear selection").app.text_input(key=key).value == ""


def test_outliers_says_which_row_is_explained_and_left_out():
    frame = animals()
    frame.loc[30, "mass"] *= 20
    pages = Pages("outliers").upload(csv(frame))
    odd, other = frame["name"][[30, 4]]
    assert f"The most unusual row: {odd}" in pages.text
    pages.space.change({"row": 4})
    assert f"The row you picked: {other}" in pages.run().text
    assert pages.click(f"Leave out {other} and refit").result.project.settings.excluded_rows == (4,)
    pages.click("Undo").click(f"Show the most unusual, {odd}")
    assert pages.click(f"Leave out {odd} and refit").result.project.settings.excluded_rows == (30,)


def test_generated_data_that_are_uploaded_again_keep_their_numbers():
    pages = Pages(data="tilted-2d")
    before, content = pages.result.model.eigenvalues, pages.result.project.source.data
    assert "it starts with Standardize on" in pages.text
    assert (pages.upload(content).result.model.eigenvalues == before).all()
    assert pages.result.project.source.name == "table.csv"


def test_names_and_flips_hold_on_every_page(pages):
    before = pages.result.model.weights
    pages.go("variables").set("name 0", "Size").set("flips", True)
    assert (pages.result.model.weights[:, 0] == -before[:, 0]).all()
    assert "PC1: Size" in pages.go("explore").text
    assert "PC1: Size" in pages.go("groups").text


def test_a_link_carries_a_view_there_and_back():
    pages = Pages(data="factors", seed="7").set("k", 3).set("scaling", False).set("axes 1", 2)
    address = {
        name: value if isinstance(value, str) else value[0]
        for name, value in pages.app.query_params.items()
    }
    assert address == {"data": "factors", "seed": "7", "k": "3", "scaling": "none", "axes": "[0,2]"}
    assert Pages(**address).charts == [each | {"revision": 0} for each in pages.charts]


@pytest.mark.parametrize(
    "bad",
    [
        {"data": "x"},
        {"k": "-1"},
        {"k": "99"},
        {"colour": "nope"},
        {"size": "1e99"},
        {"axes": "[0"},
        {"variables_tab": "x"},
    ],
)
def test_a_bad_value_in_a_link_falls_back_with_a_notice(bad):
    pages = Pages("variables", **bad)
    assert f"The link has a value for {next(iter(bad))}" in pages.text
    assert (pages.result.rows, pages.result.k, pages.result.colour) == (150, 2, "species")


def test_a_link_obeys_the_limits():
    pages = Pages(data="factors", size="1000000", variables="20000")
    assert "which is the limit" in pages.text


def test_uploaded_data_never_goes_into_the_address(pages):
    assert dict(pages.set("colour", "home").app.query_params) == {}


def test_nor_does_a_table_that_was_joined_to_an_example():
    pages = Pages(data="wine")
    pages.space.change(
        {"joined": Source("mine.csv", b"cultivar,secret\nclass_0,a\nclass_1,a\nclass_2,b\n")}
    )
    assert pages.run().set("colour", "secret").result.colour == "secret"
    pages.space.change({"joined": None})
    assert "secret" not in str(pages.run().app.query_params)
    assert "secret" not in str(pages.restart().app.query_params)


def test_nor_does_a_column_that_a_lesson_was_given(pages):
    pages.space.choose({"target": "home"})
    assert "home" not in str(pages.set("data", "wine").app.query_params)
    assert pages.click("Undo").space.choices["target"] == "home"
    assert "home" not in str(pages.click("Redo").app.query_params)


def test_a_link_to_a_row_opens_on_its_reconstruction():
    assert "What does one row lose?" in Pages("reconstruction", data="iris", row="5").text
    assert "What does one row lose?" not in Pages("reconstruction", data="iris").text
