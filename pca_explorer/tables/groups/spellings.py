"""Which label of one column is which of another.

Each way gives, for every value of `ours`, its position among `theirs`, or -1. A label that could
be either of two is neither.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Mapping
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_explorer.tables.table import Text
from pca_explorer.tables.texts import fold

Positions = NDArray[np.int32]

_FILE_ENDING = (
    r"(?i)(?:\.(?:bam|sam|cram|fastq|fq|fa|fasta|vcf|cel|idat|fcs|sf|h5|mzml|mzxml|mzdata|cdf|raw"
    r"|wiff|d|spc|spa|jdx|dx|tiff?|png|jpe?g|txt|csv|tsv|gz))+$"
)
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 40
_MOST_LABELS = 100_000  # that are taken apart one by one
_TRIED_FIRST = 50
_SHARED = 0.8  # of the longer labels must have the same beginning and ending

_folded: WeakKeyDictionary[Text, pl.Series] = WeakKeyDictionary()


def as_written(ours: Text, theirs: Text) -> Positions:
    """Case, spaces and leading zeros count only where they must."""
    found = _look_up(ours.packed, theirs.packed)
    return _or_else(found, lambda: _look_up(_loose(ours), _loose(theirs)))


def same(ours: Text, theirs: Text) -> Positions:
    """As written, and 7.0 is 7."""

    def bare(labels: Text) -> pl.Series:
        return labels.packed.str.replace(r"^(\d+)(?:\.0+|(\.\d*[1-9])0+)$", "$1$2")

    return _or_else(as_written(ours, theirs), lambda: _look_up(bare(ours), bare(theirs)))


def similar(ours: Text, theirs: Text) -> Positions:
    """The same, or renamed by R, or else with a beginning or an ending that the others lack."""
    found = _renamed(same(ours, theirs), ours.packed, theirs.packed)
    if _is_most(found, theirs):
        return found
    forms = [(ours.packed, theirs.packed)]
    trials = [found]
    if any(each.str.contains(_FILE_ENDING).any() for each in forms[0]):
        forms.append((_file_names(ours.packed), _file_names(theirs.packed)))
        trials.append(_renamed(found, *forms[1]))
        if (trials[1] >= 0).all():
            return trials[1]
    for short_ours, short_theirs in forms:
        trials.append(_inside(ours.packed, short_theirs))
        trials.append(_reversed(_inside(theirs.packed, short_ours), len(found)))
    return _fullest(*trials)


def roughly(ours: Text, theirs: Text) -> Positions:
    """Similar, or else each with an ending of its own, such as a barcode. Only if asked for."""
    if _is_most(found := similar(ours, theirs), theirs):
        return found
    back = _reversed(_inside(theirs.packed, ours.packed, any_ending=True), len(found))
    return _fullest(found, _inside(ours.packed, theirs.packed, any_ending=True), back)


def by_number(ours: Text, theirs: Text) -> Positions:
    return _look_up(_numbers(ours), _numbers(theirs))


def _is_most(found: Positions, theirs: Text) -> bool:
    return bool(2 * np.count_nonzero(found >= 0) > min(len(found), len(theirs.values)))


def _fullest(*trials: Positions) -> Positions:
    return max(trials, key=lambda each: np.count_nonzero(each >= 0))


def _look_up(ours: pl.Series, theirs: pl.Series) -> Positions:
    alone = theirs.is_unique() & theirs.is_not_null()
    found = ours.replace_strict(
        theirs.filter(alone), alone.arg_true(), default=None, return_dtype=pl.Int32
    )
    return found.set(ours.is_duplicated(), None).fill_null(-1).to_numpy()


def _or_else(found: Positions, other_way: Callable[[], Positions]) -> Positions:
    if (found >= 0).all():
        return found
    more = other_way()
    return np.where((found < 0) & ~np.isin(more, found), more, found)


def _loose(labels: Text) -> pl.Series:
    if labels not in _folded:  # each column is tried against several others
        folded = pl.Series([*map(fold, labels.values)], dtype=pl.String)
        # A spreadsheet drops the zeros of "007" in one file and not in the other.
        _folded[labels] = folded.str.replace(r"^0+(\d+)$", "$1")
    return _folded[labels]


def _renamed(found: Positions, ours: pl.Series, theirs: pl.Series) -> Positions:
    """Only one side can have lost its signs, so "CD4+" may be "CD4." but is never "CD4-"."""
    ours, theirs = _without_copies(ours), _without_copies(theirs)
    found = _or_else(found, lambda: _look_up(_dotted(ours), _as_r_names(theirs)))
    return _or_else(found, lambda: _look_up(_as_r_names(ours), _dotted(theirs)))


def _without_copies(labels: pl.Series) -> pl.Series:
    """R calls the second "A" "A.1", which is not "A_1"."""
    stems = labels.str.extract(r"^(.+)\.\d+$")
    return labels.set(stems.is_in(labels.implode()).fill_null(False), None)


def _dotted(labels: pl.Series) -> pl.Series:
    dotted = labels.str.to_lowercase().str.replace_all(r"[._\s]+", ".")
    return dotted.str.replace(r"^(\PL)", "x$1")


def _as_r_names(labels: pl.Series) -> pl.Series:
    return _dotted(labels.str.replace_all(r"[^\pL\pN]", "."))


def _file_names(labels: pl.Series) -> pl.Series:
    """Without the folder and the type, where a label is the name of a file."""
    is_file = labels.str.contains(_FILE_ENDING)
    bare = labels.str.replace(r"^.*[/\\]", "").str.replace(_FILE_ENDING, "")
    return bare.zip_with(is_file, labels)


def _inside(long: pl.Series, short: pl.Series, any_ending: bool = False) -> Positions:
    """For each long label the short one that is inside it, where what surrounds them is alike."""
    found, long, short = np.full(len(long), -1, np.int32), _signed(long), _signed(short)
    joined = short.str.to_lowercase().str.extract_all(r"[\pL\pN]+").list.join(" ")
    alone = joined.is_unique()
    place = dict(zip(joined.filter(alone), alone.arg_true(), strict=True))
    step = 1 + len(long) // _TRIED_FIRST
    if len(long) > _MOST_LABELS or not any(
        _parts(label, place, any_ending) for label in long.gather_every(step)
    ):
        return found
    parts = [_parts(label, place, any_ending) for label in long]
    uses = Counter(frame for each in parts for frame in each)
    (frame, _), *rival = uses.most_common(2)
    if uses[frame] < max(2, _SHARED * sum(map(bool, parts))) or frame == ("", ""):
        return found
    if rival and rival[0][1] == uses[frame] and len("".join(rival[0][0])) == len("".join(frame)):
        return found
    found[:] = [place[each[frame]] if frame in each else -1 for each in parts]
    return _reversed(_reversed(found, len(short)), len(long))


def _signed(labels: pl.Series) -> pl.Series:
    """With the signs of "CD4+" and "CD4-" as words, so that they count."""
    plus = labels.str.replace_all(r"\+(\W|_|$)", " plus $1")
    return plus.str.replace_all(r"(\w)-([._]|$)", "$1 minus $2")


def _parts(label: str, known: Container[str], any_ending: bool) -> Mapping[tuple[str, str], str]:
    """The runs of its words that are known, the longest first, by what stands around each.

    Numbers around a run are not told apart: a sequencer adds "_S1" and "_S2".
    """
    words = _WORD.findall(label.lower())[-_MOST_WORDS:]
    runs = [
        (at, at + size) for size in range(len(words), 0, -1) for at in range(len(words) - size + 1)
    ]
    found: dict[tuple[str, str], str] = {}
    for start, end in runs:
        if (run := " ".join(words[start:end])) in known:
            ending = "…" if any_ending else _masked(words[end:])
            found.setdefault((_masked(words[:start]), ending), run)
    return found


def _masked(words: list[str]) -> str:
    return re.sub(r"\d+", "0", " ".join(words))


def _reversed(found: Positions, size: int) -> Positions:
    """From the other side, without the labels that two have claimed."""
    back, at = np.full(size, -1, np.int32), np.flatnonzero(found >= 0)
    back[found[at]] = at
    back[np.bincount(found[at], minlength=size) > 1] = -1
    return back


def _numbers(labels: Text) -> pl.Series:
    """The numbers in each label, without those that all have: "Run3_07" beside "Run3_08" is 7."""
    runs = labels.packed.str.extract_all(r"[0-9]+")
    runs = runs.list.eval(pl.element().str.replace(r"^0+(\d)", "$1"))
    most = min(int(runs.list.len().to_numpy().max(initial=0)), _MOST_WORDS)
    places = [runs.list.get(at, null_on_oob=True).alias(str(at)) for at in range(most)]
    telling = [each for each in places if each.drop_nulls().n_unique() > 1] or places
    if not telling:
        return labels.packed.clear(len(labels.values))
    joined = pl.select(pl.concat_str(telling, separator=".", ignore_nulls=True)).to_series()
    return joined.set(joined == "", None)
