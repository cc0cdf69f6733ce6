"""No page may fail, or show a number that is not one, whatever the table and the clicks."""

import os
import random
import re

import numpy as np
import pandas as pd
import pytest

from pca_explorer.exports.project import project_json
from pca_explorer.ui.work import PLACES
from tests.data import animals, csv
from tests.ui.pages import ANALYSE, LEARN, Pages

ROUNDS = int(os.environ.get("AWKWARD_ROUNDS", "1"))
CLICKS = 25


def noise(rows, variables):
    values = np.random.default_rng(rows).normal(size=(rows, variables))
    return pd.DataFrame(values).add_prefix("v")


NAMES = [
    "**b** ![i](http://127.0.0.1/i.png)",
    "<i>$x$ %{y}</i>",
    "長さ" * 150,
    "PC1",
    "Row",
    "طول",
    "1e3",
]
TABLES = {
    "two rows": animals(2),
    "three rows": animals(3),
    "two variables": animals()[["length", "mass"]],
    "one component": noise(20, 1).assign(
        v1=lambda each: 2 * each["v0"], v2=lambda each: -each["v0"]
    ),
    "wide": noise(4, 17),
    "all but one constant": noise(20, 1).assign(a=0.1, b=7.5),
    "500 groups": animals(1000).assign(kind=[f"g{row // 2}" for row in range(1000)]),
    "huge and tiny": noise(30, 4) * [1e140, 1e-140, 1, 1e9] + [0, 0, 1e12, 0],
    "odd names": animals().set_axis(NAMES, axis=1),
    "gaps": animals().mask(np.random.default_rng(0).random((60, 7)) < 0.3),
    "repeated rows": pd.concat([animals(3)] * 8),
    "thousands of rows": animals(3500),
}
FOLDS = [name for name in PLACES if name.endswith("_open")]
TABS = {
    "data": ("data_tab", ["Table as read", "Gaps", "Prepare", "Add groups"]),
    "components": ("components_tab", ["Stability", "All pairs", "Cross-validation"]),
    "reconstruction": ("reconstruction_tab", ["One row", "Reconstruction error"]),
    "outliers": ("outliers_tab", ["Unusual rows", "New rows", "Over time"]),
    "groups": ("groups_tab", ["Groups and batches", "Find clusters", "Heatmap"]),
    "variables": (
        "variables_tab",
        ["Heatmap", "Correlation circle", "Contributions", "Correlations"],
    ),
}


def assert_sane(pages):
    assert not re.search(r"\b(nan|inf)\b", pages.text, re.IGNORECASE), pages.text


@pytest.mark.parametrize("name", TABLES)
def test_every_page_and_tab(name):
    pages = Pages(**dict.fromkeys(FOLDS, "True")).upload(csv(TABLES[name]))
    assert (pages.space.rejection is None) == (name != "all but one constant"), pages.text
    for page in [*ANALYSE, "step_by_step"]:
        assert_sane(pages.go(page))
        key, tabs = TABS.get(page, ("", []))
        for tab in tabs:
            pages.space.choices[key] = tab
            assert_sane(pages.run())


def numbers(pages):
    result = pages.result
    return project_json(result.project), result.scores().tolist(), pages.space.choices.get("points")


def act(pages, chance):
    """One thing that a user might do next."""
    app, roll = pages.app, chance.random()
    if roll < 0.06:
        return pages.upload(csv(chance.choice([*TABLES.values()])))
    if roll < 0.3:
        page = chance.choice(ANALYSE + LEARN[:2])
        if page in TABS:
            pages.space.choices[TABS[page][0]] = chance.choice(TABS[page][1])
        return pages.go(page)
    if roll < 0.36:
        pages.space.select(np.unique(chance.choices(range(pages.result.table.rows), k=3)))
        return pages.run()
    if roll < 0.41:
        before, history = numbers(pages), pages.space.history
        if roll < 0.39:
            assert pages.reload().space.history == history
        else:
            pages.restart()
        assert numbers(pages) == before
        return pages
    if roll < 0.56 and pages.space.history.past:
        before = numbers(pages)
        assert_sane(pages.click("Undo"))
        if roll < 0.52:
            assert numbers(pages.click("Redo")) == before
        return pages
    widgets = [
        *app.button,
        *app.toggle,
        *app.selectbox,
        *app.slider,
        *app.text_input,
        *app.number_input,
    ]
    widget = chance.choice([each for each in widgets if not each.disabled])
    if widget.type == "button":
        widget.click()
    elif widget.type == "toggle":
        widget.set_value(not widget.value)
    elif widget.type == "selectbox":
        widget.set_value(option_values(widget)[chance.randrange(len(widget.options))])
    elif widget.type == "text_input":
        widget.set_value(chance.choice(["", "1", "a", *NAMES])[:40])
    else:
        value = min(widget.min + chance.choice([0, 1, 40]), widget.max or np.inf)
        widget.set_value(value if isinstance(widget.value, float) else int(value))
    return pages.run()


def option_values(selectbox):
    """AppTest only knows the options' wording; ours are the keys of a dict of wordings."""
    return [*getattr(selectbox.format_func, "__self__", selectbox.options)]


@pytest.mark.parametrize("seed", range(ROUNDS * len(TABLES)))
def test_random_clicks(seed):
    chance = random.Random(seed)
    pages = Pages(**dict.fromkeys(FOLDS, "True")).upload(
        csv([*TABLES.values()][seed % len(TABLES)])
    )
    for _ in range(CLICKS):
        assert_sane(act(pages, chance))
