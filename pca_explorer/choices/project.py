"""The files with every choice, and what one change does to the other choices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from typing import Annotated, Any, Self, TypeVar

from msgspec import Meta

from pca_explorer.choices.fitting import Kind, Missing, Role, Settings
from pca_explorer.choices.reading import Matching, ReadOptions
from pca_explorer.choices.style import Style
from pca_explorer.choices.viewing import View
from pca_explorer.declaration import Choice, Count, Trait, Whole

Part = TypeVar("Part", ReadOptions, Matching, Settings, View, Style)

PARTS = {
    "options": ReadOptions,
    "matching": Matching,
    "settings": Settings,
    "view": View,
    "style": Style,
}
# The fields of a Project that hold a second file's ReadOptions, and how their options begin.
SECOND_OPTIONS = {"joined_options": "--join-", "new_rows_options": "--new-rows-"}
CHOICES = {each.name: Choice.of(part, each) for part in PARTS for each in fields(PARTS[part])}


@dataclass(frozen=True, eq=False)
class Source:
    """A file as it arrived. Compared by identity, so large files are never hashed."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Resolved:
    """What the program decided by itself, so that a saved project outlives other guesses."""

    options: ReadOptions  # as used
    # The file's rows that were data, or its columns if it was turned: first and last of each run.
    rows: Annotated[tuple[tuple[Whole, Whole], ...], Meta(min_length=1)]
    columns: Mapping[Role, Sequence[str]]  # as guessed
    missing: Missing
    k: Count
    estimate_rank: Whole | None = None
    max_components: Count | None = None
    kind: Kind = "plain"
    cluster_count: Count | None = None
    # As used, where there is such a file.
    joined_options: ReadOptions | None = None
    matching: Matching | None = None
    new_rows_options: ReadOptions | None = None

    def __post_init__(self) -> None:
        edges = (edge for first, last in self.rows for edge in (first, last + 1))
        if any(earlier >= later for earlier, later in pairwise(edges)):
            raise ValueError("The rows are out of order")


@dataclass(frozen=True)
class Project:
    """The files and every choice. A new file means a new Project, so nothing old survives."""

    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    style: Style = field(default_factory=Style)
    joined: Source | None = None
    new_rows: Source | None = None
    joined_options: ReadOptions = field(default_factory=ReadOptions)
    matching: Matching = field(default_factory=Matching)
    new_rows_options: ReadOptions = field(default_factory=ReadOptions)  # over the table's reading
    # The reading in which rows were chosen, if it has changed since. `run` then finds them again.
    counted_under: ReadOptions | None = None
    resolved: Resolved | None = field(default=None, compare=False)  # by the latest `run`
    # The format of the file that it came from, until `run` has held it to what was resolved then.
    opened_from: int | None = field(default=None, compare=False)

    def value(self, name: str) -> Any:
        return getattr(getattr(self, CHOICES[name].part), name)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Apply changes, named by field, to whichever part holds each.

        Those for a second file's reading are nested: {"joined_options": {"header_row": 2}}.
        """
        _check_names(changes, {*CHOICES, *SECOND_OPTIONS, "joined", "new_rows"})
        settings, view = self.settings, self.view
        options, counted_under = _reread(self.options, changes), self.counted_under
        resolved, opened_from = self.resolved, self.opened_from
        has_rows = settings.excluded_rows or settings.excluded_groups or view.row is not None
        has_sets = view.cluster_names or view.saved_groups or view.named_rows
        if has_rows or has_sets or (opened_from and resolved):
            counted_under = counted_under or self.options
        if options != self.options and not opened_from:
            resolved = None
        # Whether today's guesses make another table shows only in reading.
        afresh = self.options.first_guesses and changes == {"first_guesses": False}
        used = self.resolved.options if self.resolved else None
        if reshaped := _reshaped(self.options, options, used) and not afresh:
            settings = Settings(**_having(Trait.ANY_TABLE, settings))
            view, counted_under = View(**_having(Trait.ANY_TABLE, view)), None
            resolved = opened_from = None
        project = replace(
            self,
            options=options,
            settings=_changed(settings, changes),
            view=_changed(view, changes),
            style=_changed(self.style, changes),
            counted_under=None if counted_under == options else counted_under,
            resolved=resolved,
            opened_from=opened_from,
        )
        return project._with_second_files(changes, reshaped)

    def _with_second_files(self, changes: Mapping[str, Any], reshaped: bool) -> Self:
        """Another file starts afresh, and a table of another shape has other columns to match."""
        new: dict[str, Any] = {}
        for file, name in zip(("joined", "new_rows"), SECOND_OPTIONS, strict=True):
            new[file] = changes.get(file, getattr(self, file))
            options = getattr(self, name) if new[file] is getattr(self, file) else ReadOptions()
            _check_names(changes.get(name, {}), vars(options))
            new[name] = _reread(options, changes.get(name, {}))
        matching = self.matching if new["joined"] is self.joined else Matching()
        if reshaped:
            matching = replace(matching, match_column=None, match_by=None)
        if _reshaped(self.joined_options, new["joined_options"]):
            matching = replace(matching, join_column=None)
        project = replace(self, **new, matching=_changed(matching, changes))
        if self.resolved is None or project == self:
            return project
        resolved = replace(self.resolved, joined_options=None, matching=None, new_rows_options=None)
        return replace(project, resolved=resolved)


def formerly() -> ReadOptions:
    """The options under which a file is read as version 0.1 read it."""
    choices = [CHOICES[each.name] for each in fields(ReadOptions)]
    return ReadOptions(**{each.name: each.formerly.value for each in choices if each.formerly})


def _check_names(changes: Mapping[str, Any], known: Iterable[str]) -> None:
    if unknown := changes.keys() - known:
        raise ValueError(f"No choice is named {', '.join(sorted(unknown))}.")


def _reread(options: ReadOptions, changes: Mapping[str, Any]) -> ReadOptions:
    if changes.get("sheet", options.sheet) != options.sheet:  # it has a layout of its own
        options = ReadOptions(decimal=options.decimal, missing_codes=options.missing_codes)
    if options.first_guesses and changes.get("first_guesses") is False:  # with all that it brought
        then = vars(formerly())
        options = ReadOptions(**{n: each for n, each in vars(options).items() if each != then[n]})
    return _changed(options, changes)


def _reshaped(before: ReadOptions, after: ReadOptions, used: ReadOptions | None = None) -> bool:
    """To choose what had been guessed changes nothing."""
    return any(
        value not in (getattr(before, name), getattr(used or before, name))
        for name, value in _having(Trait.RESHAPES, after).items()
    )


def _having(trait: Trait, part: Part) -> dict[str, Any]:
    names = [each.name for each in fields(part) if CHOICES[each.name].has(trait)]
    return {name: getattr(part, name) for name in names}


def _changed(part: Part, changes: Mapping[str, Any]) -> Part:
    updates: dict[str, Any] = {}
    for name in changes.keys() & {each.name for each in fields(part)}:
        updates[name] = changes[name]
        if isinstance(changes[name], Mapping):  # merged, and None takes an entry away
            merged = {**getattr(part, name), **changes[name]}
            updates[name] = {key: value for key, value in merged.items() if value is not None}
    return replace(part, **updates)
