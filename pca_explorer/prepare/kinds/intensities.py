"""Intensities: a common median, and logarithms."""

import numpy as np

from pca_core.intensities import leveller
from pca_explorer.choices import Settings
from pca_explorer.notice import amount, count
from pca_explorer.prepare.kinds.recipe import Recipe, amounts, enough, logged_already, refusal
from pca_explorer.prepare.step import Matrix, Scale

_LOG = Scale("log", "log₂ {}", lambda miss: f"a factor of {amount(2 ** min(miss, 1000), 1)}")


def recipe(given: Matrix, settings: Settings) -> Recipe:
    data = amounts(given, settings, "Intensities")
    rare = 2 * np.count_nonzero(data.values > 0, axis=0) < len(data.rows)
    data = enough(data.without_variables(rare), settings, "detected in half of the rows")
    if (empty := np.fmax.reduce(data.values, axis=1) == 0).any():
        raise refusal(data, empty, "None of the usual variables was detected in", settings)
    unused = len(given.variables) - len(data.variables)
    seldom = f"{count(unused, 'variable')} detected in fewer than half of the"
    zeros = int(np.count_nonzero(data.values == 0))
    becomes = "a gap" if settings.zeros_as_gaps else "half of its variable's lowest value"
    about_zeros = f" Each zero ({zeros:,} in all) was taken as not detected, and became {becomes}."
    allowing = ", allowing for the variables that it lacks" if zeros or data.has_gaps else ""
    return Recipe(
        notices=(*logged_already(data, settings),),
        transform=leveller(data.values, settings.zeros_as_gaps),
        columns=data.variables,
        on=_LOG,
        units="normalized intensities",
        words=(
            f"Leave out {seldom} samples." if unused else "",
            f"Scale each sample to the same median{allowing}. This gives normalized intensities.",
            f"Take a zero as “not detected”, and count it as {becomes} ({count(zeros, 'cell')})."
            if zeros
            else "",
            "Take logarithms, so that a doubling counts the same at any size.",
        ),
        methods=(f"After leaving out {seldom} observations, each" if unused else "Each")
        + f" observation was scaled to a common median of its detected intensities{allowing}, and "
        "base-2 logarithms were taken." + (about_zeros if zeros else ""),
    )
