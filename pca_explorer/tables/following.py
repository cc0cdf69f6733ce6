"""New rows are read as the table was. A handful of rows is too little to guess on."""

from dataclasses import replace
from typing import Any

from pca_core import Progress
from pca_explorer import limits
from pca_explorer.choices import EVERY_CODE, ROW_GUESSES, Project, ReadOptions, Source
from pca_explorer.notice import Notice
from pca_explorer.tables import notices as reading
from pca_explorer.tables.formats.delimited import EVERY_ROW
from pca_explorer.tables.formats.opening import open_grid
from pca_explorer.tables.read import read_table
from pca_explorer.tables.second import NEW_ROWS
from pca_explorer.tables.shapes.blocks import ALIKE, WIDER
from pca_explorer.tables.table import Table

_USUAL = ReadOptions()
_SHAPE = ("sample_block", "feature_names", "spread_rows", "spread_names", "spread_values")


def readings(project: Project, used: ReadOptions, progress: Progress | None) -> list[ReadOptions]:
    """The table's reading first. The others are for a file that lacks its columns when read so."""
    assert project.new_rows is not None
    chosen, own = project.options, project.new_rows_options
    of_its_file: dict[str, Any] = dict.fromkeys(ROW_GUESSES, False)
    followed = replace(
        used,
        sheet=None,
        delimiter=None,
        encoding=chosen.encoding,
        decimal=chosen.decimal,
        header_row=0 if used.header_row == 0 else None,
        **of_its_file,
    )
    if used.first_guesses:
        return [_overridden(replace(followed, feature_names=chosen.feature_names), own)]
    # A number is a code for missing only if it was one in the table, or an odd row could hide.
    kept = dict.fromkeys(used.code_columns, False) | dict(chosen.kept_codes) | {EVERY_CODE: True}
    if used.sample_block == ALIKE:  # a sample that is unlike the others is what is looked for
        followed = replace(followed, sample_block=WIDER)
    followed = _overridden(replace(followed, kept_codes=kept), own)
    followed = replace(followed, **_left_open(project.new_rows, followed, used, progress))
    free = replace(followed, **{name: getattr(_USUAL, name) for name in _SHAPE})
    tried = [
        followed,
        replace(followed, header_row=used.header_row),
        replace(followed, header_row=1),
        free,
        replace(free, samples_in="rows", spread=False),
        replace(free, samples_in="columns", spread=False),
    ]
    tried = [_overridden(each, own) for each in tried]
    return [each for place, each in enumerate(tried) if each not in tried[:place]]


def read_new_rows(
    source: Source, options: ReadOptions, fitted: Table, progress: Progress | None
) -> Table:
    """With notices that are marked as theirs, and remedies that change their own reading."""
    # One new sample is too little to tell from a gene's length beside it.
    by_likeness = options.sample_block in (ALIKE, WIDER)
    others = fitted.offers.get("feature_names", ()) if by_likeness else ()
    table = read_table(source, options, progress, not_samples=others)
    told = [NEW_ROWS.its_own(each) for each in table.notices if _concerns_them(each)]
    return replace(table, notices=tuple(told))


def _concerns_them(notice: Notice) -> bool:
    """Roles and scales are the table's, and its columns settle which way round they stand."""
    settled = {"roles", "answer_orders", "samples_in", "spread"}
    return notice.code != reading.TURN and not any(
        settled & remedy.changes.keys() for remedy in notice.remedies
    )


def _overridden(followed: ReadOptions, own: ReadOptions) -> ReadOptions:
    chosen = {name: getattr(own, name) for name in NEW_ROWS.own}
    chosen = {name: each for name, each in chosen.items() if each != getattr(_USUAL, name)}
    chosen["missing_codes"] = tuple(dict.fromkeys(followed.missing_codes + own.missing_codes))
    chosen["kept_codes"] = {**followed.kept_codes, **own.kept_codes}
    chosen["code_columns"] = {**followed.code_columns} | {
        code: tuple(dict.fromkeys([*followed.code_columns.get(code, ()), *names]))
        for code, names in own.code_columns.items()
    }
    return replace(followed, **chosen)


def _left_open(
    source: Source, options: ReadOptions, used: ReadOptions, progress: Progress | None
) -> dict[str, Any]:
    """The table's sheet, encoding and decimal mark, wherever the file does not say otherwise."""
    limits.FILE_MB.check(len(source.data) / limits.MEGABYTE, "This file")
    grid = open_grid(source.data, replace(options, header_row=EVERY_ROW), progress)
    found: dict[str, Any] = {}
    if options.sheet is None and len(grid.sheets) > 1 and used.sheet in grid.sheets:
        found["sheet"] = used.sheet
    encodings = (grid.options.encoding, used.encoding)
    if not options.encoding and all(each and not each.startswith("utf") for each in encodings):
        found["encoding"] = used.encoding
    if not grid.decimal.sure and grid.options.delimiter == used.delimiter and grid.decimal.doubt:
        found["decimal"] = used.decimal
    return found
