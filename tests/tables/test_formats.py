"""Workbooks, web pages, archives, Parquet, and the limits on every format."""

import bz2
import gzip
import io
import lzma
import struct
import subprocess
import sys
import zipfile
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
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
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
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


def page(*tables):
    def lines(rows):
        return "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)

    return "".join(f"<table>{lines(rows)}</table>" for rows in tables)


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


CSV = "\n".join(",".join(map(str, row)) for row in TABLE)
FILES = {
    "csv": CSV,
    "xlsx": xlsx(Data=TABLE),
    "gzip": gzip.compress(CSV.encode()),
    "zip": zipped(table=CSV),
    "page": page(TABLE),
    "parquet": parquet(a=[1, 5, 2], b=[3, 1, 4], c=[2, 2, 7]),
}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(("limit", "value"), [("FILE_MB", 0), ("CELLS", 8), ("COLUMNS", 2)])
def test_limits(refusal, monkeypatch, kind, limit, value):
    monkeypatch.setenv(f"PCA_EXPLORER_MAX_{limit}", str(value))
    assert f"PCA_EXPLORER_MAX_{limit}" in refusal(FILES[kind]).message


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "gzip", "zip", "page"])
def test_the_limit_on_unpacked_size(refusal, monkeypatch, kind):
    monkeypatch.setenv("PCA_EXPLORER_MAX_UNPACKED_MB", "0")
    assert "once unpacked" in refusal(FILES[kind]).message


def test_text_that_parquet_stores_once_counts_for_every_row(refusal, monkeypatch):
    monkeypatch.setenv("PCA_EXPLORER_MAX_UNPACKED_MB", "1")
    content = parquet(note=pl.Series(["x" * 1000, "y"] * 2000, dtype=pl.Categorical))
    assert "once unpacked" in refusal(content).message


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_a_compressed_table(read, refusal, module):
    content = module.compress(CSV.encode())
    assert read(content).numbers.tolist() == NUMBERS
    assert refusal(content[:-12]).code == "damaged-file"
    assert "Unpack" in refusal(module.compress(content)).message


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(table=data)])
def test_what_is_unpacked_obeys_the_limit_on_files(refusal, monkeypatch, pack):
    monkeypatch.setenv("PCA_EXPLORER_MAX_FILE_MB", "1")
    assert "Once unpacked" in refusal(pack(b"1,2\n" * 2**20)).message


def test_the_files_of_a_zip_are_chosen_like_sheets(read, refusal, notice):
    litter = {"__MACOSX/._a.csv": "1,2\n" * 99, "d/.DS_Store": "1,2\n" * 99, "d/": ""}
    others = {"about.txt": "Words.\n" * 99, "paper.pdf": "%PDF-" + "1,2\n" * 99}
    scores = "name,PC1,PC2\n" + "p,1.5,2\n" * 9
    content = zipped(**litter, **others, **{"d/a.csv": CSV, "scores.csv": scores})
    table = read(content)
    assert table.numbers.tolist() == NUMBERS
    assert (table.options.sheet, table.options.delimiter) == ("d/a.csv", ",")
    assert table.sheets == ("d/a.csv", "scores.csv", "about.txt")
    assert read(content, **notice(table, "sheet").remedies[0].changes).rows == 9
    assert refusal(content, sheet="about.txt").remedies[-1].changes["sheet"] == "d/a.csv"
    assert refusal(content, sheet="x").code == "no-such-sheet"
    assert "paper.pdf" in refusal(zipped(**{"paper.pdf": "%PDF-"})).message


def test_a_workbook_in_a_zip_keeps_its_sheets(read, notice):
    content = zipped(**{"b.xlsx": xlsx(Data=TABLE, Small=TABLE[:3])})
    table = read(content)
    assert table.sheets == ("b.xlsx/Data", "b.xlsx/Small")
    assert read(content, sheet=table.options.sheet).rows == 3
    assert read(content, **notice(table, "sheet").remedies[0].changes).rows == 2


def test_the_end_of_a_zipped_file_decides_its_decimal_mark(read):
    assert read(zipped(t="a\tb\n" + "1,234\t2\n" * 400 + "0,5\t3\n")).numbers[0, 0] == 1.234


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped(**{"word/document.xml": ""}), "Word"),
        (
            xls(TABLE).replace(
                *(f"{n:\0<12}".encode("utf-16-le") for n in ("Workbook", "WordDocument"))
            ),
            "Word",
        ),
        (zipped(mimetype="application/vnd.oasis.opendocument.text", **{"content.xml": ""}), "Word"),
        (zipped(**{"Index/Document.iwa": ""}), "Export To"),
        (gzip.compress(b"RDX3\nX\n"), "from R"),
        ('<?xml ?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">', "Excel"),
    ],
    ids=["docx", "doc", "odt", "numbers", "R", "XML sheet"],
)
def test_other_formats_are_named(refusal, content, words):
    assert refusal(content).code == "other-format" and words in refusal(content).message


def test_a_table_on_a_web_page(read):
    layout = f"<html><table><tr><td>{page([['Home', 'Help']], TABLE)}</td></tr></table>"
    for encoding in ("utf-8", "utf-16"):
        table = read(layout.encode(encoding))
        assert (table.numbers.tolist(), table.sheets) == (NUMBERS, ("Table 1", "Table 2"))


def test_the_cells_of_a_web_page_are_read_as_they_are_seen(read):
    content = """<meta charset="windows-1251"><table>
        <tr><th rowspan=2>Место<th colspan=2>Left<th colspan=2>Right
        <tr><th>x<th>m<sup>2</sup><th>x<th>m<sup>2</sup>
        <tr><td rowspan=2>a<br>b<td>12<sup>3</sup><td x:num="0.126">0.1<td>1&nbsp;500<td>7
        <tr><td><span style="display: none">9</span>4<td><b>2</b>.5<td>8<!-- 1 --><td>1
        </table>"""
    table = read(content.encode("cp1251"))
    assert [*table.roles] == ["Место", "Left x", "Left m²", "Right x", "Right m²"]
    assert table.numbers.tolist() == [[12, 0.126, 1500, 7], [4, 2.5, 8, 1]]
    assert table.text("Место").at(np.arange(2)) == ["a b", "a b"]


def test_tags_left_open_do_not_mix_up_cells_or_rows(read, refusal):
    closed = "<table><tr><td>a<td>b</tr><tr><td><div>1<td>2.5</tr><tr><td><em>4<td>0.5</tr>"
    assert read(closed).numbers.tolist() == [[1, 2.5], [4, 0.5]]
    assert refusal(closed.replace("</tr>", "")).code == "damaged-file"


MEASURED = np.random.default_rng(0).normal(9, 2, (12, 4)).round(2)
NAMES = ["alto", "ancho", "peso", "edad"]


def labelled(values, names=NAMES, rows=None):
    rows = rows or [f"s{at}" for at in range(len(values))]
    return [["", *names], *([name, *row] for name, row in zip(rows, values.tolist(), strict=True))]


TWICE = np.vstack([MEASURED, MEASURED + 1])
RESULTS = {
    "scores": labelled(TWICE, ["PC1", "PC2", "PC3", "PC4"]),
    "centred": labelled(TWICE - TWICE.mean(axis=0)),
    "report": [
        *(["Resumen"], *labelled(MEASURED.T[:, :5], [*"abcde"], NAMES), []),
        *(["Pesos"], *labelled(MEASURED.T[:, :2], [*"fg"], NAMES), []),
        *(["Filas"], *labelled(MEASURED[:, :3], [*"fgh"])),
    ],
}


@pytest.mark.parametrize("kind", RESULTS)
def test_data_are_preferred_to_a_larger_sheet_of_results(read, notice, kind):
    content = xlsx(Hoja1=RESULTS[kind], Hoja2=labelled(MEASURED))
    table = read(content)
    assert table.numbers.tolist() == MEASURED.tolist()
    assert notice(table, "sheet").remedies[0].changes["sheet"] == "Hoja1"
    assert read(content, first_guesses=True).options.sheet == "Hoja1"


def test_data_in_several_blocks_are_not_results(read):
    blocks = [row for site in "xyz" for row in ([], [site], *labelled(MEASURED))]
    means = labelled(MEASURED.T[:, :2], ["low", "high"], NAMES)
    assert read(xlsx(Notes=means, Data=blocks)).options.sheet == "Data"


def test_hidden_rows_and_columns_are_read_and_hidden_sheets_only_by_name(read):
    book, stream = (
        openpyxl.load_workbook(io.BytesIO(xlsx(A=TABLE, B=labelled(TWICE)))),
        io.BytesIO(),
    )
    book["A"].row_dimensions[3].hidden = book["A"].column_dimensions["B"].hidden = True
    book["B"].sheet_state = "hidden"
    book.save(stream)
    assert read(stream.getvalue()).numbers.tolist() == NUMBERS
    assert read(stream.getvalue(), sheet="B").rows == 24


@pytest.mark.parametrize("delimiter", ["\t", ";", "|"])
def test_decimal_commas_beside_words_are_not_the_delimiter(read, delimiter):
    content = "35,5 sí no no\n36 no sí no\n37,25 no no sí\n38,1 sí no no\n".replace(" ", delimiter)
    assert read(content).column("Column 1").tolist() == [35.5, 36, 37.25, 38.1]
    assert read(content.replace("36", "36,0"), first_guesses=True).options.delimiter == ","


def test_commas_still_part_cells_that_hold_other_delimiters(read):
    assert read("1,5,a;b\n2,7,c;d\n4,1,a;d\n").options.delimiter == ","
    assert read("1,\t5,\t3\n2,\t7,\t1\n4,\t1,\t8\n").numbers[0].tolist() == [1, 5, 3]


def test_an_encoding_is_offered_with_the_words_that_it_gives(read, notice, refusal):
    content = CSV.replace("name", "Café").encode("mac_roman")
    found = notice(read(content), "encoding")
    assert "CafŽ" in found.message and "Café" in found.remedies[0].label
    assert "Café" in read(content, **found.remedies[0].changes).roles
    assert "Français" in refusal("Français,b\n1,2".encode("mac_roman")).remedies[0].label


def modules_loaded_by(program):
    command = [sys.executable, "-c", f"import sys; {program}; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_a_small_csv_file_loads_no_heavy_library():
    program = f"from pca_explorer.tables.read import *; read_table(Source('t', {CSV.encode()!r}))"
    heavy = {"pandas", "scipy", "pyarrow", "python_calamine", "lxml", "pyreadstat"}
    assert not heavy & modules_loaded_by(program)


def test_the_workbook_process_starts_no_threads_that_would_use_up_its_memory():
    assert not {"numpy", "polars"} & modules_loaded_by(
        "import pca_explorer.tables.formats.sheet_export"
    )


def test_a_row_of_a_web_page_may_hold_a_small_table(read):
    rows = [[f"s{n}", n * n % 7 + 0.5, n % 4 + 0.25, "x"] for n in range(8)]
    rows[3][3] = "<table><tr><td>see note</td></tr></table>"
    cells = (map("<td>{}</td>".format, row) for row in [["name", "a", "b", "note"], *rows])
    body = "".join("<tr>" + "".join(row) + "</tr>" for row in cells)
    assert read(f"<table>{body}</table>").rows == 8
