"""What can be undone and redone. A step holds choices and files, never a table or a fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from pca_explorer.choices import Project
from pca_explorer.limits import MEGABYTE
from pca_explorer.ui.work import OWN, Work

MOST_STEPS = 100
MOST_BYTES = 20 * MEGABYTE  # besides the large files that were replaced last
_ROW_BYTES = 40  # of one row's number in a tuple


@dataclass(frozen=True)
class History:
    past: tuple[Work, ...] = ()  # in all three, the nearest comes first
    future: tuple[Work, ...] = ()
    undone: tuple[Project, ...] = ()  # uploads that Redo no longer leads to

    def after(self, old: Work, new: Work) -> Self:
        """With one more change. It ends Redo, but an upload that only Redo held is set aside."""
        ahead = [step.own[OWN] for step in self.future if OWN in step.own]
        uploads = {each.source: each for each in ahead}  # each with its last choices
        uploads |= {each.source: each for each in self.undone if each.source not in uploads}
        held = {*old.files, *new.files}
        undone = [each for source, each in uploads.items() if source not in held]
        steps = [old, *self.past][:MOST_STEPS]
        return type(self)(tuple(_steps_that_fit(steps, new)), (), tuple(_uploads_that_fit(undone)))

    def back(self, present: Work) -> tuple[Self, Work]:
        return replace(self, past=self.past[1:], future=(present, *self.future)), self.past[0]

    def forward(self, present: Work) -> tuple[Self, Work]:
        return replace(self, past=(present, *self.past), future=self.future[1:]), self.future[0]


def _steps_that_fit(steps: Sequence[Work], present: Work) -> Iterator[Work]:
    """One large file of the user's is spared, and one large sample, so each can be gone back to."""
    held, room, spared = _sizes(present), MOST_BYTES, set[bool]()
    for count, step in enumerate(steps):
        more = {part: its for part, its in _sizes(step).items() if part not in held}
        kinds = {file in step.own_files for file in step.files if id(file) in more}
        if sum(more.values()) <= room:
            room -= sum(more.values())
        elif count and (not kinds or max(kinds) in spared):
            return
        else:
            spared |= kinds
        held |= more
        yield step


def _uploads_that_fit(uploads: Sequence[Project]) -> Iterator[Project]:
    yield from uploads[:1]
    room = MOST_BYTES
    for upload in uploads[1:]:
        if (room := room - sum(_sizes(Work(upload)).values())) >= 0:
            yield upload


def _sizes(work: Work) -> dict[int, int]:
    """Bytes of the parts that can be large, by identity, since steps share them."""
    left_out = [project.settings.excluded_rows for project in work.projects]
    sizes = {id(rows): _ROW_BYTES * len(rows) for rows in left_out}
    return sizes | {id(file): len(file.data) for file in work.files}
