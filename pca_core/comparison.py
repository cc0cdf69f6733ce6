"""Do groups of rows differ? Codes of groups and of blocks are ints; −1 is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.base import DataError, Floats, Indices, Mask, Progress, divide
from pca_core.checks import as_table, check_finite, check_progress, check_seed, check_whole
from pca_core.design import MOST_SHUFFLED_ROWS, Design
from pca_core.groups import TESTED_REACH, as_codes

__all__ = ["Permanova", "permanova"]

PERMUTATIONS = 999
SPREAD_ROWS = 5  # a smaller group's spread is not judged
_TIE = 1 - 1e-9
_POOLED_DRAWS, _WORTH_SHUFFLING = 199, 0.05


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
    """Each (variables,)."""

    share: Floats  # of the variable's variation
    p: Floats  # NaN if it cannot be tested
    swayed: Mask  # most of that is a few extreme values, which count in the share but not in p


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
    own = np.bincount(design.groups, squares) - (sums**2).sum(axis=1) / design.sizes
    left, excess = (
        total - between,
        _excess(own[:, None], design.sizes[:, None].astype(float))[0].item(),
    )
    return Permanova(
        f=between / design.df / (left / design.spare) if left > 1e-14 * total else np.inf,
        r2=between / whole,
        p=_p(chance, between, exact),
        df=design.df,
        residual_df=design.spare,
        chance_r2=total / whole * design.df / (design.df + design.spare),
        least_p=least,
        position_p=_p(chance, total * between / (between + excess * left), exact),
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


def _p(chance: Floats, found: float, exact: bool) -> float:
    """All arrangements include the true one. To random ones it is added."""
    reached = int(np.count_nonzero(chance >= found * _TIE)) + (not exact)
    return max(reached, 1) / (len(chance) + (not exact))


def _excess(squares: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """How many times too large F is when the smaller groups spread wider, and 1 / df of that.

    Both are (groups, variables), and the squares are about each group's mean. This is F over the
    F* of Brown and Forsythe (1974), which Anderson et al. (2017) call F₂.
    """
    squares, free = np.maximum(squares, 0), np.maximum(sizes - 1, 0)
    pooled = divide(squares.sum(axis=0), free.sum(axis=0))
    weights = (sizes > 0) * (1 - divide(sizes, sizes.sum(axis=0)))
    parts = weights * np.where(free > 0, divide(squares, free), pooled)
    whole = parts.sum(axis=0)
    excess = divide(whole, weights.sum(axis=0) * pooled)
    return np.maximum(excess, 1), divide(divide(parts, whole) ** 2, free).sum(axis=0)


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

    It allows for small groups that spread wider, and shuffling has to bear out a low p.
    """
    from scipy.special import betaincc

    def parts(centred: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        sums, counts = design.sums(centred)
        squares, means = design.sums(centred**2)[0], divide(sums**2, counts)
        # Within blocks, gaps count as 0 in the whole design, which errs towards no difference.
        between = design.between(sums) if design.blocked else means.sum(axis=0)
        return between, squares.sum(axis=0), squares - means, counts

    whole = Design(design.groups).centred(values)
    centred = design.centred(whole) if design.blocked else whole
    between, raw, _, counts = parts(centred)
    overall = np.nansum(whole**2, axis=0) if design.blocked else raw
    share, scatter = divide(between, overall), raw - between
    reach, middle = _reach(centred)
    reach[(reach == 0) | (design.blocked and _reach(whole)[0] == 0)] = np.inf  # mostly one value
    centred = design.centred(np.clip(centred, middle - reach, middle + reach))
    between, total, own, _ = parts(centred)
    df = np.minimum(np.count_nonzero(counts, axis=0) - 1, design.df)
    spare = counts.sum(axis=0) - len(design.block_sizes) - df
    usable = (df > 0) & (spare > 0) & (total > 1e-24 * overall)
    # Satterthwaite's degrees of freedom, easing to the usual ones as the excess vanishes.
    excess, doubt = _excess(own, counts)
    sure = spare / (1 + (1 - excess**-4) * np.maximum(spare * doubt - 1, 0))
    left = divide(np.maximum(total - between, 0) * excess * sure, spare)
    p = np.where(usable, betaincc(df / 2, sure / 2, divide(between, between + left)), np.nan)
    if (low := p < _WORTH_SHUFFLING).any():
        unit = divide(np.nan_to_num(centred[:, usable], copy=False), np.sqrt(total[usable]))
        p[low] = np.maximum(p[low], _by_shuffling(unit, design, progress)[low[usable]])
    swayed = usable & (scatter - (total - between) > raw * 2 / 3)
    return VariableTests(np.minimum(share, 1), p, swayed)


def _by_shuffling(unit: Floats, design: Design, progress: Progress | None) -> Floats:
    """How often any of these variables of length 1 differs as much in other arrangements, or 0.

    The far tail of F is wrong for ratings, counts and rare values, and that tail is all that
    counts in a long list. One variable's shuffles cannot reach so far, but those of all can.
    """
    found = design.between(design.sums(unit)[0])
    chance = design.shuffled(unit, _POOLED_DRAWS, 0, progress)
    same = int(design.least_p(_POOLED_DRAWS) * len(chance) + 1e-9)  # the groups, under any names
    others = np.sort(chance[np.argsort(np.abs(chance - found).sum(axis=1))[same:]], axis=None)
    reached = len(others) - np.searchsorted(others, found * _TIE)
    return np.asarray((reached + (reached > 0)) / (len(others) + 1))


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
