"""The rows of a feature table: what names them, and which of them are no features at all."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Mask
from pca_explorer.choices import ReadOptions
from pca_explorer.notice import Notice, Remedy, count, listing
from pca_explorer.tables.shapes.titles import words

_FLAG = re.compile(
    r"([ct] )?(is )?(reverse|decoy|(potential )?contaminant|only identified by site)( hit)?"
)
_RAISED = r"(?i)^(?:\+|true|yes|x|1(?:\.0)?)$"
_DECOY = r"^(?:REV_|CON__|rev_|DECOY_|decoy_|contam_|Cont_)"
# What HTSeq and STAR add to the genes.
_UNASSIGNED = (
    r"^(?:_*(?:no_feature|too_low_aQual|not_aligned|alignment_not_unique)|__ambiguous"
    r"|N_(?:unmapped|multimapping|noFeature|ambiguous))$"
)
_NAME = r"^.{0,3}\pL.{0,39}$"


def naming_column(texts: Mapping[str, pl.Series], numbered: str | None) -> str | None:
    """The first that tells nearly all rows apart, or else the one that comes closest.

    `numbered` is a first column of numbers among them, to which short words are preferred.
    """
    shares = {title: text.drop_nulls().n_unique() / len(text) for title, text in texts.items()}
    enough = 0.9 * max(shares.values(), default=0)
    fitting = [title for title, share in shares.items() if share >= enough and share]
    # Mostly letters, unlike a list of peaks, and not too long to label an arrow.
    short = [title for title in fitting if _where(texts[title], _NAME).mean() > 0.5]
    return next(iter(short if numbered in fitting[:1] and short else fitting), None)


def is_flag(title: str) -> bool:
    return bool(_FLAG.fullmatch(words(title)))


def real_features(
    texts: Mapping[str, pl.Series], names: pl.Series, values: Floats, options: ReadOptions
) -> tuple[Mask, list[Notice]]:
    """The rows to keep. `texts` are the columns that are no samples, by title."""
    kinds, kept = _flagged(texts, len(names)), np.ones(len(names), bool)
    if kinds and not options.keep_flagged:
        kept &= ~np.logical_or.reduce([*kinds.values()])
    if not options.first_guesses:  # such as the line that ends a GEO matrix
        remarks = _where(names, r"^[!#]")
        kept[remarks] &= np.isfinite(values[remarks]).any(axis=1)
    return kept, [_flagged_notice(kinds, options.keep_flagged)] if kinds else []


def _flagged(texts: Mapping[str, pl.Series], rows: int) -> dict[str, Mask]:
    """The rows of each kind, under words for the kind."""
    found = {}
    for title, text in texts.items():
        if is_flag(title):
            found[f"marked in {title}"] = _where(text, _RAISED)
    for text in list(texts.values())[:1]:
        marked = np.logical_or.reduce([np.zeros(rows, bool), *found.values()])
        found["named as decoys or contaminants"] = _where(text, _DECOY) & ~marked
        found["counting the reads that fit no gene"] = _where(text, _UNASSIGNED)
    return {kind: where for kind, where in found.items() if where.any() and not where.all()}


def _where(text: pl.Series, pattern: str) -> Mask:
    return text.str.contains(pattern).fill_null(False).to_numpy()


def _flagged_notice(kinds: Mapping[str, Mask], kept: bool) -> Notice:
    rows = count(int(np.logical_or.reduce([*kinds.values()]).sum()), "row")
    which = listing([f"{where.sum():,} {kind}" for kind, where in kinds.items()])
    if kept:
        message = f"Kept {rows} that may not be real features: {which}."
        remedy = Remedy("Leave flagged features out", {"keep_flagged": False})
        return Notice("flagged-kept", "warning", message, (remedy,))
    remedy = Remedy("Keep flagged features", {"keep_flagged": True})
    return Notice("flagged", "routine", f"Left out {rows} of the file: {which}.", (remedy,))
