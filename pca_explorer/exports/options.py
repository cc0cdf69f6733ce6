"""Choices, spelled as options of `pca-explorer analyze`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pca_explorer.choices import CHOICES, SECOND_OPTIONS
from pca_explorer.declaration import Option


def options(changes: Mapping[str, Any], prefix: str = "--") -> Iterator[str]:
    """The words for these fields of a project. One that is declared without option gives none."""
    for name, value in changes.items():
        if value is None:
            continue
        if name in SECOND_OPTIONS:
            yield from options(value, SECOND_OPTIONS[name])
            continue
        declared = [prefixed(each, prefix) for each in CHOICES[name].options]
        if isinstance(value, Mapping):
            for key in value:
                for option in declared:
                    yield from _entry(option, key, value[key])
        else:
            values = value if isinstance(value, tuple | list) else [value]
            yield from (_word(option, each) for option in declared for each in values)


def prefixed(option: Option, prefix: str) -> Option:
    """The same option for a second file: --sheet becomes --join-sheet."""
    return replace(option, flag=option.flag.replace("--", prefix, 1))


def _word(option: Option, value: Any) -> str:
    value = value + 1 if option.from_one else option.typed_as.get(value, value)
    if isinstance(value, bool):
        return option.flag if value else option.flag.replace("--", "--no-", 1)
    return f"{option.flag}={value}"


def _entry(option: Option, key: str, value: Any) -> list[str]:
    if option.gives is not None:
        return [_word(option, key)] if value == option.gives else []
    if isinstance(option.metavar, tuple):
        return [word for each in value or () for word in (option.flag, key, each)]
    return [_word(option, f"{each}={key}") for each in value or ()]
