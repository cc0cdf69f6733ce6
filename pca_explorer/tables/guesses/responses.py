"""The few columns beside a long numbered series, such as the sugar content beside a spectrum."""

from collections.abc import Sequence

import polars as pl

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.guesses.roles import Guess, role_for

_SHORTEST_SERIES = 20
_MOST_OTHERS = 30


def responses(numbers: Floats, names: Sequence[str], columns: Indices) -> dict[int, Guess]:
    if len(columns) <= _SHORTEST_SERIES:
        return {}
    forms = pl.Series(names, dtype=pl.String).gather(columns)
    forms = forms.str.replace_all(r"-?\d+(?:[.,]\d+)*(?:[eE][-+]\d+)?", "0")
    usual = forms.mode().sort()[0]
    others = columns[(forms != usual).to_numpy()]
    series = len(columns) - len(others)
    if "0" not in usual or series < _SHORTEST_SERIES or len(others) > min(_MOST_OTHERS, series / 5):
        return {}
    roles = {at: role_for("response", numbers[:, at]) for at in others.tolist()}
    return {column: Guess(role, "response", False) for column, role in roles.items()}
