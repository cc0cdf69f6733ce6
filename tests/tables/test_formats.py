"""Workbooks, Parquet, and the limits on every format."""

import io
import struct
import subprocess
import sys
import zipfile
from datetime import date
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
import xlsxwriter

TABLE = [["name", "a", "b"], ["p", 1.234, 20], ["q", 4.5, 10], ["r", 2.5, 70]]
NUMBERS = [row[1:] for row in TABLE[1:]]


def xlsx(corner=(0, 0), stray=None, **sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(corner[0] + at, corner[1], row)
            if stray:
                sheet.write(*stray, "stray")
    return stream.getvalue()


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    table = f'<table:table table:name="Data">{lines}</table:table>'
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{table}</office:document-content>",
    }
    return zipped(**members)


def xls(rows):
    """The least that makes an Excel 97 file: records, in a container of one stream."""

    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def cell(row, column, value):
        place = struct.pack("<3H", row, column, 0)
        if isinstance(value, str):
            return record(0x204, place + struct.pack("<HB", len(value), 0) + value.encode())
        return record(0x203, place + struct.pack("<d", value))

    def section(kind, content):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + content + record(0x0A)

    def contents(offset):
        return section(5, record(0x85, struct.pack("<I4B", offset, 0, 0, 4, 0) + b"Data"))

    def entry(name, kind, child, start, size):
        title = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", title, len(title), kind, 1, -1, -1, child, start, size)

    cells = b"".join(cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row))
    stream = (contents(len(contents(0))) + section(16, cells)).ljust(4096, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x8i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0
    )
    chain = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, len(stream))
    return (
        (header + bytes(4)).ljust(512, b"\xff")
        + chain.ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + stream
    )


def parquet(**columns):
    stream = io.BytesIO()
    pl.DataFrame(columns).write_parquet(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "write", [lambda rows: xlsx(Data=rows), ods, xls], ids=["xlsx", "ods", "xls"]
)
def test_workbook_formats(read, write):
    table = read(write(TABLE))
    assert table.numbers.tolist() == NUMBERS
    assert (table.sheets, table.options.sheet, table.notices) == (("Data",), "Data", ())


def test_the_sheet_with_the_table_is_chosen(read, refusal, notice):
    content = xlsx(About=[["Prose"]] * 30, Empty=[], Data=TABLE * 1, Small=TABLE[:3])
    table = read(content)
    assert table.options.sheet == "Data"
    assert "Small" in notice(table, "sheet").message
    assert read(content, sheet="Small").rows == 2
    assert refusal(content, sheet="Empty").code == "empty-file"
    assert {"sheet": "Data", "header_row": None} in [
        r.changes for r in refusal(content, sheet="x").remedies
    ]


def test_rows_and_columns_are_counted_as_in_the_sheet(read, notice):
    rows = [["Title"], ["name", "", "b"], *TABLE[1:], ["s", "oops", 5]]
    table = read(xlsx(corner=(3, 2), Data=rows))
    assert table.options.header_row == 5
    assert "row 9 of Column 4" in notice(table, "stray-words").message


def test_true_numbers_beside_text_with_decimal_commas(read):
    rows = [["when", "a", "b"], [date(2024, 1, 5), 1.234, "0,5"], [date(2024, 1, 6), 4.5, "1.234"]]
    table = read(xlsx(Data=rows))
    assert table.numbers.tolist() == [[1.234, 0.5], [4.5, 1234]]
    assert table.texts["when"].values == ["2024-01-05", "2024-01-06"]


def test_a_stray_cell_nearby_is_read_past(read):
    assert read(xlsx(stray=(5000, 30), Data=TABLE)).matrix(["a", "b"]).tolist() == NUMBERS


@pytest.mark.parametrize("column", [16383, 80])
def test_a_stray_cell_in_the_far_corner_is_named_as_the_cause(refusal, column):
    if column == 80 and sys.platform != "linux":
        pytest.skip("only Linux caps the memory of the workbook process")
    assert "stray cell" in refusal(xlsx(stray=(1048575, column), Data=TABLE)).message


def test_parquet(read, notice):
    content = parquet(
        key=[2**60 + 1, 2**60 + 2, 2**60 + 3],
        kind=pl.Series(["x", "y", "x"], dtype=pl.Categorical),
        a=[1.234, None, float("nan")],
        b=[Decimal("1.5"), Decimal("2.5"), Decimal("0.5")],
        c=["1,5", "2,5", "1.234"],
        d=[1, None, 3],
        lists=[[1], [2], [3]],
    )
    table = read(content)
    assert table.text("key").at(np.arange(1)) == [str(2**60 + 1)]
    assert table.roles["kind"] == "group"
    expected = [[1.234, np.nan, np.nan], [1.5, 2.5, 0.5], [1.5, 2.5, 1234], [1, np.nan, 3]]
    np.testing.assert_array_equal(table.numbers.T, expected)
    assert "lists" in notice(table, "nested-columns").message


def test_parquet_with_samples_in_columns(read):
    table = read(parquet(gene=["g", "h"], p=[1.234, 2.5], q=[3, 1]), samples_in="columns")
    assert table.matrix(["g", "h"]).tolist() == [[1.234, 2.5], [3, 1]]


@pytest.mark.parametrize(
    "content",
    [xlsx(Data=TABLE)[:900], xls(TABLE)[:700], parquet(a=[1, 2])[:-9], zipped(**{"xl/x": "y"})],
    ids=["xlsx", "xls", "parquet", "parts missing"],
)
def test_a_damaged_file(refusal, content):
    assert refusal(content).code == "damaged-file"


def test_an_archive_is_not_a_workbook(refusal):
    assert "Unpack" in refusal(zipped(table="a,b")).message


CSV = "\n".join(",".join(map(str, row)) for row in TABLE)
FILES = {
    "csv": CSV,
    "xlsx": xlsx(Data=TABLE),
    "parquet": parquet(a=[1, 5, 2], b=[3, 1, 4], c=[2, 2, 7]),
}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(("limit", "value"), [("FILE_MB", 0), ("CELLS", 8), ("COLUMNS", 2)])
def test_limits(refusal, monkeypatch, kind, limit, value):
    monkeypatch.setenv(f"PCA_EXPLORER_MAX_{limit}", str(value))
    assert f"PCA_EXPLORER_MAX_{limit}" in refusal(FILES[kind]).message


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_the_limit_on_unpacked_size(refusal, monkeypatch, kind):
    monkeypatch.setenv("PCA_EXPLORER_MAX_UNPACKED_MB", "0")
    assert "once unpacked" in refusal(FILES[kind]).message


def test_text_that_parquet_stores_once_counts_for_every_row(refusal, monkeypatch):
    monkeypatch.setenv("PCA_EXPLORER_MAX_UNPACKED_MB", "1")
    content = parquet(note=pl.Series(["x" * 1000, "y"] * 2000, dtype=pl.Categorical))
    assert "once unpacked" in refusal(content).message


def modules_loaded_by(program):
    command = [sys.executable, "-c", f"import sys; {program}; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_a_small_csv_file_loads_no_heavy_library():
    program = f"from pca_explorer.tables.read import *; read_table(Source('t', {CSV.encode()!r}))"
    heavy = {"pandas", "scipy", "pyarrow", "python_calamine"}
    assert not heavy & modules_loaded_by(program)


def test_the_workbook_process_starts_no_threads_that_would_use_up_its_memory():
    assert not {"numpy", "polars"} & modules_loaded_by(
        "import pca_explorer.tables.formats.sheet_export"
    )
