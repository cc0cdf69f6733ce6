"""Which of several sheets, files in a zip or tables on a page holds the data.

The workbook's process imports this, so it loads no NumPy.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from pca_explorer.notice import Notice
from pca_explorer.tables import notices

ROWS_SEEN = 300

Rows = Sequence[Sequence[object]]

_COMPONENT = re.compile(r"(?i)(?:pc|cp|rc|dim|comp|prin|component|factor|axis|axe)[ ._]?\d\d?\b")
_STATISTIC = re.compile(
    r"(?i)(?:eigen|loading|cumulative|variance|correlation|std\b|standard (?:dev|err)|summary"
    r"|p[ ._-]?(?:val|adj)|adj\.?p|log2?[ _]?f(?:c|old)|fdr$|lfcse|(?:mean|min|max|sd|df)$)"
)
_AXES = {
    "F1",
    "F2",
}  # as XLSTAT calls components in every language; by themselves, they may be data
_DATA = re.compile(
    r"(?i)\W*(?:(?:clean(?:ed)?|final)[ _]?)?(?:dat[ai]|data ?set|daten|données|da[td]os)\W*"
)
_SMALLEST_NAMED = 1 / 10  # of the largest sheet, that one called "data" needs to be preferred
_SMALLEST_SHARE = 1 / 50  # of a sheet of results, that its data are believed to have


@dataclass(frozen=True)
class Survey:
    """What the first rows of a sheet say about it."""

    numbers: float  # about how many the whole sheet holds
    cells: int
    is_table: bool = True  # it has several rows with several numbers
    is_output: bool = False  # it holds scores, statistics or a matrix of correlations
    in_pieces: bool = False  # it holds several small tables, one under the other
    names: frozenset[str] = frozenset()  # over its columns of numbers
    row_labels: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Pick:
    sheet: str
    rivals: Sequence[str] = ()  # others that hold a table of numbers, the likeliest first
    results: Sequence[str] = ()  # larger ones, passed over
    is_report: bool = False  # it holds tables of results itself, for want of a better sheet
    by_name: bool = False  # it is called "data", and a larger one is not


def survey(top: Rows, height: float) -> Survey:
    """From the first rows of a sheet that has `height` in all."""
    places = [[at for at, cell in enumerate(row) if _is_number(cell)] for row in top]
    cells = sum(cell != "" for row in top for cell in row)
    numbers = sum(map(len, places))
    runs = groupby(range(len(top)), lambda row: len(places[row]) > 1)
    blocks = [list(rows) for numeric, rows in runs if numeric]
    if not blocks:
        return Survey(numbers * height / max(1, len(top)), cells, is_table=False)
    sizes = [sum(len(places[row]) for row in block) for block in blocks]
    main = blocks[sizes.index(max(sizes))]
    columns = sorted({at for row in main for at in places[row]})
    header = top[main[0] - 1] if main[0] else []
    names = [str(header[at]).strip() for at in columns if at < len(header) and header[at] != ""]
    headers = [
        frozenset(str(cell).strip() for cell in top[b[0] - 1]) - {""} for b in blocks if b[0]
    ]
    labels = {str(cell).strip() for b in blocks for row in b for cell in top[row][: places[row][0]]}
    widths = {max(places[row][-1] for row in block) for block in blocks}
    in_pieces = len(blocks) > 2 and len(widths) > 1 and max(sizes) < 0.75 * numbers
    words = {cell for row in top for cell in row[:30] if isinstance(cell, str)}
    is_output = (
        sum(map(_names_a_result, names)) >= max(2, len(columns) / 2)
        or _echoed(frozenset(names), frozenset(labels))
        or (in_pieces and any(_echoed(each, frozenset(labels)) for each in headers))
        or (in_pieces and sum(map(_names_a_result, words)) > 2)
        or (in_pieces and sum(each >= _AXES for each in headers) > 1)
        or _is_centred([top[row] for row in main], columns)
    )
    return Survey(
        numbers * height / len(top),
        cells,
        sum(map(len, blocks)) > 2,
        is_output,
        in_pieces,
        frozenset(names),
        frozenset(labels),
    )


def pick(surveys: Mapping[str, Survey], by_size_alone: bool = False) -> Pick:
    """The sheet with the most numbers, unless it holds results, or another is called "data"."""

    def is_results(one: Survey) -> bool:
        # A report lists the columns of its data down its side, in whatever language.
        reports = any(_echoed(other.names, one.row_labels) for other in surveys.values())
        return one.is_output or (one.in_pieces and reports)

    ranked = sorted(surveys, key=lambda name: (-surveys[name].numbers, -surveys[name].cells))
    least = surveys[ranked[0]].numbers * _SMALLEST_SHARE
    data = [
        name
        for name in ranked
        if surveys[name].is_table and surveys[name].numbers >= least
        if not is_results(surveys[name])
    ]
    sheet = ranked[0]
    if not by_size_alone and is_results(surveys[sheet]):
        sheet = next(iter(data), sheet)
    results, largest = ranked[: ranked.index(sheet)], sheet
    if not by_size_alone:
        enough = surveys[largest].numbers * _SMALLEST_NAMED
        named = (name for name in data if _DATA.fullmatch(name) and surveys[name].numbers >= enough)
        sheet = next(named, sheet)
    rivals = [
        name
        for name in ranked
        if name != sheet and surveys[name].numbers > max(5, surveys[name].cells / 3)
    ]
    is_report = surveys[sheet].in_pieces and is_results(surveys[sheet])
    return Pick(sheet, rivals, results, is_report, sheet != largest)


def _is_number(cell: object) -> bool:
    return cell != "" and not str(cell).strip("0123456789.,-+e%$€£ ")


def _names_a_result(name: str) -> bool:
    return bool(_COMPONENT.match(name) or _STATISTIC.match(name))


def _echoed(names: frozenset[str], row_labels: frozenset[str]) -> bool:
    return len(names & row_labels) >= max(3, 0.6 * len(names))


def _is_centred(rows: Rows, columns: Sequence[int]) -> bool:
    """Scores and standardized values sum to zero in every column, which measurements do not."""
    fractions = [
        [cell for row in rows if at < len(row) and isinstance(cell := row[at], float) and cell % 1]
        for at in columns[:20]
    ]
    zero = [abs(sum(each)) < 1e-4 * sum(map(abs, each)) for each in fractions if len(each) > 5]
    return len(zero) > 1 and all(zero)


def report_notice(sheet: str) -> Notice:
    return Notice(
        "sheet-of-results",
        "warning",
        f"{notices.quote(sheet)} seems to hold several tables of results, which were read as one. "
        "Use the table of measurements that they came from, on a sheet of its own.",
    )


def chosen_notice(picked: Pick, sheets: Sequence[str], noun: str = "sheet") -> Notice:
    others = list(picked.rivals) or [each for each in sheets if each != picked.sheet]
    message = f"The {noun} {notices.quote(picked.sheet)} was read"
    if picked.by_name:
        message += ", for its name, though another holds more numbers."
    elif picked.results:
        message += f". More numbers are in {notices.quoted(picked.results)}, but those look like "
        message += "results, not data."
    else:
        # The files of a zip are judged by their size and their start.
        message += f", as it {'holds' if noun == 'sheet' else 'seems to hold'} the most numbers."
    if unnamed := [each for each in others if picked.by_name or each not in picked.results]:
        message += f" Not read: {notices.quoted(unnamed)}."
    severity = notices.severity(bool(picked.rivals or picked.results))
    return Notice("sheet", severity, message, notices.other_sheets(picked.sheet, others))
