"""Reversing a guess of the reader's on the page."""

import numpy as np

from tests.cli.test_guesses import PLANTS, coded
from tests.data import csv
from tests.ui.pages import Pages


def test_the_same_rows_stay_out_through_a_reversal_undo_redo_and_a_reload():
    pages = Pages("data").upload(PLANTS.encode())
    pages.space.change({"excluded_rows": (1, 4), "row": 5})
    next(each for each in pages.run().app.button if "extra-header" in str(each.key)).click()
    steps = [pages.run, lambda: pages.click("Undo"), lambda: pages.click("Redo"), pages.reload]
    for step, rows in zip(
        [*steps, lambda: pages.click("Leave such rows out")], [9, 8, 9, 9, 8], strict=True
    ):
        result = step().result
        assert result.table.rows == rows
        assert result.labels.of(np.array(result.project.settings.excluded_rows)) == ["box", "oak"]
        assert result.row_names(np.array([result.point])) == ["rue"]


def test_a_code_is_reversed_and_restored_where_it_is_shown():
    pages = Pages().upload(csv(coded()))
    assert pages.result.rows == 59
    assert pages.go("data").click("Treat -999 as a number").result.rows == 60
    assert pages.click("Treat -999 as missing").result.rows == 59
