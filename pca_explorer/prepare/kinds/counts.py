"""Counts: correct for depth, and even out the variance."""

import numpy as np

from pca_core.counts import stabilizer
from pca_explorer.choices import Settings
from pca_explorer.notice import amount, count
from pca_explorer.prepare.kinds.recipe import Recipe, amounts, logged_already, odd_totals
from pca_explorer.prepare.step import Matrix, Scale

MOST_VARIABLE = 500
_SHALLOW = 30  # times fewer counts than usual

_STABILIZED = Scale("stabilized", "{} (stabilized)", lambda miss: f"{amount(miss)} on that scale")


def recipe(given: Matrix, settings: Settings) -> Recipe:
    data = amounts(given, settings, "Counts")
    found, unused = stabilizer(data.values), len(given.variables) - len(data.variables)
    how, method = "its total, as few variables are counted in every sample", "total-count"
    if found.depths.common.any():
        how, method = "how its counts compare with a typical sample's", "median-of-ratios"
    never = count(unused, "variable")
    totals = data.values.sum(axis=1)
    totals = np.nansum(data.values, axis=1) if np.isnan(totals).any() else totals
    shallow = totals < np.median(totals) / _SHALLOW
    noisy = "So few counts are mostly noise, which no correction for depth takes away."
    return Recipe(
        notices=(
            *logged_already(data, settings),
            *odd_totals(data, totals, shallow, settings, noisy),
        ),
        transform=found,
        columns=data.variables,
        on=_STABILIZED,
        units="normalized counts",
        needs_all=False,
        words=(
            f"Leave out {never} with no count above zero." if unused else "",
            f"Divide each sample by its depth, measured by {how}. This gives normalized counts.",
            "Stabilize the variance: much like a logarithm, but the noise of small counts is not "
            "blown up.",
        ),
        methods=(f"After leaving out {never} with no counts, counts" if unused else "Counts")
        + f" were normalized by {method} size factors and given a variance-stabilizing "
        f"transformation (Anders and Huber 2010), with the dispersion trend {found.a:.3g} + "
        f"{found.b:.3g}/mean fitted to moment estimates.",
    )
