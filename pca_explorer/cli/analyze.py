"""`pca-explorer analyze`: options to a project, and the project to a result."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pca_explorer import limits
from pca_explorer.analysis.cache import run_all
from pca_explorer.analysis.comparison import compared, comparison_jobs
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.run import analyse, run, with_table
from pca_explorer.choices import (
    BY_ROW,
    CHOICES,
    NO_TIME,
    ROW_GUESSES,
    SECOND_OPTIONS,
    Project,
    ReadOptions,
    Source,
)
from pca_explorer.cli import printing
from pca_explorer.cli.arguments import typed_choices
from pca_explorer.cli.hints import with_hints
from pca_explorer.cli.progress import progress
from pca_explorer.declaration import Choice
from pca_explorer.exports.project import project_from
from pca_explorer.notice import InputError, Notice, count, listing, shorten
from pca_explorer.tables.gaps import spelled
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Table
from pca_explorer.tables.texts import fold

# These add to a project's choices, and some need its table. All others are taken as typed.
_ADDING = (
    "code_columns",
    "kept_codes",
    "roles",
    "excluded_rows",
    "excluded_groups",
    "answer_orders",
)
_NO_K = Notice("no-k", "warning", "No component stands out from shuffled data. One is kept.")


def analyze(options: Namespace) -> None:
    _restore_dashes(options)
    result = _result(options)
    if options.diagnostics:
        with progress((job := parallel_job(result)).label) as report:
            job.run(report)
        with progress("Rotate the components") as report:
            result.fitted.rotation(result.k, result.rotation or "varimax", report)
    if result.view.compare:
        with progress("Comparing the groups") as report:
            run_all(comparison_jobs(result), report)
    told = printing.notices(result, options.diagnostics)
    if options.out is not None:
        from pca_explorer.exports.folder import write_folder  # only this needs pandas and Jinja

        inputs = filter(None, [options.file, options.join, options.new_rows])
        with progress("Writing the files") as report:
            told += write_folder(result, Path(options.out), [*map(Path, inputs)], report)
    for notice in told:
        print(with_hints(notice), file=sys.stderr)
    if options.json:
        print(
            json.dumps(printing.document(result.as_in_file, options.diagnostics), allow_nan=False)
        )
    else:
        print(printing.summary(result, options.diagnostics))


def _restore_dashes(options: Namespace) -> None:
    """Before Python 3.13, argparse reads the value of `--missing-code=--` as an empty list."""
    for name, value in vars(options).items():
        if isinstance(value, list) and name != "allow_host":
            setattr(options, name, ["--" if each == [] else each for each in value] or "--")


def _result(options: Namespace) -> Result:
    if suggest_k := options.k == "auto":
        options.k = None
    saved, typed = project_from(_source(options.file)), typed_choices(options)
    changes = _plain_changes(options, typed)
    flips = changes.pop("flips", None)  # of the components that the other options end with
    before = _as_saved(saved) if saved.opened_from else None
    project = (before.project if before else saved).changed(changes)
    _check_files(typed, project)
    project = project.changed(_codes(typed, project.options) | _answer_orders(typed))
    if own := typed.get("new_rows_options"):
        project = project.changed({"new_rows_options": _codes(own, project.new_rows_options)})
    with progress("Reading") as report:
        project, table = with_table(project, before, report)
    if project.new_rows is None:  # whose columns may be others
        for pair in typed.get("code_columns", ()):
            _column(pair.rpartition("=")[0], table)
    roles = {_column(name, table): role for name, role in typed.get("roles", {}).items()}
    for name in typed.keys() & {"adjust_for", "within"}:
        project = project.changed({name: (batch := _column(typed[name], table))})
        if project.settings.roles.get(batch, table.roles[batch]) == "variable":
            roles.setdefault(batch, "group")
    if typed.get("time", NO_TIME) not in (BY_ROW, NO_TIME):
        project = project.changed({"time": _column(typed["time"], table)})
    project = project.changed({"roles": roles})
    project = project.changed(_exclusions(typed, options.exclude_row or [], project, table))
    needed = max([options.k or 1, options.rank_by or 1, *(options.flips or [])])
    with progress("Analysing") as report:
        result = analyse(project, table, before, report)
        if needed > result.components and not result.model.complete and not options.max_components:
            result = run(result.project.changed({"max_components": needed}), result, report)
    if needed > result.components:
        raise _too_many_components(needed, result.components)
    if "compare" in typed and typed["compare"] not in result.labels.columns:
        result = _then(result, {"compare": _column(typed["compare"], table)})
    if "within" in typed and not result.view.compare:
        result = _then(result, {"compare": compared(result)})
    result = _with_suggested_k(result) if suggest_k else result
    return result if flips is None else _then(result, {"flips": flips})


def _then(result: Result, changes: Mapping[str, Any]) -> Result:
    with progress("Analysing") as report:
        after = run(result.project.changed(changes), result, report)
    return replace(after, told=(*result.told, *(e for e in after.told if e not in result.told)))


def _with_suggested_k(result: Result) -> Result:
    with progress((job := parallel_job(result)).label) as report:
        k = job.run(report).k
    result = _then(result, {"k": max(k, 1)})
    return result if k else replace(result, told=(*result.told, _NO_K))


def _as_saved(project: Project) -> Result | None:
    """Options then change what was saved, as clicks would. They may also mend what fails here."""
    try:
        with progress("Opening the project") as report:
            return run(project, None, report)
    except InputError:
        return None


def _source(name: str) -> Source:
    path = Path(name)
    try:
        limits.FILE_MB.check(path.stat().st_size / limits.MEGABYTE, "This file")
        return Source(os.fsencode(path.name).decode(errors="replace"), path.read_bytes())
    except OSError as error:
        # Of a folder, Windows says "Permission denied".
        cause = "it is a folder" if os.path.isdir(path) else error.strerror  # noqa: PTH112
        raise _cannot_open(name, cause) from error


def _plain_changes(options: Namespace, typed: Mapping[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = dict.fromkeys(ROW_GUESSES, True) if options.keep_rows else {}
    files = {"joined": options.join, "new_rows": options.new_rows}
    return (
        changes | _as_typed(typed) | {name: _source(path) for name, path in files.items() if path}
    )


def _as_typed(typed: Mapping[str, Any]) -> dict[str, Any]:
    changes = {name: value for name, value in typed.items() if name not in _ADDING}
    for name, value in changes.items():
        if name in SECOND_OPTIONS:
            changes[name] = _as_typed(value)
        else:
            _check_bounds(CHOICES[name], value)
    if changes.get("delimiter") == "\\t":
        changes["delimiter"] = "\t"
    return changes


def _check_files(typed: Mapping[str, Any], project: Project) -> None:
    """An option for a file that is not there would be dropped in silence."""
    if not project.joined and typed.keys() & {"joined_options", *vars(project.matching)}:
        raise _needs_file("--join")
    if not project.new_rows and "new_rows_options" in typed:
        raise _needs_file("--new-rows")


def _check_bounds(choice: Choice, value: Any) -> None:
    least, most = choice.bounds.ge, choice.bounds.le
    if least is None or not isinstance(value, int | float):
        return
    if most is None and value < least:
        raise _out_of_range(choice.options[0].flag, f"{least} or more")
    if most is not None and not least <= value <= most:
        raise _out_of_range(choice.options[0].flag, f"from {least} to {most}")


def _codes(typed: Mapping[str, Any], before: ReadOptions) -> dict[str, Any]:
    kept = {spelled(code): keep for code, keep in typed.get("kept_codes", {}).items()}
    columns = dict(before.code_columns)
    for pair in typed.get("code_columns", ()):
        column, _, number = pair.rpartition("=")
        if not column or not spelled(number).strip("-")[:1].isdecimal():
            raise _out_of_range("--missing-in", "a column and a number, as in age=99")
        code = spelled(number)
        columns[code] = tuple(dict.fromkeys([*columns.get(code, ()), column]))
        if before.kept_codes.get(code):
            kept.setdefault(code, False)
    everywhere = tuple(code for code in before.missing_codes if not kept.get(spelled(code)))
    return {"missing_codes": everywhere, "code_columns": columns, "kept_codes": kept}


def _answer_orders(typed: Mapping[str, Any]) -> dict[str, Any]:
    """A column's answers replace the order that a project had for it."""
    orders: dict[str, tuple[str, ...]] = {}
    for column, answer in typed.get("answer_orders", ()):
        orders[column] = (*orders.get(column, ()), answer)
    return {"answer_orders": orders}


def _column(typed: str, table: Table) -> str:
    """The column that was meant, forgiving letter case and stray spaces."""
    if typed in table.roles:
        return typed
    alike = [name for name in table.roles if fold(name) == fold(typed)]
    if len(alike) != 1:
        raise _unknown_column(typed, [*table.roles])
    return alike[0]


def _exclusions(
    typed: Mapping[str, Any], row_labels: Sequence[str], project: Project, table: Table
) -> dict[str, Any]:
    labels = Labels.of_table(table, project.settings.roles)
    numbered = typed.get("excluded_rows", ())
    if any(row >= table.rows for row in numbered):
        raise _out_of_range("--exclude-number", f"from 1 to {table.rows}")
    named = labels.named(row_labels).tolist()
    groups = dict(project.settings.excluded_groups)
    for name, value in typed.get("excluded_groups", ()):
        column = _column(name, table)
        if not labels.text(column).rows_of([value]).any():
            raise _unknown_group(column, value, labels.text(column).values)
        groups[column] = (*groups.get(column, ()), value)
    rows = sorted({*project.settings.excluded_rows, *numbered, *named})
    return {"excluded_rows": tuple(rows), "excluded_groups": groups}


def _unknown_column(name: str, names: Sequence[str]) -> InputError:
    return InputError(
        "unknown-column",
        f"No column is named “{shorten(name)}”. The columns are {listing(names, 12)}.",
    )


def _unknown_group(column: str, value: str, values: Sequence[str]) -> InputError:
    return InputError(
        "unknown-group",
        f"{shorten(column)} has no value “{shorten(value)}”. It has {listing(values, 12)}.",
    )


def _too_many_components(wanted: int, components: int) -> InputError:
    return InputError(
        "too-many-components",
        f"These data have {count(components, 'component')}, so there is no component {wanted}. "
        f"Choose a number from 1 to {components}.",
    )


def _needs_file(option: str) -> InputError:
    return InputError(
        "needs-file", f"An option is about a second file. Give it with {option} FILE."
    )


def _cannot_open(path: str, cause: str | None) -> InputError:
    return InputError("cannot-open", f"Cannot open {path}: {cause}. Check the path.")


def _out_of_range(option: str, allowed: str) -> InputError:
    return InputError("out-of-range", f"{option} must be {allowed}.")
