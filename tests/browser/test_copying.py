import numpy as np
import pandas as pd

from tests.browser.driver import upload_of
from tests.browser.test_ranking import CLIPBOARD


def test_a_table_is_copied_as_cells_and_of_a_large_one_the_start(visit):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 9999, (600, 19)) / 100)
    frame = frame.add_prefix("v").assign(note="plain")
    frame.loc[:1, "note"] = ["=1+1", "</td><b>'é' & -->"]
    app = visit(permissions=["clipboard-read"])
    app.open("data")
    app.upload(upload_of(frame))
    app.click("Table as read", "tab")
    app.click("Copy the first 476 rows")  # 10,000 cells, in 21 columns
    header, *rows = app.page.evaluate(CLIPBOARD)
    assert header == ["Row", *frame] and len(rows) == 476
    assert [row[1] for row in rows] == [f"{value:.2f}" for value in frame["v0"][:476]]
    assert [row[-1] for row in rows[:2]] == ["'=1+1", "</td><b>'é' & -->"]
