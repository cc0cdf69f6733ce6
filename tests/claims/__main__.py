"""`python -m tests.claims [TABLES]` prints the table of rates in docs/methods.md."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from tests.claims.claims import CLAIMS
from tests.claims.planted import KINDS, SHAPES
from tests.claims.rates import outcomes


def cell(claim, shape, found):
    """The lowest and highest rate among the kinds. One that misses the goal names its kind."""
    rates = {
        kind: round(100 * np.mean(each[claim.wording]))
        for kind in KINDS
        if claim.wording in (each := found[shape, kind])
    }
    if not rates:
        return ""
    text = "–".join(map(str, sorted({min(rates.values()), max(rates.values())})))
    if shape not in claim.promised:
        return f"({text})"
    low, high = (round(100 * end) for end in claim.goal)
    missed = [kind for kind, rate in rates.items() if not low <= rate <= high]
    return f"**{text}** ({', '.join(missed)})" if missed else text


def main(tables):
    cases = [*product(SHAPES, KINDS)]
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=[1]) as pool:
        counted = pool.map(partial(outcomes, tables=tables), *zip(*cases, strict=True))
        found = dict(zip(cases, counted, strict=True))
    print("| How often, in percent | Goal |", " | ".join(map(str.capitalize, SHAPES)), "|")
    print("|---" * (2 + len(SHAPES)) + "|")
    for claim in CLAIMS:
        low, high = (f"{100 * end:g}" for end in claim.goal)
        goal = high if low == high else f"{low}–{high}"
        print(
            f"| {claim.wording} | {goal} |", " | ".join(cell(claim, s, found) for s in SHAPES), "|"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
