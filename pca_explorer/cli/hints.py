"""The app's one-click remedies, spelled as command-line options."""

import shlex

from pca_explorer.exports.options import options
from pca_explorer.notices import Notice

_MOST_WORDS = 8


def with_hints(notice: Notice) -> str:
    lines = [notice.message]
    for remedy in notice.remedies:
        if words := list(options(remedy.changes)):
            more = " ..." if len(words) > _MOST_WORDS else ""
            lines.append(f"  {remedy.label}: {shlex.join(words[:_MOST_WORDS])}{more}")
    return "\n".join(lines)
