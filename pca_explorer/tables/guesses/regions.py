"""Rows such as "World" and "Euro area" among countries, which contain other rows."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices

_WORLD = (
    r"(the |whole )?world( total)?|welt|monde|mundo|mondo|wereld|świat|мир|весь мир|世界"
    r"|oecd( members| total| - total| average)?|ocde|european union.*|euro ?(area|zone).*"
    r"|[eu]{2}[- ]?2[5-8]\b.*"
)
# These count only beside one of the above, in a table that is mostly of something else.
_REGION = (
    r"((north|south|east|west)(ern)?[- ]?|(central|middle|latin|sub-saharan) )*"
    r"(africa|america|asia|europe)s?( (&|and) .*| \(.*\))?|oceania|middle east.*|arab world"
    r"|.*\b(income|countries|small states|dividend|situations|ida|ibrd)\b.*"
)
_MOST_ROWS = 100_000
_TOP = 300


def region_rows(texts: Iterable[pl.Series], rows: Indices) -> Indices:
    """Those of `rows` that are named as the world or as a part of it."""
    for text in texts:
        text = text.head(_MOST_ROWS)
        names = text.drop_nulls().unique()
        worlds = names.filter(names.str.contains(rf"(?i)^\s*(?:{_WORLD})\s*$"))
        # Not the section "World" of a newspaper, nor a column of the unions that countries are in.
        if not 0 < len(worlds) <= len(names) / 4 or len(names) < min(20, len(rows) / 2):
            continue
        parts = names.filter(names.str.contains(rf"(?i)^\s*(?:{_WORLD}|{_REGION})\s*$"))
        parts = parts.filter(~parts.str.contains(r"(?i)^\s*south.?africa"))
        chosen = parts if 2 * len(parts) < len(names) else worlds
        return np.intersect1d(text.is_in(chosen.to_list()).arg_true().to_numpy(), rows)
    return rows[:0]


def whole_row(numbers: Floats, rows: Indices) -> Indices:
    """A row as large as all the others together, in each of several columns of amounts."""
    if not 8 <= len(rows) <= _TOP:
        return rows[:0]
    values = np.nan_to_num(numbers[rows, :_TOP], posinf=0)
    largest = values.max(axis=0, initial=0)
    # Rates and averages stay near their median, and say nothing here.
    middle = np.median(values, axis=0)
    amounts = (values >= 0).all(axis=0) & (middle > 0) & (largest > 5 * middle)
    if amounts.sum() < 3:
        return rows[:0]
    return np.asarray(rows[(values >= 0.45 * values.sum(axis=0))[:, amounts].all(axis=1)])
