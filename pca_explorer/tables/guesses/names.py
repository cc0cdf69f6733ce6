"""Column names: put together from the header rows, tidied, and told apart."""

from collections import Counter
from collections.abc import Callable, Container, Sequence

from pca_explorer.notice import Notice, listing


def combine(
    header: list[str], above: list[str] | None, below: list[str] | None, first_guesses: bool = True
) -> list[str]:
    """Complete empty or repeated names from a neighbouring header row, if that tells them apart."""
    uses = Counter(header)
    if len(uses) == len(header) and "" not in uses:
        return header
    choices = [header]
    if below:
        # The first column under a merged cell needs its own name as much as the others do.
        beside = zip(header, header[1:], below[1:], strict=False)
        merged = [name for name, next_name, next_below in beside if next_below and not next_name]
        if len(merged) > 1 and len(merged) == sum(map(bool, header[:-1])):
            merged.append(header[-1])  # and so does the last column, where all the others do
        spans = uses + Counter(() if first_guesses else merged)
        choices.append(_join(_spread(header), below, header, spans))
    if above and sum(map(bool, above)) > bool(above[0]):  # a lone first cell is a title
        choices.append(_join(_spread(above), header, header, uses))
    return max(choices, key=lambda names: len(set(names) - {""}))


def with_corner(names: list[str], last: list[str], header: list[str]) -> list[str]:
    """A last header row may name only the first columns, which those above leave to it."""
    width = next((at for at, name in enumerate(last) if not name), len(last))
    if not 0 < width < len(last) - 1 or any(last[width:]):
        return names
    # A lone cell under a name is as likely a heading or a unit.
    return [*last[:width], *names[width:]] if not all(header[:width]) else names


def _spread(row: list[str]) -> list[str]:
    """A merged cell's text stands only in its first column, but holds for them all."""
    spread: list[str] = []
    for cell in row:
        spread.append(cell or (spread[-1] if spread else ""))
    return spread


def _join(upper: list[str], lower: list[str], header: list[str], uses: Counter[str]) -> list[str]:
    return [
        name
        if name and uses[name] == 1
        else f"{top} {bottom}".strip()
        if bottom or top != left
        else ""
        for name, top, bottom, left in zip(header, upper, lower, ["", *upper], strict=False)
    ]


def tidy(name: str) -> str:
    return " ".join(filter(None, map(str.strip, name.replace("\ufeff", "").splitlines())))


def unused(name: str, taken: Container[str], number: int = 2) -> str:
    """The name itself if it is free, or else "name (2)" or the next such."""
    candidate = name
    while candidate in taken:
        candidate, number = f"{name} ({number})", number + 1
    return candidate


def tell_apart(
    names: Sequence[str], stand_in: Callable[[int], str]
) -> tuple[list[str], list[Notice]]:
    """A different name for every column. The first to bear a name keeps it."""
    taken, uses = set(names), Counter[str]()
    if len(taken) == len(names) and "" not in taken:
        return list(names), []
    result, repeated, unnamed = [], [], []
    for place, name in enumerate(names):
        uses[name] += 1
        if not name:
            name = unused(stand_in(place), taken)
            if place:  # the corner above the rows' names is usually empty
                unnamed.append(name)
        elif uses[name] > 1:
            repeated.append(name := unused(name, taken, uses[name]))
        taken.add(name)
        result.append(name)
    notices = [_repeated_names(repeated)] if repeated else []
    if unnamed and any(names):
        notices.append(_unnamed_columns(unnamed))
    return result, notices


def _repeated_names(names: Sequence[str]) -> Notice:
    message = f"Repeated column names were numbered to tell them apart: {listing(names)}."
    return Notice("repeated-names", "routine", message)


def _unnamed_columns(names: Sequence[str]) -> Notice:
    message = f"Columns without a name are called by their place: {listing(names)}."
    return Notice("unnamed-columns", "routine", message)
