"""Groups from a second table, added to the rows that they describe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pca_explorer.arrays import Indices, Mask
from pca_explorer.choices import Matching, Role
from pca_explorer.notice import InputError, Notice, Remedy, count
from pca_explorer.tables import notices as reading
from pca_explorer.tables.groups import advice
from pca_explorer.tables.groups.columns import reordered, typed
from pca_explorer.tables.groups.first_version import first_match
from pca_explorer.tables.groups.matching import Match, matches
from pca_explorer.tables.guesses.names import unused
from pca_explorer.tables.second import GROUPS
from pca_explorer.tables.table import Table, Text
from pca_explorer.tables.texts import MOST_GROUPS, as_groups, counts

FIND_OUT = Matching()


@dataclass(frozen=True, eq=False, kw_only=True)
class Joined(Table):
    """The data with the added columns, and what they came from."""

    alone: Table
    other: Table
    match: Match

    def partners(self, rows: Indices) -> list[str]:
        """The label in the data of each of these rows of the other table, or ""."""
        match = self.match
        back, at = np.full(len(match.others.values) + 1, -1), np.flatnonzero(match.found >= 0)
        back[match.found[at]] = at
        return Text(back[match.others.codes].astype(np.int32), match.labels.values).at(rows)


def without_groups(table: Table) -> Table:
    return table.alone if isinstance(table, Joined) else table


def join_groups(table: Table, other: Table, chosen: Matching = FIND_OUT) -> Joined:
    """Add the other table's columns: as groups, or ignored where they are measurements."""
    first = other.options.first_guesses
    if first and chosen == FIND_OUT:
        found = [*filter(None, [first_match(table, other)])]
    else:
        found = matches(table, other, chosen)
    # Labels that run across a table match it too, but one to a column.
    by_one = not first and found and len(found[0].pairs[0]) == 1
    if not found or (by_one and advice.turning(table, other)):
        raise advice.no_match(table, other, chosen)
    match = found[0]
    texts, sources, disputed = _added(table, other, match)
    told: list[Notice] = []
    if first:
        texts, roles = _as_first_typed(texts, sources, other)
    else:
        texts, roles, told = typed(texts, other.options)
        told = [*map(GROUPS.its_own, (*other.notices, *told))]

    notices = [advice.how_matched(match, [*texts], chosen), *told, *advice.rivals(found, table)]
    if len(lost := np.flatnonzero(match.of_row < 0)):
        remedies = advice.better_ways(table, other, chosen, match.share)
        notices.append(_unmatched_rows(match.labels.at(lost[:5]), len(lost), remedies))
    if len(spare := np.setdiff1d(np.arange(len(disputed)), match.found)):
        notices.append(_spare_labels(_some(match.others, spare), len(spare)))
    if len(repeated := np.flatnonzero(disputed if disputed.any() else counts(match.others) > 1)):
        some = _some(match.others, repeated)
        notices.append(_repeated_labels(some, len(repeated), bool(disputed.any())))
    parts = {name: getattr(table, name) for name in Table.__dataclass_fields__}
    parts |= {
        "roles": {**table.roles, **roles},
        "texts": {**table.texts, **texts},
        "notices": (*table.notices, *notices),
    }
    return Joined(**parts, alone=table, other=other, match=match)


def _added(
    table: Table, other: Table, match: Match
) -> tuple[dict[str, Text], dict[str, str], Mask]:
    """The columns in the data's order, their former names, and the labels whose rows disagree."""
    texts, sources, taken = {}, {}, set(table.roles)
    disputed = np.zeros(len(match.others.values), bool)
    for name in other.roles:
        if name != match.other_key:
            column = _with_numbers(other, name)
            of_label, differs = _value_of_each_label(match.others, column)
            disputed |= differs
            column = replace(column, codes=np.append(of_label, np.int32(-1))[match.of_row])
            taken.add(new_name := unused(name, taken))
            # Without the values that no row has, so that legends show no empty groups.
            texts[new_name] = reordered(column, np.flatnonzero(counts(column)))
            sources[new_name] = name
    if not texts:
        raise _nothing_to_join(match.other_key or "")
    return texts, sources, disputed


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


def _as_first_typed(
    texts: Mapping[str, Text], sources: Mapping[str, str], other: Table
) -> tuple[dict[str, Text], dict[str, Role]]:
    """Version 0.1 read the table as data, and whatever it would have analysed was no group."""
    merged: dict[str, Text] = {}
    roles: dict[str, Role] = {}
    for name, text in texts.items():
        words = text.numbers is None and len(text.values) <= MOST_GROUPS
        merged[name] = text = as_groups(text, merge=True)[0] if words else text
        measured = other.roles[sources[name]] == "variable"
        roles[name] = "ignored" if measured or not 0 < len(text.values) <= MOST_GROUPS else "group"
    return merged, roles


def _some(labels: Text, positions: Indices) -> list[str]:
    return labels.packed.gather(positions[:5]).to_list()


def _unmatched_rows(labels: Sequence[str], total: int, remedies: Sequence[Remedy]) -> Notice:
    message = f"The table of groups has nothing for {count(total, 'row')}, left without its groups"
    message += f": {reading.quoted(labels, total)}."
    return Notice("unmatched-rows", "warning", message, tuple(remedies))


def _spare_labels(labels: Sequence[str], total: int) -> Notice:
    message = f"The data have no row for {count(total, 'label')} of the table of groups: "
    return Notice("spare-labels", "routine", f"{message}{reading.quoted(labels, total)}.")


def _repeated_labels(labels: Sequence[str], total: int, disagree: bool) -> Notice:
    message = f"The table of groups repeats {reading.quoted(labels, total)}"
    message += (
        ". Where the repeats disagree, a gap was left." if disagree else ", with equal values."
    )
    return Notice("repeated-labels", reading.severity(disagree), message)


def _nothing_to_join(key: str) -> InputError:
    return InputError(
        "nothing-to-join",
        f"The table of groups has only its labels, {reading.quote(key)}. Add a column of groups.",
    )
