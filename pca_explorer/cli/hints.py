"""The app's one-click remedies, spelled as command-line options."""

import shlex

from pca_explorer.exports.options import options
from pca_explorer.notice import Notice


def with_hints(notice: Notice) -> str:
    lines = [notice.message]
    for remedy in notice.remedies:
        if words := list(options(remedy.changes)):
            lines.append(f"  {remedy.label}: {shlex.join(words)}")
    return "\n".join(lines)
