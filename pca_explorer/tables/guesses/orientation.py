"""Whether a table has its samples in columns, judged on its first rows.

Values alone never settle it: towns by year look just like genes by sample. They must fit, and the
rows must be named like features or the columns like samples.
"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables import notices as reading
from pca_explorer.tables.grid import Grid
from pca_explorer.tables.shapes import titles
from pca_explorer.tables.shapes.blocks import (
    ALIKE,
    describes_features,
    find_blocks,
    stem,
)
from pca_explorer.tables.shapes.likeness import likeness, log_sizes, telling_rows
from pca_explorer.tables.shapes.turning import axis_place, is_ordered, possible_samples

_MOST_COLUMNS = 300
_FEWEST_ROWS = 6
_ACCESSION = (
    r"^(?:ENS[A-Z]*[GTP]\d{6}|FB(?:gn|tr)\d|WBGene\d|AT[1-5CM]G\d{5}|Y[A-P][LR]\d{3}[WC]"
    r"|[NX][MRP]_\d|LOC\d{5}|LOC_Os|TRINITY_|MSTRG\.|XLOC_|ERCC-|(?:[a-z]{3}-)?(?:miR|let)-"
    r"|ILMN_\d|A_\d\d_P\d|cg\d{8}|\w+_at$|chr\w+[:_-]\d+[_-]\d+$"  # probes and peaks
    r"|(?:sp|tr)\||(?:[OPQ]\d[A-Z\d]{3}\d|A0A\w{7});"  # proteins
    r"|(?i:(?:z?otu|asv|denovo|gene|protein|metabolite)[_ .-]?\d+$)"
    r"|(?:Root; ?)?(?:[kd]|D_0)__|(?:Bacteria|Archaea);"
    r"|HMDB\d|M\d+(?:\.\d+)?T\d+|\d+\.\d+_\d+\.\d+(?:m/z|n)$)"  # metabolites
)
_SYMBOL = r"^[A-Z][A-Za-z]{0,7}\d[A-Za-z\d.-]{0,6}(?:$| \(|\|)"
_RUN = re.compile(
    r"(?i).*\.(bam|sam|cram|fastq|fq|cel|mzml|mzxml|cdf|raw|wiff|spc|spa|jdx)\b.*"
    r"|\W*(gsm|[sed]r[rxs]|samn)\d{4}.*|(tcga|gtex)\W.*|.*_l00\d_r[12](_001)?"
)
_SAMPLE = re.compile(
    r"(?i)(sample|subject|patient|specimen|muestra|amostra|[eé]chantillon|campione)[\W_]*\w?\d.*"
)
_PLACE = re.compile(r"(?i)(plot|site|station|quadrat|relev[eé]|transect|trap|st)[\W_]*\w?\d.*")
_SIGNAL = re.compile(r"(?i).*(intensit|abundance|peak.(area|height)|[fr]pkm|tpm).*")
_WITH_UNIT = r"\((?:[^)]*(?:%|\$|\bper\b|\btotal\b|/|\bof\b)[^)]*|years|kt|number|people)\)"


class Turning(IntEnum):
    NO = 0
    POSSIBLE = 1  # told in passing
    LIKELY = 2  # asked
    PROBABLE = 3  # done, with a warning
    CLEAR = 4


def guess_turning(grid: Grid) -> Turning:
    """A grid with rows of classes under its header has a notice that says so."""
    class_row = any(each.code == reading.TURN for each in grid.notices)
    return max(_by_evidence(grid, class_row), Turning.LIKELY if class_row else Turning.NO)


def names_indicators(title: str, cells: pl.Series) -> bool:
    with_units = cells.drop_nulls().unique().str.contains(_WITH_UNIT).to_numpy()
    titled = titles.VARIABLE.fullmatch(titles.words(title))
    return bool(titled or (len(with_units) > 1 and with_units.mean() > 0.4))


def _by_evidence(grid: Grid, class_row: bool) -> Turning:
    sample, rows = grid.sample, len(grid.places.numbers)
    if len(sample.kinds) < 3:
        return Turning.NO
    possible = possible_samples(grid)[:_MOST_COLUMNS]
    numeric, names = np.flatnonzero(possible), grid.names[:_MOST_COLUMNS]
    if len(numeric) < 2:
        return Turning.NO
    first = titles.words(names[axis_place(grid)])
    if titles.SPECTRAL_AXIS.fullmatch(first) and (rows < 5 or is_ordered(sample.values[:, 0])):
        if len(numeric) < 3 or rows < 20:
            return Turning.LIKELY
        if likeness(sample.values[:, numeric]).core().mean() > 0.75:
            return Turning.CLEAR
        # These also head tables of unlike measurements.
        return Turning.LIKELY if re.match("ppm|lambda|λ|nm|m z", first) else Turning.PROBABLE

    values = sample.values[:, :_MOST_COLUMNS]
    block = find_blocks(names, values, numeric)[0]
    samples = [names[column] for column in block.columns]
    if len(samples) < 2:
        return Turning.NO
    top = telling_rows(values[:, block.columns])
    labels = _labels(grid, np.flatnonzero(~possible))
    accessions, titled, symbols = _feature_evidence(labels, names)
    runs, called = _most(_RUN, samples), _most(_SAMPLE, samples) and not _titled_cases(labels)
    if (
        sum(map(describes_features, samples)) > len(samples) / 2
        and block.name == ALIKE
        and not runs
    ):
        return Turning.NO
    if len(top) < _FEWEST_ROWS or len(samples) < 3:
        sparse = len(samples) > 2 and rows > len(values) and (runs or accessions)
        return Turning.CLEAR if sparse else Turning.LIKELY if titled or called else Turning.NO

    alike = likeness(top)
    core = alike.core()
    one_scale = core.mean() > 0.6 and core.sum() > 2
    whole = len(samples) >= 1.5 * len(block.unsure)
    agreement = alike.usual_agreement(core)
    # Features differ in size by orders of magnitude, or agree closely once logarithms are taken.
    sized = whole and one_scale and agreement > 0.6 and _sizes_differ(top)
    logged = whole and one_scale and agreement > 0.85 and _finely_measured(top)
    replicates = _are_replicates(samples) or class_row
    if any(map(titles.is_year, samples)):  # a statistical office's table, which has its own test
        wild = np.std(log_sizes(top)) > 2 and bool(labels)
        return Turning.LIKELY if wild or accessions else Turning.NO

    if runs or (accessions and (one_scale or replicates)) or (titled and block.name != ALIKE):
        return Turning.CLEAR
    if one_scale and whole and (titled or called):
        fits = agreement > 0.5 or replicates or (titled and called) or rows >= 500
        if fits and _finely_measured(top):
            # A title by itself is little: compounds may be what is compared, by several assays.
            more = called or replicates or symbols or rows >= 500
            return Turning.CLEAR if more else Turning.PROBABLE
    coded = any(text.str.contains(r"\pL.*\d").sum() > len(text) / 2 for text in labels.values())
    dated = _most(re.compile(r"(?!\d+ ?[A-Z]$)\d.*|.*(?<!\d)(19|20)\d\d(?!\d).*"), samples)
    if (sized or logged) and symbols and rows >= 20:
        return Turning.PROBABLE
    if labels and not _cases(labels) and max(rows, class_row * len(samples)) >= 20:
        if _most(_SIGNAL, samples) and _sizes_differ(top):
            return Turning.PROBABLE
        if sized and (class_row or (replicates and coded and not dated)):
            return Turning.PROBABLE
        if _most(_PLACE, samples) and (top >= 0).all() and np.mean(top == 0) > 0.2:
            return Turning.LIKELY  # species by site
    if called or (one_scale and whole and (titled or symbols)) or (accessions and whole):
        return Turning.LIKELY
    # Two tissues or batches may be on two scales.
    if (
        titled
        and agreement > 0.6
        and (replicates or _are_replicates([names[at] for at in numeric]))
    ):
        return Turning.LIKELY
    if _are_spectra(sample.values[:, 0], top, rows) and not possible[0]:
        return Turning.LIKELY
    if not sized or dated or (labels and _cases(labels)):
        return Turning.NO
    if labels and len(samples) == len(numeric):
        return Turning.LIKELY
    # A few alike columns among many others, such as a race's placings, are no samples.
    return Turning.POSSIBLE if 2 * len(samples) >= len(names) else Turning.NO


def _labels(grid: Grid, columns: Indices) -> dict[str, pl.Series]:
    """By title, the first few columns that are not samples and that mostly tell the rows apart."""
    height, width = grid.sample.kinds.shape
    cells = {
        grid.names[at]: grid.sample.text.gather_every(width, at) for at in columns[:8].tolist()
    }
    return {title: text for title, text in cells.items() if text.n_unique() > height / 2}


def _feature_evidence(
    labels: dict[str, pl.Series], names: Sequence[str]
) -> tuple[bool, bool, bool]:
    """Whether the rows bear accessions; a title calls them features; they may be gene symbols."""
    accessions = symbols = False
    for text in labels.values():
        accessions |= text.str.contains(_ACCESSION).sum() > len(text) / 2
        # Samples are numbered after a few stems, and genes after many.
        like = text.filter(text.str.contains(_SYMBOL))
        stems = like.str.extract(r"^(\D+)").n_unique()
        symbols |= len(like) > 0.35 * len(text) and stems > max(7, len(like) / 4)
    spoken = [titles.words(title) for title in labels]
    titled = any(titles.FEATURE.fullmatch(title) for title in spoken)
    titled |= any(titles.VARIABLE.fullmatch(title) for title in spoken[:1] if "item" not in title)
    masses = any(titles.MASS.fullmatch(titles.words(name)) for name in names[:8])
    return accessions, titled or masses, symbols


def _cases(labels: dict[str, pl.Series]) -> bool:
    """Whether the rows are called samples or people, or merely counted."""
    worded = any(text.str.contains(r"\pL").any() for text in labels.values())
    named = any(_most(_SAMPLE, text.to_list()) for text in labels.values())
    return named or _titled_cases(labels) or not worded


def _titled_cases(labels: dict[str, pl.Series]) -> bool:
    # A corner called "Sample" may as well stand for the row that it begins.
    spoken = [titles.words(title) for title in labels]
    return any(
        titles.CASE.fullmatch(each) and not re.search("id$|^samples?( names?)?$", each)
        for each in spoken
    )


def _most(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return sum(bool(pattern.fullmatch(name)) for name in names) > len(names) / 2


def _are_replicates(names: Sequence[str]) -> bool:
    """As in ctl_1, ctl_2, drug_1 and drug_2."""
    numbered = [name for name in names if re.search(r"\D.*\d|\d.*\D", name)]
    numbered = [name for name in numbered if len(re.findall(r"\d", name)) < 4]
    uses = Counter(map(stem, numbered))
    return len(uses) > 1 and sum(each for each in uses.values() if each > 1) > 0.8 * len(names)


def _sizes_differ(values: Floats) -> bool:
    """Between rows, and by far more than between columns."""
    between_rows, between_columns = log_sizes(values).std(), log_sizes(values.T).std()
    return bool(between_rows > max(0.4, 2.5 * between_columns))


def _finely_measured(values: Floats) -> bool:
    """Unlike ratings or marks."""
    return len(np.unique(values[np.isfinite(values)])) > min(20, values.size / 2)


def _are_spectra(axis: Floats, values: Floats, rows: int) -> bool:
    """Smooth curves of one shape over an axis that is no count of rows, of years or of seconds."""
    if rows < 100 or not is_ordered(axis) or not 150 < np.nanmin(axis) < 13_000:
        return False
    if 1700 < np.nanmin(axis) < 2030 and axis[-1] > axis[0]:
        return False
    known = values[np.isfinite(values).all(axis=1)]
    return len(known) > 9 and np.median(np.diff(known, axis=0).std(0) / known.std(0)) < 0.2
