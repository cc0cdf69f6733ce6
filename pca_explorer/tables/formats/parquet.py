"""A Parquet file as a Grid."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pca_explorer import limits
from pca_explorer.choices import ReadOptions
from pca_explorer.notice import InputError, Notice, listing
from pca_explorer.tables import notices
from pca_explorer.tables.cells import stack
from pca_explorer.tables.grid import SAMPLE_ROWS, Block, Grid, Shortcut, sample_of
from pca_explorer.tables.guesses.decimal_mark import guess_decimal

_BLOCK_CELLS = 2_000_000
_TEXT = (pa.string(), pa.large_string())


def parquet_grid(data: bytes, options: ReadOptions) -> Grid:
    with _as_input_error():
        metadata = pq.read_metadata(pa.BufferReader(data))
        rows = _check_declared_size(metadata)
        fields = list(metadata.schema.to_arrow_schema())
        flat = [field for field in fields if _is_flat(field.type)]
        # As a dictionary, a long text that a million rows repeat is held once.
        texts = [field.name for field in flat if field.type in _TEXT]
        file = pq.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=texts)
    if rows <= 0 or not flat:
        raise notices.empty_file()

    def frames(size: int) -> Iterator[pl.DataFrame]:
        text_bytes = 0
        with _as_input_error():
            for batch in file.iter_batches(size, columns=list(dict.fromkeys(f.name for f in flat))):
                batch.validate(full=True)
                text_bytes += sum(map(_spelled_out_size, batch.columns))
                limits.UNPACKED_MB.check(text_bytes / limits.MEGABYTE, "This file")
                yield _numbers_or_text(batch)

    def blocks(shortcut: Shortcut) -> Iterator[Block]:
        seen = 0
        for frame in frames(max(SAMPLE_ROWS, _BLOCK_CELLS // len(flat))):
            if (seen := seen + len(frame)) > rows or frame.width != len(flat):
                raise notices.damaged("Parquet file")
            yield Block(frame)

    top = next(frames(SAMPLE_ROWS), None)
    if top is None or top.width != len(flat):
        raise notices.damaged("Parquet file")
    # Once turned, true numbers share columns with text, and are written with a point.
    mark = "." if options.samples_in == "columns" else options.decimal
    decimal = guess_decimal(stack(top.select(pl.col(pl.String))).drop_nulls(), mark)
    nested = [field.name for field in fields if not _is_flat(field.type)]
    return Grid(
        [field.name for field in flat],
        sample_of(top, decimal.mark, options.missing_codes),
        decimal,
        notices.Places("row", range(1, rows + 1)),
        blocks,
        options,
        [_nested_columns(nested)] if nested else [],
    )


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, pl.exceptions.PanicException) as error:  # damage surfaces as any kind
        raise notices.damaged("Parquet file") from error


def _check_declared_size(metadata: pq.FileMetaData) -> int:
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    rows: int = sum(group.num_rows for group in groups)
    limits.COLUMNS.check(metadata.num_columns, "This file")
    limits.CELLS.check(rows * metadata.num_columns, "This file")
    unpacked = sum(group.total_byte_size for group in groups)
    limits.UNPACKED_MB.check(unpacked / limits.MEGABYTE, "This file")
    return rows


def _is_flat(kind: pa.DataType) -> bool:
    types = pa.types
    opaque = (types.is_binary, types.is_large_binary, types.is_fixed_size_binary, types.is_nested)
    return not isinstance(kind, pa.BaseExtensionType) and not any(test(kind) for test in opaque)


def _spelled_out_size(column: pa.Array) -> int:
    """The declared size counts a repeated text once, but reading it counts every row."""
    if not pa.types.is_dictionary(column.type) or column.type.value_type not in _TEXT:
        return 0
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0


def _numbers_or_text(batch: pa.RecordBatch) -> pl.DataFrame:
    frame = pl.DataFrame(batch.rename_columns([str(at) for at in range(batch.num_columns)]))
    # Whole numbers stay as they are, since a float would spoil a long identifier.
    return frame.with_columns(
        pl.selectors.duration().dt.total_seconds(fractional=True),
        (pl.selectors.float() | pl.selectors.decimal()).cast(pl.Float64).fill_nan(None),
        (~(pl.selectors.numeric() | pl.selectors.duration())).cast(pl.String),
    )


def _nested_columns(names: Sequence[str]) -> Notice:
    message = f"Left out, as their cells are not single numbers or text: {listing(names)}."
    return Notice("nested-columns", "warning", message)
