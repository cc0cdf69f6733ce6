"""One visitor's state: their choices, the last result that those gave, and the way back."""

import threading
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import streamlit as st

from pca_core import Progress
from pca_explorer.analysis.cloud import Focus, Window
from pca_explorer.analysis.gist import starting_k
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.run import run
from pca_explorer.analysis.ways_out import UnusableTableError
from pca_explorer.arrays import Indices
from pca_explorer.choices import Project, Source
from pca_explorer.memo import Memo
from pca_explorer.notice import InputError, Notice, out_of_memory, shorten
from pca_explorer.tables.samples.generators import GENERATORS
from pca_explorer.tables.table import Table
from pca_explorer.topics.glossary import explained, own_terms
from pca_explorer.ui.history import History
from pca_explorer.ui.samples import Sample, sample_project
from pca_explorer.ui.work import (
    DRAFT,
    OWN,
    PASTED,
    PASTED_NAME,
    PLACES,
    TYPED,
    Work,
    data_key,
    is_own,
    new_piece,
)

_ABOUT_THE_DATA = {"target", "figure", "crossed"}  # page choices that name a column or component
_PREPARATIONS = ("kind", "derivative", "log")


@dataclass(frozen=True)
class Rejection:
    """Input that failed. Its project is kept, so that a remedy needs no second upload."""

    notice: Notice
    project: Project | None = None
    table: Table | None = None  # if it was read, and only its analysis failed
    memo: Memo = field(default_factory=lambda: Memo(2), compare=False)  # for a look at the file


@dataclass
class PageState:
    """What the user is pointing at in one table. It is neither undone nor stored."""

    focus: Focus = field(default_factory=Focus)
    new_row: int | None = None  # the one that was clicked
    periods: Mapping[object, tuple[float, float]] = field(default_factory=dict)  # by axis of time
    title: str = ""  # of the open page
    arose_on: Mapping[str, str] = field(default_factory=dict)  # each message's page
    dismissed: frozenset[str] = frozenset()  # messages


class Workspace:
    def __init__(self, work: Work) -> None:
        self.project = work.project  # as the user wants it; ahead of `shown` until the next run
        self.shown: Result | None = None
        self.choices = dict(work.choices)  # of single pages, such as the open tab
        self.history = History()
        self.rejection: Rejection | None = None
        self.bad_link_values: list[str] = []
        self.is_from_link = False
        self.from_link: set[str] = set()  # page choices that are yet to be checked
        self.page = PageState()
        self.tables_seen = 0  # in a widget's key, this makes it start afresh with each table
        self.fits_seen = 0  # and this resets a plot's zoom with each fit
        self._present = work  # where the history stands; a change joins it once it is shown
        self._same_step = False  # whether that change completes the last step
        self._way_back: tuple[History, Work] | None = None  # until an undo or a redo is shown
        self._working = threading.Lock()

    @property
    def result(self) -> Result:
        assert self.shown is not None
        return self.shown

    @property
    def work(self) -> Work:
        return replace(self._present, choices=dict(self.choices))

    @property
    def up_to_date(self) -> bool:
        return self.shown is not None and self.shown.project is self.project

    def twin(self) -> Self:
        """One that goes its own way from here, for a tab that was reloaded or duplicated."""
        twin = copy(self)
        twin.choices, twin.page = dict(self.choices), copy(self.page)
        twin.bad_link_values, twin.from_link, twin._working = [], set(), threading.Lock()
        return twin

    # Changes

    def open(self, project: Project, same_step: bool = False) -> None:
        self.project, self.rejection, self.bad_link_values = project, None, []
        self._same_step = same_step

    def change(self, changes: Mapping[str, Any]) -> None:
        self.open(self.project.changed(changes))

    def retry(self, changes: Mapping[str, Any]) -> None:
        """Try the rejected project again, with a remedy."""
        if self.rejection and self.rejection.project:
            self.open(self.rejection.project.changed(changes))

    def stop(self) -> None:
        if self._way_back:
            self._enter(*self._way_back)
            self._way_back = None
        if self.shown:
            self.open(self.shown.project)
            self._present = replace(self._present, project=self.project)
        else:
            self._give_way_to_example()

    def _give_way_to_example(self) -> None:
        """The first work was never shown, so there is nothing to go back to."""
        old = self.work
        self.open(sample_project())
        self._present = replace(self._present, project=self.project)
        self.choose(dict.fromkeys(_ABOUT_THE_DATA), same_step=True)
        self._record(old)
        self.rejection = Rejection(_not_opened(old.project.source))

    def leave_out(self, rows: Indices) -> None:
        excluded = np.union1d(np.array(self.project.settings.excluded_rows, np.intp), rows)
        self.change({"excluded_rows": tuple(excluded.tolist())})

    def choose(self, choices: Mapping[str, str | None], same_step: bool = False) -> None:
        """Change page choices. None takes one away."""
        old, merged = self.work, {**self.choices, **choices}
        self.choices = {name: text for name, text in merged.items() if text is not None}
        if not same_step and not choices.keys() <= PLACES:
            self._record(old)

    def use_photo(self, photo: Source | None) -> None:
        old, self._present = self.work, replace(self._present, photo=photo)
        self._record(old)

    def select(self, rows: Indices) -> None:
        self.page.focus = replace(self.page.focus, selected=rows)

    def zoom(self, space: str, window: Window | None) -> None:
        merged = {**self.page.focus.windows, space: window}
        windows = {name: each for name, each in merged.items() if each}
        self.page.focus = replace(self.page.focus, windows=windows)

    def visit(self, title: str) -> None:
        messages = (each.message for each in self.result.notices)
        self.page.arose_on = {each: self.page.arose_on.get(each, title) for each in messages}
        self.page.title = title

    def dismiss(self, notices: Iterable[Notice]) -> None:
        self.page.dismissed |= {each.message for each in notices}

    # Undo and redo

    def undo(self) -> None:
        if self.project is not self._present.project:  # a change that is still being worked out
            self.stop()
        elif self.history.past:
            self._travel(*self.history.back(self.work))

    def redo(self) -> None:
        if self.history.future:
            self._travel(*self.history.forward(self.work))

    def take_up(self, work: Work) -> None:
        """Continue other work, as one change, at the place where it was left."""
        if work.own and not is_own(work.project):  # it was offered under its file's name
            choices = {n: text for n, text in work.choices.items() if n not in _ABOUT_THE_DATA}
            work = replace(work, project=work.projects[0], choices=choices)
        self._travel(self.history.after(self.work, work), work)
        self.choices = dict(work.choices)

    def _record(self, old: Work) -> None:
        if old != self.work:
            self.history = self.history.after(old, self.work)

    def _travel(self, history: History, work: Work) -> None:
        self._way_back = self._way_back or (self.history, self.work)
        self._enter(history, work)

    def _enter(self, history: History, work: Work) -> None:
        places = PLACES
        if data_key(work.project.source) != data_key(self._present.project.source):
            places -= _ABOUT_THE_DATA
        # These names belong to this project's own fit. As a copy, `run` leaves them in place.
        view = replace(work.project.view, names=dict(work.project.view.names))
        self.open(replace(work.project, view=view))
        self.history = history
        self._present = replace(
            work,
            project=self.project,
            own={**self._present.own, **work.own},  # an undone upload stays in the list of data
            joined_to=self._present.joined_to | work.joined_to,
        )
        here = {name: text for name, text in self.choices.items() if name in places}
        self.choices = here | {
            name: text for name, text in work.choices.items() if name not in places
        }

    # The result

    def refresh(self, progress: Progress | None = None) -> None:
        """Bring the result up to date. After bad input, the analysis on screen stays."""
        # A click starts a new run at once; it waits here, and finds the old run's work done.
        with self._working:
            latest = self.shown
            while not self.up_to_date:
                project = self.project
                try:
                    latest = run(project, latest, progress)
                    if self._wants_k(project, latest) and (k := starting_k(latest)) != latest.k:
                        latest = run(latest.project.changed({"k": k}), latest, progress)
                except UnusableTableError as error:
                    self._reject(project, error.notice, error.table)
                except InputError as error:
                    self._reject(project, error.notice)
                except MemoryError:
                    self._reject(project, out_of_memory().notice)
                except Exception:
                    self.stop()  # or every later run would meet the same fault
                    raise
                else:
                    if project is self.project:
                        self._show(latest)

    def _wants_k(self, project: Project, new: Result) -> bool:
        """A file of the user's that has no k yet, or is prepared anew at the suggested k."""
        if data_key(project.source) != OWN:
            return False
        if not (project.resolved or project.opened_from) and project.view.k is None:
            return True
        old, is_change = self.shown, project is not self._present.project
        return bool(
            old
            and is_change
            and old.project.source is project.source
            and old.view.k == project.view.k
            and any(old.project.value(name) != project.value(name) for name in _PREPARATIONS)
            and not (new.rotation or new.view.cluster_count)  # which rest on k
            and old.k == starting_k(old)
        )

    def _reject(self, project: Project, notice: Notice, table: Table | None = None) -> None:
        if self.shown is None and self.rejection and self.rejection.project:
            raise InputError(notice.code, notice.message)  # not even the first example is allowed
        if project is self.project:
            self.stop()
            self.rejection = Rejection(notice, project, table)

    def _show(self, result: Result) -> None:
        before, old, is_change = self.shown, self.work, self.project is not self._present.project
        # The result's own project: `run` may have found its rows, names and flips again.
        self.shown, self.project, self._way_back = result, result.project, None
        self._present = _showing(self._present, result.project)
        if before is None:
            return
        if before.file_table is not result.file_table:
            self.page, self.tables_seen = PageState(), self.tables_seen + 1
        if before.fitted is not result.fitted:
            self.page.focus, self.fits_seen = Focus(self.page.focus.selected), self.fits_seen + 1
        if is_change and not self._same_step:
            self._leave_behind(old)
            self._record(old)

    def _leave_behind(self, old: Work) -> None:
        """What belonged to the old data does not pass to the new."""
        source = self.project.source
        key = data_key(source)
        if key != data_key(old.project.source):
            self.choose(dict.fromkeys(_ABOUT_THE_DATA), same_step=True)
        if source.name != old.project.source.name:  # it may have no times, or no new rows
            self.choose({"outliers_tab": None})
        if isinstance(source, Sample) or source in old.files:
            return
        if key == TYPED:
            self.choose({DRAFT: None}, same_step=True)
        elif key in old.own and old.own[key].source.name == PASTED_NAME != source.name:
            self.choose({PASTED: None})
        if key in old.own:
            self._present = replace(self._present, piece=new_piece())


def _showing(work: Work, project: Project) -> Work:
    """With this project, remembered for when the user comes back to its data."""
    source = project.source
    own = {**work.own, data_key(source): project}
    work = replace(work, project=project, own={k: each for k, each in own.items() if is_own(each)})
    if not isinstance(source, Sample):
        return work
    if source.key in GENERATORS:
        work = replace(work, recipes={**work.recipes, source.key: source.recipe})
    return replace(work, joined_to=work.joined_to | {source.key}) if project.joined else work


def _not_opened(source: Source) -> Notice:
    return Notice(
        "not-opened",
        "warning",
        f"Opening {shorten(source.name, 60)} was stopped, so what you see is an example. "
        "Undo opens it again, with your choices.",
    )


def as_html(text: str) -> str:
    """Escaped, with tooltips; but a column called "weight" is not the technical word."""
    return explained(text, own_terms(workspace().result))


def workspace() -> Workspace:
    found: Workspace = st.session_state["workspace"]
    return found
