"""What the columns are for, and what the rows are called."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from pca_explorer.arrays import Indices
from pca_explorer.choices import Role
from pca_explorer.memo import Memo
from pca_explorer.notice import InputError, listing, shorten
from pca_explorer.tables.table import Table, Text
from pca_explorer.tables.texts import fold

_MOST_SEARCHED = 20  # columns, or parts of a list


@dataclass(frozen=True, eq=False)
class Labels:
    """A table under the user's roles. Rows here are positions in the table."""

    table: Table
    roles: dict[str, Role]
    derived: Table | None = None  # groups and numbers that the analysis adds to these rows
    _texts: Memo = field(default_factory=lambda: Memo(6), repr=False)

    @classmethod
    def of_table(cls, table: Table, chosen: Mapping[str, Role]) -> Self:
        roles = {name: chosen.get(name, guess) for name, guess in table.roles.items()}
        for name in table.texts:
            if roles[name] == "variable" and _has_categories(table, name):
                roles[name] = "categories"
        return cls(table, roles)

    def spelling(self, name: str) -> str:
        """What this table calls another table's column. Empty if it has none."""
        return name if name in self.roles else self._folded.get(fold(name), "")

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {fold(name): name for name in self.roles}

    def with_role(self, role: Role) -> list[str]:
        return [*self.by_role.get(role, ())]

    @cached_property
    def by_role(self) -> dict[Role, list[str]]:
        found: dict[Role, list[str]] = {}
        for name, role in self.roles.items():
            found.setdefault(role, []).append(name)
        return found

    @cached_property
    def columns(self) -> dict[str, Role]:
        """The roles of the file's columns, and then of the derived ones."""
        return {**self.roles, **self.derived.roles} if self.derived else self.roles

    @cached_property
    def groups(self) -> list[str]:
        """Text first: a species says more than a year. Derived groups come last."""
        own = sorted(self.with_role("group"), key=lambda name: name not in self.table.texts)
        return [*own, *self.derived.texts] if self.derived else own

    @property
    def derived_numbers(self) -> tuple[str, ...]:
        return self.derived.number_names if self.derived else ()

    def table_of(self, column: str) -> Table:
        return self.derived if self.derived and column in self.derived.roles else self.table

    @cached_property
    def label_column(self) -> str | None:
        """The column that names the rows. A name says more than a counter."""
        labels = self.with_role("label")
        return min(labels, key=lambda name: name not in self.table.texts, default=None)

    def text(self, column: str) -> Text:
        if (table := self.table_of(column)) is self.derived:  # which changes with the view
            return table.text(column)
        return self._texts.get(column, lambda: table.text(column))

    def cells(self, column: str, rows: Indices) -> list[str]:
        """A few cells of any column as text, without converting the whole column."""
        table = self.table_of(column)
        if column in table.texts:
            return table.texts[column].at(rows)
        numbers = table.column(column)[rows].tolist()
        return ["" if np.isnan(number) else f"{number:.15g}" for number in numbers]

    def of(self, rows: Indices) -> list[str]:
        names = self.cells(self.label_column, rows) if self.label_column else [""] * len(rows)
        return [name or f"Row {row + 1}" for name, row in zip(names, rows.tolist(), strict=True)]

    def find(self, query: str) -> Indices:
        """Rows with this label; failing that, those that contain it, or have it as a number.

        And failing that, the same with other marks for its spaces, the rows whose ignored text has
        it, or those of each part of a list.
        """
        query, texts = query.strip(), self.table.texts
        found = self._having(query, [name for name in texts if name == self.label_column])
        if not len(found := found if len(found) else self._numbered(query)):
            ignored = [name for name in self.with_role("ignored") if name in texts]
            found = self._having(query, ignored[:_MOST_SEARCHED])
        if len(found) or "," not in query:
            return found
        parts = [self.find(each) for each in query.split(",")[:_MOST_SEARCHED] if each.strip()]
        return np.unique(np.concatenate([found, *parts]))

    def _having(self, query: str, columns: Sequence[str]) -> Indices:
        for column, words in product(columns, dict.fromkeys(query.replace(" ", c) for c in " ._-")):
            text = self.table.texts[column]
            found = np.flatnonzero(text.rows_where(text.packed.str.to_lowercase() == words.lower()))
            if len(found := found if len(found) else text.find(words)):
                return found
        return np.empty(0, np.intp)

    def named(self, labels: Sequence[str]) -> Indices:
        """The rows with exactly these labels. A label that no row has is an error."""
        found = [np.empty(0, np.intp)]
        for label in labels:
            rows = self._numbered(label) if self.label_column not in self.table.texts else found[0]
            for column in self.with_role("label"):
                if not len(rows):
                    rows = np.flatnonzero(self.text(column).rows_of([label.strip()]))
            if not len(rows):
                raise _unknown_row(label, self.of(np.arange(min(3, self.table.rows))))
            found.append(rows)
        return np.unique(np.concatenate(found))

    def _numbered(self, query: str) -> Indices:
        digits = query.lower().removeprefix("row").strip()
        number = int(digits) if digits.isdecimal() and len(digits) < 19 else -1
        if self.label_column in self.table.number_index:
            return np.flatnonzero(self.table.column(self.label_column) == number)
        return np.array([number - 1] if 1 <= number <= self.table.rows else [], np.intp)


def _has_categories(table: Table, name: str) -> bool:
    """Text with no numbers in it, or just one among its names, as in "none", "1", "several"."""
    if not table.can_be_variable(name):
        return True
    numbers = table.texts[name].numbers
    assert numbers is not None
    lone = np.count_nonzero(~np.isnan(numbers)) == 1 < len(numbers)
    return bool(lone and not (table.texts[name].scale or table.options.first_guesses))


def _unknown_row(label: str, examples: Sequence[str]) -> InputError:
    return InputError(
        "unknown-row",
        f"No row is labelled “{shorten(label)}”. The first are {listing(examples)}.",
    )
