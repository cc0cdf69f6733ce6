"""The messages, and the parts of messages, that several of the reader's modules share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pca_explorer.notice import InputError, Notice, Remedy, Severity, listing, shorten

if TYPE_CHECKING:  # the workbook process imports this module, and has no memory to spare for NumPy
    from pca_explorer.arrays import Indices

    Positions = Sequence[int] | Indices


TURN = "samples-in-columns"

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_ACCEPTED = "Save the table as CSV or as an Excel workbook, and use that file."


@dataclass(frozen=True)
class Places:
    """Where the user finds each row in the file. In a turned table, rows were columns."""

    noun: str
    numbers: range | Indices
    names: Sequence[str] = ()  # of the samples, if they have any

    def sample(self, row: int) -> str:
        return (
            f"sample {quote(self.names[row])}" if any(self.names[row : row + 1]) else self.of([row])
        )

    def of(self, rows: Positions) -> str:
        """'row 7', or 'rows 7, 9 and 12 more'."""
        shown = [str(self.numbers[row]) for row in rows[:5]]
        return f"{self.noun}{'s' * (len(rows) > 1)} {listing(shown, total=len(rows))}"

    def title(self, row: int) -> str:
        return self.of([row]).capitalize()

    def only(self, rows: Indices) -> Places:
        if isinstance(self.numbers, range):
            return Places(self.noun, self.numbers.start + rows)
        return Places(self.noun, self.numbers[rows])


def quote(text: str) -> str:
    return f"“{shorten(' '.join(text.split()))}”"


def quoted(texts: Sequence[str], total: int | None = None) -> str:
    return listing([f"“{shorten(text, 38)}”" for text in texts[:5]], total=total or len(texts))


def severity(needs_a_look: bool) -> Severity:
    return "warning" if needs_a_look else "routine"


def as_variables(names: Sequence[str], label: str = "") -> Remedy:
    label = label or ("Use it as a variable" if len(names) == 1 else "Use them as variables")
    return Remedy(label, {"roles": dict.fromkeys(names, "variable")})


def keep_rows(option: str) -> tuple[Remedy]:
    return (Remedy("Keep such rows as data", {option: True}),)


def other_delimiters(current: str) -> tuple[Remedy, ...]:
    return tuple(
        Remedy(f"Split at {name}", {"delimiter": delimiter, "header_row": None})
        for delimiter, name in DELIMITERS.items()
        if delimiter != current
    )


def other_sheets(current: str | None, sheets: Sequence[str]) -> tuple[Remedy, ...]:
    others = [sheet for sheet in sheets if sheet != current][:4]
    return tuple(
        Remedy(f"Read {quote(sheet)}", {"sheet": sheet, "header_row": None}) for sheet in others
    )


def empty_file() -> InputError:
    return InputError("empty-file", "This file is empty. Check that the table was saved into it.")


def no_rows(header_row: int) -> InputError:
    return InputError(
        "no-rows",
        f"There are column names in row {header_row}, but no data under them. "
        "Check that the whole table was saved, or choose another header row.",
        Remedy("Read it without a header", {"header_row": 0}),
    )


def other_format(kind: str) -> InputError:
    if kind == "a picture":
        return InputError(
            "other-format",
            "This file is a picture, not a table. To see PCA compress a photo, open it under "
            "Learn, Applications. A pictured table has to be typed in, or pasted from its source.",
        )
    advice = "Unpack it, and use the table inside." if "archive" in kind else _ACCEPTED
    return InputError("other-format", f"This file is {kind}, which cannot be read. {advice}")


def damaged(kind: str) -> InputError:
    return InputError(
        "damaged-file",
        f"This {kind} cannot be opened. It may be damaged or only partly copied. "
        "Save it again, or save the table as CSV.",
    )


def open_quote(row: int) -> InputError:
    return InputError(
        "open-quote",
        f'A cell in row {row} opens a double quote (") and does not close it, or is far too '
        "long, so the rows after it cannot be told apart. Remove or close that quote.",
    )


def sheet_too_large(sheet: str | None, sheets: Sequence[str]) -> InputError:
    return InputError(
        "too-large",
        f"{'A sheet' if sheet is None else f'The sheet {quote(sheet)}'} spans too many cells to "
        "read. The usual cause is a stray cell far below or to the right of the table: Ctrl+End "
        "goes to it. Delete it, or copy the table into a new workbook.",
        *other_sheets(sheet, sheets),
    )


def samples_may_be_in_columns(likely: bool) -> Notice:
    return Notice(
        TURN,
        severity(likely),
        "Each row was taken as a sample, but it looks as if each column may be one.",
        (Remedy("Samples are in columns", {"samples_in": "columns"}),),
    )


def rows_kept(option: str, rows: str) -> Notice:
    like = {
        "keep_units": "units or descriptions",
        "keep_limits": "detection limits or the like",
        "keep_notes": "notes or headings",
        "keep_totals": "a summary of the others",
    }[option]
    return Notice(
        f"{option.removeprefix('keep_')}-kept",
        "warning",
        f"What looks like {like} in {rows} is kept as data.",
        (Remedy("Leave such rows out", {option: False}),),
    )
