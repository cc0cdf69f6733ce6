"""The sentences that state a result. They need no figure, so the command line prints them too."""

import numpy as np

from pca_core.adequacy import Adequacy
from pca_core.selection import ParallelAnalysis
from pca_explorer.analysis.arrays import Floats
from pca_explorer.analysis.outliers import Screening
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.variables import drivers
from pca_explorer.notices import Notice, count, diagnostics, listing

_MOST_DRIVERS = 4
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SCALINGS = {"standard": "standardized", "none": "centred only", "pareto": "Pareto scaled"}
_KMO_WORDS = ((0.8, "very good"), (0.7, "good"), (0.6, "fair"), (0.5, "weak"), (0.0, "too low"))


def number(value: float) -> str:
    """Four decimals, unless that would hide a small value or stretch a large one."""
    return f"{value:,.4f}" if 0.01 <= abs(value) < 1e7 or value == 0 else f"{value:.4g}"


def amount(value: float) -> str:
    """A measurement, short enough for a sentence."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"


def percent(share: float) -> str:
    """Never rounds to all or nothing what is not."""
    if share < 1e-12 or share > 1 - 1e-12 or 0.01 <= share <= 0.99:
        return f"{abs(share):.0%}"
    return "over 99.9%" if share > 0.999 else "under 0.1%" if share < 0.001 else f"{share:.1%}"


def components(k: int) -> str:
    return f"{_NUMBER_WORDS[k] if k < 10 else k} component{'' if k == 1 else 's'}"


def scaling(result: Result) -> str:
    return _SCALINGS[result.project.settings.scaling]


def kept(result: Result) -> str:
    verb = "keeps" if result.k == 1 else "keep"
    share = percent(result.kept_share)
    return f"{components(result.k).capitalize()} {verb} {share} of the variation."


def made_of(result: Result, loadings: Floats) -> str:
    """'rises with a and b, and falls with c'."""
    found = drivers(loadings, _MOST_DRIVERS + 1).tolist()
    top, others = found[:_MOST_DRIVERS], ", among others" * (len(found) > _MOST_DRIVERS)
    rising = listing([result.variables[index] for index in top if loadings[index] > 0])
    falling = listing([result.variables[index] for index in top if loadings[index] < 0])
    parts = [rising and f"rises with {rising}", falling and f"falls with {falling}"]
    return ", and ".join(filter(None, parts)) + others


def meaning(result: Result, component: int) -> str:
    share = percent(result.model.shares[component])
    parts = made_of(result, result.model.weights[:, component])
    return f"{result.component_name(component)} ({share}) {parts}."


def meanings(result: Result, most: int = 3) -> list[str]:
    return [meaning(result, component) for component in range(min(result.k, most))]


def recommendation(result: Result, parallel: ParallelAnalysis) -> str:
    if parallel.k == 0:
        return "No component stands out: the same data, shuffled, give one as large."
    verb = "it is" if parallel.k == 1 else "they are"
    at_least = "at least " if parallel.k == result.components and not result.model.complete else ""
    return f"Keep {at_least}{components(parallel.k)}: {verb} larger than shuffled data would give."


def suitability(adequacy: Adequacy) -> list[str]:
    word = next(word for floor, word in _KMO_WORDS if adequacy.kmo >= floor)
    chance = "p < 0.001" if adequacy.p < 0.001 else f"p = {adequacy.p:.3f}"
    verdict = "more correlated than" if adequacy.p < 0.05 else "no more correlated than"
    return [
        f"KMO is {adequacy.kmo:.2f}, which is {word} for finding common factors.",
        f"Bartlett's test finds the variables {verdict} chance would make them "
        f"(χ² = {adequacy.chi2:,.1f}, df = {adequacy.df:,}, {chance}).",
    ]


def flags(result: Result, screening: Screening, noun: str) -> str:
    if not screening.tests:
        return "There are too few rows to say which are unusual."
    flagged, confidence = int(np.count_nonzero(screening.flagged)), result.view.confidence
    chance = screening.flags_by_chance(confidence)
    expected = f"about {chance:,.0f}" if chance >= 0.95 else "less than one"
    return (
        f"{f'{flagged:,}' if flagged else 'None'} of {count(len(screening.rows), noun)} "
        f"{'is' if flagged <= 1 else 'are'} past a {100 * confidence:g}% limit; "
        f"chance alone gives {expected}."
    )


def missing_limits(screening: Screening) -> list[Notice]:
    found = [] if screening.limits.t2 else [diagnostics.no_limit("T²")]
    if screening.distances.q is None:
        found.append(diagnostics.no_residual())
    elif not screening.limits.q:
        found.append(diagnostics.no_limit("Q"))
    return found
