"""The order of a scale's answers, from how people answered.

Who gives an answer to one question tends to give it or its neighbour to a related question. So
the right order is the one under which related questions correlate most strongly.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from pca_explorer.arrays import Indices

MOST_ROWS, MOST_COLUMNS = 1000, 30  # enough to tell, and quick

Order = tuple[int, ...]


def likeliest_order(given: Indices, answers: int, known: Sequence[int] = ()) -> Order:
    """`given` is (rows, columns) of answers, with -1 for a gap. Those `known` keep their order."""
    strength = cache(_strength(given, answers))
    free = [answer for answer in range(answers) if answer not in known]

    def placed(order: Order, answer: int) -> Order:
        rest = tuple(each for each in order if each != answer)
        return max(((*rest[:at], answer, *rest[at:]) for at in range(len(rest) + 1)), key=strength)

    def improved(order: Order) -> Order:
        while True:
            moved = max((placed(order, answer) for answer in free), key=strength, default=order)
            if strength(moved) <= strength(order):
                return order
            order = moved

    # Moving one answer at a time can get stuck, so there are several starts.
    random = np.random.default_rng(0)
    starts = [(*known, *random.permutation(free).tolist()) for _ in range(6)]
    return max(map(improved, starts), key=strength)


def _strength(given: Indices, answers: int) -> Callable[[Order], float]:
    rows, columns = given.shape
    chose = (given[:, :, None] == np.arange(answers)).astype(float)
    answered = chose.sum(axis=2, keepdims=True)
    chose -= answered * chose.sum(axis=0) / np.maximum(1, answered.sum(axis=0))
    flat = chose.reshape(rows, -1)
    together = (flat.T @ flat).reshape(columns, answers, columns, answers).transpose(0, 2, 1, 3)
    together = together.reshape(columns * columns, -1)

    def strength(order: Order) -> float:
        numbers = np.argsort(order)
        covariances = (together @ np.outer(numbers, numbers).ravel()).reshape(columns, columns)
        spread = np.sqrt(np.maximum(np.diag(covariances), 1e-9))
        # The fourth power ignores reversed questions' signs, and favours a few strong links
        # over the many weak ones that come from some people's liking for extreme answers.
        return round(float(((covariances / np.outer(spread, spread)) ** 4).sum()), 9)

    return strength
