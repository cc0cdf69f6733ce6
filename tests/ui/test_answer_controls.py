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


def test_the_open_block_stays_open_through_a_change():
    second = survey(["Never", "Sometimes", "Often", "Always"]).add_prefix("more ")
    agreeing = survey(["Strongly disagree", "Disagree", "Agree", "Strongly agree"])
    pages = Pages("data").upload(csv(agreeing.join(second)).encode())
    pages.space.choose({"data_tab": "Answers"})
    pages.run().set("answer block", pages.result.table.scales[1].columns[0])
    pages.click("Reverse the order").click("Down")
    assert [[*each.steps][:2] for each in pages.result.table.scales] == [
        ["Strongly disagree", "Disagree"],
        ["Often", "Always"],
    ]
