"""Commands as they are typed: in sh, in Windows' cmd and in PowerShell."""

import os
import re
import shlex
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w-][\w./=+-]*", re.ASCII)
# What one of them reads as more than text, even between double quotes. PowerShell 5 drops "".
_SPECIAL = re.compile(r'["“”„`!]|\$(?![ )]|$)|\\(?!\w)|%\w+[%:]|^$')


def is_portable(word: str) -> bool:
    return not _SPECIAL.search(word)


def for_any_shell(words: Iterable[str]) -> str:
    """Double quotes are the only ones that cmd knows. Right for words that are portable."""
    return " ".join(
        word if _PLAIN.fullmatch(word) else '"' + word.replace('"', '""') + '"' for word in words
    )


def for_this_shell(words: Iterable[str]) -> str:
    return for_any_shell(words) if os.name == "nt" else shlex.join(words)
