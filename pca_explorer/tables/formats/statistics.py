"""An SPSS, Stata or SAS file as a Grid, with its codes for missing values made gaps."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from pca_core import Progress
from pca_explorer.arrays import Floats
from pca_explorer.choices import EVERY_CODE, ReadOptions
from pca_explorer.notice import Notice, Remedy, count, listing, shorten
from pca_explorer.tables import notices as reading
from pca_explorer.tables.cells import stack
from pca_explorer.tables.formats import recognition
from pca_explorer.tables.formats.apart import read_apart
from pca_explorer.tables.formats.statistics_export import Column, export_columns, title
from pca_explorer.tables.grid import SAMPLE_ROWS, Block, Grid, Shortcut, sample_of
from pca_explorer.tables.guesses.decimal_mark import guess_decimal
from pca_explorer.tables.guesses.names import tell_apart
from pca_explorer.tables.guesses.value_labels import Labelled, non_answers, with_words

_BLOCK_CELLS = 2_000_000
_SWELLING = 10  # these files are often compressed


def statistics_grid(data: bytes, options: ReadOptions, progress: Progress | None) -> Grid:
    ending = recognition.signed(data, recognition.STATISTICS) or ""
    work = partial(export_columns, data, ending, options.encoding)
    columns = read_apart(work, title(ending), _SWELLING * len(data), progress)
    wanted = [each.label if options.long_names and each.label else each.name for each in columns]
    names, notices = tell_apart(wanted, lambda place: f"Column {place + 1}")
    notices += _about_labels(columns, options.long_names)
    labelled, guessed, more = _blank_missing(
        dict(zip(names, columns, strict=True)), options.kept_codes
    )
    code_columns = dict(options.code_columns)
    for code, where in guessed.items():
        code_columns[code] = tuple(dict.fromkeys([*code_columns.get(code, ()), *where]))
    frame = pl.DataFrame([_series(each).alias(str(at)) for at, each in enumerate(columns)])

    def blocks(shortcut: Shortcut) -> Iterator[Block]:
        return map(Block, frame.iter_slices(max(SAMPLE_ROWS, _BLOCK_CELLS // frame.width)))

    top = frame.head(SAMPLE_ROWS)
    # Once turned, true numbers share columns with text, and are written with a point.
    mark = "." if options.samples_in == "columns" else options.decimal
    decimal = guess_decimal(stack(top.select(pl.col(pl.String))).drop_nulls(), mark)
    return Grid(
        names,
        sample_of(top, decimal.mark, options.missing_codes),
        decimal,
        reading.Places("row", range(1, len(frame) + 1)),
        blocks,
        # These programs always have a sample a row. The guessed codes are noted for new rows.
        replace(options, samples_in=options.samples_in or "rows", code_columns=code_columns),
        [*notices, *more],
        finish=partial(with_words, labelled),
        code_words={name: each.words for name, each in labelled.items()},
    )


def _series(column: Column) -> pl.Series:
    if isinstance(column.cells, list):
        text = pl.Series(column.cells, dtype=pl.String)
        gaps = [low for low, _ in column.missing if isinstance(low, str)]
        words = {code: word for code, word in column.words.items() if isinstance(code, str)}
        return text.replace(words | dict.fromkeys(gaps)) if words or gaps else text
    numbers = pl.Series(column.cells, nan_to_null=True)
    whole = not (column.cells % 1 > 0).any() and not (np.abs(column.cells) > 2**53).any()
    return numbers.cast(pl.Int64) if whole else numbers


def _blank_missing(
    columns: Mapping[str, Column], kept_codes: Mapping[str, bool]
) -> tuple[dict[str, Labelled], Mapping[str, Iterable[str]], list[Notice]]:
    """Make gaps, in place, of the codes that the file declares and of labelled non-answers.

    Gives the columns that have labels, and those in which each non-answer became a gap.
    """
    labelled = {}
    # By whether the file declares them and whether they are kept: each code's cells, by column.
    found: dict[tuple[bool, bool], dict[str, dict[str, int]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    meanings: dict[str, str] = {}
    for name, column in columns.items():
        if isinstance(cells := column.cells, list) or not (column.words or column.missing):
            continue
        present = np.unique(cells[~np.isnan(cells)])
        words = {float(c): word for c, word in column.words.items() if not isinstance(c, str)}
        valid = np.array([*words])
        valid = valid[~_within(valid, column.missing)]
        declared = present[_within(present, column.missing)]
        guessed = non_answers(np.setdiff1d(present, declared), {c: words[c] for c in valid})
        gaps, marked = [], set(declared.tolist())
        hits = cells[np.isin(cells, [*marked, *guessed])]
        for value, uses in zip(*np.unique(hits, return_counts=True), strict=True):
            code = f"{value:.15g}"
            # Turning every guess off leaves what the file itself declares.
            kept = kept_codes.get(code, kept_codes.get(EVERY_CODE, False) and value not in marked)
            found[value in marked, kept][code][name] = int(uses)
            if value in words:
                meanings.setdefault(code, words[value])
            if not kept:
                gaps.append(value)
        cells[np.isin(cells, gaps)] = np.nan
        if words:
            steps = sorted(set(valid.tolist()) - set(guessed))
            labelled[name] = Labelled(words, steps, column.measure)
    notices = [_missing(codes, meanings, *how) for how, codes in found.items()]
    return labelled, found[False, False], notices


def _within(values: Floats, ranges: Sequence[tuple[float, float]]) -> np.ndarray:
    inside = np.zeros(len(values), bool)
    for low, high in ranges:
        inside |= (low <= values) & (values <= high)
    return inside


def _missing(
    codes: Mapping[str, Mapping[str, int]], meanings: Mapping[str, str], declared: bool, kept: bool
) -> Notice:
    names = [*dict.fromkeys(name for columns in codes.values() for name in columns)]
    cells = sum(sum(columns.values()) for columns in codes.values())
    shown = listing([f"{c} (“{shorten(meanings[c], 25)}”)" if c in meanings else c for c in codes])
    lead = (
        f"The file marks {shown} as missing"
        if declared
        else f"Labels suggest “no answer” for {shown}"
    )
    done = "Kept as numbers" if kept else "Read as gaps"
    return Notice(
        "declared-missing" if declared else "labelled-missing",
        reading.severity(kept or not declared),
        f"{lead}. {done}: {count(cells, 'cell')} of {listing(names)}.",
        (
            Remedy(
                "Treat them as missing" if kept else "Treat them as numbers",
                {"kept_codes": dict.fromkeys(codes, not kept)},
            ),
        ),
    )


def _about_labels(columns: Sequence[Column], used: bool) -> list[Notice]:
    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold())

    telling = [each for each in columns if each.label and letters(each.label) != letters(each.name)]
    if not telling:
        return []
    message = f"Columns are called by their {'labels' if used else 'short names'}. The file labels "
    message += f"{shorten(telling[0].name)} as {reading.quote(telling[0].label)}."
    label = "Use the short names" if used else "Use the labels as names"
    return [Notice("column-labels", "routine", message, (Remedy(label, {"long_names": not used}),))]
