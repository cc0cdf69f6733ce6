"""Read, fit, view: each step is taken only if its inputs have changed."""

from dataclasses import replace

from pca_core import Progress
from pca_core.base import stage
from pca_explorer.analysis.fitted import fit_table
from pca_explorer.analysis.following import names_inherited, with_names_following
from pca_explorer.analysis.new_rows import match_rows
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.same_rows import with_same_rows
from pca_explorer.choices import Project
from pca_explorer.notice import InputError, Notice, Remedy, shorten
from pca_explorer.tables.join import join_groups
from pca_explorer.tables.read import read_table
from pca_explorer.tables.table import ReadOptions, Source, Table


def run(
    project: Project, previous: Result | None = None, progress: Progress | None = None
) -> Result:
    """Analyse a project, keeping whatever `previous` already holds. Raises InputError.

    The result has the same project, unless its rows or named components had to be found again.
    """
    if previous is None or project.counted_under or _reading(project) != _reading(previous.project):
        table = read(project, stage(progress, 0, 0.5))
        result = analyse(recounted(project, table, previous), table, stage(progress, 0.5, 1))
        return with_names_following(result, previous) if previous else result
    if project.settings != previous.project.settings:
        return with_names_following(analyse(project, previous.table, progress), previous)
    told = previous.told if names_inherited(project, previous) else ()
    if project.new_rows is previous.project.new_rows:
        return Result(project, previous.fitted, previous.new, told)
    return _with_new_rows(Result(project, previous.fitted), progress)


def read(project: Project, progress: Progress | None = None) -> Table:
    table = read_table(project.source, project.options, progress)
    if project.joined is None:
        return table
    try:
        return join_groups(table, _read_second(project.joined, ReadOptions(), progress))
    except InputError as error:
        raise _join_failed(error.notice) from error


def recounted(project: Project, table: Table, previous: Result | None = None) -> Project:
    """The project with its rows counted in `table`, if they were chosen in another reading."""
    if project.counted_under is None:
        return project
    then = replace(project, options=project.counted_under)
    at_hand = previous if previous and _reading(previous.project) == _reading(then) else None
    return with_same_rows(project, at_hand.table if at_hand else read(then), table)


def analyse(project: Project, table: Table, progress: Progress | None = None) -> Result:
    return _with_new_rows(Result(project, fit_table(table, project.settings, progress)), progress)


def _reading(project: Project) -> tuple[Source, ReadOptions, Source | None]:
    return project.source, project.options, project.joined


def _read_second(source: Source, options: ReadOptions, progress: Progress | None) -> Table:
    try:
        return read_table(source, options, progress)
    except InputError as error:
        raise _second_file_unreadable(source.name, error.notice) from error


def _with_new_rows(result: Result, progress: Progress | None) -> Result:
    project = result.project
    if project.new_rows is None:
        return result
    chosen = project.options
    options = ReadOptions(
        encoding=chosen.encoding,
        decimal=chosen.decimal,
        header_row=0 if result.table.options.header_row == 0 else None,
        samples_in=chosen.samples_in,
        missing_codes=chosen.missing_codes,
        code_columns=result.table.options.code_columns,
        kept_codes=chosen.kept_codes,
    )
    table = _read_second(project.new_rows, options, progress)
    return Result(project, result.fitted, match_rows(table, result.fitted))


def _second_file_unreadable(name: str, cause: Notice) -> InputError:
    return InputError(cause.code, f"{shorten(name)}: {cause.message}")


def _join_failed(cause: Notice) -> InputError:
    return InputError(cause.code, cause.message, Remedy("Go on without it", {"joined": None}))
