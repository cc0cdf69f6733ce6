"""The declared choices as arguments of a parser, each stored under its field's name."""

import argparse
from collections.abc import Mapping
from functools import partial
from typing import Any

from pca_explorer.choices import CHOICES, SECOND_OPTIONS
from pca_explorer.declaration import Choice, Option
from pca_explorer.exports.options import prefixed
from pca_explorer.tables.second import SECOND_FILES


def add_choices(group: argparse._ArgumentGroup, *parts: str) -> None:
    for choice in CHOICES.values():
        for option in choice.options if choice.part in parts else ():
            repeats = choice.has(tuple) or choice.has(Mapping)
            group.add_argument(
                option.flag,
                dest=choice.name,
                help=f"... {option.help}" if repeats else option.help,
                **_accepting(choice, option),
            )


def add_second_files(group: argparse._ArgumentGroup) -> None:
    """The reading options again, for each second file. The help says so once."""
    for file in SECOND_FILES:
        for name in file.own:
            for option in CHOICES[name].options:
                group.add_argument(
                    prefixed(option, SECOND_OPTIONS[file.options]).flag,
                    dest=f"{file.options} {name}",
                    help=argparse.SUPPRESS,
                    **_accepting(CHOICES[name], option),
                )


def typed_choices(arguments: argparse.Namespace) -> dict[str, Any]:
    """The choices that were given, as their fields count and spell them."""
    typed: dict[str, Any] = {}
    for place, value in vars(arguments).items():
        file, _, name = place.rpartition(" ")
        if name in CHOICES and value is not None:
            meant = partial(_meant, CHOICES[name].options[0])
            part = typed.setdefault(file, {}) if file else typed
            part[name] = tuple(map(meant, value)) if isinstance(value, list) else meant(value)
    return typed


def whole(text: str, least: int = 1) -> int:
    if not text.isdecimal() or not least <= int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
    return int(text)


def _whole_or(word: str, text: str) -> int | str:
    return text if text == word else whole(text)


def _meant(option: Option, typed: Any) -> Any:
    if option.from_one:
        return typed - 1
    return next((value for value, word in option.typed_as.items() if word == typed), typed)


def _accepting(choice: Choice, option: Option) -> dict[str, Any]:
    if option.gives is not None:
        return {"action": _Answer, "const": option.gives, "metavar": option.metavar}
    if option.word:
        return {"metavar": option.metavar, "type": partial(_whole_or, option.word)}
    if choice.has(bool):
        return {"action": argparse.BooleanOptionalAction}
    found: dict[str, Any] = {"metavar": option.metavar, "choices": choice.allowed or None}
    if choice.has(tuple):
        found["action"] = "append"
    if isinstance(option.metavar, tuple):
        found["nargs"] = len(option.metavar)
    if choice.has(float):
        found["type"] = float
    elif choice.has(int) and choice.bounds.ge is None:
        found["type"] = int
    elif choice.has(int):
        found["type"] = partial(whole, least=1 if choice.bounds.ge or option.from_one else 0)
    return found


class _Answer(argparse.Action):
    """Rival options about the same column or code, of which the last counts."""

    def __call__(
        self, _: object, options: argparse.Namespace, value: object, __: object = None
    ) -> None:
        # Before Python 3.13, argparse reads the value of `--ignore=--` as an empty list.
        key = "--" if value == [] else value
        setattr(options, self.dest, {**(getattr(options, self.dest) or {}), key: self.const})
