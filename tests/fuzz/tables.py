"""Feed the table reader damaged files and odd options, and report anything but an InputError.

python tests/fuzz/tables.py [SECONDS] [SEED] [FOLDER_FOR_FINDINGS]
"""

import gzip
import io
import pickle
import random
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pyreadstat
import xlsxwriter

from pca_explorer.choices import ReadOptions, Source
from pca_explorer.notice import InputError
from pca_explorer.tables.formats.glimpse import encoding_previews, glimpse
from pca_explorer.tables.join import join_groups
from pca_explorer.tables.read import read_table

CELLS = [
    *("", "", " ", "NA", "?", "-", "#N/A", "inf", "-inf", "nan", "1e308", "-1e308", "1e-320", "0"),
    *("1,5", "1.234", "1,234", "(3)", "5%", "$4", "7-", "007", "1" * 20, "１２", "٣", "²", "5 kg"),
    *("Total", "Mean", "id", "year", "date", "time", "class", "yes", "no", "agree", "1 - never"),
    *("<1.3", "<0", ">9", "ND", "1.2K", "3M", "4:12.3", "gene", "Value", "LOD", "Reverse", "+"),
    *("2019", "2020", "20200101", "-999", "99", "2020-01-01", "# note", "x^", "é", "😀", "a", "A"),
    *(
        '"',
        '""',
        '"a\nb"',
        "\r",
        "\n",
        "\n\n",
        "\0",
        "\x1f",
        "\ufeff",
        ",",
        ";",
        "\t",
        "|",
        "sep=;",
    ),
]
OPTIONS = {
    "sheet": ["Sheet1", "Sheet2", "none", "", "a.csv", "a.csv/x", "Table 1"],
    "encoding": ["utf-8", "utf-16", "cp1252", "utf-7", "hex", "idna", "unicode_escape", "", "\0"],
    "delimiter": [",", ";", "\t", " ", "|", ".", "1", "", "ab", '"', "é", "\x1f"],
    "decimal": [".", ","],
    "header_row": [0, 0, 1, 2, 3, 9, -1, 10**30],
    "samples_in": ["columns"],
    "missing_codes": [("0",), ("a", "1,5"), ("",), ("inf", "nan"), ("\ud800",)],
    "code_columns": [{"99": ("a", "Column 1")}, {"x": ("",)}],
    "kept_codes": [{"all": True}, {"-999": True}],
    "long_names": [True],
    "keep_units": [True],
    "keep_notes": [True],
    "keep_totals": [True],
    "merge_spellings": [False],
    "spread": [True, False],
    "spread_names": ["v0", "v1", "none"],
    "spread_rows": [("v0",), ("v1", "none")],
    "spread_values": ["v2", "all"],
    "sample_block": ["all", "wider", "v", "none"],
    "feature_names": ["v0", "v3"],
    "censored": ["zero", "gap"],
    "word_limits": [True],
    "flag_columns": ["before", "after", "named", "none"],
    "answer_orders": [{"v1": ("a", "b")}, {"none": ()}],
    "first_guesses": [True],
}
SLOW_SECONDS = 5


def random_rows(rng):
    makers = [
        lambda row: round(rng.gauss(0, 10), 2),
        lambda row: rng.randint(1, 5),
        lambda row: row + 1,
        lambda row: f"s{row}",
        lambda row: rng.choice(["a", "b", "A "]),
        lambda row: rng.choice(CELLS),
        lambda row: "",
    ]
    columns = rng.choices(makers, [5, 2, 1, 1, 1, 1, 1], k=rng.randint(1, 8))
    rows = [[make(row) for make in columns] for row in range(rng.choice([0, 1, 2, 4, 9, 30, 320]))]
    rows.insert(0, [rng.choice([f"v{at}", rng.choice(CELLS)]) for at in range(len(columns))])
    for _ in range(rng.choice([0, 1, 3, 10])):
        rng.choice(rows)[rng.randrange(len(columns))] = rng.choice(CELLS)
    return rows[rng.random() < 0.2 :]


def damage(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([0, 0, 1, 2, 8])):
        at = rng.randint(0, len(data))
        new = rng.choice([b"", rng.randbytes(1), rng.choice(CELLS).encode(), data[at : at + 40]])
        data[at : at + rng.choice([0, 1, len(new), len(new), 30])] = new
    return bytes(data)


def text_file(rng, rows):
    delimiter, end = rng.choice(",,;\t| "), rng.choice(["\n", "\n", "\r\n", "\r"])
    text = "".join(delimiter.join(map(str, row)) + end for row in rows)
    return damage(rng, text.encode(rng.choice(["utf-8"] * 6 + ["utf-16", "cp1252"]), "replace"))


def workbook(rng, rows):
    whole, result = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(whole, {"in_memory": True}) as book:
        sheet, top, left = book.add_worksheet(), rng.choice([0, 0, 3]), rng.choice([0, 0, 2])
        for at, row in enumerate(rows):
            sheet.write_row(top + at, left, row)
        book.add_worksheet()
    with zipfile.ZipFile(whole) as parts, zipfile.ZipFile(result, "w") as archive:
        victim = rng.choice(["xl/worksheets/sheet1.xml", *parts.namelist()])
        for name in parts.namelist():
            archive.writestr(
                name, damage(rng, parts.read(name)) if name == victim else parts.read(name)
            )
    return damage(rng, result.getvalue()) if rng.random() < 0.2 else result.getvalue()


def parquet(rng, rows):
    stream = io.BytesIO()
    columns = [
        pl.Series(str(at), cells, strict=False)
        for at, cells in enumerate(zip(*rows[1:], strict=True))
    ]
    pl.DataFrame(columns).write_parquet(stream, compression=rng.choice(["uncompressed", "zstd"]))
    return damage(rng, stream.getvalue())


def archive(rng, rows):
    if rng.random() < 0.3:
        return damage(rng, gzip.compress(text_file(rng, rows)))
    stream = io.BytesIO()
    with zipfile.ZipFile(
        stream, "w", rng.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
    ) as zip_:
        zip_.writestr("a.csv", text_file(rng, rows))
        zip_.writestr("b.txt", text_file(rng, random_rows(rng)))
    return damage(rng, stream.getvalue())


def page(rng, rows):
    starts = ["<td>"] * 20 + [
        "<th>",
        "<td colspan=2>",
        "<td rowspan=3>",
        "<td><sup>",
        "<td><table>",
    ]
    lines = ("<tr>" + "".join(f"{rng.choice(starts)}{cell}" for cell in row) for row in rows)
    return damage(rng, f"<table>{''.join(lines)}</table>".encode())


def statistics(rng, rows):
    columns = {
        f"v{at}": [rng.choice([1, 2, 3, 9, 2.5, None][: 2 + 2 * at]) for _ in rows]
        for at in range(3)
    }
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.Float64))
    words = {
        name: {code: rng.choice(["a", "b", "", "7"]) for code in (1, 2, 9)} for name in columns
    }
    with tempfile.TemporaryDirectory() as folder:
        write = rng.choice([pyreadstat.write_sav, pyreadstat.write_dta])
        write(frame, path := Path(folder) / "file", variable_value_labels=words)
        return damage(rng, path.read_bytes())


WRITERS = {text_file: 30, archive: 8, parquet: 4, workbook: 1, page: 1, statistics: 1}


def check(table):
    """What the rest of the program relies on."""
    assert table.rows and table.numbers.flags.f_contiguous and not np.isinf(table.numbers).any()
    assert sorted(table.roles) == sorted([*table.number_names, *table.texts])
    assert all(name and name == name.strip() for name in table.roles)
    for name, role in table.roles.items():
        text = table.text(name)
        assert len(text.at(np.arange(table.rows))) == len(text.codes) == table.rows
        assert role != "variable" or table.can_be_variable(name)
    for notice in table.notices:
        for remedy in notice.remedies:
            for name, role in remedy.changes.get("roles", {}).items():
                assert table.can_be_variable(name) if role == "variable" else name in table.roles


def main(seconds=60, seed=0, folder=None):
    warnings.simplefilter("error")
    folder = Path(folder or tempfile.mkdtemp())
    rng, outcomes, findings = random.Random(seed), Counter(), set()
    deadline, previous = time.monotonic() + float(seconds), None
    while (start := time.monotonic()) < deadline:
        (write,) = rng.choices([*WRITERS], [*WRITERS.values()])
        data = write(rng, random_rows(rng))
        chosen = {
            name: rng.choice(values) for name, values in OPTIONS.items() if rng.random() < 0.08
        }
        # Saved first, so that a case which ends the process is left behind.
        (folder / "last.pickle").write_bytes(case := pickle.dumps((data, chosen)))
        try:
            check(table := read_table(Source("fuzz", data), ReadOptions(**chosen)))
            outcomes["read"] += 1
            assert time.monotonic() - start < SLOW_SECONDS
            previous, other = table, previous or table
            if rng.random() < 0.1:
                check(join_groups(table, other))
        except InputError as error:
            outcomes[error.notice.code] += 1
            glimpse(data, ReadOptions(**chosen))  # what the page then shows
            encoding_previews(data, chosen.get("sheet"))
        except (Exception, pl.exceptions.PanicException) as error:
            ours = [
                f
                for f in traceback.extract_tb(error.__traceback__)
                if "site-packages" not in f.filename
            ]
            outcomes["finding"] += 1
            if (place := f"{Path(ours[-1].filename).stem}-{ours[-1].lineno}") not in findings:
                findings.add(place)
                (folder / f"{place}.pickle").write_bytes(case)
                print(place, repr(error)[:200], data[:150], chosen, flush=True)
    print(dict(outcomes), f"Cases are in {folder}.")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
