"""Every file that can be taken away, and roughly how long each takes to build."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pca_core import Progress
from pca_explorer.analysis.result import Result
from pca_explorer.exports.command import PROJECT_FILE
from pca_explorer.exports.project import project_bytes
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.scores import new_rows_csv, scores_csv
from pca_explorer.exports.scripts import scripts_zip
from pca_explorer.exports.workbook import plans, tables_zip, workbook_bytes

# Seconds, on an ordinary laptop.
_CSV_CELL = 0.08e-6
_ZIPPED_CELL = 0.45e-6
_EXCEL_CELL = 0.7e-6
_EXCEL_COLUMN = 0.5e-3
_ZIPPED_BYTE = 20e-9
_REPORTED_CELL = 0.04e-6
_REPORTED_VARIABLE = 0.1e-3


@dataclass(frozen=True)
class Export:
    name: str
    build: Callable[[Progress | None], bytes]
    seconds: float


def exports(result: Result) -> dict[str, Export]:
    """By file name. Nothing is built yet."""
    project, sheets, cells = result.project, plans(result), result.data.values.size
    sources = filter(None, [project.source, project.joined, project.new_rows])
    packing = _ZIPPED_BYTE * sum(len(source.data) for source in sources)
    in_excel = sum(p.columns * (_EXCEL_COLUMN + p.rows * _EXCEL_CELL) for p in sheets if p.fits)
    in_csv = _ZIPPED_CELL * sum(plan.rows * plan.columns for plan in sheets)
    reporting = _REPORTED_CELL * cells + _REPORTED_VARIABLE * len(result.variables)
    per_row = _CSV_CELL * (result.k + 4)
    found = [
        Export("scores.csv", lambda _: scores_csv(result), per_row * result.rows),
        Export("results.xlsx", partial(workbook_bytes, result), in_excel),
        Export("report.html", partial(report_bytes, result), reporting),
        Export(PROJECT_FILE, partial(project_bytes, project), packing),
        Export("tables.zip", partial(tables_zip, result), in_csv),
        Export("reproduce.zip", partial(scripts_zip, result), packing + _ZIPPED_CELL * cells),
    ]
    if result.new:
        seconds = per_row * len(result.new.rows)
        found.append(Export("new-rows.csv", lambda _: new_rows_csv(result), seconds))
    return {export.name: export for export in found}
