"""A quick cut of the simulation: few tables of each sort, so the rates are pooled."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from tests.claims.claims import CLAIMS
from tests.claims.planted import KINDS
from tests.claims.rates import outcomes

TABLES = {"tall": 2, "short": 6, "wide": 1, "tiny": 2}


@cache
def counted():
    return {
        (shape, kind): outcomes(shape, kind, TABLES[shape])
        for shape, kind in product(TABLES, KINDS)
    }


def rate(claim, shapes, kinds):
    found = [counted()[case].get(claim.wording, []) for case in product(shapes, kinds)]
    return np.mean(np.concatenate(found)), sum(map(len, found))


def test_no_claim_is_false_more_often_than_its_goal_allows():
    """One test, so that the tables are analysed once however the tests are shared out."""
    missed = {}
    for claim in (each for each in CLAIMS if each.promised):
        low, high = claim.goal
        overall, _ = rate(claim, claim.promised, claim.kinds)
        if overall != pytest.approx((low + high) / 2, abs=(high - low) / 2):
            missed[claim.wording] = overall
        for kind in claim.kinds:
            if not any(claim.wording in counted()[shape, kind] for shape in claim.promised):
                continue
            found, tables = rate(claim, claim.promised, [kind])
            # A share of rows is steady. A yes or no for each of a few tables is not.
            slack = 0.015 if low else 2.5 * np.sqrt(high * (1 - high) / tables)
            if not low - slack <= found <= high + slack:
                missed[claim.wording, kind] = found
    assert missed == {}
