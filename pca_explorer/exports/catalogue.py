"""Every file that can be taken away."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pca_explorer.analysis.cache import Job
from pca_explorer.analysis.jobs import bootstrap_job
from pca_explorer.analysis.outliers import screening_jobs
from pca_explorer.analysis.result import Result
from pca_explorer.exports import contents
from pca_explorer.exports.command import PROJECT_FILE
from pca_explorer.exports.project import project_bytes, project_files
from pca_explorer.exports.report import report_bytes
from pca_explorer.exports.scores import new_rows_csv, scores_csv
from pca_explorer.exports.scripts import scripts_zip
from pca_explorer.exports.workbook import plans, tables_zip, workbook_bytes, workbook_jobs
from pca_explorer.notice import listing
from pca_explorer.process import Work
from pca_explorer.tables.formats.recognition import is_workbook
from pca_explorer.topics.components import STABILITY
from pca_explorer.topics.overview import OVERVIEW

# What is built within about a second.
_QUICK_CSV_CELLS = 12_000_000
_QUICK_ZIPPED_CELLS = 1_400_000
_QUICK_SHEET_COLUMNS = 1500
_QUICK_ZIPPED_BYTES = 40_000_000
_QUICK_REPORT_CELLS = 25_000_000
_QUICK_REPORT_VARIABLES = 10_000
_QUICK_RESAMPLED_CELLS = 50_000


@dataclass(frozen=True)
class Export:
    name: str
    build: Work[bytes]
    quick: bool
    caution: str = ""  # about what the file holds besides the analysis


def exports(result: Result, plotted: Sequence[int] = ()) -> dict[str, Export]:
    """By file name. Nothing is built yet. The scores also have the components `plotted`."""
    project, sheets, cells = result.project, plans(result), result.data.values.size
    sources = project_files(project).values()
    small_files = sum(len(source.data) for source in sources) < _QUICK_ZIPPED_BYTES
    small_tables = sum(plan.rows * plan.columns for plan in sheets) < _QUICK_ZIPPED_CELLS
    small_tables &= _brief(workbook_jobs(result))
    narrow = sum(plan.columns for plan in sheets) < _QUICK_SHEET_COLUMNS
    few_rows = _QUICK_CSV_CELLS / (result.k + 4)
    workbooks = [source.name for source in sources if is_workbook(source.data)]
    caution = _whole_workbooks(workbooks) if workbooks else ""
    found = [
        Export("scores.csv", lambda _: scores_csv(result, plotted), result.rows < few_rows),
        Export("results.xlsx", partial(workbook_bytes, result), small_tables and narrow),
        Export("report.html", partial(report_bytes, result), _small_report(result)),
        Export(PROJECT_FILE, partial(project_bytes, project), small_files, caution),
        Export("tables.zip", partial(tables_zip, result), small_tables),
        Export(
            "reproduce.zip",
            partial(scripts_zip, result),
            small_files and cells < _QUICK_ZIPPED_CELLS,
            caution,
        ),
    ]
    if result.new:
        quick = len(result.new.rows) < few_rows and _brief(screening_jobs(result))
        found.append(Export("new-rows.csv", partial(new_rows_csv, result), quick))
    return {export.name: export for export in found}


def _small_report(result: Result) -> bool:
    cells, topics = result.data.values.size, [OVERVIEW, *contents.chosen(result)]
    resampled = STABILITY in topics and bootstrap_job(result).quick
    most = _QUICK_RESAMPLED_CELLS if resampled else _QUICK_REPORT_CELLS
    jobs = [job for topic in topics for job in topic.jobs(result)]
    return cells < most and len(result.variables) < _QUICK_REPORT_VARIABLES and _brief(jobs)


def _brief(jobs: Iterable[Job[Any]]) -> bool:
    """Any other slow job has been run already, or else its topic is left out."""
    return all(job.quick for job in jobs if job.essential)


def _whole_workbooks(names: Sequence[str]) -> str:
    return f"It holds the whole of {listing(names)}: the original workbook, hidden sheets included."
