"""The app's one-click remedies, spelled as command-line options."""

from collections.abc import Iterator, Mapping
from typing import Any

from pca_explorer.choices import CHOICES, SECOND_OPTIONS
from pca_explorer.exports.options import options
from pca_explorer.notice import Notice, listing
from pca_explorer.shell import for_this_shell

_FILES = {"joined": "--join", "new_rows": "--new-rows"}


def with_hints(notice: Notice) -> str:
    lines = [notice.message]
    for remedy in notice.remedies:
        if words := list(options(remedy.changes)):
            lines.append(f"  {remedy.label}: {for_this_shell(words)}")
        elif notice.severity == "error" and (flags := [*_withdrawn(remedy.changes)]):
            lines.append(f"{remedy.label}, by leaving out {listing(flags)}.")
    return "\n".join(lines)


def _withdrawn(changes: Mapping[str, Any], start: str = "--") -> Iterator[str]:
    """A remedy that only takes choices back has no options to add."""
    for name, value in changes.items():
        if name in _FILES:
            yield _FILES[name]
        elif name in SECOND_OPTIONS:
            yield from _withdrawn(value, SECOND_OPTIONS[name])
        else:
            yield from (start + each.flag[2:] for each in CHOICES[name].options[:1])
