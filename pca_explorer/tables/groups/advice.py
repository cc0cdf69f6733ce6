"""How the rows were matched, in words, and what else to try where they were not."""

from collections.abc import Sequence

import numpy as np

from pca_explorer.choices import Matching
from pca_explorer.notice import InputError, Notice, Remedy, count, listing
from pca_explorer.tables import notices as reading
from pca_explorer.tables.groups import spellings
from pca_explorer.tables.groups.matching import (
    Match,
    data_keys,
    matches,
    other_keys,
    standing,
)
from pca_explorer.tables.notices import quote, quoted
from pca_explorer.tables.table import Table, Text

_IN_ORDER = Remedy("The rows are in the same order", {"match_by": "position"})
_MOST_NAMES = 5000


def how_matched(match: Match, added: Sequence[str], chosen: Matching) -> Notice:
    message = f"Added {listing(added)} from the table of groups, "
    if match.by == "position":
        message += "in the order of its rows. No label was compared, so check that the order holds."
        return Notice(
            "joined", "warning", message, (Remedy("Match by label", {"match_by": "labels"}),)
        )
    message += f"by matching its {_columns(match)}."
    ours, theirs = match.pairs
    if len(differ := (ours != theirs).arg_true()):
        how = {"labels": "", "similar": "Labels differ: ", "numbers": "Only numbers count: "}
        example = f"“{_brief(theirs[differ[0]])}” was taken for “{_brief(ours[differ[0]])}”."
        message += f" {how[match.by]}{example}"
    unsure = any(match.numbered) and not match.named_alike and chosen == Matching()
    if unsure:
        message += " Check that these numbers mean the same samples."
    remedies = {
        "labels": (),
        "similar": (Remedy("Match only the same labels", {"match_by": "labels"}),),
        "numbers": (Remedy("Match by label", {"match_by": "labels"}),),
    }
    return Notice("joined", reading.severity(unsure), message, remedies[match.by])


def rivals(found: Sequence[Match], table: Table) -> list[Notice]:
    """Other columns that match as well as the first did, and would give other groups."""
    best = found[0]
    equals = [
        each
        for each in found[1:]
        if (standing(each, table), each.share) == (standing(best, table), best.share)
        and not np.array_equal(_partners(each), _partners(best))
    ]
    if not equals:
        return []
    message = (
        f"Its {_columns(equals[0])} would match as many rows, and give them other groups. "
        "Check which columns hold the labels."
    )
    return [
        Notice(
            "rival-labels",
            "warning",
            f"The table of groups is ambiguous. {message}",
            tuple(map(_take, equals[:3])),
        )
    ]


def better_ways(table: Table, other: Table, chosen: Matching, share: float) -> list[Remedy]:
    """Those that would find most rows, and more than this share, but need the user's word."""
    remedies: list[Remedy] = []
    if share > 0.5 and chosen == Matching():  # the rest are simply absent
        return remedies
    for by in ("labels", "similar", "numbers"):
        found = matches(table, other, Matching(match_by=by))
        if found and found[0].share > max(share, 0.5):
            remedies.append(_take(found[0]))
            break
    if not share and not remedies and table.rows == other.rows and chosen.match_by != "position":
        remedies.append(_IN_ORDER)
    return remedies


def no_match(table: Table, other: Table, chosen: Matching) -> InputError:
    remedies = turning(table, other) or better_ways(table, other, chosen, 0)
    if chosen.match_by == "position":
        return InputError(
            "no-match",
            f"The data have {count(table.rows, 'row')} and the table of groups has "
            f"{other.rows:,}, so they cannot be matched in order.",
            *remedies,
        )
    ours = _examples(table, chosen.match_column, data_keys(table))
    theirs = _examples(other, chosen.join_column, other_keys(other))
    cause = "One of the tables has no column that names each row."
    if ours and theirs:
        cause = f"No label of the table of groups ({theirs}) matches a row of the data ({ours})."
    if ours and ours == theirs:
        cause = f"The labels of the two tables agree ({ours}), but may only count the rows."
    return InputError(
        "no-match",
        f"{cause} Unless you say so, rows are matched by label and never by position. Choose the "
        "columns that hold the labels, or give both tables the same labels.",
        *remedies,
    )


def turning(table: Table, other: Table) -> list[Remedy]:
    """Where the labels of one table are the column names of the other."""
    ours, theirs = (
        "rows" if each.options.samples_in == "columns" else "columns" for each in (table, other)
    )
    if _name_columns(other, other_keys(other), table):
        return [Remedy(f"The data's samples are in {ours}", {"samples_in": ours})]
    if _name_columns(table, data_keys(table), other):
        return [Remedy(f"Its samples are in {theirs}", {"joined_options": {"samples_in": theirs}})]
    return []


def _name_columns(table: Table, keys: Sequence[str], wide: Table) -> bool:
    """Whether a column of `table` holds the names, or else the first row, of `wide`."""
    names = [*wide.roles][:_MOST_NAMES]
    if wide.options.header_row == 0:
        names = [wide.texts[name].at(np.array([0]))[0] for name in names if name in wide.texts]
    across = Text(np.empty(0, np.int32), [*dict.fromkeys(names)])
    for labels in (table.texts[key] for key in keys if key in table.texts):
        if 1 < len(labels.values) <= _MOST_NAMES:
            found = np.count_nonzero(spellings.similar(labels, across) >= 0)
            if found > max(1, min(len(labels.values), len(names)) / 2):
                return True
    return False


def _take(match: Match) -> Remedy:
    what = {"numbers": "the numbers in its", "similar": "similar labels in its"}.get(
        match.by, "its"
    )
    return Remedy(f"Match {what} {_columns(match)}", vars(match.as_choices))


def _columns(match: Match) -> str:
    ours = quote(match.key) if match.key else "the numbers of the rows"
    return f"{quote(match.other_key or '')} with {ours}"


def _partners(match: Match) -> np.ndarray:
    """For each row of the data, a row of the other table."""
    rows = np.full(len(match.others.values) + 1, -1)
    rows[match.others.codes] = np.arange(len(match.others.codes))
    return np.where(match.of_row < 0, -1, rows[match.of_row])


def _examples(table: Table, chosen: str | None, keys: Sequence[str]) -> str:
    names = [chosen] if chosen and chosen in table.roles else keys
    cells = table.text(names[0]).at(np.arange(min(3, table.rows))) if names else []
    return quoted([*filter(None, cells)])


def _brief(label: str) -> str:
    """The end of a path says more than its beginning."""
    return label if len(label) <= 60 else f"…{label[-59:]}"
