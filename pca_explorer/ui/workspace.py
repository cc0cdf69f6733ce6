"""One visitor's state: their choices, and the last result that those gave."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import streamlit as st

from pca_core import Progress
from pca_explorer.analysis.arrays import Indices
from pca_explorer.analysis.choices import Project
from pca_explorer.analysis.cloud import Focus, Window
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.run import run
from pca_explorer.notices import InputError, Notice, interface
from pca_explorer.sections.glossary import explained, terms_in
from pca_explorer.ui.samples import Sample, sample_project

_EXCLUSIONS = ("excluded_rows", "excluded_groups")
_MOST_UNDOS = 20


@dataclass(frozen=True)
class Rejection:
    """Input that failed. Its project is kept, so that a remedy needs no second upload."""

    notice: Notice
    project: Project | None = None


@dataclass
class PageState:
    """All that belongs to one file, besides its project."""

    focus: Focus = field(default_factory=Focus)
    undo: list[dict[str, Any]] = field(default_factory=list)
    new_row: int | None = None  # the one that was clicked
    choices: dict[str, str] = field(default_factory=dict)  # of single pages, such as the open tab


@dataclass
class Workspace:
    project: Project  # as the user wants it; ahead of `shown` until the next run
    shown: Result | None = None
    own: Project | None = None  # the user's own data, to come back to from an example
    joined_to: set[str] = field(default_factory=set)  # samples that a table of theirs was added to
    rejection: Rejection | None = None
    bad_link_values: list[str] = field(default_factory=list)
    from_link: set[str] = field(default_factory=set)  # page choices that are yet to be checked
    page: PageState = field(default_factory=PageState)
    tables_seen: int = 0  # in a widget's key, this makes it start afresh with each table
    fits_seen: int = 0  # and this resets a plot's zoom with each fit
    _working: threading.Lock = field(default_factory=threading.Lock)

    @property
    def result(self) -> Result:
        assert self.shown is not None
        return self.shown

    @property
    def up_to_date(self) -> bool:
        return self.shown is not None and self.shown.project is self.project

    def open(self, project: Project) -> None:
        self.project, self.rejection, self.bad_link_values = project, None, []

    def change(self, changes: Mapping[str, Any]) -> None:
        if changes.keys() & _EXCLUSIONS:
            before = {name: getattr(self.project.settings, name) for name in _EXCLUSIONS}
            self.page.undo = [*self.page.undo, before][-_MOST_UNDOS:]
        self.open(self.project.changed(changes))

    def retry(self, changes: Mapping[str, Any]) -> None:
        """Try the rejected project again, with a remedy."""
        if self.rejection and self.rejection.project:
            self.open(self.rejection.project.changed(changes))

    def stop(self) -> None:
        self.open(self.shown.project if self.shown else sample_project())

    def leave_out(self, rows: Indices) -> None:
        excluded = np.union1d(np.array(self.project.settings.excluded_rows, np.intp), rows)
        self.change({"excluded_rows": tuple(excluded.tolist())})
        self.select(rows[:0])

    def undo(self) -> None:
        if self.page.undo:
            settings = replace(self.project.settings, **self.page.undo.pop())
            self.open(replace(self.project, settings=settings))

    def select(self, rows: Indices) -> None:
        self.page.focus = replace(self.page.focus, selected=rows)

    def zoom(self, space: str, window: Window | None) -> None:
        self.page.focus = replace(self.page.focus, windows={space: window} if window else {})

    def refresh(self, progress: Progress | None = None) -> None:
        """Bring the result up to date. After bad input, the analysis on screen stays."""
        # A click starts a new run at once; it waits here, and finds the old run's work done.
        with self._working:
            while not self.up_to_date:
                project = self.project
                try:
                    self._show(run(project, self.shown, progress))
                    if project is self.project:  # its rows may have been counted anew
                        self.project = self.result.project
                except InputError as error:
                    self._reject(project, error.notice)
                except MemoryError:
                    self._reject(project, interface.out_of_memory().notice)
                except Exception:
                    self.stop()  # or every later run would meet the same fault
                    raise

    def _reject(self, project: Project, notice: Notice) -> None:
        if self.shown is None and self.rejection and self.rejection.project:
            raise InputError(notice.code, notice.message)  # not even the first example is allowed
        if project is self.project:
            self.stop()
            self.rejection = Rejection(notice, project)

    def _show(self, result: Result) -> None:
        before, source = self.shown, result.project.source
        if before is not None and before.table is not result.table:
            old = before.project.source
            same_sample = (
                isinstance(old, Sample) and isinstance(source, Sample) and old.key == source.key
            )
            choices = self.page.choices if old is source or same_sample else {}
            same_rows = old is source and before.project.settings == result.project.settings
            self.page = PageState(undo=self.page.undo if same_rows else [], choices=choices)
            self.tables_seen += 1
        if before is not None and before.fitted is not result.fitted:
            self.page.focus, self.fits_seen = Focus(self.page.focus.selected), self.fits_seen + 1
        self.shown = result
        if not isinstance(source, Sample):
            self.own = result.project
        elif result.project.joined:
            self.joined_to.add(source.key)


def as_html(text: str) -> str:
    """Escaped, with tooltips; but a column called "weight" is not the technical word."""
    result = workspace().result
    own_words = result.fitted.short_results.get("terms", lambda: terms_in(result.table.roles))
    return explained(text, own_words)


def workspace() -> Workspace:
    found: Workspace = st.session_state["workspace"]
    return found
