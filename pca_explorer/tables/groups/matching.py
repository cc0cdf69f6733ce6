"""Which column of the data and which of the table of groups name the same samples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import polars as pl

from pca_explorer.choices import MatchBy, Matching
from pca_explorer.notice import InputError, Remedy, listing
from pca_explorer.tables.groups import spellings
from pca_explorer.tables.groups.spellings import Positions
from pca_explorer.tables.guesses.roles import named_like_codes
from pca_explorer.tables.notices import quote
from pca_explorer.tables.table import Strings, Table, Text
from pca_explorer.tables.texts import counts, fold

_UNNAMED = re.compile(r"(Column|Unnamed:) \d+")
_MOST_KEYS = 6  # columns of the data that are tried as the label
_MOST_CELLS = 300_000  # of the other table, beyond as many columns
_WAYS = {"labels": spellings.same, "similar": spellings.similar, "numbers": spellings.by_number}


@dataclass(frozen=True, eq=False)
class Match:
    key: str | None  # None: the number of the row
    other_key: str | None
    by: MatchBy
    labels: Text
    others: Text
    found: Positions  # of each of `labels` among `others`

    @cached_property
    def of_row(self) -> Positions:
        return np.append(self.found, np.int32(-1))[self.labels.codes]

    @cached_property
    def share(self) -> float:
        return float(np.mean(self.of_row >= 0))

    @cached_property
    def pairs(self) -> tuple[pl.Series, pl.Series]:
        """The matched labels, as the data and as the other table spell them."""
        at = np.flatnonzero(self.found >= 0)
        return self.labels.packed.gather(at), self.others.packed.gather(self.found[at])

    @cached_property
    def numbered(self) -> tuple[bool, bool]:
        """Whether those of each side are bare numbers."""
        ours, theirs = (not each.str.contains(r"[^\d.,+-]|\d[+-]").any() for each in self.pairs)
        return ours, theirs

    @property
    def named_alike(self) -> bool:
        return same_name(self.key or "", self.other_key or "")

    @property
    def as_choices(self) -> Matching:
        return Matching(self.key, self.other_key, self.by)


def matches(table: Table, other: Table, chosen: Matching) -> list[Match]:
    """The ways to match that the user's choices leave open, the likeliest first."""
    if chosen.match_by == "position":
        return [by_position(table, other)] if table.rows == other.rows else []
    found: list[Match] = []
    ways: list[MatchBy] = [chosen.match_by] if chosen.match_by else ["labels", "similar"]
    for by in ways:
        if not any(each.share == 1 and not any(each.numbered) for each in found):
            trials = _trials(table, other, chosen, by)
            found += [each for each in trials if _credible(each, other, chosen)]
    return sorted(found, key=lambda each: (*standing(each, table), each.share), reverse=True)


def standing(match: Match, table: Table) -> tuple[bool, ...]:
    is_label = match.key is not None and table.roles[match.key] == "label"
    return match.share > 0.5, not all(match.numbered), is_label, match.named_alike


def by_position(table: Table, other: Table) -> Match:
    rows = _row_numbers(table.rows)
    return Match(None, None, "position", rows, rows, rows.codes)


def data_keys(table: Table) -> list[str]:
    """Columns that may name the rows, the likeliest first."""
    first = next(iter(table.roles))
    named = [name for name, role in table.roles.items() if role != "variable" or name == first]
    if first in table.number_index and (table.column(first) % 1 > 0).any():
        named.remove(first)
    return sorted(named, key=lambda name: table.roles[name] != "label")[:_MOST_KEYS]


def other_keys(other: Table) -> list[str]:
    """The other table describes each label once or nearly so, which a shared group does not."""
    distinct = [name for name in other.roles if 2 * len(other.text(name).values) >= other.rows]
    return distinct[: max(_MOST_KEYS, _MOST_CELLS // other.rows)]


def same_name(key: str, other_key: str) -> bool:
    return bool(key) and fold(key) == fold(other_key) and not _UNNAMED.fullmatch(key)


def _trials(table: Table, other: Table, chosen: Matching, by: MatchBy) -> Iterator[Match]:
    keys = _chosen(chosen.match_column, table, "match_column") or data_keys(table)
    if any_numbers := by == "numbers" and not chosen.match_column:
        keys = [key for key in keys if table.roles[key] == "label"]
    ours: dict[str | None, Text] = {key: table.text(key) for key in keys}
    if any_numbers and not any(each.packed.str.contains(r"\d").all() for each in ours.values()):
        ours[None] = _row_numbers(table.rows)
    way = spellings.roughly if chosen.match_by == "similar" else _WAYS[by]
    theirs = _chosen(chosen.join_column, other, "join_column") or other_keys(other)
    for (key, labels), other_key in product(ours.items(), theirs):
        others = other.text(other_key)
        if len(labels.values) and len(others.values):
            yield Match(key, other_key, by, labels, others, way(labels, others))


def _credible(match: Match, other: Table, chosen: Matching) -> bool:
    """Numbers agree by accident, and two row counters always do: that would be by position."""
    if not match.share or (chosen.join_column and chosen.match_by):
        return bool(match.share)
    name = match.other_key or ""
    like_a_key = chosen.join_column or match.named_alike or name == next(iter(other.roles))
    if match.numbered[1] and not (like_a_key or named_like_codes([name])[0]):
        return False
    if chosen.match_by:
        return True
    if match.by == "labels":
        return bool(chosen.join_column) or match.named_alike or not _counts_rows(match.others)
    if 2 * len(match.pairs[0]) <= min(len(match.labels.values), len(match.others.values)):
        return False
    if not any(match.numbered):
        return True
    words, numbers = match.pairs[:: 1 if match.numbered[1] else -1]
    by_r = words.str.contains(r"^X\d").all() and not _UNNAMED.fullmatch(name)
    return not all(match.numbered) and (by_r or bool((numbers.str.len_chars() > 2).all()))


def _counts_rows(text: Text) -> bool:
    """Whether it is 1, 2, 3 and so on, apart from a note or two."""
    whole = text.packed.str.extract(r"^(0|[1-9][0-9]{0,9})(?:\.0)?$").cast(pl.Float64).to_numpy()
    if 2 * counts(text)[~np.isnan(whole)].sum() <= len(text.codes):
        return False
    values = np.append(whole, np.nan)[text.codes]
    values = values[~np.isnan(values)]
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _row_numbers(rows: int) -> Text:
    numbers = pl.int_range(1, rows + 1, eager=True).cast(pl.String)
    return Text(np.arange(rows, dtype=np.int32), Strings(numbers))


def _chosen(typed: str | None, table: Table, choice: str) -> list[str]:
    """The column that was meant, forgiving letter case and stray spaces."""
    if typed is None or typed in table.roles:
        return [] if typed is None else [typed]
    if len(alike := [name for name in table.roles if fold(name) == fold(typed)]) == 1:
        return alike
    whose = "The data have" if choice == "match_column" else "The table of groups has"
    raise InputError(
        "unknown-column",
        f"{whose} no column named {quote(typed)}. The columns are {listing([*table.roles], 12)}.",
        Remedy("Find the labels", {choice: None}),
    )
