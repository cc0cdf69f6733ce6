"""Which columns version 0.1 matched. Projects that it saved depend on every detail."""

from itertools import product

import numpy as np

from pca_explorer.tables.groups.matching import Match, data_keys, same_name
from pca_explorer.tables.groups.spellings import as_written
from pca_explorer.tables.table import Table


def first_match(table: Table, other: Table) -> Match | None:
    trials = []
    ours, theirs = ({key: each.text(key) for key in data_keys(each)} for each in (table, other))
    for (key, labels), (other_key, others) in product(ours.items(), theirs.items()):
        if 2 * len(others.values) < other.rows:
            continue
        match = Match(key, other_key, "labels", labels, others, as_written(labels, others))
        named, worded = same_name(key, other_key), key in table.texts and other_key in other.texts
        if match.share and (worded or named or not _counts_rows(other, other_key)):
            rank = (match.share > 0.5, worded, table.roles[key] == "label", named, match.share)
            trials.append((rank, match))
    return max(trials, key=lambda trial: trial[0])[1] if trials else None


def _counts_rows(table: Table, name: str) -> bool:
    if name not in table.number_index:
        return False
    values = table.column(name)
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())
