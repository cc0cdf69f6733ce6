"""Arranging a block's answers on the Data page."""

from tests.tables.test_answers import MADE_UP, csv, survey
from tests.ui.pages import Pages


def test_a_refused_survey_is_ordered_rearranged_undone_and_restored():
    pages = Pages("data").upload(csv(survey(MADE_UP)).encode())
    pages.click("Analyse them in this order")
    pages.space.choose({"data_tab": "Answers"})

    def order():
        (scale,) = pages.result.table.scales
        return [*scale.steps]

    first = order()
    pages.run().click("Down")
    assert order() == [first[1], first[0], *first[2:]]
    pages.set("answer missing 0", True)
    assert order() == [first[0], *first[2:]]
    pages.click("Reverse the order").click("Undo").restart()
    assert order() == [first[0], *first[2:]]
    assert len(pages.result.variables) == 6
