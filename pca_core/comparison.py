"""Do groups of rows differ? Codes of groups and of blocks are ints; −1 is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, Indices, Progress, divide
from pca_core.checks import as_table, check_finite, check_progress, check_seed, check_whole
from pca_core.design import MOST_SHUFFLED_ROWS, Design
from pca_core.groups import TESTED_REACH, as_codes

__all__ = ["Permanova", "permanova"]

PERMUTATIONS = 999
SPREAD_ROWS = 5  # a smaller group's spread is not judged
_TIE, _FAR = 1 - 1e-9, 5


@dataclass(frozen=True)
class Permanova:
    """What `permanova` returns.

    Attributes
    ----------
    f, r2, p : float
        F is infinite if the groups account for everything.
    df, residual_df : int
    chance_r2 : float
        What random groups account for, on average.
    least_p : float
        The lowest that groups of these sizes, in these blocks, can give.
    position_p : float
        p, less the excess that a small group gives by merely spreading wider.
    draws : int
    method : {"exact", "shuffled", "limit"}
        Whether those are all arrangements, random ones, or from the limit for many rows.
    """

    f: float
    r2: float
    p: float
    df: int
    residual_df: int
    chance_r2: float
    least_p: float
    position_p: float
    draws: int
    method: str


@dataclass(frozen=True, eq=False)
class Spread:
    """distances: (groups,), the median from the group's own median; NaN for a small group."""

    distances: Floats
    p: float


@dataclass(frozen=True, eq=False)
class VariableTests:
    """Each (variables,). share: of the variable's variation. p: NaN if it cannot be tested."""

    share: Floats
    p: Floats


def permanova(
    X: ArrayLike,
    codes: ArrayLike,
    blocks: ArrayLike | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Permanova:
    """Whether the groups' centres differ, by the Euclidean distances between the rows.

    Parameters
    ----------
    X : (rows, variables) array_like
        Already scaled, as by `Model.prepare`.
    codes : (rows,) array_like of int
    blocks : (rows,) array_like of int, optional
        Rows are then shuffled within their block, and the blocks' means are fitted first.
    permutations, seed : int
    progress : callable, optional

    Returns
    -------
    Permanova

    References
    ----------
    Anderson (2001). Austral Ecology 26, 32–46.

    Examples
    --------
    >>> found = permanova([[1], [3], [5], [7]], [0, 0, 1, 1])  # 2 of 6 arrangements are as clear
    >>> round(found.f, 9), round(found.r2, 9), round(found.p, 4)
    (8.0, 0.8, 0.3333)
    """
    table = as_table(X, rows=2)
    check_finite(table)
    check_whole(permutations, "permutations", 1)
    check_seed(seed)
    check_progress(progress)
    groups = as_codes(codes, len(table))
    within = np.zeros_like(groups) if blocks is None else as_codes(blocks, len(table))
    if not (known := (groups >= 0) & (within >= 0)).any():
        raise DataError("The codes put no row in a group.")
    rows = slice(None) if known.all() else known
    design = Design(groups[rows], within[rows])
    if not design.df or not design.spare:
        raise DataError("It takes two groups in one block, and some rows to spare, to compare.")
    values = Design(groups[rows]).centred(table[rows])
    whole = float(np.vdot(values, values))
    values = _compact(design.centred(values) if design.blocked else values)
    squares, sums = np.einsum("ij,ij->i", values, values), design.sums(values)[0]
    if not (total := float(squares.sum())) > 1e-24 * whole:
        raise DataError("The rows that would be compared are all the same.")
    between = min(float(design.between(sums).sum()), total)
    chance = design.shuffled(values, permutations, seed, progress).sum(axis=1)
    exact, least = design.is_exact(permutations), design.least_p(permutations)
    left, excess = total - between, _excess(design, squares, sums)
    return Permanova(
        f=between / design.df / (left / design.spare) if left > 1e-14 * total else np.inf,
        r2=between / whole,
        p=float(_p(chance, between, exact)),
        df=design.df,
        residual_df=design.spare,
        chance_r2=total / whole * design.df / (design.df + design.spare),
        least_p=least,
        position_p=float(_p(chance, total * between / (between + excess * left), exact)),
        draws=len(chance),
        method="exact" if exact else "limit" if design.is_large else "shuffled",
    )


def _compact(values: Floats) -> Floats:
    """The same distances: in fewer columns, or for many rows in unrelated ones."""
    if len(values) < values.shape[1]:
        squares, vectors = np.linalg.eigh(values @ values.T)
        return np.ascontiguousarray(vectors * np.sqrt(np.maximum(squares, 0)))
    if len(values) > MOST_SHUFFLED_ROWS:
        return np.asarray(values @ np.linalg.eigh(values.T @ values)[1])
    return values


def _p(chance: Floats, found: Floats | float, exact: bool) -> Floats:
    """All arrangements include the true one. To random ones it is added."""
    reached = np.count_nonzero(chance >= found * _TIE, axis=0) + (not exact)
    return np.asarray(np.maximum(reached, 1) / (len(chance) + (not exact)))


def _excess(design: Design, squares: Floats, sums: Floats) -> float:
    """How many times too large F is under unequal spreads: Anderson et al. (2017), F over F₂."""
    sizes = design.sizes
    own = np.maximum(np.bincount(design.groups, squares) - (sums**2).sum(axis=1) / sizes, 0)
    if not (pooled := own.sum() / (sizes - 1).sum()):
        return 1.0
    variances = np.where(sizes > 1, divide(own, sizes - 1), pooled)
    return max(1.0, float((1 - sizes / sizes.sum()) @ variances / (len(sizes) - 1) / pooled))


def spread(values: Floats, design: Design) -> Spread:
    """Whether some groups lie further from their own centre than others, as in PERMDISP.

    Medians and ranks keep one wild row from widening its whole group. NaN marks a gap.
    """
    random, count = np.random.default_rng(0), len(design.sizes)
    most = max(20, MOST_SHUFFLED_ROWS // count)
    typical, rows, distances = np.full(count, np.nan), [], []
    members = np.split(np.argsort(design.groups, kind="stable"), np.cumsum(design.sizes)[:-1])
    for group, own in enumerate(members):
        if len(own) >= SPREAD_ROWS:
            rows.append(random.choice(own, most, replace=False) if len(own) > most else own)
            part = values[rows[-1]]
            squares = (part - _median(part)) ** 2
            measured = 1 - np.isnan(squares).mean(axis=1)
            lengths = np.sqrt(divide(np.nansum(squares, axis=1), measured))
            distances.append(lengths * np.sqrt(len(part) / (len(part) - 1)))
            typical[group] = np.median(distances[-1])
    if len(rows) < 2:
        return Spread(typical, 1.0)
    used, lengths = np.concatenate(rows), np.concatenate(distances)
    ranks = np.searchsorted(np.sort(lengths), lengths)[:, None]
    try:
        return Spread(typical, permanova(ranks, design.groups[used], design.blocks[used]).p)
    except DataError:
        return Spread(typical, 1.0)


def variable_tests(
    values: Floats, design: Design, progress: Progress | None = None
) -> VariableTests:
    """An F test of each variable, with its extreme values drawn in. NaN marks a gap.

    A variable that has mostly one value is far from normal, so it is shuffled as well.
    """
    from scipy.special import betaincc

    def parts(centred: Floats) -> tuple[Floats, Floats, Floats]:
        sums, counts = design.sums(centred)
        # Within blocks, gaps count as 0 in the whole design, which errs towards no difference.
        between = design.between(sums) if design.blocked else divide(sums**2, counts).sum(axis=0)
        return between, np.nansum(centred**2, axis=0), counts

    whole = Design(design.groups).centred(values)
    centred = design.centred(whole) if design.blocked else whole
    between, total, counts = parts(centred)
    share = divide(between, np.nansum(whole**2, axis=0) if design.blocked else total)
    reach, middle = _reach(centred)
    lumpy = _reach(whole)[0] == 0 if design.blocked else reach == 0
    reach[lumpy | (reach == 0)] = np.inf
    between, total, _ = parts(design.centred(np.clip(centred, middle - reach, middle + reach)))
    df = np.minimum(np.count_nonzero(counts, axis=0) - 1, design.df)
    spare = counts.sum(axis=0) - len(design.block_sizes) - df
    usable = (df > 0) & (spare > 0) & (total > 0)
    p = np.where(usable, betaincc(df / 2, spare / 2, np.minimum(divide(between, total), 1)), np.nan)
    if (doubted := (lumpy | (between >= total * _TIE)) & (p < 0.1)).any():
        rare = np.nan_to_num(centred[:, doubted])
        chance = design.shuffled(rare, PERMUTATIONS, 0, progress)
        found = design.between(design.sums(rare)[0])
        shuffled = _p(chance, found, design.is_exact(PERMUTATIONS))
        # Shuffling gives no p low enough for a long list, so far beyond its reach F stands.
        p[doubted] = np.maximum(p[doubted], shuffled * (found < _FAR * chance.max(axis=0)))
    return VariableTests(np.minimum(share, 1), p)


def _reach(values: Floats) -> tuple[Floats, Floats]:
    """How far from its median a value of each variable counts in full, and that median."""
    sample = values
    if len(values) > MOST_SHUFFLED_ROWS:
        sample = values[np.random.default_rng(0).integers(len(values), size=MOST_SHUFFLED_ROWS)]
    middle = _median(sample)
    return TESTED_REACH * _median(np.abs(sample - middle)), middle


def _median(values: Floats) -> Floats:
    """Of the measured cells, and far quicker than `nanmedian` for many variables."""
    ordered, counts = np.sort(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0)
    middle = np.take_along_axis(ordered, np.array([(counts - 1) // 2, counts // 2]), axis=0)
    return np.asarray(np.nan_to_num(middle.mean(axis=0)))


def holm(p: Floats) -> Floats:
    """Corrected so that 5% is the chance of any false finding. NaN stays, and is not counted."""
    order, corrected = _ascending(p), np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def benjamini_hochberg(p: Floats) -> Floats:
    """The same, so that 5% is the part of the findings that are expected to be false."""
    order, corrected = _ascending(p)[::-1], np.full(len(p), np.nan)
    corrected[order] = np.minimum.accumulate(p[order] * len(order) / np.arange(len(order), 0, -1))
    return corrected


def _ascending(p: Floats) -> Indices:
    return np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
