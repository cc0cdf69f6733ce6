"""Parts of a whole: centred log-ratios."""

import numpy as np

from pca_core.composition import OF_SMALLEST, log_ratios
from pca_explorer.choices import Settings
from pca_explorer.notice import amount, count
from pca_explorer.prepare.kinds.recipe import Recipe, amounts, odd_totals
from pca_explorer.prepare.step import ORIGINAL_UNITS, Matrix, Scale

_LOG_RATIO = Scale(
    "log-ratio", "{} (log-ratio)", lambda miss: f"a factor of {amount(np.exp(min(miss, 600)), 1)}"
)


def recipe(given: Matrix, settings: Settings) -> Recipe:
    data = amounts(given, settings, "Parts of a whole")
    unused = len(given.variables) - len(data.variables)
    totals = data.values.sum(axis=1)
    low, high = np.fmin.reduce(totals), np.fmax.reduce(totals)
    whole: float | None = 100.0
    units = "percent of the row's total"
    if (settings.most_variable or np.inf) < len(data.variables):  # the rest cannot be rebuilt
        whole, units = None, "centred log-ratios"
    elif high - low <= 1e-3 * high:
        whole, units = float(np.nanmedian(totals)), ORIGINAL_UNITS
    zeros = int(np.count_nonzero(data.values == 0))
    absent, small = count(unused, "part"), f"{OF_SMALLEST:.0%} of its part's smallest amount"
    misses = np.abs(np.log(totals / np.nanmedian(totals))) if high > 1.2 * low else np.zeros(1)
    fixed = np.mean(misses[~np.isnan(misses)] < 0.05) >= 0.9
    slip = "Nearly all rows have that total, so check for a typing error."
    return Recipe(
        notices=(*odd_totals(data, totals, fixed & (misses > np.log(1.2)), settings, slip),),
        transform=log_ratios(data.values, whole),
        columns=data.variables,
        on=_LOG_RATIO,
        units=units,
        words=(
            f"Leave out {absent} that no row has." if unused else "",
            "Take each value as a share of its row's total.",
            f"Count a zero as at most {small}, and shrink the row's other shares to make room "
            f"({count(zeros, 'cell')})."
            if zeros
            else "",
            "Take the logarithm of each share over its row's geometric mean: the centred "
            "log-ratio. Ratios, unlike shares, are not tied together by the total.",
        ),
        methods=(f"After leaving out {absent} that no observation had, the" if unused else "The")
        + " compositions were transformed to centred log-ratios (Aitchison 1983), in natural "
        "logarithms."
        + (
            f" Each zero ({zeros:,} in all) was first replaced multiplicatively, by {small}, as a "
            "share of the median total or of its own if that was less, and at most by as much of "
            "an equal share."
            if zeros
            else ""
        ),
    )
