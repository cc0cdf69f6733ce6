"""scores.csv and the workbook beside pandas, and the size of the report."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from benchmarks.read import DISTINCT_ROWS, clean_csv
from benchmarks.timing import Result, race, seconds
from pca_explorer.analysis import result as analysis
from pca_explorer.analysis.run import run as analyse
from pca_explorer.choices import Project, Source
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.scores import scores_csv
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.memo import Memo


def analysed(rows: int, columns: int) -> analysis.Result:
    lines = clean_csv(rows + DISTINCT_ROWS, columns).splitlines(keepends=True)
    return analyse(Project(Source("table.csv", b"".join(lines[: rows + 1]))))


def afresh(result: analysis.Result) -> analysis.Result:
    """So that our time includes computing T² and Q, which pandas is handed."""
    return replace(result, fitted=replace(result.fitted, long_results=Memo(10)))


def to_excel(sheets: Mapping[str, pd.DataFrame]) -> None:
    with pd.ExcelWriter(io.BytesIO()) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)


def run() -> Iterator[Result]:
    large = analysed(1_000_000, 20)
    scores = pd.read_csv(io.BytesIO(scores_csv(large)))
    times = race(lambda: scores_csv(afresh(large)), lambda: scores.to_csv(index=False))
    yield Result("scores.csv, 1,000,000 rows", "pandas to_csv", *times, goal=3)

    size = len(report_bytes(large)) / 1e6
    yield Result("Report, 1,000,000 x 20", "its limit", size, 10, goal=1, unit="MB")

    medium = analysed(50_000, 20)
    sheets = pd.read_excel(io.BytesIO(workbook_bytes(medium)), sheet_name=None, engine="calamine")
    times = seconds(lambda: workbook_bytes(afresh(medium))), seconds(lambda: to_excel(sheets))
    yield Result(f"Workbook, {medium.rows:,} x 20", "pandas to_excel", *times, goal=2)
