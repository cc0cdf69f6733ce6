"""One table of a web page as tab-separated text. Runs as a process of its own.

Many sites save such a page with the ending .xls. Nothing that it links to is fetched.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from pca_explorer import limits
from pca_explorer.notice import InputError
from pca_explorer.tables import notices
from pca_explorer.tables.formats.sheet_choice import ROWS_SEEN, Pick, Survey, pick, survey
from pca_explorer.tables.formats.sheet_text import POINT, SheetText, no_such_sheet

_WIDEST_SPAN = 1000  # as in a browser
_UNSEEN = re.compile(r"display\s*:\s*none")
_NOT_ITS_TEXT = ("script", "style", "td", "th")  # after a tag left open, the next cell is inside
_BREAKS = ("br", "p", "div", "li")
_ABOVE_THE_LINE = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


@dataclass
class _Table:
    """Rows are kept as text, which takes a fraction of the memory of the page's elements."""

    text: io.StringIO = field(default_factory=io.StringIO)
    top: list[list[str]] = field(default_factory=list)
    height: int = 0
    # By column, the text of a cell that reaches down from above, and the row where it ends.
    hanging: dict[int, tuple[str, int]] = field(default_factory=dict)

    def is_like(self, row: Any) -> bool:
        return len(row) == len(self.top[-1]) > 2

    def add(self, row: Any) -> list[str]:
        cells: list[str] = []
        for cell in row.iter("td", "th"):
            while len(cells) in self.hanging:
                cells.append(self.hanging[len(cells)][0])
            # As in a workbook, a wide cell's text stands in its first column.
            texts = [_content(cell)] + [""] * (min(_span(cell, "colspan"), _WIDEST_SPAN) - 1)
            if (down := _span(cell, "rowspan")) > 1:
                limits.CELLS.check((len(cells) + len(texts)) * down, "This table")
                for at, text in enumerate(texts, len(cells)):
                    self.hanging[at] = text, self.height + down
            cells += texts
            if len(cells) > _WIDEST_SPAN:
                limits.COLUMNS.check(len(cells), "This table")
        for at in range(len(cells), max(self.hanging, default=-1) + 1):
            cells.append(self.hanging.get(at, ("", 0))[0])
        self.height += 1
        self.hanging = {at: each for at, each in self.hanging.items() if each[1] > self.height}
        if self.height <= ROWS_SEEN:
            self.top.append(cells)
        return cells


def export_page(
    page: bytes, wanted: str | None, progress: Callable[[float], None] | None
) -> SheetText:
    stream, cells, size = io.BytesIO(page), 0, 0
    found: dict[Any, _Table] = defaultdict(_Table)
    rows = etree.iterparse(
        stream, tag="tr", html=True, encoding="utf-8", no_network=True, remove_comments=True
    )
    try:
        for _, row in rows:
            around = next(row.iterancestors("table", "tr"), None)
            # A row that holds a table only lays out the page, unless it is like the rows above.
            if row.find(".//table") is None or (around in found and found[around].is_like(row)):
                if around is not None and around.tag == "tr":  # tags left open mixed up the rows
                    raise notices.damaged("web page")
                table = found[around]
                texts = table.add(row)
                # Cells that span many rows or columns make a small page a large table.
                cells, size = cells + len(texts), size + sum(map(len, texts))
                limits.CELLS.check(cells, "This page")
                limits.UNPACKED_MB.check(size / limits.MEGABYTE, "This page")
                csv.writer(table.text, delimiter="\t", lineterminator="\n").writerow(texts)
            row.clear()
            if progress:
                progress(stream.tell() / len(page))
    except (etree.LxmlError, UnicodeError) as error:
        raise notices.damaged("web page") from error
    if rows.error_log.filter_from_fatals():  # the parser gave up, and rows may be missing
        raise notices.damaged("web page")
    tables = {f"Table {number}": each for number, each in enumerate(found.values(), 1)}
    if not tables:
        raise _no_table(page)
    if wanted is not None and wanted not in tables:
        raise no_such_sheet(wanted, [*tables])
    picked = Pick(wanted) if wanted else pick({name: _survey(t) for name, t in tables.items()})
    table = tables[picked.sheet]
    text = table.text.getvalue()
    typed = [cell for row in table.top for cell in row if cell and POINT not in cell]
    return SheetText(tuple(tables), picked, typed, text.encode(), POINT in text)


def _survey(table: _Table) -> Survey:
    return survey([[cell.replace(POINT, ".") for cell in row] for row in table.top], table.height)


def _span(cell: Any, direction: str) -> int:
    text = cell.get(direction, "").strip()[:9]
    return max(1, int(text)) if text.isdecimal() else 1


def _content(cell: Any) -> str:
    shown = " ".join((_seen(cell) if len(cell) else cell.text or "").split())
    # Excel notes the whole number beside the rounded one that it shows. A date is noted as one too.
    if (number := cell.get("x:num")) and not re.search(r"\d[-/:]\w|\w-\d|\d\.\d+\.\d{4}", shown):
        return str(number).replace(".", POINT)
    return shown


def _seen(element: Any) -> str:
    """The text that a reader sees, in which 12 with a raised 3 is not 123."""
    text: str = element.text or ""
    for child in element:
        if child.tag in _BREAKS:
            text += f" {_seen(child)} "
        elif child.tag == "sup":
            raised = _seen(child).strip()
            is_footnote = re.fullmatch(r"[-−]?[\d.,]+\s*", text) and text.strip() != "10"
            text += f"[{raised.strip('[]')}]" if is_footnote else raised.translate(_ABOVE_THE_LINE)
        elif child.tag not in _NOT_ITS_TEXT and not _UNSEEN.search(child.get("style", "")):
            text += _seen(child)
        text += child.tail or ""
    return text


def _no_table(page: bytes) -> InputError:
    if b"schemas-microsoft-com:office:" in page[:4096]:
        return InputError(
            "other-format",
            "This file is one of Microsoft Office's XML or web formats, with no table that can be "
            "read. Open it in Excel, and save it as an Excel workbook (.xlsx).",
        )
    return notices.other_format("a web page or XML with no table in it")
