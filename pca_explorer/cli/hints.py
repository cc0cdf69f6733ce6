"""The app's one-click remedies, spelled as command-line options."""

import shlex

from pca_explorer.choices import CHOICES
from pca_explorer.exports.options import options
from pca_explorer.notice import Notice, Remedy, listing

_FILES = {"joined": "--join", "new_rows": "--new-rows"}


def with_hints(notice: Notice) -> str:
    lines = [notice.message]
    for remedy in notice.remedies:
        if words := list(options(remedy.changes)):
            lines.append(f"  {remedy.label}: {shlex.join(words)}")
        elif notice.severity == "error" and (flags := _withdrawn(remedy)):
            lines.append(f"{remedy.label}, by leaving out {listing(flags)}.")
    return "\n".join(lines)


def _withdrawn(remedy: Remedy) -> list[str]:
    """A remedy that only takes choices back has no options to add."""
    files = [flag for name, flag in _FILES.items() if name in remedy.changes]
    declared = (CHOICES[name].options for name in remedy.changes if name in CHOICES)
    return files + [each[0].flag for each in declared if each]
