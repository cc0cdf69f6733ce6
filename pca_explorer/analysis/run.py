"""Read, fit, view: each step is taken only if its inputs have changed."""

from dataclasses import replace
from functools import partial

from pca_core import Progress
from pca_core.base import stage
from pca_explorer.analysis.derived import with_derived, with_groups_as_rows
from pca_explorer.analysis.fitted import fit_table
from pca_explorer.analysis.following import names_inherited, with_names_following
from pca_explorer.analysis.pinning import with_ranking_following
from pca_explorer.analysis.reopening import (
    about_format_1,
    new_rows_as_saved,
    read_as_saved,
    settled_otherwise,
    with_way_to_today,
)
from pca_explorer.analysis.resolved import with_record
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.same_rows import with_same_rows
from pca_explorer.analysis.second_files import with_new_rows
from pca_explorer.choices import Project, ReadOptions
from pca_explorer.tables.groups.sheets import with_groups
from pca_explorer.tables.join import without_groups
from pca_explorer.tables.read import read_table
from pca_explorer.tables.second import GROUPS
from pca_explorer.tables.table import Table

_READ = ("source", "options")
_JOIN = ("joined", "joined_options", "matching")


def run(
    project: Project, previous: Result | None = None, progress: Progress | None = None
) -> Result:
    """Analyse a project, keeping whatever `previous` already holds. Raises InputError.

    The result has the same project, unless its rows or named components had to be found again, or
    something else was resolved than the project has noted.
    """
    if previous and project.source is previous.project.source:
        project = with_groups_as_rows(project, previous)
    project, table = with_table(project, previous, stage(progress, 0, 0.5))
    if previous is None or table is not previous.file_table:
        progress = stage(progress, 0.5, 1)
    return analyse(project, table, previous, progress)


def with_table(
    project: Project, previous: Result | None, progress: Progress | None
) -> tuple[Project, Table]:
    """The project, with its rows counted in its table, and that table."""

    def read(options: ReadOptions) -> Table:
        if previous and _same(previous.project, replace(project, options=options), *_READ):
            return without_groups(previous.file_table)
        table = read_table(project.source, options, progress)
        return with_way_to_today(table) if options.first_guesses else table

    def join(table: Table, wanted: Project) -> Table:
        same_table = previous and table is without_groups(previous.file_table)
        if previous and same_table and _same(previous.project, wanted, *_JOIN):
            return previous.file_table
        table = with_groups(table, wanted, progress)
        return with_way_to_today(table, GROUPS) if wanted.joined_options.first_guesses else table

    options = project.options
    then = replace(project, options=project.counted_under) if project.counted_under else project
    if project.opened_from and project.resolved:
        since = {n: value for n, value in vars(options).items() if value != vars(then.options)[n]}
        then, before = read_as_saved(then, project.resolved, read, join)
        options = replace(then.options, **since)
    else:
        before = join(read(then.options), then)
    if project.counted_under is None:
        return then, before
    table = join(read(options), then)
    return with_same_rows(replace(then, options=options), before, table), table


def analyse(
    project: Project, table: Table, previous: Result | None, progress: Progress | None
) -> Result:
    result = _fitted(project, table, previous, progress)
    if previous and names_inherited(project, previous):
        result = with_ranking_following(result, previous)
    if as_saved := settled_otherwise(result):
        # Its names were given in that analysis, so they have nothing to follow.
        project = replace(project, new_rows_options=result.project.new_rows_options)
        project = project.changed(as_saved)
        same_fit = project.settings == result.project.settings
        result = _fitted(project, table, result if same_fit else None, progress)
    if told := about_format_1(result):
        result = replace(result, told=result.told + told)
    return with_record(with_derived(result, progress))


def _fitted(
    project: Project, table: Table, previous: Result | None, progress: Progress | None
) -> Result:
    add_new_rows = partial(with_new_rows, progress=progress)
    if (
        not previous
        or table is not previous.file_table
        or project.settings != previous.project.settings
    ):
        fitted = fit_table(table, project.settings, progress)
        result = new_rows_as_saved(Result(project, fitted), add_new_rows)
    elif not _same(project, previous.project, "new_rows", "new_rows_options"):
        result = new_rows_as_saved(Result(project, previous.fitted), add_new_rows)
    else:
        result = Result(project, previous.fitted, previous.new)
        if names_inherited(project, previous) and result.orientation == previous.orientation:
            result = replace(result, told=previous.told)
    if result.rotation:
        result.fitted.rotation(result.k, result.rotation, progress)  # here it can be stopped
    return with_names_following(result, previous, progress) if previous else result


def _same(project: Project, other: Project, *fields: str) -> bool:
    return all(getattr(project, name) == getattr(other, name) for name in fields)
