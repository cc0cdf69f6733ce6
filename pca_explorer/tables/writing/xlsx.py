"""Columns to an Excel workbook, in which text is never a formula.

XlsxWriter makes the workbook with empty sheets, and Polars writes the cells into them. Cell by
cell, XlsxWriter would take several times as long.
"""

import io
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from pca_core import Progress
from pca_explorer.arrays import Indices
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import Cells, Column, distinct, places, pooled
from pca_explorer.tables.writing.packing import new_zip, pack

MOST_ROWS = 1_048_575  # below the header
MOST_COLUMNS = 16_384

_LONGEST_TEXT = 32_767
_CUT = " … [too long for Excel: the CSV tables have all of it]"
_BLOCK_CELLS = 600_000
_ZIP64_CELLS = 35_000_000  # from here a sheet may pass 2 GB, which a plain zip cannot hold
_WIDEST = 90
_LINE_POINTS = 15
_HEADER = {"bold": True, "bottom": 1, "bg_color": "#e8eef4"}
_FORMATS = {
    "text header": _HEADER,
    "number header": _HEADER | {"align": "right"},
    "rounded": {"num_format": "0.0000"},
    "estimate": {"italic": True, "bg_color": "#ffe9b3"},
    "percent": {"num_format": "0.00%"},
    "prose": {"text_wrap": True, "valign": "top"},
}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """`estimates` holds, by column position, cells to show marked. A gap leaves a cell as it is."""

    columns: Sequence[Column]
    estimates: Mapping[int, Cells] = field(default_factory=dict)
    percent: Collection[str] = ()
    prose: bool = False  # the last column holds sentences, which wrap

    @property
    def rows(self) -> int:
        first = self.columns[0][1]
        return len(first.codes if isinstance(first, Text) else first)

    @property
    def cells(self) -> int:
        return self.rows * len(self.columns)


def xlsx_bytes(sheets: Mapping[str, Sheet], progress: Progress | None = None) -> bytes:
    empty, styles = _empty_workbook(sheets)
    parts = {f"xl/worksheets/sheet{n}.xml": each for n, each in enumerate(sheets.values(), 1)}
    buffer, done, total = io.BytesIO(), 0, sum(sheet.cells for sheet in sheets.values())

    def advance(cells: int) -> None:
        nonlocal done
        done += cells
        if progress:
            progress(done / total)

    with new_zip(buffer) as archive:
        for name in empty.namelist():
            if (sheet := parts.get(name)) is None:
                archive.writestr(name, empty.read(name))
                continue
            xml = _filled(empty.read(name).decode(), sheet, styles, advance)
            pack(archive, name, xml, huge=sheet.cells > _ZIP64_CELLS)
    return buffer.getvalue()


def _empty_workbook(sheets: Mapping[str, Sheet]) -> tuple[zipfile.ZipFile, dict[str, int]]:
    """The sheets with their widths and frozen headers, and the number of each format."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        # A format has no public number, so requirements.txt bounds XlsxWriter's version.
        styles = {name: book.add_format(how)._get_xf_index() for name, how in _FORMATS.items()}
        for name, sheet in sheets.items():
            page = book.add_worksheet(name)
            page.freeze_panes(1, 1)
            for place, column in enumerate(sheet.columns):
                page.set_column(place, place, _width(*column))
    return zipfile.ZipFile(buffer), styles


def _width(name: str, cells: Cells) -> int:
    longest = max(map(len, cells.values[:1000]), default=0) if isinstance(cells, Text) else 10
    return min(max(len(name), longest) + 3, _WIDEST)


def _filled(
    empty: str, sheet: Sheet, styles: Mapping[str, int], advance: Callable[[int], None]
) -> Iterator[bytes]:
    corner = xl_rowcol_to_cell(sheet.rows, len(sheet.columns) - 1)
    before, after = empty.replace('ref="A1"', f'ref="A1:{corner}"', 1).split("<sheetData/>")
    names = pl.Series(distinct(name for name, _ in sheet.columns))
    looks = ["text header" if isinstance(c, Text) else "number header" for _, c in sheet.columns]
    header = _texts(names, np.array([styles[look] for look in looks])) + ">"
    yield f'{before}<sheetData><row r="1">{"".join(header)}</row>'.encode()
    rows, step = _Rows(sheet, styles), max(200, _BLOCK_CELLS // len(sheet.columns))
    for start in range(0, sheet.rows, step):
        stop = min(start + step, sheet.rows)
        yield rows.xml(slice(start, stop))
        advance((stop - start) * len(sheet.columns))
    yield f"</sheetData>{after}".encode()


class _Rows:
    """Writes the cells, whatever the sheet's shape, as one long CSV of two columns.

    The first has all the markup before a number, the second the number, if the cell has one.
    Between them goes the ">" that each piece of markup lacks, and nothing ends a line.
    """

    def __init__(self, sheet: Sheet, styles: Mapping[str, int]) -> None:
        self._sheet, self._count = sheet, max(styles.values()) + 1
        self._layers = [
            (place, cells, styles.get(_look(sheet, name, cells), 0))
            for place, (name, cells) in enumerate(sheet.columns, 1)
        ] + [(place + 1, cells, styles["estimate"]) for place, cells in sheet.estimates.items()]
        self._words, self._starts = pooled(cells for _, cells, _ in self._layers)
        self._openings = pl.Series(["<c><v", *(f'<c s="{n}"><v' for n in range(1, self._count))])

    def xml(self, block: slice) -> bytes:
        shape = len(self._sheet.columns) + 2, block.stop - block.start  # with a row's two tags
        numbers, kinds = np.full(shape, np.nan), np.zeros(shape, np.intp)
        for place, cells, style in self._layers:  # a kind is a style and a word, in one number
            if isinstance(cells, Text):
                words = places(cells, self._starts, block)
                np.copyto(kinds[place], words * self._count + style, where=words > 0)
            else:
                np.copyto(numbers[place], cells[block], where=(there := np.isfinite(cells[block])))
                np.copyto(kinds[place], style, where=there)
        is_text = kinds >= self._count
        numbers[is_text] = np.nan
        used, which = np.unique(kinds[is_text], return_inverse=True)
        texts = _texts(self._words[used // self._count], used % self._count)
        starts = _row_starts(self._sheet, block)
        markup = pl.concat([self._openings, pl.Series(["<c/", "</row"]), texts, starts])
        kinds[empty := np.isnan(numbers)] = self._count
        kinds[is_text] = self._count + 2 + which
        kinds[0], kinds[-1] = np.arange(len(markup) - len(starts), len(markup)), self._count + 1
        kinds[1:] += ~empty[:-1] * len(markup)  # what follows a number closes it first
        markup = pl.concat([markup, "</v></c>" + markup], rechunk=True)
        lines = {"markup": markup[kinds.T.ravel()], "number": numbers.T.ravel()}
        pl.DataFrame(lines, nan_to_null=True).write_csv(
            buffer := io.BytesIO(),
            include_header=False,
            separator=">",
            line_terminator="",
            quote_style="never",
            batch_size=8192,
        )
        return buffer.getvalue()


def _row_starts(sheet: Sheet, block: slice) -> pl.Series:
    numbers, (_, last) = pl.int_range(block.start + 2, block.stop + 2), sheet.columns[-1]
    start = pl.format('<row r="{}"', numbers)
    if sheet.prose and isinstance(last, Text):
        # Not every spreadsheet program makes a row tall enough by itself.
        lines = last.packed.gather(last.codes[block]).str.len_chars() // _WIDEST + 1
        start = pl.format('{} ht="{}" customHeight="1"', start, lines.clip(1, 27) * _LINE_POINTS)
    return pl.select(start).to_series()


def _look(sheet: Sheet, name: str, cells: Cells) -> str:
    """Computed numbers show four decimals, unless they are tiny or huge. All digits are kept."""
    if isinstance(cells, Text):
        return "prose" if sheet.prose else "plain"
    if name in sheet.percent:
        return "percent"
    sizes = np.abs(cells[:100])
    ordinary = 0.01 <= np.fmax.reduce(sizes, initial=0) < 1e6
    return "rounded" if ordinary and (np.abs(sizes - sizes.round(6)) > 0).any() else "plain"


def _texts(texts: pl.Series, styles: Indices) -> pl.Series:
    """Their cells, without the last ">"."""
    # Excel counts an emoji as two characters.
    long = texts.str.len_chars() + texts.str.count_matches(r"[^\x00-\uffff]") > _LONGEST_TEXT
    if long.any():
        texts = (texts.str.head(_LONGEST_TEXT // 2 - len(_CUT)) + _CUT).zip_with(long, texts)
    escaped = texts.str.replace_all("_(x[0-9a-fA-F]{4}_)", "_x005F_${1}").str.replace_many(_ESCAPES)
    cell = '<c s="{}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c'
    return pl.select(pl.format(cell, pl.Series(styles), escaped)).to_series()
