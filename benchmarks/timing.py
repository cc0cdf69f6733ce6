"""Time our work beside a peer's, in one run."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    """One line of the table. Lower is better in both columns, so a ratio above 1 is a win."""

    work: str
    peer: str
    ours: float
    theirs: float
    goal: float | None = None
    unit: str = "s"
    over: bool = False  # the peer was stopped, so its time and the ratio are at least these

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def __str__(self) -> str:
        met = self.goal is not None and self.ratio >= self.goal
        goal = "" if self.goal is None else f"{self.goal:.2g}, {'met' if met else '**missed**'}"
        ours, theirs = (
            (f"{each:,.0f} " if each >= 100 else f"{each:.3g} ") + self.unit
            for each in (self.ours, self.theirs)
        )
        over = "over " * self.over
        cells = [self.work, self.peer, ours, over + theirs, f"{over}{self.ratio:.2f}", goal]
        return f"| {' | '.join(cells)} |"


def seconds(work: Callable[[], object], rest: float = 0) -> float:
    time.sleep(rest)
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(
    ours: Callable[[], object], theirs: Callable[[], object], budget: float = 4.0, rest: float = 0
) -> tuple[float, float]:
    """Each side's best time, taking turns: at least twice, then until `budget` seconds pass."""
    rounds: list[tuple[float, float]] = []
    while len(rounds) < 2 or (sum(map(sum, rounds)) < budget and len(rounds) < 200):
        rounds.append((seconds(ours, rest), seconds(theirs, rest)))
    return min(first for first, _ in rounds), min(second for _, second in rounds)
