"""Put numbers and categories on one footing, as FAMD does. The fit then only centres.

No one scaling of the fit could do it: a standardized indicator would forget how rare it is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_core.categories import indicator_scales
from pca_core.columns import scale_for
from pca_core.variables import variances
from pca_explorer.arrays import Floats
from pca_explorer.notice import Notice, Remedy, amount, listing, percent
from pca_explorer.prepare.step import Context, Divided, Matrix, Scale, Step

_NUMBERS = {"standard": "standardized", "pareto": "Pareto-scaled", "none": "centred"}
_NO_NUMBERS = Notice(
    "no-numbers",
    "routine",
    "The choice of scaling or kind of data has no effect: it is for numbers, and all the "
    "variables are categories.",
)


@dataclass(frozen=True, eq=False)
class Weights(Step):
    places: Mapping[str, int]
    means: Floats
    divisors: Floats
    numbers: int
    scaled: str  # what the numbers are now

    def apply(self, data: Matrix) -> Matrix:
        values = data.values - self.means
        values /= self.divisors
        return replace(data, values=values)

    def undo(self, values: Floats, variables: Sequence[str]) -> Floats:
        at = [self.places[name] for name in variables]
        return values * self.divisors[at] + self.means[at]

    def scale(self, variable: str) -> Scale:
        at = self.places[variable]
        how, divisor = self.scaled if at < self.numbers else "weighted", self.divisors[at]
        return Divided("", how + " {}", lambda miss: amount(miss * divisor), divisor)


def learn(data: Matrix, context: Context) -> Matrix:
    if not data.categories:
        return data
    notices = []
    if not data.numbers:
        data, chosen = replace(data, scaling="standard"), context.settings
        if chosen.scaling not in (None, "standard") or chosen.kind not in ("auto", "plain"):
            notices.append(_NO_NUMBERS)
    numbers = data.values[:, : data.numbers]
    spreads = variances(numbers) if data.numbers else np.empty(0)
    divisors = [scale_for(spreads, data.scaling)]
    divisors += [indicator_scales(each.shares, len(data.rows)) for each in data.categories]
    if data.scaling != "standard":
        notices.append(_unbalanced(data, spreads / divisors[0] ** 2))
    method = "factor analysis of mixed data" if data.numbers else "multiple correspondence analysis"
    step = Weights(
        {name: at for at, name in enumerate(data.variables)},
        data.values.mean(axis=0),
        np.concatenate(divisors),
        data.numbers,
        _NUMBERS[data.scaling],
        notices=tuple(notices),
        methods=f"Each category of {listing([each.column for each in data.categories], 20)} was "
        f"coded as an indicator, centred and divided by the square root of its proportion, as in "
        f"{method}.",
    )
    return step.apply(data).after(step)


def _unbalanced(data: Matrix, spreads: Floats) -> Notice:
    own = sum(len(each.names) - 1 for each in data.categories)
    return Notice(
        "categories-unbalanced",
        "warning",
        "The numbers are not standardized, so their units decide how much the categories count: "
        f"{percent(own / (own + spreads.sum()))} of the variation, in place of "
        f"{percent(own / (own + len(spreads)))}.",
        (Remedy("Standardize", {"scaling": "standard"}),),
    )
