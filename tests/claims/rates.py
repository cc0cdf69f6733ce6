"""Count the false claims over many planted tables."""

from collections import defaultdict

from tests.claims import (
    first_screen,  # noqa: F401
    lessons,  # noqa: F401
    over_time,  # noqa: F401
    ranking,  # noqa: F401 (adds its claims)
    scales,  # noqa: F401, which adds its claims
)
from tests.claims.claims import CLAIMS
from tests.claims.planted import Trial


def outcomes(shape, kind, tables, claims=CLAIMS):
    """For each claim's wording, how wrong it was on each table."""
    found = defaultdict(list)
    for seed in range(tables):
        trial = Trial(shape, kind, seed)
        for each in claims:
            # Tables differ in their gaps by the seed's last two bits, so fours are skipped whole.
            due = kind in each.kinds and seed // 4 % each.every == 0
            if due and (wrong := each.count(trial)) is not None:
                found[each.wording].append(float(wrong))
    return dict(found)
