"""The app's one-click remedies, spelled as command-line options."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from pca_explorer.notices import Notice

_ROLE_OPTIONS = {"ignored": "ignore"}
_SINGLE = {
    *("sheet", "encoding", "delimiter", "decimal", "header_row", "samples_in"),
    *("scaling", "missing", "log", "max_components"),
}
_MOST_WORDS = 8


def with_hints(notice: Notice) -> str:
    lines = [notice.message]
    for remedy in notice.remedies:
        if words := list(_options(remedy.changes)):
            more = " ..." if len(words) > _MOST_WORDS else ""
            lines.append(f"  {remedy.label}: {shlex.join(words[:_MOST_WORDS])}{more}")
    return "\n".join(lines)


def _options(changes: Mapping[str, Any]) -> Iterator[str]:
    for name, value in changes.items():
        if name == "roles":
            yield from (f"--{_ROLE_OPTIONS.get(r, r)}={column}" for column, r in value.items())
        elif name == "missing_codes":
            yield from (f"--missing-code={code}" for code in value)
        elif name in _SINGLE and value is not None:
            yield f"--{name.replace('_', '-')}={value}"
