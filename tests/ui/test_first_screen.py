"""The first screen's k and its banner."""

import numpy as np
import pandas as pd

from pca_explorer.analysis.gist import starting_k
from pca_explorer.exports.project import project_bytes
from tests.data import analysed, animals, csv
from tests.ui.pages import Pages


def four_factors():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(size=(200, 4)), 3, axis=1) + random.normal(0, 0.4, (200, 12))
    return pd.DataFrame(values).add_prefix("v").round(4)


def test_a_new_file_starts_at_the_suggested_k_and_a_saved_project_at_its_own():
    pages = Pages().upload(csv(four_factors()))
    assert pages.result.k == 4
    assert pages.set("k", 3).set("scaling", False).restart().result.k == 3
    assert pages.upload(csv(four_factors()[["v0", "v1", "v2"]])).result.k == 2
    assert pages.click("Undo").result.k == 3
    pages.upload(project_bytes(analysed(four_factors()).project), "saved.pca")
    assert pages.result.k == pages.set("scaling", False).result.k == 2


def test_k_is_suggested_again_after_a_preparation_unless_the_user_chose_it():
    """Some huge rows make one component of everything, until logarithms are taken."""
    frame = np.exp(four_factors())
    frame.iloc[::10] *= 50
    pages = Pages().upload(csv(frame))
    before = pages.result.k
    pages.space.change({"log": "all"})
    after = pages.run().result.k
    assert after == starting_k(pages.result) != before
    assert pages.click("Undo").result.k == before
    pages.set("k", 7).space.change({"log": "all"})
    assert pages.run().result.k == 7


def test_one_banner_which_stays_on_its_page_and_can_be_found_after_it_is_dismissed():
    frame = animals()
    frame.loc[:14, "speed"] = np.nan
    frame.loc[30, "mass"] *= 100
    pages, typo, gaps = Pages().upload(csv(frame)), "Check for a typing error", "Estimated 15"
    assert typo in pages.text and gaps not in pages.text
    assert typo not in pages.go("components").text
    assert typo in pages.go("explore").text
    for text in (pages.click("Dismiss").text, pages.reload().text):
        assert typo not in text and gaps not in text
    pages.app.session_state["data notes"] = True
    assert typo in pages.run().text and gaps in pages.text
