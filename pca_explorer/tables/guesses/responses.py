"""The few columns beside many of one kind: sugar beside a spectrum, or age beside ratings."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.guesses.roles import Guess, role_for
from pca_explorer.tables.guesses.suspects import on_scale

_SHORTEST_SERIES = 20
_MOST_OTHERS = 30
_FEWEST_RATINGS = 10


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


def beside_ratings(numbers: Floats, columns: Indices) -> dict[int, Guess]:
    if not _FEWEST_RATINGS < len(columns) <= 500:
        return {}
    top = numbers[:100, columns]
    high = np.fmax.reduce(top)
    rated = on_scale(top) & (high > 2)
    if rated.sum() < _FEWEST_RATINGS:
        return {}
    # Ratings end at about the same step, where counts end anywhere and are often zero.
    end = np.median(high[rated])
    others = columns[(high > 3 * end) & (np.mean(top > end + 1, axis=0) > 0.1)]  # not by a typo
    alike = np.sum(rated & (np.abs(high - end) <= 1))
    if alike < max(0.7 * rated.sum(), 3 * len(others)) or np.mean(top[:, rated] == 0) > 0.5:
        return {}
    return {
        at: Guess(role_for("unrated", numbers[:, at]), "unrated", False) for at in others.tolist()
    }
