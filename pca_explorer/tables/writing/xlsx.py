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
from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import Cells, Column, distinct

MOST_ROWS = 1_048_575  # below the header
MOST_COLUMNS = 16_384

_LONGEST_TEXT = 32_767
_CUT = " … [too long for Excel: the CSV tables have all of it]"
_BLOCK_CELLS = 400_000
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

    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in empty.namelist():
            if (sheet := parts.get(name)) is None:
                archive.writestr(name, empty.read(name))
                continue
            with archive.open(name, "w", force_zip64=sheet.cells > _ZIP64_CELLS) as part:
                for xml in _filled(empty.read(name).decode(), sheet, styles, advance):
                    part.write(xml.encode())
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
) -> Iterator[str]:
    corner = xl_rowcol_to_cell(sheet.rows, len(sheet.columns) - 1)
    before, after = empty.replace('ref="A1"', f'ref="A1:{corner}"', 1).split("<sheetData/>")
    names = pl.Series(distinct(name for name, _ in sheet.columns))
    header = _texts(names, styles["text header"]).zip_with(
        pl.Series([isinstance(cells, Text) for _, cells in sheet.columns]),
        _texts(names, styles["number header"]),
    )
    yield f'{before}<sheetData><row r="1">{"".join(header)}</row>'
    step = max(200, _BLOCK_CELLS // len(sheet.columns))
    for start in range(0, sheet.rows, step):
        block = slice(start, min(start + step, sheet.rows))
        cells = [_cells(sheet, place, block, styles) for place in range(len(sheet.columns))]
        frame = pl.DataFrame({str(place): each for place, each in enumerate(cells)})
        rows = frame.select(_row_starts(sheet, block).alias("row"), pl.all())
        yield rows.write_csv(
            include_header=False,
            separator=" ",
            quote_style="never",
            null_value="<c/>",
            line_terminator="</row>",
        )
        advance(frame.height * frame.width)
    yield f"</sheetData>{after}"


def _row_starts(sheet: Sheet, block: slice) -> pl.Expr:
    numbers, (_, last) = pl.int_range(block.start + 2, block.stop + 2), sheet.columns[-1]
    if not (sheet.prose and isinstance(last, Text)):
        return pl.format('<row r="{}">', numbers)
    # Not every spreadsheet program makes a row tall enough by itself.
    lines = last.packed.gather(last.codes[block]).str.len_chars() // _WIDEST + 1
    return pl.format(
        '<row r="{}" ht="{}" customHeight="1">', numbers, lines.clip(1, 27) * _LINE_POINTS
    )


def _cells(sheet: Sheet, place: int, block: slice, styles: Mapping[str, int]) -> pl.Series:
    name, cells = sheet.columns[place]
    if isinstance(cells, Text):
        xml = _written(cells, block, styles["prose"] if sheet.prose else 0)
    else:
        look = "percent" if name in sheet.percent else _look(cells)
        xml = _written(cells, block, styles.get(look, 0))
    if place in sheet.estimates:
        marked = _written(sheet.estimates[place], block, styles["estimate"])
        return marked.zip_with(marked.is_not_null(), xml)
    return xml


def _written(cells: Cells, block: slice, style: int) -> pl.Series:
    if isinstance(cells, Text):
        return _texts(cells.packed.gather(pl.Series(cells.codes[block]).replace(-1, None)), style)
    return _numbers(cells[block], style)


def _look(numbers: Floats | Indices) -> str:
    """Computed numbers show four decimals, unless they are tiny or huge. All digits are kept."""
    sizes = np.abs(numbers[:100])
    ordinary = 0.01 <= np.fmax.reduce(sizes) < 1e6
    return "rounded" if ordinary and (np.abs(sizes - sizes.round(6)) > 0).any() else "plain"


def _numbers(numbers: Floats | Indices, style: int) -> pl.Series:
    finite = pl.Series(np.where(np.isfinite(numbers), numbers, np.nan), nan_to_null=True)
    return (f'<c s="{style}"><v>' if style else "<c><v>") + finite.cast(pl.String) + "</v></c>"


def _texts(texts: pl.Series, style: int) -> pl.Series:
    # Excel counts an emoji as two characters.
    long = texts.str.len_chars() + texts.str.count_matches(r"[^\x00-\uffff]") > _LONGEST_TEXT
    if long.any():
        texts = (texts.str.head(_LONGEST_TEXT // 2 - len(_CUT)) + _CUT).zip_with(long, texts)
    escaped = texts.str.replace_all("_(x[0-9a-fA-F]{4}_)", "_x005F_${1}").str.replace_many(_ESCAPES)
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">' + escaped + "</t></is></c>"
