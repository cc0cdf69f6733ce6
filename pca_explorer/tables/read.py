"""Bytes in, typed table out."""

import numpy as np
import polars as pl

from pca_explorer.notices import InputError
from pca_explorer.tables.table import ReadOptions, Role, Source, Table, Text


def read_table(source: Source, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    try:
        frame = pl.read_csv(
            source.data,
            separator=options.delimiter or ",",
            null_values=["NA", *options.missing_codes],
            infer_schema_length=None,
        )
    except pl.exceptions.PolarsError as error:
        raise InputError("not-a-table", "This file does not hold a table.") from error
    numbers = frame.select(pl.selectors.numeric()).cast(pl.Float64)
    roles: dict[str, Role] = dict.fromkeys(frame.columns, "variable")
    texts = {}
    for column in frame.drop(numbers.columns).cast(pl.String):
        values = column.drop_nulls().unique().sort()
        codes = column.cast(pl.Enum(values)).to_physical().cast(pl.Int32).fill_null(-1)
        texts[column.name] = Text(codes.to_numpy(), values.to_list())
        roles[column.name] = "label" if 2 * len(values) > len(column) else "group"
    matrix = numbers.to_numpy() if numbers.width else np.empty((len(frame), 0))
    return Table(roles, matrix, tuple(numbers.columns), texts, options=options)
