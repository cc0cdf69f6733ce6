"""The two second files: which choices each has for itself, and how its messages are marked.

`--help` reads this, so nothing heavy may be imported here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pca_explorer.choices import CHOICES
from pca_explorer.notice import InputError, Notice, Remedy, shorten

_LAYOUT = ("sheet", "encoding", "delimiter", "decimal", "header_row", "samples_in", "missing_codes")
# These say what a value counts as. New rows would be off the table's scale with rules of their own.
_OF_THE_TABLE = (
    "censored",
    "word_limits",
    "answer_orders",
    "repeats",
    "keep_flagged",
    "first_guesses",
)
_ABOUT_ROWS = {"excluded_rows", "excluded_groups"}


@dataclass(frozen=True)
class SecondFile:
    field: str  # of a Project
    options: str  # likewise
    name: str
    own: tuple[str, ...]  # the fields of ReadOptions that can be chosen for it
    leave: str

    def changes(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Changes that were meant for a file by itself, as changes to the project."""
        own = {name: value for name, value in changes.items() if name in self.own}
        others = {name: value for name, value in changes.items() if name not in own}
        return others | {self.options: own} if own else others

    def its_own(self, notice: Notice) -> Notice:
        message = f"In the {self.name}: {notice.message}"
        return replace(notice, message=message, remedies=self._remedies(notice))

    def unreadable(self, file_name: str, cause: Notice) -> InputError:
        message = f"{shorten(file_name)}: {cause.message}"
        return self.failed(replace(cause, message=message, remedies=self._remedies(cause)))

    def failed(self, cause: Notice) -> InputError:
        """With a way on without the file, which also says that the fault is this file's."""
        remedies = [each for each in cause.remedies if self.field not in each.changes]
        leave = Remedy(self.leave, {self.field: None})
        return InputError(cause.code, cause.message, *remedies, leave)

    def is_to_blame(self, notice: Notice) -> bool:
        return any(self.field in remedy.changes for remedy in notice.remedies)

    def _remedies(self, notice: Notice) -> tuple[Remedy, ...]:
        """Rows can be left out of the data only."""
        usable = [each for each in notice.remedies if not _ABOUT_ROWS & each.changes.keys()]
        return tuple(replace(each, changes=self.changes(each.changes)) for each in usable)


GROUPS = SecondFile(
    "joined",
    "joined_options",
    "table of groups",
    (*_LAYOUT, "keep_blanks", "merge_spellings", "first_guesses"),
    "Go on without it",
)
NEW_ROWS = SecondFile(
    "new_rows",
    "new_rows_options",
    "new rows",
    tuple(n for n, each in CHOICES.items() if each.part == "options" and n not in _OF_THE_TABLE),
    "Go on without new rows",
)
SECOND_FILES = (GROUPS, NEW_ROWS)
