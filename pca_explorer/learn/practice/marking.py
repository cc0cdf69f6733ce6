"""Is a step right, and if not, which slip gives just those numbers?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from pca_explorer.arrays import Floats, Mask
from pca_explorer.learn.practice.solution import Solution
from pca_explorer.tables.samples import written

STEPS = ("mean", "deviation", "covariance", "eigenvalues", "eigenvector", "scores")
_DIRECTED = STEPS[-2:]
# Rounding is sensible within this part of the number, or of the largest in its step.
_OF_ITSELF, _OF_LARGEST = 0.05, 0.015


@dataclass(frozen=True)
class Mark:
    verdict: str  # right, wrong, unreadable or open
    causes: tuple[str, ...] = ()  # several, if they give the same numbers
    cells: tuple[int, ...] = ()  # those to look at again


@dataclass(frozen=True, eq=False)
class _Entry:
    step: str
    values: Floats
    units: Floats  # of each number's last digit
    standardized: bool

    def close(self, answer: Floats, sensibly: bool = True) -> Mask:
        size = np.abs(answer)
        # Digits may be cut off, and a last decimal may have drifted. But 31 is not 30.4.
        rounded_up = (self.units >= 1) & (np.abs(self.values) > size)
        rounding = self.units * np.where(rounded_up, 0.5, 0.999)
        if sensibly:
            rounding = np.minimum(rounding, np.maximum(_OF_ITSELF * size, _OF_LARGEST * size.max()))
        # For what was rounded on the way and is not entered, such as a root or a standardized row.
        unseen = {
            "covariance": 0.01 * self.standardized,
            "eigenvalues": 0.003 * size + 0.005 * self.standardized,
            "eigenvector": 0.003,
            "scores": (0.003 + 0.005 * self.standardized) * size.max(),
        }.get(self.step, 0)
        exact = 1e-12 * size.max()
        return np.asarray(np.abs(self.values - answer) <= np.maximum(rounding, unseen) + exact)

    def among(self, answers: Iterable[Floats], sensibly: bool = True) -> bool:
        return any(np.isfinite(a).all() and self.close(a, sensibly).all() for a in answers)

    def answers(self, solutions: Iterable[Solution], **slip: object) -> Iterator[Floats]:
        for each in solutions:
            done = replace(each, **slip) if slip else each  # type: ignore[arg-type]
            yield from done.answers(self.step, self.values)

    def multiple_of(self, answer: Floats) -> bool:
        """Whether it is clearly longer or shorter, and otherwise the same."""
        times = np.linalg.norm(self.values) / np.linalg.norm(answer)
        apart = np.abs(self.values / times - answer).max() / np.abs(answer).max()
        return bool(abs(times - 1) > _OF_ITSELF and apart < 0.01)


def steps_of(solution: Solution) -> dict[str, int]:
    """With how many numbers each has."""
    rows, p = solution.table.shape
    sizes = dict(
        zip(STEPS, (p, p * solution.standardized, p * (p + 1) // 2, p, p, rows), strict=True)
    )
    return {step: size for step, size in sizes.items() if size}


def marked(right: Solution, texts: Mapping[str, Sequence[str]]) -> dict[str, Mark]:
    marks, sound, entered = dict[str, Mark](), dict[str, Floats](), dict[str, Floats]()
    for step in steps_of(right):
        entry = _read(right, step, texts.get(step, [""]))
        if isinstance(entry, Mark):
            marks[step] = entry
            continue
        earlier = {cause for mark in marks.values() for cause in mark.causes}
        with np.errstate(all="ignore"):  # a student's deviation may be 0
            marks[step] = _mark(entry, _carrying(right, sound), _carrying(right, entered), earlier)
        entered[step] = entry.values
        if marks[step].verdict == "right":
            sound[step] = entry.values
    return marks


def _read(right: Solution, step: str, texts: Sequence[str]) -> _Entry | Mark:
    # 4,305 is a decimal unless thousands are to be expected.
    sizes = np.abs(next(right.answers(step, np.zeros(steps_of(right)[step]))))
    numbers = [written.read(text, size < 900) for text, size in zip(texts, sizes, strict=False)]
    if bad := [cell for cell, each in enumerate(numbers) if not each and texts[cell].strip()]:
        return Mark("unreadable", cells=tuple(bad))
    if len(filled := [(each.value, each.unit) for each in numbers if each]) < len(sizes):
        return Mark("open")
    values, units = np.transpose(filled)
    if step == "eigenvector":  # (1, 1) is no rounding of (0.71, 0.71)
        units = units.clip(max=0.1)
    return _Entry(step, values, units, right.standardized)


def _carrying(right: Solution, own: Mapping[str, Floats]) -> list[Solution]:
    """The exact solution first. A student may go on from any of their rounded answers."""
    subsets = (each for size in range(len(own) + 1) for each in combinations(own, size))
    return [replace(right, given={step: own[step] for step in each}) for each in subsets]


def _mark(entry: _Entry, sound: list[Solution], own: list[Solution], earlier: set[str]) -> Mark:
    right = [*entry.answers(sound)]
    if entry.among(right):
        return Mark("right")
    cells = tuple(np.flatnonzero(~max(map(entry.close, right), key=np.sum)).tolist())
    if entry.among(right, sensibly=False):  # so few digits could be anything
        return Mark("wrong", ("rough",), cells)
    causes = tuple(dict.fromkeys(_slips(entry, sound))) or _symptoms(entry, right, sound[0])
    if earlier.isdisjoint(causes) and entry.among(entry.answers(own)):
        causes = ("follows",)  # one mistake is likelier than two
    return Mark("wrong", causes, cells)


def _slips(entry: _Entry, sound: list[Solution]) -> Iterator[str]:
    """Those that give the entry, to within its rounding."""
    step, exact = entry.step, sound[0]
    yield from (cause for cause, answer in _mix_ups(step, exact) if entry.among([answer]))
    if step == "mean":
        return
    shows_divisor = step not in _DIRECTED or (step == "scores" and exact.standardized)
    for by_n in (("covariance",), ("deviation",), ("deviation", "covariance")):
        if shows_divisor and entry.among(entry.answers(sound, by_n=by_n)):
            yield "by n"
    uncentred = [*sound, replace(exact, by_n=STEPS)]
    if step == "scores":  # with the right weights, too
        uncentred += [
            replace(exact, given={"deviation": exact.deviation, "covariance": exact.covariance})
        ]
    elif step != "deviation":
        uncentred += [replace(exact, given={"deviation": exact.deviation})]
    if entry.among(entry.answers(uncentred, centred=False)):
        yield "not centred"
    if step == "deviation":
        return
    if entry.among(entry.answers([exact], standardized=not exact.standardized)):
        yield "not standardized" if exact.standardized else "standardized"
    if step == "eigenvalues" and entry.among(each[::-1] for each in entry.answers(sound)):
        yield "smallest first"
    if step in _DIRECTED:
        yield from _other_directions(entry, exact)


def _mix_ups(step: str, exact: Solution) -> list[tuple[str, Floats]]:
    """Other numbers that get entered for a step's."""
    n, covariance = len(exact.table), exact.covariance
    row, column = np.triu_indices(len(exact.mean))
    variances = covariance[row == column]
    correlations = covariance / np.sqrt(variances[row] * variances[column])
    return {
        "mean": [("mean by n − 1", exact.mean * n / (n - 1)), ("sum", exact.mean * n)],
        "deviation": [("variance", exact.deviation**2)],
        "covariance": [
            ("not divided", covariance * (n - 1)),
            ("deviation", np.where(row == column, np.sqrt(variances[row]), covariance)),
            ("correlation", np.where(row == column, covariance, correlations)),
        ],
        "eigenvalues": [
            ("not divided", exact.eigenvalues * (n - 1)),
            ("diagonal", variances),
            ("diagonal", np.sort(variances)[::-1]),
        ],
    }.get(step, [])


def _other_directions(entry: _Entry, exact: Solution) -> Iterator[str]:
    def among(spaces: Iterable[Floats]) -> bool:
        return entry.among(exact.meant(entry.step, spaces, entry.values))

    others = [replace(exact, component=index) for index in range(1, len(exact.mean))]
    if among(space for each in others for space in each.spaces(entry.step)):
        yield "smaller"  # which for two variables is a row as well
    elif among(exact.rows()):
        yield "row"


def _symptoms(entry: _Entry, right: list[Floats], exact: Solution) -> tuple[str, ...]:
    """What can be said of an entry that no slip gives exactly."""
    for index in range(len(exact.mean) * (entry.step in _DIRECTED)):
        if any(map(entry.multiple_of, entry.answers([exact], component=index))):
            return ("smaller, not normalized" if index else "not normalized",)
    sizes = replace(entry, values=np.abs(entry.values))
    return ("signs",) if sizes.among(map(np.abs, right)) else ()
