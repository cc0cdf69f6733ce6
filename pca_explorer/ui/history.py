"""What can be undone and redone. A step holds choices and files, never a table or a fit."""

from dataclasses import dataclass
from typing import Self

from pca_explorer.limits import MEGABYTE
from pca_explorer.ui.work import Work

MOST_STEPS = 100
MOST_BYTES = 20 * MEGABYTE  # besides the files that were replaced last
_ROW_BYTES = 40  # of one row's number in a tuple


@dataclass(frozen=True)
class History:
    past: tuple[Work, ...] = ()  # in both, the nearest comes first
    future: tuple[Work, ...] = ()

    def after(self, old: Work, new: Work) -> Self:
        """With one more change, and without the oldest steps if they hold too much."""
        steps, held, size, spared = [old, *self.past][:MOST_STEPS], _sizes(new), 0, False
        for count, step in enumerate(steps):
            more = {part: its for part, its in _sizes(step).items() if part not in held}
            if not spared and any(id(file) in more for file in step.files):
                spared = True  # so a new file can be undone, however large the old one
            elif (size := size + sum(more.values())) > MOST_BYTES and count:
                return type(self)(tuple(steps[:count]))
            held |= more
        return type(self)(tuple(steps))

    def back(self, present: Work) -> tuple[Self, Work]:
        return type(self)(self.past[1:], (present, *self.future)), self.past[0]

    def forward(self, present: Work) -> tuple[Self, Work]:
        return type(self)((present, *self.past), self.future[1:]), self.future[0]


def _sizes(work: Work) -> dict[int, int]:
    """Bytes of the parts that can be large, by identity, since steps share them."""
    left_out = [project.settings.excluded_rows for project in work.projects]
    sizes = {id(rows): _ROW_BYTES * len(rows) for rows in left_out}
    return sizes | {id(file): len(file.data) for file in work.files}
