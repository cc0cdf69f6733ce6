import gc
import io
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pca_explorer.choices import Project, Source
from pca_explorer.ui import history, workspace
from pca_explorer.ui.samples import sample_project
from pca_explorer.ui.work import Work
from pca_explorer.ui.workspace import Workspace
from tests.data import animals, csv
from tests.ui.pages import Pages


@pytest.fixture
def space():
    found = Workspace(Work(Project(Source("first.csv", csv(animals())))))
    found.refresh()
    return found


def do(space, action, *arguments):
    action(*arguments)
    space.refresh()
    return space.result


def enabled(pages):
    return [each.label for each in pages.app.sidebar.button if not each.disabled]


def test_every_kind_of_change_is_undone_and_redone_in_order():
    pages = Pages("playground")
    assert enabled(pages) == []
    changes = [
        lambda: pages.click("Ring"),
        lambda: pages.upload(csv(animals())),
        lambda: pages.go("explore").set("scaling", False),
        lambda: pages.click("Standardize"),  # a remedy
        lambda: pages.go("step_by_step").click("Four points"),
        lambda: pages.upload(csv(animals(20)), "other.csv"),
    ]

    def state():
        return pages.result.project, pages.space.choices.get("points")

    states = [state()]
    for change in changes:
        change()
        states.append(state())
    for before in reversed(states[:-1]):
        pages.click("Undo")
        assert state() == before
    assert enabled(pages) == ["Redo"]
    for after in states[1:]:
        pages.click("Redo")
        assert state() == after
    assert enabled(pages.click("Undo").set("scaling", True)) == ["Undo"]


def test_undo_passes_over_where_the_user_is():
    pages = Pages("step_by_step").set("k", 3).click("Next").click("Undo")
    assert pages.result.k == 2 and "Step 2 of 7" in pages.text


def test_it_does_so_in_continued_work_too(space):
    other = Work(sample_project("wine"), choices={"step": "3", "line": "30"})
    do(space, space.take_up, other)
    assert space.choices == other.choices
    do(space, space.change, {"k": 3})
    space.choose({"step": "4"})
    assert do(space, space.undo).k == 2 and space.choices == {"step": "4", "line": "30"}


def test_continued_work_opens_the_file_that_it_was_offered_as(space):
    mine = Project(Source("mine.csv", csv(animals(20))))
    assert do(space, space.take_up, Work(sample_project(), {"own": mine})).rows == 20


def test_pasted_cells_are_kept_until_another_file_takes_their_place():
    pages = Pages()
    pages.space.choose({"own pasting": "True"})
    pages.run().set("pasted", "a,b\n1.5,2\n3,5.5\n4,4\n").restart()
    assert pages.space.work.own_names == ["Pasted cells"] and not pages.app.query_params
    assert pages.click("Analyse these cells").result.rows == 3
    assert pages.upload(csv(animals())).space.work.own_names == ["table.csv"]


def test_restored_work_that_is_stopped_says_so_and_is_one_undo_away():
    pages = Pages().upload(csv(animals()), "mine.csv").set("k", 3)
    pages.space.choose({"target": "home"})
    restored = pages.app.session_state["workspace"] = Workspace(pages.space.work)
    restored.stop()
    assert "Opening mine.csv was stopped" in pages.run().text
    assert pages.result.rows == 150 and not pages.app.query_params
    assert (pages.click("Undo").result.rows, pages.result.k) == (60, 3)
    assert pages.space.choices["target"] == "home" and "was stopped" not in pages.text


def test_an_undone_upload_outlasts_the_next_step():
    pages = Pages().upload(csv(animals()), "a.csv").upload(csv(animals(20)), "b.csv").set("k", 3)
    pages.click("Undo").click("Undo").set("scaling", False).upload(csv(animals(30)), "c.csv")
    assert pages.app.selectbox(key="data").options[:2] == ["Yours: c.csv", "Undone: b.csv"]
    assert (pages.set("data", "undone 1").result.rows, pages.result.k) == (20, 3)
    assert not pages.space.history.undone


def test_an_example_keeps_its_second_file_while_another_is_shown():
    pages = Pages(data="wine")
    pages.space.change({"joined": Source("mine.csv", b"cultivar,site\nclass_0,a\nclass_1,b\n")})
    pages.run().set("data", "iris").restart()
    assert pages.set("data", "wine").result.project.joined.name == "mine.csv"
    pages.space.change({"joined": None})
    assert not pages.run().space.work.own_files


def test_a_refused_change_is_no_step(space):
    do(space, space.leave_out, np.array([0]))
    assert do(space, space.leave_out, np.arange(59)).rows == 59 and space.rejection
    assert do(space, space.undo).rows == 60 and not space.rejection
    assert not space.history.past


def test_undo_first_calls_off_a_change_under_way(space):
    do(space, space.change, {"k": 3})
    space.change({"scaling": "none"})
    result = do(space, space.undo)
    assert (result.k, result.scaling) == (3, "standard")


def test_a_stopped_undo_can_be_tried_again(space):
    do(space, space.change, {"k": 3})
    do(space, space.change, {"k": 1})
    space.undo()
    space.undo()
    assert do(space, space.stop).k == 1
    assert [do(space, space.undo).k, do(space, space.undo).k] == [3, 2]


def test_names_that_a_refit_moves_belong_to_its_step(space, monkeypatch):
    def moving(project, previous, progress):
        result = usual(project, previous, progress)
        if project.view.names is not previous.project.view.names:
            return result
        return replace(result, project=project.changed({"flips": (1,)}))

    do(space, space.change, {"flips": (0,)})
    usual = workspace.run
    monkeypatch.setattr(workspace, "run", moving)
    do(space, space.change, {"scaling": "none"})
    assert space.project.view.flips == (1,)
    result = do(space, space.undo)
    assert (result.flips, result.scaling) == ((0,), "standard")


def test_old_files_are_let_go_but_the_last_can_always_be_undone(space, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 100)
    first = weakref.ref(space.project.source)
    for name in ("second.csv", "third.csv"):
        do(space, space.open, Project(Source(name, csv(animals()))))
        do(space, space.change, {"k": 3})
    gc.collect()
    assert first() is None
    names = [do(space, space.undo).project.source.name for _ in range(4)]
    assert names == ["third.csv", "second.csv", "second.csv", "second.csv"]


def test_looking_at_an_example_does_not_cost_the_last_file(space, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 100)
    second = do(space, space.open, Project(Source("second.csv", csv(animals())))).project
    do(space, space.open, sample_project("wine"))
    do(space, space.open, second)
    assert [do(space, space.undo) for _ in range(3)][-1].project.source.name == "first.csv"


def test_steps_are_bounded_in_number_and_in_left_out_rows(space, monkeypatch):
    for step in range(history.MOST_STEPS + 5):
        space.choose({"line": str(step)})
    assert len(space.history.past) == history.MOST_STEPS
    monkeypatch.setattr(history, "MOST_BYTES", 2500)
    for rows in range(25, 31):
        do(space, space.leave_out, np.arange(rows))
    assert len(space.history.past) == 2


def test_a_generator_and_the_playground_outlive_a_change_of_data():
    pages = Pages("playground", data="clusters").set("recipe seed", 7).click("Four points")
    pages.upload(csv(animals())).set("data", "wine").set("data", "clusters")
    assert pages.result.project.source.recipe.seed == 7
    assert "PC1 holds 82%" in pages.text


def test_turning_the_table_keeps_the_logarithms(space):
    do(space, space.change, {"log": "all", "excluded_rows": (1,)})
    settings = space.project.changed({"samples_in": "columns"}).settings
    assert (settings.log, settings.excluded_rows) == ("all", ())


def test_a_header_row_belongs_to_its_sheet(space):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        animals().to_excel(writer, sheet_name="low", startrow=2, index=False)
        animals(30).to_excel(writer, sheet_name="top", index=False)
    do(space, space.open, Project(Source("book.xlsx", book.getvalue())))
    assert do(space, space.change, {"sheet": "low", "header_row": 3}).rows == 60
    assert do(space, space.change, {"sheet": "top"}).rows == 30


def test_a_refused_sheet_is_named_and_can_be_dismissed():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        animals().to_excel(writer, sheet_name="good", index=False)
        animals()[["mass"]].to_excel(writer, sheet_name="thin", index=False)
    pages = Pages().upload(book.getvalue(), "book.xlsx")
    pages.space.change({"sheet": "thin"})
    assert "Sheet “thin” could not be analysed" in pages.run().text
    assert "could not" not in pages.click("Dismiss").text
