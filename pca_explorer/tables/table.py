"""The typed table that a file is read into."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import ReadOptions, Role
from pca_explorer.notice import Notice, listing, shorten
from pca_explorer.short_names import numbered_features, rounded_positions, short_names

Source = Literal["wording", "codes", "data", "user"]


class Strings(Sequence[str]):
    """Text that stays packed, so that a million labels are not a million Python objects."""

    def __init__(self, packed: pl.Series) -> None:
        self.packed = packed

    def __len__(self) -> int:
        return len(self.packed)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        return self.packed[index].to_list() if isinstance(index, slice) else self.packed[int(index)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)


class Limits(NamedTuple):
    """A column's cells that gave a limit, such as "<1.3", in place of a measurement."""

    rows: Indices
    written: pl.Series

    def at(self, rows: Indices) -> list[str]:
        """Empty where the cell is no limit."""
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return self.written.gather(places).set(pl.Series(self.rows[places] != rows), "").to_list()


@dataclass(frozen=True, eq=False)
class Scale:
    """The answers that some columns share, and what each counts as."""

    columns: tuple[str, ...]
    steps: Mapping[str, float]  # from the lowest
    gaps: tuple[str, ...]  # answers that count as missing, such as "don't know"
    source: Source  # of the order
    analysed: bool  # unless the user gives the columns another role

    @property
    def known(self) -> bool:
        """Until its order is, a scale is only a proposal, and its answers are categories."""
        return self.source in ("wording", "user")


@dataclass(frozen=True, eq=False)
class Text:
    """A column of text: its distinct values, and which of them each row has."""

    codes: NDArray[np.int32]  # (rows,) positions in `values`; -1 is a gap
    values: Sequence[str]
    numbers: Floats | None = None  # what each value counts as, if it can be a variable
    unit: str | None = None  # of those numbers, if they are measurements
    scale: Scale | None = None  # or where they come from, if they stand for answers

    def at(self, rows: Indices) -> list[str]:
        codes = pl.Series(self.codes[rows]).replace(-1, None)
        return self.packed.gather(codes).fill_null("").to_list()

    @cached_property
    def packed(self) -> pl.Series:
        if isinstance(self.values, Strings):
            return self.values.packed
        return pl.Series(list(self.values), dtype=pl.String)

    def find(self, query: str) -> Indices:
        """The rows whose text contains `query`, in any case."""
        found = self.packed.str.to_lowercase().str.contains(query.lower(), literal=True)
        return np.flatnonzero(self.rows_where(found))

    def rows_of(self, values: Iterable[str]) -> Mask:
        """For each row, whether its text is exactly one of `values`."""
        return self.rows_where(self.packed.is_in(list(values)))

    def rows_where(self, chosen: pl.Series) -> Mask:
        """Spread one answer for each value over the rows. A gap is never chosen."""
        return np.append(chosen.to_numpy(), False)[self.codes]


@dataclass(frozen=True, eq=False)
class Table:
    """Every column of a file, typed, with a guess at its role."""

    roles: Mapping[str, Role]  # every column, in the file's order
    numbers: Floats  # (rows, numeric columns), column-major; NaN is a gap
    number_names: tuple[str, ...]
    texts: Mapping[str, Text]
    places: range | Indices  # where the file has each row, whichever rows are left out
    notices: tuple[Notice, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)  # as used, with guesses filled in
    sheets: tuple[str, ...] = ()
    # By option, the values that this file has for it, such as its blocks of sample columns.
    offers: Mapping[str, Sequence[str]] = field(default_factory=dict, kw_only=True)
    # By column of numbers, the rows whose cell became a gap though it held a value, such as "lost".
    unread: Mapping[str, Indices] = field(default_factory=dict)
    limits: Mapping[str, Limits] = field(default_factory=dict, kw_only=True)  # by column
    given: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # readable names

    @property
    def rows(self) -> int:
        return len(self.numbers)

    @cached_property
    def number_index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.number_names)}

    @cached_property
    def scales(self) -> list[Scale]:
        return list(dict.fromkeys(text.scale for text in self.texts.values() if text.scale))

    @cached_property
    def _short_names(self) -> dict[str, str]:
        turned = self.options.samples_in == "columns" and not self.options.first_guesses
        names = short_names(self.roles) | rounded_positions(self.roles)
        return names | (numbered_features(self.roles) if turned else {})

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each way in which a message may have written a column's own name."""
        short = {shorten(self._short_names.get(name, name)): name for name in self.roles}
        return short | {each: name for name in self.roles for each in (shorten(name), name)}

    def title(self, name: str) -> str:
        """A column's name as the user would have it. Options and scripts use the file's."""
        return self.given.get(name, name)

    def short(self, name: str) -> str:
        """Its title, for where there is little room."""
        return self.given.get(name) or self._short_names.get(name, name)

    def listed(self, names: Sequence[str], most: int = 5) -> str:
        """'a, b and 7 more', by their titles."""
        return listing([*map(self.title, names[: most + 20])], most, len(names))

    def matching(self, query: str, names: Iterable[str]) -> list[str]:
        """Those that contain it in any case, as the file spells them or in their titles."""
        part = query.strip().casefold()
        titled = {name for name, title in self.given.items() if part in title.casefold()}
        return [name for name in names if not part or part in name.casefold() or name in titled]

    def can_be_variable(self, name: str) -> bool:
        if name in self.number_index:
            return True
        text = self.texts[name]
        return text.scale.known if text.scale else text.numbers is not None

    def column(self, name: str) -> Floats:
        """One column that can be a variable, as numbers."""
        if name in self.number_index:
            return self.numbers[:, self.number_index[name]]
        text = self.texts[name]
        assert text.numbers is not None
        return np.append(text.numbers, np.nan)[text.codes]

    def matrix(self, names: Sequence[str]) -> Floats:
        """These columns as numbers, with no copy when they stand side by side."""
        first = self.number_index.get(names[0], 0) if names else 0
        if tuple(names) == self.number_names[first : first + len(names)]:
            return self.numbers[:, first : first + len(names)]
        return np.array([self.column(name) for name in names]).T

    def text(self, name: str) -> Text:
        """Any column as text, so that numbers can serve as groups or labels."""
        if name in self.texts:
            return self.texts[name]
        values, codes = np.unique(self.column(name), return_inverse=True)
        known = values[~np.isnan(values)]
        codes[codes == len(known)] = -1
        return Text(codes.astype(np.int32), [f"{value:.15g}" for value in known.tolist()])
