"""The types of a message to the user, and help with its wording."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pca_explorer.short_names import short_names

Severity = Literal["routine", "warning", "error"]


@dataclass(frozen=True)
class Remedy:
    """The other choice, one click away.

    `changes` maps fields of ReadOptions, Settings or View to new values. A value that is itself
    a mapping, such as `roles`, is merged into the current one.
    """

    label: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Notice:
    """What was done, or could not be. The message is plain text, never markup."""

    code: str
    severity: Severity
    message: str
    remedies: tuple[Remedy, ...] = ()


class InputError(ValueError):
    """Input that cannot be used, with the cause and what to do about it."""

    def __init__(self, code: str, message: str, *remedies: Remedy) -> None:
        super().__init__(message)
        self.notice = Notice(code, "error", message, remedies)


def count(number: int, noun: str, plural: str = "") -> str:
    """'1 row', '1,200 rows'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def amount(value: float, unlike: float | None = None) -> str:
    """A measurement, short enough for a sentence, but with the digits to tell it from another."""
    digits = 4
    if value and unlike is not None and unlike != value:
        digits = min(15, max(digits, 2 + int(math.log10(abs(value) / abs(value - unlike)))))
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"


def percent(share: float) -> str:
    """Never rounds to all or nothing what is not."""
    if share < 1e-12 or share > 1 - 1e-12 or 0.01 <= share <= 0.99:
        return f"{abs(share):.0%}"
    return "over 99.9%" if share > 0.999 else "under 0.1%" if share < 0.001 else f"{share:.1%}"


def shorten(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def as_name(label: str) -> str:
    """In a sentence, a bare number would read as a count."""
    return f"“{label}”" if label.isdigit() else label


def listing(names: Sequence[str], most: int = 5, total: int | None = None) -> str:
    """'a, b and c', or 'a, b and 7 more'. `total` counts names that were not passed in."""
    short = short_names(names[: most + 20])
    shown = [shorten(short.get(name, name)) for name in names[:most]]
    hidden = (len(names) if total is None else total) - len(shown)
    if hidden > 0:
        shown.append(f"{hidden:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def out_of_memory() -> InputError:
    return InputError(
        "out-of-memory",
        "There is not enough memory for this. Use fewer rows or columns, or close other programs.",
    )
