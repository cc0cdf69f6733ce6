"""Rows of detection limits or guideline values, at the top or the foot of a table of results."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.tables.cells import Kind, TopRows
from pca_explorer.tables.guesses.subtotals import Labels
from pca_explorer.tables.guesses.vocabulary import LIMIT_WORD

_LIMIT = (
    r"(?i)^[^\w<≤]*(?:(?:l?lo[dq]|[mi]dl|mcl)s?\W*(?:\(.*)?|(?:\w+ ){0,2}(?:guideline|limit)s?"
    r"(?: values?)?\W*(?:\(.*)?|l[ií]mite?s? (?:of|de|di) .*"
    r"|(?:nachweis|bestimmungs)grenze.*|grenzwert.*|"
    r"(?:(?:analy\w+|lab|test) )?m[eé]th?od[eo]?(?: code| no\W*)?)$"
)
# These may be a sample's name or initials too.
_PERHAPS_LIMIT = (
    rf"(?i)\b(?:{LIMIT_WORD}|[dr]\.?l|l[dq]|who|epa|(?:standard|threshold|guideline)s?)\b"
)
_EDGE = 5  # rows at either end
_TOP = 100
_COLUMNS = 100
_LONGEST_LABEL = 100


def limit_rows(
    numbers: Floats, rows: Indices, labels: Labels, sample: TopRows
) -> tuple[Indices, Indices]:
    """Those of `rows` that clearly hold limits, and those that may."""
    edge = min(_EDGE, len(rows) // 3)
    if edge < 1 or numbers.shape[1] < 2:
        return rows[:0], rows[:0]
    ends, body = np.append(rows[:edge], rows[: -edge - 1 : -1]), rows[edge:-edge][:_TOP]
    values, usual = numbers[ends, :_COLUMNS], numbers[body, :_COLUMNS]
    texts, usual_texts = labels(ends), labels(body)
    named, hinted = (
        # A word that the rows in between have too is a kind of sample.
        _contain(texts, pattern) & ~_contain(usual_texts, pattern).any()
        for pattern in (_LIMIT, _PERHAPS_LIMIT)
    )
    blank, odd = _unlike_labels(texts, usual_texts)
    written = np.abs(values) > 0
    enough = (written.sum(axis=1) > 2) & ~(values == 0).any(axis=1)  # no limit is zero
    fractions = (values % 1 > 0).any(axis=1)
    low = enough & _nearly_all(_low(values, usual), written)
    # A blank sample has counts such as 1 and 2, which are round too.
    rounded = enough & _rounder(values, usual, written) & (fractions | ~low)
    dressed = enough & _dressed(ends, body, sample)

    sure = named | (odd & dressed) | (hinted & (rounded | dressed)) | (blank & (low | rounded))
    # So is a row such as "Norm, 200.8, 300.1" above the limits, or under them at the foot.
    outside = np.logical_or.accumulate(sure.reshape(2, edge)[:, ::-1], axis=1)[:, ::-1].ravel()
    sure = _from_the_ends(sure | (odd & outside), edge)
    least = low & (written.sum(axis=1) > 3) & _nearly_all(values < np.fmin.reduce(usual), written)
    doubted = dressed | (rounded & fractions) | (odd & (hinted | least | rounded)) | (hinted & low)
    doubted = _from_the_ends(sure | doubted, edge) & ~sure
    return np.sort(ends[sure]), np.sort(ends[doubted])


def _from_the_ends(found: Mask, edge: int) -> Mask:
    """Those that nothing else parts from an end. If all are found, that is how samples begin."""
    run = np.logical_and.accumulate(found.reshape(2, edge), axis=1)
    return np.asarray(run & ~(run[:, -1:] & (edge == _EDGE))).ravel()


def _contain(texts: Sequence[pl.Series], pattern: str) -> Mask:
    return np.asarray(np.any([_matches(text, pattern) for text in texts], axis=0))


def _matches(text: pl.Series, pattern: str) -> Mask:
    """For so few cells, Polars would take longer to prepare the pattern."""
    return np.array([bool(re.search(pattern, cell[:_LONGEST_LABEL])) for cell in text])


def _unlike_labels(texts: Sequence[pl.Series], usual: Sequence[pl.Series]) -> tuple[Mask, Mask]:
    """Rows without any of the labels that samples have; and with some label missing or unlike."""
    blanks, odd = [], np.zeros(len(texts[0]), bool)
    for text, others in zip(texts, usual, strict=True):
        if (others != "").all():
            blanks.append((text == "").to_numpy())
            odd |= blanks[-1]
        if _matches(others, r"\d").all():
            odd |= ~_matches(text, r"\d")
        if (others == "").all():  # a word in a column of numbers, such as the samples' own
            odd |= (text != "").to_numpy()
    return odd & np.all(blanks, axis=0) & bool(blanks), odd


def _low(values: Floats, usual: Floats) -> Mask:
    """Not the very least, since results under the limit are often given as half of it."""
    return np.asarray(((usual[:, None] < values).mean(axis=0) < 0.2) & (values > 0))


def _nearly_all(found: Mask, written: Mask) -> Mask:
    return np.asarray((found & written).sum(axis=1) >= 0.85 * written.sum(axis=1))


def _rounder(values: Floats, usual: Floats, written: Mask) -> Mask:
    """Limits are such as 0.05, 2 and 250, where results have more digits."""

    def is_round(numbers: Floats) -> Mask:
        leading = 2 * np.abs(numbers) / 10 ** np.floor(np.log10(np.abs(numbers)))
        return np.asarray(np.abs(leading - np.rint(leading)) < 1e-9)

    chance = (is_round(usual).sum(axis=0) + 1) / ((np.abs(usual) > 0).sum(axis=0) + 1)
    found = is_round(values)
    rare = not _nearly_all(is_round(usual), np.abs(usual) > 0).any()
    unlikely = found @ np.log(chance) < np.log(0.002)
    return np.asarray(_nearly_all(found, written) & unlikely & rare)


def _dressed(ends: Indices, body: Indices, sample: TopRows) -> Mask:
    """Rows such as "0.08 ppb, 0.5 ppb" above plain numbers."""
    kinds, found = sample.kinds[:, :_COLUMNS], np.zeros(len(ends), bool)
    dressed = (kinds > Kind.PLAIN) & (kinds != Kind.DOUBTFUL)
    mostly = dressed.sum(axis=1) > 3 * (kinds == Kind.PLAIN).sum(axis=1)
    if not mostly[body[body < len(kinds)]].any() and body[0] < len(kinds):
        found[ends < len(kinds)] = mostly[ends[ends < len(kinds)]]
    return found
