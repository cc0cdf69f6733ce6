"""From the file of groups to the joined table: of several sheets, the one with the labels."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pca_core import Progress
from pca_explorer.choices import Project, ReadOptions, Source, formerly
from pca_explorer.notice import InputError, Notice
from pca_explorer.tables import notices as reading
from pca_explorer.tables.groups.reading import read_groups
from pca_explorer.tables.join import Joined, join_groups
from pca_explorer.tables.read import read_table
from pca_explorer.tables.second import GROUPS
from pca_explorer.tables.table import Table

_MOST_SHEETS = 8


def with_groups(table: Table, project: Project, progress: Progress | None = None) -> Table:
    """The table with the project's groups, if it has any. Raises only InputError."""
    source, options = project.joined, project.joined_options
    if source is None:
        return table
    others = _sheets(source, options, table, progress)
    # One workbook often holds both, and the data would match themselves.
    own = table.options.sheet if source.data == project.source.data else None
    best, failure = None, None
    for other in others:
        if own and other.options.sheet == own and len(other.sheets) > 1 and _is_open(options):
            continue
        try:
            joined = join_groups(table, other, project.matching)
        except InputError as error:
            failure = failure or _with_other_sheets(error.notice, other)
            continue
        best = max(best or joined, joined, key=_share)
        if _share(best) > 0.5:
            break
    if best is None:
        raise GROUPS.failed(failure or reading.empty_file().notice)
    return best


def group_table(
    source: Source, options: ReadOptions, table: Table, progress: Progress | None = None
) -> Table:
    """The file by itself, as it is read for these data."""
    try:
        if options.first_guesses:
            usual = vars(ReadOptions())
            chosen = {name: each for name, each in vars(options).items() if each != usual[name]}
            return read_table(source, replace(formerly(), **chosen), progress)
        labels = [text for name, text in table.texts.items() if table.roles[name] == "label"]
        other = read_groups(source, options, labels, progress)
    except InputError as error:
        raise GROUPS.unreadable(source.name, error.notice) from error
    # The reader's reason for a sheet is about numbers.
    return replace(other, notices=tuple(each for each in other.notices if each.code != "sheet"))


def _sheets(
    source: Source, options: ReadOptions, table: Table, progress: Progress | None
) -> Iterator[Table]:
    first = group_table(source, options, table, progress)
    if not _is_open(options) or len(first.sheets) < 2:
        yield first
        return
    yield _named(first)
    for sheet in [each for each in first.sheets if each != first.options.sheet][:_MOST_SHEETS]:
        with suppress(InputError):
            yield _named(group_table(source, replace(options, sheet=sheet), table, progress))


def _is_open(options: ReadOptions) -> bool:
    return options.sheet is None and not options.first_guesses


def _share(joined: Joined) -> float:
    return joined.match.share


def _named(other: Table) -> Table:
    sheet = other.options.sheet or ""
    message = f"The sheet {reading.quote(sheet)} was read, as it has labels of the data."
    notice = Notice("sheet", "routine", message, reading.other_sheets(sheet, other.sheets))
    return replace(other, notices=(notice, *other.notices))


def _with_other_sheets(cause: Notice, other: Table) -> Notice:
    more = reading.other_sheets(other.options.sheet, other.sheets)
    more = tuple(replace(each, changes=GROUPS.changes(each.changes)) for each in more)
    return replace(cause, remedies=(*cause.remedies, *more))
