"""Read, fit, view: each step is taken only if its inputs have changed."""

from dataclasses import replace

from pca_core import Progress
from pca_core.base import stage
from pca_explorer.analysis.derived import with_derived
from pca_explorer.analysis.fitted import fit_table
from pca_explorer.analysis.following import names_inherited, with_names_following
from pca_explorer.analysis.new_rows import match_rows
from pca_explorer.analysis.reopening import about_format_1, read_as_saved, settled_otherwise
from pca_explorer.analysis.resolved import with_record
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.same_rows import with_same_rows
from pca_explorer.choices import Project, ReadOptions, Source
from pca_explorer.notice import InputError, Notice, Remedy, shorten
from pca_explorer.tables.join import join_groups
from pca_explorer.tables.read import read_table
from pca_explorer.tables.table import Table


def run(
    project: Project, previous: Result | None = None, progress: Progress | None = None
) -> Result:
    """Analyse a project, keeping whatever `previous` already holds. Raises InputError.

    The result has the same project, unless its rows or named components had to be found again, or
    something else was resolved than the project has noted.
    """
    project, table = with_table(project, previous, stage(progress, 0, 0.5))
    if previous is None or table is not previous.table:
        progress = stage(progress, 0.5, 1)
    return analyse(project, table, previous, progress)


def with_table(
    project: Project, previous: Result | None, progress: Progress | None
) -> tuple[Project, Table]:
    """The project, with its rows counted in its table, and that table."""

    def read(options: ReadOptions) -> Table:
        wanted = replace(project, options=options)
        if previous and _reading(previous.project) == _reading(wanted):
            return previous.table
        return _read(wanted, progress)

    options = project.options
    then = replace(project, options=project.counted_under) if project.counted_under else project
    if project.opened_from and project.resolved:
        since = {n: value for n, value in vars(options).items() if value != vars(then.options)[n]}
        then, before = read_as_saved(then, project.resolved, read)
        options = replace(then.options, **since)
    else:
        before = read(then.options)
    if project.counted_under is None:
        return then, before
    table = read(options)
    return with_same_rows(replace(then, options=options), before, table), table


def analyse(
    project: Project, table: Table, previous: Result | None, progress: Progress | None
) -> Result:
    result = _fitted(project, table, previous, progress)
    if as_saved := settled_otherwise(result):
        # Its names were given in that analysis, so they have nothing to follow.
        project = project.changed(as_saved)
        same_fit = project.settings == result.project.settings
        result = _fitted(project, table, result if same_fit else None, progress)
    if told := about_format_1(result):
        result = replace(result, told=result.told + told)
    return with_derived(with_record(result), progress)


def _fitted(
    project: Project, table: Table, previous: Result | None, progress: Progress | None
) -> Result:
    if not previous or table is not previous.table or project.settings != previous.project.settings:
        fitted = fit_table(table, project.settings, progress)
        result = _with_new_rows(Result(project, fitted), progress)
        return with_names_following(result, previous) if previous else result
    if project.new_rows is not previous.project.new_rows:
        return _with_new_rows(Result(project, previous.fitted), progress)
    told = previous.told if names_inherited(project, previous) else ()
    return Result(project, previous.fitted, previous.new, told)


def _read(project: Project, progress: Progress | None) -> Table:
    table = read_table(project.source, project.options, progress)
    if project.joined is None:
        return table
    try:
        return join_groups(table, _read_second(project.joined, ReadOptions(), progress))
    except InputError as error:
        raise _join_failed(error.notice) from error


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
