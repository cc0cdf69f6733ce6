"""Nearest neighbours with and without PCA, cross-validated, with the PCA fitted in each fold."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from pca_core import DataError, Progress, Scaling, without_blas_threads
from pca_core.base import Floats, Indices, Mask, stage, steps
from pca_explorer.notice import InputError, Notice, count, listing, shorten

Outcome = TypeVar("Outcome")

FOLDS = 5
NEIGHBOURS = 5
_KS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40)
_MOST_ROWS = 5000
_MOST_CELLS = 10_000_000
_QUICK_ROWS, _QUICK_CELLS = 2500, 500_000
_LEVEL = 0.05
# Smaller differences than these are not worth a word.
_SAME_ACCURACY = 0.01
_SAME_SPEED = 1.2


@dataclass(frozen=True, eq=False)
class Task:
    values: Floats
    rows: Indices  # those of `values` that take part
    classes: Indices  # of those rows
    scaling: Scaling
    notices: tuple[Notice, ...]

    @property
    def quick(self) -> bool:
        rows = len(self.rows)
        return rows <= _QUICK_ROWS and rows * self.values.shape[1] <= _QUICK_CELLS


def task(
    values: Floats, codes: Indices, names: Sequence[str], column: str, scaling: Scaling
) -> Task:
    """`codes` are each row's position in `names`, or -1. Raises InputError."""
    rows, found = np.flatnonzero(codes >= 0), []
    if len(rows) < len(codes):
        found.append(_unlabelled(len(codes) - len(rows), column))
    if len(rows) > (most := min(_MOST_ROWS, _MOST_CELLS // values.shape[1])):
        found.append(_sampled(most, len(rows)))
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    sizes = np.bincount(codes[rows])
    if np.count_nonzero(sizes >= FOLDS) < 2:
        raise _too_few_in_classes(column, FOLDS)
    if small := np.flatnonzero((sizes > 0) & (sizes < FOLDS)).tolist():
        found.append(_small_classes([names[code] for code in small], FOLDS))
        rows = rows[sizes[codes[rows]] >= FOLDS]
    return Task(values, rows, codes[rows], scaling, tuple(found))


@dataclass(frozen=True, eq=False)
class Entry:
    right: Mask  # for each row, in the order of the folds
    seconds: float  # for all folds, with any fitting of and projecting on components
    fitting: float = 0.0  # the part of that spent on fitting the PCA

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())


@dataclass(frozen=True)
class Contest:
    without: Entry
    with_pca: dict[int, Entry]  # by k
    guessing: float  # the accuracy of always naming the largest class

    def lead(self, k: int) -> int:
        """1, 0 or -1: more right answers with k components, about as many, or fewer."""
        gain = self.with_pca[k].accuracy - self.without.accuracy
        return int(np.sign(gain)) if abs(gain) > _SAME_ACCURACY else 0

    def beyond_chance(self, k: int) -> bool:
        """McNemar's exact test. A gain must allow for being the best of all the k tried."""
        from scipy.special import bdtr

        ours, theirs = self.with_pca[k].right, self.without.right
        won, lost = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
        tries = len(self.with_pca) if won > lost else 1
        return bool(2 * tries * bdtr(min(won, lost), won + lost, 0.5) < _LEVEL)

    def faster(self, k: int) -> bool:
        return self.with_pca[k].seconds * _SAME_SPEED < self.without.seconds

    def surer(self, k: int) -> bool:
        return self.lead(k) > 0 and self.beyond_chance(k)

    def helps(self, k: int) -> bool:
        return self.surer(k) or (self.lead(k) >= 0 and self.faster(k))


def contest(task: Task, progress: Progress | None = None) -> Contest:
    from sklearn.model_selection import StratifiedKFold

    values, folds = task.values[task.rows], []
    splits = [*StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(values, task.classes)]
    # Both searches get one core: threads would time the machine's other work instead.
    with without_blas_threads(), threadpool_limits(1, "openmp"):
        for index, (train, test) in enumerate(splits):
            report = stage(progress, index / FOLDS, (index + 1) / FOLDS)
            folds.append(_fold(task, values, train, test, report))

    def entry(k: int | None) -> Entry:
        right, seconds, fitting = zip(*(fold[k] for fold in folds), strict=True)
        return Entry(np.concatenate(right), sum(seconds) + sum(fitting), sum(fitting))

    ks = [k for k in folds[0] if k and all(k in fold for fold in folds)]
    guessing = float(np.bincount(task.classes).max() / len(values))
    return Contest(entry(None), {k: entry(k) for k in ks}, guessing)


def _fold(
    task: Task, values: Floats, train: Indices, test: Indices, progress: Progress | None
) -> dict[int | None, tuple[Mask, float, float]]:
    """For each k and for no PCA: right answers, seconds to answer, and seconds to fit the PCA."""
    from sklearn.neighbors import KNeighborsClassifier

    from pca_core.estimator import PCA

    def right_answers(table: Floats) -> Mask:
        neighbours = KNeighborsClassifier(NEIGHBOURS, algorithm="brute")
        guesses = neighbours.fit(table[train], task.classes[train]).predict(table[test])
        return np.asarray(guesses == task.classes[test])

    try:
        pca, fitting = _timed(partial(PCA(_KS[-1], task.scaling).fit, values[train]))
    except DataError as error:
        raise _cannot_classify(str(error)) from error

    def answers(k: int | None) -> Mask:
        return right_answers(pca.model_.project(values, k) if k else pca.model_.prepare(values))

    ks = [None, *(k for k in _KS if k <= pca.n_components_)]
    found = {}
    for step in steps(len(ks), progress):
        right, seconds = _timed(partial(answers, ks[step]))
        found[ks[step]] = right, seconds, fitting if ks[step] else 0
    return found


def _timed(work: Callable[[], Outcome]) -> tuple[Outcome, float]:
    """Quick work is repeated and its best time counts: a first call also pays for warming up."""
    times: list[float] = []
    while len(times) < 2 and sum(times) < 0.5:
        start = time.perf_counter()
        outcome = work()
        times.append(time.perf_counter() - start)
    return outcome, min(times)


def _small_classes(names: Sequence[str], least: int) -> Notice:
    return Notice(
        "small-classes",
        "warning",
        f"Left out, with fewer than {least} rows to learn and test on: {listing(names)}.",
    )


def _unlabelled(rows: int, column: str) -> Notice:
    message = f"Left out, with no value for {shorten(column)}: {count(rows, 'row')}."
    return Notice("unlabelled", "routine", message)


def _sampled(used: int, total: int) -> Notice:
    message = f"A random {used:,} of the {total:,} rows are used, to keep the wait short."
    return Notice("sampled", "routine", message)


def _too_few_in_classes(column: str, least: int) -> InputError:
    return InputError(
        "too-few-in-classes",
        f"{shorten(column)} has too few rows in its groups: at least two groups need {least} rows "
        "each. Choose another column, or the digits.",
    )


def _cannot_classify(cause: str) -> InputError:
    return InputError(
        "cannot-classify",
        f"With a part of the rows held back for testing, the rest cannot be analysed. {cause}",
    )
