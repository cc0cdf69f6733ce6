"""Long tables from laboratories give "<" and the limit in columns of their own."""

import re

import polars as pl

from pca_explorer.tables.shapes.titles import words

_LIMIT = re.compile(r"(.* )?(limit|lod|loq|mdl|rl|\w*grenze)( .*)?")
_NOT_FOUND = r"(?i)^(?:<|nd|u|bdl)$|not? ?-?detect|below"


def with_signs(text: pl.Series, others: pl.DataFrame) -> pl.Series:
    """The values, with each such measurement written as "<1.3"."""
    limits = [
        column
        for column in others.get_columns()
        if _LIMIT.fullmatch(words(column.name)) and column.str.contains(r"^[\d.,]+$").any()
    ]
    for column in others.get_columns():
        distinct = column.drop_nulls().unique()
        if len(distinct) > 10:
            continue
        if distinct.is_in(["<", ">"]).any():
            signed = column.is_in(["<", ">"]) & text.str.contains(r"^[\d.,]")
            text = (column + text).zip_with(signed.fill_null(False), text)
        if limits and distinct.str.contains(_NOT_FOUND).any():
            absent = column.str.contains(_NOT_FOUND).fill_null(False) & text.is_null()
            text = ("<" + limits[0]).zip_with(absent, text)
    return text
