"""Groups from a second table, matched to the rows by their labels."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_explorer.arrays import Indices, Mask
from pca_explorer.choices import Role
from pca_explorer.notice import InputError, Notice, count, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.table import Table, Text
from pca_explorer.tables.texts import MOST_GROUPS, as_groups, fold

_UNNAMED = re.compile(r"(Column|Unnamed:) \d+")
_MOST_KEYS = 6  # columns of each table that are tried as the label

_folded: WeakKeyDictionary[Text, pl.Series] = WeakKeyDictionary()


def join_groups(table: Table, other: Table) -> Table:
    """Add the other table's columns: as groups, or ignored where they are measurements."""
    key, other_key, matches = _best_match(table, other)
    labels, other_labels = table.text(key), other.text(other_key)
    added = [name for name in other.roles if name != other_key]
    if not added:
        raise _nothing_to_join(other_key)

    roles, texts = dict(table.roles), dict(table.texts)
    label_of_row = np.append(matches, -1)[labels.codes]
    disputed = np.zeros(len(other_labels.values), bool)
    for name in added:
        column = _with_numbers(other, name)
        of_label, differs = _value_of_each_label(other_labels, column)
        disputed |= differs
        new_name = unused(name, roles)
        texts[new_name] = _tidy(replace(column, codes=np.append(of_label, -1)[label_of_row]))
        roles[new_name] = _role(other, name, texts[new_name])

    notices = [_joined(list(roles)[len(table.roles) :], key, other_key)]
    if len(lost := np.flatnonzero(label_of_row < 0)):
        notices.append(_unmatched_rows(labels.at(lost[:5]), len(lost)))
    if len(spare := np.setdiff1d(np.arange(len(disputed)), matches)):
        notices.append(_spare_labels(_some(other_labels, spare), len(spare)))
    uses = np.bincount(other_labels.codes + 1, minlength=len(disputed) + 1)[1:]
    if len(repeated := np.flatnonzero(disputed if disputed.any() else uses > 1)):
        some = _some(other_labels, repeated)
        notices.append(_repeated_labels(some, len(repeated), bool(disputed.any())))
    return replace(table, roles=roles, texts=texts, notices=(*table.notices, *notices))


def _best_match(table: Table, other: Table) -> tuple[str, str, NDArray[np.int32]]:
    """The two columns that name the same things, and the match of each of the first's values."""
    trials, (ours, theirs) = (
        [],
        ({key: each.text(key) for key in _keys(each)} for each in (table, other)),
    )
    for (key, labels), (other_key, other_labels) in product(ours.items(), theirs.items()):
        # The other table describes each label once or nearly so, which a shared group does not.
        if 2 * len(other_labels.values) < other.rows:
            continue
        matches = _match(labels, other_labels)
        share = float(np.mean(np.append(matches, -1)[labels.codes] >= 0))
        same_name = fold(key) == fold(other_key) and not _UNNAMED.fullmatch(key)
        worded = key in table.texts and other_key in other.texts
        # Two row counters always agree, which would be joining by position.
        if share and (worded or same_name or not _counts_rows(other, other_key)):
            rank = (share > 0.5, worded, table.roles[key] == "label", same_name, share)
            trials.append((rank, key, other_key, matches))
    if not trials:
        examples = [
            each.text(name).values[:3] for each in (table, other) for name in _keys(each)[:1]
        ]
        raise _no_match(*examples) if len(examples) == 2 else _no_labels()
    return max(trials, key=lambda trial: trial[0])[1:]


def _keys(table: Table) -> list[str]:
    """Columns that may name the rows, the likeliest first."""
    first = next(iter(table.roles))
    named = [name for name, role in table.roles.items() if role != "variable" or name == first]
    if first in table.number_index and (table.column(first) % 1 > 0).any():
        named.remove(first)
    return sorted(named, key=lambda name: table.roles[name] != "label")[:_MOST_KEYS]


def _counts_rows(table: Table, name: str) -> bool:
    if name not in table.number_index:
        return False
    values = table.column(name)
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _match(labels: Text, others: Text) -> NDArray[np.int32]:
    """Each label's position among the others, or -1. Case and spaces count only where they must."""
    exact = _look_up(labels.packed, others.packed)
    if exact.has_nulls():
        exact = exact.fill_null(_look_up(_loose(labels), _loose(others)))
    return exact.fill_null(-1).to_numpy()


def _look_up(ours: pl.Series, theirs: pl.Series) -> pl.Series:
    alone = theirs.is_unique()
    found = ours.replace_strict(
        theirs.filter(alone), alone.arg_true(), default=None, return_dtype=pl.Int32
    )
    return found.set(ours.is_duplicated(), None)


def _loose(labels: Text) -> pl.Series:
    if labels not in _folded:  # each column is tried against several others
        folded = pl.Series([*map(fold, labels.values)], dtype=pl.String)
        # A spreadsheet drops the zeros of "007" in one file and not in the other.
        _folded[labels] = folded.str.replace(r"^0+(\d+)$", "$1")
    return _folded[labels]


def _with_numbers(table: Table, name: str) -> Text:
    text = table.text(name)
    if name in table.texts:
        return text
    return replace(text, numbers=np.unique(table.column(name))[: len(text.values)])


def _value_of_each_label(labels: Text, column: Text) -> tuple[NDArray[np.int32], Mask]:
    """The column's code for each label, and which labels have rows that disagree, and so none."""
    known = (labels.codes >= 0) & (column.codes >= 0)
    at, codes = labels.codes[known], column.codes[known]
    of_label = np.full(len(labels.values), -1, np.int32)
    of_label[at] = codes
    differs = np.zeros(len(of_label), bool)
    differs[at[of_label[at] != codes]] = True
    of_label[differs] = -1
    return of_label, differs


def _tidy(text: Text) -> Text:
    """Without the values that no row has, so that legends show no empty groups."""
    used = np.unique(text.codes[text.codes >= 0])
    codes = np.where(text.codes < 0, -1, np.searchsorted(used, text.codes)).astype(np.int32)
    values = text.packed.gather(used).to_list()
    if text.numbers is not None:
        return Text(codes, values, text.numbers[used])
    return (
        as_groups(Text(codes, values), merge=True)[0]
        if len(used) <= MOST_GROUPS
        else Text(codes, values)
    )


def _role(other: Table, name: str, text: Text) -> Role:
    measured = other.roles[name] == "variable"
    return "ignored" if measured or not 0 < len(text.values) <= MOST_GROUPS else "group"


def _some(labels: Text, positions: Indices) -> list[str]:
    return labels.packed.gather(positions[:5]).to_list()


def _joined(names: Sequence[str], key: str, other_key: str) -> Notice:
    message = (
        f"Added {listing(names)} from the second table, by matching its {reading.quote(other_key)}"
    )
    return Notice("joined", "routine", f"{message} with {reading.quote(key)}.")


def _unmatched_rows(labels: Sequence[str], total: int) -> Notice:
    message = f"The second table has nothing for {count(total, 'row')}, left without its groups: "
    return Notice("unmatched-rows", "warning", f"{message}{reading.quoted(labels, total)}.")


def _spare_labels(labels: Sequence[str], total: int) -> Notice:
    message = f"The data have no row for {count(total, 'label')} of the second table: "
    return Notice("spare-labels", "routine", f"{message}{reading.quoted(labels, total)}.")


def _repeated_labels(labels: Sequence[str], total: int, disagree: bool) -> Notice:
    message = f"The second table repeats {reading.quoted(labels, total)}"
    message += (
        ". Where the repeats disagree, a gap was left." if disagree else ", with equal values."
    )
    return Notice("repeated-labels", reading.severity(disagree), message)


def _no_match(labels: Sequence[str], others: Sequence[str]) -> InputError:
    return InputError(
        "no-match",
        f"No label of the second table ({reading.quoted(others)}) matches a row of the data "
        f"({reading.quoted(labels)}). Rows are matched by label and never by position, so give "
        "both tables a column with the same name and the same labels.",
    )


def _no_labels() -> InputError:
    return InputError(
        "no-match",
        "Rows are matched by label and never by position, and one of the tables has no labels. "
        "Give both a column that names each row.",
    )


def _nothing_to_join(key: str) -> InputError:
    message = (
        f"The second table has only its labels, {reading.quote(key)}. Add a column of groups to it."
    )
    return InputError("nothing-to-join", message)
