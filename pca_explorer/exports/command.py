"""The `pca-explorer analyze` command that repeats an analysis."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pca_explorer.analysis import comparison
from pca_explorer.analysis.result import Result
from pca_explorer.choices import CHOICES, EVERY_CODE, ReadOptions, Source
from pca_explorer.declaration import Trait
from pca_explorer.exports.options import options
from pca_explorer.notice import Notice, listing
from pca_explorer.shell import for_any_shell, is_portable
from pca_explorer.tables.gaps import spelled
from pca_explorer.tables.second import SECOND_FILES

PROJECT_FILE = "analysis.pca"
OWN_FILES = ("command.txt", "prepared.csv", "estimated.csv", "pca.py", "pca.R", "results")

_LONGEST = 4000  # characters; Windows takes about twice as many
# What looks like an option, what Windows cannot store, and where it would see a device.
_UNSTORABLE = re.compile(
    r'^[-.]|[\x00-\x1f/\\:*?"<>|]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.IGNORECASE
)

_LOOKS_NOT_IN_COMMAND = Notice(
    "looks-not-in-command",
    "routine",
    "The command gives the same numbers. Readable names, component names and the look of the "
    "figures have no options: to keep those too, give it the project file instead of the table.",
)


@dataclass(frozen=True)
class Command:
    text: str
    files: Mapping[str, Source]  # under the names that it reads; none if it opens the project
    notices: tuple[Notice, ...] = ()


def command(result: Result) -> Command:
    project, (changes, second) = result.project, _changes(result)
    given = {"": project.source, "--join=": project.joined, "--new-rows=": project.new_rows}
    sources = {option: source for option, source in given.items() if source}
    names = _file_names(sources.values())
    words = [*map(str.__add__, sources, names), *options(changes | second)]
    if obstacles := _obstacles(changes, words):
        return Command(_line([PROJECT_FILE]), {}, (_not_in_command(obstacles),))
    # The row that is being looked into is only where the user is.
    plain = not any(CHOICES[name].has(Trait.LOOKS) for name in changes.keys() - {"row"})
    files = dict(zip(names, sources.values(), strict=True))
    return Command(_line(words), files, () if plain else (_LOOKS_NOT_IN_COMMAND,))


def _line(words: list[str]) -> str:
    return for_any_shell(["pca-explorer", "analyze", *words, "--out=results"])


def _file_names(sources: Iterable[Source]) -> list[str]:
    """Names that stay apart on Windows and macOS, which take Data.csv for data.csv."""
    names = [*OWN_FILES]
    for source in sources:
        name = _UNSTORABLE.sub("_", unicodedata.normalize("NFC", source.name[-120:])) or "data"
        while name.casefold() in map(str.casefold, names):
            name = f"_{name}"
        names.append(name)
    return names[len(OWN_FILES) :]


def _changes(result: Result) -> tuple[dict[str, Any], dict[str, Any]]:
    """What differs from the defaults, without choices about things that the table lacks.

    The reading of the second files comes apart from the rest.
    """
    labels, chosen = result.labels, result.project.settings
    groups = {
        column: tuple(each for each in values if labels.text(column).rows_of([each]).any())
        for column, values in chosen.excluded_groups.items()
        if column in labels.roles
    }
    # To confirm a guess is a choice too, where a recipe would set that column aside.
    confirmed = () if result.data.kind == "plain" else chosen.roles
    settings = replace(
        chosen,
        roles={
            name: role
            for name, role in labels.roles.items()
            if role != labels.table.roles[name] or name in confirmed
        },
        excluded_rows=tuple(row for row in chosen.excluded_rows if row < result.table.rows),
        excluded_groups=groups,
        adjust_for=None if result.data.batches is None else chosen.adjust_for,
    )
    view = replace(result.view, k=result.k, flips=result.flips, **comparison.as_chosen(result))
    project = replace(result.project, options=_read_options(result), settings=settings, view=view)
    values = {name: project.value(name) for name in CHOICES}
    second = {
        file.options: _not_default(
            {name: vars(getattr(project, file.options))[name] for name in file.own}
        )
        for file in SECOND_FILES
        if getattr(project, file.field)
    }
    return _not_default(values), second


def _not_default(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value != CHOICES[name].default}


def _read_options(result: Result) -> ReadOptions:
    chosen, columns = result.project.options, result.table.roles
    everywhere = set(map(spelled, chosen.missing_codes))
    kept = {code: keep for code, keep in chosen.kept_codes.items() if code not in everywhere}
    if not kept.get(EVERY_CODE):
        kept = {code: True for code in kept if kept[code]}
    code_columns = {
        code: tuple(name for name in names if name in columns or result.new)
        for code, names in chosen.code_columns.items()
    }
    return replace(chosen, kept_codes=kept, code_columns=code_columns)


def _obstacles(changes: Mapping[str, Any], words: list[str]) -> list[str]:
    groups = changes.get("excluded_groups", {})
    texts = [text for column, values in groups.items() for text in (column, *values)]
    orders = changes.get("answer_orders", {})
    answers = [text for column, order in orders.items() for text in (column, *order)]
    found = {
        "a choice that has no option": any(CHOICES[name].has(Trait.NO_OPTION) for name in changes),
        "this many choices": sum(map(len, words)) > _LONGEST,
        "text with invisible characters": not all(map(str.isprintable, words)),
        "text with signs such as $ or quotation marks": not all(map(is_portable, words)),
        "an answer that starts with a dash": any(text.startswith("-") for text in answers),
        "a left-out group that starts with a dash": any(text.startswith("-") for text in texts),
    }
    return [wording for wording, applies in found.items() if applies]


def _not_in_command(choices: Sequence[str]) -> Notice:
    return Notice(
        "not-in-command",
        "routine",
        f"A command cannot hold {listing(choices)}, so this one opens the project file.",
    )
