"""What kind of data a table looks like. A sample of it decides, whichever rows are left out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pca_core.base import divide
from pca_explorer.arrays import Floats, spread_out
from pca_explorer.choices import Kind
from pca_explorer.prepare.kinds.spectra import wavelengths

_ROWS, _CELLS, _COLUMNS = 200, 200_000, 2000
_GENES = re.compile(
    r"(?i)ens[a-z]*[gt]\d|(wb)?gene|fbgn|at\dg\d|y[a-p][lr]\d{3}[wc]|[nx][mr]_\d|loc_|trinity_"
    r"|mstrg\.|xloc_|[a-z]*otu|asv|(\w{3}-)?mir-?\d"
)
# The largest families of gene symbols, of which any list of genes has some.
_FAMILIES = re.compile(r"(?im)^(m?rp[ls]|slc|znf|zfp|tmem|cyp|ccdc|nduf[a-c]|eif|psm[a-d])\d")
_FEATURES = re.compile(r"(?i)gene|transcript|feature|locus|symbol|entrez|ensembl|target")
_NO_SIGNAL = re.compile(
    r"(?i)(pixel|px|sku|product|item|q|question|day|week|month|year|yr|hour|age|time|t)(?![a-z])"
)


class Look(NamedTuple):
    kind: Kind
    clear: bool = False  # so that its recipe is taken unasked


def look(values: Floats, names: Sequence[str], title: str = "") -> Look | None:
    """`title` is that of the file's column of names, if the table was turned."""
    if len(names) < 3:
        return None
    rows = values[spread_out(len(values), min(_ROWS, max(8, _CELLS // len(names))))]
    with np.errstate(all="ignore"):
        if len(names) >= 20 and not _named(_NO_SIGNAL, names):
            if _spectra(rows, names):
                return Look("spectra")
            if found := _signals(rows, names, title):
                return found
        return Look("composition") if add_up(rows) else None


def _named(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    some = names[:: max(1, len(names) // 20)]
    return 2 * sum(bool(pattern.match(name)) for name in some) > len(some)


def _spectra(rows: Floats, names: Sequence[str]) -> bool:
    """A long numbered series of smooth rows, in which neighbouring columns go together."""
    middle = max(0, len(names) // 2 - _COLUMNS // 2)
    rows = rows[:, middle : middle + _COLUMNS]
    centred = np.nan_to_num(rows - divide(np.nansum(rows, axis=0), (~np.isnan(rows)).sum(axis=0)))
    units = divide(centred, np.linalg.norm(centred, axis=0))
    alike = (units[:, 1:] * units[:, :-1]).sum(axis=0)
    # Where one factor moves all columns, they are alike too, but the rows are not smooth.
    near, far = (
        np.quantile(np.nansum(np.abs(rows[:, lag:] - rows[:, :-lag]), axis=0), 0.9)
        for lag in (1, len(alike) // 8)
    )
    if len(rows) < 5 or not (np.quantile(alike, 0.9) > 0.8 and near < 0.5 * far):
        return False
    series = [*wavelengths(names).values()]
    years = len(series) < 250 and all(1750 <= each <= 2110 for each in series)
    return len(series) >= 40 and not years


def _signals(rows: Floats, names: Sequence[str], title: str) -> Look | None:
    """Counts or intensities: never negative, and of very different sizes."""
    some = rows[:, spread_out(len(names), _COLUMNS)]
    cells, highest = some[~np.isnan(some)], np.fmax.reduce(some)
    positive, highest = cells[cells > 0], highest[highest > 0]
    if len(highest) < 20 or np.mean(cells < 0) > 0.001 or highest.max() <= 255:
        return None
    low, high = np.quantile(highest, [0.05, 0.95])
    if high < 20 * low:
        return None
    whole, smallest = np.mean(positive == np.rint(positive)), np.quantile(positive, 0.01)
    genes, many = _are_genes(names, title), len(names) >= 1000
    if "".join(names[:3]) in ("012", "123") and not title:  # places, as of pixels
        return None
    counted = np.mean((some % 1 > 0).any(axis=0)) < 0.02  # but for a column such as the rows' IDs
    if counted and (genes or smallest < (100 if many else 10)) and _noisy(some):
        # The values alone cannot tell reads from sales or words.
        deep = cells.mean() > 10 and len(positive) > 0.2 * len(cells)
        sure = genes and len(names) >= 200 and deep and whole > 0.999
        return Look("counts", bool(sure)) if genes or len(names) >= 100 else None
    if genes and (whole > 0.3 or smallest < 10):  # estimated, as by Salmon, or normalized
        return Look("counts")
    # Unlike measurements in mixed units, none is small, and each varies by factors.
    folds = highest / np.min(some, axis=0, where=some > 0, initial=np.inf)[np.fmax.reduce(some) > 0]
    fits = len(names) >= 50 and smallest > 10 and np.median(folds) > 1.5
    return Look("intensities") if fits else None


def _are_genes(names: Sequence[str], title: str) -> bool:
    families = {each.lower() for each in _FAMILIES.findall("\n".join(names))}
    return bool(_named(_GENES, names) or _FEATURES.search(title) or len(families) >= 4)


def _noisy(rows: Floats) -> bool:
    """Whatever is counted varies at least as much as its mean, even where that is small."""
    rows = rows[:, rows.mean(axis=0) > 1]  # which a column with gaps is not
    means = rows.mean(axis=0)
    lowest = np.argsort(means)[: max(10, len(means) // 10)]
    return not len(means) or np.median(rows[:, lowest].var(axis=0, ddof=1) / means[lowest]) > 0.4


def add_up(rows: Floats) -> bool:
    """To one total, which columns that varied by themselves would not do."""
    totals = rows.sum(axis=1)
    rows, totals = rows[totals > 0], totals[totals > 0]
    if len(rows) < 5 or rows.min() < 0:
        return False
    whole = np.median(totals)
    miss = np.sort(np.abs(totals - whole))[int(0.9 * len(totals))]
    familiar = any(abs(whole / each - 1) < 0.03 for each in (1, 100, 1000, 1e6))
    if miss > whole * (0.02 if familiar else 0.002) or miss >= 0.4 * rows.var(axis=0).sum() ** 0.5:
        return False
    return bool(np.ptp(np.sort(rows), axis=0).any())  # or they are ranks, or ticks in one box
